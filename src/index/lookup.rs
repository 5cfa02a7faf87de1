//! Finding the definitions or the path that a user's text names.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::handle::Index;
use super::symbols::Symbol;
use crate::error::{Error, Kind, Result};
use crate::store::{named_params, query};
use crate::text::paths::is_within;

const MAX_SUGGESTIONS: usize = 5;
/// Only this much of a text is compared with other names in search of a typing mistake.
const MAX_COMPARED_BYTES: usize = 300;

/// A symbol that a user's text can mean.
#[derive(Clone, Serialize, Deserialize)]
pub struct Definition {
    pub id: i64,
    pub qualified_name: String,
    pub kind: String,
    pub path: String,
    pub line: u32,
    #[serde(default, skip_serializing)]
    is_unlisted: bool,
}

/// What an argument that takes either a path or a symbol names.
pub enum PathOrSymbol {
    Path(String),
    Definitions(Vec<Definition>),
}

impl Definition {
    /// It is `None` for a whole file.
    pub(super) fn of_symbol(symbol: Symbol) -> Option<Self> {
        let Symbol { id, qualified_name, kind, path, line, .. } = symbol;
        Some(Self { id: id?, qualified_name, kind, path, line, is_unlisted: false })
    }

    /// `path:line`, which a user can type to choose this definition.
    pub fn location(&self) -> String {
        format!("{}:{}", self.path, self.line)
    }

    /// Whether it is neither a heading in a document nor a key of some object.
    pub(super) fn is_code(&self) -> bool {
        self.kind != "section" && !self.is_unlisted
    }

    fn is_value(&self) -> bool {
        matches!(self.kind.as_str(), "variable" | "constant" | "field")
    }
}

/// Every definition that `name`, `Type.name`, `Type::name`, `path::name` or `path:line` can mean.
/// It is an error if there is none.
pub fn definitions(index: Index, input: &str) -> Result<Vec<Definition>> {
    let input = input.trim().trim_end_matches("()");
    if let Some((path, line)) = input.rsplit_once(':')
        && let Ok(line) = line.parse()
    {
        return Ok(vec![definition_at(index, path, line)?]);
    }
    let (within, name) = match input.split_once("::") {
        Some((path, name)) if looks_like_path(path) => (Some(known_paths(index, path)?), name),
        _ => (None, input),
    };
    let dotted_name = name.replace("::", ".");

    // A symbol's own name may contain a dot, as `[Symbol.iterator]` does.
    let name_starts = dotted_name.rmatch_indices('.').map(|(dot, _)| dot + 1).take(2).chain([0]);
    for start in name_starts {
        let mut candidates = named(index, &dotted_name[start..])?;
        if let Some(paths) = &within {
            candidates.retain(|found| paths.iter().any(|path| is_within(&found.path, path)));
        }
        // A heading in a manual often has the name of the code that it describes.
        prefer_other_kinds(&mut candidates, "section");
        let matches = best_matches(candidates, &dotted_name, within.is_some());
        if !matches.is_empty() {
            return Ok(matches);
        }
    }
    let last_name = dotted_name.rsplit_once('.').map_or(dotted_name.as_str(), |(_, last)| last);
    let error = Error::new(Kind::NotFound, format!("no symbol is named `{input}`"));
    Err(error.with_hint(hint_for_missing_symbol(index, last_name)?))
}

/// The definition that `input` names. It is an error if there are several.
pub fn one_definition(index: Index, input: &str) -> Result<Definition> {
    match <[Definition; 1]>::try_from(definitions(index, input)?) {
        Ok([only]) => Ok(only),
        Err(several) => Err(ambiguous_symbol(input, &several)),
    }
}

pub fn ambiguous_symbol(input: &str, matches: &[Definition]) -> Error {
    let locations: Vec<String> = matches.iter().map(Definition::location).collect();
    ambiguous(input, "symbols", &locations)
}

/// The indexed file or folder that `input` names, as a path from the root.
pub fn path(index: Index, input: &str) -> Result<String> {
    match <[String; 1]>::try_from(known_paths(index, input)?) {
        Ok([only]) => Ok(only),
        Err(several) => Err(ambiguous(input, "paths", &several)),
    }
}

/// The [`path`] of an argument that may be left out.
pub fn optional_path(index: Index, input: Option<&str>) -> Result<Option<String>> {
    input.map(|input| path(index, input)).transpose()
}

/// The same as [`path`], but a folder is an error.
pub fn file(index: Index, input: &str) -> Result<String> {
    let path = path(index, input)?;
    index.store.value("SELECT path FROM file WHERE path = ?", [&path])?.ok_or_else(|| {
        Error::new(Kind::Usage, format!("`{input}` is a folder"))
            .with_hint(format!("see `loom map --focus {input}`"))
    })
}

/// Decides whether `input` names a path or a symbol. A bare word is taken for a function or a type
/// first, then for a folder, and last for a variable.
pub fn path_or_symbol(index: Index, input: &str) -> Result<PathOrSymbol> {
    let found = definitions(index, input);
    let is_path = match &found {
        Ok(definitions) if !looks_like_path(input) => {
            definitions.iter().all(Definition::is_value)
                && index.repo.resolve_user_path(input).is_dir()
                && !matching_paths(index, input)?.is_empty()
        }
        _ if input.contains(':') => false,
        Err(_) if input.contains(['/', '\\']) => true,
        _ => !matching_paths(index, input)?.is_empty(),
    };
    if is_path {
        path(index, input).map(PathOrSymbol::Path)
    } else {
        found.map(PathOrSymbol::Definitions)
    }
}

/// Whether a word is exactly the name of a symbol or the path of a folder.
pub fn is_known_name(index: Index, word: &str) -> Result<bool> {
    Ok(index.store.value::<bool>(query!("known_name"), [word])?.is_some())
}

fn looks_like_path(input: &str) -> bool {
    input.contains(['/', '\\', '.'])
}

fn named(index: Index, name: &str) -> Result<Vec<Definition>> {
    index.store.rows(query!("named"), named_params! {":name": name})
}

fn definition_at(index: Index, input_path: &str, line: u32) -> Result<Definition> {
    let path = path(index, input_path)?;
    let parameters = named_params! {":path": path, ":line": line};
    index.store.row(query!("at_line"), parameters)?.ok_or_else(|| {
        Error::new(Kind::NotFound, format!("no definition contains {path}:{line}"))
            .with_hint(format!("see `loom query outline {path}`"))
    })
}

/// Drops the definitions of one kind, unless there is nothing else.
fn prefer_other_kinds(definitions: &mut Vec<Definition>, kind: &str) {
    if definitions.iter().any(|definition| definition.kind != kind) {
        definitions.retain(|definition| definition.kind != kind);
    }
}

/// Of the definitions with the right last name, those that fit the rest of `dotted_name` best.
fn best_matches(
    mut candidates: Vec<Definition>,
    dotted_name: &str,
    is_file_given: bool,
) -> Vec<Definition> {
    let distance_of = |candidate: &Definition| distance(candidate, dotted_name, is_file_given);
    let Some(best) = candidates.iter().filter_map(distance_of).min() else { return Vec::new() };
    candidates.retain(|candidate| distance_of(candidate) == Some(best));
    // Calls lead to a function's body, and never to its overload signatures or prototypes.
    candidates.retain(|candidate| candidate.kind != "overload");
    prefer_other_kinds(&mut candidates, "prototype");
    // A key of some object often has the name of a function or a field.
    if candidates.iter().any(|candidate| !candidate.is_unlisted) {
        candidates.retain(|candidate| !candidate.is_unlisted);
    }
    candidates
}

/// How loosely a dotted name fits a definition. It is `None` if the name does not fit at all.
fn distance(definition: &Definition, dotted_name: &str, is_file_given: bool) -> Option<usize> {
    let qualified_name = &definition.qualified_name;
    match qualified_name.strip_suffix(dotted_name) {
        Some("") if is_file_given => return Some(0),
        Some(prefix) if prefix.is_empty() || prefix.ends_with('.') => return Some(1),
        _ => {}
    }
    // `shop.cart.Cart.total` and `mpsc::channel` name modules, which only the path shows.
    let mut words = definition.path.split(['/', '.']).chain(qualified_name.split('.'));
    let mut parts = dotted_name.trim_start_matches("crate.").split('.');
    let has_parts_in_order = parts.all(|part| words.any(|word| word == part));
    has_parts_in_order.then(|| 2 + qualified_name.matches('.').count())
}

fn hint_for_missing_symbol(index: Index, name: &str) -> Result<String> {
    let mut with_same_name = Vec::new();
    for definition in named(index, name)? {
        with_same_name.push(format!("{}::{}", definition.path, definition.qualified_name));
    }
    if !with_same_name.is_empty() {
        return Ok(format!("close names: {}", short_list(&with_same_name)));
    }

    let parameters = named_params! {":name": compared_part(name)};
    let mut hints = Vec::new();
    if let Some(calls @ 1..) = index.store.value::<u32>(query!("unresolved_calls"), parameters)? {
        hints.push(format!(
            "it is called ({calls}×, see the `calls` view) but not defined in this repository"
        ));
    }
    let close_names: Vec<String> = index.store.rows(query!("close_names"), parameters)?;
    if !close_names.is_empty() {
        hints.push(format!("close names: {}", short_list(&close_names)));
    }
    if hints.is_empty() {
        hints.push("search by part of a name: loom query symbols TEXT".to_owned());
    }
    Ok(hints.join("; "))
}

/// The indexed files and folders that `input` can mean: by its whole path, or else by its ending.
fn matching_paths(index: Index, input: &str) -> Result<Vec<String>> {
    let find = |path: &str, by_ending: bool| {
        index.store.rows(query!("paths"), named_params! {":path": path, ":by_ending": by_ending})
    };
    for path in index.repo.spellings(input) {
        let found = find(&path, false)?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    find(&input.replace('\\', "/"), true)
}

/// The [`matching_paths`]. It is an error if there is none.
fn known_paths(index: Index, input: &str) -> Result<Vec<String>> {
    let found = matching_paths(index, input)?;
    if found.is_empty() {
        let error = Error::new(Kind::NotFound, format!("`{input}` is not in the index"));
        return Err(error.with_hint(hint_for_missing_path(index, input)?));
    }
    Ok(found)
}

fn hint_for_missing_path(index: Index, input: &str) -> Result<String> {
    let root = &index.repo.root;
    let spellings = index.repo.spellings(input);
    if spellings.is_empty() {
        return Ok(format!("it lies outside {}", root.display()));
    }
    if spellings.iter().any(|path| root.join(path).exists()) {
        return Ok("it is ignored; the `include` setting adds it".to_owned());
    }
    let parameters = named_params! {":path": compared_part(input)};
    let close_paths: Vec<String> = index.store.rows(query!("close_paths"), parameters)?;
    if close_paths.is_empty() {
        return Ok("paths start at the repository's root, or at the current folder".to_owned());
    }
    Ok(format!("close paths: {}", short_list(&close_paths)))
}

pub(super) fn compared_part(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_COMPARED_BYTES)]
}

pub(super) fn ambiguous(input: &str, plural_noun: &str, options: &[String]) -> Error {
    Error::new(Kind::Ambiguous, format!("`{input}` matches {} {plural_noun}", options.len()))
        .with_hint(format!("choose one: {}", short_list(options)))
}

pub(super) fn short_list(items: &[String]) -> String {
    let ellipsis = if items.len() > MAX_SUGGESTIONS { ", …" } else { "" };
    items.iter().take(MAX_SUGGESTIONS).join(", ") + ellipsis
}
