//! Which of the bundlers' aliases apply to a file, and what they make of its imports.

use rustc_hash::FxHashMap;

use super::bundler_config::{AliasAudience, BundlerConfig};
use super::config_values::{ConfigText, StartFolder};
use super::package::packages_above;
use crate::lang::modules::Manifests;
use crate::lang::test_files::is_test;
use crate::text::paths::{folder_of, folders_above, join};

/// What an alias turns an import's text into.
pub enum Replacement {
    /// A path from the repository's root.
    Path(String),
    /// A text that is looked for like any other import.
    Module(String),
}

pub struct BundlerAliases {
    /// The paths of the configurations that serve the files under each folder.
    configs_by_folder: FxHashMap<String, Vec<String>>,
}

impl BundlerAliases {
    pub fn new(manifests: &Manifests) -> Self {
        let mut configs_by_folder: FxHashMap<String, Vec<String>> = FxHashMap::default();
        for (path, manifest) in manifests {
            if manifest.content::<BundlerConfig>().is_none_or(|config| config.aliases.is_empty()) {
                continue;
            }
            configs_by_folder.entry(folder_of(path).to_owned()).or_default().push(path.clone());
            let package_folder = working_folder(path, manifests);
            if package_folder != folder_of(path) && is_kept_apart(path) {
                configs_by_folder.entry(package_folder.to_owned()).or_default().push(path.clone());
            }
        }
        Self { configs_by_folder }
    }

    /// What the nearest alias that fits makes of `module`, which the file `from` imports.
    pub fn replacements(
        &self,
        module: &str,
        from: &str,
        manifests: &Manifests,
    ) -> Vec<Replacement> {
        let configs = folders_above(from).filter_map(|folder| self.configs_by_folder.get(folder));
        for path in configs.flatten() {
            let Some(config) = manifests[path].content::<BundlerConfig>() else { continue };
            for alias in &config.aliases {
                let Some(rest) = alias.rest_of(module) else { continue };
                // An alias for tests often puts a mock in the place of a package.
                if alias.audience == AliasAudience::Tests && !is_alias(module) && !is_test(from) {
                    continue;
                }
                let replace = |start| replacement(start, rest, path, manifests);
                return alias.replacements.iter().filter_map(replace).collect();
            }
        }
        Vec::new()
    }
}

/// Whether `module` starts as, by convention, only an alias for a folder of the repository does.
pub fn is_alias(module: &str) -> bool {
    ["@/", "~/", "#", "$"].iter().any(|prefix| module.starts_with(prefix))
}

/// Whether a configuration is in a folder that holds build scripts, and not beside what it builds.
fn is_kept_apart(config_path: &str) -> bool {
    let is_for_scripts = |name| {
        matches!(name, "build" | "config" | "configs" | ".config" | "scripts" | "webpack" | "tools")
    };
    folder_of(config_path).rsplit('/').next().is_some_and(is_for_scripts)
}

/// A package's scripts run in its folder.
fn working_folder<'m>(config_path: &'m str, manifests: &'m Manifests) -> &'m str {
    match packages_above(manifests, config_path).next() {
        Some((folder, _)) => folder,
        None => folder_of(config_path),
    }
}

fn replacement(
    start: &ConfigText,
    rest: &str,
    config_path: &str,
    manifests: &Manifests,
) -> Option<Replacement> {
    let text = [&start.text, rest].concat();
    let folder = match start.start {
        Some(StartFolder::Config) => folder_of(config_path),
        Some(StartFolder::Working) => working_folder(config_path, manifests),
        None => return Some(Replacement::Module(text)),
    };
    join(folder, &format!(".{text}")).map(Replacement::Path)
}
