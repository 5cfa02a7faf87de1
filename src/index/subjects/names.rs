//! What an application names by strings, as a subject: a route, a template, a variable.

use serde::Deserialize;

use super::subject::{NameDeclaration, OutsideSubject, SubjectKind};
use crate::error::Result;
use crate::index::handle::Index;
use crate::index::lookup::{self, ambiguous};
use crate::link::{NameKey, PAGE_KIND, ROUTE_KIND, RouteIndex, is_path_kind};
use crate::store::{Json, named_params, query};
use crate::text::requests::LoggedRequest;

/// A name, and the declarations that it has. A variable that is only read has none.
pub struct NameMatch {
    pub kind: String,
    pub key: String,
    pub ids: Vec<i64>,
}

#[derive(Deserialize)]
struct RouteRow {
    id: i64,
    key: String,
    has_holes: bool,
    is_test: bool,
}

/// The name that `input` means. It is an error if names of several kinds are spelled so.
pub fn find(index: Index, input: &str) -> Result<Option<NameMatch>> {
    let input = input.trim();
    let kinds = kinds_of_key(index, input)?;
    if kinds.len() > 1 {
        let options: Vec<String> = kinds.iter().map(|kind| format!("{kind}:{input}")).collect();
        return Err(ambiguous(input, "kinds of name", &options));
    }
    if let Some(kind) = kinds.first() {
        return with_key(index, kind, input).map(Some);
    }
    if let Some((kind, key)) = input.split_once(':') {
        if kinds_of_key(index, key)?.iter().any(|known| known == kind) {
            return with_key(index, kind, key).map(Some);
        }
        if is_path_kind(kind) {
            return name_serving(index, kind, key);
        }
    }
    if let Some(name) = name_of_file(index, input)? {
        return Ok(Some(name));
    }
    match name_serving(index, ROUTE_KIND, input)? {
        Some(route) => Ok(Some(route)),
        None => name_serving(index, PAGE_KIND, input),
    }
}

/// The kinds of name that have this key.
pub(super) fn kinds_of_key(index: Index, key: &str) -> Result<Vec<String>> {
    index.store.rows(query!("names/kinds_of_key"), named_params! {":key": key})
}

fn with_key(index: Index, kind: &str, key: &str) -> Result<NameMatch> {
    let parameters = named_params! {":kind": kind, ":key": key};
    let mut ids = index.store.rows(query!("names/with_key"), parameters)?;
    // A request that the code makes stands for the route that serves it.
    if ids.is_empty() && is_path_kind(kind) {
        ids = ids_serving(index, kind, key)?;
    }
    Ok(NameMatch { kind: kind.to_owned(), key: key.to_owned(), ids })
}

/// The name of the template or the like that is at a path.
fn name_of_file(index: Index, input: &str) -> Result<Option<NameMatch>> {
    let Ok(path) = lookup::file(index, input) else { return Ok(None) };
    let name: Option<(String, String)> =
        index.store.row(query!("names/of_file"), named_params! {":path": path})?;
    name.map(|(kind, key)| with_key(index, &kind, &key)).transpose()
}

fn name_serving(index: Index, kind: &str, input: &str) -> Result<Option<NameMatch>> {
    let Some(request) = LoggedRequest::find_in(input) else { return Ok(None) };
    let ids = ids_serving(index, kind, input)?;
    if ids.is_empty() {
        return Ok(None);
    }
    Ok(Some(NameMatch { kind: kind.to_owned(), key: request.to_string(), ids }))
}

/// The ids of the routes that serve the request in a text, such as a line of a log.
pub fn routes_serving(index: Index, text: &str) -> Result<Vec<i64>> {
    ids_serving(index, ROUTE_KIND, text)
}

/// The routes or pages of tests count only if no other serves the request.
fn ids_serving(index: Index, kind: &str, text: &str) -> Result<Vec<i64>> {
    let Some(request) = LoggedRequest::find_in(text) else { return Ok(Vec::new()) };
    let request = NameKey::known(request.to_string());
    let all_routes: Vec<RouteRow> =
        index.store.rows(query!("names/of_kind"), named_params! {":kind": kind})?;
    let (of_tests, of_application): (Vec<_>, Vec<_>) =
        all_routes.into_iter().partition(|route| route.is_test);
    for routes in [of_application, of_tests] {
        let keys: Vec<NameKey> =
            routes.iter().map(|route| NameKey::from_shown(&route.key, route.has_holes)).collect();
        let positions = RouteIndex::new(keys.iter()).find(&request);
        if !positions.is_empty() {
            return Ok(positions.into_iter().map(|position| routes[position].id).collect());
        }
    }
    Ok(Vec::new())
}

/// The names that a text which names nothing may have been meant for, as `KIND:NAME`.
pub(super) fn close_names(index: Index, text: &str) -> Result<Vec<String>> {
    let parameters = named_params! {":text": lookup::compared_part(text)};
    index.store.rows(query!("names/close_keys"), parameters)
}

impl NameMatch {
    pub fn declarations(&self, index: Index) -> Result<Vec<NameDeclaration>> {
        index.store.rows(query!("names/declarations"), named_params! {":ids": Json(&self.ids)})
    }

    pub fn into_subject(self, index: Index) -> Result<OutsideSubject> {
        let declarations = self.declarations(index)?;
        // A request is called by the route that serves it.
        let name = match &declarations[..] {
            [first, others @ ..] if others.iter().all(|other| other.name == first.name) => {
                first.name.clone()
            }
            _ => self.key,
        };
        let parameters = named_params! {":ids": Json(&self.ids), ":kind": self.kind, ":key": name};
        Ok(OutsideSubject {
            uses: index.store.rows(query!("names/uses"), parameters)?,
            kind: SubjectKind::Name(self.kind),
            name,
            package: None,
            installed: None,
            declared_at: declarations,
            caveats: Vec::new(),
        })
    }
}
