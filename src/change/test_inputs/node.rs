//! What the search for tests is told.

use serde::Deserialize;

/// The id of a symbol, or the negated id of a file, which stands for that file's top level.
pub type Node = i64;

/// Code that depends on other code without naming it.
#[derive(Deserialize)]
pub struct Dependent {
    pub node: Node,
    /// What it depends on.
    pub used: Node,
    pub is_doubtful: bool,
}

/// Code that a change affects directly.
#[derive(Deserialize)]
pub struct Start {
    pub node: Node,
    pub is_doubtful: bool,
}
