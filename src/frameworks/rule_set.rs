//! The rule files that apply to a repository: the built-in ones, and its own.

use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::Xxh3;

use super::built_in::{BUILT_IN, BuiltIn, SHARED_KINDS};
use super::framework::{Framework, RULES_FOLDER};
use super::kinds::{NameKind, is_plain_word};
use super::name_pattern::NamePattern;
use super::resolver_rules::{ResolverRules, RulesByDialect};
use super::rule::{MatcherKind, Rule};
use super::scanner::quoted;
use super::vocabulary::Origin;
use crate::error::{Error, Kind, Result};
use crate::facts::{Facts, Key};

const MAX_OWN_FILES: usize = 100;

/// A repository's own rule file.
pub struct RuleFile {
    /// The file's name without `.toml`.
    pub name: String,
    pub text: String,
}

/// Something that turns a framework on, wherever in a repository it is found.
#[derive(Clone, Copy)]
pub enum Sign<'s> {
    /// A file that provides this key, as one does by importing a package of the framework.
    Import(Key),
    /// A manifest that depends on this package.
    Dependency(&'s str),
    /// A file whose path ends in this one.
    File(&'s str),
}

/// What a rule file says of the repositories that it is for.
struct Conditions<'c> {
    framework: &'c str,
    imports: Vec<&'c str>,
    dependencies: Vec<&'c str>,
    files: Vec<&'c str>,
}

impl Conditions<'_> {
    fn hold(&self, has_sign: &impl Fn(Sign) -> bool) -> bool {
        if !self.imports.is_empty() {
            return has_sign(Sign::Import(Key::framework(self.framework)));
        }
        (self.dependencies.is_empty() && self.files.is_empty())
            || self.dependencies.iter().any(|package| has_sign(Sign::Dependency(package)))
            || self.files.iter().any(|path| has_sign(Sign::File(path)))
    }
}

/// The default has only the built-in files.
#[derive(Debug, Default)]
pub struct RuleSet {
    own: Arc<[Framework]>,
    /// The names of the frameworks that the repository shows no sign of.
    unused: Vec<String>,
    /// A hash of the repository's own files. The built-in ones are part of loom's version.
    pub fingerprint: u64,
    /// The `under` of every `key` rule.
    key_globs: OnceLock<Vec<NamePattern>>,
    for_parsing: RulesByDialect,
    for_resolving: RulesByDialect,
}

impl RuleSet {
    /// The built-in files and `files`, each of which replaces the built-in one of its name.
    pub fn with_own_files(files: &[RuleFile], is_language: impl Fn(&str) -> bool) -> Result<Self> {
        if files.len() > MAX_OWN_FILES {
            let message = format!(".loom/{RULES_FOLDER} has more than {MAX_OWN_FILES} rule files");
            return Err(Error::new(Kind::Limit, message).with_hint("merge some, or remove them"));
        }
        let mut own = Vec::new();
        let mut hasher = Xxh3::new();
        for file in files {
            own.push(parse_own_file(file, &is_language)?);
            hasher.update(format!("{}\0{}\0", file.name, file.text).as_bytes());
        }
        Ok(Self { own: own.into(), fingerprint: hasher.digest(), ..Self::default() })
    }

    /// The key of each framework that a file turns on by importing one of its packages.
    pub fn frameworks_imported_by(&self, facts: &Facts) -> Vec<Key> {
        let modules: Vec<&str> =
            facts.imports.iter().map(|import| facts.names.text(import.module)).collect();
        let is_imported =
            |package: &str| modules.iter().any(|module| is_in_package(module, package));
        let own = self.own.iter().filter(|own| own.imports.iter().any(|it| is_imported(it)));
        let built_in = self.built_in().map(|built_in| built_in.summary);
        let built_in = built_in.filter(|summary| summary.imports.iter().any(|it| is_imported(it)));
        let names = own.map(|own| own.name.as_str()).chain(built_in.map(|summary| summary.name));
        names.map(Key::framework).collect()
    }

    /// These rules without the frameworks that a repository shows no sign of, so that it pays
    /// nothing for them.
    pub fn in_use(&self, has_sign: impl Fn(Sign) -> bool) -> Self {
        let unused = self.conditions().filter(|conditions| !conditions.hold(&has_sign));
        let unused = unused.map(|conditions| conditions.framework.to_owned()).collect();
        Self { own: Arc::clone(&self.own), unused, ..Self::default() }
    }

    /// The names of the frameworks that `in_use` has left out.
    pub fn unused_frameworks(&self) -> &[String] {
        &self.unused
    }

    /// The rules that add declarations to the facts of a dialect's files. Facts depend on their
    /// file alone, so these apply whatever the rest of the project imports.
    pub fn for_parsing(&self, dialect: &'static str) -> &ResolverRules {
        self.for_parsing.get_or_sort(dialect, || {
            let built_in = self.built_in().filter(|it| it.summary.languages.contains(&dialect));
            self.own.iter().chain(built_in.filter_map(BuiltIn::generating)).collect()
        })
    }

    /// The rules that change what a dialect's names resolve to.
    pub fn resolver_rules(&self, dialect: &'static str) -> &ResolverRules {
        self.for_resolving.get_or_sort(dialect, || self.for_language(dialect))
    }

    /// Parses ahead of time what any file of a dialect needs, whatever its project uses.
    pub fn prepare(&self, dialect: &'static str) {
        self.for_parsing(dialect);
        let always_in_use = self.in_use(|_| false);
        always_in_use.with_file_rules();
        always_in_use.for_language(dialect);
    }

    fn conditions(&self) -> impl Iterator<Item = Conditions<'_>> {
        let own = self.own.iter().map(|framework| Conditions {
            framework: &framework.name,
            imports: framework.imports.iter().map(String::as_str).collect(),
            dependencies: framework.when.dependencies.iter().map(String::as_str).collect(),
            files: framework.when.files.iter().map(String::as_str).collect(),
        });
        own.chain(self.built_in().map(|BuiltIn { summary, .. }| Conditions {
            framework: summary.name,
            imports: summary.imports.to_vec(),
            dependencies: summary.when_dependencies.to_vec(),
            files: summary.when_files.to_vec(),
        }))
    }

    /// The built-in files that the repository has not replaced.
    fn built_in(&self) -> impl Iterator<Item = &BuiltIn> {
        let is_replaced = |name: &str| self.own.iter().any(|own| own.name == name);
        BUILT_IN.iter().filter(move |built_in| !is_replaced(built_in.summary.name))
    }

    /// The frameworks that may have rules for a language, the repository's own first.
    pub fn for_language(&self, language: &str) -> Vec<&Framework> {
        self.select(
            |built_in| built_in.summary.languages.contains(&language),
            |rule| rule.languages.iter().any(|listed| listed == language),
        )
    }

    pub fn with_file_rules(&self) -> Vec<&Framework> {
        self.select(
            |built_in| built_in.summary.has_file_rules,
            |rule| rule.matcher == MatcherKind::File,
        )
    }

    /// Whether a `key` rule is for the file at `path`, whatever project it may lie in.
    pub fn reads_keys_of(&self, path: &str) -> bool {
        let globs = self.key_globs.get_or_init(|| {
            let frameworks = self.for_language("data");
            let rules = frameworks.into_iter().flat_map(|framework| &framework.rules);
            let key_rules = rules.filter(|rule| rule.matcher == MatcherKind::Key);
            key_rules.flat_map(|rule| rule.under.clone()).collect()
        });
        globs.iter().any(|glob| glob.matches_end_of(path))
    }

    /// The `file` rules that can match a path, by framework.
    pub fn for_path(&self, path: &str) -> Vec<(&Framework, Vec<&Rule>)> {
        let may_match = |rule: &&Rule| {
            rule.matcher == MatcherKind::File
                && rule.is_for_linking()
                && rule.patterns.iter().any(|pattern| pattern.name.matches_end_of(path))
        };
        let mut found = Vec::new();
        for framework in self.with_file_rules() {
            let rules: Vec<&Rule> = framework.rules.iter().filter(may_match).collect();
            if !rules.is_empty() {
                found.push((framework, rules));
            }
        }
        found
    }

    #[cfg(test)]
    pub fn own(&self) -> &[Framework] {
        &self.own
    }

    /// The kind of name that is called `name`. A repository's own definition of it comes first.
    pub fn kind(&self, name: &str) -> Option<&NameKind> {
        let own = self.own.iter().flat_map(|framework| &framework.kinds);
        let defining = BUILT_IN.iter().filter(|built_in| built_in.summary.kinds.contains(&name));
        let built_in = defining.filter_map(BuiltIn::whole).flat_map(|framework| &framework.kinds);
        own.chain(SHARED_KINDS.iter()).chain(built_in).find(|kind| kind.name == name)
    }

    fn select(
        &self,
        may_be_wanted: impl Fn(&BuiltIn) -> bool,
        is_wanted: impl Fn(&Rule) -> bool,
    ) -> Vec<&Framework> {
        let is_kept = |name: &str| self.unused.iter().all(|unused| unused != name);
        let mut frameworks: Vec<&Framework> =
            self.own.iter().filter(|own| is_kept(&own.name)).collect();
        for built_in in self.built_in() {
            if may_be_wanted(built_in) && is_kept(built_in.summary.name) {
                frameworks.extend(built_in.whole());
            }
        }
        frameworks.retain(|framework| framework.rules.iter().any(&is_wanted));
        frameworks
    }
}

/// Whether `module` is `package`, or continues it after a separator, as in `flask.json` and
/// `flask_restx`.
fn is_in_package(module: &str, package: &str) -> bool {
    let rest = module.strip_prefix(package);
    rest.is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_alphanumeric()))
}

fn parse_own_file(file: &RuleFile, is_language: &impl Fn(&str) -> bool) -> Result<Framework> {
    if !is_plain_word(&file.name) {
        let message = format!(".loom/{RULES_FOLDER} has a file called {}", quoted(&file.name));
        return Err(Error::new(Kind::Config, message).with_hint("name it with one short word"));
    }
    let framework = Framework::parse(&file.name, Origin::Repository, &file.text, &SHARED_KINDS)?;
    let path = &framework.path;
    for rule in &framework.rules {
        if let Some(unknown) = rule.languages.iter().find(|language| !is_language(language)) {
            let message = format!("{path}:{}: {} is no language", rule.line, quoted(unknown));
            let hint = "docs/rule-files.md lists the languages that rules can be written for";
            return Err(Error::new(Kind::Config, message).with_hint(hint));
        }
    }
    Ok(framework)
}
