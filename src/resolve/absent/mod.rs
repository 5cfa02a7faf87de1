//! The names that a file uses, and that an installed library certainly lacks.
//!
//! The rest of the resolver gives the likeliest answer. Here a wrong answer stops someone's work,
//! so `certain_types` follows only what is written, and `closed` accepts only a module or a class
//! that loom has seen whole.

mod certain_types;
mod closed;
mod finding;

pub use finding::{AbsentKind, AbsentName, absent_names};
