//! A rename that has been worked out, and making it.

use super::unproved::Unproved;
use crate::error::Result;
use crate::index::Index;
use crate::memory::{Ledger, RenamedSymbol};
use crate::repo::EditedFile;

/// A rename that has been checked, and not made yet.
pub struct Plan {
    pub qualified_name: String,
    pub new_name: String,
    pub files: Vec<EditedFile>,
    /// How many names are replaced in all.
    pub num_edits: usize,
    pub unproved: Vec<Unproved>,
    pub(super) renamed_symbols: Vec<RenamedSymbol>,
}

impl Plan {
    /// Changes every file or none, and ties the memories about the symbols to their new names.
    pub fn write(&self, index: Index) -> Result<()> {
        index.repo.write_edits(&self.files)?;
        Ledger::new(index).follow_renames(&self.renamed_symbols).map_err(|error| {
            error.with_hint("the files were changed; `loom doctor` lists any memory that is lost")
        })
    }
}
