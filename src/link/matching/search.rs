//! The rules that can match in a file, and the places at which each is worth trying.

use rustc_hash::FxHashMap;

use super::candidate::{Attempt, Candidate};
use crate::facts::{DeclId, Facts, NameId};
use crate::frameworks::{ActiveRule, MatcherKind, RuleFilter, RuleSet};
use crate::lang::{FileClass, classify, template_names};
use crate::resolve::Unit;

/// The attempts so far, for each framework of a `RuleFilter`.
pub struct Search<'f, 'r, 'a> {
    pub filter: &'f RuleFilter<'r>,
    pub attempts: Vec<Vec<Attempt<'r, 'a>>>,
    /// The last parts of the paths that each variable or import answers to when it is called.
    pub other_names: FxHashMap<DeclId, Vec<String>>,
}

impl<'f, 'r, 'a> Search<'f, 'r, 'a> {
    pub fn new(filter: &'f RuleFilter<'r>) -> Self {
        let attempts = filter.frameworks().map(|_| Vec::new()).collect();
        Self { filter, attempts, other_names: FxHashMap::default() }
    }

    /// The rules with a pattern that can end in a name of the file.
    pub fn rules_named(
        &self,
        kind: MatcherKind,
        facts: &Facts,
        name: NameId,
    ) -> Vec<ActiveRule<'r>> {
        self.filter.rules_for(kind, facts.names.name(name), facts.names.text(name))
    }

    /// Adds one attempt for each framework among the rules that are in question at a place.
    pub fn add(&mut self, candidate: &Candidate<'a>, mut wanted: Vec<ActiveRule<'r>>) {
        wanted.sort_by_key(|active| (active.framework, active.rule.position));
        wanted.dedup_by_key(|active| (active.framework, active.rule.position));
        for group in wanted.chunk_by(|left, right| left.framework == right.framework) {
            let rules = group.iter().map(|active| active.rule).collect();
            let attempt = Attempt { candidate: candidate.clone(), rules };
            self.attempts[group[0].framework].push(attempt);
        }
    }
}

/// The rules that can match in a file.
pub fn filter_for<'r>(rules: &'r RuleSet, unit: &Unit) -> RuleFilter<'r> {
    RuleFilter::new(rules, &languages_of(unit), &unit.path, &unit.facts)
}

/// The names that a rule's `language` can give to a file: its dialect's, and its language's.
fn languages_of(unit: &Unit) -> Vec<&'static str> {
    let Some(dialect) = unit.dialect else { return Vec::new() };
    if unit.facts.is_template {
        return template_names(dialect);
    }
    match classify(&unit.path) {
        FileClass::Source(language) if language.name != dialect.name => {
            vec![dialect.name, language.name]
        }
        _ => vec![dialect.name],
    }
}
