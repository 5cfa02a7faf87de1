//! How JavaScript names what lies outside the repository.

use super::modules::{PackageSpecifier, is_node_module, without_query};
use crate::lang::external_naming::{ExternalModule, ExternalNaming};
use crate::lang::modules::Layout;

pub(super) const NAMING: ExternalNaming = ExternalNaming {
    name_module,
    exact_classes: "Array Boolean Map Number Promise RegExp Set String WeakMap WeakRef WeakSet",
    ..ExternalNaming::PLAIN
};

fn name_module(specifier: &str, _importer: &str, _layout: &Layout) -> Option<ExternalModule> {
    let module = without_query(specifier);
    if module.is_empty() || module.starts_with(['.', '/', '#']) || module.contains("://") {
        return None;
    }
    let package = PackageSpecifier::parse(module).name;
    // A runtime or a bundler provides a module with a scheme, such as `bun:test`.
    if package.contains(':') {
        return Some(ExternalModule::standard(module));
    }
    if is_node_module(module) {
        return Some(ExternalModule::standard(&format!("node:{module}")));
    }
    Some(ExternalModule::in_package(package, module.trim_end_matches('/')))
}
