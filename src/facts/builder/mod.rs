//! Collects a file's facts while its syntax tree is walked. It knows no language and no tree.
//!
//! `state` defines the `Builder`, and each of the other files adds one group of methods to it.

mod columns;
mod control_flow;
mod declarations;
mod expressions;
mod generated;
mod rows;
mod state;
#[allow(dead_code)]
mod values;

pub use state::Builder;
pub use values::BlockStart;
