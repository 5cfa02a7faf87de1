//! Calls: their arguments, what a function of the repository returns, and how an object is made.

use super::datum::Datum;
use super::evaluator::Evaluator;
use super::operand::{Call, Frame, FrameId, Operand, Operands, Passed};
use crate::facts::{Expr, Flags, Label, ParameterKind, SiteKind, Value};
use crate::resolve::{Definition, Referent};

/// A function with more `return`s than this is not followed.
const MAX_RETURNS: usize = 8;
/// A constructor is followed through this many bases.
const MAX_BASE_CONSTRUCTORS: usize = 4;

/// How an object was made.
pub(super) struct Construction<'a> {
    /// Its class, if that is the repository's.
    pub class: Option<Definition<'a>>,
    /// What its constructors were passed.
    pub frame: FrameId,
    /// The call that leaves the repository's constructors, such as `super().__init__(prefix=path)`.
    pub innermost_call: Call<'a>,
}

impl<'a> Evaluator<'_, 'a> {
    /// The call that an operand is.
    pub fn written_call(&mut self, operand: Operand<'a>) -> Option<Call<'a>> {
        let Operand::Written { unit, expr, .. } = operand else { return None };
        if let Some(Value::Choice(options)) = operand.value()
            && let [only] = options[..]
        {
            return self.written_call(operand.sibling(only));
        }
        let (callee, arguments) = match *unit.facts.expr(expr) {
            Expr::Call { callee, ref arguments, .. } => (operand.sibling(callee), arguments),
            Expr::FirstKnown(first, _) => return self.written_call(operand.sibling(first)),
            _ => return None,
        };
        let mut call = Call::without_arguments(operand, callee);
        for argument in arguments {
            let value = operand.sibling(argument.value);
            match argument.label {
                // After an unknown spread, an argument's position is not known.
                Label::Positional if call.is_open => {}
                Label::Positional | Label::Trailing => call.positional.push(value),
                Label::Named(name) => call.named.push((unit.facts.names.text(name).into(), value)),
                Label::Spread => match self.evaluate(without_spread(value)) {
                    Datum::List(items) => call.positional.extend(items),
                    Datum::Record(entries) => call.named.extend(entries),
                    _ => call.is_open = true,
                },
            }
        }
        Some(call)
    }

    /// Like `written_call`, but a bare annotation counts as a call without arguments.
    pub fn as_call(&mut self, operand: Operand<'a>) -> Call<'a> {
        self.written_call(operand).unwrap_or_else(|| Call::without_arguments(operand, operand))
    }

    /// The call that has made a value.
    pub fn call(&mut self, operand: Operand<'a>) -> Option<Call<'a>> {
        let made_by = self.origins(operand).into_iter().find(|origin| origin.is_call())?;
        self.written_call(made_by)
    }

    /// The call that has made a value, or else the object that the value is a member of.
    pub fn maker(&mut self, operand: Operand<'a>) -> Option<Call<'a>> {
        if let Some(call) = self.call(operand) {
            return Some(call);
        }
        let trail = self.trail(operand);
        let (object, _) = trail.visited.iter().rev().find_map(|passed| passed.member_access())?;
        self.call(object)
    }

    /// The functions and classes of the repository that a callee may be.
    pub fn callees(&mut self, callee: Operand<'a>) -> Vec<Operand<'a>> {
        if self.is_library_method(callee) {
            return Vec::new();
        }
        let is_callable = |origin: &Operand| {
            origin.definition().is_some_and(|found| found.is_function() || found.is_class())
        };
        self.origins(callee).into_iter().filter(is_callable).collect()
    }

    /// Whether the resolver finds a method only in a library. Its receiver then need not be
    /// followed, which in `app = app.route(…)` would lead back to the call.
    fn is_library_method(&mut self, callee: Operand<'a>) -> bool {
        let Operand::Written { unit, expr, .. } = callee else { return false };
        callee.member_access().is_some()
            && self.inquiry.dialect().is_static
            && self.inquiry.referents(unit, expr)[..] == [Referent::External]
    }

    /// What a call returns, if it runs a function of the repository.
    pub(super) fn returned_by(&mut self, result: Operand<'a>) -> Operands<'a> {
        let mut returned = Operands::new();
        let Some(&Expr::Call { callee, constructs: false, .. }) = result.expr() else {
            return returned;
        };
        let callee = result.sibling(callee);
        for function in self.callees(callee) {
            if let Some(definition) = function.definition().filter(|found| found.is_function())
                && let Some(call) = self.written_call(result)
            {
                let frame = self.frame_of_call(function, &call);
                returned.extend(self.returns_of(definition, frame));
            }
        }
        if returned.is_empty() {
            returned.extend(self.passed_through(result, callee));
        }
        returned
    }

    pub(super) fn returns_of(&mut self, function: Definition<'a>, frame: FrameId) -> Operands<'a> {
        self.inquiry.read_value(function);
        let unit = function.unit;
        match unit.facts.body_of(function.id) {
            Some(body) if body.returns.len() <= MAX_RETURNS => {
                body.returns.iter().map(|&expr| Operand::Written { unit, expr, frame }).collect()
            }
            _ => Operands::new(),
        }
    }

    /// The frame in which the parameters of `function` hold the arguments of `call`.
    pub fn frame_of_call(&mut self, function: Operand<'a>, call: &Call<'a>) -> FrameId {
        let arguments = match function.definition() {
            Some(definition) => self.bind_arguments(definition, call),
            None => Vec::new(),
        };
        let outer = function.frame();
        self.add_frame(Frame { outer, receiver: None, call: Some(call.result), arguments })
    }

    fn bind_arguments(
        &mut self,
        function: Definition<'a>,
        call: &Call<'a>,
    ) -> Vec<(Definition<'a>, Passed<'a>)> {
        self.inquiry.read_value(function);
        let facts = &function.unit.facts;
        let mut bound = Vec::new();
        let Some((signature, body)) = function.function().zip(facts.body_of(function.id)) else {
            return bound;
        };
        let mut positional = call.positional.iter().copied();
        if self.passes_receiver_first(function, call) {
            positional.next();
        }
        let mut named = call.named.clone();
        for (parameter, variable) in signature.parameters.iter().zip(&body.parameters) {
            let name = facts.names.text(parameter.name);
            let passed = match parameter.kind {
                ParameterKind::Rest | ParameterKind::RestNamed if call.is_open => {
                    Passed::One(self.unknown())
                }
                ParameterKind::Rest => Passed::Rest(positional.by_ref().collect()),
                ParameterKind::RestNamed => Passed::RestNamed(std::mem::take(&mut named)),
                ParameterKind::Required | ParameterKind::Optional => {
                    named.retain(|(other, _)| other != name);
                    let default =
                        variable.default.map(|expr| Operand::from(function).sibling(expr));
                    let fallback = if call.is_open { self.unknown() } else { self.absent() };
                    let given = call.keyword(name).or_else(|| positional.next());
                    Passed::One(given.or(default).unwrap_or(fallback))
                }
            };
            if let Some(id) = variable.decl {
                bound.push((function.sibling(id), passed));
            }
        }
        bound
    }

    /// Whether a method is called on its class, as in `Base.__init__(self, prefix)`.
    fn passes_receiver_first(&mut self, method: Definition<'a>, call: &Call<'a>) -> bool {
        let Some(receiver) = call.receiver else { return false };
        let is_named =
            call.callee.member_access().is_some_and(|(_, name)| name == method.name_text());
        is_named
            && method.has_flag(Flags::TAKES_RECEIVER)
            && matches!(self.evaluate(receiver), Datum::Symbol(class) if class.is_class())
    }

    /// `None` if the operand is not a call.
    pub(super) fn construction(&mut self, object: Operand<'a>) -> Option<Construction<'a>> {
        let mut call = self.written_call(object)?;
        let class = self.constructed_class(&call);
        let mut frame = self.add_frame(Frame { receiver: Some(object), ..Frame::EMPTY });
        let mut constructor = class.and_then(|class| self.constructor_of(class));
        for _ in 0..MAX_BASE_CONSTRUCTORS {
            let Some(definition) = constructor else { break };
            frame = self.frame_of_call(Operand::Defined { definition, frame }, &call);
            let Some(inner) = self.call_of_base_constructor(definition, frame) else {
                // The repository's constructor has taken the arguments.
                call.positional.clear();
                call.named.clear();
                break;
            };
            call = inner;
            let base = self.callees(call.callee).first().and_then(|base| base.definition());
            constructor = match base {
                Some(class) if class.is_class() => self.constructor_of(class),
                other => other,
            };
        }
        Some(Construction { class, frame, innermost_call: call })
    }

    fn constructed_class(&mut self, call: &Call<'a>) -> Option<Definition<'a>> {
        let named = match call.callee.member_access() {
            Some((class, "new")) => class,
            _ => call.callee,
        };
        let mut definitions = self.callees(named).into_iter().filter_map(Operand::definition);
        definitions.find(|definition| definition.is_class())
    }

    pub(super) fn constructor_of(&mut self, class: Definition<'a>) -> Option<Definition<'a>> {
        let name = self.inquiry.dialect().constructor;
        let member = self.member(Operand::from(class), name).pop()?;
        member.definition().filter(|constructor| constructor.is_function())
    }

    fn call_of_base_constructor(
        &mut self,
        constructor: Definition<'a>,
        frame: FrameId,
    ) -> Option<Call<'a>> {
        self.inquiry.read_body(constructor);
        let unit = constructor.unit;
        let range = unit.facts.body_of(constructor.id)?.sites.clone();
        let sites = &unit.facts.sites[range.start as usize..range.end as usize];
        let site = [constructor.name_text(), "super"].into_iter().find_map(|name| {
            let mut calls = sites.iter().filter(|site| site.kind == SiteKind::Call);
            calls.find(|site| unit.facts.names.text(site.name) == name)
        })?;
        self.written_call(Operand::Written { unit, expr: site.expr, frame })
    }
}

fn without_spread(argument: Operand) -> Operand {
    match argument.value() {
        Some(&Value::Spread(inner)) => argument.sibling(inner),
        _ => argument,
    }
}
