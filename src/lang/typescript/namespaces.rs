//! Namespaces, `declare module` and `declare global`, through which a file adds to what others
//! declare. `resolve/merged_namespaces.rs` puts the parts together.

use super::doc_comments::DocComment;
use super::modules::{FilePattern, Reference, is_relative};
use super::nodes::{property_name, unquoted};
use super::state::{Definition, TypeScript};
use crate::facts::{
    Binding, DeclId, DeclKind, Expr, ExprId, Key, Name, ScopeId, ScopeKind, Spaces, SymbolKind,
    WHOLE_NAMESPACE,
};
use crate::lang::symbols::Lowering;
use crate::lang::syntax::Node;

impl TypeScript {
    /// `declare global { … }`
    pub(super) fn lower_global_block(&mut self, block: Node) {
        let outer_scope = self.global_scope.replace(self.builder.scope);
        self.lower_statements(block);
        self.global_scope = outer_scope;
    }

    /// `namespace Shop.Orders { … }` or `declare module "shop" { … }`
    pub(super) fn lower_namespace(&mut self, node: Node, doc: DocComment) {
        let Some(name) = node.field("name") else { return };
        let definition = Definition { name: property_name(name), node, doc };
        let symbol = self.add_symbol(definition, SymbolKind::Module, node.field("body"));
        // `declare module "shop";` says nothing of what the module has.
        let Some(body) = node.field("body") else { return };

        let outer_scope = self.builder.scope;
        if name.is("string") {
            self.enter_declared_module(unquoted(name));
        } else {
            for part in name.text().split('.') {
                self.enter_namespace(part);
            }
        }
        self.with_owner(Some(symbol), |this| this.lower_statements(body));
        self.builder.close_scope();
        self.builder.scope = outer_scope;
    }

    fn enter_namespace(&mut self, name: &str) {
        if let Some(members) = self.earlier_namespace(name) {
            self.builder.scope = members;
            return;
        }
        let whole = self.shared_name(name);
        let (decl, members) = self.add_namespace(name, whole);
        self.bind_hoisted(decl);
        self.builder.scope = members;
    }

    /// In a script, the block declares the module. In a module, it adds to one that exists.
    fn enter_declared_module(&mut self, specifier: &str) {
        let whole = self.module_expr(specifier);
        let (decl, members) = self.add_namespace(specifier, Some(whole));
        self.builder.bind(self.builder.scope, decl, Binding::Member);
        if self.global_scope == Some(self.builder.scope) {
            self.builder.provide(Key::declared_module(Name::of(specifier)), decl);
        }
        self.builder.scope = members;
    }

    /// `whole` names the namespace if other files can add to it.
    fn add_namespace(&mut self, name: &str, whole: Option<ExprId>) -> (DeclId, ScopeId) {
        let members = self.builder.new_scope(ScopeKind::Namespace);
        if let Some(whole) = whole {
            let link = self.add_link_decl(WHOLE_NAMESPACE, whole);
            self.builder.bind(members, link, Binding::Member);
            self.shared_namespaces.insert(members, whole);
        }
        let namespace = self.builder.add_expr(Expr::Namespace(members));
        (self.add_link_decl(name, namespace), members)
    }

    /// The members of the namespace `name`, if the current scope has opened it before.
    fn earlier_namespace(&self, name: &str) -> Option<ScopeId> {
        let facts = self.builder.facts();
        self.builder.decls_bound_in(self.builder.scope, name).find_map(|decl| {
            let DeclKind::Link(target) = facts.decl(decl).kind else { return None };
            let Expr::Namespace(members) = *facts.expr(target) else { return None };
            let whole = self.shared_namespaces.get(&members).map(|&whole| facts.expr(whole));
            let is_declared_module = matches!(whole, Some(Expr::Module(_)));
            if is_declared_module { None } else { Some(members) }
        })
    }

    /// How any file reaches what the current scope declares as `name`, if others share the scope.
    fn shared_name(&mut self, name: &str) -> Option<ExprId> {
        let spaces = Spaces::VALUE_OR_TYPE;
        if self.global_scope == Some(self.builder.scope) {
            // This is not a use of the name, which would be bound to this file's own declaration.
            let name = self.builder.intern(name);
            return Some(self.builder.add_expr(Expr::Free { name, scope: ScopeId::ROOT, spaces }));
        }
        let outer = *self.shared_namespaces.get(&self.builder.scope)?;
        Some(self.builder.member(outer, name, spaces))
    }

    /// `export as namespace Shop`
    pub(super) fn lower_global_module_name(&mut self, name: Node) {
        let module = self.builder.add_expr(Expr::Namespace(self.builder.facts().exports));
        let decl = self.add_link_decl(name.text(), module);
        self.builder.provide(Key::global(Name::of(name.text())), decl);
    }

    /// `/// <reference path="./globals.d.ts" />` or `/// <reference types="jest" />`
    pub(super) fn lower_reference_directive(&mut self, comment: Node) {
        match Reference::in_directive(comment.text()) {
            Some(Reference::Path(path)) => {
                let file = self.module_expr(&FilePattern::Url(path.to_owned()).to_specifier());
                self.builder.add_import(comment.line(), path, file, false);
            }
            Some(Reference::Module(specifier)) => self.note_source_of_globals(specifier),
            None => {}
        }
    }

    /// Records that a package is loaded only for what it adds, which then shows in every file.
    pub(super) fn note_source_of_globals(&mut self, specifier: &str) {
        if !is_relative(specifier) && !specifier.ends_with("css") {
            let module = self.module_expr(specifier);
            let decl = self.add_link_decl(specifier, module);
            self.builder.provide(Key::sources_of_globals(), decl);
        }
    }
}
