//! What Cargo's files say about the crates that come from a registry.

use serde::Deserialize;

use super::manifest::{Crate, Dependency, Source, name_in_code};
use super::modules::{is_stubbed, remote_dependency};
use crate::lang::modules::Layout;
use crate::lang::modules::versions::Series;
use crate::text::paths::folder_of;

/// A package that a manifest asks for.
pub struct Requirement {
    /// Its name, with underscores for hyphens.
    name: String,
    series: Option<Series>,
}

impl Requirement {
    /// What the crate `name` stands for in the repository's file `importer`.
    pub fn in_repository(name: &str, importer: &str, layout: &Layout) -> Option<Self> {
        Self::of(name, remote_dependency(name, importer, layout)?)
    }

    fn of(key: &str, dependency: &Dependency) -> Option<Self> {
        let Source::Remote { series, .. } = dependency.source else { return None };
        Some(Self { name: dependency.package.as_deref().unwrap_or(key).to_owned(), series })
    }
}

/// The `Cargo.toml` of a package in a registry. Its paths start from the package's folder.
pub struct PublishedManifest(Crate);

impl PublishedManifest {
    pub fn read(text: &str) -> Option<Self> {
        Crate::parse("", text).ok().map(Self)
    }

    pub fn library_name(&self) -> Option<&str> {
        Some(&self.0.package.as_ref()?.library_name)
    }

    pub fn library_path(&self) -> Option<&str> {
        self.0.package.as_ref()?.library_path.as_deref()
    }

    /// What the crate `name` stands for in this package. A crate that the stub describes is left
    /// to the stub, so that its types are the same here as in the repository.
    pub fn requirement(&self, name: &str) -> Option<Requirement> {
        if is_stubbed(name) {
            return None;
        }
        Requirement::of(name, self.0.dependencies.get(name)?)
    }
}

/// A `Cargo.lock`.
#[derive(Deserialize)]
pub struct LockFile {
    #[serde(default, rename = "package")]
    packages: Vec<LockedPackage>,
}

#[derive(Deserialize)]
pub struct LockedPackage {
    pub name: String,
    pub version: String,
    /// It is absent for a package that a path leads to.
    source: Option<String>,
}

impl LockFile {
    pub fn read(text: &str) -> Option<Self> {
        toml::from_str(text).ok()
    }

    pub fn registry_packages(&self) -> impl Iterator<Item = &LockedPackage> {
        let is_registry =
            |source: &str| source.starts_with("registry+") || source.starts_with("sparse+");
        self.packages
            .iter()
            .filter(move |package| package.source.as_deref().is_some_and(is_registry))
    }

    /// The package that meets a requirement. It is `None` if several versions might.
    pub fn package_for(&self, wanted: &Requirement) -> Option<&LockedPackage> {
        let mut matching = self.registry_packages().filter(|package| {
            name_in_code(&package.name) == wanted.name
                && Series::may_match(wanted.series, Series::of(&package.version))
        });
        let first = matching.next()?;
        if matching.next().is_none() { Some(first) } else { None }
    }
}

/// The folders of the repository's `Cargo.toml` files, sorted by path.
pub fn manifest_folders(layout: &Layout) -> impl Iterator<Item = &str> {
    let manifests = layout.manifests().iter();
    let crates = manifests.filter(|(_, manifest)| manifest.content::<Crate>().is_some());
    crates.map(|(path, _)| folder_of(path))
}
