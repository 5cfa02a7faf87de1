//! A piece of a file that becomes one memory.

use serde::{Deserialize, Serialize};

use crate::memory::vocabulary::{MemoryType, Status};

/// A longer title would be cut in a brief.
pub const MAX_TITLE_BYTES: usize = 360;
pub const MAX_BODY_BYTES: usize = 2000;

/// The name of a kind is what the handles of its memories start with.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PassageKind {
    #[default]
    Rule,
    /// An architecture decision record.
    Adr,
    Comment,
}

/// Where a passage holds.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Reach {
    #[default]
    Everywhere,
    /// A host loads the rule only when someone asks for it.
    OnRequest,
    Folder(String),
    /// In the files that match one of the `globs`, which are relative to `folder`.
    Globs {
        folder: String,
        globs: Vec<String>,
    },
    /// In the code on this line of the passage's own file.
    Line(u32),
    /// In the whole of the passage's own file.
    File,
}

/// It depends on nothing but the path and the text of its file.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    pub kind: PassageKind,
    pub memory_type: MemoryType,
    pub line: u32,
    pub title: String,
    pub body: String,
    pub reason: String,
    /// It is `None` for a passage that is in force.
    pub status: Option<Status>,
    pub reach: Reach,
}
