//! The filters that tell a call's arguments apart, where only their values say what each is for.

use super::captured::Captured;
use super::matcher::Matcher;
use crate::link::evaluation::{Datum, Operand};

/// A handler is sought inside at most this many wrappers.
const MAX_WRAPPERS: usize = 4;

impl<'a> Matcher<'_, '_, 'a> {
    /// The paths before the functions, as in `app.use(["/a", "/b"], router)`.
    pub fn leading_paths(&mut self, mut items: Vec<Captured<'a>>) -> Vec<Captured<'a>> {
        items.truncate(self.count_leading_paths(&items));
        items
    }

    fn count_leading_paths(&mut self, items: &[Captured<'a>]) -> usize {
        // What comes last is no path that is merely unknown, since something must follow a path.
        let is_path = |&(position, item): &(usize, &Captured<'a>)| {
            self.may_be_text(item)
                || (position == 0 && items.len() > 1 && self.is_unknown_data(item))
        };
        items.iter().enumerate().take_while(is_path).count()
    }

    /// Whether a value may be a text that is set elsewhere, such as a setting.
    fn is_unknown_data(&mut self, item: &Captured<'a>) -> bool {
        let Captured::Code(code) = *item else { return false };
        if self.evaluator.call(code).is_some() {
            return false;
        }
        matches!(self.evaluator.evaluate(code), Datum::Unknown | Datum::Parameter(_))
            || self.evaluator.paths(code).iter().any(|path| path.starts_with("process.env."))
    }

    /// The arguments that are neither paths nor options, each without what wraps it.
    pub fn handlers(&mut self, items: &[Captured<'a>]) -> Vec<Captured<'a>> {
        let mut handlers = Vec::new();
        for item in &items[self.count_leading_paths(items)..] {
            let Captured::Code(code) = *item else { continue };
            if code.is_call() || !(self.may_be_text(item) || self.entries_of(item).is_some()) {
                handlers.push(Captured::Code(self.unwrapped(code)));
            }
        }
        handlers
    }

    /// The function in `catchErrors(show)` or `this.show.bind(this)`.
    fn unwrapped(&mut self, outermost: Operand<'a>) -> Operand<'a> {
        let mut code = outermost;
        for _ in 0..MAX_WRAPPERS {
            let Some(call) = self.evaluator.written_call(code) else { break };
            code = match (call.callee.member_access(), call.positional.as_slice()) {
                (Some((function, "bind")), _) => function,
                (_, &[only]) => only,
                _ => break,
            };
            if self.is_function(code) {
                return code;
            }
        }
        outermost
    }

    fn is_function(&mut self, code: Operand<'a>) -> bool {
        let callees = self.evaluator.callees(code);
        let is_function = |callee: &Operand| callee.definition().is_some_and(|it| it.is_function());
        !code.is_call() && callees.iter().any(is_function)
    }

    /// The positional arguments of the call that made an object, or of the annotation that has it
    /// injected.
    pub fn arguments_of(&mut self, object: Operand<'a>) -> Option<Captured<'a>> {
        let annotations = self.evaluator.annotations_of_variable(object);
        let mut calls = annotations
            .into_iter()
            .filter_map(|annotation| self.evaluator.written_call(annotation));
        let injection = calls.find(|call| !call.positional.is_empty());
        let call = injection.or_else(|| self.evaluator.call(object))?;
        Some(Captured::List(call.positional.into_iter().map(Captured::Code).collect()))
    }

    /// The texts that have a known word, or else the name of a constant: `Topics.PAID`.
    pub fn texts_or_constant(&mut self, item: &Captured<'a>) -> Vec<Captured<'a>> {
        if self.may_be_text(item) {
            // Numbers and flags count as texts, but name nothing.
            let has_word = |text: &String| {
                text.contains(char::is_alphabetic) && !matches!(text.as_str(), "true" | "false")
            };
            let texts = self.texts_of(item);
            if texts.iter().all(has_word) {
                return vec![item.clone()];
            }
            return texts.into_iter().filter(has_word).map(Captured::text).collect();
        }
        let Captured::Code(code) = *item else { return Vec::new() };
        let name = self.evaluator.last_name(code);
        if name.len() < 2 || name.contains(char::is_lowercase) || code.is_call() {
            return Vec::new();
        }
        vec![Captured::text(name)]
    }

    /// The keys for one of NestJS's lists of routes: a path, or a record with `path` and `method`.
    pub fn nest_routes(&mut self, item: &Captured<'a>) -> Vec<Captured<'a>> {
        if self.entries_of(item).is_none() {
            return vec![item.clone()];
        }
        let paths = self.member_of(item, "path").map(|path| self.texts_of(&path));
        let verb = self.member_of(item, "method").and_then(|method| self.verbs_of(&method).pop());
        let verb = verb.as_deref().unwrap_or("ANY");
        paths.into_iter().flatten().map(|path| Captured::text(format!("{verb} {path}"))).collect()
    }
}
