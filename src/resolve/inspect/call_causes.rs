//! The reasons for a lost type that lie in a call: its callee, its overloads or its arguments.

use super::blame::Blame;
use super::expr_parts::{base_of_member, callee_of, last_name, receiving_call};
use super::expr_text::expr_text;
use super::inspector::Inspector;
use crate::facts::{ExprId, Flags};
use crate::resolve::arguments::CallExpr;
use crate::resolve::calls::CallSyntax;
use crate::resolve::signatures::Signature;
use crate::resolve::types::{Meaning, Ty};
use crate::resolve::unit::Unit;

impl<'a> Inspector<'a> {
    /// Explains why the result of a call has no type.
    pub(super) fn blame_result(&mut self, call: CallExpr<'a>) -> Blame<'a> {
        let unit = call.arguments.unit;
        if let Some(blame) = self.blame_unread_callee(call, "returns") {
            return blame;
        }
        let signatures = self.resolver.chosen_signatures(call);
        let Some(&Signature { member, new_instance }) = signatures.first() else {
            if matches!(self.type_of(unit, call.callee), Ty::Class(_)) {
                let class = expr_text(unit, call.callee);
                return Blame::Cause(format!("nothing decides the type arguments of `{class}`"));
            }
            return self.blame_choice_of_function(call);
        };
        if new_instance.is_none()
            && let Some(function) = member.def.function()
            && self.is_lost_at(member.def.unit, function.result)
        {
            return self.blame_returned_value(member.def, function.result);
        }
        let subject = self.describe(member.def);
        if let Some(argument) = self.first_lost_argument(call) {
            return Blame::through(
                format!("the result of {subject} depends on the argument"),
                unit,
                argument,
            );
        }
        if let Some(receiver) = base_of_member(&unit.facts, call.callee)
            && let Some(blame) = self.blame_type_argument(unit, receiver)
        {
            return blame;
        }
        let source = match member.receiver() {
            Some(receiver) => {
                format!("the receiver `{}` and the arguments", self.text_of(receiver))
            }
            None => "the arguments".to_owned(),
        };
        Blame::Cause(format!("{source} do not decide the type parameters of {subject}"))
    }

    /// Explains why a call does not say what its lambda takes.
    pub(super) fn blame_expectation(&mut self, unit: &'a Unit, call: ExprId) -> Blame<'a> {
        let Some(call) = CallExpr::at(unit, call) else { return Blame::operand(unit, call) };
        self.blame_unread_callee(call, "passes to its argument").unwrap_or_else(|| {
            let callee = expr_text(unit, call.callee);
            Blame::Cause(format!("`{callee}` does not declare a type for that argument"))
        })
    }

    /// Explains why `this` has no type in a function. `expected` is the type that is expected of
    /// the function where it stands.
    pub(super) fn blame_lambda_receiver(
        &mut self,
        unit: &'a Unit,
        receiver: ExprId,
        expected: ExprId,
    ) -> Blame<'a> {
        let receiver = expr_text(unit, receiver);
        let Some(call) = receiving_call(&unit.facts, expected) else {
            return Blame::Cause(format!(
                "`{receiver}` has no type, since nothing declares what its function is called on"
            ));
        };
        let callee = expr_text(unit, callee_of(&unit.facts, call));
        Blame::Cause(format!(
            "`{receiver}` has no type in a function that is passed to `{callee}`, since loom sees \
             no declaration of what that function is called on"
        ))
    }

    /// Explains why a lambda's parameter gets no type from the call that the lambda is passed to.
    /// `expected` is the type that the call expects of the lambda.
    pub(super) fn blame_lambda_parameter(&mut self, unit: &'a Unit, expected: ExprId) -> Blame<'a> {
        let call = receiving_call(&unit.facts, expected).and_then(|call| CallExpr::at(unit, call));
        let Some(call) = call else { return Blame::operand(unit, expected) };
        if let Some(blame) = self.blame_unread_callee(call, "passes to its argument") {
            return blame;
        }
        // In `items.map(item => …)`, the type of `item` is a type argument of `items`.
        if !self.is_lost_at(unit, expected)
            && let Some(receiver) = base_of_member(&unit.facts, call.callee)
            && let Some(blame) = self.blame_type_argument(unit, receiver)
        {
            return blame;
        }
        let callee = expr_text(unit, call.callee);
        Blame::Cause(format!("`{callee}` does not say what it passes to that parameter"))
    }

    /// Says why a call is unknown although one of the things that it may run is external.
    pub(super) fn why_not_external(&mut self, call: CallExpr<'a>) -> Option<String> {
        let unit = call.arguments.unit;
        let name = last_name(&unit.facts, call.callee)?;
        let meanings = self.meanings(unit, call.callee);
        let callee = self.type_of(unit, call.callee);
        let mut members = meanings.iter().flat_map(Meaning::members);
        let may_be_standard = members.any(|member| member.def.is_external());
        let may_be_external = may_be_standard || callee.options().iter().any(is_external);
        let may_be_unknown = meanings.contains(&Meaning::UNKNOWN)
            || matches!(callee, Ty::Union(options) if options.contains(&Ty::Unknown));
        if !(may_be_external && may_be_unknown) {
            return None;
        }
        Some(format!(
            "`{name}` is external for one possible value, but another is unknown, so the call may \
             still lead into the repository"
        ))
    }

    /// Blames a callee that is lost or external. `verb` says what is wanted of its signature.
    fn blame_unread_callee(&mut self, call: CallExpr<'a>, verb: &str) -> Option<Blame<'a>> {
        let unit = call.arguments.unit;
        let callee = self.type_of(unit, call.callee);
        if callee.options().iter().any(is_external) {
            let callee = expr_text(unit, call.callee);
            let cause = format!("`{callee}` is external, so loom does not know what it {verb}");
            return Some(Blame::Cause(cause));
        }
        if self.is_lost(callee) {
            return Some(Blame::operand(unit, call.callee));
        }
        None
    }

    /// Explains why a callee whose type is known leads to no definition.
    pub(super) fn blame_choice_of_function(&mut self, call: CallExpr<'a>) -> Blame<'a> {
        let unit = call.arguments.unit;
        let text = expr_text(unit, call.callee);
        let callee = self.type_of(unit, call.callee);
        let callables = self.resolver.callables(callee, CallSyntax::of(call.arguments));
        let Some(callable) = callables.first() else {
            let callee = self.text_of(callee);
            return Blame::Cause(format!(
                "`{text}` has the type `{callee}`, which loom cannot call"
            ));
        };
        if let [Meaning::Declared(variable)] = self.meanings(unit, call.callee)[..]
            && variable.def.has_flag(Flags::PARAMETER)
        {
            let subject = self.describe(variable.def);
            return Blame::Cause(format!("{subject} holds whichever function its caller passes"));
        }
        let Some(chosen) = self.resolver.choose_overload(callable.overloads, call.arguments) else {
            if let Some(argument) = self.first_lost_argument(call) {
                let phrase = format!("which `{text}` is meant depends on the argument");
                return Blame::through(phrase, unit, argument);
            }
            let callee = self.text_of(callee);
            return Blame::Cause(format!(
                "the arguments do not select one definition from `{callee}`"
            ));
        };
        Blame::Cause(if chosen.def.decl().symbol.is_none() {
            format!(
                "`{text}` is a lambda or has only a function type, so it has no symbol to lead to"
            )
        } else {
            let subject = self.describe(chosen.def);
            format!("{subject} is only one of several implementations that the call may run")
        })
    }

    fn first_lost_argument(&mut self, call: CallExpr<'a>) -> Option<ExprId> {
        let mut values = call.arguments.list.iter().map(|argument| argument.value);
        values.find(|&value| value != ExprId::NULL && self.is_lost_at(call.arguments.unit, value))
    }
}

fn is_external(ty: &Ty) -> bool {
    matches!(ty, Ty::ExternalName(_) | Ty::ExternalValue(..))
}
