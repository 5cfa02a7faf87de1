//! Rust.
//!
//! References and raw pointers are erased: `&mut T` is `T`, since method calls see through them.
//!
//! `lowering` holds the state of the walk over one file. The walk starts in `items`, and each other
//! kind of syntax has a file of its own. `manifest` and `modules` find imported crates.

mod attributes;
mod calls;
mod cfg;
mod data;
mod expressions;
mod externals;
mod functions;
mod grammar;
mod imports;
mod items;
mod lowering;
mod macro_arguments;
mod macro_definitions;
mod macro_items;
mod macros;
mod manifest;
mod modules;
mod nodes;
mod paths;
mod patterns;
pub mod registry;
mod template;
mod traits;
mod types;
mod values;

use super::dialect::{Conformance, Dialect};
use super::language::Language;
use super::naming::{is_capitalised, looks_like_type};
use super::syntax::Node;
use crate::facts::{Builder, ExprId};
use grammar::GRAMMAR;
use lowering::Rust;
pub use manifest::{Crate, manifest_reader};

pub static RUST: Language = Language {
    name: "rust",
    extensions: &["rs"],
    interpreters: &["rust-script"],
    read: |path, text| GRAMMAR.read(text, |root| lower(root, path)),
    grammar: Some(&GRAMMAR),
    dialect: &DIALECT,
};

static DIALECT: Dialect = Dialect {
    stub: Some((RUST.read, include_str!("standard.stub"))),
    externals: externals::NAMING,
    globals: include_str!("globals.txt"),
    root_class: Some("Any"),
    tuple_class: "Tuple",
    untyped_number_class: Some("Number"),
    constructor: data::CONSTRUCTOR,
    pointee_member: Some("Target"),
    is_type_checked: true,
    has_forwarding_wrappers: true,
    conformance: Conformance::Traits,
    trusts_root_class: true,
    constructed_by: constructed_type,
    packages_need_no_import: true,
    globals_stay_in_package: true,
    locate: modules::locate,
    declares_modules: true,
    receiver_keyword: "self",
    ..Dialect::plain("rust")
};

fn lower(root: Node, path: &str) -> Builder {
    let mut rust = Rust { path: path.to_owned(), ..Rust::default() };
    rust.statements(root, ExprId::UNKNOWN);
    rust.builder
}

/// The type that a call of `owner::name` is taken to construct, judged by its spelling alone.
fn constructed_type<'n>(owner: &'n str, name: &'n str) -> Option<&'n str> {
    let is_constructor = matches!(name, "new" | "default" | "from") || name.starts_with("with_");
    let is_variant = is_capitalised(name);
    if (is_constructor || is_variant) && looks_like_type(owner) { Some(owner) } else { None }
}
