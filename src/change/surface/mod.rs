//! What a change does to an application's surface: its routes and their guards, its environment
//! variables, the schema of its database, and its dependencies.
//!
//! A [`Fact`] is only news for a reviewer. A [`Concern`] is something to ask the author to change.

mod code_text;
mod columns;
mod dependencies;
mod guard_concerns;
mod guard_evidence;
mod migrations;
mod models;
mod report;
mod revision;
mod route_changes;
mod routes;
mod survey;
mod variables;

pub use report::{Concern, ConcernKind, Fact, Surface};
pub use survey::of;
pub(super) use survey::of_comparison;
