//! Which rules can match in one file, by the names that are written there.

use super::framework::Framework;
use super::name_pattern::NamePattern;
use super::pattern::{Pattern, Reach};
use super::rule::{MatcherKind, Rule};
use super::rule_set::RuleSet;
use crate::facts::{Facts, Name};

/// A rule that can match in a file.
#[derive(Clone, Copy)]
pub struct ActiveRule<'r> {
    /// The position of its framework among those of the `RuleFilter`.
    pub framework: usize,
    pub rule: &'r Rule,
}

/// The rules for one file.
pub struct RuleFilter<'r> {
    frameworks: Vec<&'r Framework>,
    /// For each framework, whether each of its rules can match in this file.
    is_active: Vec<Vec<bool>>,
    /// The patterns whose last names cannot be listed, and so cannot be looked up.
    open_patterns: Vec<(ActiveRule<'r>, &'r NamePattern)>,
    /// One bit for each kind of matcher that an active rule has.
    kinds: u32,
}

impl<'r> RuleFilter<'r> {
    /// `languages` are the names that the file's language goes by.
    pub fn new(rules: &'r RuleSet, languages: &[&str], path: &str, facts: &Facts) -> Self {
        let mut filter = Self {
            frameworks: Vec::new(),
            is_active: Vec::new(),
            open_patterns: Vec::new(),
            kinds: 0,
        };
        for framework in languages.iter().flat_map(|language| rules.for_language(language)) {
            if filter.frameworks.iter().all(|known| known.name != framework.name) {
                filter.add(framework, languages, path, facts);
            }
        }
        filter
    }

    fn add(&mut self, framework: &'r Framework, languages: &[&str], path: &str, facts: &Facts) {
        let mut is_active = vec![false; framework.rules.len()];
        for rule in &framework.rules {
            let has_language =
                rule.languages.iter().any(|listed| languages.contains(&listed.as_str()));
            if !has_language || !rule.is_for_linking() || rule.matcher == MatcherKind::File {
                continue;
            }
            let open_patterns =
                || rule.patterns.iter().filter(|pattern| pattern.last_names.is_none());
            // A rule with listed names is cheaper to rule out by those than by its globs.
            if open_patterns().next().is_some() && !rule.may_be_under(path) {
                continue;
            }
            is_active[rule.position] = true;
            self.kinds |= 1 << rule.matcher as u32;
            for pattern in open_patterns().filter(|pattern| may_match_in(rule, pattern, facts)) {
                let active = ActiveRule { framework: self.frameworks.len(), rule };
                self.open_patterns.push((active, &pattern.last_part));
            }
        }
        self.frameworks.push(framework);
        self.is_active.push(is_active);
    }

    pub fn is_empty(&self) -> bool {
        self.kinds == 0
    }

    pub fn frameworks(&self) -> impl Iterator<Item = &'r Framework> {
        self.frameworks.iter().copied()
    }

    pub fn has(&self, kind: MatcherKind) -> bool {
        self.kinds & (1 << kind as u32) != 0
    }

    /// The rules with a pattern that can end in a name. A rule may be listed twice.
    pub fn rules_for(&self, kind: MatcherKind, hash: Name, name: &str) -> Vec<ActiveRule<'r>> {
        let mut found = Vec::new();
        if !self.has(kind) {
            return found;
        }
        for (index, framework) in self.frameworks.iter().enumerate() {
            for &position in framework.rules_by_last_name.get(&hash).into_iter().flatten() {
                let rule = &framework.rules[position];
                if rule.matcher == kind && self.is_active[index][position] {
                    found.push(ActiveRule { framework: index, rule });
                }
            }
        }
        for &(active, last_part) in &self.open_patterns {
            if active.rule.matcher == kind && last_part.is_match(name) {
                found.push(active);
            }
        }
        found
    }

    /// Every rule that has this kind of matcher.
    pub fn rules_of_kind(&self, kind: MatcherKind) -> Vec<ActiveRule<'r>> {
        let mut found = Vec::new();
        if !self.has(kind) {
            return found;
        }
        for (index, framework) in self.frameworks.iter().enumerate() {
            for rule in &framework.rules {
                if rule.matcher == kind && self.is_active[index][rule.position] {
                    found.push(ActiveRule { framework: index, rule });
                }
            }
        }
        found
    }

    /// The rules for a place whose own name decides nothing: a class, or a subscript.
    pub fn rules_for_any_name(&self, kind: MatcherKind) -> Vec<ActiveRule<'r>> {
        let open = self.open_patterns.iter().map(|&(active, _)| active);
        let mut found: Vec<_> = open.filter(|active| active.rule.matcher == kind).collect();
        if kind == MatcherKind::Class {
            found.extend(self.rules_of_kind(kind));
        }
        found
    }
}

/// A pattern such as `process.env.{name}` would have every member in every file resolved again, so
/// it is tried only in the files that mention the name before its last.
fn may_match_in(rule: &Rule, pattern: &Pattern, facts: &Facts) -> bool {
    let is_use = matches!(rule.matcher, MatcherKind::Read | MatcherKind::Call);
    if !is_use || pattern.reach != Reach::Qualified || !pattern.last_part.is_wildcard() {
        return true;
    }
    let Some(owner) = &pattern.owner_part else { return true };
    match &pattern.owner_names {
        Some(names) => names.iter().any(|&name| facts.names.contains(name)),
        None => facts.names.texts().any(|name| owner.is_match(name)),
    }
}
