//! Adding scopes, and the declarations in them.

use std::borrow::Cow;

use super::state::Builder;
use crate::facts::addresses::{NameAddress, Row};
use crate::facts::binding::Binding;
use crate::facts::decl::{Decl, DeclKind};
use crate::facts::flags::{Flags, Spaces};
use crate::facts::ids::{DeclId, ExprId, ScopeId};
use crate::facts::key::Key;
use crate::facts::scope::{Glob, Scope, ScopeKind};

impl Builder {
    // Scopes

    /// Adds a scope inside the current one, without entering it.
    pub fn new_scope(&mut self, kind: ScopeKind) -> ScopeId {
        self.facts.scopes.push(Scope { owner: self.owner, ..Scope::new(kind, Some(self.scope)) });
        ScopeId::at(self.facts.scopes.len() - 1)
    }

    /// Adds a scope inside the current one, and makes it current until `close_scope`.
    pub fn open_scope(&mut self, kind: ScopeKind) -> ScopeId {
        self.scope = self.new_scope(kind);
        self.scope
    }

    pub fn close_scope(&mut self) {
        let scope = self.facts.scope(self.scope);
        if scope.kind.has_members() {
            self.binder.scope_ends.insert(self.scope, self.flow);
        }
        self.scope = scope.parent.unwrap_or(ScopeId::ROOT);
    }

    /// The kind of the current scope.
    pub fn scope_kind(&self) -> ScopeKind {
        self.facts.scope(self.scope).kind
    }

    /// The nearest scope whose kind `is_wanted` accepts, or else the root. It may be the current
    /// one.
    pub fn enclosing_scope(&self, is_wanted: impl Fn(ScopeKind) -> bool) -> ScopeId {
        self.open_scopes()
            .find(|&scope| is_wanted(self.facts.scope(scope).kind))
            .unwrap_or(ScopeId::ROOT)
    }

    /// The current scope and all those around it, innermost first.
    fn open_scopes(&self) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(self.scope), |&scope| self.facts.scope(scope).parent)
    }

    /// Makes `scope` a part of the package with this full name.
    pub fn set_package(&mut self, scope: ScopeId, name: &str) {
        let name = self.intern(name);
        self.facts.scopes[scope.index()].package = Some(name);
        self.facts.packages.push(scope);
    }

    /// Makes importers see `scope` in place of the root.
    pub fn set_exports(&mut self, scope: ScopeId) {
        self.facts.exports = scope;
    }

    /// Imports all the names of the module `source` into `scope`.
    pub fn add_glob(&mut self, scope: ScopeId, source: ExprId, flags: Flags) {
        self.facts.scopes[scope.index()].globs.push(Glob {
            source,
            flags: flags | self.decl_defaults.flags,
            wrappers: self.decl_defaults.wrappers,
        });
    }

    // Declarations

    /// Adds a declaration. No name leads to it until `bind` is called for it.
    pub fn add_decl(&mut self, name: &str, spaces: Spaces, kind: DeclKind) -> DeclId {
        if !name.is_empty() {
            self.locate_later(NameAddress::of(name), Row::Declaration(self.facts.decls.len()));
        }
        let name = self.intern(name);
        self.facts.decls.push(Decl {
            name,
            scope: self.scope,
            spaces,
            flags: self.decl_defaults.flags,
            symbol: None,
            wrappers: self.decl_defaults.wrappers,
            kind,
        });
        DeclId::at(self.facts.decls.len() - 1)
    }

    /// Puts a declaration in `scope`, so that uses of its name can find it.
    pub fn bind(&mut self, scope: ScopeId, decl: DeclId, binding: Binding) {
        self.decl_mut(decl).scope = scope;
        self.binder.add_decl(&self.facts, decl, binding);
        if binding == Binding::Flowing {
            self.flow = self.binder.flow_graph.add_assignment(decl, self.flow);
        }
    }

    /// Adds a declaration, and binds it in the current scope.
    pub fn declare(
        &mut self,
        name: &str,
        spaces: Spaces,
        binding: Binding,
        kind: DeclKind,
    ) -> DeclId {
        let decl = self.add_decl(name, spaces, kind);
        self.bind(self.scope, decl, binding);
        decl
    }

    /// Gives a new value to a name that is declared elsewhere.
    pub fn assign(&mut self, name: &str, value: ExprId) -> DeclId {
        let decl = self.add_decl(name, Spaces::VALUE, DeclKind::Variable { declared: None, value });
        self.binder.assignments.push(decl);
        self.flow = self.binder.flow_graph.add_assignment(decl, self.flow);
        decl
    }

    /// Gives a name, or a path such as `self.node`, the type of `value` from this point on.
    pub fn narrow(&mut self, path: &str, value: ExprId) {
        let decl = self.assign(&plain_path(path), value);
        self.decl_mut(decl).flags |= Flags::NARROWED;
        self.binder.narrowed_names.insert(self.facts.decl(decl).name);
    }

    /// Lets other files find a declaration under `key`, without importing this file.
    pub fn provide(&mut self, key: Key, decl: DeclId) {
        self.facts.provided.push((key, decl));
    }

    pub fn decl_mut(&mut self, id: DeclId) -> &mut Decl {
        &mut self.facts.decls[id.index()]
    }

    /// Sets `flags` on the declarations in `scope` whose names `is_chosen` accepts.
    pub fn flag_members(&mut self, scope: ScopeId, flags: Flags, is_chosen: impl Fn(&str) -> bool) {
        for decl in &mut self.facts.decls {
            if decl.scope == scope && is_chosen(self.facts.names.text(decl.name)) {
                decl.flags |= flags;
            }
        }
    }

    // Finding the declarations so far

    /// The declarations that were added after `decl`.
    pub fn decls_after(&self, decl: DeclId) -> impl Iterator<Item = DeclId> + use<> {
        (decl.index() + 1..self.facts.decls.len()).map(DeclId::at)
    }

    /// The declarations of `name` that are bound in `scope`.
    pub fn decls_bound_in(&self, scope: ScopeId, name: &str) -> impl Iterator<Item = DeclId> {
        self.find_name(name).into_iter().flat_map(move |name| self.binder.decls_of(scope, name))
    }

    /// The latest declaration of `name` in the nearest scope that has one.
    pub fn visible_decl(&self, name: &str) -> Option<DeclId> {
        let name = self.find_name(name)?;
        self.open_scopes().find_map(|scope| self.binder.decls_of(scope, name).last())
    }
}

/// A path without the marks for optional values, since `cart?.item` and `cart.item` are one place.
pub(super) fn plain_path(path: &str) -> Cow<'_, str> {
    if path.contains("?.") { Cow::Owned(path.replace("?.", ".")) } else { Cow::Borrowed(path) }
}
