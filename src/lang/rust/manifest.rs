//! What a `Cargo.toml` says about a package's library and the sources of its dependencies.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use toml::Value;

use crate::lang::modules::versions::Series;
use crate::lang::modules::{Manifest, ManifestContent, ManifestReader, read_toml, toml_at};
use crate::text::paths::join;

const DEFAULT_REGISTRY: &str = "crates-io";
const DEPENDENCY_TABLES: [&str; 5] = [
    "dependencies",
    "dev-dependencies",
    "build-dependencies",
    "dev_dependencies",
    "build_dependencies",
];

/// What one `Cargo.toml` says.
///
/// Names have underscores for hyphens, as in code. Paths start from the repository's root.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Crate {
    pub(super) package: Option<Package>,
    pub(super) workspace: Option<Workspace>,
    /// The dependencies of every kind and every target, by their keys.
    pub(super) dependencies: BTreeMap<String, Dependency>,
    /// The entries of `[patch]` and `[replace]` that have a path.
    /// Cargo heeds them only in a workspace's root.
    pub(super) patches: Vec<Patch>,
}

impl ManifestContent for Crate {
    fn depends_on(&self, package: &str) -> bool {
        self.dependencies.contains_key(package)
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Package {
    pub library_name: String,
    pub library_path: Option<String>,
    pub series: Option<Series>,
    /// The folder of its workspace, if it names one.
    pub workspace: Option<String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Workspace {
    pub dependencies: BTreeMap<String, Dependency>,
    pub excluded: Vec<String>,
    /// The series of the version that members can inherit.
    pub series: Option<Series>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Dependency {
    /// The package's real name, if the dependency's key renames it.
    pub package: Option<String>,
    pub source: Source,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    /// A folder, or `None` if it lies outside the repository.
    Path(Option<String>),
    /// The workspace's entry of the same key, as `workspace = true` asks for.
    Inherited,
    /// A registry or a Git repository, whose name or URL is `origin`.
    Remote { origin: String, series: Option<Series> },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    /// The registry or repository whose package it replaces, or `None` for any.
    pub origin: Option<String>,
    pub package: String,
    pub folder: String,
}

pub fn manifest_reader(name: &str) -> Option<ManifestReader> {
    match name {
        "Cargo.toml" => Some(Crate::read),
        _ => None,
    }
}

impl Crate {
    fn read(folder: &str, text: &str) -> Result<Manifest, String> {
        Self::parse(folder, text).map(Manifest::new)
    }

    pub(super) fn parse(folder: &str, text: &str) -> Result<Self, String> {
        let manifest = read_toml(text)?;
        let targets = table_entries(manifest.get("target")).map(|(_, target)| target);
        let mut dependencies = BTreeMap::new();
        for section in std::iter::once(&manifest).chain(targets) {
            for table in DEPENDENCY_TABLES {
                dependencies.extend(dependencies_in(folder, section.get(table)));
            }
        }
        Ok(Self {
            package: Package::new(folder, &manifest),
            workspace: manifest.get("workspace").map(|table| Workspace::new(folder, table)),
            dependencies,
            patches: patches(folder, &manifest),
        })
    }
}

impl Package {
    fn new(folder: &str, manifest: &Value) -> Option<Self> {
        let name = text_at(manifest, "package.name")?;
        Some(Self {
            library_name: name_in_code(text_at(manifest, "lib.name").unwrap_or(name)),
            library_path: join(folder, text_at(manifest, "lib.path").unwrap_or("src/lib.rs")),
            series: text_at(manifest, "package.version").and_then(Series::of),
            workspace: text_at(manifest, "package.workspace").and_then(|path| join(folder, path)),
        })
    }
}

impl Workspace {
    fn new(folder: &str, table: &Value) -> Self {
        let excluded = table.get("exclude").and_then(Value::as_array).into_iter().flatten();
        Self {
            dependencies: dependencies_in(folder, table.get("dependencies")).collect(),
            excluded: excluded.filter_map(|path| join(folder, path.as_str()?)).collect(),
            series: text_at(table, "package.version").and_then(Series::of),
        }
    }
}

impl Source {
    /// `details` is a dependency's value: a version requirement, or a table.
    fn new(folder: &str, details: &Value) -> Self {
        if details.get("workspace").and_then(Value::as_bool) == Some(true) {
            return Self::Inherited;
        }
        if let Some(path) = text_at(details, "path") {
            return Self::Path(join(folder, path));
        }
        let origin = text_at(details, "git").or(text_at(details, "registry"));
        let version = details.as_str().or(text_at(details, "version"));
        Self::Remote {
            origin: canonical_origin(origin.unwrap_or(DEFAULT_REGISTRY)),
            series: version.and_then(Series::of),
        }
    }
}

fn dependencies_in(
    folder: &str,
    table: Option<&Value>,
) -> impl Iterator<Item = (String, Dependency)> {
    table_entries(table).map(move |(key, details)| {
        let package = text_at(details, "package").map(name_in_code);
        (name_in_code(key), Dependency { package, source: Source::new(folder, details) })
    })
}

fn patches(folder: &str, manifest: &Value) -> Vec<Patch> {
    let mut patches = Vec::new();
    let mut add_if_local = |origin: Option<&str>, package: &str, details: &Value| {
        if let Some(folder) = text_at(details, "path").and_then(|path| join(folder, path)) {
            let origin = origin.map(canonical_origin);
            patches.push(Patch { origin, package: name_in_code(package), folder });
        }
    };
    for (origin, table) in table_entries(manifest.get("patch")) {
        for (key, details) in table_entries(Some(table)) {
            let package = text_at(details, "package").unwrap_or(key);
            add_if_local(Some(origin), package, details);
        }
    }
    // A key is `name:1.0.0` or `name@1.0.0`, which may follow a URL and `#`.
    for (key, details) in table_entries(manifest.get("replace")) {
        let name_and_version = key.rsplit('#').next().unwrap_or(key);
        let package = name_and_version.split([':', '@']).next().unwrap_or(key);
        add_if_local(None, package, details);
    }
    patches
}

/// Cargo takes a repository's URL to be the same with and without these endings.
fn canonical_origin(origin: &str) -> String {
    origin.trim_end_matches('/').trim_end_matches(".git").to_lowercase()
}

fn table_entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}

fn text_at<'v>(value: &'v Value, path: &str) -> Option<&'v str> {
    toml_at(value, path)?.as_str()
}

pub(super) fn name_in_code(name: &str) -> String {
    name.replace('-', "_")
}
