//! One declaration or use of a name, as a rename sees it.

use rustc_hash::FxHashSet;

use super::unit::FileId;
use crate::facts::{DeclId, Name, Position, ScopeId, Spaces};

#[derive(Debug)]
pub struct Occurrence {
    pub name: String,
    /// It is `None` where the name is implied. Such an occurrence still binds its entities.
    pub position: Option<Position>,
    pub role: Role,
    pub side: Side,
    /// All that must have one name for this occurrence to mean what it does.
    pub entities: Vec<Entity>,
    /// What else a use may mean, or what else a member may override.
    pub outside: Option<Outside>,
    /// The members of the type that a declaration belongs to.
    pub shape: Option<Shape>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Use,
    Declaration,
    /// The name that an import gives to something that the repository declares.
    Import,
    /// The name that an import gives to a whole file, or to something outside the repository.
    ForeignImport,
    /// The name of a symbol, which usually has a declaration at the same place.
    Symbol,
}

/// A shorthand such as `{ total }` has an occurrence of each side in one place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    /// The name belongs to a type, a value or a module.
    Member,
    /// The name is found through the scopes around it.
    Variable,
}

/// Something in the repository that has a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Entity {
    /// The symbol with this row.
    Symbol(i64),
    Declaration(FileId, DeclId),
    /// All the declarations of a name in one scope, such as overloads and assignments.
    Binding {
        file: FileId,
        scope: ScopeId,
        name: Name,
        space: Spaces,
        side: Side,
    },
    /// The getter and the setter with this qualified name.
    Accessors(FileId, Name),
    /// A module that is written inside a file.
    Module(FileId, ScopeId),
}

/// A meaning that the repository does not declare, from the vaguest to the surest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outside {
    /// It is in code that loom has not read.
    External,
    Unknown,
    /// A library is known to declare it.
    Library,
}

#[derive(Debug)]
pub struct Shape {
    /// Whether any value with the right members has the type.
    pub is_structural: bool,
    pub required: Vec<Name>,
    pub offered: FxHashSet<Name>,
}

impl Occurrence {
    pub(super) fn new(name: &str, role: Role, side: Side) -> Self {
        let name = name.to_owned();
        Self { name, position: None, role, side, entities: Vec::new(), outside: None, shape: None }
    }

    pub(super) fn note_outside(&mut self, outside: Outside) {
        self.outside = self.outside.max(Some(outside));
    }
}

impl Shape {
    /// Whether a value of one type may be used as the other, judging by the members' names alone.
    pub fn may_match(&self, other: &Self) -> bool {
        self.accepts(other) || other.accepts(self)
    }

    fn accepts(&self, other: &Self) -> bool {
        self.is_structural && self.required.iter().all(|name| other.offered.contains(name))
    }
}
