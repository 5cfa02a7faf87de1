//! Which of several functions a call means.
//!
//! In a static dialect each argument costs something to pass (`argument_costs`), and the cheapest
//! function wins. Two that cost the same leave the call unknown, unless one only repeats the other.
//! In any other dialect, the function that the arguments fit best wins.

use itertools::Itertools;

use super::arguments::{Arguments, bind_arguments};
use super::generics::may_mention_type_parameters;
use super::resolver::Resolver;
use super::types::{Def, Member, Members, Ty, Types};
use crate::facts::{ExprId, Flags};

impl<'a> Resolver<'a> {
    /// The overload that the arguments select. `None` if that cannot be told.
    pub(super) fn choose_overload(
        &mut self,
        overloads: &[Member<'a>],
        arguments: Arguments<'a>,
    ) -> Option<Member<'a>> {
        if self.dialect.is_static {
            return self.choose_cheapest(overloads, arguments);
        }
        if let [only] = overloads {
            return Some(*only);
        }
        let is_signature = |overload: &Member| overload.is_signature();
        if !overloads.iter().any(is_signature) {
            return self.choose_best_fit(overloads, arguments);
        }
        // The signatures of one function are tried in order, and its body takes what none does.
        let first_fitting = self.first_fitting_signature(overloads, arguments);
        first_fitting.map(|index| overloads[index]).or(overloads.last().copied())
    }

    /// Each lambda and key among the arguments asks this again, so the answer is kept.
    fn first_fitting_signature(
        &mut self,
        overloads: &[Member<'a>],
        arguments: Arguments<'a>,
    ) -> Option<usize> {
        let first = overloads.first()?;
        let key = (arguments.list.as_ptr_range(), first.def, overloads.len());
        let can_memoise = self.dialect.has_computed_types;
        if can_memoise && let Some(&known) = self.memo.chosen_signatures.get(&key) {
            return known;
        }
        // The types of the arguments may depend on the choice, so their number is tried first.
        let takes_that_many = |overload: &Member| {
            let function = overload.def.function().filter(|_| overload.is_signature());
            function.is_some_and(|function| bind_arguments(*overload, function, arguments).fits)
        };
        if can_memoise && let Ok(only) = overloads.iter().positions(takes_that_many).exactly_one() {
            return Some(only);
        }
        let cutoffs_before = self.cutoffs;
        let index = overloads.iter().position(|&overload| {
            overload.is_signature() && self.fit_score(overload, arguments).is_some()
        });
        if can_memoise && cutoffs_before == self.cutoffs {
            self.memo.chosen_signatures.insert(key, index);
        }
        index
    }

    /// The one of several separate functions that the arguments fit better than any other.
    fn choose_best_fit(
        &mut self,
        functions: &[Member<'a>],
        arguments: Arguments<'a>,
    ) -> Option<Member<'a>> {
        let mut best_score = None;
        let mut sole_best = None;
        for &function in functions {
            let score = self.fit_score(function, arguments);
            if score > best_score {
                best_score = score;
                sole_best = Some(function);
            } else if score == best_score {
                sole_best = None;
            }
        }
        sole_best
    }

    /// How well the arguments fit a function: `None` if they cannot, and 0 if nothing tells.
    pub(super) fn fit_score(
        &mut self,
        member: Member<'a>,
        arguments: Arguments<'a>,
    ) -> Option<u32> {
        let bound = bind_arguments(member, member.def.function()?, arguments);
        if !bound.fits {
            return None;
        }
        let mut score = 0;
        for (argument, declared) in arguments.list.iter().zip(bound.declared_types) {
            let Some(declared) = declared else { continue };
            if declared == ExprId::UNKNOWN {
                continue;
            }
            let parameter = self.type_of(member.def.unit, declared);
            let value = self.type_of(arguments.unit, argument.value);
            score += self.fit(parameter, value)? as u32;
            if self.dialect.has_computed_types && self.lacks_required_member(value, parameter) {
                return None;
            }
        }
        Some(score)
    }

    fn choose_cheapest(
        &mut self,
        overloads: &[Member<'a>],
        arguments: Arguments<'a>,
    ) -> Option<Member<'a>> {
        let cheapest = self.cheapest_overloads(overloads, arguments);
        let (&first, others) = cheapest.split_first()?;
        let repeats_first = |other: &Member<'a>| {
            // Two files that define the same free function are not built together.
            let is_rival_definition = other.def.unit != first.def.unit
                && !first.def.has_flag(Flags::PROTOTYPE)
                && other.bindings.is_empty();
            // Types do not say whether a value is constant or temporary, which would decide here.
            let differs_in_qualifiers = [Flags::CONST_RECEIVER, Flags::TAKES_RVALUE]
                .into_iter()
                .any(|flag| other.def.has_flag(flag) != first.def.has_flag(flag));
            !is_rival_definition
                && !differs_in_qualifiers
                && self.have_same_parameters(first.def, other.def)
        };
        others.iter().all(repeats_first).then_some(first)
    }

    /// A prototype stands for its definition here, since it has the default arguments.
    fn cheapest_overloads(
        &mut self,
        overloads: &[Member<'a>],
        arguments: Arguments<'a>,
    ) -> Members<'a> {
        let declared = self.without_announced_definitions(overloads);
        let mut fitting = declared.clone();
        fitting.retain(|member| {
            let function = member.def.function();
            function.is_some_and(|function| bind_arguments(*member, function, arguments).fits)
        });
        match (&fitting[..], &declared[..]) {
            ([_], _) => return fitting,
            // A call of the only function is still a call of it if the arguments are wrong.
            ([], &[only]) if !self.may_have_external_overloads(only) => return declared,
            _ => {}
        }
        let mut min_cost = u32::MAX;
        let mut cheapest = Members::new();
        for member in fitting {
            let Some(cost) = self.call_cost(member, arguments) else { continue };
            if cost < min_cost {
                min_cost = cost;
                cheapest.clear();
            }
            if cost == min_cost {
                cheapest.push(member);
            }
        }
        cheapest
    }

    /// What a call returns whichever of its cheapest functions it means, if they agree.
    pub(super) fn result_common_to_cheapest(
        &mut self,
        overloads: &[Member<'a>],
        arguments: Arguments<'a>,
    ) -> Ty<'a> {
        let mut results = Types::new();
        for member in self.cheapest_overloads(overloads, arguments) {
            results.push(self.call(Ty::Function(self.alloc_slice(&[member])), arguments));
        }
        match results.first() {
            Some(&first) if results.iter().all(|&result| result == first) => first,
            _ => Ty::Unknown,
        }
    }

    /// The one function that a name means when it is not called. `None` if it has overloads.
    pub(super) fn sole_function(&mut self, overloads: &[Member<'a>]) -> Option<Member<'a>> {
        let declared = self.without_announced_definitions(overloads);
        let (&first, others) = declared.split_first()?;
        let definition = self.definitions_of(first, overloads).first().copied();
        if !others.iter().all(|other| self.have_same_parameters(first.def, other.def)) {
            return None;
        }
        Some(definition.unwrap_or(first))
    }

    /// Whether the receiver may have an external function of the same name, which a call fits.
    fn may_have_external_overloads(&mut self, member: Member<'a>) -> bool {
        let Some(receiver) = member.receiver() else { return false };
        let Ty::Instance(class, _) = self.upper_bound(receiver) else { return true };
        if member.def.is_extension_function() {
            return true;
        }
        !member.def.is_external() && (class.is_external() || self.has_external_base(class))
    }

    /// Whether nothing that is known of their parameters tells `function` from `original`, which
    /// it may override, repeat or define. Only `original` may have type parameters in their place.
    pub(super) fn have_same_parameters(&mut self, function: Def<'a>, original: Def<'a>) -> bool {
        let (Some(signature), Some(original_signature)) =
            (function.function(), original.function())
        else {
            return false;
        };
        if signature.parameters.len() != original_signature.parameters.len() {
            return false;
        }
        let mut pairs = signature.parameters.iter().zip(&original_signature.parameters);
        pairs.all(|(parameter, original_parameter)| {
            let label = function.unit.facts.names.name(parameter.name);
            let original_label = original.unit.facts.names.name(original_parameter.name);
            let ty = self.type_of(function.unit, parameter.declared);
            let original_type = self.type_of(original.unit, original_parameter.declared);
            may_be_same_parameter_type(ty, original_type)
                && (label == original_label || !self.dialect.requires_labels)
        })
    }
}

fn may_be_same_parameter_type<'a>(ty: Ty<'a>, original: Ty<'a>) -> bool {
    if let (Ty::Instance(class, _), Ty::Instance(original_class, _)) = (ty, original)
        && class != original_class
    {
        return false;
    }
    ty == original
        || !ty.is_known()
        || !original.is_known()
        || may_mention_type_parameters(original)
}
