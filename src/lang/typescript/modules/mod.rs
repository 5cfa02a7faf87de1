//! Finds where an import leads: to a relative file, through an alias, or into one of the
//! repository's packages.
//!
//! `package.rs`, `tsconfig.rs`, `workspace.rs` and `bundler_config.rs` each read one manifest.
//! `linking.rs`, `projects.rs` and `bundler_aliases.rs` combine all the manifests, and `locate.rs`
//! uses them to search for a module. `installed.rs` does the same inside `node_modules`.

mod bundler_aliases;
mod bundler_config;
mod combined;
mod config_values;
mod dependencies;
mod export_targets;
mod extends;
mod file_patterns;
mod globs;
mod installed;
mod lenient_json;
mod linking;
mod locate;
mod mappings;
mod package;
mod project;
mod projects;
mod references;
mod settings;
mod sources;
mod specifiers;
mod tsconfig;
mod workspace;

use crate::lang::modules::ManifestReader;
pub use bundler_config::BundlerConfig;
pub use combined::{TypedProject, conditions_of_import, erasure};
pub use export_targets::ExportConditions;
pub use extends::named_configs;
pub use file_patterns::FilePattern;
pub use installed::{InstalledManifest, declarations_at, split_typed_ending};
pub use lenient_json::read_json;
pub use locate::{locate, locate_in_linked_package};
pub use package::Package;
pub use references::Reference;
pub use specifiers::{
    MAIN_SUBPATH, PackageSpecifier, REQUIRE_SUFFIX, is_node_module, is_relative,
    is_wrapped_by_bundler, without_query,
};
pub use tsconfig::TsConfig;
pub use workspace::Workspace;

/// How to read a file of this name, if the name makes it a manifest.
pub fn manifest_reader(name: &str) -> Option<ManifestReader> {
    match name {
        "package.json" => Some(Package::read),
        "pnpm-workspace.yaml" => Some(Workspace::read_pnpm),
        "lerna.json" => Some(Workspace::read_lerna),
        "rush.json" => Some(Workspace::read_rush),
        _ if is_config_name(name) => Some(TsConfig::read),
        _ => BundlerConfig::reader(name),
    }
}

/// Whether `name` is like `tsconfig.json` or `jsconfig.build.json`.
fn is_config_name(name: &str) -> bool {
    name.ends_with(".json") && (name.starts_with("tsconfig") || name.starts_with("jsconfig"))
}
