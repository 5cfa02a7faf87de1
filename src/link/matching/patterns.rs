//! Compares patterns with the names of calls, reads and definitions.
//!
//! Each method takes the captures so far, and returns them once for each way in which its pattern
//! matches. No result means no match.

use super::candidate::Candidate;
use super::captured::{Bindings, Captured};
use super::forks::{Forks, continue_each, match_name};
use super::matcher::Matcher;
use crate::facts::{Expr, ExprId, Position, Value};
use crate::frameworks::{MatcherKind, Pattern, Reach};
use crate::link::evaluation::{Call, Operand};
use crate::resolve::Definition;

/// Gives each capture of the pattern's last part the place at which it is written.
fn locate_captures(pattern: &Pattern, name: &str, start: Position, bindings: &mut Bindings) {
    for (capture, text) in pattern.last_part.captures(name).into_iter().flatten() {
        let before = name.find(text).map_or("", |offset| &name[..offset]);
        bindings.set(capture, Some(Captured::Text(text.to_owned(), Some(start.after(before)))));
    }
}

/// Like `locate_captures`, for a dotted key. The keys around it are written on other lines.
fn locate_key(pattern: &Pattern, key: &Candidate, start: Position, bindings: &mut Bindings) {
    for (capture, text) in pattern.name.captures(&key.name).into_iter().flatten() {
        if key.written_key == Some(text) {
            bindings.set(capture, Some(Captured::Text(text.to_owned(), Some(start))));
        }
    }
}

impl<'a> Matcher<'_, '_, 'a> {
    /// Matches one alternative of a rule's matcher.
    pub fn match_candidate(&mut self, pattern: &Pattern, candidate: &Candidate<'a>) -> Forks<'a> {
        let bindings = Bindings::default();
        let mut forks = match (candidate.kind, candidate.expr) {
            (MatcherKind::Read, Some(expr)) => Vec::from_iter(self.match_read(pattern, expr)),
            (MatcherKind::Element, Some(expr)) if pattern.is_any_name() => {
                let call = self.call_at(expr);
                self.match_arguments(&pattern.arguments, &call, bindings)
            }
            (MatcherKind::Record, _) => {
                let record = candidate.value.map(Captured::Code);
                let first =
                    record.and_then(|record| self.member_of(&record, &pattern.written_name));
                Vec::from_iter(first.map(|_| bindings))
            }
            (_, Some(expr)) => {
                let call = self.call_of(candidate, expr);
                self.match_call(pattern, &call, bindings)
            }
            (_, None) => Vec::from_iter(self.match_definition(pattern, candidate)),
        };
        if let Some(column) = candidate.place.column {
            let start = Position { line: candidate.place.line, column };
            for bindings in &mut forks {
                if candidate.kind == MatcherKind::Key {
                    locate_key(pattern, candidate, start, bindings);
                } else {
                    locate_captures(pattern, &candidate.name, start, bindings);
                }
            }
        }
        let Some(value_pattern) = &pattern.value else { return forks };
        let value = candidate.value.map(Captured::Code);
        continue_each(forks, |bindings| self.match_value(value_pattern, value.as_ref(), bindings))
    }

    /// The call that a candidate at `expr` is, or that it stands for as an annotation.
    pub fn call_of(&mut self, candidate: &Candidate<'a>, expr: ExprId) -> Call<'a> {
        let call = candidate.returned.unwrap_or(self.operand(expr));
        self.evaluator.as_call(call)
    }

    pub fn match_call(
        &mut self,
        pattern: &Pattern,
        call: &Call<'a>,
        bindings: Bindings<'a>,
    ) -> Forks<'a> {
        let constructs = matches!(call.result.expr(), Some(Expr::Call { constructs: true, .. }));
        let matched = match &pattern.owner {
            // Ruby's `Order.new(…)` is lowered to a construction, whose callee is the class.
            Some(class) if constructs && pattern.written_name == "new" => {
                match_name(class, &self.evaluator.paths(call.callee), bindings)
            }
            _ => self.match_callee(pattern, call.callee, bindings),
        };
        let Some(mut bindings) = matched else { return Vec::new() };
        if let Some(receiver) = call.receiver {
            self.capture_type_arguments(&pattern.owner_type_arguments, receiver, &mut bindings);
        }
        self.capture_type_arguments(&pattern.type_arguments, call.callee, &mut bindings);
        self.match_arguments(&pattern.arguments, call, bindings)
    }

    fn match_callee(
        &mut self,
        pattern: &Pattern,
        callee: Operand<'a>,
        bindings: Bindings<'a>,
    ) -> Option<Bindings<'a>> {
        match pattern.reach {
            Reach::Qualified => {
                match_name(&pattern.name, &self.evaluator.callee_paths(callee), bindings)
            }
            Reach::AnyReceiver | Reach::Chained => {
                let (_, name) = callee.member_access()?;
                match_name(&pattern.last_part, &[name], bindings)
            }
            Reach::AnyReceiverOrVariable => {
                let member = callee.member_access().map(|(_, name)| name);
                let name = member.or_else(|| callee.variable_name())?;
                match_name(&pattern.last_part, &[name], bindings)
            }
            Reach::Bare => {
                let written = callee.bare_name();
                let as_written =
                    match_name(&pattern.last_part, written.as_slice(), bindings.clone());
                if as_written.is_some() && !self.evaluator.is_defined_here(callee) {
                    return as_written;
                }
                // A package that is itself called, as `express` is, has a path of one part.
                let paths = self.evaluator.callee_paths(callee);
                let is_called_package = !matches!(callee.expr(), Some(Expr::FirstFound(..)));
                if is_called_package { match_name(&pattern.name, &paths, bindings) } else { None }
            }
        }
    }

    pub fn capture_type_arguments(
        &mut self,
        names: &[String],
        of: Operand<'a>,
        bindings: &mut Bindings<'a>,
    ) {
        if names.is_empty() {
            return;
        }
        let arguments = self.evaluator.type_arguments(of);
        for (index, name) in names.iter().enumerate() {
            bindings.capture(name, arguments.get(index).copied().map(Captured::Code));
        }
    }

    /// The base and the key of `base.key` or `base["key"]`.
    pub fn parts_of_read(&mut self, expr: ExprId) -> Option<(Operand<'a>, Captured<'a>)> {
        if let Some(&Value::Subscript { base, key }) = self.unit.facts.value(expr) {
            return Some((self.operand(base), Captured::Code(self.operand(key))));
        }
        let operand = self.operand(expr);
        let (base, name) = operand.member_access()?;
        Some((base, Captured::text(name)))
    }

    fn match_read(&mut self, pattern: &Pattern, expr: ExprId) -> Option<Bindings<'a>> {
        let Some((base, key)) = self.parts_of_read(expr) else {
            let operand = self.operand(expr);
            return self.match_callee(pattern, operand, Bindings::default());
        };
        let mut bindings = match (&pattern.owner, pattern.reach) {
            (Some(owner), _) => {
                match_name(owner, &self.evaluator.paths(base), Bindings::default())?
            }
            (None, Reach::AnyReceiver) => Bindings::default(),
            (None, _) => return None,
        };
        self.capture_type_arguments(&pattern.owner_type_arguments, base, &mut bindings);
        let names = self.texts_of(&key);
        bindings = match_name(&pattern.last_part, &names, bindings)?;
        if let Some((name, start)) = self.literal_of(&key) {
            locate_captures(pattern, &name, start, &mut bindings);
        }
        Some(bindings)
    }

    fn match_definition(
        &mut self,
        pattern: &Pattern,
        candidate: &Candidate<'a>,
    ) -> Option<Bindings<'a>> {
        let name = [candidate.name.as_str()];
        match (candidate.kind, &pattern.owner) {
            (MatcherKind::Class, _) => {
                self.match_class(pattern, candidate.subject?, Bindings::default())
            }
            (MatcherKind::Method | MatcherKind::Field, Some(owner)) => {
                let bindings = match_name(&pattern.last_part, &name, Bindings::default())?;
                let class = self.evaluator.owner(candidate.subject?)?;
                match_name(owner, &self.evaluator.base_paths(class), bindings)
            }
            _ => match_name(&pattern.name, &name, Bindings::default()),
        }
    }

    /// Matches a class by one of its ancestors. A bare pattern may also match its own name.
    pub fn match_class(
        &mut self,
        pattern: &Pattern,
        class: Definition<'a>,
        bindings: Bindings<'a>,
    ) -> Option<Bindings<'a>> {
        if pattern.reach == Reach::Bare
            && let Some(bindings) =
                match_name(&pattern.name, &[class.written_name()], bindings.clone())
        {
            return Some(bindings);
        }
        match_name(&pattern.name, &self.evaluator.base_paths(class), bindings)
    }
}
