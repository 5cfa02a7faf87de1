//! Go. Pointers are erased, and an embedded type is treated as a base class.

mod build_constraints;
mod declarations;
mod dependencies;
mod expressions;
mod externals;
mod installed;
mod manifests;
mod modules;
mod names;
mod nodes;
mod statements;
mod types;
mod values;

use crate::facts::Builder;
use crate::lang::class_based::{
    Construct, ELEMENT, FileSettings, INDEX, LoweringRules, VisibleMembers,
};
use crate::lang::dialect::{Conformance, Dialect, Enforcement, ImportCycles, StaticMembers};
use crate::lang::language::Language;
use crate::lang::syntax::{Grammar, Node};
use crate::text::paths::folder_of;
pub use dependencies::{BuildList, all_dependencies};
pub use installed::{
    import_of_installed_package, installed_package, is_imported_file, is_standard_import,
    path_of_installed_file,
};
pub use manifests::{
    Module, Requirement, Workspace, declared_module_path, directive_arguments, first_word,
    manifest_reader,
};
pub use names::{RANGE_KEY, RANGE_VALUE};

pub static GO: Language = Language {
    name: "go",
    extensions: &["go"],
    interpreters: &[],
    read: |path, text| GRAMMAR.read(text, |root| lower_file(root, path)),
    grammar: Some(&GRAMMAR),
    dialect: &DIALECT,
};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_go::LANGUAGE.into());

static DIALECT: Dialect = Dialect {
    stub: Some((GO.read, include_str!("standard.stub"))),
    externals: externals::NAMING,
    globals: "any bool byte comparable complex complex64 complex128 float32 float64 int int8 \
              int16 int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr cap clear \
              close copy delete imag len max min panic print println real recover",
    array_class: names::SLICE,
    call_member: names::CALL_MEMBER,
    index_member: Some(INDEX),
    unwrapping_members: &[ELEMENT],
    is_static: true,
    is_type_checked: true,
    has_comma_ok: true,
    type_brackets: ('[', ']'),
    conformance: Conformance::Structural,
    enforcement: Enforcement::Conversion,
    static_members: StaticMembers::Shared,
    has_parts: true,
    has_closed_types: true,
    has_packages: true,
    libraries_add_to_packages: true,
    packages_name_themselves: true,
    locate: modules::locate,
    import_cycles: ImportCycles::CanFail,
    projects: Some(modules::projects),
    ..Dialect::plain(names::DIALECT_NAME)
};

static RULES: LoweringRules = LoweringRules {
    visible_members: VisibleMembers::Nothing,
    values: Some(&values::VALUES),
    ..LoweringRules::new(nodes::read, &DIALECT)
};

fn lower_file(root: Node, path: &str) -> Builder {
    let is_stub = path.is_empty();
    let mut settings = FileSettings { is_stub, ..FileSettings::default() };
    if !build_constraints::is_in_default_build(path, root) {
        settings.inactive_lines.push(0..=u32::MAX);
    }
    let file = if is_stub { Construct::Children(root) } else { file_in_package(root, path) };
    RULES.lower_with(settings, file)
}

/// Puts a file's declarations into the package of its folder.
fn file_in_package<'t>(root: Node<'t>, path: &str) -> Construct<'t> {
    let mut package = modules::package_of_folder(folder_of(path));
    let mut body = if installed::is_installed_file(path) {
        root.children().map(without_body).collect()
    } else {
        Construct::Children(root)
    };
    if let Some(name) = root.child_of_kind("package_clause").and_then(Node::first_child) {
        if name.text().ends_with("_test") {
            // A folder's tests may form a second package, which nothing imports.
            package.push_str(" test");
        } else if name.text() != "main" {
            // A generator beside a package is often `main`, which must not rename the package.
            body = Construct::PackageClause(name.into()).followed_by(body);
        }
    }
    Construct::Package(package, Some(Box::new(body)))
}

/// A function's signature tells all that its callers need, so a library's bodies are left out.
fn without_body(declaration: Node) -> Construct {
    let mut construct = nodes::read(declaration);
    let function = match &mut construct {
        Construct::Extension(extension) => extension.body.first_mut(),
        other => Some(other),
    };
    if let Some(Construct::Function(function)) = function {
        function.body = Some(Construct::Unknown);
    }
    construct
}
