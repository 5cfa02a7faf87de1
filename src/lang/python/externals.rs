//! How Python names what lies outside the repository.

use crate::lang::external_naming::{ExternalModule, ExternalNaming};
use crate::lang::modules::Layout;

/// The top-level modules of the standard library, including those that newer versions dropped.
const STANDARD_MODULES: &str = include_str!("standard_modules.txt");

pub(super) const NAMING: ExternalNaming = ExternalNaming {
    name_module,
    exact_classes: "str bytes int float bool list tuple",
    ..ExternalNaming::PLAIN
};

fn name_module(module: &str, _importer: &str, _layout: &Layout) -> Option<ExternalModule> {
    if module.starts_with('.') {
        return None;
    }
    if module == "builtins" {
        return Some(ExternalModule::standard(""));
    }
    Some(ExternalModule::by_first_part(module, STANDARD_MODULES))
}
