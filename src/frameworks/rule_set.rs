//! The rule files that apply to a repository: the built-in ones, and its own.

use std::sync::{Arc, LazyLock, OnceLock};

use xxhash_rust::xxh3::Xxh3;

use super::framework::{Framework, RULES_FOLDER};
use super::kinds::{NameKind, is_plain_word};
use super::name_pattern::NamePattern;
use super::resolver_rules::ResolverRules;
use super::rule::{MatcherKind, Rule};
use super::scanner::quoted;
use super::vocabulary::Origin;
use crate::error::{Error, Kind, Result};
use crate::facts::{Facts, Key};

const MAX_OWN_FILES: usize = 100;
/// The effects that add to a file's facts, as they are written at the start of a line.
const GENERATING_FIELDS: [&str; 4] = ["\ndefine", "\nregister", "\nalias", "\nauto_import"];

/// The name and the text of each TOML file in this folder.
const BUILT_IN_TEXTS: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/frameworks.rs"));

static BUILT_IN: LazyLock<Vec<BuiltIn>> =
    LazyLock::new(|| BUILT_IN_TEXTS.iter().map(|&(name, text)| BuiltIn::new(name, text)).collect());

static SHARED_KINDS: LazyLock<Vec<NameKind>> = LazyLock::new(|| {
    let parsed = Framework::parse("kinds", Origin::BuiltIn, include_str!("kinds.toml"), &[]);
    parsed.map(|framework| framework.kinds).unwrap_or_default()
});

/// A built-in file. It is parsed only when it is needed, so a few of its lines are read as plain
/// text to tell whether it is.
struct BuiltIn {
    name: &'static str,
    text: &'static str,
    language_lines: Vec<&'static str>,
    imports: Vec<&'static str>,
    /// The names of the kinds that it defines.
    kinds: Vec<&'static str>,
    has_file_rules: bool,
    parsed: OnceLock<Result<Framework>>,
}

impl BuiltIn {
    fn new(name: &'static str, text: &'static str) -> Self {
        let imports_line = text.lines().find(|line| line.starts_with("imports = "));
        let kind_name = |line: &'static str| line.strip_prefix("[kinds.")?.strip_suffix(']');
        Self {
            name,
            text,
            kinds: text.lines().filter_map(kind_name).collect(),
            imports: imports_line.unwrap_or_default().split('"').skip(1).step_by(2).collect(),
            language_lines: text.lines().filter(|line| line.starts_with("language")).collect(),
            has_file_rules: text.contains("\nfile = "),
            parsed: OnceLock::new(),
        }
    }

    fn mentions(&self, language: &str) -> bool {
        self.language_lines.iter().any(|line| line.split('"').any(|word| word == language))
    }

    fn parsed(&self) -> &Result<Framework> {
        self.parsed
            .get_or_init(|| Framework::parse(self.name, Origin::BuiltIn, self.text, &SHARED_KINDS))
    }
}

/// A repository's own rule file.
pub struct RuleFile {
    /// The file's name without `.toml`.
    pub name: String,
    pub text: String,
}

/// The default has only the built-in files.
#[derive(Debug, Default)]
pub struct RuleSet {
    own: Arc<[Framework]>,
    /// The names of the frameworks that are left out.
    left_out: Vec<String>,
    /// The result of `for_parsing`.
    generating: OnceLock<Box<RuleSet>>,
    /// A hash of the repository's own files. The built-in ones are part of loom's version.
    pub fingerprint: u64,
    /// The `under` of every `key` rule.
    key_globs: OnceLock<Vec<NamePattern>>,
    /// The results of `resolver_rules`, by the dialect.
    by_dialect: OnceLock<DialectRules>,
}

/// One dialect's rules, in a list that only grows. Threads can so keep references into it without
/// a lock.
#[derive(Debug)]
struct DialectRules {
    dialect: &'static str,
    rules: ResolverRules,
    next: Box<OnceLock<DialectRules>>,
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
            |package: &&str| modules.iter().any(|module| is_in_package(module, package));
        let imported = self.imports().filter(|(_, packages)| packages.iter().any(is_imported));
        imported.map(|(name, _)| Key::framework(name)).collect()
    }

    /// These rules without the frameworks that wait for an import, unless `is_imported` accepts
    /// their keys. A project then pays nothing for those that it does not use.
    pub fn in_use(&self, is_imported: impl Fn(Key) -> bool) -> Self {
        let names = self.imports().map(|(name, _)| name);
        self.without(names.filter(|name| !is_imported(Key::framework(name))))
    }

    pub fn has_same_frameworks_as(&self, other: &Self) -> bool {
        self.left_out == other.left_out
    }

    /// The rules that add declarations to the facts of a dialect's files. Facts depend on their
    /// file alone, so these apply whatever the rest of the project imports.
    pub fn for_parsing(&self, dialect: &'static str) -> &ResolverRules {
        let generating = self.generating.get_or_init(|| {
            let may_generate =
                |text: &str| GENERATING_FIELDS.iter().any(|field| text.contains(field));
            let others = self.built_in().filter(|built_in| !may_generate(built_in.text));
            Box::new(self.without(others.map(|built_in| built_in.name)))
        });
        generating.resolver_rules(dialect)
    }

    /// Parses ahead of time what any file of a dialect needs, whatever its project imports.
    pub fn prepare(&self, dialect: &'static str) {
        self.for_parsing(dialect);
        let always_in_use = self.in_use(|_| false);
        always_in_use.with_file_rules();
        always_in_use.for_language(dialect);
    }

    fn without<'n>(&self, names: impl Iterator<Item = &'n str>) -> Self {
        let left_out = names.map(str::to_owned).collect();
        Self { own: Arc::clone(&self.own), left_out, ..Self::default() }
    }

    /// Each framework that has `imports`, with those packages.
    fn imports(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        let own = self.own.iter().map(|framework| {
            (framework.name.as_str(), framework.imports.iter().map(String::as_str).collect())
        });
        let built_in = self.built_in().map(|built_in| (built_in.name, built_in.imports.clone()));
        own.chain(built_in).filter(|(_, packages): &(_, Vec<&str>)| !packages.is_empty())
    }

    /// The built-in files that the repository has not replaced.
    fn built_in(&self) -> impl Iterator<Item = &'static BuiltIn> {
        BUILT_IN.iter().filter(|built_in| self.own.iter().all(|own| own.name != built_in.name))
    }

    /// The frameworks that may have rules for a language, the repository's own first.
    pub fn for_language(&self, language: &str) -> Vec<&Framework> {
        self.select(
            |built_in| built_in.mentions(language),
            |rule| rule.languages.iter().any(|listed| listed == language),
        )
    }

    /// The rules that change what a dialect's names resolve to.
    pub fn resolver_rules(&self, dialect: &'static str) -> &ResolverRules {
        let new_entry = || DialectRules {
            dialect,
            rules: ResolverRules::new(&self.for_language(dialect), dialect),
            next: Box::default(),
        };
        let mut entry = self.by_dialect.get_or_init(new_entry);
        while entry.dialect != dialect {
            entry = entry.next.get_or_init(new_entry);
        }
        &entry.rules
    }

    pub fn with_file_rules(&self) -> Vec<&Framework> {
        self.select(|built_in| built_in.has_file_rules, |rule| rule.matcher == MatcherKind::File)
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
        let defining = BUILT_IN.iter().filter(|built_in| built_in.kinds.contains(&name));
        let parsed = defining.filter_map(|built_in| built_in.parsed().as_ref().ok());
        let built_in = parsed.flat_map(|framework| &framework.kinds);
        own.chain(SHARED_KINDS.iter()).chain(built_in).find(|kind| kind.name == name)
    }

    fn select(
        &self,
        may_be_wanted: impl Fn(&BuiltIn) -> bool,
        is_wanted: impl Fn(&Rule) -> bool,
    ) -> Vec<&Framework> {
        let is_kept = |name: &str| self.left_out.iter().all(|left_out| left_out != name);
        let mut frameworks: Vec<&Framework> =
            self.own.iter().filter(|own| is_kept(&own.name)).collect();
        for built_in in self.built_in() {
            if may_be_wanted(built_in) && is_kept(built_in.name) {
                frameworks.extend(built_in.parsed());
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
