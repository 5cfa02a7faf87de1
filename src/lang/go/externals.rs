//! How Go names what lies outside the repository.

use std::iter::once;

use super::installed::{import_of_installed_package, is_standard_import};
use super::manifests::{MODULE_FILE, Module};
use crate::lang::external_naming::{ExternalModule, ExternalNaming};
use crate::lang::modules::Layout;
use crate::text::paths::folders_above;

pub(super) const NAMING: ExternalNaming = ExternalNaming { name_module, ..ExternalNaming::PLAIN };

/// The package is the longest required module that the import starts with, or else the import.
fn name_module(import: &str, importer: &str, layout: &Layout) -> Option<ExternalModule> {
    // A package that a library imports has its internal name, whether or not it is installed.
    if let Some(import) = import_of_installed_package(import) {
        return name_module(&import, importer, layout);
    }
    if let Some((_, main_module)) = layout.above::<Module>(importer, MODULE_FILE).next() {
        let mut prefixes = once(import).chain(folders_above(import));
        if let Some(required) = prefixes.find(|prefix| main_module.requires(prefix)) {
            return Some(ExternalModule::in_package(required, import));
        }
    }
    if is_standard_import(import) {
        Some(ExternalModule::standard(import))
    } else {
        Some(ExternalModule::in_package(import, import))
    }
}
