//! What a framework gives to the files of one project without any configuration: aliases for
//! folders, and names that need no import.

use rustc_hash::FxHashMap;

use crate::frameworks::{Alias, AutoImport, Captures, MatcherKind, ResolverRules, Rule, Step};
use crate::text::paths::{below, folder_of};

/// The names that one project's files can use without an import.
#[derive(Debug, Default)]
pub(super) struct AutoImports {
    /// The files whose exports are in sight under their own names.
    pub exporting_files: Vec<ExportingFile>,
    /// Where each further name may come from, in the order of the rules.
    pub sources: FxHashMap<String, Vec<NameSource>>,
}

#[derive(Debug)]
pub(super) struct ExportingFile {
    pub path: String,
    /// The key that the project's configuration must have.
    pub if_configured: Option<String>,
}

#[derive(Debug)]
pub(super) struct NameSource {
    pub origin: Origin,
    /// The key that the project's configuration must have.
    pub if_configured: Option<String>,
}

#[derive(Debug)]
pub(super) enum Origin {
    DefaultExportOf(String),
    /// A library's module that exports the name.
    Library(String),
}

/// The parts of a path that a glob has captured.
struct PathCaptures<'p>(Vec<(&'p str, &'p str)>);

impl Captures for PathCaptures<'_> {
    fn texts(&self, path: &[Step]) -> Option<Vec<String>> {
        let [Step::Member(wanted)] = path else { return None };
        let &(_, text) = self.0.iter().find(|(name, _)| name == wanted)?;
        Some(vec![text.to_owned()])
    }
}

fn rules_of<'r>(configuration: &str, rules: &'r ResolverRules) -> impl Iterator<Item = &'r Rule> {
    let name = below(configuration, folder_of(configuration));
    let is_sign = move |file: &String| Some(file.as_str()) == name;
    rules.of_projects.iter().filter(move |rule| rule.when.files.iter().any(is_sign))
}

pub(super) fn may_be_aliased(text: &str, rules: &ResolverRules) -> bool {
    rules.of_projects.iter().flat_map(aliases_of).any(|alias| text.starts_with(&alias.prefix))
}

/// The relative imports that `text` may stand for in the file `importer`, likeliest first.
pub(super) fn unaliased_imports(
    text: &str,
    importer: &str,
    configuration: &str,
    rules: &ResolverRules,
) -> Vec<String> {
    let within_project = below(importer, folder_of(configuration)).unwrap_or(importer);
    let to_project = "../".repeat(within_project.matches('/').count());
    let mut imports = Vec::new();
    for alias in rules_of(configuration, rules).flat_map(aliases_of) {
        if let Some(rest) = text.strip_prefix(&alias.prefix) {
            let in_folder = |folder| format!("./{to_project}{folder}/{rest}");
            imports.extend(alias.folders.iter().map(in_folder));
        }
    }
    imports
}

impl AutoImports {
    /// `paths` are those of all the files under the folder of the project's `configuration`.
    pub fn new(configuration: &str, paths: &[&str], rules: &ResolverRules) -> Self {
        let mut imports = Self::default();
        for rule in rules_of(configuration, rules) {
            for &path in paths {
                let Some(relative) = below(path, folder_of(configuration)) else { continue };
                imports.add_file(path, relative, rule);
            }
        }
        imports
    }

    fn add_file(&mut self, path: &str, relative: &str, rule: &Rule) {
        let effects = &rule.resolver_effects.auto_import;
        if rule.matcher == MatcherKind::Export {
            if let Some(effect) = effects.first()
                && rule.under.iter().any(|glob| glob.is_match(relative))
            {
                let if_configured = effect.if_configured.clone();
                self.exporting_files.push(ExportingFile { path: path.to_owned(), if_configured });
            }
        } else if let Some(found) = rule.patterns.iter().find_map(|it| it.name.captures(relative)) {
            let captures = PathCaptures(found);
            for effect in effects {
                self.add_names(path, effect, &captures);
            }
        }
    }

    fn add_names(&mut self, path: &str, effect: &AutoImport, captures: &PathCaptures) {
        for name in effect.names.iter().flat_map(|name| name.texts(captures)) {
            let origin = match &effect.from {
                Some(module) => Origin::Library(module.clone()),
                None => Origin::DefaultExportOf(path.to_owned()),
            };
            let source = NameSource { origin, if_configured: effect.if_configured.clone() };
            self.sources.entry(name).or_default().push(source);
        }
    }
}

fn aliases_of(rule: &Rule) -> &[Alias] {
    &rule.resolver_effects.alias
}
