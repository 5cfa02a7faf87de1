//! The names that imports bind where, as in Go, a package declares what it is called.

use super::resolver::Resolver;
use super::types::{Def, Members, Ty};
use super::unit::Unit;
use crate::facts::{DeclKind, Expr, Flags, Key, Name, ScopeId};

impl<'a> Resolver<'a> {
    /// The imports in `import_scope` that bind `name`.
    pub(super) fn imports_named(
        &mut self,
        unit: &'a Unit,
        import_scope: ScopeId,
        name: Name,
    ) -> Members<'a> {
        let imports = self.imports_by_name(unit, import_scope);
        let matching = imports.iter().filter(|(bound_name, _)| *bound_name == name);
        matching.map(|(_, import)| import.as_member()).collect()
    }

    fn imports_by_name(&mut self, unit: &'a Unit, import_scope: ScopeId) -> &'a [(Name, Def<'a>)] {
        if let Some(known) = self.memo.import_names.get(&unit.id) {
            return known;
        }
        let mut imports = Vec::new();
        for &(_, id) in &unit.facts.scope(import_scope).members {
            let import = Def { unit, id };
            let name = self.name_from_package_clause(import).unwrap_or(import.name());
            imports.push((name, import));
        }
        let imports = self.alloc_slice(&imports);
        self.memo.import_names.insert(unit.id, imports);
        imports
    }

    /// The name that an imported package gives itself.
    /// `None` for an import with an alias, and for an external package.
    fn name_from_package_clause(&mut self, import: Def<'a>) -> Option<Name> {
        // To ask this for a library's imports would read every package that it uses anywhere.
        if !import.has_flag(Flags::ASSUMED_NAME) || import.is_in_library() {
            return None;
        }
        let facts = &import.unit.facts;
        let DeclKind::Link(target) = import.decl().kind else { return None };
        let Expr::Module(text) = *facts.expr(target) else { return None };
        let module = self.imported_module(import.unit, facts.names.text(text));
        let Ty::Package(_, package) = module else { return None };
        let key = Key::package_clause(Name::of(package));
        let installed = self.provided_by_libraries(package, "", key).iter().copied();
        let mut clauses = self.provided_lazily(key).chain(installed).peekable();
        let first = *clauses.peek()?;
        let first_active = clauses.find(|clause| !clause.has_flag(Flags::INACTIVE));
        Some(first_active.unwrap_or(first).name())
    }
}
