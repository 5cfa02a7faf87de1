//! The brief that lets an agent go on after it has lost its context.
//!
//! The same ledger, transcript and working tree give the same bytes. No time appears, so a prompt
//! cache stays warm.

mod brief;
mod sections;
mod work;
mod working_tree;

pub use brief::Brief;
pub use work::{Relation, SessionWork};
