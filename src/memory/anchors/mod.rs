//! The ties between memories and code, and following that code as it is renamed, moved and changed.

mod finder;
mod paths;
mod renaming;
mod row;
mod settle;
mod symbol;
mod writing;

pub use finder::Found;
pub use renaming::RenamedSymbol;
pub(super) use settle::{are_unsettled, settle};
pub use symbol::{AnchorableSymbol, family, innermost};
pub use writing::for_user_input;
