//! Whether the arguments that a framework passes on fit the function that it calls.

use super::captured::{Bindings, Captured};
use super::matcher::Matcher;
use crate::facts::{DeclKind, Flags, ParameterKind};
use crate::frameworks::Calls;
use crate::link::evaluation::Datum;
use crate::resolve::Definition;
use crate::text::counted;

impl<'a> Matcher<'_, '_, 'a> {
    /// Why the arguments do not fit, if it is certain that they do not.
    pub fn mismatch(
        &mut self,
        calls: &Calls,
        callee: Definition<'a>,
        bindings: &Bindings<'a>,
    ) -> Option<String> {
        let DeclKind::Function(function) = &callee.decl().kind else { return None };
        if callee.decl().flags.contains(Flags::OVERLOAD) {
            return None;
        }
        let given = match self.render(calls.arguments.as_ref()?, bindings) {
            Some(arguments) => self.count_of(&arguments)?,
            None => 0,
        };
        let keywords = match calls.keywords.as_ref().and_then(|text| self.render(text, bindings)) {
            Some(keywords) => self.entries_of(&keywords)?,
            None => Vec::new(),
        };

        let has = |kind| function.parameters.iter().any(|parameter| parameter.kind == kind);
        let mut plain = function.parameters.to_vec();
        plain.retain(|parameter| {
            matches!(parameter.kind, ParameterKind::Required | ParameterKind::Optional)
        });
        let bound = calls.bound.as_ref().map(|text| self.render_texts(text, bindings));
        if bound.into_iter().flatten().any(|text| text != "false") && !plain.is_empty() {
            plain.remove(0);
        }
        if given > plain.len() && !has(ParameterKind::Rest) {
            return Some(format!(
                "passes {}, but it takes {}",
                counted(given, "argument"),
                plain.len()
            ));
        }
        let names = &callee.unit.facts.names;
        let is_parameter =
            |key: &str| plain.iter().any(|parameter| names.text(parameter.name) == key);
        if keywords.iter().any(|(key, _)| !is_parameter(key)) && !has(ParameterKind::RestNamed) {
            // Some languages pass such keywords as one more argument, so nothing is certain.
            return None;
        }
        let mut required =
            plain.iter().skip(given).filter(|parameter| parameter.kind == ParameterKind::Required);
        let missing = required
            .find(|parameter| keywords.iter().all(|(key, _)| key != names.text(parameter.name)))?;
        Some(format!("passes no `{}`", names.text(missing.name)))
    }

    /// The length of a list, if that is known.
    fn count_of(&mut self, list: &Captured<'a>) -> Option<usize> {
        match list {
            Captured::List(items)
                if !items.iter().any(|item| matches!(item, Captured::Unknown)) =>
            {
                Some(items.len())
            }
            Captured::Code(code) => match self.evaluator.evaluate(*code) {
                Datum::List(items) => Some(items.len()),
                _ => None,
            },
            _ => None,
        }
    }
}
