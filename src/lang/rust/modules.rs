//! Finds the crate that a path starts with. A crate's own modules are found by its `mod` items.

use std::collections::BTreeMap;

use super::manifest::{Crate, Dependency, Package, Source};
use crate::lang::modules::versions::Series;
use crate::lang::modules::{Files, Layout, ModuleLocation};
use crate::text::paths::{child, folders_above, is_within};

/// Widely used crates, each with the module of `standard.stub` that describes its types.
const STUBBED_CRATES: [(&str, &str); 9] = [
    ("anyhow", "anyhow"),
    ("eyre", "anyhow"),
    ("parking_lot", "parking_lot"),
    ("once_cell", "once_cell"),
    ("hashbrown", "collections"),
    ("indexmap", "collections"),
    ("rustc_hash", "collections"),
    ("ahash", "collections"),
    ("smallvec", "collections"),
];

/// Finds the root file of the crate that the file `importer` calls `name`.
pub fn locate(
    name: &str,
    importer: &str,
    layout: &Layout,
    files: &mut dyn Files,
) -> ModuleLocation {
    if matches!(name, "std" | "core" | "alloc") {
        return ModuleLocation::Stub(None);
    }
    let provider =
        ImportingPackage::of(importer, layout).and_then(|package| package.provider(name));
    if let Some(Provider::Local(Package { library_path: Some(library), .. })) = provider
        && files.has_file(library)
    {
        return ModuleLocation::File(library.clone());
    }
    match STUBBED_CRATES.iter().find(|(stubbed, _)| *stubbed == name) {
        Some((_, module)) => ModuleLocation::Stub(Some((*module).to_owned())),
        None if provider.is_some() => ModuleLocation::External,
        None => ModuleLocation::Missing,
    }
}

pub(super) fn is_stubbed(name: &str) -> bool {
    STUBBED_CRATES.iter().any(|(stubbed, _)| *stubbed == name)
}

/// How the package of the file `importer` asks for the crate that it calls `name`.
pub(super) fn remote_dependency<'l>(
    name: &str,
    importer: &str,
    layout: &'l Layout,
) -> Option<&'l Dependency> {
    let package = ImportingPackage::of(importer, layout)?;
    package.written_out(name, package.dependencies().get(name)?)
}

/// The package that a crate's name stands for.
#[derive(Clone, Copy)]
enum Provider<'l> {
    Local(&'l Package),
    External,
}

/// The package that a file belongs to.
struct ImportingPackage<'l> {
    manifest: &'l Crate,
    /// The manifest at the root of its workspace, which is its own if it is in none.
    workspace_root: &'l Crate,
    layout: &'l Layout,
}

impl<'l> ImportingPackage<'l> {
    fn of(file: &str, layout: &'l Layout) -> Option<Self> {
        folders_above(file).find_map(|folder| {
            let manifest = crate_in(folder, layout)?;
            let workspace_root = workspace_root(folder, manifest, layout);
            Some(Self { manifest, workspace_root, layout })
        })
    }

    fn dependencies(&self) -> &'l BTreeMap<String, Dependency> {
        // A file that is in a workspace but in none of its members belongs to some member, through
        // a `path` that leads out of that member's folder.
        match (&self.manifest.package, &self.manifest.workspace) {
            (None, Some(workspace)) => &workspace.dependencies,
            _ => &self.manifest.dependencies,
        }
    }

    /// The dependency itself, or the workspace's entry that it inherits.
    fn written_out<'d>(&self, key: &str, dependency: &'d Dependency) -> Option<&'d Dependency>
    where
        'l: 'd,
    {
        match dependency.source {
            Source::Inherited => self.workspace_root.workspace.as_ref()?.dependencies.get(key),
            _ => Some(dependency),
        }
    }

    fn provider(&self, name: &str) -> Option<Provider<'l>> {
        let dependencies = self.dependencies();
        if let Some(dependency) = dependencies.get(name) {
            let package = self.local_package(name, dependency);
            return Some(package.map_or(Provider::External, Provider::Local));
        }
        // Unless it is renamed, a dependency has its library's name, which may differ from its key.
        let local_dependencies =
            dependencies.iter().filter_map(|(key, dependency)| self.local_package(key, dependency));
        let mut packages = self.manifest.package.iter().chain(local_dependencies);
        packages.find(|package| package.library_name == name).map(Provider::Local)
    }

    /// The package in the repository that the dependency under `key` is built from.
    fn local_package(&self, key: &str, dependency: &Dependency) -> Option<&'l Package> {
        let dependency = self.written_out(key, dependency)?;
        match &dependency.source {
            Source::Path(folder) => crate_in(folder.as_ref()?, self.layout)?.package.as_ref(),
            Source::Remote { origin, series } => {
                let name = dependency.package.as_deref().unwrap_or(key);
                self.patched_package(name, origin, *series)
            }
            Source::Inherited => None,
        }
    }

    /// The package that `[patch]` or `[replace]` puts in the place of one from `origin`.
    fn patched_package(
        &self,
        name: &str,
        origin: &str,
        wanted: Option<Series>,
    ) -> Option<&'l Package> {
        self.workspace_root.patches.iter().find_map(|patch| {
            let is_other_origin = patch.origin.as_ref().is_some_and(|patched| patched != origin);
            if patch.package != name || is_other_origin {
                return None;
            }
            let manifest = crate_in(&patch.folder, self.layout)?;
            let package = manifest.package.as_ref()?;
            let series = package.series.or_else(|| {
                let root = workspace_root(&patch.folder, manifest, self.layout);
                root.workspace.as_ref()?.series
            });
            if Series::may_match(wanted, series) { Some(package) } else { None }
        })
    }
}

/// The manifest at the root of the workspace that the package in `folder` is in, or else its own.
fn workspace_root<'l>(folder: &str, manifest: &'l Crate, layout: &'l Layout) -> &'l Crate {
    if let Some(package) = &manifest.package
        && let Some(root_folder) = &package.workspace
    {
        return crate_in(root_folder, layout).unwrap_or(manifest);
    }
    let outer_manifests = folders_above(folder).filter_map(|outer| crate_in(outer, layout));
    for candidate in std::iter::once(manifest).chain(outer_manifests) {
        if let Some(workspace) = &candidate.workspace
            && !workspace.excluded.iter().any(|excluded| is_within(folder, excluded))
        {
            return candidate;
        }
    }
    manifest
}

fn crate_in<'l>(folder: &str, layout: &'l Layout) -> Option<&'l Crate> {
    layout.at(&child(folder, "Cargo.toml"))
}
