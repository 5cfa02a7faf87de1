//! Expressions that wait to be evaluated, with the arguments that they can see.

use smallvec::SmallVec;

use crate::facts::{Expr, ExprId, Value};
use crate::resolve::{Definition, Module, Unit};

/// The start of a longer chain of calls is not sought.
pub(super) const MAX_CHAINED_CALLS: usize = 1000;

/// Something that has a value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operand<'a> {
    Written { unit: &'a Unit, expr: ExprId, frame: FrameId },
    Defined { definition: Definition<'a>, frame: FrameId },
    Module(Module<'a>),
}

pub(super) type Operands<'a> = SmallVec<[Operand<'a>; 2]>;

impl<'a> From<Definition<'a>> for Operand<'a> {
    fn from(definition: Definition<'a>) -> Self {
        Self::Defined { definition, frame: FrameId::NONE }
    }
}

impl<'a> Operand<'a> {
    /// The file that it is written or declared in.
    pub fn unit(self) -> Option<&'a Unit> {
        match self {
            Self::Written { unit, .. } => Some(unit),
            Self::Defined { definition, .. } => Some(definition.unit),
            Self::Module(_) => None,
        }
    }

    pub fn frame(self) -> FrameId {
        match self {
            Self::Written { frame, .. } | Self::Defined { frame, .. } => frame,
            Self::Module(_) => FrameId::NONE,
        }
    }

    pub fn definition(self) -> Option<Definition<'a>> {
        if let Self::Defined { definition, .. } = self { Some(definition) } else { None }
    }

    /// Another expression of the same file, which sees the same arguments.
    pub fn sibling(self, expr: ExprId) -> Self {
        match self.unit() {
            Some(unit) => Self::Written { unit, expr, frame: self.frame() },
            None => self,
        }
    }

    /// The value that it is written with, if it is a literal or is put together from others.
    pub fn value(self) -> Option<&'a Value> {
        let Self::Written { unit, expr, .. } = self else { return None };
        unit.facts.value(expr)
    }

    /// The expression that it is, unless it has a `value`, which says more.
    pub fn expr(self) -> Option<&'a Expr> {
        match self {
            Self::Written { unit, expr, .. } if self.value().is_none() => {
                Some(unit.facts.expr(expr))
            }
            _ => None,
        }
    }

    pub fn is_null(self) -> bool {
        matches!(self.expr(), Some(Expr::Null))
    }

    pub fn is_call(self) -> bool {
        matches!(self.expr(), Some(Expr::Call { .. }))
    }

    /// The receiver and the name of each method call in `a.b().c()`, the last call first.
    pub fn written_chain(self) -> impl Iterator<Item = (Self, &'a str)> {
        let method_call = |call: Self| match *call.expr()? {
            Expr::Call { callee, .. } => call.sibling(callee).member_access(),
            _ => None,
        };
        std::iter::successors(method_call(self), move |&(receiver, _)| method_call(receiver))
    }

    /// The variable `a`, if the operand is `a.b().c()`.
    pub fn variable_at_start_of_chain(self) -> Option<Definition<'a>> {
        let (start, _) = self.written_chain().take(MAX_CHAINED_CALLS).last()?;
        let &Expr::Local { decl, .. } = start.expr()? else { return None };
        Some(Definition { unit: self.unit()?, id: decl })
    }

    /// The name that it is, if it is written without a receiver.
    pub fn bare_name(self) -> Option<&'a str> {
        let facts = &self.unit()?.facts;
        match *self.expr()? {
            Expr::Free { name, .. } => Some(facts.names.text(name)),
            Expr::Local { decl, .. } => Some(facts.names.text(facts.decl(decl).name)),
            Expr::Specialized { base, .. } => self.sibling(base).bare_name(),
            // A name is sought in the implied receiver first, and then at the top level.
            Expr::FirstFound(_, otherwise) => match *facts.expr(otherwise) {
                Expr::Member { base, name, .. } if matches!(facts.expr(base), Expr::Package(_)) => {
                    Some(facts.names.text(name))
                }
                _ => self.sibling(otherwise).bare_name(),
            },
            _ => None,
        }
    }

    /// The name of the variable or the parameter that it is.
    pub fn variable_name(self) -> Option<&'a str> {
        let &Expr::Local { decl, .. } = self.expr()? else { return None };
        let variable = Definition { unit: self.unit()?, id: decl };
        if variable.is_variable() { self.bare_name() } else { None }
    }

    /// The base and the name, if it is `base.name`.
    pub fn member_access(self) -> Option<(Self, &'a str)> {
        match *self.expr()? {
            Expr::Member { base, name, .. } => {
                Some((self.sibling(base), self.unit()?.facts.names.text(name)))
            }
            Expr::Extended { member: inner, .. }
            | Expr::FirstFound(inner, _)
            | Expr::Specialized { base: inner, .. } => self.sibling(inner).member_access(),
            _ => None,
        }
    }
}

/// The position of a [`Frame`] in its evaluator.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FrameId(pub(super) u32);

impl FrameId {
    /// The frame in which no argument is known.
    pub const NONE: Self = Self(0);
}

/// What is known inside one call of a function.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Frame<'a> {
    /// The frame of the function around it, or of the constructor that made its receiver.
    pub outer: FrameId,
    pub receiver: Option<Operand<'a>>,
    pub call: Option<Operand<'a>>,
    pub arguments: Vec<(Definition<'a>, Passed<'a>)>,
}

impl Frame<'_> {
    pub const EMPTY: Self =
        Self { outer: FrameId::NONE, receiver: None, call: None, arguments: Vec::new() };
}

/// What a call passes to one parameter.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Passed<'a> {
    One(Operand<'a>),
    Rest(Vec<Operand<'a>>),
    RestNamed(Vec<(String, Operand<'a>)>),
}

/// A call, in which the lists and records that are spread have been expanded.
#[derive(Debug, Clone)]
pub struct Call<'a> {
    pub result: Operand<'a>,
    pub callee: Operand<'a>,
    pub receiver: Option<Operand<'a>>,
    pub positional: Vec<Operand<'a>>,
    pub named: Vec<(String, Operand<'a>)>,
    /// Whether it spreads something unknown, which may hold any further arguments.
    pub is_open: bool,
}

impl<'a> Call<'a> {
    pub(super) fn without_arguments(result: Operand<'a>, callee: Operand<'a>) -> Self {
        let receiver = callee.member_access().map(|(base, _)| base);
        Self { result, callee, receiver, positional: Vec::new(), named: Vec::new(), is_open: false }
    }

    pub fn keyword(&self, name: &str) -> Option<Operand<'a>> {
        entry(&self.named, name)
    }
}

/// The entry with this key. A later one replaces an earlier one.
pub(super) fn entry<'a>(entries: &[(String, Operand<'a>)], key: &str) -> Option<Operand<'a>> {
    entries.iter().rfind(|(name, _)| name == key).map(|&(_, value)| value)
}
