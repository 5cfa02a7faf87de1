//! What the manifests, taken together, say about one source file.

use super::bundler_aliases::BundlerAliases;
use super::export_targets::{ExportConditions, Loader, ModuleResolution};
use super::linking::PackageLinks;
use super::package::{Package, packages_above};
use super::projects::Projects;
use super::specifiers::REQUIRE_SUFFIX;
use crate::facts::Erasure;
use crate::lang::modules::{Layout, Manifests};
use crate::text::paths::child;

/// What all the manifests say when they are taken together. It is computed once for a `Layout`.
pub struct CombinedManifests {
    pub links: PackageLinks,
    pub projects: Projects,
    pub bundler_aliases: BundlerAliases,
    /// Whether a module may have one file for each platform.
    pub has_platform_files: bool,
}

impl CombinedManifests {
    pub fn new(manifests: &Manifests) -> Self {
        let links = PackageLinks::new(manifests);
        let projects = Projects::new(manifests, &links);
        let mut packages = manifests.values().filter_map(|manifest| manifest.content());
        let has_platform_files = packages.any(Package::uses_react_native);
        Self {
            links,
            projects,
            bundler_aliases: BundlerAliases::new(manifests),
            has_platform_files,
        }
    }
}

/// Which imports the compiler leaves out of the file at `path`.
pub fn erasure(path: &str, layout: &Layout) -> Erasure {
    let combined = layout.derived(CombinedManifests::new);
    match combined.projects.of_file(path).first() {
        Some(project) => project.erasure,
        None => Erasure::UnusedAsValue,
    }
}

/// The conditions that hold for the import of `specifier` in the file `from`.
pub fn conditions_of_import(specifier: &str, from: &str, layout: &Layout) -> ExportConditions {
    let combined = layout.derived(CombinedManifests::new);
    let manifests = layout.manifests();
    let project = combined.projects.of_file(from).first().copied();
    let resolution = project.and_then(|project| project.resolution);
    let uses_require =
        specifier.ends_with(REQUIRE_SUFFIX) || compiles_to_commonjs(from, resolution, manifests);
    ExportConditions {
        loader: if uses_require { Loader::Require } else { Loader::Import },
        resolution,
        custom: project.map_or_else(Vec::new, |project| project.custom_conditions.clone()),
    }
}

/// Whether TypeScript turns the imports of the file at `path` into calls of `require`.
fn compiles_to_commonjs(
    path: &str,
    resolution: Option<ModuleResolution>,
    manifests: &Manifests,
) -> bool {
    match path.rsplit('.').next() {
        Some("cts") => true,
        // Under Node's rules, a file is CommonJS unless its package says otherwise.
        Some("ts" | "tsx") if resolution == Some(ModuleResolution::Node) => {
            let nearest = packages_above(manifests, path).next();
            !nearest.is_some_and(|(_, package)| package.is_es_module)
        }
        _ => false,
    }
}

/// What decides which libraries add to a file without being imported there.
pub struct TypedProject {
    /// The folder of the nearest `package.json`.
    pub folder: String,
    /// The config's `types`. Without that setting, all of `@types` is loaded.
    pub types: Option<Vec<String>>,
}

impl TypedProject {
    pub fn of(path: &str, layout: &Layout) -> Self {
        let combined = layout.derived(CombinedManifests::new);
        let nearest_package = packages_above(layout.manifests(), path).next();
        Self {
            folder: nearest_package.map_or("", |(folder, _)| folder).to_owned(),
            types: combined
                .projects
                .of_file(path)
                .first()
                .and_then(|project| project.types.clone()),
        }
    }

    /// The names of all that the package and those around it depend on.
    pub fn dependencies(&self, layout: &Layout) -> Vec<String> {
        let manifest_path = child(&self.folder, "package.json");
        let packages = packages_above(layout.manifests(), &manifest_path);
        packages.flat_map(|(_, package)| package.dependencies.keys().cloned()).collect()
    }
}
