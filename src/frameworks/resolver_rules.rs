//! One language's rules that have effects for `lang` and `resolve`, sorted by who asks for them.

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::framework::Framework;
use super::pattern::Pattern;
use super::rule::{MatcherKind, Rule, When};
use super::type_text::TypeText;

#[derive(Debug, Default)]
pub struct ResolverRules {
    /// The `call` rules that have `returns`.
    pub typed_calls: RulesByName,
    /// The `read` rules that have `returns`.
    pub typed_reads: RulesByName,
    /// The `call` rules that have `yields`.
    pub yielding_calls: RulesByName,
    /// The rules that add declarations to a file's facts.
    pub generating: Vec<Rule>,
    /// Whether any of those adds a member to a class of another file.
    pub has_distant_members: bool,
    /// The rules that give a project aliases or auto-imports.
    pub of_projects: Vec<Rule>,
    /// The files that show a folder to be a project to any of those.
    pub project_signs: When,
}

/// Patterns that are found by their last name, each with the type that its rule gives.
#[derive(Debug, Default)]
pub struct RulesByName {
    entries: Vec<(Pattern, TypeText)>,
    /// The positions in `entries` of the patterns that end in each name.
    by_name: FxHashMap<String, Vec<usize>>,
    with_wildcards: Vec<usize>,
    /// The words in the patterns that end in a wildcard. The receiver's class is among them.
    wildcard_owners: FxHashSet<String>,
}

/// Each dialect's rules, in a list that only grows. No entry ever moves, so threads can keep
/// references into it without a lock.
#[derive(Debug, Default)]
pub(super) struct RulesByDialect(OnceLock<Box<DialectRules>>);

#[derive(Debug)]
struct DialectRules {
    dialect: &'static str,
    rules: ResolverRules,
    others: RulesByDialect,
}

impl RulesByDialect {
    /// `frameworks` is called only the first time that a dialect is asked for.
    pub fn get_or_sort<'f>(
        &self,
        dialect: &'static str,
        frameworks: impl Fn() -> Vec<&'f Framework>,
    ) -> &ResolverRules {
        let entry = self.0.get_or_init(|| {
            let rules = ResolverRules::new(&frameworks(), dialect);
            Box::new(DialectRules { dialect, rules, others: Self::default() })
        });
        if entry.dialect == dialect {
            return &entry.rules;
        }
        entry.others.get_or_sort(dialect, frameworks)
    }
}

impl ResolverRules {
    fn new(frameworks: &[&Framework], language: &str) -> Self {
        let mut sorted = Self::default();
        for rule in frameworks.iter().flat_map(|framework| &framework.rules) {
            if rule.languages.iter().any(|listed| listed == language) {
                sorted.add(rule);
            }
        }
        sorted
    }

    fn add(&mut self, rule: &Rule) {
        let effects = &rule.resolver_effects;
        match rule.matcher {
            MatcherKind::Call => {
                self.typed_calls.add(rule, effects.returns.as_ref());
                self.yielding_calls.add(rule, effects.yields.as_ref());
            }
            MatcherKind::Read => self.typed_reads.add(rule, effects.returns.as_ref()),
            _ => {}
        }
        if matches!(rule.matcher, MatcherKind::File | MatcherKind::Export) && effects.shares_names()
        {
            self.of_projects.push(rule.clone());
            let known = self.project_signs.files.iter();
            self.project_signs.files = known.chain(&rule.when.files).unique().cloned().collect();
        }
        if rule.generates_declarations() {
            self.has_distant_members |= effects.define.iter().any(|define| define.on.is_some());
            self.generating.push(rule.clone());
        }
    }
}

impl RulesByName {
    fn add(&mut self, rule: &Rule, ty: Option<&TypeText>) {
        let Some(ty) = ty else { return };
        for pattern in &rule.patterns {
            let position = self.entries.len();
            self.entries.push((pattern.clone(), ty.clone()));
            let Some(names) = pattern.last_part.listed_names() else {
                self.with_wildcards.push(position);
                self.wildcard_owners.extend(pattern.name.words().map(String::from));
                continue;
            };
            for name in names {
                self.by_name.entry(name).or_default().push(position);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether a pattern spells out this last name.
    pub fn lists(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn has_wildcards(&self) -> bool {
        !self.with_wildcards.is_empty()
    }

    /// Whether a pattern may match any member of a class with this name.
    pub fn has_wildcard_in(&self, class: &str) -> bool {
        self.wildcard_owners.contains(class)
    }

    /// The entries whose patterns may end in `name`, in the order of their files.
    pub fn candidates(&self, name: &str) -> impl Iterator<Item = &(Pattern, TypeText)> {
        let listed = self.by_name.get(name).into_iter().flatten();
        listed.merge(&self.with_wildcards).map(|&position| &self.entries[position])
    }
}
