//! Takes apart a value of Go's `http.Handler`, which every router of that language accepts.
//!
//! Middleware is an ordinary function from one handler to another, so only the arguments of a call
//! tell `logged(users)` from `newUsers(store)`.

use super::datum::Datum;
use super::evaluator::Evaluator;
use super::operand::{Call, Operand};
use crate::facts::{Expr, Flags};
use crate::resolve::Definition;

const SERVING_METHOD: &str = "ServeHTTP";
/// By convention, the name of a router's type or constructor has one of these endings.
const ROUTER_ENDINGS: [&str; 3] = ["Mux", "Router", "Subrouter"];

/// A handler, and all that is around it.
pub struct Served<'a> {
    pub innermost: Innermost<'a>,
    /// What the wrapping calls call, the outermost first.
    pub middleware: Vec<Operand<'a>>,
    /// What `StripPrefix` removes, the outermost first.
    pub prefixes: Vec<Operand<'a>>,
}

#[derive(Clone, Copy)]
pub enum Innermost<'a> {
    /// A function, or the one that makes it if it has no name.
    Handler(Operand<'a>),
    Router(Operand<'a>),
}

impl<'a> Served<'a> {
    fn bare(innermost: Innermost<'a>) -> Self {
        Self { innermost, middleware: Vec::new(), prefixes: Vec::new() }
    }
}

impl<'a> Evaluator<'_, 'a> {
    /// A value in which no handler is recognised counts as one itself.
    pub fn served_by(&mut self, operand: Operand<'a>) -> Served<'a> {
        let found = self.find_served(operand, &mut Vec::new());
        found.unwrap_or(Served::bare(Innermost::Handler(operand)))
    }

    /// `entered` has the calls that the search is inside, which `h = logged(h)` would come back to.
    fn find_served(
        &mut self,
        operand: Operand<'a>,
        entered: &mut Vec<Operand<'a>>,
    ) -> Option<Served<'a>> {
        self.nested(None, |this| {
            if let Some((handler, SERVING_METHOD)) = operand.member_access() {
                return this.find_served(handler, entered);
            }
            let visited = this.trail(operand).visited;
            // A variable that is wrapped again and again is, in the end, the last of its values.
            let rewrapping = visited.iter().rev().filter(|call| is_given_one_of(**call, &visited));
            let mut factory = None;
            for &step in rewrapping.chain(&visited) {
                if let Some(function) = step.definition().filter(|found| found.is_function()) {
                    let handler = if function.row().is_some() { None } else { factory };
                    let served = Served::bare(Innermost::Handler(handler.unwrap_or(operand)));
                    return if this.takes_response(function) { Some(served) } else { None };
                }
                if !step.is_call() || entered.contains(&step) {
                    continue;
                }
                let call = this.written_call(step)?;
                let is_in_repository = !this.callees(call.callee).is_empty();
                if !is_in_repository && this.is_router(call.callee) {
                    return Some(Served::bare(Innermost::Router(step)));
                }
                entered.push(step);
                let wrapped = this.wrapped_by(&call, entered);
                entered.pop();
                if wrapped.is_some() {
                    return wrapped;
                }
                if is_in_repository {
                    factory = factory.or(Some(call.callee));
                }
            }
            this.served_by_type(operand).map(Served::bare)
        })
    }

    fn wrapped_by(
        &mut self,
        call: &Call<'a>,
        entered: &mut Vec<Operand<'a>>,
    ) -> Option<Served<'a>> {
        let mut arguments = call.positional.iter().rev();
        let mut served = arguments.find_map(|&argument| self.find_served(argument, entered))?;
        if self.answers_to(call.callee, "net/http.StripPrefix") {
            served.prefixes.splice(0..0, call.positional.first().copied());
        } else if !self.is_conversion(call) {
            served.middleware.insert(0, call.callee);
        }
        Some(served)
    }

    /// Whether a call only gives a function a type, such as `type appHandler func(…)`.
    fn is_conversion(&mut self, call: &Call<'a>) -> bool {
        self.answers_to(call.callee, "net/http.HandlerFunc")
            || self.symbol(call.callee).is_some_and(|callee| callee.is_class())
    }

    fn served_by_type(&mut self, operand: Operand<'a>) -> Option<Innermost<'a>> {
        let method = self.attribute(operand, SERVING_METHOD);
        if let Some(method) = method.filter(|method| method.definition().is_some_and(has_code)) {
            return Some(Innermost::Handler(method));
        }
        if !matches!(self.evaluate(operand), Datum::Parameter(_) | Datum::External) {
            return None;
        }
        if self.is_router(operand) {
            return Some(Innermost::Router(operand));
        }
        let is_handler = self.answers_to(operand, "net/http.Handler")
            || self.answers_to(operand, "net/http.HandlerFunc");
        if is_handler { Some(Innermost::Handler(operand)) } else { None }
    }

    fn is_router(&mut self, operand: Operand<'a>) -> bool {
        let is_router = |path: &String| ROUTER_ENDINGS.iter().any(|ending| path.ends_with(ending));
        self.paths(operand).iter().any(is_router)
    }

    fn takes_response(&mut self, function: Definition<'a>) -> bool {
        self.inquiry.read_value(function);
        let parameters = function.function().into_iter().flat_map(|found| &found.parameters);
        parameters.take(2).any(|parameter| {
            let declared = Operand::from(function).sibling(parameter.declared);
            self.answers_to(declared, "net/http.ResponseWriter")
        })
    }

    fn answers_to(&mut self, operand: Operand<'a>, path: &str) -> bool {
        self.paths(operand).iter().any(|known| known == path)
    }
}

fn has_code(method: Definition) -> bool {
    method.is_function() && !method.has_flag(Flags::ABSTRACT)
}

/// Whether `call` is a call that is passed a variable among `operands`.
fn is_given_one_of(call: Operand, operands: &[Operand]) -> bool {
    let Some(Expr::Call { arguments, .. }) = call.expr() else { return false };
    arguments.iter().any(|argument| match call.sibling(argument.value).expr() {
        Some(&Expr::Local { decl, .. }) => {
            let mut variables = operands.iter().filter_map(|operand| operand.definition());
            variables.any(|variable| {
                Some(variable.unit) == call.unit()
                    && variable.id == decl
                    && !variable.is_parameter()
            })
        }
        _ => false,
    })
}
