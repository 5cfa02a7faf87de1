//! Finding what rule files have added to other files' facts: the classes that a text can name, and
//! the members that one file gives to a class of another.

use super::lookup::{MemberLookup, Miss, NameQuery, SearchResult};
use super::resolver::Resolver;
use super::types::{Def, ExternalName, Meaning, Meanings, Members, Ty};
use super::unit::Unit;
use crate::facts::{Key, ScopeId, Spaces, loose_class_name};
use crate::text::paths::shared_folders;

impl<'a> Resolver<'a> {
    /// The class that a `text` names which is written in `scope`. Where classes need no import,
    /// one in sight comes first.
    pub(super) fn class_by_text(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        text: &'a str,
    ) -> Meanings<'a> {
        if self.dialect.has_packages {
            let in_sight = self.class_in_sight(unit, scope, text);
            if in_sight.iter().flat_map(Meaning::members).any(|member| member.def.is_class()) {
                return in_sight;
            }
        }
        self.registered_classes(unit, text)
    }

    fn class_in_sight(&mut self, unit: &'a Unit, scope: ScopeId, text: &'a str) -> Meanings<'a> {
        let query = |name| NameQuery::new(name, Spaces::VALUE_OR_TYPE);
        let mut names = text.split([':', '.', '\\']).filter(|name| !name.is_empty());
        let Some(first) = names.next() else { return Meanings::new() };
        let mut meanings = if text.starts_with(first) {
            self.name_in_sight(unit, scope, query(first))
        } else {
            self.package_member(unit, "", query(first))
        };
        for name in names {
            let owner = self.type_of_meanings(&meanings);
            meanings = self.member(owner, query(name));
        }
        meanings
    }

    /// The classes that are registered under `text`, and that lie nearest to `unit`.
    pub(super) fn registered_classes(&mut self, unit: &'a Unit, text: &str) -> Meanings<'a> {
        let mut links = self.registrations(text);
        let nearness = |link: Def| (link.unit == unit, shared_folders(&link.unit.path, &unit.path));
        let nearest = links.iter().map(|link| nearness(link.def)).max();
        links.retain(|link| Some(nearness(link.def)) == nearest);
        self.meanings_of_members(links, Spaces::VALUE_OR_TYPE)
    }

    /// The links to all the classes that are registered under `text`.
    pub(super) fn registrations(&mut self, text: &str) -> Members<'a> {
        let name = loose_class_name(text);
        let links = self.provided(Key::registered_class(&name)).iter();
        links.filter(|link| link.name_text() == name).map(|link| link.as_member()).collect()
    }

    /// A member that another file defines for `ty`, as a schema does for a model.
    pub(super) fn search_distant_members(
        &mut self,
        ty: Ty<'a>,
        lookup: MemberLookup<'a>,
    ) -> SearchResult<'a> {
        let is_standard = ty.widened().instance_class().is_some_and(|class| self.is_in_stub(class));
        if !self.rules.has_distant_members || is_standard {
            return Err(Miss::Absent);
        }
        let parts = self.provided(Key::distant_member(lookup.query.name));
        if parts.is_empty() {
            return Err(Miss::Absent);
        }
        let mut owners = Vec::new();
        for &part in self.upper_bound(ty).parts() {
            match part {
                Ty::Instance(class, _) | Ty::Super(class, _) if !self.is_in_stub(class) => {
                    owners.push(Ty::Instance(class, &[]));
                    owners.extend(self.ancestors(class));
                }
                Ty::ExternalValue(ExternalName { path: Some(_), .. }, _) => owners.push(part),
                _ => {}
            }
        }
        for owner in owners {
            let mut members = Members::new();
            for &part in parts {
                let Some(extension) = part.extension() else { continue };
                let target = self.type_of(part.unit, extension.target);
                if target.options().iter().any(|&target| self.is_same_class(target, owner)) {
                    members.extend(self.members_in(part, &[], lookup));
                }
            }
            if !members.is_empty() {
                return Ok(self.meanings_of_members(members, lookup.query.spaces));
            }
        }
        Err(Miss::Absent)
    }

    fn is_same_class(&self, first: Ty<'a>, second: Ty<'a>) -> bool {
        match (first, second) {
            (Ty::Instance(class, _), _) => second.is_instance_of(class),
            (Ty::ExternalValue(class, _), Ty::ExternalValue(other, _))
                if class.name == other.name =>
            {
                let spelled =
                    |class: &ExternalName<'a>| class.path.map(|path| self.spellings(path));
                let first = spelled(class).and_then(|paths| paths.into_iter().next());
                first.is_some_and(|path| spelled(other).is_some_and(|paths| paths.contains(&path)))
            }
            _ => false,
        }
    }
}
