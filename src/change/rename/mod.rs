//! Renaming a symbol wherever that is certainly right, and listing where it may be.
//!
//! 1. `sources` reads each file that has the old name or the new one as a word.
//! 2. `survey` resolves every occurrence of the old name, and sorts them into families: those
//!    that must keep one name, such as a method, its overrides and the uses of any of them.
//! 3. `edits` replaces the name throughout the symbol's family, and `unproved` lists the other
//!    places that may mean it.
//! 4. `refusals` surveys the new name in the edited files, in memory. No family may then have both
//!    an edited occurrence and one that was there before.
//!
//! `links` adds the places where a framework names the symbol. `of_name` renames a name, such as a
//! URL's, which is no symbol.

mod edits;
mod links;
mod of_name;
mod outcome;
mod plan;
mod refusals;
mod sources;
mod spelling;
mod subject;
mod survey;
mod unproved;

pub use plan::plan;
pub use unproved::Unproved;
