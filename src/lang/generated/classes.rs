//! The classes of one file, as places to add members to.

use rustc_hash::FxHashMap;

use crate::facts::{DeclId, DeclKind, Facts, ScopeId, SymbolId};

#[derive(Debug, Clone, Copy)]
pub struct ClassPlace {
    pub symbol: SymbolId,
    pub class: DeclId,
    /// The extension that holds the members, where a class can be declared in several parts.
    pub part: Option<DeclId>,
    pub members: ScopeId,
}

/// The classes of a file that have symbols.
pub fn class_places(facts: &Facts) -> FxHashMap<SymbolId, ClassPlace> {
    let mut places = FxHashMap::default();
    for (id, decl) in facts.decl_ids().zip(&facts.decls) {
        match (&decl.kind, decl.symbol) {
            (DeclKind::Class(class), Some(symbol)) => {
                let place = ClassPlace { symbol, class: id, part: None, members: class.members };
                places.insert(symbol, place);
            }
            (DeclKind::Extension(extension), _) => {
                let owner = facts.scope(extension.members).owner;
                if let Some(place) = owner.and_then(|owner| places.get_mut(&owner))
                    && place.part.is_none()
                    && facts.decl(place.class).name == decl.name
                {
                    place.part = Some(id);
                    place.members = extension.members;
                }
            }
            _ => {}
        }
    }
    places
}
