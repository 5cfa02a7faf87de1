//! Which parameter each argument of a call is passed to.

use smallvec::SmallVec;

use super::types::Member;
use super::unit::Unit;
use crate::facts::{
    Argument, Expr, ExprId, Flags, Function, Label, Name, NameId, Parameter, ParameterKind,
};

/// The arguments of one call.
#[derive(Debug, Clone, Copy)]
pub(super) struct Arguments<'a> {
    /// The file that the call is written in.
    pub unit: &'a Unit,
    pub list: &'a [Argument],
    /// Whether the call is written with `new`, or as a struct literal.
    pub constructs: bool,
}

/// The parts of an `Expr::Call`.
#[derive(Debug, Clone, Copy)]
pub(super) struct CallExpr<'a> {
    pub callee: ExprId,
    pub arguments: Arguments<'a>,
}

impl<'a> CallExpr<'a> {
    /// `None` if the expression is not a call.
    pub fn at(unit: &'a Unit, expr: ExprId) -> Option<Self> {
        let Expr::Call { callee, ref arguments, constructs } = *unit.facts.expr(expr) else {
            return None;
        };
        Some(Self { callee, arguments: Arguments { unit, list: arguments, constructs } })
    }
}

/// The arguments of a call, paired with the parameters of one function.
#[derive(Debug)]
pub(super) struct BoundArguments {
    /// For each argument, the declared type of its parameter, or `None` if it has no parameter.
    pub declared_types: SmallVec<[Option<ExprId>; 4]>,
    /// Whether every argument has a parameter, and every required parameter an argument.
    pub fits: bool,
}

/// Pairs arguments with the parameters of `function`, which is what `member` declares.
pub(super) fn bind_arguments(
    member: Member,
    function: &Function,
    arguments: Arguments,
) -> BoundArguments {
    let mut parameters = ParameterSlots::new(member.def.unit, &function.parameters);
    let mut declared_types = SmallVec::with_capacity(arguments.list.len());
    let mut needs_receiver = member.takes_receiver_as_argument();
    let mut has_spread = false;
    let mut has_extra_argument = false;
    let packs_keywords = member.def.decl().flags.contains(Flags::PACKS_KEYWORDS);
    let mut packed_into = None;
    for argument in arguments.list {
        let index = match argument.label {
            Label::Spread => {
                has_spread = true;
                let rest = parameters.first_of_kind(ParameterKind::Rest);
                declared_types.push(rest.map(|index| function.parameters[index].declared));
                continue;
            }
            Label::Positional if needs_receiver => {
                needs_receiver = false;
                declared_types.push(function.receiver);
                continue;
            }
            // After a spread, an argument's position is not known.
            Label::Positional if has_spread => {
                declared_types.push(None);
                continue;
            }
            Label::Positional => parameters.next_positional(),
            Label::Trailing => parameters.for_trailing_lambda(),
            Label::Named(_) if packs_keywords => {
                *packed_into.get_or_insert_with(|| parameters.next_positional())
            }
            Label::Named(name) => parameters.named(arguments.unit.facts.names.name(name)),
        };
        match index {
            Some(index) => parameters.is_filled[index] = true,
            None => has_extra_argument = true,
        }
        declared_types.push(index.map(|index| function.parameters[index].declared));
    }
    let fits = !has_extra_argument && (has_spread || parameters.are_required_filled());
    BoundArguments { declared_types, fits }
}

/// A function's parameters, while arguments are being assigned to them.
struct ParameterSlots<'p> {
    /// The file that declares the function.
    unit: &'p Unit,
    parameters: &'p [Parameter],
    is_filled: SmallVec<[bool; 16]>,
    /// The first parameter that the next positional argument may take.
    next_position: usize,
    requires_labels: bool,
}

impl<'p> ParameterSlots<'p> {
    fn new(unit: &'p Unit, parameters: &'p [Parameter]) -> Self {
        Self {
            unit,
            parameters,
            is_filled: smallvec::smallvec![false; parameters.len()],
            next_position: 0,
            requires_labels: unit.dialect.is_some_and(|dialect| dialect.requires_labels),
        }
    }

    fn first_of_kind(&self, kind: ParameterKind) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.kind == kind)
    }

    fn next_positional(&mut self) -> Option<usize> {
        while self.next_position < self.parameters.len()
            && !self.accepts_positional(self.next_position)
        {
            self.next_position += 1;
        }
        let index = self.next_position;
        match self.parameters.get(index)?.kind {
            ParameterKind::RestNamed => return None,
            ParameterKind::Rest => {}
            ParameterKind::Required | ParameterKind::Optional => self.next_position += 1,
        }
        Some(index)
    }

    fn accepts_positional(&self, index: usize) -> bool {
        let parameter = self.parameters[index];
        if self.is_filled[index] {
            parameter.kind == ParameterKind::Rest
        } else {
            !self.requires_labels || parameter.name == NameId::EMPTY
        }
    }

    /// A lambda after the parentheses takes the last open parameter. Where labels are required,
    /// it takes the first open one that must be given, if there is one.
    fn for_trailing_lambda(&self) -> Option<usize> {
        let mut open = (0..self.parameters.len()).filter(|&index| !self.is_filled[index]);
        let is_required = |&index: &usize| self.parameters[index].kind == ParameterKind::Required;
        if self.requires_labels
            && let Some(required) = open.clone().find(is_required)
        {
            return Some(required);
        }
        open.next_back()
    }

    fn named(&self, name: Name) -> Option<usize> {
        let names = &self.unit.facts.names;
        let index = self.parameters.iter().position(|parameter| names.name(parameter.name) == name);
        index.or_else(|| self.first_of_kind(ParameterKind::RestNamed))
    }

    fn are_required_filled(&self) -> bool {
        let mut slots = self.parameters.iter().zip(&self.is_filled);
        slots.all(|(parameter, &is_filled)| is_filled || parameter.kind != ParameterKind::Required)
    }
}
