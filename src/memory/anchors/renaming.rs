//! Telling the anchors of a rename that loom itself has made.

use crate::error::Result;
use crate::memory::ledger::Ledger;
use crate::store::{named_params, query};

/// A symbol whose qualified name has changed.
pub struct RenamedSymbol {
    pub path: String,
    pub old_name: String,
    pub new_name: String,
}

impl Ledger<'_> {
    /// Ties the memories about each symbol to its new name. Other renames are recognised by the
    /// symbol's body, which is not enough for a field or a function of one line.
    pub fn follow_renames(&self, symbols: &[RenamedSymbol]) -> Result<()> {
        let writer = self.store.writer()?;
        for RenamedSymbol { path, old_name, new_name } in symbols {
            let parameters = named_params! {":path": path, ":old": old_name, ":new": new_name};
            writer.run(query!("rename/move_anchors"), parameters)?;
        }
        writer.commit()
    }
}
