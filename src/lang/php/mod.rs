//! PHP. Types are taken from doc comments as well as from the code.

mod declarations;
mod doc_comment;
mod expressions;
mod names;
mod nodes;
mod statements;
mod types;
mod values;

use crate::facts::Spaces;
use crate::lang::class_based::{Construct, ELEMENT, LoweringRules, VisibleMembers};
use crate::lang::dialect::{Dialect, StaticMembers};
use crate::lang::external_naming::{ExternalModule, ExternalNaming};
use crate::lang::language::Language;
use crate::lang::modules::{Files, Layout, ModuleLocation};
use crate::lang::syntax::Grammar;
use crate::text::paths::{folder_of, join};
use names::ARRAY;

pub static PHP: Language = Language {
    name: "php",
    extensions: &["php", "phtml"],
    interpreters: &["php"],
    read: |path, text| GRAMMAR.read(text, |root| RULES.lower(path, Construct::Children(root))),
    grammar: Some(&GRAMMAR),
    dialect: &DIALECT,
};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_php::LANGUAGE_PHP.into());

static DIALECT: Dialect = Dialect {
    stub: Some((PHP.read, include_str!("standard.stub"))),
    externals: ExternalNaming {
        name_module: |namespace, _, _| Some(ExternalModule::by_first_part(namespace, "")),
        ..ExternalNaming::PLAIN
    },
    is_predeclared: |_, _| true,
    tuple_class: ARRAY,
    array_class: ARRAY,
    constructor: "__construct",
    call_member: "__invoke",
    unwrapping_members: &[ELEMENT],
    static_members: StaticMembers::Shared,
    has_packages: true,
    libraries_add_to_packages: true,
    locate,
    receiver_keyword: "$this",
    ..Dialect::plain("php")
};

static RULES: LoweringRules = LoweringRules {
    variable_spaces: Spaces::FIELD,
    value_spaces: Spaces::FIELD,
    callee_spaces: Spaces::VALUE,
    visible_members: VisibleMembers::Nothing,
    values: Some(&values::VALUES),
    ..LoweringRules::new(nodes::read, &DIALECT)
};

/// Finds the file of a `require` or `include`. A path that starts with `/` is taken to follow
/// `__DIR__`, so it too starts at the folder of the including file.
fn locate(included: &str, includer: &str, _: &Layout, files: &mut dyn Files) -> ModuleLocation {
    match join(folder_of(includer), included.trim_start_matches('/')) {
        Some(path) if files.has_file(&path) => ModuleLocation::File(path),
        _ => ModuleLocation::Missing,
    }
}
