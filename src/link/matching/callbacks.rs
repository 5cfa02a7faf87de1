//! A function that is passed to one which calls its parameter is possibly called from there.

use rustc_hash::FxHashSet;

use super::matcher::Matcher;
use crate::facts::{DeclKind, Expr, ExprId, Flags, Site, SiteKind};
use crate::link::evaluation::{FrameId, Operand};
use crate::link::matches::{Place, RuleName, SymbolUseKind, Target, Use, UseTarget};
use crate::resolve::{Definition, Edge, EdgeKind, Outcome, Referent};

/// A callback is followed through this many functions that pass it on.
const MAX_DEPTH: usize = 3;
/// The methods by which a function is called where it is an object.
const CALLING_METHODS: [&str; 4] = ["call", "apply", "invoke", "Invoke"];

impl<'a> Matcher<'_, '_, 'a> {
    pub fn follow_callbacks(&mut self, edges: &[Edge]) {
        let is_resolved_call = |edge: &&Edge| {
            edge.kind == EdgeKind::Call && matches!(edge.outcome, Outcome::Resolved(_))
        };
        let lines_with_calls: FxHashSet<u32> =
            edges.iter().filter(is_resolved_call).map(|edge| edge.line).collect();
        let facts = &self.unit.facts;
        for site in facts.sites.iter().filter(|site| site.kind == SiteKind::Call) {
            if lines_with_calls.contains(&site.line)
                && let Expr::Call { arguments, .. } = facts.expr(site.expr)
            {
                for argument in arguments {
                    self.follow_callback(site, argument.value);
                }
            }
        }
    }

    fn follow_callback(&mut self, site: &Site, argument: ExprId) {
        let Some(callback) = self.function_named_by(argument) else { return };
        self.evaluator.start_site();
        let argument = self.operand(argument);
        let Some(caller) = self.caller_of(argument, self.operand(site.expr), 0) else { return };
        let target = Target { symbol: callback.row(), written: self.evaluator.spelling(argument) };
        let name = format!("called by {}", caller.written_name());
        self.matches.uses.push(Use {
            target: UseTarget::Symbol { target, kind: SymbolUseKind::Call { mismatch: None } },
            source: site.owner.map(|owner| self.unit.symbol_row(owner)),
            is_optional: true,
            is_certain: false,
            place: Place::on_line(site.line),
            rule: RuleName { framework: "callback".to_owned(), name },
        });
    }

    /// The function with a symbol that an expression is the name of.
    fn function_named_by(&mut self, name: ExprId) -> Option<Definition<'a>> {
        let facts = &self.unit.facts;
        let may_be_function = match *facts.expr(name) {
            Expr::Local { decl, .. } => {
                matches!(facts.decl(decl).kind, DeclKind::Function(_) | DeclKind::Link(_))
            }
            Expr::Member { .. } | Expr::Free { .. } => true,
            _ => false,
        };
        if !may_be_function {
            return None;
        }
        self.evaluator.inquiry.reset_budget();
        let [Referent::Definition(named)] = self.evaluator.inquiry.referents(self.unit, name)[..]
        else {
            return None;
        };
        let is_function = named.is_function() && !named.has_flag(Flags::GETTER);
        if is_function && named.row().is_some() { Some(named) } else { None }
    }

    /// The function that calls `argument`, if `call` passes it to one, directly or not.
    fn caller_of(
        &mut self,
        argument: Operand<'a>,
        call: Operand<'a>,
        depth: usize,
    ) -> Option<Definition<'a>> {
        if depth == MAX_DEPTH {
            return None;
        }
        for (function, frame) in self.evaluator.invocations(call) {
            let Some(parameter) = self.evaluator.parameter_for(argument, frame) else { continue };
            if let Some(caller) = self.caller_inside(function, parameter, frame, depth) {
                return Some(caller);
            }
        }
        None
    }

    fn caller_inside(
        &mut self,
        function: Definition<'a>,
        parameter: Definition<'a>,
        frame: FrameId,
        depth: usize,
    ) -> Option<Definition<'a>> {
        let unit = function.unit;
        let is_parameter = |operand: Operand| match operand.expr() {
            Some(Expr::Local { decl, .. }) => unit.facts.decl(*decl).name == parameter.decl().name,
            Some(Expr::Locals { decls, .. }) => decls.contains(&parameter.id),
            _ => false,
        };
        let sites = self.evaluator.sites_of(function);
        for site in unit.facts.sites[sites].iter().filter(|site| site.kind == SiteKind::Call) {
            let Expr::Call { callee, ref arguments, .. } = *unit.facts.expr(site.expr) else {
                continue;
            };
            let call = Operand::Written { unit, expr: site.expr, frame };
            let called = match call.sibling(callee).member_access() {
                Some((object, method)) if CALLING_METHODS.contains(&method) => object,
                _ => call.sibling(callee),
            };
            if is_parameter(called) {
                return Some(function);
            }
            let mut arguments = arguments.iter().map(|argument| call.sibling(argument.value));
            if let Some(passed_on) = arguments.find(|&argument| is_parameter(argument))
                && let Some(caller) = self.caller_of(passed_on, call, depth + 1)
            {
                return Some(caller);
            }
        }
        None
    }
}
