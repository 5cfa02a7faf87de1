//! `import` statements, and how any kind of import is recorded.

use super::import_uses::ImportedName;
use super::member_names::DEFAULT_EXPORT;
use super::modules::{REQUIRE_SUFFIX, is_relative, is_wrapped_by_bundler};
use super::nodes::unquoted;
use super::state::TypeScript;
use crate::facts::{Expr, ExprId, ScopeId, ScopeKind, SiteKind, Spaces};
use crate::lang::syntax::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ImportPurpose {
    /// The import may be needed at run time.
    Values,
    /// The import is marked as being for types, so the compiler removes it.
    TypesOnly,
}

impl TypeScript {
    /// Records an import of the module that the string `source` names, and returns that module.
    pub(super) fn import_module(&mut self, source: Node, purpose: ImportPurpose) -> ExprId {
        self.record_import(source, unquoted(source), purpose)
    }

    /// Like `import_module`, for a module that `require` loads.
    pub(super) fn require_module(&mut self, source: Node, purpose: ImportPurpose) -> ExprId {
        let specifier = unquoted(source);
        if is_relative(specifier) {
            self.record_import(source, specifier, purpose)
        } else {
            self.record_import(source, &[specifier, REQUIRE_SUFFIX].concat(), purpose)
        }
    }

    fn record_import(&mut self, source: Node, specifier: &str, purpose: ImportPurpose) -> ExprId {
        let module = self.module_expr(specifier);
        if is_wrapped_by_bundler(specifier) {
            self.builder.add_dynamic_import(source.line(), unquoted(source), module);
            return module;
        }
        let is_outside_functions =
            self.builder.enclosing_scope(|kind| kind == ScopeKind::Function) == ScopeId::ROOT;
        let is_eager =
            is_outside_functions && purpose == ImportPurpose::Values && !self.is_declaration_file;
        self.builder.add_import(source.line(), unquoted(source), module, is_eager);
        module
    }

    pub(super) fn module_expr(&mut self, specifier: &str) -> ExprId {
        let name = self.builder.intern(specifier);
        self.builder.add_expr(Expr::Module(name))
    }

    /// The member of `module` that an import or export list names, recorded as a reference.
    pub(super) fn imported_member(&mut self, module: ExprId, name: Node) -> ExprId {
        let member = self.builder.member(module, unquoted(name), Spaces::VALUE_OR_TYPE);
        self.builder.add_site(SiteKind::Reference, member, unquoted(name), name.line());
        member
    }

    pub(super) fn lower_import(&mut self, node: Node) {
        let is_for_types = node.has_token("type");
        let purpose = if is_for_types { ImportPurpose::TypesOnly } else { ImportPurpose::Values };
        let names = if let Some(source) = node.field("source") {
            let module = self.import_module(source, purpose);
            // `import "./setup"` is there for its side effects, so the compiler always keeps it.
            let Some(clause) = node.child_of_kind("import_clause") else {
                return self.note_source_of_globals(unquoted(source));
            };
            self.lower_import_clause(clause, module)
        } else if let Some(clause) = node.child_of_kind("import_require_clause")
            && let Some(source) = clause.field("source")
        {
            // `import name = require("…")`
            let module = self.require_module(source, purpose);
            let names = clause.children().filter(|child| child.is("identifier"));
            names.map(|name| ImportedName { name: name.text(), target: module }).collect()
        } else {
            return;
        };
        for imported in &names {
            self.bind_link(self.builder.scope, imported.name, imported.target);
        }
        self.keep_import_only_for(&names);
    }

    /// The names that `name`, `* as name` and `{ a, b as c }` take from `module`.
    fn lower_import_clause<'t>(
        &mut self,
        clause: Node<'t>,
        module: ExprId,
    ) -> Vec<ImportedName<'t>> {
        let mut names = Vec::new();
        for part in clause.children() {
            match part.kind() {
                "identifier" => {
                    let target = self.builder.member(module, DEFAULT_EXPORT, Spaces::VALUE_OR_TYPE);
                    self.builder.add_site(SiteKind::Reference, target, part.text(), part.line());
                    names.push(ImportedName { name: part.text(), target });
                }
                "namespace_import" => {
                    for name in part.children() {
                        names.push(ImportedName { name: name.text(), target: module });
                    }
                }
                "named_imports" => {
                    for specifier in part.children() {
                        let Some(exported_name) = specifier.field("name") else { continue };
                        let target = self.imported_member(module, exported_name);
                        let local_name = specifier.field("alias").unwrap_or(exported_name);
                        names.push(ImportedName { name: local_name.text(), target });
                    }
                }
                _ => {}
            }
        }
        names
    }

    /// `import Short = Long.Path`
    pub(super) fn lower_import_alias(&mut self, node: Node) {
        let mut children = node.children();
        if let Some(name) = children.next()
            && let Some(path) = children.next()
        {
            let target = self.lower_type_path(path, Spaces::VALUE_OR_TYPE);
            self.bind_link(self.builder.scope, name.text(), target);
        }
    }
}
