//! Intersections of types that fit by their shape: `Shape & { kind: "circle" }`.

use super::computed::is_generic;
use super::keys::is_lazy_keys;
use super::lookup::MemberLookup;
use super::resolver::Resolver;
use super::types::{Meaning, Meanings, Ty, Types};

impl<'a> Resolver<'a> {
    /// An intersection of `parts`. A union among them moves to the outside, so that a test can
    /// choose among its options: `(A | B) & C` is `(A & C) | (B & C)`.
    pub(super) fn written_intersection(&mut self, parts: &[Ty<'a>]) -> Ty<'a> {
        /// With more combinations than this, the unions stay where they are.
        const MAX_COMBINATIONS: usize = 24;
        let counts = parts.iter().map(|part| part.options().len());
        let has_too_many = counts.fold(1, usize::saturating_mul) > MAX_COMBINATIONS;
        if has_too_many || !self.dialect.has_computed_types {
            return self.intersection(parts);
        }
        let mut combinations = vec![Types::new()];
        for part in parts {
            let mut longer = Vec::new();
            for combination in &combinations {
                for option in part.options() {
                    let mut combination = combination.clone();
                    combination.extend_from_slice(option.parts());
                    longer.push(combination);
                }
            }
            combinations = longer;
        }
        if combinations.len() > 1 {
            combinations.retain(|parts| !self.have_rival_discriminants(parts));
        }
        let options: Types =
            combinations.iter().map(|parts| self.reduced_intersection(parts)).collect();
        self.union_or_never(&options)
    }

    /// A field that several parts of an intersection declare has all of their types.
    pub(super) fn intersect_member(
        &mut self,
        found: Meanings<'a>,
        later_parts: &[Ty<'a>],
        lookup: MemberLookup<'a>,
    ) -> Meanings<'a> {
        let [Meaning::Declared(mut field)] = found[..] else { return found };
        if !field.def.is_variable() {
            return found;
        }
        let mut others = Meanings::new();
        for &part in later_parts {
            if let Some(Ok(meanings)) = self.compute(|this| this.search_declared(part, lookup))
                && let [only] = meanings[..]
            {
                others.push(only);
            }
        }
        if others.is_empty() {
            return found;
        }
        let mut types = Types::new();
        for &meaning in found.iter().chain(&others) {
            types.push(self.type_of_meaning(meaning));
            // A member that a mapped type makes up gives way to one that is written somewhere.
            if let Meaning::Declared(other) = meaning
                && field.def.name_text() == self.dialect.index_signature
            {
                field = other;
            }
        }
        types.retain(|ty| ty.is_known());
        if types.is_empty() {
            return Meaning::Declared(field).alone();
        }
        types.dedup();
        let ty = self.written_intersection(&types);
        // The compiler would reject a type that no value has, so one of its parts was misread.
        if ty.is_known() { self.retyped(field, ty).alone() } else { found }
    }

    /// Whether two parts give one member different constants, as in `Square & { kind: "circle" }`.
    fn have_rival_discriminants(&mut self, parts: &[Ty<'a>]) -> bool {
        /// A part with more members than this is not there to choose an option.
        const MAX_MEMBERS: usize = 3;
        for &part in parts {
            let Ty::Instance(class, _) = part else { continue };
            if class.decl().symbol.is_some() || class.own_members().count() > MAX_MEMBERS {
                continue;
            }
            for member in class.own_members() {
                let Some(constant) = self.constants_of(part, member.name_text()) else { continue };
                let is_rival = |other: Ty<'a>| {
                    !other.options().iter().any(|option| constant.options().contains(option))
                };
                let mut others = parts.iter().filter(|&&other| other != part);
                if others.any(|&other| {
                    self.constants_of(other, member.name_text()).is_some_and(is_rival)
                }) {
                    return true;
                }
            }
        }
        false
    }

    /// The type of the member `name`, if it is a constant or a choice of constants.
    fn constants_of(&mut self, object: Ty<'a>, name: &'a str) -> Option<Ty<'a>> {
        let meanings = self.compute(|this| this.property(object, name))?.ok()?;
        let ty = self.type_of_meanings(&meanings);
        let are_constants = ty.options().iter().all(|option| matches!(option, Ty::Literal(..)));
        if are_constants && ty != Ty::NEVER && !is_generic(object) { Some(ty) } else { None }
    }

    /// An intersection without repeated parts, or `never` if no value can have them all.
    fn reduced_intersection(&mut self, parts: &[Ty<'a>]) -> Ty<'a> {
        // `"id" & keyof Cart` is that constant, if it is a key at all.
        if let &[constant @ Ty::Literal(..), keys] | &[keys, constant @ Ty::Literal(..)] = parts
            && is_lazy_keys(keys)
            && !is_generic(keys)
        {
            let is_key = self.assignability(constant, keys).is_possible();
            return if is_key { constant } else { Ty::NEVER };
        }
        let mut kept = Types::new();
        for &part in parts {
            let mut is_implied = false;
            for other in &mut kept {
                if part == *other || part == other.widened() {
                    is_implied = true;
                } else if part.widened() == *other {
                    *other = part;
                    is_implied = true;
                } else if self.are_disjoint(part, *other) || self.are_disjoint(*other, part) {
                    return Ty::NEVER;
                }
            }
            if !is_implied {
                kept.push(part);
            }
        }
        self.intersection(&kept)
    }

    fn are_disjoint(&self, left: Ty<'a>, right: Ty<'a>) -> bool {
        match (left, right) {
            (Ty::Null, Ty::Instance(..) | Ty::Literal(..) | Ty::Tuple(_) | Ty::Function(_)) => true,
            (Ty::Literal(..), Ty::Literal(..)) => true,
            _ => {
                let is_listed = |ty| self.is_primitive(ty) && !self.is_unlisted_strings(ty);
                is_listed(left) && is_listed(right)
            }
        }
    }
}
