//! Matches `inherited`: the annotations that a method or a class takes over from its supertypes.

use super::captured::Bindings;
use super::forks::Forks;
use super::matcher::Matcher;
use crate::frameworks::Pattern;
use crate::resolve::Definition;

impl<'a> Matcher<'_, '_, 'a> {
    /// Adds the captures of the nearest inherited annotation that a pattern matches. A subject that
    /// has such an annotation itself inherits none.
    pub fn match_inherited(
        &mut self,
        patterns: &[Pattern],
        subject: Definition<'a>,
        bindings: Bindings<'a>,
    ) -> Forks<'a> {
        if self.match_annotations(patterns, subject, &bindings).is_some() {
            return vec![bindings];
        }
        let mut sources = self.inherited_from(subject).into_iter();
        let forks = sources.find_map(|source| self.match_annotations(patterns, source, &bindings));
        forks.unwrap_or_else(|| vec![bindings])
    }

    fn match_annotations(
        &mut self,
        patterns: &[Pattern],
        annotated: Definition<'a>,
        bindings: &Bindings<'a>,
    ) -> Option<Forks<'a>> {
        for annotation in self.evaluator.annotations(annotated) {
            let call = self.evaluator.as_call(annotation);
            for pattern in patterns {
                let forks = self.match_call(pattern, &call, bindings.clone());
                if !forks.is_empty() {
                    return Some(forks);
                }
            }
        }
        None
    }

    /// The ancestors of a class, or the methods that a method overrides, the nearest first.
    fn inherited_from(&mut self, subject: Definition<'a>) -> Vec<Definition<'a>> {
        if subject.is_class() {
            return self.evaluator.inquiry.ancestors(subject);
        }
        let Some(class) = self.evaluator.owner(subject) else { return Vec::new() };
        let num_parameters = |method: Definition| Some(method.function()?.parameters.len());
        let mut overridden = Vec::new();
        for ancestor in self.evaluator.inquiry.ancestors(class) {
            for member in self.evaluator.inquiry.own_members(ancestor) {
                if member.name() == subject.name()
                    && num_parameters(member) == num_parameters(subject)
                {
                    overridden.push(member);
                }
            }
        }
        overridden
    }
}
