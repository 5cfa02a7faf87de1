//! Which module holds another, where a parent declares its children, as Rust's `mod` does.

use smallvec::SmallVec;

use super::resolver::Resolver;
use super::types::{Def, Ty};
use super::unit::Unit;
use crate::facts::{DeclKind, Flags, Key, ScopeId, ScopeKind};

/// No real tree of modules is deeper than this, and a circle of `#[path]`s must end.
const MAX_MODULE_DEPTH: usize = 64;

impl<'a> Resolver<'a> {
    /// The file at the root of the crate that `unit` belongs to.
    pub(super) fn root_module(&mut self, unit: &'a Unit) -> &'a Unit {
        let declarations = self.module_declarations_above(unit);
        let root = declarations.last().map_or(unit, |declaration| declaration.unit);
        self.reads.insert(Key::globs(root.path_name));
        root
    }

    /// What `super` means inside `module`.
    pub(super) fn parent_module(&mut self, module: Ty<'a>) -> Ty<'a> {
        let Ty::Module(unit, scope) = module else { return Ty::Unknown };
        let declaration = self.module_declaration(unit);
        if let Some(outer) = unit.facts.scope(scope).parent {
            module_around(unit, outer)
        } else if let Some(declaration) = declaration {
            module_around(declaration.unit, declaration.decl().scope)
        } else {
            Ty::Unknown
        }
    }

    /// Whether no condition omits a file's `mod` item, or one of those above it.
    pub(super) fn is_module_active(&mut self, unit: &'a Unit) -> bool {
        let declarations = self.module_declarations_above(unit);
        declarations.into_iter().all(|declaration| self.is_active(declaration))
    }

    /// What is provided under `key` where `unit` is: in its library's tree of modules, or else in
    /// the repository. Of a library, only the files that concern the type or macro `name` are read,
    /// or those that may declare `unit` if the name is empty.
    pub(super) fn provided_in_tree_of(
        &mut self,
        unit: &'a Unit,
        name: &str,
        key: Key,
    ) -> &'a [Def<'a>] {
        if unit.library.is_none() || !self.dialect.declares_modules {
            return self.provided(key);
        }
        self.provided_in_library_group(&unit.path, name, key)
    }

    /// The `mod` items from a file up to its crate's root.
    fn module_declarations_above(&mut self, mut unit: &'a Unit) -> Vec<Def<'a>> {
        let mut declarations = Vec::new();
        while let Some(declaration) = self.module_declaration(unit)
            && declarations.len() < MAX_MODULE_DEPTH
        {
            unit = declaration.unit;
            declarations.push(declaration);
        }
        declarations
    }

    /// The `mod` item that makes a file a module of another.
    fn module_declaration(&mut self, unit: &'a Unit) -> Option<Def<'a>> {
        if let Some(&known) = self.memo.module_declarations.get(&unit.id) {
            return known;
        }
        let declarations = self.provided_in_tree_of(unit, "", Key::parent_of(unit.path_name));
        let mut candidates: SmallVec<[Def; 2]> = SmallVec::from_slice(declarations);
        candidates.retain(|candidate| {
            let DeclKind::Link(file) = candidate.decl().kind else { return false };
            matches!(self.type_of(candidate.unit, file), Ty::Module(module, _) if module == unit)
        });
        // A file that several crates share belongs to the one that is being resolved, if to any.
        self.prefer(&mut candidates, |this, candidate| candidate.unit == this.current);
        self.prefer(&mut candidates, |_, candidate| !candidate.has_flag(Flags::INACTIVE));
        let declaration = candidates.first().copied().filter(|first| first.unit != unit);
        self.memo.module_declarations.insert(unit.id, declaration);
        declaration
    }
}

/// The innermost module that holds `scope`, or is that scope.
fn module_around(unit: &Unit, scope: ScopeId) -> Ty<'_> {
    let is_module = |&scope: &ScopeId| unit.facts.scope(scope).kind == ScopeKind::Module;
    let module = unit.facts.scopes_around(scope).find(is_module);
    Ty::Module(unit, module.unwrap_or(ScopeId::ROOT))
}
