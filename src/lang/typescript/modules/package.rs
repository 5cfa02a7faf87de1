//! `package.json`: a package's entry points and its dependencies.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::dependencies::{Dependency, read_dependencies};
use super::export_targets::{
    ExportConditions, ExportTarget, ModuleResolution, mapped_paths, mappings_from_json,
};
use super::lenient_json::{self, read_json};
use super::mappings::Mapping;
use super::specifiers::MAIN_SUBPATH;
use super::workspace::Workspace;
use crate::lang::modules::versions::Series;
use crate::lang::modules::{Manifest, ManifestContent, Manifests};
use crate::text::paths::{child, folders_above};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Package {
    pub(super) name: Option<String>,
    pub(super) series: Option<Series>,
    /// Whether the manifest says `"type": "module"`.
    pub(super) is_es_module: bool,
    pub(super) workspace: Option<Workspace>,
    pub(super) dependencies: BTreeMap<String, Dependency>,
    /// What `overrides` and `resolutions` put in the place of a dependency, at any depth.
    pub(super) overrides: BTreeMap<String, Dependency>,
    exports: Vec<Mapping<ExportTarget>>,
    imports: Vec<Mapping<ExportTarget>>,
    /// The `source` field, which names the files that bundlers build the main files from.
    source_files: Vec<String>,
    main_files: Vec<String>,
}

impl ManifestContent for Package {
    fn depends_on(&self, package: &str) -> bool {
        self.dependencies.contains_key(package)
    }
}

/// A `package.json` as it is written.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PackageJson {
    #[serde(deserialize_with = "lenient_json::string")]
    name: Option<String>,
    #[serde(deserialize_with = "lenient_json::string")]
    version: Option<String>,
    #[serde(rename = "type", deserialize_with = "lenient_json::string")]
    module_type: Option<String>,
    /// This may have several shapes, which `Workspace::from_package_field` tells apart.
    workspaces: Value,

    /// This may have several shapes, which `read_exports` tells apart.
    exports: Value,
    #[serde(deserialize_with = "lenient_json::table")]
    imports: Map<String, Value>,
    #[serde(deserialize_with = "lenient_json::strings")]
    source: Vec<String>,
    #[serde(deserialize_with = "lenient_json::strings")]
    module: Vec<String>,
    #[serde(deserialize_with = "lenient_json::strings")]
    main: Vec<String>,
    #[serde(deserialize_with = "lenient_json::strings")]
    types: Vec<String>,
    #[serde(deserialize_with = "lenient_json::strings")]
    typings: Vec<String>,

    #[serde(deserialize_with = "lenient_json::table")]
    peer_dependencies: Map<String, Value>,
    #[serde(deserialize_with = "lenient_json::table")]
    dev_dependencies: Map<String, Value>,
    #[serde(deserialize_with = "lenient_json::table")]
    optional_dependencies: Map<String, Value>,
    #[serde(deserialize_with = "lenient_json::table")]
    dependencies: Map<String, Value>,
    #[serde(deserialize_with = "lenient_json::table")]
    overrides: Map<String, Value>,
    #[serde(deserialize_with = "lenient_json::table")]
    resolutions: Map<String, Value>,
    #[serde(deserialize_with = "lenient_json::object")]
    pnpm: PnpmJson,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PnpmJson {
    #[serde(deserialize_with = "lenient_json::table")]
    overrides: Map<String, Value>,
}

impl Package {
    pub fn read(folder: &str, text: &str) -> Result<Manifest, String> {
        let json: PackageJson = read_json(text)?;
        let dependency_tables = [
            json.peer_dependencies,
            json.dev_dependencies,
            json.optional_dependencies,
            json.dependencies,
        ];
        let override_tables = [json.overrides, json.resolutions, json.pnpm.overrides];
        Ok(Manifest::new(Self {
            name: json.name,
            series: json.version.as_deref().and_then(Series::of),
            is_es_module: json.module_type.as_deref() == Some("module"),
            workspace: Workspace::from_package_field(folder, &json.workspaces),
            dependencies: read_dependencies(folder, dependency_tables),
            overrides: read_dependencies(folder, override_tables),
            exports: read_exports(json.exports),
            imports: mappings_from_json(json.imports),
            source_files: json.source,
            main_files: [json.module, json.main, json.types, json.typings].concat(),
        }))
    }

    pub(super) fn uses_react_native(&self) -> bool {
        let frameworks = ["react-native", "react-native-web", "expo"];
        frameworks.iter().any(|&name| self.dependencies.contains_key(name))
    }

    pub(super) fn has_exports(&self) -> bool {
        !self.exports.is_empty()
    }

    /// The paths in the package that may hold the code of `subpath`, best first.
    pub(super) fn entry_points(&self, subpath: &str, conditions: &ExportConditions) -> Vec<String> {
        let is_main = subpath == MAIN_SUBPATH;
        let source_files: &[String] = if is_main { &self.source_files } else { &[] };
        let main_files: &[String] = if is_main { &self.main_files } else { &[] };
        let plain_path: &[String] = &[subpath.to_owned()];
        let under_src: &[String] = &[format!("src/{subpath}")];

        let Some(exported) = mapped_paths(&self.exports, subpath, conditions) else {
            return [source_files, main_files, plain_path, under_src].concat();
        };
        if conditions.resolution == Some(ModuleResolution::Legacy) {
            return [source_files, main_files, plain_path, under_src, &exported].concat();
        }
        let is_hidden = exported.is_empty();
        if is_hidden {
            return Vec::new();
        }
        // An export that leads to no file is a bundle, whose source may have another name.
        [&exported, source_files, under_src, main_files, plain_path].concat()
    }

    /// What the `imports` field maps `#name` to, best first.
    pub(super) fn import_targets(&self, name: &str, conditions: &ExportConditions) -> Vec<String> {
        mapped_paths(&self.imports, name, conditions).unwrap_or_default()
    }
}

/// Reads `exports`, which is either an object of subpaths or just the main entry point's target.
pub(super) fn read_exports(exports: Value) -> Vec<Mapping<ExportTarget>> {
    match exports {
        Value::Null => Vec::new(),
        Value::Object(entries) if entries.keys().any(|key| key.starts_with('.')) => {
            mappings_from_json(entries)
        }
        main => {
            let target = ExportTarget::from_json(main);
            vec![Mapping { pattern: MAIN_SUBPATH.to_owned(), target }]
        }
    }
}

pub fn package_in<'m>(manifests: &'m Manifests, folder: &str) -> Option<&'m Package> {
    manifests.get(&child(folder, "package.json"))?.content()
}

/// The packages that hold the file at `path`, each with its folder. The nearest comes first.
pub fn packages_above<'m>(
    manifests: &'m Manifests,
    path: &'m str,
) -> impl Iterator<Item = (&'m str, &'m Package)> {
    folders_above(path).filter_map(|folder| Some((folder, package_in(manifests, folder)?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_of_the_wrong_type_counts_as_absent() {
        let odd = r#"{
            "name": "shop", "version": 2, "type": null, "main": [1, "index.js"], "module": false,
            "imports": [], "pnpm": [{ "a": "1" }], "overrides": { "a": { "b": "1" } },
            "dependencies": "none", "workspaces": "packages/*",
        }"#;
        let plain = r#"{ "name": "shop", "main": "index.js" }"#;
        assert_eq!(Package::read("", odd).unwrap(), Package::read("", plain).unwrap());
    }
}
