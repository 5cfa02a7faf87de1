//! Python.
//!
//! `lowering` holds the state of the walk over one file. The walk starts in `statements`, and each
//! other kind of syntax has a file of its own. `project` and `modules` find imported modules.

mod annotations;
mod assignments;
mod blocks;
mod calls;
mod classes;
mod closedness;
mod conditions;
mod decorators;
mod dynamic_imports;
mod expressions;
mod externals;
mod fast_parser;
mod functions;
mod grammar;
mod imports;
mod keys;
mod lowering;
mod modules;
mod nodes;
mod patterns;
mod project;
mod repair;
mod repeats;
mod statement_lines;
mod statements;
mod strings;
mod type_definitions;

use super::dialect::{Dialect, Enforcement, ImportCycles, StaticMembers};
use super::language::Language;
use super::naming::looks_like_type;
use super::syntax::Node;
use crate::facts::Builder;
pub use blocks::statement_depths;
use grammar::GRAMMAR;
use lowering::Python;
pub use modules::{is_project, is_stubbed_module, module_at};
pub use project::{Project, manifest_reader, pytest_settings_files};
pub use statement_lines::statement_lines;

pub static PYTHON: Language = Language {
    name: "python",
    extensions: &["py", "pyi", "pyw"],
    interpreters: &["python", "pypy"],
    read: |path, text| GRAMMAR.read(text, |root| lower(root, path)),
    grammar: Some(&GRAMMAR),
    dialect: &DIALECT,
};

static DIALECT: Dialect = Dialect {
    stub: Some((PYTHON.read, include_str!("standard.stub"))),
    externals: externals::NAMING,
    globals: include_str!("globals.txt"),
    root_class: Some("object"),
    tuple_class: "tuple",
    constructor: "__init__",
    call_member: "__call__",
    descriptor_member: Some("__get__"),
    assignment_narrows: true,
    type_brackets: ('[', ']'),
    enforcement: Enforcement::Instantiation,
    static_members: StaticMembers::Shared,
    fields_inherit_types: true,
    has_closed_types: true,
    has_class_property: true,
    copying_functions: &["replace", "evolve"],
    copying_method: Some("_replace"),
    constructed_by: constructed_class,
    last_definition_wins: true,
    has_closed_scopes: true,
    locate: modules::locate,
    locate_child: Some(modules::locate_child),
    has_closed_modules: true,
    closedness: Some(&closedness::CLOSEDNESS),
    import_cycles: ImportCycles::CanFail,
    receiver_keyword: "self",
    ..Dialect::plain("python")
};

fn lower(root: Node, path: &str) -> Builder {
    let mut python = Python::new(path);
    python.block(Some(root));
    python.hide_unexported_names();
    python.builder
}

/// The class that a call of `name` is taken to construct, judged by its spelling alone.
fn constructed_class<'n>(_owner: &'n str, name: &'n str) -> Option<&'n str> {
    if looks_like_type(name) { Some(name) } else { None }
}
