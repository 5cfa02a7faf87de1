//! What tests depend on without a call or a link that says so.
//!
//! The search for tests follows the index's edges. It asks here where to start, and what else leads
//! on from the code that it has reached.

mod changed_code;
mod node;

use crate::change::compare::Change;
use crate::error::Result;
use crate::index::Index;
use crate::store::{Json, named_params, query};
pub use node::{Dependent, Node, Start};

pub struct TestInputs<'a> {
    index: Index<'a>,
}

impl<'a> TestInputs<'a> {
    pub fn new(index: Index<'a>) -> Result<Self> {
        Ok(Self { index })
    }

    /// What depends on any of these nodes without naming it.
    pub fn dependents(&self, nodes: &[Node]) -> Result<Vec<Dependent>> {
        self.index.store.rows(query!("test_inputs/scopes"), named_params! {":nodes": Json(nodes)})
    }
}

/// The code that a change touches.
pub fn starts_of_change(index: Index, change: &Change) -> Result<Vec<Start>> {
    changed_code::starts(index, change)
}
