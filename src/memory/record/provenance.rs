//! The marks that say whose words a record holds, when they were not written here.
//!
//! The views `memories`, `patches` and `runs` give the same marks in their column `provenance`.

use serde::{Deserialize, Serialize};

/// How a record arrived that was not written here.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RecordOrigin {
    /// It came with the repository, by `memory sync` or from a file such as `AGENTS.md`.
    Sync,
    /// It came from a file. A record that claims an unknown origin counts as imported too.
    #[serde(other)]
    Import,
}

impl RecordOrigin {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// The words that mark a record with this origin.
pub fn mark(origin: Option<RecordOrigin>) -> Option<&'static str> {
    match origin? {
        RecordOrigin::Sync => Some("from the repository"),
        RecordOrigin::Import => Some("imported"),
    }
}

/// A mark as it follows a handle in a line of text. It is empty if there is no mark.
pub fn suffix(mark: Option<&str>) -> String {
    match mark {
        Some(mark) => format!(" ({mark})"),
        None => String::new(),
    }
}
