//! What a change breaks, and what it may break. What was wrong before it never counts.
//!
//! `comparison` resolves the affected files at both ends of the change. Each check then looks for
//! one kind of problem, and `checks` runs them all and merges what they find.

mod checks;
mod comparison;
mod cycles;
mod dependencies;
mod gone;
mod guards;
mod hidden;
mod invented;
mod leftovers;
mod links;
mod missing_props;
mod names;
mod possible_calls;
mod problem;
mod reminders;
mod removals;
mod signatures;
mod syntax;
mod unimplemented;
mod unimported_components;
pub mod unseen;

pub(super) use checks::problems_in;
pub use checks::{breaks, run};
pub(super) use comparison::{Comparison, with_comparison};
pub(super) use links::{LinkComparison, RevisionLinks};
pub use problem::{Level, Problem, ProblemKind, verdict};
