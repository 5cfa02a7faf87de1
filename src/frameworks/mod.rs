//! Rule files: what a framework's strings and conventions mean, as data.
//!
//! Each TOML file in this folder describes one framework, in the format of `docs/rule-files.md`.
//! The Rust here only reads that format. `link` matches the rules against code.

mod built_in;
mod captures;
mod document;
mod effects;
mod filters;
mod framework;
mod inflection;
mod kinds;
mod lazy_regex;
mod name_pattern;
mod pattern;
mod placeholder;
mod resolver_effects;
mod resolver_rules;
mod rule;
mod rule_filter;
mod rule_set;
mod rule_text;
mod scanner;
mod text_reader;
mod type_text;
mod views;
mod vocabulary;

pub use captures::{Captures, Rendered, Step};
pub use effects::{Calls, Declare, Effects, Fields, Give, Guard, Guarded, Mount, Use, UseTarget};
pub use filters::HOLE;
pub use framework::{Framework, RULES_FOLDER};
pub use kinds::{Missing, NameKind};
pub use name_pattern::NamePattern;
pub use pattern::{ArgumentPattern, Pattern, Reach, RecordPattern, ValuePattern};
pub use resolver_effects::{Alias, AutoImport, Define, MemberForm};
pub use resolver_rules::{ResolverRules, RulesByName};
pub use rule::{Definition, MatcherKind, Rule, Variables, When};
pub use rule_filter::{ActiveRule, RuleFilter};
pub use rule_set::{RuleFile, RuleSet, Sign};
pub use rule_text::RuleText;
pub use scanner::is_word_character;
pub use type_text::TypeText;
pub use views::{ChainView, CodeView, View};
