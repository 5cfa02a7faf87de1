//! The import path of a declaration in an installed library.

use super::import_path::ImportPath;
use super::resolver::Resolver;
use super::types::{Def, Meaning, Ty};
use super::unit::Unit;
use crate::facts::{DeclKind, Expr, Name, ScopeId};

/// A declaration that is nested more deeply is named by its innermost owners.
const MAX_OWNERS: usize = 16;

impl<'a> Resolver<'a> {
    /// The path of a meaning that is a module or a declaration of an installed library.
    /// `member_name` is the name by which it was reached, if that followed a dot.
    pub(super) fn path_in_library(
        &self,
        meaning: Meaning<'a>,
        member_name: Option<&'a str>,
    ) -> Option<&'a ImportPath<'a>> {
        if let Meaning::Value(Ty::Module(module, scope)) = meaning {
            return self.path_of_library_scope(module, scope);
        }
        let def = meaning.members().first()?.def;
        let path = self.path_of_library_def(def)?;
        match member_name {
            // An index signature declares many members at once.
            Some(name) if def.name_text().starts_with('[') => Some(self.path_inside(path, name)),
            _ => Some(path),
        }
    }

    /// The path of a library's file. `None` for any other file.
    pub(super) fn path_of_library_file(&self, unit: &'a Unit) -> Option<&'a ImportPath<'a>> {
        let library = unit.library.as_ref()?;
        let package = library.package.name.as_str();
        Some(self.alloc(ImportPath::Installed { package, module: &library.import_path }))
    }

    /// The path of a scope in a library's file, through the classes and namespaces around it.
    pub(super) fn path_of_library_scope(
        &self,
        unit: &'a Unit,
        mut scope: ScopeId,
    ) -> Option<&'a ImportPath<'a>> {
        let mut path = self.path_of_library_file(unit)?;
        let mut names = Vec::new();
        while names.len() < MAX_OWNERS
            && let Some(id) = unit.owner_of_scope(scope)
        {
            let owner = Def { unit, id };
            if let Some(module) = self.path_of_declared_module(unit, scope) {
                path = module;
                break;
            }
            if !self.stands_for_module(owner) {
                names.push(owner.name_text());
            }
            scope = owner.decl().scope;
        }
        for name in names.into_iter().rev().filter(|name| is_spelled(name)) {
            path = self.path_inside(path, name);
        }
        Some(path)
    }

    /// Where a library declares `def`. `None` if it is not a library's.
    pub(super) fn path_of_library_def(&self, def: Def<'a>) -> Option<&'a ImportPath<'a>> {
        let owner = self.path_of_library_scope(def.unit, def.decl().scope)?;
        let name = def.name_text();
        let has_own_name = is_spelled(name) && !self.stands_for_module(def);
        Some(if has_own_name { self.path_inside(owner, name) } else { owner })
    }

    /// The path of the module that `scope` declares or adds to, as `declare module "fs"` does.
    fn path_of_declared_module(
        &self,
        unit: &'a Unit,
        scope: ScopeId,
    ) -> Option<&'a ImportPath<'a>> {
        let text = unit.facts.declared_module(scope)?;
        let package = unit.library.as_ref()?.package.name.as_str();
        let name_module = self.dialect.externals.name_module;
        let module = match name_module(text, &unit.path, self.world.layout()) {
            Some(named) => self.arena.alloc_str(&named.path),
            // A relative path leads to another file of the same package.
            None => package,
        };
        Some(self.alloc(ImportPath::Installed { package, module }))
    }

    /// Whether importers know `def` as the module itself. That is so after `export = React`, and
    /// for a global such as `jest` that has the name of its package.
    fn stands_for_module(&self, def: Def<'a>) -> bool {
        let Some(module_value) = self.dialect.module_value else { return false };
        let facts = &def.unit.facts;
        let scope = def.decl().scope;
        let is_named_as_package =
            def.unit.library.as_ref().is_some_and(|library| library.import_path == def.name_text());
        if is_named_as_package && facts.exports == ScopeId::ROOT {
            return scope == ScopeId::ROOT;
        }
        let exports = if scope == ScopeId::ROOT { facts.exports } else { scope };
        facts.members_named(exports, Name::of(module_value)).any(|export| {
            let DeclKind::Link(target) = facts.decl(export).kind else { return false };
            match facts.expr(target) {
                Expr::Local { decl, .. } => *decl == def.id,
                Expr::Locals { decls, .. } => decls.contains(&def.id),
                _ => false,
            }
        })
    }
}

/// Whether a program can write the name, as it cannot that of a call signature or an unnamed type.
fn is_spelled(name: &str) -> bool {
    !name.is_empty() && !name.contains(['(', '<', '=', '{', '['])
}
