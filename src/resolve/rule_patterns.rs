//! Matching the pattern of a rule against the path of a callee and the types of its arguments.

use super::arguments::{Arguments, CallExpr};
use super::resolver::Resolver;
use super::rule_captures::{Captured, TypeCaptures};
use super::types::Ty;
use crate::facts::{Expr, Label};
use crate::frameworks::{ArgumentPattern, Pattern};

/// The arguments of a call, which have only types if the language makes the call by itself.
#[derive(Clone, Copy)]
pub(super) enum Passed<'a, 't> {
    Written(CallExpr<'a>),
    Types(&'t [Ty<'a>]),
}

/// One path that a call or a read answers to.
pub(super) struct CandidatePath<'a> {
    pub path: String,
    /// The type arguments of the class that the path leads through.
    pub owner_arguments: &'a [Ty<'a>],
}

impl<'a> Resolver<'a> {
    /// A pattern that asks for type arguments matches only where they are known.
    pub(super) fn capture_path<'r>(
        &self,
        pattern: &'r Pattern,
        path: &CandidatePath<'a>,
        captures: &mut TypeCaptures<'a, 'r>,
    ) -> bool {
        let num_known = path.owner_arguments.iter().take_while(|it| it.is_known()).count();
        if pattern.owner_type_arguments.len() > num_known
            || !self.capture_names(pattern, &path.path, captures)
        {
            return false;
        }
        for (name, &argument) in pattern.owner_type_arguments.iter().zip(path.owner_arguments) {
            captures.add(name, Captured::Type(argument));
        }
        true
    }

    pub(super) fn capture_names<'r>(
        &self,
        pattern: &'r Pattern,
        name: &str,
        captures: &mut TypeCaptures<'a, 'r>,
    ) -> bool {
        let Some(found) = pattern.name.captures(name) else { return false };
        for (capture, text) in found {
            captures.add(capture, Captured::Text(self.arena.alloc_str(text)));
        }
        true
    }

    /// Only names and literals are compared here. Any other pattern matches whatever is passed.
    pub(super) fn capture_arguments<'r>(
        &mut self,
        pattern: &'r Pattern,
        passed: Passed<'a, '_>,
        captures: &mut TypeCaptures<'a, 'r>,
    ) -> bool {
        if let Passed::Written(CallExpr { callee, arguments: Arguments { unit, .. } }) = passed
            && let Expr::Specialized { arguments, .. } = unit.facts.expr(callee)
        {
            for (name, argument) in pattern.type_arguments.iter().zip(arguments) {
                captures.add(name, Captured::Type(self.type_of(unit, argument.value)));
            }
        }
        for (position, argument) in pattern.arguments.iter().enumerate() {
            let is_match = match argument {
                ArgumentPattern::Positional { keyword, value } => {
                    let ty = self.passed_type(passed, Some(position), keyword.as_deref());
                    captures.bind(value, ty)
                }
                ArgumentPattern::Keywords(record) => record.entries.iter().all(|(key, value)| {
                    let ty = self.passed_type(passed, None, Some(key));
                    captures.bind(value, ty)
                }),
                ArgumentPattern::Rest(_) => true,
            };
            if !is_match {
                return false;
            }
        }
        true
    }

    fn passed_type(
        &mut self,
        passed: Passed<'a, '_>,
        position: Option<usize>,
        keyword: Option<&str>,
    ) -> Option<Ty<'a>> {
        let Arguments { unit, list, .. } = match passed {
            Passed::Types(types) => return types.get(position?).copied(),
            Passed::Written(call) => call.arguments,
        };
        let at_position = position.and_then(|position| list.get(position));
        let positional = at_position.filter(|argument| argument.label == Label::Positional);
        let named = list.iter().find(|argument| match argument.label {
            Label::Named(name) => Some(unit.facts.names.text(name)) == keyword,
            _ => false,
        });
        Some(self.type_of(unit, positional.or(named)?.value))
    }
}
