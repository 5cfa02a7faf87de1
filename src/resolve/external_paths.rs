//! The import path of what an expression means, where that lies outside the repository.
//!
//! An external name carries its path. A declaration of the stub does not, because one declaration
//! stands for many real names, so its path is read from the way in which it was imported.
//! What an installed library declares has the path of that declaration, however it was imported.

use super::import_path::ImportPath;
use super::lookup::{Miss, NameQuery};
use super::modules::DEFAULT_EXPORT;
use super::resolver::Resolver;
use super::types::{Def, ExternalName, Meaning, Ty};
use super::unit::Unit;
use crate::facts::{DeclKind, Expr, ExprId, Flags, ScopeId, Spaces};

/// A re-export is followed through this many glob imports.
const MAX_GLOB_DEPTH: usize = 4;

impl<'a> Resolver<'a> {
    /// The import path of what `expr` means. `None` if that is the repository's, or is not known.
    pub(super) fn import_path_of(
        &mut self,
        unit: &'a Unit,
        expr: ExprId,
    ) -> Option<&'a ImportPath<'a>> {
        if let Some(&known) = self.memo.import_paths.get(&(unit.id, expr)) {
            return known;
        }
        // An alias that leads back to itself finds this, and has no path.
        self.memo.import_paths.insert((unit.id, expr), None);
        let path = self.step(None, |this| {
            if let Expr::Specialized { base, .. } = *unit.facts.expr(expr) {
                return this.import_path_of(unit, base);
            }
            let meanings = this.meanings(unit, expr, Spaces::all());
            meanings.iter().find_map(|&meaning| this.path_of_meaning(unit, expr, meaning))
        });
        self.memo.import_paths.insert((unit.id, expr), path);
        path
    }

    /// The import path of one of the meanings of `expr`. An alias in the repository is followed.
    pub(super) fn path_of_meaning(
        &mut self,
        unit: &'a Unit,
        expr: ExprId,
        meaning: Meaning<'a>,
    ) -> Option<&'a ImportPath<'a>> {
        let member_name = match *unit.facts.expr(expr) {
            Expr::Member { name, .. } => Some(unit.facts.names.text(name)),
            _ => None,
        };
        match meaning {
            Meaning::Value(Ty::ExternalName(&ExternalName { path: Some(path), .. })) => Some(path),
            _ if let Some(path) = self.path_in_library(meaning, member_name) => Some(path),
            _ if self.is_external_meaning(meaning) => self.written_path(unit, expr, meaning),
            Meaning::Declared(member) => self.path_of_alias(member.def),
            Meaning::Value(_) => None,
        }
    }

    /// Whether a meaning is itself outside the repository, and not just an alias of such a thing.
    pub(super) fn is_external_meaning(&self, meaning: Meaning<'a>) -> bool {
        match meaning {
            Meaning::Value(Ty::ExternalName(_) | Ty::ExternalValue(..)) => true,
            Meaning::Value(Ty::Module(unit, _)) => unit.is_external(),
            _ => meaning.members().first().is_some_and(|member| member.def.is_external()),
        }
    }

    /// The name `name` inside `owner`. A module's default export counts as the module itself, since
    /// `import React from "react"` and `import * as React from "react"` offer the same names.
    pub(super) fn path_inside(
        &self,
        owner: &'a ImportPath<'a>,
        name: &'a str,
    ) -> &'a ImportPath<'a> {
        let is_default_export = self.dialect.has_default_exports
            && name == DEFAULT_EXPORT
            && matches!(owner, ImportPath::Module(_) | ImportPath::Installed { .. });
        if is_default_export { owner } else { self.alloc(ImportPath::Member(owner, name)) }
    }

    /// What an import, a type alias or an assignment such as `join = os.path.join` stands for.
    fn path_of_alias(&mut self, alias: Def<'a>) -> Option<&'a ImportPath<'a>> {
        match alias.decl().kind {
            DeclKind::Link(target) => self.import_path_of(alias.unit, target),
            DeclKind::Alias { target, .. } => self.path_of_class_of(alias.unit, target),
            // A parameter's default is only one of the values that it may hold.
            DeclKind::Variable { declared: None, value } if !alias.has_flag(Flags::PARAMETER) => {
                self.import_path_of(alias.unit, value)
            }
            _ => None,
        }
    }

    /// The path that `expr` spells out, given that it has this external meaning.
    fn written_path(
        &mut self,
        unit: &'a Unit,
        expr: ExprId,
        meaning: Meaning<'a>,
    ) -> Option<&'a ImportPath<'a>> {
        let names = &unit.facts.names;
        match *unit.facts.expr(expr) {
            Expr::Module(text) => Some(self.alloc(ImportPath::Module(names.text(text)))),
            Expr::Local { decl, .. } => self.path_of_alias(Def { unit, id: decl }),
            Expr::Locals { ref decls, .. } => {
                decls.iter().find_map(|&id| self.path_of_alias(Def { unit, id }))
            }
            Expr::Free { name, scope, spaces } => {
                let query = NameQuery::written_in(unit, name, spaces);
                self.path_of_free_name(unit, scope, query, meaning)
            }
            Expr::Member { base, name, spaces } => {
                let query = NameQuery::written_in(unit, name, spaces);
                self.path_of_member(unit, base, query, meaning)
            }
            Expr::Extended { member, .. } => self.written_path(unit, member, meaning),
            Expr::FirstFound(first, second) => {
                let is_first = self.meanings(unit, first, Spaces::all()).contains(&meaning);
                self.import_path_of(unit, if is_first { first } else { second })
            }
            _ => None,
        }
    }

    fn path_of_member(
        &mut self,
        unit: &'a Unit,
        base: ExprId,
        query: NameQuery<'a>,
        meaning: Meaning<'a>,
    ) -> Option<&'a ImportPath<'a>> {
        let owner = match self.type_of(unit, base) {
            Ty::Module(module, scope) if !module.is_external() => {
                return self.path_of_export(module, scope, query, MAX_GLOB_DEPTH);
            }
            Ty::Package(_, "") => return Some(self.alloc(ImportPath::Global(query.text))),
            Ty::Package(_, package) => self.alloc(ImportPath::Module(package)),
            Ty::Folder(_) => self.spelled_module(unit, base)?,
            Ty::Class(&instance) if self.may_be_repository_type(instance) => {
                self.path_of_inheriting(instance, meaning)?
            }
            Ty::Module(..) | Ty::ExternalName(_) | Ty::Class(_) | Ty::Alias(_) => {
                self.import_path_of(unit, base)?
            }
            _ => self.path_of_receiver(unit, base, query, meaning)?,
        };
        Some(self.path_inside(owner, query.text))
    }

    /// The module that `expr` imports, where that has turned out to be only a folder.
    fn spelled_module(&mut self, unit: &'a Unit, expr: ExprId) -> Option<&'a ImportPath<'a>> {
        let import = match *unit.facts.expr(expr) {
            Expr::Local { decl, .. } if let DeclKind::Link(target) = unit.facts.decl(decl).kind => {
                target
            }
            _ => expr,
        };
        let Expr::Module(text) = *unit.facts.expr(import) else { return None };
        Some(self.alloc(ImportPath::Module(unit.facts.names.text(text))))
    }

    /// What a module of the repository, or a list of imports, passes on under a name.
    fn path_of_export(
        &mut self,
        module: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
        globs_left: usize,
    ) -> Option<&'a ImportPath<'a>> {
        let members = self.declared_in(module, scope, query);
        if !members.is_empty() {
            return members.iter().find_map(|member| self.path_of_alias(member.def));
        }
        self.path_through_globs(module, scope, query, globs_left.checked_sub(1)?)
    }

    fn path_through_globs(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
        globs_left: usize,
    ) -> Option<&'a ImportPath<'a>> {
        unit.facts.scope(scope).globs.iter().rev().find_map(|glob| {
            let Ty::Module(module, scope) = self.type_of(unit, glob.source) else { return None };
            if !module.is_external() {
                return self
                    .step(None, |this| this.path_of_export(module, scope, query, globs_left));
            }
            // The stub's root mixes several modules, so it does not tell which one has the name.
            let is_mixed = module == self.stub && scope == ScopeId::ROOT;
            if is_mixed || self.declared_in(module, scope, query).is_empty() {
                return None;
            }
            let owner = self.import_path_of(unit, glob.source)?;
            Some(self.path_inside(owner, query.text))
        })
    }

    /// A name that its file does not bind: an import, an inherited member or a global.
    fn path_of_free_name(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
        meaning: Meaning<'a>,
    ) -> Option<&'a ImportPath<'a>> {
        for scope in unit.facts.scopes_around(scope) {
            if let Some(path) = self.path_through_globs(unit, scope, query, MAX_GLOB_DEPTH) {
                return Some(path);
            }
        }
        let is_global = match meaning {
            // A crate is used without an import.
            Meaning::Value(Ty::Module(..)) => {
                return Some(self.alloc(ImportPath::Module(query.text)));
            }
            Meaning::Value(Ty::ExternalName(external)) => !external.is_opaque,
            _ => meaning.members().first().is_some_and(|member| member.owner().is_none()),
        };
        if is_global {
            return Some(self.alloc(ImportPath::Global(query.text)));
        }
        self.path_of_inherited_name(unit, scope, query, meaning)
    }

    /// A bare name that only one external class in sight can supply, as a base or by a glob import.
    pub(super) fn path_of_inherited_name(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
        meaning: Meaning<'a>,
    ) -> Option<&'a ImportPath<'a>> {
        let mut supplier = None;
        let scopes = unit.facts.scopes_around(scope);
        for glob in scopes.flat_map(|scope| &unit.facts.scope(scope).globs) {
            let source = self.type_of(unit, glob.source);
            if matches!(source, Ty::Union(_))
                || self.search_glob_source(source, query) == Err(Miss::Absent)
            {
                continue;
            }
            let owner = match source {
                Ty::ExternalName(external) => external.path?,
                Ty::Class(&instance) | instance => self.path_of_inheriting(instance, meaning)?,
            };
            if supplier.replace(owner).is_some_and(|other| other != owner) {
                return None;
            }
        }
        Some(self.path_inside(supplier?, query.text))
    }

    /// Gives a path to a name that was taken from a module which has none of its own, so that the
    /// values of a class such as `asyncio.Lock` keep it wherever they go.
    pub(super) fn with_written_path(
        &mut self,
        unit: &'a Unit,
        expr: ExprId,
        meaning: Meaning<'a>,
    ) -> Meaning<'a> {
        let Meaning::Value(Ty::ExternalName(external)) = meaning else { return meaning };
        if external.path.is_some() || external.is_opaque {
            return meaning;
        }
        let path = self.written_path(unit, expr, meaning);
        Meaning::Value(Ty::ExternalName(self.alloc(ExternalName { path, ..*external })))
    }
}
