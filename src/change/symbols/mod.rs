//! The symbols that a change adds, removes, renames, moves or edits.

mod compare;
mod outline;
mod pairing;
mod parameters;
mod removed;
mod symbol_change;

pub use compare::{compare, renames_of_unlisted};
pub use outline::{is_function, symbols_by_line};
pub use parameters::{Parameter, parameters_of};
pub use symbol_change::{SymbolChange, SymbolChangeKind, bare_name};
