//! The description of one outline language: its grammar, its rules, and how its imports are found.

use std::borrow::Cow;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::lowering::lower;
use super::module_search::ModuleSearch;
use super::rule::Rule;
use super::rule_set::RuleSet;
use super::selector::grammar_names;
use crate::lang::lowered::LoweredFile;
use crate::lang::modules::{Files, Layout, ModuleLocation};
use crate::lang::syntax::Grammar;

/// Returns the path of the file that an imported module is in.
type ModuleFinder = fn(&str, &mut ModuleSearch) -> Option<String>;

pub struct Table {
    pub(super) grammar: Grammar,
    /// The rules come in several lists, so that related languages can share one.
    rule_lists: &'static [&'static [Rule]],
    keywords: &'static str,
    find_module: ModuleFinder,
    ignores_case: bool,
    indexes_like_calls: bool,
    /// Built when the first file of the language is read.
    rule_set: OnceLock<RuleSet>,
}

impl Table {
    pub const fn new(grammar: Grammar, rule_lists: &'static [&'static [Rule]]) -> Self {
        Self {
            grammar,
            rule_lists,
            keywords: "",
            find_module: |_, _| None,
            ignores_case: false,
            indexes_like_calls: false,
            rule_set: OnceLock::new(),
        }
    }

    /// Lists the words that look like calls but are part of the language, separated by spaces.
    pub(super) const fn keywords(mut self, keywords: &'static str) -> Self {
        self.keywords = keywords;
        self
    }

    /// Says how to find the file of an imported module.
    pub(super) const fn modules(mut self, find_module: ModuleFinder) -> Self {
        self.find_module = find_module;
        self
    }

    /// Says that names which differ only in letter case are the same name.
    pub(super) const fn ignoring_case(mut self) -> Self {
        self.ignores_case = true;
        self
    }

    /// Says that `name(1)` is not a call if `name` is a variable.
    pub(super) const fn indexing_like_calls(mut self) -> Self {
        self.indexes_like_calls = true;
        self
    }

    pub(in crate::lang) fn read(&'static self, text: &str) -> Result<LoweredFile, String> {
        // Several grammars report an error if the last line has no line ending.
        let text = if text.ends_with('\n') { Cow::from(text) } else { format!("{text}\n").into() };
        self.grammar.read(&text, |root| lower(self.rule_set(), root))
    }

    pub(super) fn locate(
        &self,
        module: &str,
        importer: &str,
        layout: &Layout,
        files: &mut dyn Files,
    ) -> ModuleLocation {
        let mut search = ModuleSearch { importer, layout, files };
        (self.find_module)(module, &mut search)
            .map_or(ModuleLocation::External, ModuleLocation::File)
    }

    fn rules(&self) -> impl Iterator<Item = &'static Rule> {
        self.rule_lists.iter().copied().flatten()
    }

    fn rule_set(&self) -> &RuleSet {
        self.rule_set.get_or_init(|| {
            // A misspelt kind or field would silently match nothing.
            debug_assert_eq!(self.names_not_in_grammar(), [""; 0]);
            let mut rules_by_kind: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for rule in self.rules() {
                for kind in rule.kinds.split(',') {
                    rules_by_kind.entry(kind).or_default().push(rule);
                }
            }
            RuleSet {
                rules_by_kind,
                keywords: self.keywords.split_whitespace().collect(),
                ignores_case: self.ignores_case,
                indexes_like_calls: self.indexes_like_calls,
            }
        })
    }

    fn names_not_in_grammar(&self) -> Vec<&str> {
        let names = self.rules().flat_map(Rule::selectors).flat_map(grammar_names);
        names.filter(|name| !self.grammar.has_name(name)).collect()
    }
}
