//! Why a call is unknown: the first place at which a type was lost, and the reason.
//!
//! The search starts at an expression without a type. Each link of the trail moves to the
//! expression that it should have had its type from, until there is nothing further to blame.

use serde::Serialize;

use super::blame::Blame;
use super::expr_parts::{
    base_of_member, bound_decls, call_supplying_parameter, callee_of, last_name, operands,
    receiving_call, tested_value,
};
use super::expr_text::{expr_phrase, expr_text};
use super::inspector::{Inspector, has_unknown_argument};
use crate::facts::{DeclKind, Expr, ExprId, Facts, Flags};
use crate::resolve::arguments::CallExpr;
use crate::resolve::types::{Def, Meaning, Member, Ty};
use crate::resolve::unit::Unit;

/// A longer trail is not followed to its end.
const MAX_TRAIL_LENGTH: usize = 50;

/// Where and why the resolver lost track of a call or a reference.
#[derive(Debug, PartialEq, Serialize)]
pub struct TypeLoss {
    /// The first part of the expression that is not known.
    pub at: String,
    /// The declarations that lead from there to the cause.
    pub trail: Vec<String>,
    pub cause: String,
}

impl TypeLoss {
    pub(super) fn over_budget(unit: &Unit, expr: ExprId) -> Self {
        let cause = "resolving it takes more steps, or nests more deeply, than loom allows";
        Self { at: expr_text(unit, expr), trail: Vec::new(), cause: cause.to_owned() }
    }
}

impl<'a> Inspector<'a> {
    /// Explains the unknown `site`, whose path has the parts `chain`.
    pub(super) fn find_loss(&mut self, chain: &[ExprId], site: ExprId) -> TypeLoss {
        let unit = self.resolver.current;
        self.is_tracing_type_argument = false;
        // An earlier part may be lost and do no harm, as when a cast gives it a type again.
        let lost_parts = chain.iter().rev().take_while(|&&part| self.is_lost_at(unit, part));
        let first_lost = lost_parts.last().copied();
        let mut blame = match (first_lost, CallExpr::at(unit, site)) {
            (Some(part), _) => Blame::operand(unit, part),
            (None, Some(call)) => self.blame_choice_of_function(call),
            (None, None) => Blame::operand(unit, site),
        };
        let mut trail = Vec::new();
        if let Some(call) = CallExpr::at(unit, site) {
            trail.extend(self.why_not_external(call));
        }
        let mut visited = Vec::new();
        let cause = loop {
            let (unit, expr) = match blame {
                Blame::Cause(cause) => break cause,
                Blame::Expression { unit, expr, link } => {
                    trail.extend(link);
                    (unit, expr)
                }
            };
            if visited.contains(&(unit.id, expr)) {
                break format!("the type of `{}` depends on itself", expr_text(unit, expr));
            }
            if visited.len() == MAX_TRAIL_LENGTH {
                break "the trail is too long to follow to its end".to_owned();
            }
            visited.push((unit.id, expr));
            blame = self.blame(unit, expr);
        };
        TypeLoss { at: expr_text(unit, first_lost.unwrap_or(site)), trail, cause }
    }

    fn blame(&mut self, unit: &'a Unit, expr: ExprId) -> Blame<'a> {
        let facts = &unit.facts;
        let text = expr_text(unit, expr);
        if let Some(name) = last_name(facts, expr) {
            return self.blame_name(unit, expr, name);
        }
        if let Some(call) = CallExpr::at(unit, expr) {
            return self.blame_result(call);
        }
        Blame::Cause(match *facts.expr(expr) {
            Expr::Unknown => {
                "loom does not work out the type of this kind of expression".to_owned()
            }
            Expr::Null => "null is the only value that loom sees there".to_owned(),
            Expr::Module(name) => {
                format!("the module `{}` is not in the repository", facts.names.text(name))
            }
            Expr::File(_) => format!("the module `{text}` is not in the repository"),
            Expr::ArgumentOf { call, .. } => return self.blame_expectation(unit, call),
            Expr::ReceiverOf(expected) => return self.blame_lambda_receiver(unit, expr, expected),
            Expr::ParameterOf { function, .. } if receiving_call(facts, function).is_some() => {
                return self.blame_lambda_parameter(unit, function);
            }
            Expr::Expanded { .. } => format!("loom does not expand the macro in `{text}`"),
            Expr::Builtin { ref arguments, .. } if arguments.is_empty() => {
                format!("nothing shows what `{text}` holds")
            }
            _ => return self.blame_operands(unit, expr),
        })
    }

    fn blame_operands(&mut self, unit: &'a Unit, expr: ExprId) -> Blame<'a> {
        let facts = &unit.facts;
        let operands = operands(facts, expr);
        // Beside another lost operand, null is harmless, as in an optional type.
        let lost = operands.iter().copied().filter(|&operand| self.is_lost_at(unit, operand));
        if let Some(operand) = lost.min_by_key(|&operand| operand == ExprId::NULL) {
            return Blame::operand(unit, operand);
        }
        let text = expr_text(unit, expr);
        let Some(&first) = operands.first() else {
            return Blame::Cause(format!("loom cannot work out the type of `{text}`"));
        };
        if let Some(blame) = self.blame_type_argument(unit, first) {
            return blame;
        }
        let first_type = self.type_of(unit, first);
        let first =
            format!("{} has the type `{}`", expr_phrase(unit, first), self.text_of(first_type));
        Blame::Cause(match facts.expr(expr) {
            Expr::Instance(_) | Expr::Specialized { .. } if matches!(first_type, Ty::Class(_)) => {
                format!("`{text}` does not give all of its type arguments")
            }
            Expr::Instance(_) => format!("{first}, so it does not name a type"),
            Expr::ParameterOf { .. } => format!("{first}, which has no type for that parameter"),
            _ => format!("{first}, which gives no type to {}", expr_phrase(unit, expr)),
        })
    }

    /// Goes on to ask why a container does not say what it holds, if that is so.
    pub(super) fn blame_type_argument(
        &mut self,
        unit: &'a Unit,
        container: ExprId,
    ) -> Option<Blame<'a>> {
        let ty = self.type_of(unit, container);
        if !has_unknown_argument(ty) {
            return None;
        }
        self.is_tracing_type_argument = true;
        let text = expr_text(unit, container);
        let link = format!("`{text}` has the incomplete type `{}`", self.text_of(ty));
        Some(Blame::Expression { unit, expr: container, link: Some(link) })
    }

    fn blame_name(&mut self, unit: &'a Unit, expr: ExprId, name: &str) -> Blame<'a> {
        let mut lost = self.meanings(unit, expr);
        lost.retain(|meaning| {
            let ty = self.resolver.type_of_meaning(*meaning);
            self.is_lost(ty)
        });
        // Beside another lost meaning, one that is null is harmless.
        let culprit = lost
            .into_iter()
            .min_by_key(|&meaning| self.resolver.type_of_meaning(meaning) == Ty::Null);
        if let Some(Meaning::Declared(member)) = culprit {
            return self.blame_declaration(member);
        }
        if let Some(base) = base_of_member(&unit.facts, expr) {
            return self.blame_member(unit, base, name, culprit);
        }
        for &id in bound_decls(&unit.facts, expr) {
            if let DeclKind::Link(target) = unit.facts.decl(id).kind {
                let import = self.describe(Def { unit, id });
                return Blame::through(format!("{import} stands for"), unit, target);
            }
        }
        Blame::Cause(match culprit {
            None if let Some(library) = &unit.library => {
                format!("no declaration of `{name}` is visible from `{}`", library.import_path)
            }
            None => format!("no declaration of `{name}` is visible from {}", unit.path),
            Some(Meaning::Value(Ty::ExternalName(_))) => {
                format!("`{name}` comes from an external base class, whose code loom does not read")
            }
            Some(_) => {
                format!("which `{name}` is meant depends on a base or a build that is not known")
            }
        })
    }

    /// Explains a member that has no declaration. `meaning` is what the resolver gave in its place.
    fn blame_member(
        &mut self,
        unit: &'a Unit,
        base: ExprId,
        name: &str,
        meaning: Option<Meaning<'a>>,
    ) -> Blame<'a> {
        let base_type = self.type_of(unit, base);
        if self.is_lost(base_type) {
            return Blame::operand(unit, base);
        }
        let type_text = self.text_of(base_type);
        match meaning {
            None => return Blame::Cause(format!("`{type_text}` has no member `{name}`")),
            Some(Meaning::Value(Ty::ExternalName(_))) => {
                return Blame::Cause(format!(
                    "`{type_text}` gets `{name}` from external code, which loom does not read"
                ));
            }
            Some(_) => {}
        }
        let searched = self.searched_types(base_type);
        for class in searched.iter().filter_map(|ty| ty.instance_class()) {
            let mut bases = class.class().into_iter().flat_map(|class| &class.bases);
            if let Some(&base) = bases.find(|&&base| self.is_lost_at(class.unit, base)) {
                let phrase =
                    format!("`{name}` was not found, but {} inherits from", self.describe(class));
                return Blame::through(phrase, class.unit, base);
            }
        }
        Blame::Cause(match base_type {
            Ty::Parameter(parameter) if !parameter.is_class() => {
                format!("no bound of the type parameter `{type_text}` has a member `{name}`")
            }
            _ => format!(
                "`{name}` was not found in `{type_text}`, which may get it from an unknown type"
            ),
        })
    }

    fn blame_declaration(&mut self, member: Member<'a>) -> Blame<'a> {
        let def = member.def;
        let unit = def.unit;
        let subject = self.describe(def);
        match def.decl().kind {
            DeclKind::Variable { declared: Some(ExprId::UNKNOWN), .. } => {
                Blame::Cause(format!("{subject} is declared with a type that says nothing to loom"))
            }
            DeclKind::Variable { declared: Some(declared), .. }
                if self.is_lost_at(unit, declared) =>
            {
                Blame::through(format!("{subject} is declared as"), unit, declared)
            }
            DeclKind::Variable { declared: None, value } if self.is_lost_at(unit, value) => {
                self.blame_untyped_variable(def, value)
            }
            DeclKind::Function(ref getter) if self.is_lost_at(unit, getter.result) => {
                self.blame_returned_value(def, getter.result)
            }
            _ => Blame::Cause(match member.receiver() {
                Some(receiver) => {
                    format!("`{}` does not say what type {subject} has", self.text_of(receiver))
                }
                None => format!("{subject} has no type"),
            }),
        }
    }

    fn blame_untyped_variable(&mut self, variable: Def<'a>, value: ExprId) -> Blame<'a> {
        let unit = variable.unit;
        let subject = self.describe(variable);
        if variable.has_flag(Flags::PARAMETER) {
            if let Some(call) = call_supplying_parameter(&unit.facts, value) {
                let callee = expr_text(unit, callee_of(&unit.facts, call));
                let link = format!("{subject} takes its type from `{callee}`");
                return Blame::Expression { unit, expr: value, link: Some(link) };
            }
            if is_expected_by_callee(&unit.facts, value) {
                return Blame::through(format!("{subject} takes its type from"), unit, value);
            }
            return Blame::Cause(format!("{subject} has no annotation"));
        }
        match value {
            ExprId::UNKNOWN => Blame::Cause(format!(
                "{subject} has no annotation, and loom does not work out the type of its value"
            )),
            ExprId::NULL => {
                Blame::Cause(format!("{subject} has no annotation, and is only assigned null"))
            }
            // After a test, a variable is declared again with its own earlier value.
            _ if tested_value(&unit.facts, value).is_some() => Blame::operand(unit, value),
            _ => Blame::through(format!("{subject} holds"), unit, value),
        }
    }

    pub(super) fn blame_returned_value(&mut self, function: Def<'a>, result: ExprId) -> Blame<'a> {
        let subject = self.describe(function);
        match result {
            ExprId::UNKNOWN => Blame::Cause(format!(
                "{subject} neither declares nor returns a type that loom can work out"
            )),
            ExprId::NULL => Blame::Cause(format!("{subject} returns nothing")),
            _ => Blame::through(format!("{subject} returns"), function.unit, result),
        }
    }
}

/// Whether a parameter's value is what the function that is given its lambda passes to it.
fn is_expected_by_callee(facts: &Facts, value: ExprId) -> bool {
    let is_expectation = |expr| matches!(facts.expr(expr), Expr::ParameterOf { .. });
    is_expectation(value) || operands(facts, value).into_iter().any(is_expectation)
}
