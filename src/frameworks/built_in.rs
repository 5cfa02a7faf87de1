//! The rule files that are compiled into loom.
//!
//! Parsing them all would take longer than most commands do. So `build.rs` summarises each file,
//! and a file is parsed only once its summary shows that it is needed.

use std::sync::{LazyLock, OnceLock};

use super::framework::Framework;
use super::kinds::NameKind;
use super::vocabulary::Origin;

const SUMMARIES: &[Summary] = &include!(concat!(env!("OUT_DIR"), "/frameworks.rs"));

pub static BUILT_IN: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    let unparsed =
        |summary| BuiltIn { summary, whole: OnceLock::new(), generating: OnceLock::new() };
    SUMMARIES.iter().map(unparsed).collect()
});

/// The kinds of name that every rule file can use.
pub static SHARED_KINDS: LazyLock<Vec<NameKind>> = LazyLock::new(|| {
    let parsed = Framework::parse("kinds", Origin::BuiltIn, include_str!("kinds.toml"), &[]);
    parsed.map(|framework| framework.kinds).unwrap_or_default()
});

/// What is known of a file without parsing it.
pub struct Summary {
    pub name: &'static str,
    text: &'static str,
    /// The file with only the rules that add declarations to facts, if it has any.
    generating_text: Option<&'static str>,
    /// Those of the file, and those of each of its rules.
    pub languages: &'static [&'static str],
    pub imports: &'static [&'static str],
    pub when_dependencies: &'static [&'static str],
    pub when_files: &'static [&'static str],
    /// The names of the kinds that it defines.
    pub kinds: &'static [&'static str],
    pub has_file_rules: bool,
}

pub struct BuiltIn {
    pub summary: &'static Summary,
    whole: OnceLock<Option<Framework>>,
    generating: OnceLock<Option<Framework>>,
}

impl BuiltIn {
    /// It is `None` if the file is faulty, which a test rules out.
    pub fn whole(&self) -> Option<&Framework> {
        self.whole.get_or_init(|| self.parse(self.summary.text)).as_ref()
    }

    /// Only the rules that add declarations to facts. Every project of the language needs those,
    /// whether or not it uses the framework.
    pub fn generating(&self) -> Option<&Framework> {
        self.generating.get_or_init(|| self.parse(self.summary.generating_text?)).as_ref()
    }

    fn parse(&self, text: &str) -> Option<Framework> {
        Framework::parse(self.summary.name, Origin::BuiltIn, text, &SHARED_KINDS).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::{BUILT_IN, Framework};

    fn generating_rules(framework: Option<&Framework>) -> Vec<String> {
        let rules = framework.into_iter().flat_map(|framework| &framework.rules);
        let generating = rules.filter(|rule| rule.generates_declarations());
        generating.map(|rule| format!("{:?}", rule.resolver_effects)).collect()
    }

    #[test]
    fn summaries_agree_with_their_files() {
        for file in BUILT_IN.iter() {
            let summary = file.summary;
            let whole = file.whole().unwrap();
            assert_eq!(whole.imports, summary.imports);
            assert_eq!(whole.when.dependencies, summary.when_dependencies);
            assert_eq!(whole.when.files, summary.when_files);
            assert_eq!(generating_rules(file.generating()), generating_rules(Some(whole)));
            let mut languages = whole.rules.iter().flat_map(|rule| &rule.languages);
            assert!(languages.all(|language| summary.languages.contains(&language.as_str())));
        }
    }
}
