//! The text with which an import names its module.

use crate::lang::external_naming::is_listed;

/// The lowering adds this to the name of a package that `require` loads, since the package's
/// `exports` may give `require` another file than it gives `import`.
pub const REQUIRE_SUFFIX: &str = "?require";

/// The subpath of a package's main entry point.
pub const MAIN_SUBPATH: &str = ".";

/// The modules of Node.js that can be imported without the prefix `node:`.
const NODE_MODULES: &str = "assert async_hooks buffer child_process cluster console constants \
    crypto dgram diagnostics_channel dns domain events fs http http2 https inspector module net os \
    path perf_hooks process punycode querystring readline repl stream string_decoder sys timers \
    tls trace_events tty url util v8 vm wasi worker_threads zlib";

/// Whether `module` is one of those. A closing slash, as in `buffer/`, asks for a package instead.
pub fn is_node_module(module: &str) -> bool {
    is_listed(NODE_MODULES, PackageSpecifier::parse(module).name) && !module.ends_with('/')
}

pub fn is_relative(specifier: &str) -> bool {
    matches!(specifier, "." | "..") || specifier.starts_with("./") || specifier.starts_with("../")
}

/// Takes off a bundler's query, as in `./logo.svg?url`, or `REQUIRE_SUFFIX`.
pub fn without_query(specifier: &str) -> &str {
    specifier.split_once('?').map_or(specifier, |(module, _)| module)
}

/// Whether a query, as in `./resize.js?worker`, asks for something other than the file's exports.
pub fn is_wrapped_by_bundler(specifier: &str) -> bool {
    let mut flags = specifier.split(['?', '&']).skip(1);
    flags.any(|flag| matches!(flag, "raw" | "url" | "inline" | "worker" | "sharedworker"))
}

/// `@scope/name/sub` names the package `@scope/name` and the subpath `./sub`.
pub struct PackageSpecifier<'s> {
    pub name: &'s str,
    pub subpath: String,
}

impl<'s> PackageSpecifier<'s> {
    pub fn parse(specifier: &'s str) -> Self {
        let slashes_in_name = if specifier.starts_with('@') { 1 } else { 0 };
        let name_length = match specifier.match_indices('/').nth(slashes_in_name) {
            Some((offset, _)) => offset,
            None => specifier.len(),
        };
        let (name, rest) = specifier.split_at(name_length);
        Self { name, subpath: format!(".{rest}") }
    }
}
