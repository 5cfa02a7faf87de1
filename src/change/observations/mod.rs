//! Which test ran which function, as traces and coverage reports saw it.
//!
//! A function is kept by its path, its qualified name and the hash of its body, so what was seen
//! outlasts edits elsewhere, and lapses with the code that it is about.

mod lapsing;
mod outline;
mod run;

pub use lapsing::{Observations, TestKey, of_nodes};
pub use outline::{Function, Outline, Outlines};
pub use run::{EarlierRuns, Run, Source, forget};
