//! The table of the external names that the repository uses.

use rusqlite::{OptionalExtension, Transaction, params};
use rustc_hash::{FxHashMap, FxHashSet};

use super::queries::query;
use crate::error::Result;
use crate::resolve::{FileId, LibrarySymbol};

/// What one transaction knows of `library_symbol`.
#[derive(Default)]
pub(super) struct LibrarySymbols {
    ids_by_dialect: FxHashMap<&'static str, FxHashMap<LibrarySymbol, i64>>,
    /// The symbols that have lost a use, which may have been their last.
    released: FxHashSet<i64>,
}

impl LibrarySymbols {
    /// The row of a symbol. It is added if there is none.
    pub fn id_of(
        &mut self,
        transaction: &Transaction,
        dialect: &'static str,
        symbol: &LibrarySymbol,
    ) -> Result<i64> {
        let ids = self.ids_by_dialect.entry(dialect).or_default();
        if let Some(&id) = ids.get(symbol) {
            return Ok(id);
        }
        let identity = params![symbol.name(), symbol.path, dialect, symbol.package];
        let find = "SELECT id FROM library_symbol
                    WHERE name = ? AND path = ? AND dialect = ? AND package IS ?";
        let stored = transaction.prepare_cached(find)?.query_row(identity, |row| row.get(0));
        let id = match stored.optional()? {
            Some(id) => id,
            None => {
                let add = "INSERT INTO library_symbol VALUES (NULL, ?, ?, ?, ?)";
                transaction.prepare_cached(add)?.insert(identity)?
            }
        };
        ids.insert(symbol.clone(), id);
        Ok(id)
    }

    /// Notes the symbols that a file uses, before its edges and imports are removed.
    pub fn release_uses_in(&mut self, transaction: &Transaction, file: FileId) -> Result<()> {
        let mut used = transaction.prepare_cached(query!("libraries/used_in_file"))?;
        for id in used.query_map([file.0], |row| row.get(0))? {
            self.released.insert(id?);
        }
        Ok(())
    }

    /// Removes the symbols that nothing uses any more, so that an updated index equals a new one.
    pub fn remove_unused(self, transaction: &Transaction) -> Result<()> {
        for id in self.released {
            transaction.prepare_cached(query!("libraries/remove_if_unused"))?.execute([id])?;
        }
        Ok(())
    }
}
