//! A request for a name or a member, and the ways in which it can fail.

use super::types::{Access, Def, Meanings, Ty};
use super::unit::Unit;
use crate::facts::{Name, NameId, Spaces};

/// A name to look up, and the namespaces to look in.
#[derive(Debug, Clone, Copy)]
pub(super) struct NameQuery<'a> {
    pub name: Name,
    pub text: &'a str,
    pub spaces: Spaces,
}

impl<'a> NameQuery<'a> {
    pub fn new(text: &'a str, spaces: Spaces) -> Self {
        Self { name: Name::of(text), text, spaces }
    }

    /// Asks for a name that is written in `unit`.
    pub fn written_in(unit: &'a Unit, id: NameId, spaces: Spaces) -> Self {
        Self { name: unit.facts.names.name(id), text: unit.facts.names.text(id), spaces }
    }

    /// Asks for the name that a declaration has.
    pub fn name_of(def: Def<'a>, spaces: Spaces) -> Self {
        Self::written_in(def.unit, def.decl().name, spaces)
    }

    /// Whether every meaning in sight counts, as for extension functions, and not only the nearest.
    pub fn wants_all_candidates(self) -> bool {
        self.spaces == Spaces::EXTENSION
    }
}

/// A member to find, and the value that it is wanted for.
#[derive(Debug, Clone, Copy)]
pub(super) struct MemberLookup<'a> {
    pub query: NameQuery<'a>,
    /// What `Self` stands for in the member.
    pub receiver: Ty<'a>,
    pub access: Access,
}

impl<'a> MemberLookup<'a> {
    /// `value.member`
    pub fn on_instance(receiver: Ty<'a>, query: NameQuery<'a>) -> Self {
        Self { query, receiver, access: Access::OnInstance }
    }

    /// `Type.member`, where `receiver` is an instance of the type.
    pub fn on_class(receiver: Ty<'a>, query: NameQuery<'a>) -> Self {
        Self { query, receiver, access: Access::OnClass }
    }
}

/// Why a member was not found, from the surest reason to the least sure.
/// Where several places were searched, the `max` of their misses is the miss of the whole search.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Miss {
    /// The whole type is known, and it has no such member.
    Absent,
    /// A library declares the whole type without the member, though another library may add it.
    Undeclared,
    /// The type has a part outside the repository, so the member must be there.
    External,
    /// The type has a part that is not known.
    Unsure,
}

pub(super) type SearchResult<'a> = Result<Meanings<'a>, Miss>;

/// The meanings, or `miss` if there are none.
pub(super) fn found_or(meanings: Meanings, miss: Miss) -> SearchResult {
    if meanings.is_empty() { Err(miss) } else { Ok(meanings) }
}
