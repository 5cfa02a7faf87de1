//! The import path of a declaration in an installed library.

use super::import_path::ImportPath;
use super::resolver::Resolver;
use super::types::Def;
use super::unit::Unit;
use crate::facts::{DeclId, DeclKind, Expr, Facts, ScopeId};

/// A declaration that is nested more deeply is named by its innermost owners.
const MAX_OWNERS: usize = 16;

impl<'a> Resolver<'a> {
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
        let owners = unit.scope_owners.get_or_init(|| scope_owners(&unit.facts));
        let mut names = Vec::new();
        while names.len() < MAX_OWNERS
            && let Some(id) = owners[scope.index()]
        {
            let owner = Def { unit, id };
            names.push(owner.name_text());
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
        Some(if is_spelled(name) { self.path_inside(owner, name) } else { owner })
    }
}

/// Whether a program can write the name. A call signature or an unnamed type has one that it cannot.
fn is_spelled(name: &str) -> bool {
    !name.is_empty() && !name.contains(['(', '<', '=', '{'])
}

/// For each scope, the class, extension or namespace whose members it holds.
fn scope_owners(facts: &Facts) -> Box<[Option<DeclId>]> {
    let mut owners = vec![None; facts.scopes.len()];
    for (id, decl) in facts.decl_ids().zip(&facts.decls) {
        let scope = match &decl.kind {
            DeclKind::Class(class) => class.members,
            DeclKind::Extension(extension) => extension.members,
            DeclKind::Link(target) if let Expr::Namespace(scope) = *facts.expr(*target) => scope,
            _ => continue,
        };
        if scope != ScopeId::ROOT && scope != facts.exports {
            owners[scope.index()].get_or_insert(id);
        }
    }
    owners.into()
}
