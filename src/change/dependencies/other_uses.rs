//! Why a dependency that no code imports may still be needed.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::declared::{Declarations, Dependency};
use super::import_names::ImportNames;
use super::installed::Installations;
use crate::context::source_of;
use crate::index::Index;
use crate::lang::dependencies::{DependencyRole, PackageManager, read_requirements};
use crate::lang::purpose::{Purpose, is_tool_settings};
use crate::lang::{FileClass, classify, is_listed};
use crate::libraries::InstalledPackage;
use crate::text::paths::{file_name, stem_of};

/// A package with one of these words in its name is a program, or is loaded by one.
const PLUGIN_WORDS: &str = "\
    plugin preset loader config reporter environment theme bundle cli eslint babel jest vitest";
/// Tools and drivers that are run or loaded by custom, though no file has their name.
const IMPLICIT_PACKAGES: &str = "\
    typescript tslib core-js react-dom sass less postcss prettier pg mysql2 sqlite3 sharp \
    black build coverage flake8 ipykernel ipython isort mypy pip pre-commit pylint pyright pytest \
    ruff setuptools tox twine wheel gunicorn uvicorn aiosqlite asyncpg mysqlclient psycopg \
    psycopg2 psycopg2-binary pymysql email-validator python-multipart tzdata";
/// Those tools load the packages whose names start with theirs.
const HOSTS_OF_PLUGINS: [&str; 5] = ["pytest-", "flake8-", "mkdocs-", "sphinx", "pylint-"];

/// A dependency without imports.
pub struct Unimported<'d> {
    pub dependency: &'d Dependency,
    pub names: &'d ImportNames,
}

/// For each dependency, a phrase that says why it may be needed, if anything shows that.
pub fn reasons(
    index: Index,
    declarations: &Declarations,
    installations: &Installations,
    unimported: &[Unimported],
) -> Vec<Option<String>> {
    if unimported.is_empty() {
        return Vec::new();
    }
    let needed = needed_by_others(declarations, installations);
    let places = places_naming(index, declarations, installations, unimported);
    let reason = |(entry, place): (&Unimported, Option<String>)| {
        let Dependency { manager, key, declared, .. } = entry.dependency;
        match declared.role {
            DependencyRole::Local => Some("a local package".to_owned()),
            _ if declarations.is_own_package(*manager, key) => Some("a local package".to_owned()),
            DependencyRole::Indirect => Some("another dependency needs it".to_owned()),
            _ if entry.names.has_only_types => Some("it has only types".to_owned()),
            _ if let Some(place) = place => Some(format!("named in {place}")),
            _ if let Some(other) = needed.get(&(*manager, key.clone())) => {
                Some(format!("{other} can use it"))
            }
            _ if is_tool_or_plugin(installations, entry.dependency) => {
                Some("a tool, a plugin or a driver".to_owned())
            }
            _ => None,
        }
    };
    unimported.iter().zip(places).map(reason).collect()
}

fn is_tool_or_plugin(installations: &Installations, dependency: &Dependency) -> bool {
    let key = &dependency.key;
    if is_listed(IMPLICIT_PACKAGES, key)
        || HOSTS_OF_PLUGINS.iter().any(|host| key.starts_with(host))
        || key.split(['-', '/', '@']).any(|word| is_listed(PLUGIN_WORDS, word))
    {
        return true;
    }
    // An entry point is how a Python package offers a program, or itself as a plugin.
    let Some(installed) = installations.of_dependency(dependency) else { return false };
    installations.overlay.libraries().metadata(&installed, "entry_points.txt").is_some()
}

/// For each package that an installed dependency can use, the name of that dependency.
fn needed_by_others(
    declarations: &Declarations,
    installations: &Installations,
) -> FxHashMap<(PackageManager, String), String> {
    let mut needed = FxHashMap::default();
    for dependency in declarations.all() {
        let Some(installed) = installations.of_dependency(dependency) else { continue };
        let manager = dependency.manager;
        for name in companions(installations, manager, &installed) {
            let key = (manager, manager.normalize(&name));
            if key.1 != dependency.key {
                needed.entry(key).or_insert_with(|| dependency.declared.name.clone());
            }
        }
    }
    needed
}

/// The packages that an installed one expects its user to install, or uses if they are there.
fn companions(
    installations: &Installations,
    manager: PackageManager,
    package: &InstalledPackage,
) -> Vec<String> {
    let keys_of = |file, tables: [&str; 2]| {
        let manifest = json_metadata(installations, package, file);
        let tables = tables.iter().filter_map(|table| manifest[table].as_object());
        tables.flat_map(|table| table.keys().cloned()).collect()
    };
    match manager {
        PackageManager::Npm => {
            keys_of("package.json", ["peerDependencies", "peerDependenciesMeta"])
        }
        PackageManager::Composer => keys_of("composer.json", ["require", "suggest"]),
        PackageManager::Python => {
            let metadata = installations.overlay.libraries().metadata(package, "METADATA");
            let lines = metadata.iter().flat_map(|metadata| metadata.lines());
            let requirements = lines.filter_map(|line| line.strip_prefix("Requires-Dist:"));
            let for_users = requirements.filter(|line| !is_for_development(line));
            let declared = for_users.flat_map(|line| read_requirements(line).dependencies);
            declared.map(|dependency| dependency.name).collect()
        }
        PackageManager::Go | PackageManager::Cargo => Vec::new(),
    }
}

/// Whether a requirement belongs to an extra that only the package's own authors install.
fn is_for_development(requirement: &str) -> bool {
    let Some((_, extra)) = requirement.split_once("extra ==") else { return false };
    ["dev", "test", "doc", "lint"].iter().any(|word| extra.contains(word))
}

/// It is null if the file is missing or does not parse.
fn json_metadata(installations: &Installations, package: &InstalledPackage, file: &str) -> Value {
    let text = installations.overlay.libraries().metadata(package, file);
    text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or(Value::Null)
}

/// For each dependency, the first place in a script, in settings or in code that has its name.
fn places_naming(
    index: Index,
    declarations: &Declarations,
    installations: &Installations,
    unimported: &[Unimported],
) -> Vec<Option<String>> {
    let mut positions_by_word: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (position, entry) in unimported.iter().enumerate() {
        for word in words_for(installations, entry) {
            positions_by_word.entry(word).or_default().push(position);
        }
    }
    let all = declarations.all();
    let declaring_lines: FxHashSet<(&str, u32, &str)> = all
        .iter()
        .map(|entry| (entry.manifest.as_str(), entry.declared.line, entry.key.as_str()))
        .collect();

    let mut places = vec![None; unimported.len()];
    let mut paths: Vec<&str> = installations.overlay.paths().collect();
    paths.retain(|path| Purpose::of(path, |_| false) == Purpose::Live);
    // What the project itself runs says more than the settings of an editor.
    paths.sort_by_key(|path| is_tool_settings(path));
    for path in paths {
        let Some(text) = source_of(index.repo, path) else { continue };
        // A tool's settings are often in a file of its name, such as `.prettierrc`.
        let named_tool = stem_of(file_name(path).trim_start_matches('.')).trim_end_matches("rc");
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !is_comment(line));
        for (number, line) in lines.chain([(1, named_tool)]) {
            for &position in words_in(line).filter_map(|word| positions_by_word.get(word)).flatten()
            {
                let dependency = unimported[position].dependency;
                if places[position].is_none()
                    && !declaring_lines.contains(&(path, number, &dependency.key))
                    && (is_outside_code(path) || declarations.serves(dependency, path))
                {
                    places[position] = Some(format!("{path}:{number}"));
                }
            }
        }
    }
    places
}

/// A script or a setting anywhere may run a project's tool, but code uses only its own project's.
fn is_outside_code(path: &str) -> bool {
    !matches!(classify(path), FileClass::Source(language) if language.is_resolved())
}

fn is_comment(line: &str) -> bool {
    ["# ", "// ", "* "].iter().any(|start| line.trim_start().starts_with(start))
}

/// The dependency's name, its import names and the programs that it installs.
fn words_for(installations: &Installations, entry: &Unimported) -> BTreeSet<String> {
    let Dependency { key, declared, manager, .. } = entry.dependency;
    let mut words = BTreeSet::from([key.clone(), declared.name.clone()]);
    words.extend(entry.names.modules().map(str::to_owned));
    if *manager == PackageManager::Composer {
        words.insert(file_name(key).to_owned());
    }
    if *manager == PackageManager::Npm
        && let Some(installed) = installations.of_dependency(entry.dependency)
    {
        match &json_metadata(installations, &installed, "package.json")["bin"] {
            Value::Object(programs) => words.extend(programs.keys().cloned()),
            Value::String(_) => words.extend([file_name(key).to_owned()]),
            _ => {}
        }
    }
    words
}

/// Each path or dotted name in a line, with every run of its parts that could name a package.
fn words_in(line: &str) -> impl Iterator<Item = &str> {
    /// A module of Go may have this many parts.
    const MAX_PARTS: usize = 6;
    const MAX_NAME_BYTES: usize = 300;
    let is_separator = |c: char| !c.is_alphanumeric() && !"-_.@/".contains(c);
    let is_name = |name: &&str| (1..=MAX_NAME_BYTES).contains(&name.len());
    line.split(is_separator).filter(is_name).flat_map(|name| {
        let starts = [0].into_iter().chain(name.match_indices(['/', '.']).map(|(at, _)| at + 1));
        starts.flat_map(move |start| {
            let rest = &name[start..];
            let ends = rest.match_indices(['/', '.', '@']).map(|(at, _)| at).chain([rest.len()]);
            ends.take(MAX_PARTS).map(move |end| &rest[..end])
        })
    })
}
