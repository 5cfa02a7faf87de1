//! Visits a framework's candidates from the outside in, handing each call's scope to the calls in
//! its block, and to the blocks and files that it includes.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::candidate::Attempt;
use super::captured::{Bindings, Captured};
use super::matcher::Matcher;
use super::rules::InnerScope;
use super::search::Search;
use crate::facts::ExprId;
use crate::frameworks::Framework;
use crate::link::matches::Offer;
use crate::link::shared::Inputs;

/// Blocks may include each other this deeply.
const MAX_INCLUDE_DEPTH: usize = 8;
/// A scope passes on at most this many values, since records that repeat each other multiply.
const MAX_OFFERED_VALUES: usize = 200;

/// The attempts of one framework, with those in each call's block listed under that call.
struct Nesting<'n, 'r, 'a> {
    framework: &'r Framework,
    outermost: Vec<&'n Attempt<'r, 'a>>,
    by_call: FxHashMap<ExprId, Vec<&'n Attempt<'r, 'a>>>,
    named_blocks: FxHashMap<String, ExprId>,
    blocks_being_included: Vec<ExprId>,
    /// Through how many files the current scope has come.
    file_depth: u8,
}

/// A scope as one file offers it to another. Only texts can cross.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum OfferedValue {
    Texts(Vec<String>),
    Record(BTreeMap<String, OfferedValue>),
}

impl OfferedValue {
    fn into_captured<'a>(self) -> Captured<'a> {
        match self {
            Self::Texts(texts) => Captured::of_texts(texts),
            Self::Record(entries) => Captured::Record(
                entries.into_iter().map(|(key, value)| (key, value.into_captured())).collect(),
            ),
        }
    }
}

fn topic_of_scope(framework: &Framework, path: &str) -> String {
    format!("scope {} {path}", framework.name)
}

impl<'a> Matcher<'_, '_, 'a> {
    pub fn match_attempts(&mut self, search: &Search<'_, '_, 'a>) {
        for (framework, attempts) in search.filter.frameworks().zip(&search.attempts) {
            if !attempts.is_empty() {
                self.match_framework(framework, attempts);
            }
        }
    }

    pub fn match_framework(&mut self, framework: &Framework, attempts: &[Attempt<'_, 'a>]) {
        let mut nesting = self.nest(framework, attempts);
        let mut scopes = self.offered_scopes(framework);
        if scopes.is_empty() {
            scopes.push((self.with_entries(None, &framework.scope, &Bindings::default()), 0));
        }
        for (scope, file_depth) in scopes {
            nesting.file_depth = file_depth;
            for attempt in nesting.outermost.clone() {
                self.visit(attempt, &scope, &mut nesting);
            }
        }
    }

    /// The scopes in which other files include this one, each with its depth.
    fn offered_scopes(&mut self, framework: &Framework) -> Vec<(Captured<'a>, u8)> {
        if framework.rules.iter().all(|rule| rule.include.files.is_empty()) {
            return Vec::new();
        }
        let topic = topic_of_scope(framework, &self.unit.path);
        self.evaluator.inquiry.read(Inputs::key(&topic));
        let mut scopes = Vec::new();
        for offer in self.evaluator.inputs.offers(&topic) {
            if let Ok(scope) = serde_json::from_str::<OfferedValue>(&offer.value) {
                scopes.push((scope.into_captured(), offer.depth));
            }
        }
        scopes
    }

    fn offered_value(&mut self, value: &Captured<'a>, num_left: &mut usize) -> OfferedValue {
        let Captured::Record(entries) = value else {
            return OfferedValue::Texts(self.texts_of(value));
        };
        let mut offered = BTreeMap::new();
        for (key, value) in entries.iter() {
            if *num_left == 0 {
                break;
            }
            *num_left -= 1;
            offered.insert(key.clone(), self.offered_value(value, num_left));
        }
        OfferedValue::Record(offered)
    }

    /// Only the calls that may affect others count as being around them.
    fn nest<'n, 'r>(
        &self,
        framework: &'r Framework,
        attempts: &'n [Attempt<'r, 'a>],
    ) -> Nesting<'n, 'r, 'a> {
        let mut by_call: FxHashMap<ExprId, Vec<&Attempt>> = FxHashMap::default();
        for attempt in attempts.iter().filter(|attempt| attempt.may_affect_nested_calls()) {
            by_call.extend(attempt.candidate.expr.map(|call| (call, Vec::new())));
        }
        let mut outermost = Vec::new();
        for attempt in attempts {
            let mut parent = None;
            if let Some(site) = attempt.candidate.site
                && !by_call.is_empty()
            {
                let is_other = |call: &ExprId| Some(*call) != attempt.candidate.expr;
                let mut around = self.surroundings.calls_around(site).filter(is_other);
                parent = around.find(|call| by_call.contains_key(call));
            }
            match parent {
                Some(call) => by_call.entry(call).or_default().push(attempt),
                None => outermost.push(attempt),
            }
        }
        Nesting {
            framework,
            outermost,
            by_call,
            named_blocks: FxHashMap::default(),
            blocks_being_included: Vec::new(),
            file_depth: 0,
        }
    }

    fn visit(
        &mut self,
        attempt: &Attempt<'_, 'a>,
        scope: &Captured<'a>,
        nesting: &mut Nesting<'_, '_, 'a>,
    ) {
        if !self.may_apply() {
            return;
        }
        let mut inner_scopes = Vec::new();
        self.subject = attempt.candidate.subject.map(|subject| subject.id);
        self.record_trials(nesting.framework, attempt, scope);
        self.evaluator.start_site();
        let earlier_matches = std::mem::take(&mut self.matches);
        loop {
            inner_scopes.extend(self.apply_first_rule(nesting.framework, attempt, scope));
            if !self.evaluator.next_item() {
                break;
            }
        }
        self.suspect_router(attempt);
        let found = std::mem::replace(&mut self.matches, earlier_matches);
        self.keep_matches(attempt.candidate.expr, found, 1);
        let Some(call) = attempt.candidate.expr else { return };
        if inner_scopes.is_empty() && attempt.may_affect_nested_calls() {
            self.visit_block(call, scope, nesting);
        }
        for inner in inner_scopes {
            match inner.block_name {
                Some(name) => {
                    nesting.named_blocks.insert(name, call);
                }
                None => {
                    self.visit_block(call, &inner.scope, nesting);
                    self.include(&inner, nesting);
                }
            }
        }
    }

    fn visit_block(
        &mut self,
        call: ExprId,
        scope: &Captured<'a>,
        nesting: &mut Nesting<'_, '_, 'a>,
    ) {
        for attempt in nesting.by_call.get(&call).cloned().into_iter().flatten() {
            self.visit(attempt, scope, nesting);
        }
    }

    fn include(&mut self, inner: &InnerScope<'a>, nesting: &mut Nesting<'_, '_, 'a>) {
        for name in &inner.included_blocks {
            if let Some(&call) = nesting.named_blocks.get(name)
                && !nesting.blocks_being_included.contains(&call)
                && nesting.blocks_being_included.len() < MAX_INCLUDE_DEPTH
            {
                nesting.blocks_being_included.push(call);
                self.visit_block(call, &inner.scope, nesting);
                nesting.blocks_being_included.pop();
            }
        }
        for path in &inner.included_files {
            let mut num_left = MAX_OFFERED_VALUES;
            let scope = self.offered_value(&inner.scope, &mut num_left);
            let Ok(value) = serde_json::to_string(&scope) else { continue };
            let topic = topic_of_scope(nesting.framework, path);
            let depth = nesting.file_depth + 1;
            self.matches.offers.push(Offer { topic, name: String::new(), value, depth });
        }
    }
}
