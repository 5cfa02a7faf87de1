//! The identities under which a file's uses of external names are stored.

use smallvec::SmallVec;

use super::arguments::CallExpr;
use super::edge::{LibrarySymbol, LibrarySymbolId};
use super::import_path::ImportPath;
use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Meaning, Ty};
use crate::facts::{Expr, ExprId, Import, Spaces};
use crate::lang::ExternalModule;

pub(super) type Identities = SmallVec<[LibrarySymbolId; 2]>;

impl<'a> Resolver<'a> {
    /// What an external call in the current file may run. `meanings` are those of its callee.
    pub(super) fn identities_of_call(
        &mut self,
        call: CallExpr<'a>,
        meanings: &[Meaning<'a>],
    ) -> Identities {
        let mut identities = Identities::new();
        for &meaning in meanings {
            let path = self.path_of_callee(call, meaning);
            if let Some(identity) = path.and_then(|path| self.identity_at(path))
                && !identities.contains(&identity)
            {
                identities.push(identity);
            }
        }
        identities
    }

    fn path_of_callee(
        &mut self,
        call: CallExpr<'a>,
        meaning: Meaning<'a>,
    ) -> Option<&'a ImportPath<'a>> {
        let unit = self.current;
        let Some(path) = self.path_of_meaning(unit, call.callee, meaning) else {
            return self.path_of_held_function(call, meaning);
        };
        // A name that was taken for a global by its spelling alone may be an inherited method.
        if let Expr::Free { name, scope, spaces } = *unit.facts.expr(call.callee)
            && let Meaning::Value(Ty::ExternalName(_)) = meaning
            && let ImportPath::Global(text) = *path
            && self.dialect.bare_calls_dispatch
            && !self.dialect.includes_text
            && !call.arguments.constructs
            && (self.dialect.constructed_by)("", text).is_none()
        {
            let query = NameQuery::written_in(unit, name, spaces);
            if !self.stub.is_global(query.name) {
                return self.path_of_inherited_name(unit, scope, query, meaning);
            }
        }
        Some(path)
    }

    /// The installed function that a variable of the repository holds.
    fn path_of_held_function(
        &mut self,
        call: CallExpr<'a>,
        meaning: Meaning<'a>,
    ) -> Option<&'a ImportPath<'a>> {
        if meaning.is_unknown_or_external() {
            return None;
        }
        let signature = *self.chosen_signatures(call).first()?;
        let constructed = signature.new_instance.and_then(Ty::instance_class);
        self.path_of_library_def(constructed.unwrap_or(signature.member.def))
    }

    /// What a reference in the current file means outside the repository.
    ///
    /// A module has its imports to show for it. A bare name of the language's own, such as `int`,
    /// is too common to be worth a row.
    pub(super) fn identity_of_reference(
        &mut self,
        expr: ExprId,
        meanings: &[Meaning<'a>],
    ) -> Option<LibrarySymbolId> {
        let meaning = *meanings.iter().find(|&&meaning| self.is_external_meaning(meaning))?;
        let path = self.path_of_meaning(self.current, expr, meaning)?;
        let is_kept = match *path {
            ImportPath::Module(_) | ImportPath::Installed { .. } => {
                self.dialect.has_default_exports
            }
            ImportPath::Global(name) => {
                let query = NameQuery::new(name, Spaces::all());
                !self.stub.is_global(query.name) && self.declared_in_stub(query).is_empty()
            }
            ImportPath::Member(..) => true,
        };
        if is_kept { self.identity_at(path) } else { None }
    }

    /// The external class or interface that `base` names in the current file.
    pub(super) fn identity_of_base(&mut self, base: ExprId) -> Option<LibrarySymbolId> {
        let path = self.path_of_class_of(self.current, base)?;
        self.identity_at(path)
    }

    /// The external module that an import of the current file names.
    pub(super) fn identity_of_import(&mut self, import: &Import) -> Option<LibrarySymbolId> {
        let unit = self.current;
        let module = match *unit.facts.expr(import.expr) {
            Expr::Member { base, .. } if matches!(*unit.facts.expr(base), Expr::Module(text) if text == import.module) => {
                base
            }
            _ => import.expr,
        };
        // A namespace may be written relative to the enclosing ones, and the last is the absolute.
        let path = match self.type_of(unit, module) {
            Ty::Package(_, package) | Ty::Union(&[.., Ty::Package(_, package)]) => {
                if self.first_file_of_package(unit, package).is_some() {
                    return None;
                }
                self.alloc(ImportPath::Module(package))
            }
            // The import keeps its own spelling, wherever the module is declared.
            Ty::Module(found, scope)
                if (found.is_external() || found.facts.is_shared_namespace(scope))
                    && let Expr::Module(text) = *unit.facts.expr(module) =>
            {
                self.alloc(ImportPath::Module(unit.facts.names.text(text)))
            }
            _ => self.import_path_of(unit, module)?,
        };
        self.identity_at(path)
    }

    /// Adds what `path` names to the current file's library symbols.
    fn identity_at(&mut self, path: &'a ImportPath<'a>) -> Option<LibrarySymbolId> {
        if let Some(&known) = self.memo.identities.get(path) {
            return known;
        }
        let identity = self.library_symbol_at(path).map(|symbol| {
            self.library_symbols.push(symbol);
            LibrarySymbolId(self.library_symbols.len() as u32 - 1)
        });
        self.memo.identities.insert(path, identity);
        identity
    }

    pub(super) fn library_symbol_at(&self, mut path: &ImportPath<'a>) -> Option<LibrarySymbol> {
        let naming = &self.dialect.externals;
        let mut names = Vec::new();
        let module = loop {
            match *path {
                ImportPath::Member(owner, name) => {
                    names.push(name);
                    path = owner;
                }
                ImportPath::Global(name) => {
                    names.push(name);
                    break ExternalModule::standard(naming.home_of(written(name)).unwrap_or(""));
                }
                ImportPath::Installed { package, module } => {
                    break ExternalModule::in_package(package, module);
                }
                ImportPath::Module(text) => {
                    break (naming.name_module)(text, &self.current.path, self.world.layout())?;
                }
            }
        };
        let mut parts = vec![module.path.as_str()];
        parts.extend(names.into_iter().rev().map(written));
        parts.retain(|part| !part.is_empty());
        if parts.is_empty() {
            return None;
        }
        Some(LibrarySymbol { path: parts.join("."), package: module.package })
    }
}

/// A name without the number of type parameters, which a generic type of C# carries.
fn written(name: &str) -> &str {
    name.split_once('`').map_or(name, |(written, _)| written)
}
