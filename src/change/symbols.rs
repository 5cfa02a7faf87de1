//! The symbols that a change adds, removes, renames, moves or edits.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::files::{FileChange, find, outline_of, text_of};
use crate::context::excerpt::first_line;
use crate::facts::{DeclKind, ParameterKind, Symbol, SymbolKind};
use crate::index::Version;
use crate::memory::anchors::family;
use crate::text::body;

#[derive(Serialize)]
pub struct SymbolChange {
    /// Where it is now, or where it was if it is gone.
    pub path: String,
    pub line: u32,
    /// Qualified.
    pub name: String,
    pub kind: &'static str,
    /// `added`, `removed`, `renamed`, `moved`, `signature` or `modified`.
    pub change: &'static str,
    pub old_name: Option<String>,
    pub old_path: Option<String>,
    /// The name that callers used, if a call that worked before may no longer.
    pub broken_name: Option<String>,
    /// How many more conditions and loops it has.
    pub branches_added: u32,
}

impl SymbolChange {
    /// Its path and qualified name before the change.
    pub fn former(&self) -> (&str, &str) {
        (self.old_path.as_ref().unwrap_or(&self.path), self.old_name.as_ref().unwrap_or(&self.name))
    }

    fn new(path: &str, symbol: &Symbol, change: &'static str) -> Self {
        let (path, name, kind) = (path.to_owned(), symbol.qualified_name.clone(), symbol.kind.as_str());
        Self {
            path,
            line: symbol.line,
            name,
            kind,
            change,
            old_name: None,
            old_path: None,
            broken_name: None,
            branches_added: 0,
        }
    }
}

type Placed<'v> = (&'v str, &'v Symbol);

pub fn compare(files: &[FileChange]) -> Vec<SymbolChange> {
    let (mut changes, mut added, mut removed) = (Vec::new(), Vec::<Placed>::new(), Vec::<Placed>::new());
    for file in files.iter().filter(|file| !file.is_of_unknown_size() && file.role() != "document") {
        let (old, new) = (outline_of(file.old.as_ref()), outline_of(file.new.as_ref()));
        let pairs = pair(old, new);
        let edited = |version, lines: Vec<(u32, &str)>| -> FxHashSet<usize> {
            let owners = owners(version);
            lines
                .iter()
                .filter(|(_, line)| !line.trim().is_empty())
                .filter_map(|&(line, _)| *owners.get(line as usize)?)
                .collect()
        };
        let (old_edited, new_edited) =
            (edited(&file.old, file.removed_lines()), edited(&file.new, file.added_lines()));
        for (index, symbol) in new.iter().enumerate() {
            let Some(before) = pairs[index] else {
                added.extend(
                    is_listed(symbol, new, |parent| pairs[parent].is_none()).then_some((file.path(), symbol)),
                );
                continue;
            };
            let is_signature =
                old[before].signature != symbol.signature && family(symbol.kind.as_str()) != "variable";
            if is_signature || new_edited.contains(&index) || old_edited.contains(&before) {
                let versions = file.old.as_ref().zip(file.new.as_ref());
                let is_broken = versions.is_some_and(|(old, new)| {
                    !still_takes(&parameters(old, before), &parameters(new, index))
                });
                changes.push(SymbolChange {
                    broken_name: is_broken.then(|| symbol.name.clone()),
                    branches_added: own_branches(symbol).saturating_sub(own_branches(&old[before])),
                    ..SymbolChange::new(
                        file.path(),
                        symbol,
                        if is_signature { "signature" } else { "modified" },
                    )
                });
            }
        }
        let kept: FxHashSet<usize> = pairs.iter().flatten().copied().collect();
        let gone = old.iter().enumerate().filter(|(index, symbol)| {
            !kept.contains(index) && is_listed(symbol, old, |parent| !kept.contains(&parent))
        });
        removed.extend(gone.map(|(_, symbol)| (file.old_path().unwrap_or_default(), symbol)));
    }
    changes.extend(follow(files, added, removed));
    changes.sort_by(|a, b| (&a.path, a.line, &a.name).cmp(&(&b.path, b.line, &b.name)));
    changes
}

pub fn is_function(symbol: &Symbol) -> bool {
    family(symbol.kind.as_str()) == "function"
}

/// A class's branches are its methods'.
fn own_branches(symbol: &Symbol) -> u32 {
    if is_function(symbol) { symbol.branches } else { 0 }
}

/// The fields of a class that comes or goes, and whatever is inside such a function, go without saying.
fn is_listed(symbol: &Symbol, outline: &[Symbol], is_unpaired: impl Fn(usize) -> bool) -> bool {
    symbol.parent.is_none_or(|parent| {
        !is_unpaired(parent.index()) || is_function(symbol) && !is_function(&outline[parent.index()])
    })
}

/// For each new symbol, the old one of its name. Among namesakes, the body and then the signature decide.
fn pair(old: &[Symbol], new: &[Symbol]) -> Vec<Option<usize>> {
    let key = |symbol: &'_ Symbol| (symbol.qualified_name.clone(), family(symbol.kind.as_str()));
    let mut waiting: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    old.iter().enumerate().for_each(|(index, symbol)| waiting.entry(key(symbol)).or_default().push(index));
    let rules: [fn(&Symbol, &Symbol) -> bool; 3] =
        [|a, b| a.body == b.body, |a, b| a.signature == b.signature, |_, _| true];
    let mut pairs = vec![None; new.len()];
    for fits in rules {
        for (symbol, paired) in new.iter().zip(&mut pairs).filter(|(_, paired)| paired.is_none()) {
            let Some(namesakes) = waiting.get_mut(&key(symbol)) else { continue };
            *paired = namesakes
                .iter()
                .position(|&index| fits(&old[index], symbol))
                .map(|position| namesakes.remove(position));
        }
    }
    pairs
}

/// Whether the line of one symbol's name took the place of the other's, and says the same but for that name.
fn is_respelled(files: &[FileChange], (old_path, old): Placed, (path, new): Placed) -> bool {
    let Some(file) = find(files, path) else { return false };
    file.old_path() == Some(old_path)
        && file.hunks.old_line(new.line).is_err_and(|hunk| hunk.old.contains(&old.line))
        && old.end_line - old.line == new.end_line - new.line
        && body::hash(&old.signature, &old.name) == body::hash(&new.signature, &new.name)
        && (new.line + 1..=new.end_line).all(|line| file.hunks.old_line(line).is_ok())
}

/// A symbol that comes with the body of one that goes is that one, under another name or in another file.
fn follow(files: &[FileChange], added: Vec<Placed>, removed: Vec<Placed>) -> Vec<SymbolChange> {
    let mut gone: FxHashMap<i64, Vec<Placed>> = FxHashMap::default();
    removed.iter().for_each(|&placed| gone.entry(placed.1.body).or_default().push(placed));
    let mut changes = Vec::new();
    for (path, symbol) in added {
        // A body that has its own name in it hashes otherwise under another.
        let respelled =
            removed.iter().find(|&&old| old.0 == path && is_respelled(files, old, (path, symbol)));
        let same = gone.entry(respelled.map_or(symbol.body, |(_, old)| old.body)).or_default();
        let named = same.iter().position(|(_, old)| {
            respelled.map_or(old.name == symbol.name, |(_, own)| std::ptr::eq(*own, *old))
        });
        // A line or two could be anyone's.
        let is_telling = |(_, old): &Placed| old.end_line > old.line + 1;
        changes.push(
            match named.or_else(|| same.iter().position(is_telling)).map(|position| same.remove(position)) {
                Some((old_path, old)) => SymbolChange {
                    old_name: Some(old.qualified_name.clone()).filter(|name| *name != symbol.qualified_name),
                    old_path: (old_path != path).then(|| old_path.to_owned()),
                    broken_name: (old.name != symbol.name).then(|| old.name.clone()),
                    ..SymbolChange::new(
                        path,
                        symbol,
                        if old.name == symbol.name { "moved" } else { "renamed" },
                    )
                },
                None => SymbolChange {
                    branches_added: own_branches(symbol),
                    ..SymbolChange::new(path, symbol, "added")
                },
            },
        );
    }
    let removed = |(path, symbol): Placed| SymbolChange {
        broken_name: Some(symbol.name.clone()),
        ..SymbolChange::new(path, symbol, "removed")
    };
    changes.extend(gone.into_values().flatten().map(removed));
    changes
}

/// By line, the innermost symbol that holds it, with the comments and annotations that lead up to it.
pub fn owners(version: &Option<Version>) -> Vec<Option<usize>> {
    let (outline, lines) = (outline_of(version.as_ref()), text_of(version).lines().collect::<Vec<_>>());
    let mut owners = vec![None; lines.len() + 1];
    let mut largest_first: Vec<(usize, &Symbol)> = outline.iter().enumerate().collect();
    // `self.x = …` defines a field, but it is the method around it that changed.
    largest_first.sort_by_key(|(_, symbol)| {
        (symbol.kind != SymbolKind::Field, std::cmp::Reverse(symbol.end_line - symbol.line))
    });
    for (index, symbol) in largest_first {
        let span = first_line(&lines, symbol.line) as usize..(symbol.end_line as usize + 1).min(owners.len());
        owners.get_mut(span).unwrap_or_default().fill(Some(index));
    }
    owners
}

pub fn parameters(version: &Version, symbol: usize) -> Vec<(&str, ParameterKind)> {
    let Some((_, extracted)) = &version.parsed else { return Vec::new() };
    let facts = &extracted.facts;
    let own = facts.decls.iter().filter(|decl| decl.symbol.is_some_and(|own| own.index() == symbol));
    let function = own
        .filter_map(|decl| if let DeclKind::Function(function) = &decl.kind { Some(function) } else { None })
        .next();
    function
        .iter()
        .flat_map(|function| &function.parameters)
        .map(|parameter| (facts.names.text(parameter.name), parameter.kind))
        .collect()
}

/// Whether every call that fitted the old parameters fits the new ones.
fn still_takes(old: &[(&str, ParameterKind)], new: &[(&str, ParameterKind)]) -> bool {
    let required = |all: &[(&str, ParameterKind)]| {
        all.iter().filter(|(_, kind)| *kind == ParameterKind::Required).count()
    };
    let mut later = new.iter();
    required(new) <= required(old) && old.iter().all(|(name, _)| later.any(|(own, _)| own == name))
}
