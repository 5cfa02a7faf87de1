//! C#. `nodes` says what each kind of node is, and `msbuild` reads the project files.

mod calls;
mod declarations;
mod expressions;
mod externals;
mod functions;
mod headers;
mod msbuild;
mod names;
mod nodes;
mod patterns;
mod statements;
mod types;
mod values;

use crate::lang::class_based::{CONSTRUCTOR, Construct, ELEMENT, LoweringRules};
use crate::lang::dialect::{Dialect, StaticMembers};
use crate::lang::language::Language;
use crate::lang::naming::is_capitalised;
use crate::lang::syntax::Grammar;
pub use msbuild::{BuildFile, manifest_reader};
use names::{ARRAY, AWAITED, DIALECT_NAME, INVOKE};

pub static CSHARP: Language = Language {
    name: "csharp",
    extensions: &["cs", "csx"],
    interpreters: &["dotnet-script"],
    read: |path, text| GRAMMAR.read(text, |root| RULES.lower(path, Construct::Children(root))),
    grammar: Some(&GRAMMAR),
    dialect: &DIALECT,
};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_c_sharp::LANGUAGE.into());

static DIALECT: Dialect = Dialect {
    stub: Some((CSHARP.read, include_str!("standard.stub"))),
    externals: externals::NAMING,
    globals: "System Microsoft",
    is_predeclared: |name, _| is_capitalised(name),
    root_class: Some("Object"),
    tuple_class: "Object",
    array_class: ARRAY,
    numeric_classes: &[
        "Byte", "Int16", "Char", "Int32", "UInt32", "Int64", "UInt64", "Single", "Double",
        "Decimal",
    ],
    constructor: CONSTRUCTOR,
    call_member: INVOKE,
    unwrapping_members: &[ELEMENT, AWAITED],
    is_static: true,
    is_type_checked: true,
    static_members: StaticMembers::Shared,
    has_parts: true,
    bare_calls_dispatch: true,
    has_packages: true,
    projects: Some(msbuild::projects),
    ..Dialect::plain(DIALECT_NAME)
};

static RULES: LoweringRules = LoweringRules {
    sees_outer_packages: true,
    has_extension_functions: true,
    counts_type_parameters: true,
    values: Some(&values::VALUES),
    ..LoweringRules::new(nodes::read, &DIALECT)
};
