//! The regions of a file in which names are declared.

use serde::{Deserialize, Serialize};

use super::flags::Flags;
use super::ids::{DeclId, ExprId, NameId, ScopeId, SymbolId};

/// The name of a `DeclKind::Link` that acts as a glob import for every file of its package.
pub const SHARED_GLOB: &str = "*";
/// The name of a `DeclKind::Link` to the namespace or module that its scope is a part of.
pub const WHOLE_NAMESPACE: &str = "namespace=";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// The declarations that other scopes can reach, sorted by the hashes of their names.
    /// Functions and blocks have none.
    pub members: Vec<(NameId, DeclId)>,
    pub globs: Vec<Glob>,
    /// The full name of the package or namespace that the scope is a part of.
    /// Many files can add to one package.
    pub package: Option<NameId>,
    /// The symbol that the scope stands in. Only `loom debug` needs it, and that parses the file
    /// again, so it is not stored.
    #[serde(skip)]
    pub owner: Option<SymbolId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ScopeKind {
    /// A scope that has members, and sees nothing of the scopes around it.
    Module,
    /// A scope that has members, and sees the scopes around it.
    Namespace,
    /// The members of a type. The functions inside it do not see them by their bare names.
    Members,
    Function,
    Block,
}

/// An import of all of a module's names: `from m import *`, `export * from "m"` or `use m::*`.
#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct Glob {
    /// The module whose names are imported.
    pub source: ExprId,
    pub flags: Flags,
    /// The macros around the import, as in `Decl::wrappers`.
    pub wrappers: Option<ExprId>,
}

impl Scope {
    pub(super) fn new(kind: ScopeKind, parent: Option<ScopeId>) -> Self {
        Self { kind, parent, members: Vec::new(), globs: Vec::new(), package: None, owner: None }
    }
}

impl ScopeKind {
    pub fn has_members(self) -> bool {
        !matches!(self, Self::Function | Self::Block)
    }
}
