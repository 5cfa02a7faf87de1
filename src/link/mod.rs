//! The application layer: what frameworks connect through strings and conventions.
//!
//! Rules turn each file into [`Matches`], which say what the file declares and uses. Linking then
//! joins the matches of all files: it gives each name its full key, and finds the names of each
//! use.

pub mod evaluation;
mod finding;
mod linking;
mod matches;
pub mod matching;
mod name_index;
mod name_key;
mod routes;
mod shared;
mod wiring;

pub use finding::{Finding, findings};
pub use linking::{LinkEdge, NameIdentity, NamedFile, NumberedName};
pub use matches::{
    Declaration, Guarded, Lines, Matches, RuleName, SymbolUseKind, Target, Use, UseTarget,
    Visibility,
};
pub use name_index::{Candidate, Link, NameIndex, is_plain_key, used_keys};
pub use name_key::{HOLE, NameKey, PAGE_KIND, ROUTE_KIND, is_path_kind};
pub use routes::{RouteIndex, RouteKey};
pub use shared::{InputChanges, Inputs, MAX_INPUT_DEPTH, SharedMatches};
pub use wiring::Wiring;
