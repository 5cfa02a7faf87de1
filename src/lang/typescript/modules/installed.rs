//! Finds the declaration files in a package that is installed.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::export_targets::{
    ExportConditions, ExportTarget, Loader, ModuleResolution, fits_newest_compiler, mapped_paths,
    mappings_from_json,
};
use super::lenient_json::{self, read_json, strings_in};
use super::mappings::{Mapping, PathAlias, best_match};
use super::package::read_exports;
use super::specifiers::MAIN_SUBPATH;
use crate::lang::modules::Files;
use crate::text::paths::{child, join};

/// For the ending of a path, the endings of the files that may declare its types.
const TYPED_ENDINGS: [(&str, &[&str]); 11] = [
    (".d.ts", &[".d.ts"]),
    (".d.mts", &[".d.mts"]),
    (".d.cts", &[".d.cts"]),
    (".js", &[".d.ts", ".ts", ".tsx"]),
    (".jsx", &[".d.ts", ".tsx"]),
    (".mjs", &[".d.mts", ".mts", ".d.ts"]),
    (".cjs", &[".d.cts", ".cts", ".d.ts"]),
    (".ts", &[".d.ts", ".ts"]),
    (".tsx", &[".d.ts", ".tsx"]),
    (".mts", &[".d.mts", ".mts"]),
    (".cts", &[".d.cts", ".cts"]),
];
const IMPLIED_ENDINGS: [&str; 3] = [".d.ts", ".ts", ".tsx"];

/// What the `package.json` of an installed package says.
#[derive(Default)]
pub struct InstalledManifest {
    pub version: Option<String>,
    exports: Vec<Mapping<ExportTarget>>,
    imports: Vec<Mapping<ExportTarget>>,
    /// The paths of the main entry point, best first.
    main_files: Vec<String>,
    /// The entry of `typesVersions` that the newest compiler uses.
    redirects: Vec<PathAlias>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct InstalledJson {
    #[serde(deserialize_with = "lenient_json::string")]
    version: Option<String>,
    exports: Value,
    #[serde(deserialize_with = "lenient_json::table")]
    imports: Map<String, Value>,
    #[serde(deserialize_with = "lenient_json::strings")]
    types: Vec<String>,
    #[serde(deserialize_with = "lenient_json::strings")]
    typings: Vec<String>,
    #[serde(deserialize_with = "lenient_json::strings")]
    main: Vec<String>,
    #[serde(deserialize_with = "lenient_json::table")]
    types_versions: Map<String, Value>,
}

impl InstalledManifest {
    /// A manifest that is not valid says nothing.
    pub fn read(text: &str) -> Self {
        let Ok(json) = read_json::<InstalledJson>(text) else { return Self::default() };
        let mut redirects = Vec::new();
        let newest = json.types_versions.into_iter().find(|(range, _)| fits_newest_compiler(range));
        if let Some((_, Value::Object(entries))) = newest {
            for (pattern, paths) in entries {
                redirects.push(PathAlias { pattern, target: strings_in(&paths) });
            }
        }
        Self {
            version: json.version,
            exports: read_exports(json.exports),
            imports: mappings_from_json(json.imports),
            main_files: [json.typings, json.types, json.main].concat(),
            redirects,
        }
    }

    /// The file that declares the types of `subpath`, in the package at `folder`.
    ///
    /// What the importer's settings lead to comes first. Other routes follow, since a bundler may
    /// take one that the compiler does not.
    pub fn declarations(
        &self,
        folder: &str,
        subpath: &str,
        conditions: &ExportConditions,
        files: &mut dyn Files,
    ) -> Option<String> {
        let mut exported = Vec::new();
        for loader in [conditions.loader, Loader::Import, Loader::Require] {
            let conditions = ExportConditions { loader, ..conditions.clone() };
            exported
                .extend(mapped_paths(&self.exports, subpath, &conditions).into_iter().flatten());
        }
        let by_fields = self.paths_without_exports(subpath);
        let candidates = match conditions.resolution {
            Some(ModuleResolution::Legacy) => [by_fields, exported],
            _ => [exported, by_fields],
        };
        candidates.iter().flatten().find_map(|path| declarations_at(&join(folder, path)?, files))
    }

    /// What the `imports` field maps `#name` to, best first.
    pub fn import_targets(&self, name: &str, conditions: &ExportConditions) -> Vec<String> {
        mapped_paths(&self.imports, name, conditions).unwrap_or_default()
    }

    fn paths_without_exports(&self, subpath: &str) -> Vec<String> {
        let mut written = vec![subpath];
        if subpath == MAIN_SUBPATH {
            written = self.main_files.iter().map(String::as_str).chain(["index.d.ts"]).collect();
        }
        let mut paths = Vec::new();
        for path in written.into_iter().filter(|path| !path.is_empty()) {
            if let Some(redirect) = best_match(&self.redirects, path.trim_start_matches("./")) {
                paths.extend(redirect.target.iter().map(|target| redirect.substitute(target)));
            }
            paths.push(path.to_owned());
        }
        paths
    }
}

/// The file that declares the types of the file or the folder at `path`.
pub fn declarations_at(path: &str, files: &mut dyn Files) -> Option<String> {
    let mut candidates = Vec::new();
    let known_ending = TYPED_ENDINGS
        .iter()
        .find_map(|&(ending, typed_endings)| Some((path.strip_suffix(ending)?, typed_endings)));
    if let Some((stem, typed_endings)) = known_ending {
        candidates.extend(typed_endings.iter().map(|ending| [stem, ending].concat()));
    }
    for stem in [path, &child(path, "index")] {
        candidates.extend(IMPLIED_ENDINGS.iter().map(|ending| [stem, ending].concat()));
    }
    candidates.into_iter().find(|candidate| files.has_file(candidate))
}

/// A path without the ending that makes it a TypeScript file, and that ending.
pub fn split_typed_ending(path: &str) -> Option<(&str, &'static str)> {
    let mut endings = TYPED_ENDINGS.iter().filter(|(ending, typed)| typed.contains(ending));
    endings.find_map(|&(ending, _)| Some((path.strip_suffix(ending)?, ending)))
}
