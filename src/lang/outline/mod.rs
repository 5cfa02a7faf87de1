//! Languages that get an outline: definitions, imports and call sites, from a table of rules.
//!
//! Nothing here knows a type or looks into another file, so a call is resolved only where lexical
//! scope decides. `docs/adding-a-language.md` shows how to write a table.
//!
//! Each file in `languages` has a `Table` of `Rule`s, which point at nodes with selectors.
//! `lowering` walks a file's tree, asks `matching` which rule applies to each node, and records
//! the facts.

mod bindings;
mod comments_above;
mod languages;
mod lowering;
mod matching;
mod module_search;
pub(super) mod rule;
mod rule_set;
mod selector;
mod signature;
pub(super) mod table;

pub use languages::{LANGUAGES, dart};
