//! One declaration or use of a name, as a rename sees it.

use rustc_hash::FxHashSet;

use super::resolver::Resolver;
use super::types::{Def, Meaning, Ty};
use super::unit::FileId;
use crate::facts::{DeclId, Flags, Name, Position, ScopeId, ScopeKind, Spaces, Symbol, SymbolKind};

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

#[derive(Debug, Default)]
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

impl<'a> Resolver<'a> {
    pub(super) fn add_meanings(&mut self, meanings: &[Meaning<'a>], occurrence: &mut Occurrence) {
        for meaning in meanings {
            match *meaning {
                Meaning::Declared(_) | Meaning::Value(Ty::Function(_)) => {
                    for member in meaning.members() {
                        self.add_def(member.def, occurrence);
                    }
                }
                Meaning::Value(Ty::Module(unit, scope)) => {
                    let is_whole_file = scope == ScopeId::ROOT || scope == unit.facts.exports;
                    if !is_whole_file && !unit.is_external() {
                        occurrence.entities.push(Entity::Module(unit.id, scope));
                    }
                }
                Meaning::Value(Ty::Unknown) => occurrence.note_outside(Outside::Unknown),
                Meaning::Value(Ty::ExternalName(_) | Ty::ExternalValue(..)) => {
                    occurrence.note_outside(Outside::External);
                }
                Meaning::Value(_) => {}
            }
        }
    }

    pub(super) fn add_repository_members(
        &self,
        meanings: &[Meaning<'a>],
        occurrence: &mut Occurrence,
    ) {
        for member in meanings.iter().flat_map(Meaning::members) {
            if !member.def.is_external() {
                self.add_def(member.def, occurrence);
            }
        }
    }

    pub(super) fn add_def(&self, def: Def<'a>, occurrence: &mut Occurrence) {
        if def.is_external() {
            occurrence.note_outside(Outside::Library);
            return;
        }
        occurrence.entities.push(Entity::Declaration(def.unit.id, def.id));
        occurrence.entities.extend(self.row_of(def).map(Entity::Symbol));
    }
}

pub(super) fn is_member(def: Def, symbol: Option<&Symbol>) -> bool {
    // A setter is bound in no scope, so only its symbol shows that it is a member.
    def.unit.facts.scope(def.decl().scope).kind == ScopeKind::Members
        || symbol.is_some_and(|symbol| symbol.kind == SymbolKind::Property)
}

/// Whether a member answers for a name that is not its own, as an index signature does.
pub(super) fn is_catch_all(meaning: &Meaning, name: Name) -> bool {
    let mut defs = meaning.members().iter().map(|member| member.def);
    defs.any(|def| def.name() != name && is_member(def, None))
}

/// Whether a value has this type as soon as it has the type's members.
pub(super) fn is_structural(class: Def) -> bool {
    let dialect = class.unit.dialect;
    class.has_flag(Flags::STRUCTURAL)
        || (class.has_flag(Flags::INTERFACE)
            && dialect.is_some_and(|dialect| dialect.has_structural_interfaces()))
}
