//! What one `tsconfig.json` says by itself. `extends.rs` adds what it inherits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use strum::{EnumString, IntoStaticStr};

use super::lenient_json::{self, read_json, strings_in};
use super::mappings::PathAlias;
use crate::lang::modules::{Manifest, ManifestContent, Manifests};
use crate::text::paths::{child, join};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct TsConfig {
    /// The configs that this one extends, as written. A later one overrides an earlier one.
    pub(super) extends: Vec<String>,
    /// The paths of the referenced configs, from the repository's root.
    pub(super) references: Vec<String>,
    /// The settings, by the text of their `SettingKey`.
    pub(super) settings: BTreeMap<String, Setting>,
}

impl ManifestContent for TsConfig {}

/// The settings that decide which files a config compiles, where an import leads, which globals
/// there are, and whether an import is kept. All others are ignored.
#[derive(Clone, Copy, EnumString, IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum SettingKey {
    // These are at the top level of a config.
    Files,
    Include,
    Exclude,
    // These are in its `compilerOptions`.
    BaseUrl,
    Paths,
    RootDir,
    OutDir,
    DeclarationDir,
    Module,
    ModuleResolution,
    CustomConditions,
    Types,
    VerbatimModuleSyntax,
    PreserveValueImports,
    ImportsNotUsedAsValues,
    EmitDecoratorMetadata,
}

/// A setting's value as it is written. A path in it is relative to the config that sets it.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Setting {
    Flag(bool),
    Text(String),
    List(Vec<String>),
    Aliases(Vec<PathAlias>),
    /// `null`, which takes back what an extended config has set.
    Unset,
}

/// A `tsconfig.json` as it is written.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TsConfigJson {
    #[serde(deserialize_with = "lenient_json::strings")]
    extends: Vec<String>,
    #[serde(deserialize_with = "lenient_json::objects")]
    references: Vec<ReferenceJson>,
    #[serde(deserialize_with = "lenient_json::table")]
    compiler_options: Map<String, Value>,
    #[serde(flatten)]
    top_level_settings: Map<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ReferenceJson {
    /// A config, or a folder that has a `tsconfig.json`.
    #[serde(deserialize_with = "lenient_json::string")]
    path: Option<String>,
}

impl TsConfig {
    pub fn read(folder: &str, text: &str) -> Result<Manifest, String> {
        let json: TsConfigJson = read_json(text)?;
        let mut settings = BTreeMap::new();
        for (key, value) in json.top_level_settings {
            if key.parse().is_ok_and(SettingKey::is_top_level) {
                settings.insert(key, Setting::from_json(value));
            }
        }
        for (key, value) in json.compiler_options {
            if key.parse().is_ok_and(|key: SettingKey| !key.is_top_level()) {
                settings.insert(key, Setting::from_json(value));
            }
        }
        let references =
            json.references.iter().filter_map(|reference| reference.config_path(folder)).collect();
        Ok(Manifest::new(Self { extends: json.extends, references, settings }))
    }
}

impl SettingKey {
    fn is_top_level(self) -> bool {
        matches!(self, Self::Files | Self::Include | Self::Exclude)
    }
}

impl Setting {
    fn from_json(value: Value) -> Self {
        match value {
            Value::Bool(flag) => Self::Flag(flag),
            Value::String(text) => Self::Text(text),
            Value::Array(_) => Self::List(strings_in(&value)),
            Value::Object(entries) => {
                let aliases = entries
                    .into_iter()
                    .map(|(pattern, paths)| PathAlias { pattern, target: strings_in(&paths) });
                Self::Aliases(aliases.collect())
            }
            Value::Null | Value::Number(_) => Self::Unset,
        }
    }
}

impl ReferenceJson {
    fn config_path(&self, folder: &str) -> Option<String> {
        let path = join(folder, self.path.as_ref()?)?;
        if path.ends_with(".json") { Some(path) } else { Some(child(&path, "tsconfig.json")) }
    }
}

pub fn config_at<'m>(manifests: &'m Manifests, path: &str) -> Option<&'m TsConfig> {
    manifests.get(path)?.content()
}
