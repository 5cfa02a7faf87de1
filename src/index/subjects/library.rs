//! A package, or a symbol of a library, as a subject.

use itertools::Itertools;
use serde::Deserialize;

use super::installed::{self, Installation, splits};
use super::subject::{OutsideSubject, SubjectKind};
use crate::error::{Error, Kind, Result};
use crate::index::handle::Index;
use crate::index::lookup::{ambiguous, short_list};
use crate::lang::{self, Dialect, Language, Layout};
use crate::resolve::is_standard_name;
use crate::store::{Json, named_params, query};

/// No import path is longer, and each dot in one costs a search.
const MAX_PATH_BYTES: usize = 300;

/// A row of `library_symbol`.
#[derive(Deserialize)]
struct StoredSymbol {
    id: i64,
    path: String,
    package: Option<String>,
    dialect: String,
}

/// Whether `input` is exactly the import path or the package of something that is used.
pub(super) fn is_used(index: Index, input: &str) -> Result<bool> {
    let Some(path) = dotted(input) else { return Ok(false) };
    let parameters = named_params! {":path": path, ":name": last_name(&path)};
    Ok(index.store.value::<bool>(query!("libraries/is_used"), parameters)?.is_some())
}

/// What `input` names by its import path, or by the end of one. `None` if it has nothing to do
/// with any library, and an error if it names something there that loom cannot confirm.
pub(super) fn find(index: Index, input: &str) -> Result<Option<OutsideSubject>> {
    let Some(path) = dotted(input) else { return Ok(None) };
    let subject = at_path(index, &path)?;
    let is_declared = subject.installed.as_ref().is_some_and(|installed| installed.is_declared);
    if is_declared || subject.has_certain_use() {
        return Ok(Some(subject));
    }
    match &paths_ending_in(index, &path)?[..] {
        [] => unconfirmed(index, subject),
        [only] => at_path(index, only).map(Some),
        several => Err(ambiguous(input, "symbols of libraries", several)),
    }
}

/// The path with the dots that the index has, however its language joins names.
fn dotted(input: &str) -> Option<String> {
    let path = input.trim().trim_end_matches("()").trim_end_matches('!');
    let path = path.replace("::", ".").replace("->", ".").replace(['\\', '#'], ".");
    let path = path.trim_matches('.');
    let is_path = (1..=MAX_PATH_BYTES).contains(&path.len()) && !path.starts_with('/');
    if is_path { Some(path.to_owned()) } else { None }
}

fn last_name(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(_, name)| name)
}

fn at_path(index: Index, path: &str) -> Result<OutsideSubject> {
    let dialects = dialects_in(index)?;
    let dialect_names: Vec<&str> = dialects.iter().map(|dialect| dialect.name).collect();
    let found = installed::find(index, path, &dialect_names)?;
    let mut paths = spellings(path, &dialects);
    paths.extend(found.symbols.into_iter().map(|symbol| symbol.path));
    let parameters = named_params! {":paths": Json(&paths), ":package": path};
    let stored: Vec<StoredSymbol> = index.store.rows(query!("libraries/covered"), parameters)?;

    let installed = found.installation;
    let package = match &installed {
        Some(installed) => Some(installed.package.clone()),
        None => stored.first().and_then(|symbol| symbol.package.clone()),
    };
    let is_package = package.as_ref().is_some_and(|package| paths.contains(package));
    let mut searched_dialects = found.dialects;
    let is_stored = |name: &&str| stored.iter().any(|symbol| symbol.dialect == *name);
    searched_dialects.extend(dialect_names.iter().copied().filter(is_stored));
    if searched_dialects.is_empty() {
        searched_dialects = dialect_names;
    }
    let ids: Vec<i64> = stored.iter().map(|symbol| symbol.id).collect();
    let (owner, name) = path.rsplit_once('.').unwrap_or(("", path));
    let owners: Vec<&str> =
        paths.iter().filter_map(|path| Some(path.rsplit_once('.')?.0)).collect();
    let parameters = named_params! {
        ":ids": Json(&ids),
        ":path": path,
        ":paths": Json(&paths),
        ":owners": Json(&owners),
        ":name": if is_package { None } else { Some(name) },
        ":is_method": is_type(owner, &dialects),
        ":is_declared": installed.as_ref().is_some_and(|installed| installed.is_declared),
        ":dialects": Json(&searched_dialects),
    };
    let uses = index.store.rows(query!("libraries/uses"), parameters)?;

    let mut caveats = Vec::new();
    if package.is_none() && dialects.iter().any(|dialect| is_built_in(path, dialect)) {
        caveats.push(format!("`{name}` is built in, so its bare mentions are not listed"));
    }
    let kind = if is_package { SubjectKind::Package } else { SubjectKind::LibrarySymbol };
    let name = path.to_owned();
    Ok(OutsideSubject { kind, name, package, installed, declared_at: Vec::new(), uses, caveats })
}

/// The dialects that the repository has files of.
fn dialects_in(index: Index) -> Result<Vec<&'static Dialect>> {
    let sql = "SELECT DISTINCT grammar FROM file WHERE grammar IS NOT NULL ORDER BY grammar";
    let grammars: Vec<String> = index.store.rows(sql, [])?;
    let languages = grammars.iter().filter_map(|key| Language::by_key(key));
    let resolved = languages.filter(|language| language.is_resolved());
    Ok(resolved.map(|language| language.dialect).unique_by(|dialect| dialect.name).collect())
}

/// The path as it is written, and as the index spells it: `fs.readFile` is `node:fs.readFile`.
fn spellings(path: &str, dialects: &[&Dialect]) -> Vec<String> {
    let mut paths = vec![path.to_owned()];
    for dialect in dialects {
        for (module, names) in splits(path) {
            let Some(module) = (dialect.externals.name_module)(module, "", &Layout::default())
            else {
                continue;
            };
            let parts = [module.path.as_str()].into_iter().chain(names);
            paths.push(parts.filter(|part| !part.is_empty()).join("."));
        }
    }
    // A manifest may write a package with hyphens where its import has underscores.
    paths.push(path.replace('-', "_"));
    paths.into_iter().filter(|path| !path.is_empty()).unique().collect()
}

/// Whether the last name of a path is that of a type, as far as its spelling tells.
fn is_type(path: &str, dialects: &[&'static Dialect]) -> bool {
    lang::is_capitalised(last_name(path))
        || dialects.iter().any(|dialect| is_standard_name(dialect, path))
}

/// Whether a path is that of a name which the language has without an import.
fn is_built_in(path: &str, dialect: &'static Dialect) -> bool {
    let (module, name) = path.rsplit_once('.').unwrap_or(("", path));
    dialect.externals.home_of(name).unwrap_or("") == module && is_standard_name(dialect, name)
}

/// The used import paths, and the owners of such, whose last parts are `ending`.
fn paths_ending_in(index: Index, ending: &str) -> Result<Vec<String>> {
    let sql = "SELECT path FROM library_symbol WHERE instr(path, ?) ORDER BY path";
    let used: Vec<String> = index.store.rows(sql, [ending])?;
    let mut paths = Vec::new();
    for path in &used {
        for (start, _) in path.match_indices(ending) {
            let (head, tail) = path.split_at(start + ending.len());
            let is_whole = tail.is_empty() || tail.starts_with('.');
            if is_whole && path[..start].ends_with(['.', '/']) {
                paths.push(head.to_owned());
            }
        }
    }
    Ok(paths.into_iter().unique().collect())
}

/// What to say of a name that is neither declared by an installed library nor certainly used.
fn unconfirmed(index: Index, mut subject: OutsideSubject) -> Result<Option<OutsideSubject>> {
    let path = subject.name.clone();
    let Some((owner, _)) = path.rsplit_once('.') else { return Ok(None) };
    let (reason, candidates) = match &subject.installed {
        Some(Installation { package, members, .. }) => {
            let reason = format!("the installed {package} does not declare it");
            (reason, members.iter().map(|member| format!("{owner}.{member}")).collect())
        }
        None => {
            let parameters = named_params! {":path": path};
            let related: Vec<StoredSymbol> =
                index.store.rows(query!("libraries/related"), parameters)?;
            let Some(nearest) = related.first() else { return Ok(None) };
            let reason = match &nearest.package {
                Some(package) => format!("{package} is not installed where loom looks"),
                None => "it does not read the standard library".to_owned(),
            };
            subject.package.clone_from(&nearest.package);
            (reason, related.into_iter().map(|symbol| symbol.path).collect::<Vec<_>>())
        }
    };
    let close_names = close_to(&path, candidates);
    let hint = if close_names.is_empty() {
        format!("see what is used there: loom query usages {owner}")
    } else {
        format!("close names: {}", short_list(&close_names))
    };
    if subject.uses.is_empty() {
        let message =
            format!("nothing here uses `{path}`, and loom cannot confirm that it exists: {reason}");
        return Err(Error::new(Kind::NotFound, message).with_hint(hint));
    }
    subject.caveats.push(format!("loom cannot confirm that `{path}` exists: {reason}; {hint}"));
    Ok(Some(subject))
}

/// The paths whose last name may be what that of `wanted` misspells, the closest first.
fn close_to(wanted: &str, mut paths: Vec<String>) -> Vec<String> {
    let name = last_name(wanted).to_lowercase();
    let distance = |path: &String| strsim::osa_distance(&last_name(path).to_lowercase(), &name);
    paths.retain(|path| distance(path) <= 1 + name.len() / 3);
    paths.sort_by_cached_key(|path| strsim::osa_distance(path, wanted));
    paths
}
