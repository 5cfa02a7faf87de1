//! Which files each import of the current file leads to.

use smallvec::SmallVec;

use super::edge::ImportEdge;
use super::resolver::Resolver;
use super::types::{Meaning, Ty};
use super::unit::{FileId, Unit};
use crate::facts::{Erasure, Expr, ExprId, Import, NeededAs, Spaces};
use crate::lang::ModuleLocation;

type ImportedFiles = SmallVec<[FileId; 2]>;

impl<'a> Resolver<'a> {
    /// This must run after the file's sites are resolved, which shows what it uses of each package.
    pub(super) fn import_edges<'u: 'a>(&mut self, unit: &'u Unit) -> Vec<ImportEdge<'u>> {
        let mut edges: Vec<ImportEdge> = Vec::new();
        for import in &unit.facts.imports {
            self.reset_budget();
            let files = self.imported_files(import.expr);
            let eager = self.is_eager(import);
            let library_symbol =
                if files.is_empty() { self.identity_of_import(import) } else { None };
            let edge_to = |target| ImportEdge {
                line: import.line,
                column: import.column,
                module: unit.facts.names.text(import.module),
                target,
                library_symbol,
                eager,
                is_dynamic: import.is_dynamic,
            };
            // A pattern that matches no file does not import anything from elsewhere.
            if files.is_empty() && self.bundled_files(import.expr).is_none() {
                add_or_merge(&mut edges, edge_to(None));
            }
            for file in files {
                add_or_merge(&mut edges, edge_to(Some(file)));
            }
        }
        edges.extend(self.auto_import_edges(unit));
        edges
    }

    /// Whether loading the compiled file loads the target of one of its imports.
    pub(super) fn is_eager(&mut self, import: &Import) -> bool {
        if !import.eager {
            return false;
        }
        let Some(used_names) = &import.kept_for else { return true };
        let erasure = (self.dialect.erasure)(&self.current.path, self.world.layout());
        // An import that leads nowhere is taken as it is written.
        if erasure == Erasure::Nothing || self.type_of(self.current, import.expr) == Ty::Unknown {
            return true;
        }
        used_names.iter().any(|&(name, needed_as)| {
            let is_emitted =
                needed_as == NeededAs::Value || erasure == Erasure::UnusedAsValueOrMetadata;
            is_emitted && !self.names_only_a_type(name)
        })
    }

    fn names_only_a_type(&mut self, name: ExprId) -> bool {
        self.meanings(self.current, name, Spaces::VALUE).is_empty()
            && !self.meanings(self.current, name, Spaces::TYPE).is_empty()
    }

    /// The file of the last module on a path. For a package, those of its files that are used.
    pub(super) fn imported_files(&mut self, mut path: ExprId) -> ImportedFiles {
        if let Some(files) = self.bundled_files(path) {
            return files;
        }
        loop {
            for meaning in self.meanings(self.current, path, Spaces::all()) {
                let files = match meaning {
                    Meaning::Value(Ty::Union(options)) => {
                        options.iter().find_map(|&option| self.files_of(Meaning::Value(option)))
                    }
                    _ => self.files_of(meaning),
                };
                if let Some(files) = files {
                    return files;
                }
            }
            match *self.current.facts.expr(path) {
                Expr::Member { base, .. } if !self.dialect.has_packages => path = base,
                _ => return ImportedFiles::new(),
            }
        }
    }

    /// The files of an import that is not just one file's module. `None` for other imports.
    fn bundled_files(&mut self, module: ExprId) -> Option<ImportedFiles> {
        let facts = &self.current.facts;
        let Expr::Module(text) = *facts.expr(module) else { return None };
        let location = self.import_location(self.current, facts.names.text(text));
        let (ModuleLocation::Variants(paths) | ModuleLocation::Assets(paths)) = &location.located
        else {
            return None;
        };
        self.reads.extend(&location.reads);
        Some(paths.iter().filter_map(|path| self.world.id_of(path)).collect())
    }

    /// The files that an import of `meaning` leads to. `None` if it does not decide that.
    fn files_of(&mut self, meaning: Meaning<'a>) -> Option<ImportedFiles> {
        let unit = match meaning {
            // A block such as `declare module "shop"` only describes a package that is elsewhere.
            Meaning::Value(Ty::Module(unit, scope)) if unit.facts.is_shared_namespace(scope) => {
                return Some(ImportedFiles::new());
            }
            Meaning::Value(Ty::Module(unit, _)) => unit,
            Meaning::Value(Ty::Package(_, package)) => return self.used_files_of_package(package),
            _ if self.dialect.has_packages => meaning.members().first()?.def.unit,
            _ => return None,
        };
        if unit.is_external() {
            return Some(ImportedFiles::new());
        }
        Some(ImportedFiles::from_slice(&[unit.id]))
    }

    /// `None` if the repository has no such package.
    fn used_files_of_package(&mut self, package: &str) -> Option<ImportedFiles> {
        let first_file = self.first_file_of_package(self.current, package)?;
        let uses = self.package_uses.iter().filter(|used| used.package == package);
        let mut files: ImportedFiles = uses.map(|used| used.file).collect();
        // If nothing is used, one file stands for the package. A file that only adds to a
        // framework's namespace does not, since that is not what the import is for.
        if files.is_empty() && !self.is_standard_package(package) {
            files.push(first_file);
        }
        Some(files)
    }
}

/// `from m import a, b` is one row, unless some of the names are modules themselves.
fn add_or_merge<'u>(edges: &mut Vec<ImportEdge<'u>>, new: ImportEdge<'u>) {
    let mut on_same_line = edges.iter_mut().rev().take_while(|edge| edge.line == new.line);
    match on_same_line.find(|edge| edge.module == new.module && edge.target == new.target) {
        Some(edge) => edge.eager |= new.eager,
        None => edges.push(new),
    }
}
