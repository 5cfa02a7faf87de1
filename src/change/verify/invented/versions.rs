//! Whether what is installed is what the repository asks for.

use crate::change::dependencies::{Declarations, Dependency, Installations};
use crate::change::verify::comparison::Comparison;
use crate::lang::dependencies::{LockFile, ManifestFormat, PackageManager, allows};
use crate::resolve::AbsentName;
use crate::text::paths::{child, folders_above, is_within};

/// Whether the manifests and the lock file above `path` accept the package that lacks a name. If
/// they do not, the name may be in the version that has yet to be installed.
pub fn is_intended_version(
    comparison: &Comparison,
    installations: &Installations,
    manager: PackageManager,
    path: &str,
    absent: &AbsentName,
) -> bool {
    let is_above = |manifest: &&str| is_within(path, ManifestFormat::covered_folder(manifest));
    let manifests = comparison.after.paths().filter(is_above);
    let declarations = Declarations::read(manifests, |path| comparison.text_after(path));
    if declarations.has_unread_manifest_above(manager, path) {
        return false;
    }
    let import_name = &absent.package.name;
    let offers_it = |dependency: &&Dependency| {
        let names = installations.import_names(dependency);
        names.may_be_package(import_name) && names.modules().any(|module| module == import_name)
    };
    let mut deciding: Vec<&Dependency> =
        declarations.available_to(manager, path).filter(offers_it).collect();
    // Only the nearest manifest that has the package counts.
    let nearest_folder = deciding.first().map(|nearest| nearest.folder.as_str());
    deciding.retain(|dependency| Some(dependency.folder.as_str()) == nearest_folder);
    if deciding.is_empty() {
        // Any other dependency may bring another version of one that is not declared.
        deciding = declarations.available_to(manager, path).collect();
        deciding.retain(|dependency| installations.of_dependency(dependency).is_some());
    }
    deciding.into_iter().all(|dependency| is_met(comparison, installations, dependency))
        && agrees_with_lock_file(comparison, installations, manager, path, import_name)
}

fn is_met(comparison: &Comparison, installations: &Installations, dependency: &Dependency) -> bool {
    let installed = installations.of_dependency(dependency);
    let Some(version) = installed.and_then(|package| package.version) else { return false };
    let Dependency { manager, manifest, declared, .. } = dependency;
    // A URL or a tag that the change did not touch is taken to be installed.
    allows(*manager, &declared.requirement, &version)
        .unwrap_or_else(|| !comparison.change.wrote_line(manifest, declared.line))
}

fn agrees_with_lock_file(
    comparison: &Comparison,
    installations: &Installations,
    manager: PackageManager,
    path: &str,
    import_name: &str,
) -> bool {
    let formats = || LockFile::ALL.into_iter().filter(|format| format.manager == manager);
    let mut candidates =
        folders_above(path).flat_map(|folder| formats().map(move |format| (folder, format)));
    let nearest = candidates.find_map(|(folder, format)| {
        format.read(&comparison.text_after(&child(folder, format.name))?)
    });
    let Some(locked) = nearest else { return true };
    installations.offering(manager, import_name, path).iter().all(|package| {
        match (locked.get(&manager.normalize(&package.name)), &package.version) {
            (Some(versions), Some(version)) => versions.contains(version),
            _ => true,
        }
    })
}
