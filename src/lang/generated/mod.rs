//! The declarations that a framework generates, added to a file's facts as its rule file says.
//!
//! `has_many :orders` gives a class the method `orders`. That is an ordinary declaration with a
//! symbol, so an edit to it makes the right files stale. Nothing is resolved at this point, so the
//! patterns are matched against names as they are written.

mod classes;
mod declarations;
mod finding;
mod matching;
mod written;

pub use declarations::add_generated_declarations;
