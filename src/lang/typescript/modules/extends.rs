//! Follows a config's `extends` to the configs that it inherits from.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::export_targets::{ExportConditions, Loader};
use super::linking::PackageLinks;
use super::package::package_in;
use super::settings::Settings;
use super::specifiers::{MAIN_SUBPATH, PackageSpecifier, is_relative};
use super::tsconfig::{TsConfig, config_at};
use crate::lang::modules::{ManifestReader, Manifests};
use crate::text::paths::{child, folder_of, join};

/// The settings of the config at `path`, with all those that it inherits.
pub fn effective_settings<'m>(
    path: &'m str,
    manifests: &'m Manifests,
    links: &PackageLinks,
) -> Settings<'m> {
    let mut settings = Settings::new(folder_of(path));
    let mut visited = BTreeSet::new();
    // This is a stack, so each config comes before those that it overrides.
    let mut pending = vec![path];
    while let Some(path) = pending.pop() {
        let Some(config) = config_at(manifests, path) else { continue };
        if !visited.insert(path) {
            continue;
        }
        settings.add_missing_from(config, folder_of(path));
        for specifier in &config.extends {
            let candidates = extended_paths(specifier, path, manifests, || links);
            if let Some(extended) = first_config(&candidates, manifests) {
                pending.push(extended);
            }
        }
    }
    settings
}

/// The first of `paths` at which there is a config.
fn first_config<'m>(paths: &[String], manifests: &'m Manifests) -> Option<&'m str> {
    let mut existing = paths.iter().filter_map(|path| manifests.get_key_value(path));
    let (path, _) = existing.find(|(_, manifest)| manifest.content::<TsConfig>().is_some())?;
    Some(path)
}

/// The paths that are configs only because a config extends or references them.
/// They need not exist.
pub fn named_configs(
    manifests: &Manifests,
    is_manifest_by_name: fn(&str) -> bool,
) -> BTreeMap<String, ManifestReader> {
    // The links are needed only if some config extends a package.
    let links = LazyCell::new(|| PackageLinks::new(manifests));
    let mut readers: BTreeMap<String, ManifestReader> = BTreeMap::new();
    let mut pending: Vec<String> =
        manifests.keys().filter(|path| is_manifest_by_name(path)).cloned().collect();
    while let Some(path) = pending.pop() {
        let Some(config) = config_at(manifests, &path) else { continue };
        let extended = config
            .extends
            .iter()
            .flat_map(|specifier| extended_paths(specifier, &path, manifests, || &*links));
        for named_path in extended.chain(config.references.iter().cloned()) {
            if !is_manifest_by_name(&named_path) && !readers.contains_key(&named_path) {
                readers.insert(named_path.clone(), TsConfig::read);
                pending.push(named_path);
            }
        }
    }
    readers
}

/// The paths that `"extends": specifier` may mean in the config at `from`, best first.
fn extended_paths<'l>(
    specifier: &str,
    from: &str,
    manifests: &Manifests,
    links: impl Fn() -> &'l PackageLinks,
) -> Vec<String> {
    let specifier = specifier.replace('\\', "/");
    // A path into `node_modules` names a package, which may be linked to one in the repository.
    if let Some((_, package_path)) = specifier.rsplit_once("node_modules/") {
        return paths_in_package(package_path, from, manifests, links());
    }
    if !is_relative(&specifier) {
        return paths_in_package(&specifier, from, manifests, links());
    }
    match join(folder_of(from), &specifier) {
        Some(path) => with_optional_extension(path),
        None => Vec::new(),
    }
}

/// Like `extended_paths`, for a specifier such as `@shop/config/base.json`.
fn paths_in_package(
    specifier: &str,
    from: &str,
    manifests: &Manifests,
    links: &PackageLinks,
) -> Vec<String> {
    let PackageSpecifier { name, subpath } = PackageSpecifier::parse(specifier);
    let Some(folder) = links.folder_of_package(name, from, manifests) else { return Vec::new() };

    let mut paths = Vec::new();
    if let Some(package) = package_in(manifests, &folder) {
        let conditions =
            ExportConditions { loader: Loader::Require, ..ExportConditions::default() };
        for target in package.entry_points(&subpath, &conditions) {
            // The package's other entry points are code, and must not be read as configs.
            if target.ends_with(".json")
                && let Some(path) = join(&folder, &target)
            {
                paths.push(path);
            }
        }
    }
    if let Some(path) = join(&folder, &subpath) {
        let config_in_folder = child(&path, "tsconfig.json");
        if subpath != MAIN_SUBPATH {
            paths.extend(with_optional_extension(path));
        }
        paths.push(config_in_folder);
    }
    paths
}

/// `path`, and then `path.json`, which TypeScript tries if there is no such file.
fn with_optional_extension(path: String) -> Vec<String> {
    if path.ends_with(".json") {
        return vec![path];
    }
    let with_extension = format!("{path}.json");
    vec![path, with_extension]
}
