//! Follows a value back to where it comes from.

use smallvec::smallvec;

use super::datum::Datum;
use super::evaluator::Evaluator;
use super::operand::{Frame, FrameId, Operand, Operands, Passed};
use crate::facts::{DeclId, DeclKind, Expr, ExprId, Flags, ScopeKind, Value};
use crate::resolve::{Definition, Referent};

/// A value with more origins than this tells nothing.
const MAX_ORIGINS: usize = 32;
/// A value is followed through at most this many names and expressions.
pub(super) const MAX_TRAIL: usize = 200;

/// The members that languages lower `await`, `with` and the like to. They give their operand.
const TRANSPARENT_MEMBERS: [&str; 10] = [
    "__await__",
    "__returned__",
    "__awaited",
    "__enter__",
    "__aenter__",
    "__iter__",
    "__aiter__",
    "Output",
    "Unwrapped",
    "Target",
];
/// The members that languages lower the variable of a loop to.
const ITEM_MEMBERS: [&str; 4] = ["__next__", "__anext__", "__element", "Item"];
/// The methods that call their argument with each item of a list.
const LOOPING_METHODS: [&str; 5] = ["forEach", "each", "map", "flatMap", "flat_map"];

/// All that a value passes through.
#[derive(Default)]
pub(super) struct Trail<'a> {
    /// Each operand on the way, starting with the first.
    pub visited: Vec<Operand<'a>>,
    /// Those that lead no further.
    pub ends: Operands<'a>,
}

impl<'a> Evaluator<'_, 'a> {
    /// The literals, calls, functions and parameters that a value may come from.
    pub fn origins(&mut self, operand: Operand<'a>) -> Operands<'a> {
        self.trail(operand).ends
    }

    pub(super) fn trail(&mut self, start: Operand<'a>) -> Trail<'a> {
        let mut trail = Trail::default();
        let mut pending: Operands = smallvec![start];
        while let Some(operand) = pending.pop() {
            if trail.visited.contains(&operand) {
                continue;
            }
            if trail.ends.len() == MAX_ORIGINS || trail.visited.len() == MAX_TRAIL {
                trail.ends.push(self.unknown());
                break;
            }
            trail.visited.push(operand);
            let sources = self.sources(operand);
            if sources.is_empty() {
                trail.ends.push(operand);
            }
            pending.extend(sources.into_iter().rev());
        }
        trail
    }

    /// The operands that this one directly takes its value from. An origin has none.
    pub(super) fn sources(&mut self, operand: Operand<'a>) -> Operands<'a> {
        // Only these lead to questions about other operands, which may repeat or go in a circle.
        let is_costly = matches!(operand.value(), Some(Value::Subscript { .. }))
            || matches!(
                operand.expr(),
                Some(Expr::Member { .. } | Expr::Call { .. } | Expr::FirstKnown(..))
            );
        let (Operand::Written { unit, expr, frame }, true) = (operand, is_costly) else {
            return self.find_sources(operand);
        };
        let key = (unit.id, expr, frame);
        if let Some(known) = self.known_sources.get(&key) {
            return known.clone();
        }
        // An expression that depends on itself finds this.
        self.known_sources.insert(key, smallvec![self.unknown()]);
        let side_effects_before = self.num_side_effects();
        let sources = self.find_sources(operand);
        if self.num_side_effects() == side_effects_before {
            self.known_sources.insert(key, sources.clone());
        } else {
            self.known_sources.remove(&key);
        }
        sources
    }

    fn find_sources(&mut self, operand: Operand<'a>) -> Operands<'a> {
        self.nested(smallvec![self.unknown()], |this| match operand {
            Operand::Written { .. } => this.sources_of_expression(operand),
            Operand::Defined { definition, frame } => this.sources_of_definition(definition, frame),
            Operand::Module(module) => {
                this.inquiry.value_of_module(module).into_iter().map(Operand::from).collect()
            }
        })
    }

    fn sources_of_expression(&mut self, operand: Operand<'a>) -> Operands<'a> {
        let Operand::Written { unit, expr, frame } = operand else { return Operands::new() };
        let siblings = |exprs: &[ExprId]| exprs.iter().map(|&id| operand.sibling(id)).collect();
        let local = |&id: &DeclId| defined_in(Definition { unit, id }, frame);
        match operand.value() {
            Some(Value::Choice(options)) => return siblings(options),
            Some(Value::Fallback(options)) => {
                return self.first_or_fallback(options.map(|option| operand.sibling(option)));
            }
            Some(&Value::Subscript { base, key }) => {
                return self.subscript(operand.sibling(base), operand.sibling(key));
            }
            Some(_) => return Operands::new(),
            None => {}
        }
        match unit.facts.expr(expr) {
            Expr::Local { decl, .. } | Expr::Declared(decl) => smallvec![local(decl)],
            Expr::Locals { decls, .. } => decls.iter().map(local).collect(),
            Expr::Free { .. }
            | Expr::FieldOrKey { .. }
            | Expr::Module(_)
            | Expr::File(_)
            | Expr::Package(_)
            | Expr::Namespace(_)
            | Expr::ParentModule(_)
            | Expr::RootModule => {
                let referents = self.inquiry.referents(unit, expr);
                operands_of(&referents, frame)
            }
            Expr::Member { .. } | Expr::Extended { .. } | Expr::FirstFound(..) => {
                self.sources_of_member(operand)
            }
            Expr::This(_) | Expr::ThisInObject { .. } => {
                self.receiver_in(frame).into_iter().collect()
            }
            Expr::Call { .. } => self.returned_by(operand),
            Expr::Union(options) => siblings(options),
            &Expr::FirstKnown(first, second) => {
                self.first_known(operand.sibling(first), operand.sibling(second))
            }
            &(Expr::Specialized { base: inner, .. }
            | Expr::TypeOf(inner)
            | Expr::Keyed(inner)
            | Expr::Narrowed { subject: inner, .. }
            | Expr::NarrowedByMember { subject: inner, .. }
            | Expr::Payload { subject: inner, .. }
            | Expr::Expanded { unwrapped: inner, .. }) => siblings(&[inner]),
            &Expr::Guarded { call, index, .. } => match unit.facts.expr(call) {
                Expr::Call { arguments, .. }
                    if let Some(tested) = arguments.get(index as usize) =>
                {
                    siblings(&[tested.value])
                }
                _ => Operands::new(),
            },
            &Expr::ViaMember { base, name, .. } => match unit.facts.names.text(name) {
                name if TRANSPARENT_MEMBERS.contains(&name) => siblings(&[base]),
                name if ITEM_MEMBERS.contains(&name) => {
                    let collection = operand.sibling(base);
                    let list = self.list_of_collection(collection).unwrap_or(collection);
                    self.current_item(list)
                }
                _ => Operands::new(),
            },
            &Expr::TupleElement { base, index, .. } => self.element(operand.sibling(base), index),
            &Expr::ParameterOf { function, index: 0 } => {
                self.item_passed_to(operand.sibling(function))
            }
            _ => Operands::new(),
        }
    }

    fn sources_of_definition(
        &mut self,
        definition: Definition<'a>,
        frame: FrameId,
    ) -> Operands<'a> {
        let written = |expr| Operand::Written { unit: definition.unit, expr, frame };
        match definition.decl().kind {
            DeclKind::Link(target) | DeclKind::Alias { target, .. } => {
                self.inquiry.read_value(definition);
                smallvec![written(target)]
            }
            DeclKind::Variable { value, .. } if definition.is_parameter() => {
                self.sources_of_parameter(definition, written(value))
            }
            DeclKind::Variable { value, .. } => {
                self.inquiry.read_value(definition);
                let mut sources = self.assigned_later(definition, frame);
                // A framework fills in a field that has an annotation and no value.
                let is_injected = value == ExprId::NULL && !self.annotations(definition).is_empty();
                if value != ExprId::UNKNOWN && !is_injected {
                    sources.insert(0, written(value));
                }
                if sources.is_empty() {
                    sources.extend(self.promoted_argument(definition, frame));
                }
                sources
            }
            DeclKind::Function(_) if definition.has_flag(Flags::GETTER) => {
                self.returns_of(definition, frame)
            }
            _ => Operands::new(),
        }
    }

    /// `example` is what the resolver takes the parameter's type from.
    fn sources_of_parameter(
        &mut self,
        parameter: Definition<'a>,
        example: Operand<'a>,
    ) -> Operands<'a> {
        match self.passed_to(parameter, example.frame()) {
            Some(&Passed::One(argument)) => return smallvec![argument],
            Some(_) => return Operands::new(),
            None => {}
        }
        // A default is only one of the values that callers may pass.
        let given = match example.expr() {
            Some(&Expr::FirstKnown(given, _)) => example.sibling(given),
            _ => example,
        };
        match given.expr() {
            Some(Expr::This(_) | Expr::TypeOf(_)) => smallvec![given],
            Some(Expr::ParameterOf { .. }) => self.sources(given),
            // The name is a part of a parameter that is taken apart.
            None | Some(Expr::Member { .. } | Expr::TupleElement { .. })
                if parameter.unit.facts.function_of_parameter(parameter.id).is_none() =>
            {
                smallvec![example]
            }
            _ => Operands::new(),
        }
    }

    pub(super) fn passed_to(
        &self,
        parameter: Definition<'a>,
        frame: FrameId,
    ) -> Option<&Passed<'a>> {
        let mut arguments = self.frames_from(frame).flat_map(|frame| &frame.arguments);
        arguments.find(|(known, _)| *known == parameter).map(|(_, passed)| passed)
    }

    /// What a field gets from the constructor's parameter of its name, as `private name` does.
    fn promoted_argument(&self, field: Definition<'a>, frame: FrameId) -> Option<Operand<'a>> {
        let is_constructor = |frame: &&Frame<'a>| {
            frame.call.is_some() && frame.call == self.receiver_in(frame.outer)
        };
        let mut arguments =
            self.frames_from(frame).filter(is_constructor).flat_map(|frame| &frame.arguments);
        match arguments.find(|(parameter, _)| parameter.name() == field.name())? {
            &(_, Passed::One(argument)) => Some(argument),
            _ => None,
        }
    }

    fn first_or_fallback(&mut self, [first, fallback]: [Operand<'a>; 2]) -> Operands<'a> {
        let options = self.evaluate(first).into_options();
        let is_there = |option: &Datum| match option {
            Datum::Text(text) => text.known_len() > 0 && text.as_known() != Some("false"),
            Datum::List(items) => !items.is_empty(),
            Datum::Record(_) | Datum::Symbol(_) => true,
            _ => false,
        };
        if options.iter().all(is_there) {
            smallvec![first]
        } else if options == [Datum::Absent] {
            smallvec![fallback]
        } else {
            smallvec![first, fallback]
        }
    }

    fn first_known(&mut self, first: Operand<'a>, second: Operand<'a>) -> Operands<'a> {
        let is_missing = |origin: &Operand| {
            origin.is_null() || matches!(origin.expr(), Some(Expr::Unknown | Expr::Instance(_)))
        };
        if self.origins(first).iter().all(is_missing) {
            smallvec![second]
        } else {
            smallvec![first]
        }
    }

    fn element(&mut self, list: Operand<'a>, index: i16) -> Operands<'a> {
        let Datum::List(items) = self.evaluate(list) else { return Operands::new() };
        let item = usize::try_from(index).ok().and_then(|index| items.get(index));
        item.copied().into_iter().collect()
    }

    /// The item of a known list that its loop is at.
    fn current_item(&mut self, list: Operand<'a>) -> Operands<'a> {
        let Datum::List(items) = self.evaluate(list) else { return Operands::new() };
        let position = self.position_in_loop(list, items.len());
        items.get(position).copied().into_iter().collect()
    }

    /// What the lambda in `list.forEach(lambda)` is called with.
    fn item_passed_to(&mut self, lambda: Operand<'a>) -> Operands<'a> {
        let Some(&Expr::ArgumentOf { call, .. }) = lambda.expr() else { return Operands::new() };
        let Some(&Expr::Call { callee, .. }) = lambda.sibling(call).expr() else {
            return Operands::new();
        };
        match lambda.sibling(callee).member_access() {
            Some((list, method)) if LOOPING_METHODS.contains(&method) => self.current_item(list),
            _ => Operands::new(),
        }
    }
}

/// A declaration as it is seen from `frame`. One at the top of a file sees no arguments.
pub(super) fn defined_in(definition: Definition<'_>, frame: FrameId) -> Operand<'_> {
    let scope = definition.unit.facts.scope(definition.decl().scope);
    let is_at_top = matches!(scope.kind, ScopeKind::Module | ScopeKind::Namespace);
    Operand::Defined { definition, frame: if is_at_top { FrameId::NONE } else { frame } }
}

/// Those of `referents` that are the repository's.
pub(super) fn operands_of<'a>(referents: &[Referent<'a>], frame: FrameId) -> Operands<'a> {
    let operand_of = |referent: &Referent<'a>| match *referent {
        Referent::Definition(definition) => Some(defined_in(definition, frame)),
        Referent::Module(module) => Some(Operand::Module(module)),
        Referent::External => None,
    };
    referents.iter().filter_map(operand_of).collect()
}
