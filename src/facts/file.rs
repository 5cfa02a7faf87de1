//! All the facts of one file, and the ways to look things up in them.

use serde::{Deserialize, Serialize};

use super::decl::{Decl, DeclKind};
use super::expr::Expr;
use super::ids::{DeclId, ExprId, ScopeId};
use super::key::Key;
use super::names::{Name, Names};
use super::scope::{Scope, ScopeKind, WHOLE_NAMESPACE};
use super::sites::{Import, Site};
use super::slots::{self, Slot};
use super::values::Values;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Facts {
    pub names: Names,
    /// Indexed by `ScopeId`.
    pub scopes: Vec<Scope>,
    /// Indexed by `DeclId`.
    pub decls: Vec<Decl>,
    /// Indexed by `ExprId`.
    pub exprs: Vec<Expr>,
    /// Indexed by `SymbolId`.
    pub slots: Vec<Slot>,
    pub sites: Vec<Site>,
    pub imports: Vec<Import>,
    /// The declarations that other files find without importing this one, such as a Rust `impl`.
    /// They are sorted by the keys that they are found under.
    pub provided: Vec<(Key, DeclId)>,
    /// The keys of the frameworks that this file turns on by its imports.
    pub frameworks: Vec<Key>,
    /// The scopes in which this file adds to a package.
    pub packages: Vec<ScopeId>,
    /// The scope that an importer sees. It is the root, unless the language lists its exports.
    pub exports: ScopeId,
    /// Whether the file is a template or a page.
    pub is_template: bool,
    pub values: Values,
}

impl Facts {
    /// The facts of a file that says nothing. Unlike the default, they have the name, the
    /// expressions and the scope that the constant ids such as `ScopeId::ROOT` stand for.
    pub fn empty() -> Self {
        let mut names = Names::default();
        names.push("", Name::of(""));
        Self {
            names,
            exprs: vec![Expr::Unknown, Expr::Null],
            scopes: vec![Scope::new(ScopeKind::Module, None)],
            ..Self::default()
        }
    }

    pub fn expr(&self, id: ExprId) -> &Expr {
        &self.exprs[id.index()]
    }

    pub fn decl(&self, id: DeclId) -> &Decl {
        &self.decls[id.index()]
    }

    pub fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.index()]
    }

    /// The full name of the package that a scope is a part of, if it is one.
    pub fn package_of_scope(&self, scope: ScopeId) -> Option<&str> {
        Some(self.names.text(self.scope(scope).package?))
    }

    /// `start` and the scopes around it, up to and including its module.
    pub fn scopes_around(&self, start: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(start), |&id| {
            let scope = self.scope(id);
            if scope.kind == ScopeKind::Module { None } else { scope.parent }
        })
    }

    /// Every scope, in the order in which they were opened.
    pub fn decl_ids(&self) -> impl Iterator<Item = DeclId> {
        (0..self.decls.len()).map(DeclId::at)
    }

    pub fn scope_ids(&self) -> impl Iterator<Item = ScopeId> {
        (0..self.scopes.len()).map(ScopeId::at)
    }

    /// The text that imports the module which `scope` declares or adds to.
    pub fn declared_module(&self, scope: ScopeId) -> Option<&str> {
        let whole = self.members_named(scope, Name::of(WHOLE_NAMESPACE)).next()?;
        let DeclKind::Link(target) = self.decl(whole).kind else { return None };
        let Expr::Module(text) = *self.expr(target) else { return None };
        Some(self.names.text(text))
    }

    /// Whether other files can add to the namespace or the module that `scope` is a part of.
    pub fn is_shared_namespace(&self, scope: ScopeId) -> bool {
        self.members_named(scope, Name::of(WHOLE_NAMESPACE)).next().is_some()
    }

    pub fn scopes_with_globs(&self) -> impl Iterator<Item = ScopeId> {
        self.scope_ids().filter(|&scope| !self.scope(scope).globs.is_empty())
    }

    /// The members of `scope` called `name`, in the order of the source.
    pub fn members_named(&self, scope: ScopeId, name: Name) -> impl Iterator<Item = DeclId> {
        let members = &self.scope(scope).members;
        let first = members.partition_point(|&(id, _)| self.names.name(id) < name);
        members[first..]
            .iter()
            .take_while(move |&&(id, _)| self.names.name(id) == name)
            .map(|&(_, decl)| decl)
    }

    /// Whether other scopes can find a declaration by its name.
    pub fn is_member(&self, id: DeclId) -> bool {
        let decl = self.decl(id);
        self.members_named(decl.scope, self.names.name(decl.name)).any(|member| member == id)
    }

    /// The declarations that other files find under `key`.
    pub fn provided_under(&self, key: Key) -> impl Iterator<Item = DeclId> {
        let first = self.provided.partition_point(|&(other, _)| other < key);
        self.provided[first..]
            .iter()
            .take_while(move |&&(other, _)| other == key)
            .map(|&(_, decl)| decl)
    }

    /// Each key that something is provided under, once.
    pub fn provided_keys(&self) -> Vec<Key> {
        let mut keys: Vec<Key> = self.provided.iter().map(|&(key, _)| key).collect();
        keys.extend(&self.frameworks);
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Gives each symbol the number that it had in `old`, and each new symbol the lowest free one.
    /// Returns the numbers of the new symbols.
    pub fn keep_slots_of(&mut self, old: &Facts) -> Vec<u32> {
        slots::keep_numbers(&mut self.slots, &old.slots)
    }

    /// Roughly how much memory the facts take.
    pub fn bytes(&self) -> usize {
        self.names.bytes()
            + self.values.bytes()
            + size_of_val(self.scopes.as_slice())
            + size_of_val(self.decls.as_slice())
            + size_of_val(self.exprs.as_slice())
            + size_of_val(self.slots.as_slice())
            + size_of_val(self.sites.as_slice())
            + size_of_val(self.provided.as_slice())
    }
}
