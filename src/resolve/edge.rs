//! The rows that resolving a file produces.

use super::unit::FileId;

/// A call, a reference or a fact of inheritance, with where it leads.
#[derive(Debug, Clone, Copy)]
pub struct Edge<'u> {
    pub kind: EdgeKind,
    pub line: u32,
    /// The column at which `name` is written, if it is.
    pub column: Option<u32>,
    pub name: &'u str,
    /// The row of the symbol that the edge starts at. `None` at the top level of a file.
    pub source: Option<i64>,
    pub outcome: Outcome,
    pub form: CallForm,
}

/// The numbers are stored; `store/kinds.rs` names them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::VariantArray)]
pub enum EdgeKind {
    Call = 0,
    /// Something else that the call before it may run, such as a class's constructor.
    AlsoCall = 1,
    Reference = 2,
    Inherits = 3,
    Overrides = 4,
    /// It overrides a method that a nearer ancestor overrides too.
    OverridesFurther = 5,
    /// The source is not part of the default build.
    ConfiguredOut = 6,
    /// External code may call the source, since it extends or implements something external.
    AnswersOutside = 7,
    /// The source has a base or an interface outside the repository.
    InheritsExternal = 9,
    // The rest are made by the rules of frameworks, and not by the resolver.
    /// The source is a name, such as a route, and the target is its handler.
    Runs = 10,
    /// The source uses a name. The target is the name, or the symbol that it means.
    UsesName = 11,
    /// The source is a name or a handler, and the target runs first and may refuse.
    GuardedBy = 12,
    /// The source refers to the target in a way that only a framework understands.
    LinkedReference = 13,
    /// The source has a framework call the target.
    LinkedCall = 14,
    /// A framework calls the source.
    Entry = 15,
}

/// Where an edge leads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// To the symbol with this row.
    Resolved(i64),
    /// Outside the repository, to the library symbol if that is known.
    External(Option<LibrarySymbolId>),
    Unknown,
}

impl Outcome {
    /// The library symbol that it leads to.
    pub fn library_symbol(self) -> Option<LibrarySymbolId> {
        if let Self::External(symbol) = self { symbol } else { None }
    }
}

/// The identity of a name in a dependency or in the standard library.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct LibrarySymbol {
    /// `None` for the standard library, and for a global.
    pub package: Option<String>,
    /// The import path, with a dot before each name inside the module.
    pub path: String,
}

impl LibrarySymbol {
    /// The last part of the path.
    pub fn name(&self) -> &str {
        self.path.rsplit_once('.').map_or(&self.path, |(_, name)| name)
    }

    /// Whether it is the module or type that directly holds `other`.
    pub(super) fn is_owner_of(&self, other: &Self) -> bool {
        other.path.rsplit_once('.').is_some_and(|(owner, _)| owner == self.path)
    }
}

/// A position in one file's list of library symbols.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LibrarySymbolId(pub(super) u32);

impl LibrarySymbolId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// How a call is written, which limits what else it could reach.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::VariantArray)]
pub enum CallForm {
    /// `name()`
    Bare = 0,
    /// `value.name()`, which may run an override.
    OnValue = 1,
    /// `module.name()`, `Type.name()` or `super.name()`.
    Qualified = 2,
}

/// An import, with one file that it leads to.
#[derive(Debug)]
pub struct ImportEdge<'u> {
    pub line: u32,
    pub column: Option<u32>,
    /// The module as it is written.
    pub module: &'u str,
    /// `None` if the module is external or missing.
    pub target: Option<FileId>,
    /// The module, if it is external.
    pub library_symbol: Option<LibrarySymbolId>,
    /// Whether loading the importing file loads the target.
    pub eager: bool,
    /// Whether a call makes the import, and hands the whole module to the program.
    pub is_dynamic: bool,
}
