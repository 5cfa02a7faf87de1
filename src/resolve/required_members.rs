//! Which members a type requires, and whether a value has them.

use super::assignability::Verdict;
use super::lookup::Miss;
use super::resolver::Resolver;
use super::types::{Access, Computed, Meaning, Member, Ty};
use crate::facts::{DeclKind, Flags, Optionality};

impl<'a> Resolver<'a> {
    /// Whether `source` has the members that `target` requires, and all that both have agree.
    pub(super) fn compare_members(
        &mut self,
        source: Ty<'a>,
        target: Ty<'a>,
        depth: u32,
    ) -> Verdict {
        let mut shared = Vec::new();
        let keys = self.keys_of(target);
        let has_members = Verdict::all(&keys, |&key| {
            let Ty::Literal(_, name) = key else { return Verdict::Yes };
            match self.property(source, name) {
                Ok(meanings) => {
                    shared.push((name, meanings));
                    Verdict::Yes
                }
                Err(_) if !self.requires_member(target, name) => Verdict::Yes,
                Err(Miss::Absent) => Verdict::No,
                Err(_) if self.is_standard_value(source) => Verdict::No,
                Err(_) => Verdict::Unsure,
            }
        });
        if has_members == Verdict::No {
            return Verdict::No;
        }
        if shared.is_empty()
            && has_members == Verdict::Yes
            && self.must_share_member(source, target, &keys)
        {
            return Verdict::No;
        }
        has_members.and(Verdict::all(shared, |(name, meanings)| {
            let Ok(wanted) = self.property(target, name) else { return Verdict::Yes };
            let wanted = self.type_of_meanings(&wanted);
            if matches!(wanted, Ty::Function(_)) && depth > 0 {
                return Verdict::Yes;
            }
            let given = self.type_of_meanings(&meanings);
            // An optional member may be declared to be `undefined`.
            let given = self.map_options(given, |this, option| match option {
                Ty::Null if !this.requires_member(target, name) => Ty::NEVER,
                _ => option,
            });
            self.compare_part(given, wanted, depth)
        }))
    }

    /// Whether `target` is an object type that requires nothing, and has no member of `source`.
    pub(super) fn is_unrelated_and_optional(&mut self, source: Ty<'a>, target: Ty<'a>) -> bool {
        if !matches!(target, Ty::Instance(..) | Ty::Computed(Computed::Mapped(_)))
            || self.is_callable(target)
        {
            return false;
        }
        self.keys_of(target).into_iter().all(|key| {
            let Ty::Literal(_, name) = key else { return false };
            !self.requires_member(target, name) && self.property(source, name).is_err()
        })
    }

    /// A type whose members are all optional takes a value that has one of them, or none at all.
    fn must_share_member(&mut self, source: Ty<'a>, target: Ty<'a>, keys: &[Ty<'a>]) -> bool {
        let is_name = |key: &Ty| matches!(key, Ty::Literal(..));
        if keys.is_empty() || !keys.iter().all(is_name) || self.is_callable(target) {
            return false;
        }
        let own_keys = self.keys_of(source);
        self.is_standard_value(source) || (!own_keys.is_empty() && own_keys.iter().all(is_name))
    }

    /// Whether `value` is an object literal that lacks something for each option of `target`.
    /// It looks at no member's type, since that may depend on the overload that is being chosen.
    pub(super) fn lacks_required_member(&mut self, value: Ty<'a>, target: Ty<'a>) -> bool {
        if !value.is_plain_object() {
            return false;
        }
        let mut options = target.options().iter().filter(|&&option| option != Ty::Null);
        options.all(|&option| {
            self.keys_of(option).into_iter().any(|key| {
                let Ty::Literal(_, name) = key else { return false };
                self.find_key(value, name) == Err(Miss::Absent)
                    && self.requires_member(option, name)
            })
        })
    }

    fn is_standard_value(&self, ty: Ty<'a>) -> bool {
        match ty.widened() {
            Ty::Instance(class, _) => self.is_in_stub(class),
            other => matches!(other, Ty::Tuple(_)),
        }
    }

    /// Whether every value of `object` must have the member `name`.
    pub(super) fn requires_member(&mut self, object: Ty<'a>, name: &'a str) -> bool {
        if let Ty::Computed(&Computed::Mapped(mapped)) = object {
            return match (mapped.closure.syntax.optionality, self.source_of(mapped)) {
                (Optionality::Added, _) => false,
                (Optionality::Kept, Some(source)) => {
                    self.step(false, |this| this.requires_member(source, name))
                }
                _ => true,
            };
        }
        if let Ty::Intersection(parts) = object {
            return parts.iter().any(|&part| self.requires_member(part, name));
        }
        let Ok(meanings) = self.property(object, name) else { return false };
        let Some(&member) = meanings.iter().flat_map(Meaning::members).next() else { return true };
        if is_optional(member) {
            return false;
        }
        // A member that comes through a mapped base may have been made optional there.
        let Ty::Instance(class, bindings) = object else { return true };
        for &ancestor in self.ancestors(class) {
            if matches!(ancestor, Ty::Computed(_)) && member.owner() != Some(class) {
                let base = self.substitute(ancestor, bindings);
                if self.property(base, name).is_ok() {
                    return self.step(false, |this| this.requires_member(base, name));
                }
            }
        }
        true
    }
}

/// Only the members of types can be optional. Those of classes and literals are always there.
fn is_optional(member: Member) -> bool {
    let is_in_type = member.owner().is_some_and(|owner| owner.has_flag(Flags::STRUCTURAL));
    let is_only_declared = match member.def.decl().kind {
        DeclKind::Variable { declared, .. } => declared.is_some() && member.access != Access::Plain,
        _ => member.is_signature(),
    };
    is_in_type && is_only_declared && !member.def.has_flag(Flags::ABSTRACT)
}
