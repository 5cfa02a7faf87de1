//! Whether a value of one type can stand for another by its shape, as `extends` asks.
//!
//! The test is as fine as choosing a branch or an option needs, and no finer: it does not compare
//! the types of parameters, and it takes members to agree below a small depth.

use super::calls::CallSyntax;
use super::computed::{is_generic, spread_list};
use super::keys::is_lazy_keys;
use super::lookup::Miss;
use super::resolver::Resolver;
use super::types::{Bindings, Computed, Def, Meaning, Ty, binding_of};
use crate::facts::{Flags, Optionality, ParameterKind};

/// Members, items and results that are nested more deeply than this are taken to agree.
const MAX_COMPARED_DEPTH: u32 = 3;

/// An answer, from the most negative to the most positive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    No,
    /// It depends on a type parameter that is not bound yet.
    Open,
    /// It depends on something that is not known.
    Unsure,
    Yes,
}

impl Verdict {
    pub fn and(self, other: Self) -> Self {
        self.min(other)
    }

    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Open, Self::Unsure) | (Self::Unsure, Self::Open) => Self::Open,
            _ => self.max(other),
        }
    }

    pub fn is_possible(self) -> bool {
        self != Self::No
    }

    /// Whether `test` holds for all of `items`. It stops at the first `No`.
    fn all<T>(items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> Self) -> Self {
        let mut verdict = Self::Yes;
        for item in items {
            verdict = verdict.and(test(item));
            if verdict == Self::No {
                break;
            }
        }
        verdict
    }

    /// Whether `test` holds for any of `items`. It stops at the first `Yes`.
    fn any<T>(items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> Self) -> Self {
        let mut verdict = Self::No;
        for item in items {
            verdict = verdict.or(test(item));
            if verdict == Self::Yes {
                break;
            }
        }
        verdict
    }
}

impl From<bool> for Verdict {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn assignability(&mut self, source: Ty<'a>, target: Ty<'a>) -> Verdict {
        self.compare(source, target, 0)
    }

    fn compare(&mut self, source: Ty<'a>, target: Ty<'a>, depth: u32) -> Verdict {
        if target == Ty::Unknown || source == target || depth > MAX_COMPARED_DEPTH {
            return Verdict::Yes;
        }
        if let (Ty::Literal(..), Ty::Literal(..)) = (source, target) {
            return Verdict::No;
        }
        let verdict = self.compute(|this| match (source, target) {
            (Ty::Unknown, _) if is_generic(target) => Verdict::Open,
            (Ty::Unknown, _) => Verdict::Unsure,
            (Ty::Union(options), _) => {
                Verdict::all(options, |&option| this.compare(option, target, depth))
            }
            (_, Ty::Intersection(parts)) => {
                Verdict::all(parts, |&part| this.compare(source, part, depth))
            }
            (Ty::Parameter(_) | Ty::Computed(_), _) if is_generic(source) => {
                this.compare_generic(source, target, depth)
            }
            _ if is_lazy_keys(source) => {
                let keys = this.list_keys(source);
                Verdict::all(keys, |key| this.compare(key, target, depth))
            }
            (_, Ty::Union(options)) => Verdict::any(options, |&option| match option {
                Ty::Unknown => Verdict::Unsure,
                _ => this.compare(source, option, depth),
            }),
            _ if is_generic(target) => Verdict::Open,
            _ => this.compare_simple(source, target, depth),
        });
        verdict.unwrap_or(Verdict::Unsure)
    }

    /// What holds for a type parameter's bound holds for whatever it turns out to be.
    fn compare_generic(&mut self, source: Ty<'a>, target: Ty<'a>, depth: u32) -> Verdict {
        if target.options().contains(&source) {
            return Verdict::Yes;
        }
        let bound = self.constraint(source);
        let holds = bound != source && self.compare(bound, target, depth) == Verdict::Yes;
        if holds { Verdict::Yes } else { Verdict::Open }
    }

    /// Compares two types of which neither is a union or generic.
    fn compare_simple(&mut self, source: Ty<'a>, target: Ty<'a>, depth: u32) -> Verdict {
        match (source, target) {
            (Ty::Null, _) => Verdict::No,
            (_, Ty::Null) => Verdict::No,
            (Ty::ExternalValue(..), Ty::ExternalValue(..)) if self.is_a(source, target) => {
                Verdict::Yes
            }
            (Ty::ExternalValue(..) | Ty::ExternalName(_), _) => Verdict::Unsure,
            (_, Ty::ExternalValue(..)) => self.compare_with_external(source, target),
            (Ty::Literal(_, name), Ty::Computed(&Computed::KeyOf(object))) => {
                match self.find_key(object, name) {
                    Ok(()) => Verdict::Yes,
                    Err(Miss::Absent) => Verdict::No,
                    Err(_) => Verdict::Unsure,
                }
            }
            (_, Ty::Computed(&Computed::KeyOf(object))) => {
                let keys = self.keys_of(object);
                Verdict::any(keys, |key| self.compare(source, key, depth))
            }
            (_, Ty::Computed(&Computed::FilteredKeys(filter))) => {
                self.is_filtered_key(source, filter)
            }
            (_, Ty::Literal(&class, _)) if self.is_unlisted_strings(source) => {
                self.compare(source, class, depth).and(Verdict::Unsure)
            }
            (Ty::Intersection(parts), Ty::Literal(..) | Ty::Tuple(_) | Ty::Class(_)) => {
                Verdict::any(parts, |&part| self.compare(part, target, depth))
            }
            (_, Ty::Literal(..)) => Verdict::No,
            _ if self.is_unlisted_strings(target) => {
                let string = self.standard_instance(self.dialect.string_class, &[]);
                self.compare(source, string, depth).and(Verdict::Unsure)
            }
            (Ty::Class(&instance), Ty::Class(&wanted)) => self.compare(instance, wanted, depth),
            (Ty::Tuple(items), Ty::Tuple(wanted)) => self.compare_tuples(items, wanted, depth),
            (_, Ty::Tuple(_) | Ty::Class(_)) => Verdict::No,
            (_, Ty::Function(_)) => self.compare_calls(source, target, CallSyntax::Plain, depth),
            (_, Ty::Instance(class, arguments)) => {
                self.compare_with_instance(source, class, arguments, depth)
            }
            (_, Ty::Computed(Computed::Mapped(_))) if self.is_primitive(source) => Verdict::No,
            (_, Ty::Computed(Computed::Mapped(_))) => self.compare_members(source, target, depth),
            _ => Verdict::Unsure,
        }
    }

    /// An external type is taken to be a class, which only its subclasses fit.
    fn compare_with_external(&mut self, source: Ty<'a>, target: Ty<'a>) -> Verdict {
        Verdict::any(source.parts(), |&part| match part {
            Ty::Instance(..) if self.is_a(part, target) => Verdict::Yes,
            Ty::Instance(class, _) => {
                let is_external = |base: &Ty| base.is_unknown_or_external();
                let has_external_base = self.ancestors(class).iter().any(is_external);
                if has_external_base { Verdict::Unsure } else { Verdict::No }
            }
            _ if part.is_unknown_or_external() => Verdict::Unsure,
            _ => Verdict::No,
        })
    }

    fn compare_tuples(&mut self, items: &[Ty<'a>], wanted: &[Ty<'a>], depth: u32) -> Verdict {
        let count_fixed =
            |items: &[Ty]| items.iter().filter(|&&item| spread_list(item).is_none()).count();
        let takes_more = count_fixed(wanted) < wanted.len();
        let has_right_length = if takes_more {
            count_fixed(items) >= count_fixed(wanted)
        } else {
            items.len() == wanted.len() && count_fixed(items) == items.len()
        };
        if !has_right_length {
            return Verdict::No;
        }
        let leading = wanted.iter().take_while(|&&item| spread_list(item).is_none());
        // `[T] extends [U]` only turns off distribution, so the items are no deeper.
        Verdict::all(items.iter().zip(leading), |(&item, &wanted)| {
            self.compare(item, wanted, depth)
        })
    }

    fn compare_calls(
        &mut self,
        source: Ty<'a>,
        target: Ty<'a>,
        syntax: CallSyntax,
        depth: u32,
    ) -> Verdict {
        let Some(wanted) = self.last_signature(target, syntax) else { return Verdict::Yes };
        let is_class = matches!(source, Ty::Class(_));
        match syntax {
            CallSyntax::Construct if self.callables(source, syntax).is_empty() => {
                return Verdict::No;
            }
            CallSyntax::Construct => return Verdict::from(!matches!(source, Ty::Function(_))),
            CallSyntax::Plain if is_class => return Verdict::No,
            CallSyntax::Plain => {}
        }
        let Some(given) = self.last_signature(source, syntax) else { return Verdict::No };
        let Some((function, wanted_function)) = given.def.function().zip(wanted.def.function())
        else {
            return Verdict::Unsure;
        };
        let kinds = function.parameters.iter().map(|parameter| parameter.kind);
        let required = kinds.filter(|&kind| kind == ParameterKind::Required).count();
        let passed = &wanted_function.parameters;
        let passes_any = passed.iter().any(|parameter| parameter.kind == ParameterKind::Rest);
        if required > passed.len() && !passes_any {
            return Verdict::No;
        }
        if !wanted_function.generics.is_empty() {
            return Verdict::Unsure;
        }
        let wanted_result = self.result_of(target);
        if !wanted_result.is_known() {
            return Verdict::Yes;
        }
        let result = self.result_of(source);
        self.compare_part(result, wanted_result, depth)
    }

    /// Compares a member, an argument or a result. An unknown one is most often `any`.
    fn compare_part(&mut self, source: Ty<'a>, target: Ty<'a>, depth: u32) -> Verdict {
        if source == Ty::Unknown && !is_generic(target) {
            return Verdict::Yes;
        }
        self.compare(source, target, depth + 1)
    }

    fn compare_with_instance(
        &mut self,
        source: Ty<'a>,
        class: Def<'a>,
        wanted: Bindings<'a>,
        depth: u32,
    ) -> Verdict {
        if self.is_root_class(class) {
            return Verdict::from(!self.is_primitive(source));
        }
        let is_named = class.decl().symbol.is_some();
        if is_named && let Some(arguments) = self.upcast(source, class) {
            return Verdict::all(wanted, |&(parameter, wanted)| {
                let argument = binding_of(arguments, parameter).unwrap_or(Ty::Unknown);
                self.compare_part(argument, wanted, depth)
            });
        }
        let target = Ty::Instance(class, wanted);
        let is_callable = self.is_callable(target);
        // The stub does not list all the members of its types, so they are compared by name.
        if is_named && self.is_in_stub(class) && !is_callable {
            return self.compare_with_external(source, target);
        }
        if self.is_in_stub(class) && is_callable && matches!(source, Ty::Class(_)) {
            return Verdict::Yes;
        }
        let signatures = Verdict::all([CallSyntax::Plain, CallSyntax::Construct], |syntax| {
            self.compare_calls(source, target, syntax, depth)
        });
        if signatures == Verdict::No {
            return signatures;
        }
        signatures.and(self.compare_members(source, target, depth))
    }

    /// Whether `source` has the members that `target` requires, and all that both have agree.
    fn compare_members(&mut self, source: Ty<'a>, target: Ty<'a>, depth: u32) -> Verdict {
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
        // A type whose members are all optional takes no string or number.
        if has_members == Verdict::No
            || (shared.is_empty() && !keys.is_empty() && self.is_primitive(source))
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
        let Some(&member) = meanings.iter().flat_map(Meaning::members).next() else { return false };
        let is_in_class = member.owner().is_some_and(|owner| !owner.has_flag(Flags::STRUCTURAL));
        if !is_in_class && !member.def.has_flag(Flags::ABSTRACT) {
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
