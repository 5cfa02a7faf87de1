//! Routes, the one kind of name whose keys are not compared as plain text.

mod index;
mod key;
mod pattern;
mod request;

pub use index::{RouteIndex, RouteRank};
pub use key::{RouteKey, join_paths};
pub use request::is_for_another_host;
