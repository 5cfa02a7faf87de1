//! The files that a runner loads before all the tests of a project.

use super::node::{Dependence, User};
use super::sources::{self, without_anchor};
use crate::change::runners::Runners;
use crate::error::Result;
use crate::index::Index;
use crate::store::query;
use crate::text::paths::{extension_of, file_name, folder_of, folders_above, join, stem_of};
use crate::text::pattern::{Pattern, pattern};

/// What a runner tries after a path that its settings write.
const MODULE_ENDINGS: [&str; 9] =
    ["", ".js", ".ts", ".cjs", ".mjs", ".jsx", ".tsx", "/index.js", "/index.ts"];
const RUBY_HELPERS: [&str; 3] = ["spec_helper.rb", "rails_helper.rb", "test_helper.rb"];

pub struct SetupFile {
    pub path: String,
    /// The folder of the tests that it is loaded for.
    folder: String,
    /// The runner of those tests, where the folder may have several.
    runner: Option<&'static str>,
    pub dependence: Dependence,
}

pub fn all(index: Index) -> Result<Vec<SetupFile>> {
    let mut files = Vec::new();
    for path in index.store.rows::<String>(query!("test_inputs/settings_files"), [])? {
        files.extend(by_convention(&path));
        let runner = runner_configured_by(&path);
        if runner.is_none() && file_name(&path) != "package.json" {
            continue;
        }
        let folder = folder_of(&path);
        let mut add = |path: String, runner| {
            let folder = folder.to_owned();
            files.push(SetupFile { path, folder, runner, dependence: Dependence::SetupFile });
        };
        if runner.is_some() {
            add(path.clone(), runner);
        }
        let text = index.repo.text_of(&path).unwrap_or_default();
        for written in written_modules(&text, runner) {
            if let Some(module) = find_module(index, &path, written)? {
                add(module, runner);
            }
        }
    }
    Ok(files)
}

impl SetupFile {
    /// The top levels of the test files that it is loaded for.
    pub fn users(&self, index: Index) -> Result<Vec<User>> {
        let runners = Runners::new(index);
        let is_for_ruby = extension_of(&self.path) == "rb";
        let mut users = Vec::new();
        for file in sources::files_within(index, &self.folder)? {
            let is_user =
                match file.language().filter(|_| file.is_test).map(|language| language.name) {
                    Some("ruby") => is_for_ruby && file.path != self.path,
                    Some("javascript" | "typescript") if !is_for_ruby => {
                        let runner = runners.javascript_runner(&file.path);
                        runner.is_some() && (self.runner.is_none() || self.runner == runner)
                    }
                    _ => false,
                };
            if is_user {
                users.push(User { node: -file.id, dependence: self.dependence });
            }
        }
        Ok(users)
    }
}

fn by_convention(path: &str) -> Option<SetupFile> {
    let setup_file = |folder: &str, runner, dependence| {
        Some(SetupFile { path: path.to_owned(), folder: folder.to_owned(), runner, dependence })
    };
    if RUBY_HELPERS.contains(&file_name(path)) {
        return setup_file(folder_of(path), None, Dependence::SetupFile);
    }
    if stem_of(path) == "setupTests" {
        return setup_file(folder_of(path), None, Dependence::SetupFile);
    }
    let (folder, _) = path.split_once("/support/")?;
    match file_name(folder) {
        "spec" | "test" if extension_of(path) == "rb" => {
            setup_file(folder, None, Dependence::Support)
        }
        "cypress" => setup_file(folder, Some("cypress"), Dependence::Support),
        _ => None,
    }
}

fn runner_configured_by(path: &str) -> Option<&'static str> {
    static SETTINGS_NAME: Pattern = pattern!(
        r"(?x) ^(?: (jest|vitest|vite|playwright)[.-](?:.*\.)?config\.\w+
                  | (jest).*\.json | \.(mocha)rc\..* )$"
    );
    let captures = SETTINGS_NAME.captures(file_name(path))?;
    match captures.iter().skip(1).flatten().next()?.as_str() {
        "jest" => Some("jest"),
        "mocha" => Some("mocha"),
        "playwright" => Some("playwright"),
        _ => Some("vitest"),
    }
}

/// The words in a runner's settings, or in a `package.json`, that may name a module to load first.
fn written_modules<'t>(text: &'t str, runner: Option<&str>) -> Vec<&'t str> {
    // A value is a list in brackets, or the rest of a line and the items of a YAML list after it.
    static SETTING: Pattern = pattern!(
        r#"(?x) \b(setupFiles|setupFilesAfterEnv|globalSetup|globalTeardown|testEnvironment
                   |snapshotSerializers|require|file)
            ["']? \s* : [\ \t]* (\[[^\]]*\] | [^\n]*(?:\n\s*-[^\n]*)*)"#
    );
    static OPTION: Pattern =
        pattern!(r#"\b(?:mocha|_mocha|--test|jest|vitest)\b[^"\n]*|\bnode [^"\n]*--test\b[^"\n]*"#);
    static LOADED: Pattern =
        pattern!(r"(?:--require|--import|--file|--setupFiles\w*| -r)[ =]([\w./-]+)");
    static WORD: Pattern = pattern!(r"[\w.@/-]*[./][\w.@/-]+");
    static MOCHA_SECTION: Pattern = pattern!(r#""mocha"\s*:\s*\{[^}]*"#);
    let mocha_section = MOCHA_SECTION.find(text).map_or(0..0, |section| section.range());
    let mut words = Vec::new();
    for setting in SETTING.captures_iter(text) {
        let (_, [key, value]) = setting.extract();
        // In a `package.json`, `require` outside Mocha's settings is a condition of an export.
        let is_mochas = matches!(key, "require" | "file");
        let is_in_section = mocha_section.contains(&setting.get_match().start());
        if !is_mochas || runner == Some("mocha") || runner.is_none() && is_in_section {
            words.extend(WORD.find_iter(value).map(|word| word.as_str()));
        }
    }
    for command in OPTION.find_iter(text) {
        words.extend(
            LOADED.captures_iter(command.as_str()).map(|option| option.extract::<1>().1[0]),
        );
    }
    // `moduleNameMapper` and `alias` put such a mock in the place of whatever matches.
    let all_words = WORD.find_iter(text).map(|word| word.as_str());
    words.extend(all_words.filter(|word| word.contains("__mocks__/")));
    words
}

/// The file that settings at `settings_path` mean. The path may start at another root, as one
/// after `<rootDir>` does.
fn find_module(index: Index, settings_path: &str, written: &str) -> Result<Option<String>> {
    let as_written = join(folder_of(settings_path), written);
    let from_roots =
        folders_above(settings_path).filter_map(|root| join(root, without_anchor(written)));
    for module in as_written.into_iter().chain(from_roots) {
        for ending in MODULE_ENDINGS {
            let path = format!("{module}{ending}");
            if sources::file_at(index, &path)?.is_some() {
                return Ok(Some(path));
            }
        }
    }
    Ok(None)
}
