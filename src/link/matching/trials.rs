//! Says why a rule does not match a place, for whoever writes one.
//!
//! Matching keeps no trace. A trial asks its questions again, one step at a time.

use super::candidate::{Attempt, Candidate};
use super::captured::{Bindings, Captured};
use super::matcher::Matcher;
use crate::frameworks::{Framework, MatcherKind, Rule};
use crate::link::finding::Finding;

/// How many of the paths that something answers to are shown.
const MAX_SHOWN_PATHS: usize = 6;

impl<'a> Matcher<'_, '_, 'a> {
    /// Records how each rule fares at a place, up to the first that matches, if anybody asked.
    pub fn record_trials(
        &mut self,
        framework: &Framework,
        attempt: &Attempt<'_, 'a>,
        scope: &Captured<'a>,
    ) {
        if self.trials.is_none() {
            return;
        }
        let candidate = &attempt.candidate;
        for rule in &attempt.rules {
            self.evaluator.start_site();
            let is_match = !self.match_rule(rule, candidate, scope).is_empty();
            let outcome =
                if is_match { "matches".to_owned() } else { self.obstacle(rule, candidate, scope) };
            let text = format!(
                "at `{}`, the rule at {}:{} {outcome}",
                candidate.name, framework.path, rule.line
            );
            let rule = format!("{}: {}", framework.name, rule.name);
            self.trials.get_or_insert_default().push(Finding {
                line: candidate.place.line,
                text,
                rule,
            });
            if is_match {
                break;
            }
        }
    }

    fn obstacle(&mut self, rule: &Rule, candidate: &Candidate<'a>, scope: &Captured<'a>) -> String {
        if !rule.may_be_under(&self.unit.path) {
            return "fails on `under`".to_owned();
        }
        let mut patterns = Vec::from_iter(&rule.patterns);
        if rule.matcher != MatcherKind::File {
            patterns.retain(|pattern| !self.match_candidate(pattern, candidate).is_empty());
        }
        if patterns.is_empty() {
            return format!("fails on its pattern{}", self.answers_to(candidate));
        }
        let has_project = self.root(&rule.when).is_some();
        if !has_project && patterns.iter().all(|pattern| rule.needs_project(pattern)) {
            return "fails on `when`".to_owned();
        }
        if patterns
            .iter()
            .all(|pattern| self.match_in_project(rule, pattern, candidate, scope).is_empty())
        {
            return "fails on the path from the project's folder".to_owned();
        }
        if !rule.inside.is_empty()
            && self.match_inside(&rule.inside, candidate, &Bindings::default()).is_empty()
        {
            return "fails on `inside`".to_owned();
        }
        "fails on `has` or `lacks`".to_owned()
    }

    /// The end of a sentence that lists what a qualified pattern is compared with.
    fn answers_to(&mut self, candidate: &Candidate<'a>) -> String {
        let paths = match (candidate.expr, self.class_around(candidate)) {
            (Some(expr), _) => {
                let callee = self.call_at(expr).callee;
                self.evaluator.callee_paths(callee)
            }
            (None, Some(class)) => self.evaluator.base_paths(class),
            (None, None) => return String::new(),
        };
        if paths.is_empty() {
            return "; loom knows no qualified name for this".to_owned();
        }
        format!("; this answers to {}", paths[..paths.len().min(MAX_SHOWN_PATHS)].join(", "))
    }
}
