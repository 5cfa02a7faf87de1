//! Making the anchors that a new record is written with.

use super::finder::Finder;
use super::paths;
use super::row::{AnchorRow, AnchorState};
use super::symbol::AnchorableSymbol;
use crate::error::{Error, Kind, Result};
use crate::index::{Index, lookup, subjects};
use crate::memory::ledger::Ledger;
use crate::memory::record::Anchor;
use crate::store::{named_params, query};
use crate::text::globs::is_glob;
use crate::text::{MAX_QUOTED_BYTES, clip};

/// The anchors for the symbols and the paths that a user has named. A write never guesses, so each
/// name must match exactly one thing.
pub fn for_user_input(index: Index, names: &[String], paths: &[String]) -> Result<Vec<Anchor>> {
    let ledger = Ledger::new(index);
    let mut symbols = Vec::new();
    for name in names {
        for definition in subjects::one_symbol_or_name(index, name)? {
            let in_file = ledger.symbols_and_names_in(&definition.path)?;
            symbols.extend(in_file.into_iter().find(|symbol| {
                symbol.line == definition.line && symbol.qualified_name == definition.qualified_name
            }));
        }
    }
    let mut anchors = ledger.anchor_symbols(&symbols)?;
    for path in paths {
        anchors.push(for_path_or_glob(index, path)?);
    }
    anchors.dedup();
    Ok(anchors)
}

/// What exists is never taken for a glob, whatever its name. Both are tried from the current folder
/// and then from the root.
fn for_path_or_glob(index: Index, input: &str) -> Result<Anchor> {
    let ledger = Ledger::new(index);
    let not_indexed = match lookup::path(index, input) {
        Ok(path) => return Ok(Anchor::of_path(path)),
        Err(error) => error,
    };
    let spellings = index.repo.spellings(input);
    for path in &spellings {
        if paths::is_present(ledger, path, None)? {
            return Ok(Anchor::of_path(path.clone()));
        }
    }
    if !is_glob(input) {
        return Err(not_indexed);
    }
    for spelling in &spellings {
        // Only a glob that was typed without a slash matches at any depth.
        let anchor = match spelling.strip_suffix(input) {
            Some(base_folder) => Anchor::of_pattern(base_folder, input),
            None => Anchor::of_pattern("", &format!("/{spelling}")),
        };
        if let Some(anchor) = anchor
            && let Some(folder) = &anchor.path
            && paths::is_present(ledger, folder, anchor.glob.as_deref())?
        {
            return Ok(anchor);
        }
    }
    let message = format!("no file matches the glob `{}`", clip(input, MAX_QUOTED_BYTES));
    Err(Error::new(Kind::NotFound, message)
        .with_hint("`*` stays within one folder and `**` crosses folders, as in 'db/**/*.sql'"))
}

impl Ledger<'_> {
    /// The anchors of symbols as they are now.
    pub fn anchor_symbols(&self, symbols: &[AnchorableSymbol]) -> Result<Vec<Anchor>> {
        let mut finder = Finder::new(*self, symbols.iter().map(|symbol| symbol.body).collect());
        let mut anchors = Vec::new();
        for symbol in symbols {
            let mut anchor = symbol.anchor(&finder.text_of(&symbol.path));
            if !anchor.has_indistinct_body {
                anchor.has_indistinct_body = finder.symbols_with_body(symbol.body)?.len() > 1;
            }
            anchors.push(anchor);
        }
        Ok(anchors)
    }

    /// A memory's anchors as they were last written or confirmed.
    pub(in crate::memory) fn written_anchors(&self, memory_id: &str) -> Result<Vec<Anchor>> {
        Ok(self.anchor_rows(memory_id)?.into_iter().map(|row| row.written).collect())
    }

    /// A memory's anchors as its code is now, without those whose code is gone.
    pub(in crate::memory) fn renewed_anchors(&self, memory_id: &str) -> Result<Vec<Anchor>> {
        let mut anchors = Vec::new();
        for row in self.anchor_rows(memory_id)? {
            let Some(path) = row.path else {
                // An imported name may still be found later.
                anchors.push(row.written);
                continue;
            };
            if row.state != AnchorState::Bound {
                continue;
            }
            let Some(name) = row.name else {
                anchors.push(Anchor { glob: row.written.glob, ..Anchor::of_path(path) });
                continue;
            };
            let mut symbols = self.symbols_and_names_in(&path)?;
            symbols.retain(|symbol| symbol.qualified_name == name && Some(symbol.line) == row.line);
            anchors.extend(self.anchor_symbols(&symbols)?.pop());
        }
        Ok(anchors)
    }

    fn anchor_rows(&self, memory_id: &str) -> Result<Vec<AnchorRow>> {
        self.store.rows(query!("memory/anchors_of"), named_params! {":id": memory_id})
    }
}
