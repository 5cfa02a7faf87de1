//! TypeScript and JavaScript. They share one lowering, since their grammars share their node kinds.
//!
//! `state.rs` defines the lowering, and most other files add its methods for one part of the
//! syntax. `modules/` finds the file that an import leads to.

mod array_literals;
mod assignments;
mod attributes;
mod bundler_imports;
mod calls;
mod classes;
mod closedness;
mod commonjs;
mod components;
mod computed_types;
mod conditions;
mod control_flow;
mod decorators;
mod doc_comments;
mod dynamic_imports;
mod erasure;
mod exports;
mod expressions;
mod externals;
mod functions;
mod grammars;
mod import_uses;
mod imports;
mod jsdoc;
mod jsdoc_syntax;
mod jsx;
mod kept_objects;
mod literals;
mod member_names;
mod members;
pub mod modules;
mod namespaces;
mod nodes;
mod object_literals;
mod parameters;
mod patterns;
mod prisma;
mod repair;
mod state;
mod statements;
mod test_calls;
mod types;
mod variables;

use super::dialect::{Dialect, ImportCycles};
use super::language::Language;
use super::lowered::LoweredFile;
use super::syntax::Node;
use super::test_files::is_test;
use crate::facts::{Builder, ScopeId, ScopeKind};
use grammars::{JAVASCRIPT_GRAMMAR, TSX_GRAMMAR, TYPESCRIPT_GRAMMAR};
use import_uses::ImportUses;
pub use modules::{
    BundlerConfig, Package, TsConfig, Workspace, manifest_reader, named_configs, read_json,
};
pub use state::Framework;
use state::{TypeScript, TypeSource};

pub static TYPESCRIPT: Language = Language {
    name: "typescript",
    extensions: &["ts", "mts", "cts"],
    interpreters: &["ts-node", "tsx", "deno"],
    read: |path, text| TYPESCRIPT_GRAMMAR.read(text, |root| lower(root, path, TypeSource::Syntax)),
    grammar: Some(&TYPESCRIPT_GRAMMAR),
    dialect: &DIALECT,
};

pub static TSX: Language = Language {
    name: "typescript",
    extensions: &["tsx"],
    interpreters: &[],
    read: |path, text| TSX_GRAMMAR.read(text, |root| lower(root, path, TypeSource::Syntax)),
    grammar: Some(&TSX_GRAMMAR),
    dialect: &DIALECT,
};

pub static JAVASCRIPT: Language = Language {
    name: "javascript",
    extensions: &["js", "jsx", "mjs", "cjs"],
    interpreters: &["node", "nodejs", "bun"],
    read: |path, text| JAVASCRIPT_GRAMMAR.read(text, |root| lower(root, path, TypeSource::JsDoc)),
    grammar: Some(&JAVASCRIPT_GRAMMAR),
    dialect: &DIALECT,
};

pub static PRISMA: Language = Language {
    name: "prisma",
    extensions: &["prisma"],
    interpreters: &[],
    read: |_, text| Ok(prisma::read(text)),
    grammar: None,
    dialect: &DIALECT,
};

const STUB: &str = concat!(include_str!("standard.stub"), include_str!("components/vue.stub"));

static DIALECT: Dialect = Dialect {
    stub: Some((TYPESCRIPT.read, STUB)),
    externals: externals::NAMING,
    globals: include_str!("globals.txt"),
    library_globals: &[
        "after",
        "afterAll",
        "afterEach",
        "before",
        "beforeAll",
        "beforeEach",
        "describe",
        "expect",
        "it",
        "jest",
        "test",
        "vi",
        "Buffer",
        "process",
    ],
    merges_declarations: true,
    root_class: Some("__Object"),
    tuple_class: "Array",
    string_class: "String",
    number_class: "Number",
    unlisted_strings_class: "__UnlistedStrings",
    primitive_classes: &[
        "String",
        "Number",
        "Boolean",
        "__UnlistedStrings",
        "__Symbol",
        "__BigInt",
    ],
    index_signature: member_names::INDEX_SIGNATURE,
    this_marker: member_names::THIS_MARKER,
    has_computed_types: true,
    constructor: "constructor",
    call_member: member_names::CALL_SIGNATURE,
    construct_member: Some(member_names::CONSTRUCT_SIGNATURE),
    module_value: Some(member_names::MODULE_VALUE),
    values_can_be_classes: true,
    has_class_property: true,
    has_jsx: true,
    wrappers_in_stub: &[("react", "memo"), ("react", "forwardRef")],
    locate: modules::locate,
    has_default_exports: true,
    has_closed_modules: true,
    closedness: Some(&closedness::CLOSEDNESS),
    import_cycles: ImportCycles::FailIfUsedWhileLoading,
    erasure: modules::erasure,
    ..Dialect::plain("javascript")
};

const DECLARATION_FILE_ENDINGS: [&str; 3] = [".d.ts", ".d.mts", ".d.cts"];

/// The parts of a Vue or Svelte file. Each keeps its lines and columns.
pub struct ComponentSource<'s> {
    pub framework: Framework,
    pub script_language: &'static Language,
    pub script: &'s str,
    pub markup: &'s str,
}

pub fn read_component(path: &str, source: &ComponentSource) -> Result<LoweredFile, String> {
    let grammar = source.script_language.grammar.unwrap_or(&JAVASCRIPT_GRAMMAR);
    let is_javascript = source.script_language.name == JAVASCRIPT.name;
    let type_source = if is_javascript { TypeSource::JsDoc } else { TypeSource::Syntax };
    grammar.read(source.script, |root| {
        let mut lowering = start_lowering(root, path, type_source);
        lowering.start_component(root, source.framework);
        lowering.lower_statements(root);
        lowering.export_component(root);
        lowering.lower_markup(source.markup, source.framework);
        finish_lowering(lowering)
    })
}

fn lower(root: Node, path: &str, type_source: TypeSource) -> Builder {
    let mut lowering = start_lowering(root, path, type_source);
    if is_test(path) {
        lowering.test_blocks = test_calls::find_test_blocks(root);
    }
    lowering.lower_statements(root);
    if lowering.is_declaration_file && is_es_module(root) {
        lowering.export_unmarked_declarations(root);
    }
    finish_lowering(lowering)
}

fn start_lowering(root: Node, path: &str, type_source: TypeSource) -> TypeScript {
    let is_es_module = is_es_module(root);
    let is_declaration_file = DECLARATION_FILE_ENDINGS.iter().any(|ending| path.ends_with(ending));
    let mut lowering = TypeScript {
        type_source,
        is_declaration_file,
        global_scope: if is_declaration_file && !is_es_module { Some(ScopeId::ROOT) } else { None },
        ..TypeScript::default()
    };
    if lowering.has_type_syntax() {
        lowering.import_uses = ImportUses::of_file(root, path);
    }
    // Any JavaScript file may turn out to be a CommonJS module.
    if is_es_module || !lowering.has_type_syntax() {
        let exports = lowering.builder.new_scope(ScopeKind::Module);
        lowering.builder.set_exports(exports);
    }
    lowering
}

fn is_es_module(root: Node) -> bool {
    root.children().any(|node| matches!(node.kind(), "import_statement" | "export_statement"))
}

fn finish_lowering(mut lowering: TypeScript) -> Builder {
    lowering.import_uses.record_needed_names(&mut lowering.builder);
    lowering.builder
}
