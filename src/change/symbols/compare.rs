//! Comparing the symbols of the changed files.

use rustc_hash::FxHashSet;

use super::outline::{is_function, is_variable, symbols_by_line};
use super::pairing::Pairing;
use super::parameters::{accepts_old_calls, is_only_renamed, parameters_by_symbol};
use super::removed::{LocatedSymbol, RemovedSymbols};
use super::symbol_change::{SymbolChange, SymbolChangeKind};
use crate::change::files::{FileChange, FileRole, outline_of};
use crate::facts::Symbol;
use crate::index::FileVersion;

/// What became of the symbols of `files`, sorted by path and line.
pub fn compare(files: &[FileChange]) -> Vec<SymbolChange> {
    let mut changes = Vec::new();
    let mut added = Vec::new();
    let mut removed = Vec::new();
    for file in files {
        if file.is_of_unknown_size() || file.role() == FileRole::Document {
            continue;
        }
        let pairing = Pairing::of(outline_of(file.old.as_ref()), outline_of(file.new.as_ref()));
        changes.extend(edits(file, &pairing));
        if let Some(new) = &file.new {
            added.extend(unpaired(new, |position| pairing.old_position(position).is_none()));
        }
        if let Some(old) = &file.old {
            removed.extend(unpaired(old, |position| pairing.is_removed(position)));
        }
    }

    added.retain(|located| located.symbol.is_listed());
    removed.retain(|located| located.symbol.is_listed());

    // An added symbol with the body of a removed one is that symbol, renamed or moved.
    let mut removed = RemovedSymbols::new(removed);
    for new in added {
        changes.push(match removed.take_predecessor(files, new) {
            Some(old) => rename_or_move(old, new),
            None => addition(new),
        });
    }
    changes.extend(removed.into_remaining().map(removal));
    changes.sort_by(|a, b| (&a.path, a.line, &a.name).cmp(&(&b.path, b.line, &b.name)));
    changes
}

/// The renames among the symbols that [`compare`] leaves out, such as the props of an inline type.
pub fn renames_of_unlisted(files: &[FileChange]) -> Vec<SymbolChange> {
    let mut renames = Vec::new();
    for file in files.iter().filter(|file| !file.is_of_unknown_size()) {
        let (Some(old), Some(new)) = (&file.old, &file.new) else { continue };
        let old_outline = outline_of(Some(old));
        let new_outline = outline_of(Some(new));
        if old_outline.iter().all(Symbol::is_listed) {
            continue;
        }
        let pairing = Pairing::of(old_outline, new_outline);
        let mut removed = RemovedSymbols::new(unpaired(old, |position| {
            pairing.is_removed(position) && !old_outline[position].is_listed()
        }));
        let added = unpaired(new, |position| {
            pairing.old_position(position).is_none() && !new_outline[position].is_listed()
        });
        for new in added {
            if let Some(old) = removed.take_predecessor(files, new)
                && old.symbol.name != new.symbol.name
                && !new.symbol.kind.is_test_block()
            {
                renames.push(rename_or_move(old, new));
            }
        }
    }
    renames
}

/// The changes to the symbols that both versions of a file have.
fn edits(file: &FileChange, pairing: &Pairing) -> Vec<SymbolChange> {
    // Where types are checked, a call that names a parameter is resolved, and is judged as such.
    let may_rename_parameters = file
        .language()
        .is_some_and(|language| language.dialect.is_static && !language.dialect.requires_labels);
    let old_outline = outline_of(file.old.as_ref());
    let lost_lines = symbols_with_lines(file.old.as_ref(), &file.removed_lines());
    let gained_lines = symbols_with_lines(file.new.as_ref(), &file.added_lines());
    let all_old_parameters = parameters_by_symbol(file.old.as_ref());
    let all_new_parameters = parameters_by_symbol(file.new.as_ref());

    let mut changes = Vec::new();
    for (new_position, new) in outline_of(file.new.as_ref()).iter().enumerate() {
        let Some(old_position) = pairing.old_position(new_position) else { continue };
        let old = &old_outline[old_position];
        let kind = if old.signature != new.signature && !is_variable(new) {
            SymbolChangeKind::Signature
        } else if gained_lines.contains(&new_position) || lost_lines.contains(&old_position) {
            SymbolChangeKind::Modified
        } else {
            continue;
        };
        let mut change = SymbolChange::new(file.path(), new, kind);
        change.branches_added = own_branches(new).saturating_sub(own_branches(old));

        let old_parameters = &all_old_parameters[old_position];
        let new_parameters = &all_new_parameters[new_position];
        let is_compatible = accepts_old_calls(old_parameters, new_parameters)
            || (may_rename_parameters && is_only_renamed(old_parameters, new_parameters));
        if !is_compatible {
            change.broken_name = Some(new.name.clone());
        }
        changes.push(change);
    }
    changes
}

/// The positions of the symbols that hold any of `lines` that is not blank.
fn symbols_with_lines(version: Option<&FileVersion>, lines: &[(u32, &str)]) -> FxHashSet<usize> {
    let by_line = symbols_by_line(version);
    lines
        .iter()
        .filter(|(_, text)| !text.trim().is_empty())
        .filter_map(|&(number, _)| *by_line.get(number as usize)?)
        .collect()
}

/// The symbols that only this version has. The fields of such a class are left out, and so is
/// everything inside such a function, since they come and go with their parent.
fn unpaired(version: &FileVersion, is_unpaired: impl Fn(usize) -> bool) -> Vec<LocatedSymbol<'_>> {
    let outline = outline_of(Some(version));
    let mut symbols = Vec::new();
    for (position, symbol) in outline.iter().enumerate() {
        if !is_unpaired(position) {
            continue;
        }
        let is_implied = symbol.parent.is_some_and(|parent| {
            let is_method = is_function(symbol) && !is_function(&outline[parent.index()]);
            is_unpaired(parent.index()) && !is_method
        });
        if !is_implied {
            symbols.push(LocatedSymbol { path: &version.path, symbol });
        }
    }
    symbols
}

fn addition(new: LocatedSymbol) -> SymbolChange {
    let mut change = SymbolChange::new(new.path, new.symbol, SymbolChangeKind::Added);
    change.branches_added = own_branches(new.symbol);
    change
}

fn removal(old: LocatedSymbol) -> SymbolChange {
    let mut change = SymbolChange::new(old.path, old.symbol, SymbolChangeKind::Removed);
    change.broken_name = Some(old.symbol.name.clone());
    change
}

fn rename_or_move(old: LocatedSymbol, new: LocatedSymbol) -> SymbolChange {
    let mut change = SymbolChange::new(new.path, new.symbol, SymbolChangeKind::Moved);
    if old.symbol.name != new.symbol.name {
        change.change = SymbolChangeKind::Renamed;
        change.broken_name = Some(old.symbol.name.clone());
    }
    if old.symbol.qualified_name != new.symbol.qualified_name {
        change.old_name = Some(old.symbol.qualified_name.clone());
    }
    if old.path != new.path {
        change.old_path = Some(old.path.to_owned());
    }
    change
}

/// The branches of a class are those of its methods, so only a function's are counted.
fn own_branches(symbol: &Symbol) -> u32 {
    if is_function(symbol) { symbol.branches } else { 0 }
}
