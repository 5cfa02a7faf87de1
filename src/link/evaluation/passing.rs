//! What a function's file and its callers tell each other about its parameters.
//!
//! A file cannot read its callers, so each caller makes an offer on a topic that is the file's own.

use std::ops::Range;

use super::evaluator::Evaluator;
use super::operand::{FrameId, Operand, Passed};
use crate::facts::Expr;
use crate::link::matches::Offer;
use crate::link::shared::Inputs;
use crate::resolve::Definition;

/// The value of the offer by which a caller says that it declares a wrapper's names itself.
const REPLAYED: &str = "";
/// A caller offers at most this many of an argument's paths.
const MAX_OFFERED_PATHS: usize = 16;

impl<'i, 'a> Evaluator<'i, 'a> {
    /// The functions of the repository that a call runs, each with its arguments.
    pub fn invocations(&mut self, result: Operand<'a>) -> Vec<(Definition<'a>, FrameId)> {
        let mut invocations = Vec::new();
        let Some(call) = self.written_call(result) else { return invocations };
        for callee in self.callees(call.callee) {
            let Some(definition) = callee.definition() else { continue };
            if definition.is_function() {
                invocations.push((definition, self.frame_of_call(callee, &call)));
            } else if let Some(constructor) = self.constructor_of(definition) {
                invocations.extend(self.construction(result).map(|made| (constructor, made.frame)));
            }
        }
        invocations
    }

    /// The positions among its file's sites of those in a function that has a symbol.
    pub fn sites_of(&mut self, function: Definition<'a>) -> Range<usize> {
        match function.unit.facts.body_of(function.id) {
            Some(body) if function.row().is_some() => {
                self.inquiry.read_body(function);
                body.sites.start as usize..body.sites.end as usize
            }
            _ => 0..0,
        }
    }

    pub fn argument_for(&self, parameter: Definition<'a>, frame: FrameId) -> Option<Operand<'a>> {
        match self.passed_to(parameter, frame)? {
            &Passed::One(argument) => Some(argument),
            Passed::Rest(_) | Passed::RestNamed(_) => None,
        }
    }

    pub fn parameter_for(&self, argument: Operand<'a>, frame: FrameId) -> Option<Definition<'a>> {
        let mut bound = self.frames_from(frame).flat_map(|frame| &frame.arguments);
        bound.find(|(_, passed)| *passed == Passed::One(argument)).map(|&(parameter, _)| parameter)
    }

    /// The parameter without a type at the start of a chain such as `app.route("/")`.
    pub fn untyped_parameter(&mut self, mut chain: Operand<'a>) -> Option<Definition<'a>> {
        loop {
            chain = match *chain.expr()? {
                Expr::Call { callee, .. } => chain.sibling(callee).member_access()?.0,
                Expr::Local { decl: id, .. } => {
                    let parameter = Definition { unit: chain.unit()?, id };
                    let is_untyped =
                        parameter.is_parameter() && !self.has_own_type(parameter, chain);
                    return if is_untyped { Some(parameter) } else { None };
                }
                _ => return None,
            };
        }
    }

    /// What callers offer does not count. If it did, an offer would remove the reason for itself.
    fn has_own_type(&mut self, parameter: Definition<'a>, name: Operand<'a>) -> bool {
        let Operand::Written { unit, expr, .. } = name else { return false };
        let classes = self.inquiry.classes_of(unit, expr);
        if classes.is_standard || !classes.defined.is_empty() || !classes.external_paths.is_empty()
        {
            return true;
        }
        parameter
            .written_type()
            .is_some_and(|written| !self.paths(name.sibling(written)).is_empty())
    }

    /// Tells a parameter's file what `argument` is, since the parameter may have no type.
    pub fn offers_of_type(
        &mut self,
        parameter: Definition<'a>,
        argument: Operand<'a>,
    ) -> Vec<Offer> {
        if parameter.written_type().is_some() && self.inquiry.dialect().is_static {
            return Vec::new();
        }
        let mut depth = 1;
        for origin in self.origins(argument).into_iter().filter_map(Operand::definition) {
            for passed_on in self.offers_for(origin) {
                depth = depth.max(passed_on.depth + 1);
            }
        }
        let paths = self.paths(argument);
        paths.iter().take(MAX_OFFERED_PATHS).map(|path| offer(parameter, path, depth)).collect()
    }

    /// The paths of what callers pass to a parameter.
    pub(super) fn offered_paths(&mut self, parameter: Definition<'a>) -> Vec<String> {
        self.offers_for(parameter).into_iter().map(|offer| offer.value.clone()).collect()
    }

    pub fn offer_of_replay(&self, wrapper: Definition<'a>) -> Offer {
        offer(wrapper, REPLAYED, 1)
    }

    /// Whether any caller declares a wrapper's names itself.
    pub fn is_replayed(&mut self, wrapper: Definition<'a>) -> bool {
        !self.offers_for(wrapper).is_empty()
    }

    fn offers_for(&mut self, definition: Definition<'a>) -> Vec<&'i Offer> {
        let topic = topic_of(definition);
        self.inquiry.read(Inputs::key(&topic));
        let offers = self.inputs.offers(&topic);
        if offers.is_empty() {
            return Vec::new();
        }
        let name = name_of(definition);
        let first = offers.partition_point(|offer| offer.name < name);
        offers[first..].iter().take_while(|offer| offer.name == name).collect()
    }
}

fn offer(definition: Definition, value: &str, depth: u8) -> Offer {
    Offer { topic: topic_of(definition), name: name_of(definition), value: value.to_owned(), depth }
}

fn topic_of(definition: Definition) -> String {
    format!("callers of {}", definition.unit.path)
}

fn name_of(definition: Definition) -> String {
    definition.unit.identities().of_decl(definition.id).to_string()
}
