//! How Go names what lies outside the repository.

use std::iter::once;

use super::manifests::{MODULE_FILE, Module};
use crate::lang::external_naming::{ExternalModule, ExternalNaming};
use crate::lang::modules::Layout;
use crate::text::paths::folders_above;

pub(super) const NAMING: ExternalNaming = ExternalNaming { name_module, ..ExternalNaming::PLAIN };

/// The package is the longest required module that the import starts with, or else the import.
fn name_module(import: &str, importer: &str, layout: &Layout) -> Option<ExternalModule> {
    if let Some((_, main_module)) = layout.above::<Module>(importer, MODULE_FILE).next() {
        let mut prefixes = once(import).chain(folders_above(import));
        if let Some(required) = prefixes.find(|prefix| main_module.requires(prefix)) {
            return Some(ExternalModule::in_package(required, import));
        }
    }
    // Only the standard library has no domain at the start of its paths.
    let first_part = import.split_once('/').map_or(import, |(first, _)| first);
    if first_part.contains('.') {
        Some(ExternalModule::in_package(import, import))
    } else {
        Some(ExternalModule::standard(import))
    }
}
