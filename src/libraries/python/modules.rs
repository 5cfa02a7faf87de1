//! Finding a module among the installed packages, in the order of PEP 561.

use super::editables;
use super::site_packages::STUBS_SUFFIX;
use crate::lang::{Files, ModuleLocation, is_stubbed_python_module};
use crate::libraries::disk::Disk;
use crate::text::paths::{child, file_name, folder_of};

/// Finds the module with a full dotted name.
pub fn locate(
    disk: &Disk,
    site_packages: &str,
    module: &str,
    repository: &mut dyn Files,
) -> Option<ModuleLocation> {
    if is_stubbed_python_module(module) {
        return Some(ModuleLocation::Stub(None));
    }
    let path = module.replace('.', "/");
    let top_level_end = path.find('/').unwrap_or(path.len());
    let (top_level, rest) = path.split_at(top_level_end);
    let among_stubs = child(site_packages, &[top_level, STUBS_SUFFIX, rest].concat());
    let installed = child(site_packages, &path);

    // Stubs need not cover all of their package.
    if let Some(file) = source_at(disk, &among_stubs).or_else(|| source_at(disk, &installed)) {
        return Some(ModuleLocation::File(file));
    }
    if is_compiled(disk, &installed) || is_compiled(disk, &child(&installed, "__init__")) {
        return Some(ModuleLocation::External);
    }
    let editable = editables::locate(disk, site_packages, &path, repository);
    if matches!(editable, Some(ModuleLocation::File(_))) {
        return editable;
    }
    // A folder without an `__init__` is a namespace package.
    let namespace = [installed, among_stubs].into_iter().find(|folder| disk.has_folder(folder));
    namespace.map(ModuleLocation::Folder).or(editable)
}

/// The file of the package or the module at a path without an extension. A stub comes first.
fn source_at(disk: &Disk, path: &str) -> Option<String> {
    let endings = ["/__init__.pyi", "/__init__.py", ".pyi", ".py"];
    endings.into_iter().map(|ending| [path, ending].concat()).find(|file| disk.has_file(file))
}

/// Whether there is a module without source, such as `_speedups.cpython-312-darwin.so`.
fn is_compiled(disk: &Disk, path: &str) -> bool {
    struct CompiledFiles(Vec<String>);
    let folder = folder_of(path);
    let compiled = disk.memo(folder, || {
        CompiledFiles([".so", ".pyd", ".pyc"].map(|ending| disk.list(folder, ending)).concat())
    });
    compiled.0.iter().any(|name| name.split('.').next() == Some(file_name(path)))
}
