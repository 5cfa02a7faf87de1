//! Tries one framework's rules at a candidate, in the order that `docs/rule-files.md` gives.

use super::candidate::{Attempt, Candidate};
use super::captured::{Bindings, Captured};
use super::effects::Match;
use super::forks::{Forks, MAX_FORKS, continue_each, match_name};
use super::matcher::Matcher;
use super::surroundings::Holder;
use crate::facts::ExprId;
use crate::frameworks::{Framework, MatcherKind, Pattern, Reach, Rule, Variables};
use crate::link::evaluation::{Call, Operand};
use crate::link::matches::RuleName;
use crate::resolve::{Definition, Module};
use crate::text::paths::{below, folder_of, join};

/// What a rule that has matched a call says of the calls in its block.
pub struct InnerScope<'a> {
    pub scope: Captured<'a>,
    /// The name under which the block is kept for later, if it is.
    pub block_name: Option<String>,
    pub included_blocks: Vec<String>,
    pub included_files: Vec<String>,
}

impl<'a> Matcher<'_, '_, 'a> {
    /// Applies the first rule that matches. Each way in which it does may give an inner scope.
    pub fn apply_first_rule(
        &mut self,
        framework: &Framework,
        attempt: &Attempt<'_, 'a>,
        scope: &Captured<'a>,
    ) -> Vec<InnerScope<'a>> {
        let candidate = &attempt.candidate;
        for rule in &attempt.rules {
            let forks = self.match_rule(rule, candidate, scope);
            if forks.is_empty() {
                continue;
            }
            let name = RuleName { framework: framework.name.clone(), name: rule.name.clone() };
            let mut inner_scopes = Vec::new();
            for bindings in forks {
                if rule.affects_nested_calls() {
                    inner_scopes.push(self.inner_scope(rule, scope, &bindings));
                }
                for bindings in self.rows(rule, bindings) {
                    if self.may_apply() {
                        let found = Match { rule: &name, candidate, bindings: &bindings };
                        self.apply(&rule.effects, &found);
                    }
                }
            }
            return inner_scopes;
        }
        Vec::new()
    }

    fn inner_scope(
        &mut self,
        rule: &Rule,
        outer: &Captured<'a>,
        bindings: &Bindings<'a>,
    ) -> InnerScope<'a> {
        let root = self.root(&rule.when).unwrap_or_default();
        let files = self.render_all(&rule.include.files, bindings);
        InnerScope {
            scope: self.with_entries(Some(outer), &rule.scope, bindings),
            block_name: self.render_all(rule.block.as_slice(), bindings).pop(),
            included_blocks: self.render_all(&rule.include.blocks, bindings),
            included_files: files.iter().filter_map(|file| join(&root, file)).collect(),
        }
    }

    pub fn match_rule(
        &mut self,
        rule: &Rule,
        candidate: &Candidate<'a>,
        scope: &Captured<'a>,
    ) -> Forks<'a> {
        if !rule.may_be_under(&self.unit.path) {
            return Vec::new();
        }
        for pattern in &rule.patterns {
            let forks = self.match_in_project(rule, pattern, candidate, scope);
            let forks = continue_each(forks, |bindings| self.narrow(rule, candidate, bindings));
            if !forks.is_empty() {
                return forks;
            }
        }
        Vec::new()
    }

    /// Matches the pattern, and what depends on the project's folder: `when` and `under`.
    pub fn match_in_project(
        &mut self,
        rule: &Rule,
        pattern: &Pattern,
        candidate: &Candidate<'a>,
        scope: &Captured<'a>,
    ) -> Forks<'a> {
        let path = self.unit.path.as_str();
        let is_file = rule.matcher == MatcherKind::File;
        let mut forks = if is_file {
            vec![Bindings::default()]
        } else {
            self.match_candidate(pattern, candidate)
        };
        if forks.is_empty() {
            return forks;
        }
        let root = match self.root(&rule.when) {
            Some(root) => root,
            None if rule.needs_project(pattern) => return Vec::new(),
            None => String::new(),
        };
        let from_root = [below(path, &root).unwrap_or(path)];
        if is_file {
            forks = Vec::from_iter(match_name(&pattern.name, &from_root, Bindings::default()));
        }
        continue_each(forks, |mut bindings| {
            if !rule.under.is_empty() {
                let match_glob = |glob| match_name(glob, &from_root, bindings.clone());
                let Some(narrowed) = rule.under.iter().find_map(match_glob) else {
                    return Vec::new();
                };
                bindings = narrowed;
            }
            bindings.set_default("root", Some(Captured::text(&root)));
            bindings.set_default("scope", Some(scope.clone()));
            vec![bindings]
        })
    }

    /// Applies `inside`, `with`, `inherited`, `let`, `has` and `lacks`.
    fn narrow(
        &mut self,
        rule: &Rule,
        candidate: &Candidate<'a>,
        bindings: Bindings<'a>,
    ) -> Forks<'a> {
        let mut forks = vec![bindings];
        if !rule.inside.is_empty() {
            forks = continue_each(forks, |bindings| {
                self.match_inside(&rule.inside, candidate, &bindings)
            });
        }
        for pattern in &rule.with {
            forks = continue_each(forks, |bindings| self.match_with(pattern, candidate, bindings));
        }
        if let Some(subject) = candidate.subject.filter(|_| !rule.inherited.is_empty()) {
            forks = continue_each(forks, |bindings| {
                self.match_inherited(&rule.inherited, subject, bindings)
            });
        }
        forks.retain_mut(|bindings| {
            self.bind_built_in_captures(candidate, bindings);
            self.bind_variables(&rule.variables, bindings);
            rule.has.iter().all(|text| self.render(text, bindings).is_some())
                && rule.lacks.iter().all(|text| self.render(text, bindings).is_none())
        });
        forks
    }

    pub fn match_inside(
        &mut self,
        patterns: &[Pattern],
        candidate: &Candidate<'a>,
        bindings: &Bindings<'a>,
    ) -> Forks<'a> {
        let around =
            candidate.site.into_iter().flat_map(|site| self.surroundings.calls_around(site));
        let around: Vec<ExprId> = around.collect();
        let mut calls: Vec<Call> = around.into_iter().map(|call| self.call_at(call)).collect();
        calls.extend(self.annotations_around(candidate));
        for (call, pattern) in itertools::iproduct!(&calls, patterns) {
            let forks = self.match_call(pattern, call, bindings.clone());
            if !forks.is_empty() {
                return forks;
            }
        }
        let Some(class) = self.class_around(candidate) else { return Vec::new() };
        Vec::from_iter(
            patterns.iter().find_map(|pattern| self.match_class(pattern, class, bindings.clone())),
        )
    }

    fn match_with(
        &mut self,
        pattern: &Pattern,
        candidate: &Candidate<'a>,
        bindings: Bindings<'a>,
    ) -> Forks<'a> {
        let calls = if pattern.reach == Reach::Chained {
            let later = candidate.expr.map(|call| self.surroundings.calls_after(call));
            later.into_iter().flatten().map(|call| self.call_at(call)).collect()
        } else {
            let mut calls = self.annotations_around(candidate);
            calls.extend(self.call_that_made_callee(candidate));
            calls
        };
        for call in &calls {
            let forks = self.match_call(pattern, call, bindings.clone());
            if !forks.is_empty() {
                return forks;
            }
        }
        vec![bindings]
    }

    /// The call that has made what a call is made on, as `useTranslation("shop")` makes `t`.
    fn call_that_made_callee(&mut self, candidate: &Candidate<'a>) -> Option<Call<'a>> {
        let expr = candidate.expr.filter(|_| candidate.kind == MatcherKind::Call)?;
        let call = self.call_at(expr);
        self.evaluator.maker(call.callee)
    }

    /// The annotations of the subject, of the function around it, and of the class around that.
    fn annotations_around(&mut self, candidate: &Candidate<'a>) -> Vec<Call<'a>> {
        let mut annotated = Vec::from_iter(candidate.subject);
        for outer in candidate.owner.into_iter().chain(self.class_around(candidate)) {
            if annotated.iter().all(|inner| inner.id != outer.id) {
                annotated.push(outer);
            }
        }
        let annotations: Vec<Operand> = annotated
            .into_iter()
            .flat_map(|definition| self.evaluator.annotations(definition))
            .collect();
        annotations.into_iter().map(|annotation| self.evaluator.as_call(annotation)).collect()
    }

    pub fn class_around(&mut self, candidate: &Candidate<'a>) -> Option<Definition<'a>> {
        let owner = candidate.owner?;
        if owner.is_class() { Some(owner) } else { self.evaluator.owner(owner) }
    }

    fn bind_built_in_captures(&mut self, candidate: &Candidate<'a>, bindings: &mut Bindings<'a>) {
        let path = self.unit.path.as_str();
        bindings.set_default("file", Some(Captured::text(path)));
        bindings.set_default("folder", Some(Captured::text(folder_of(path))));
        bindings.set_default("unknown", Some(Captured::Unknown));
        let receiver = match (candidate.kind, candidate.expr) {
            (MatcherKind::Read, Some(expr)) => self.parts_of_read(expr).map(|(base, _)| base),
            (_, Some(expr)) => {
                let call = self.call_of(candidate, expr);
                // In `app.get("/")(view)`, the first call has the receiver.
                call.receiver.or_else(|| self.evaluator.written_call(call.callee)?.receiver)
            }
            (_, None) => None,
        };
        let holder = candidate.expr.and_then(|call| self.surroundings.holder_of(call));
        let holder = holder.map(|holder| match holder {
            Holder::Variable(id) => self.definition(id).into(),
            Holder::List(list) => self.operand(list),
        });
        let code = [
            ("module", Some(Operand::Module(Module::of_file(self.unit)))),
            ("class", self.class_around(candidate).map(Operand::from)),
            ("function", candidate.owner.filter(|owner| owner.is_function()).map(Operand::from)),
            ("subject", candidate.subject.map(Operand::from)),
            ("receiver", receiver),
            ("result", candidate.expr.map(|expr| self.operand(expr))),
            ("value", candidate.value),
            ("holder", holder),
        ];
        for (name, operand) in code {
            bindings.set_default(name, operand.map(Captured::Code));
        }
    }

    fn bind_variables(&mut self, variables: &Variables, bindings: &mut Bindings<'a>) {
        for (name, definition) in variables {
            let value = self.compute(definition, bindings);
            bindings.set(name, value);
        }
    }

    /// Applies `each` and `where`.
    fn rows(&mut self, rule: &Rule, bindings: Bindings<'a>) -> Forks<'a> {
        let mut rows = Vec::new();
        for row in &rule.each {
            let mut forks = vec![bindings.clone()];
            for (name, definition) in row {
                forks = continue_each(forks, |bindings| {
                    let value = self.compute(definition, &bindings);
                    let items = value.map(|value| self.items_of(&value)).unwrap_or_default();
                    bindings.for_each_item(name, items)
                });
            }
            rows.extend(forks);
            rows.truncate(MAX_FORKS);
        }
        if rule.each.is_empty() {
            rows.push(bindings);
        }
        rows.retain_mut(|bindings| {
            self.bind_variables(&rule.row_variables, bindings);
            rule.conditions.iter().all(|text| self.render(text, bindings).is_some())
        });
        rows
    }
}
