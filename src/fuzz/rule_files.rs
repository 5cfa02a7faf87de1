//! Damaged rule files.

use super::harness::{check, seeds};
use super::mutation::mutated;
use crate::frameworks::{Captures, RuleFile, RuleSet, Step};

/// Gives every capture the same awkward texts.
struct AnyCaptures;

impl Captures for AnyCaptures {
    fn texts(&self, _path: &[Step]) -> Option<Vec<String>> {
        Some(["", "é/İ_ß#s"].map(str::to_owned).to_vec())
    }
}

#[test]
fn a_damaged_rule_file_is_usable_or_refused_with_its_place() {
    let mut files = seeds("src/frameworks");
    files.retain(|text| text.contains("\n[[rule]]\n"));
    check(300, mutated(files), |text| {
        let file = RuleFile { name: "own".to_owned(), text };
        let rules = match RuleSet::with_own_files(&[file], |_| true) {
            Ok(rules) => rules,
            Err(error) => {
                assert!(error.message().starts_with(".loom/frameworks/own.toml"));
                assert!(error.hint().is_some());
                return;
            }
        };
        for rule in rules.own().iter().flat_map(|framework| &framework.rules) {
            for pattern in &rule.patterns {
                pattern.name.matches_end_of("app/é.a/b.rb");
            }
            let declarations = rule.effects.declare.iter().flat_map(|declare| &declare.keys);
            for text in declarations.flat_map(|(_, texts)| texts) {
                text.texts(&AnyCaptures);
            }
        }
    });
}
