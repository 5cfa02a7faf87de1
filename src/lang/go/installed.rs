//! The packages of installed modules. Each is named after its import path, so that its files have
//! the same facts wherever they are installed.

use super::build_constraints::is_named_for_other_platform;
use super::modules::package_of_folder;

/// The path under which a file of the installed package `import` is read. No path of a repository
/// starts with a slash.
pub fn path_of_installed_file(import: &str, file_name: &str) -> String {
    format!("/{import}/{file_name}")
}

pub(super) fn is_installed_file(path: &str) -> bool {
    path.starts_with('/')
}

/// The internal name of the installed package `import`.
pub fn installed_package(import: &str) -> String {
    package_of_folder(&format!("/{import}"))
}

/// The import path of a package, if this is the internal name of an installed one.
pub fn import_of_installed_package(package: &str) -> Option<String> {
    Some(package.strip_prefix("//")?.replace('\\', "."))
}

/// Whether a package's importers get a file in the default build, as far as its name tells.
pub fn is_imported_file(name: &str) -> bool {
    name.ends_with(".go")
        && !name.ends_with("_test.go")
        && !name.starts_with(['_', '.'])
        && !is_named_for_other_platform(name)
}

/// Only the standard library has no domain at the start of its paths.
pub fn is_standard_import(import: &str) -> bool {
    !import.split('/').next().is_some_and(|first| first.contains('.'))
}
