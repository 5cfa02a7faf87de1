//! Chains of calls, such as `Router::new().route(…).layer(…)`, through variables and returns.

use super::evaluator::Evaluator;
use super::operand::{Call, MAX_CHAINED_CALLS, Operand};
use super::statements::calls_assigned_back;
use crate::facts::Expr;

impl<'a> Evaluator<'_, 'a> {
    /// What a value is before any calls of `methods`, which are taken to return their receiver. So
    /// are the calls in `app = app.layer(…)`, since later code cannot tell the two values apart.
    pub fn before_calls(&mut self, mut operand: Operand<'a>, methods: &[&str]) -> Operand<'a> {
        for _ in 0..MAX_CHAINED_CALLS {
            let Some(call) = self.call(operand) else { break };
            let Some((receiver, method)) = call.callee.member_access() else { break };
            if !methods.contains(&method) && !self.is_assigned_back(call.result) {
                break;
            }
            operand = receiver;
        }
        operand
    }

    /// The calls that have made a value, each with the name of its callee, from first to last.
    pub fn chain_of(&mut self, operand: Operand<'a>) -> Vec<(String, Call<'a>)> {
        let mut chain = Vec::new();
        let mut next = Some(operand);
        while chain.len() < MAX_CHAINED_CALLS
            && let Some(call) = next.and_then(|operand| self.call(operand))
        {
            next = call.receiver;
            chain.push((self.name_of_callee(call.callee), call));
        }
        chain.reverse();
        chain
    }

    /// The call that a value is the result of, whatever that call returns in turn.
    pub fn first_call(&mut self, operand: Operand<'a>) -> Option<Call<'a>> {
        let call = self.trail(operand).visited.into_iter().find(|step| step.is_call())?;
        self.written_call(call)
    }

    /// An import counts by the name that it has in its module.
    fn name_of_callee(&mut self, callee: Operand<'a>) -> String {
        if let Some((_, method)) = callee.member_access() {
            return method.to_owned();
        }
        if !matches!(callee.expr(), Some(Expr::Local { .. } | Expr::Free { .. })) {
            return String::new();
        }
        let paths = self.paths(callee);
        paths.first().and_then(|path| path.rsplit('.').next()).unwrap_or_default().to_owned()
    }

    /// Whether a call is in a chain whose result is assigned to the variable that it starts from.
    fn is_assigned_back(&mut self, call: Operand<'a>) -> bool {
        let Operand::Written { unit, expr, .. } = call else { return false };
        if call.variable_at_start_of_chain().is_none() {
            return false;
        }
        let calls = self.calls_assigned_back.entry(unit.id);
        calls.or_insert_with(|| calls_assigned_back(unit)).contains(&expr)
    }
}
