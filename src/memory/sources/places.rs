//! Where the memories that follow a file are written.

use serde::Deserialize;

use crate::error::Result;
use crate::memory::ledger::Ledger;
use crate::store::query;

/// One file that a memory is written in. The same rule may be in several.
#[derive(Deserialize)]
pub struct SourcePlace {
    pub handle: String,
    pub path: String,
    /// Whether it is a rule that its host loads only when someone asks for it.
    pub is_on_request: bool,
}

impl Ledger<'_> {
    /// The places of all such memories, by path.
    pub fn source_places(&self) -> Result<Vec<SourcePlace>> {
        self.store.rows(query!("sources/places"), [])
    }
}
