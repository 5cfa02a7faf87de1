//! One file as the resolver holds it: its facts, and the answers that every reader shares.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::framework_project::AutoImports;
use super::library::Library;
use crate::facts::{
    Decl, DeclId, DeclKind, Expr, Facts, Identities, Key, MAX_ROWS_PER_FILE, Name, ScopeId,
    SymbolId,
};
use crate::lang::{Dialect, ModuleLocation, Platforms, is_test};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

impl FileId {
    /// The id of every dialect's stub, which no file of a repository has.
    const STUB: Self = Self(u32::MAX);
    /// The ids from here on are those of libraries' files.
    const FIRST_OF_LIBRARY: u32 = 1 << 31;

    /// The id of the library's file with this number. It lasts only as long as its `World`, and
    /// depends on the order in which files were asked for, so nothing may be sorted by it.
    pub fn of_library_file(number: usize) -> Self {
        Self(Self::FIRST_OF_LIBRARY + number as u32)
    }

    pub fn library_number(self) -> Option<usize> {
        if self.is_library() { Some((self.0 - Self::FIRST_OF_LIBRARY) as usize) } else { None }
    }

    pub fn is_library(self) -> bool {
        self.0 >= Self::FIRST_OF_LIBRARY && self != Self::STUB
    }

    /// The id of this file's row with the given number.
    pub fn row(self, number: u32) -> i64 {
        i64::from(self.0) * i64::from(MAX_ROWS_PER_FILE) + i64::from(number)
    }
}

/// Where an import leads.
#[derive(Debug)]
pub(super) struct ImportLocation {
    pub located: ModuleLocation,
    /// The keys that decided it, which every reader of the import must record.
    pub reads: Vec<Key>,
}

/// One `#include` that leads to a file of the repository.
#[derive(Debug, Clone, Copy)]
pub struct Include {
    pub(super) file: FileId,
    /// False if it stands in a branch that the build's commands do not take.
    pub(super) is_built: bool,
}

/// All that a file includes, however indirectly.
#[derive(Debug)]
pub(super) struct IncludeOrder {
    /// Each file with its position in the order in which the files end. Sorted by file.
    pub positions: Vec<(FileId, u32)>,
}

impl IncludeOrder {
    pub fn position_of(&self, file: FileId) -> Option<u32> {
        let index = self.positions.binary_search_by_key(&file, |&(id, _)| id).ok()?;
        Some(self.positions[index].1)
    }
}

/// A file of the repository, a file of an installed library, or a dialect's stub.
pub struct Unit {
    pub id: FileId,
    pub path: String,
    /// `None` for a file that was not parsed.
    pub dialect: Option<&'static Dialect>,
    pub facts: Facts,
    /// Whose file it is, if it is an installed library's.
    pub library: Option<Library>,
    pub(super) path_name: Name,
    pub(super) is_test: bool,
    pub(super) platforms: Platforms,
    /// Where each import leads, by the import's text.
    pub(super) import_locations: Mutex<FxHashMap<Name, Arc<ImportLocation>>>,
    /// Set once the resolver of another file has asked what this one includes.
    pub(super) include_order: OnceLock<Arc<IncludeOrder>>,
    /// The declaration that each scope holds the members of.
    scope_owners: OnceLock<Box<[Option<DeclId>]>>,
    identities: OnceLock<Identities>,
    /// For the file that configures a framework, the names that its project need not import.
    pub(super) auto_imports: OnceLock<AutoImports>,
    /// For a stub, the names that need no import though the stub does not declare them.
    globals: FxHashSet<Name>,
}

impl Unit {
    pub fn new(id: FileId, path: String, dialect: Option<&'static Dialect>, facts: Facts) -> Self {
        Self {
            id,
            path_name: Name::of(&path),
            is_test: is_test(&path),
            platforms: Platforms::of(&path),
            path,
            dialect,
            facts,
            library: None,
            import_locations: Mutex::default(),
            include_order: OnceLock::new(),
            scope_owners: OnceLock::new(),
            identities: OnceLock::new(),
            auto_imports: OnceLock::new(),
            globals: FxHashSet::default(),
        }
    }

    pub fn of_library(
        id: FileId,
        path: String,
        dialect: &'static Dialect,
        facts: Facts,
        mut library: Library,
    ) -> Self {
        // A file that its path does not name is known by the package that it declares.
        if library.import_path.is_empty()
            && let Some(declared) = facts.packages.last().and_then(|&id| facts.package_of_scope(id))
        {
            library.import_path = declared.to_owned();
        }
        Self { library: Some(library), is_test: false, ..Self::new(id, path, Some(dialect), facts) }
    }

    /// Whether it is not the repository's: a library's file, or a stub. Such a unit has no rows.
    pub fn is_external(&self) -> bool {
        self.id.0 >= FileId::FIRST_OF_LIBRARY
    }

    /// The id of the row that stores one of this file's symbols.
    pub fn symbol_row(&self, symbol: SymbolId) -> i64 {
        self.id.row(self.facts.slots[symbol.index()].number)
    }

    /// The class, extension or namespace whose members a scope holds.
    pub fn owner_of_scope(&self, scope: ScopeId) -> Option<DeclId> {
        self.scope_owners.get_or_init(|| scope_owners(&self.facts))[scope.index()]
    }

    /// The numbers by which other files know this one's declarations and calls.
    pub fn identities(&self) -> &Identities {
        self.identities.get_or_init(|| Identities::of(&self.facts))
    }

    pub(super) fn is_global(&self, name: Name) -> bool {
        self.globals.contains(&name)
    }

    pub(super) fn has_dialect(&self, wanted: &Dialect) -> bool {
        self.dialect.is_some_and(|dialect| dialect.is(wanted))
    }

    /// A dialect's standard types, which are parsed when they are first needed.
    pub(super) fn stub(dialect: &'static Dialect) -> &'static Self {
        stub_slot(dialect).get_or_init(|| Self {
            globals: dialect.globals.split_ascii_whitespace().map(Name::of).collect(),
            ..Self::new(FileId::STUB, String::new(), Some(dialect), dialect.stub())
        })
    }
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

/// Each dialect has a slot of its own, so that parsing one stub does not hold up the others.
fn stub_slot(dialect: &'static Dialect) -> &'static OnceLock<Unit> {
    static SLOTS: Mutex<Vec<(&Dialect, &OnceLock<Unit>)>> = Mutex::new(Vec::new());
    let mut slots = SLOTS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&(_, slot)) = slots.iter().find(|(known, _)| known.is(dialect)) {
        return slot;
    }
    let slot: &OnceLock<Unit> = Box::leak(Box::default());
    slots.push((dialect, slot));
    slot
}

/// Whether loom knows a function, a type or a member of this name in the standard library.
pub fn is_standard_name(dialect: &'static Dialect, name: &str) -> bool {
    let stub = Unit::stub(dialect);
    let name = Name::of(name);
    let defines_name =
        |decl: &Decl| decl.symbol.is_some() && stub.facts.names.name(decl.name) == name;
    stub.is_global(name) || stub.facts.decls.iter().any(defines_name)
}

impl PartialEq for Unit {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// Shows only the path, since nearly every type refers to a unit.
impl fmt::Debug for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if self.id == FileId::STUB { "<stub>" } else { &self.path })
    }
}
