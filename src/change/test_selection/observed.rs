//! What recorded runs say about the tests of some code.

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::index::Index;

/// A test's path and its qualified name, which is `None` for a whole file.
pub type TestKey = (String, Option<String>);

/// The tests whose recorded runs still hold for the code on disk.
#[derive(Default)]
pub struct Observations {
    /// These were seen to run some of the code. They are selected, whatever the search finds.
    pub ran: FxHashSet<TestKey>,
    /// These were seen to run none of it. They are left out, whatever the search finds.
    pub did_not_run: FxHashSet<TestKey>,
}

/// What was observed about the code of some `nodes`. A node is a symbol's id, or a file's id
/// negated for that file's top level.
///
/// A trace records calls and not tests, and the search follows those calls like any others.
pub fn observations(_index: Index, _nodes: &[i64]) -> Result<Observations> {
    Ok(Observations::default())
}
