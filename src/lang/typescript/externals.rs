//! How JavaScript names what lies outside the repository.

use crate::lang::external_naming::{ExternalModule, ExternalNaming, is_listed};
use crate::lang::modules::Layout;

/// The modules of Node.js that can be imported without the prefix `node:`.
const NODE_MODULES: &str = "assert async_hooks buffer child_process cluster console constants \
    crypto dgram diagnostics_channel dns domain events fs http http2 https inspector module net os \
    path perf_hooks process punycode querystring readline repl stream string_decoder sys timers \
    tls trace_events tty url util v8 vm wasi worker_threads zlib";

pub(super) const NAMING: ExternalNaming = ExternalNaming {
    name_module,
    exact_classes: "Array Boolean Map Number Promise RegExp Set String WeakMap WeakRef WeakSet",
    ..ExternalNaming::PLAIN
};

fn name_module(specifier: &str, _importer: &str, _layout: &Layout) -> Option<ExternalModule> {
    let module = specifier.split_once('?').map_or(specifier, |(module, _)| module);
    if module.is_empty() || module.starts_with(['.', '/', '#']) || module.contains("://") {
        return None;
    }
    let package_parts = if module.starts_with('@') { 2 } else { 1 };
    let package_end = module.match_indices('/').nth(package_parts - 1);
    let package = package_end.map_or(module, |(end, _)| &module[..end]);
    // A runtime or a bundler provides a module with a scheme, such as `bun:test`.
    if package.contains(':') {
        return Some(ExternalModule::standard(module));
    }
    // A closing slash, as in `buffer/`, asks for the package that has a standard module's name.
    if is_listed(NODE_MODULES, package) && !module.ends_with('/') {
        return Some(ExternalModule::standard(&format!("node:{module}")));
    }
    Some(ExternalModule::in_package(package, module.trim_end_matches('/')))
}
