//! `export` statements.

use super::doc_comments::DocComment;
use super::imports::ImportPurpose;
use super::member_names::{DEFAULT_EXPORT, MODULE_VALUE};
use super::nodes::unquoted;
use super::state::{Definition, TypeScript};
use crate::facts::{Binding, ExprId, Flags, ScopeId, Spaces};
use crate::lang::symbols::DefinedName;
use crate::lang::syntax::Node;

impl TypeScript {
    pub(super) fn lower_export(&mut self, node: Node, doc: DocComment) {
        self.pending_decorators = self.lower_decorators(node);
        if let Some(declaration) = node.field("declaration") {
            self.lower_statement(declaration, doc);
            self.export_declared_names(node, declaration);
        } else if let Some(value) = node.field("value") {
            // `export default value`
            self.export_value(node, DEFAULT_EXPORT, value, doc);
        } else if node.has_token("=")
            && let Some(value) = node.first_child()
        {
            // `export = value`
            self.export_value(node, MODULE_VALUE, value, doc);
        } else if node.has_token("namespace")
            && let Some(name) = node.first_child()
        {
            self.lower_global_module_name(name);
        } else {
            self.lower_export_list(node);
        }
    }

    /// A declaration file exports all that it declares, unless it has `export { … }`, `export *`,
    /// `export =` or `export default` with an expression.
    pub(super) fn export_unmarked_declarations(&mut self, root: Node) {
        let is_export_list = |statement: Node| {
            statement.field("declaration").is_none() && !statement.has_token("namespace")
        };
        if root.children_of_kind("export_statement").any(is_export_list) {
            return;
        }
        for statement in root.children() {
            let declares_module = statement.first_child().is_some_and(|inner| inner.is("module"));
            if !declares_module {
                self.export_declared_names(statement, statement);
            }
        }
    }

    /// The scope that exported names go into. A namespace offers all that it declares, while a file
    /// has a separate scope for its exports.
    fn export_scope(&self) -> ScopeId {
        if self.builder.scope == ScopeId::ROOT {
            self.builder.facts().exports
        } else {
            self.builder.scope
        }
    }

    /// `export const a = 1, b = 2` or `export default class Cart { … }`
    fn export_declared_names(&mut self, statement: Node, declaration: Node) {
        let exports = self.export_scope();
        let is_default = statement.has_token("default");
        for name in declared_names(declaration) {
            let exported_name = if is_default { DEFAULT_EXPORT } else { name };
            // The overloads of a function share one export.
            if self.builder.decls_bound_in(exports, exported_name).next().is_none() {
                let target = self.builder.use_name(name, Spaces::VALUE_OR_TYPE);
                self.bind_link(exports, exported_name, target);
            }
        }
    }

    fn export_value(&mut self, statement: Node, name: &str, value: Node, doc: DocComment) {
        let name = DefinedName { text: name, line: value.line() };
        let definition = Definition { name, node: statement, doc };
        self.declare_assigned_member(self.export_scope(), definition, value);
    }

    /// `export { a, b }`, `export { a } from "…"`, `export * as a from "…"` or `export * from "…"`
    fn lower_export_list(&mut self, node: Node) {
        // The repair of `export type *` blanks the keyword in the tree, so the text is read.
        let second_word = node.text().split_whitespace().nth(1);
        let is_for_types = second_word.is_some_and(|word| word.starts_with("type"));
        let purpose = if is_for_types { ImportPurpose::TypesOnly } else { ImportPurpose::Values };
        let module = node.field("source").map(|source| self.import_module(source, purpose));
        if let Some(clause) = node.child_of_kind("export_clause") {
            self.lower_export_clause(clause, module, purpose);
            return;
        }

        let Some(module) = module else { return };
        let exports = self.export_scope();
        match node.child_of_kind("namespace_export") {
            Some(alias) => {
                // In `export * as default`, the name is a keyword and not a named child.
                let name = alias.first_child().map_or(DEFAULT_EXPORT, unquoted);
                self.bind_link(exports, name, module);
            }
            None => self.builder.add_glob(exports, module, Flags::empty()),
        }
    }

    /// Exports `{ a, type B, c as d }`, from `module` if there is one and otherwise from this file.
    fn lower_export_clause(
        &mut self,
        clause: Node,
        module: Option<ExprId>,
        purpose: ImportPurpose,
    ) {
        let exports = self.export_scope();
        let mut possible_values = Vec::new();
        for specifier in clause.children() {
            let Some(name) = specifier.field("name") else { continue };
            let is_type = purpose == ImportPurpose::TypesOnly || specifier.has_token("type");
            let target = match module {
                Some(module) => self.imported_member(module, name),
                None if is_type => {
                    self.in_erased_code(|this| this.lower_type_path(name, Spaces::VALUE_OR_TYPE))
                }
                None => self.lower_type_path(name, Spaces::VALUE_OR_TYPE),
            };
            let exported_name = specifier.field("alias").unwrap_or(name);
            // In a namespace, the export must not hide the outer declaration that it names.
            let export = self.add_link_decl(unquoted(exported_name), target);
            self.builder.bind(exports, export, Binding::Member);
            if !is_type {
                possible_values.push(target);
            }
        }
        if module.is_some() {
            self.keep_reexport_only_for(possible_values);
        }
    }
}

fn declared_names<'t>(declaration: Node<'t>) -> Vec<&'t str> {
    match declaration.kind() {
        "ambient_declaration" => declaration.children().flat_map(declared_names).collect(),
        "lexical_declaration" | "variable_declaration" => declaration
            .children()
            .filter_map(|declarator| declarator.field("name"))
            .flat_map(Node::descendants)
            .filter(|&node| is_bound_name(node))
            .map(Node::text)
            .collect(),
        "import_alias" => Vec::from_iter(declaration.first_child().map(Node::text)),
        _ => {
            let Some(name) = declaration.field("name") else { return Vec::new() };
            // `namespace Shop.Orders` declares only `Shop` here.
            name.text().split('.').take(1).collect()
        }
    }
}

/// Whether a node of a pattern is a name that it binds. The `b` of `{ a = b }` is a default value.
fn is_bound_name(node: Node) -> bool {
    matches!(node.kind(), "identifier" | "shorthand_property_identifier_pattern")
        && node.field_name() != "right"
}
