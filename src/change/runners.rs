//! Tests, in the words that their runners take.

use std::collections::BTreeMap;

use super::tests::Test;
use crate::lang::folder_of;
use crate::text::shell_word;

/// A command with more names than this names files instead, or nothing, to stay within what a shell takes.
const MOST_NAMED: usize = 500;

impl Test {
    pub fn runner(&self) -> Option<&'static str> {
        match self.language.as_str() {
            "python" => Some("pytest"),
            "rust" => Some("cargo"),
            "go" => Some("go"),
            "typescript" | "javascript" => Some("jest"),
            _ => None,
        }
    }

    /// What its runner takes to run it.
    pub fn selector(&self) -> String {
        let name = self.name.as_deref().map(|name| name.replace('.', "::"));
        match (self.runner(), name) {
            (Some("pytest"), Some(name)) => format!("{}::{name}", self.file()),
            (Some("cargo" | "go"), Some(name)) => name,
            (None, Some(_)) => self.name.clone().unwrap_or_default(),
            _ => self.file(),
        }
    }

    /// A path that no program takes for an option, or for a file of arguments.
    fn file(&self) -> String {
        format!("{}{}", if self.path.starts_with(['-', '@']) { "./" } else { "" }, self.path)
    }
}

/// One command for each runner, and for Go one for each package.
pub fn commands(tests: &[Test]) -> Vec<String> {
    let mut groups: BTreeMap<(&str, &str), Vec<&Test>> = BTreeMap::new();
    for (test, runner) in tests.iter().filter_map(|test| Some((test, test.runner()?))) {
        groups
            .entry((runner, if runner == "go" { folder_of(&test.path) } else { "" }))
            .or_default()
            .push(test);
    }
    let command = |((runner, folder), tests): ((&str, &str), Vec<&Test>)| {
        let is_few = tests.len() <= MOST_NAMED;
        let mut words: Vec<String> =
            tests.iter().map(|test| if is_few { test.selector() } else { test.file() }).collect();
        let mut seen = rustc_hash::FxHashSet::default();
        words.retain(|word| seen.insert(word.clone()));
        let (start, words) = match runner {
            "go" if is_few => {
                ("go test", vec![format!("./{folder}"), "-run".into(), format!("^({})$", words.join("|"))])
            }
            "go" => ("go test", vec![format!("./{folder}")]),
            "cargo" if is_few => ("cargo test --workspace --", words),
            "cargo" => ("cargo test --workspace", Vec::new()),
            "jest" => ("npx jest --runTestsByPath", words),
            _ => ("pytest", words),
        };
        words.iter().fold(start.to_owned(), |line, word| line + " " + &shell_word(word))
    };
    groups.into_iter().map(command).collect()
}
