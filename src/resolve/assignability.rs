//! Whether a value of one type can stand for another by its shape, as `extends` asks.
//!
//! The test is as fine as choosing a branch or an option needs, and no finer: it does not compare
//! the types of parameters, and it takes members to agree below a small depth.

use super::calls::CallSyntax;
use super::computed::{is_generic, spread_list};
use super::keys::is_lazy_keys;
use super::lookup::Miss;
use super::resolver::Resolver;
use super::types::{Bindings, Computed, Def, Ty, binding_of};
use crate::facts::{Parameter, ParameterKind};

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
    pub fn all<T>(items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> Self) -> Self {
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
            (_, Ty::Intersection(parts)) => Verdict::all(parts, |&part| {
                // The parts that need no member are satisfied if the others are.
                match this.compare(source, part, depth) {
                    Verdict::No if this.is_unrelated_and_optional(source, part) => Verdict::Yes,
                    verdict => verdict,
                }
            }),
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
        if !signature_fits(given.def, wanted.def) {
            return Verdict::No;
        }
        if wanted.def.function().is_none_or(|function| !function.generics.is_empty()) {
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
    pub(super) fn compare_part(&mut self, source: Ty<'a>, target: Ty<'a>, depth: u32) -> Verdict {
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
}

/// Whether a function needs no more arguments than `wanted` is given, and is a guard if that is.
pub(super) fn signature_fits(function: Def, wanted: Def) -> bool {
    let (Some(function), Some(wanted)) = (function.function(), wanted.function()) else {
        return true;
    };
    let count = |parameters: &[Parameter], kind| {
        parameters.iter().filter(|parameter| parameter.kind == kind).count()
    };
    let gets_enough = count(&function.parameters, ParameterKind::Required)
        <= wanted.parameters.len()
        || count(&wanted.parameters, ParameterKind::Rest) > 0;
    gets_enough && (function.guard.is_some() || wanted.guard.is_none())
}
