//! The settings that are in force for one config, whether it sets or inherits them.

use std::collections::BTreeMap;

use super::mappings::PathAlias;
use super::tsconfig::{Setting, SettingKey, TsConfig};
use crate::text::paths::join;

/// At the start of a path, this stands for the folder of the config in use. Any other path is
/// relative to the config that sets it.
const CONFIG_DIR: &str = "${configDir}";

/// Each path that its methods return starts at the repository's root. A path that leads out of the
/// repository is left out.
pub struct Settings<'m> {
    /// The folder of the config in use.
    pub folder: &'m str,
    by_key: BTreeMap<&'m str, SettingWithOrigin<'m>>,
}

#[derive(Clone, Copy)]
struct SettingWithOrigin<'m> {
    value: &'m Setting,
    /// The folder of the config that sets the value.
    folder: &'m str,
}

impl<'m> Settings<'m> {
    pub fn new(folder: &'m str) -> Self {
        Self { folder, by_key: BTreeMap::new() }
    }

    /// Takes each setting that has no value yet from `config`, which is in `folder`.
    pub fn add_missing_from(&mut self, config: &'m TsConfig, folder: &'m str) {
        for (key, value) in &config.settings {
            self.by_key.entry(key).or_insert(SettingWithOrigin { value, folder });
        }
    }

    fn get(&self, key: SettingKey) -> Option<SettingWithOrigin<'m>> {
        let key: &str = key.into();
        self.by_key.get(key).copied()
    }

    pub fn is_enabled(&self, key: SettingKey) -> bool {
        self.get(key).is_some_and(|setting| *setting.value == Setting::Flag(true))
    }

    /// The value of a setting that is one of several words, in lower case.
    pub fn choice(&self, key: SettingKey) -> Option<String> {
        let Setting::Text(text) = self.get(key)?.value else { return None };
        Some(text.to_lowercase())
    }

    pub fn list(&self, key: SettingKey) -> Option<Vec<String>> {
        let Setting::List(items) = self.get(key)?.value else { return None };
        Some(items.clone())
    }

    pub fn path(&self, key: SettingKey) -> Option<String> {
        let setting = self.get(key)?;
        let Setting::Text(path) = setting.value else { return None };
        self.resolve_path(setting.folder, path)
    }

    pub fn path_list(&self, key: SettingKey) -> Option<Vec<String>> {
        let setting = self.get(key)?;
        let Setting::List(paths) = setting.value else { return None };
        Some(self.resolve_paths(setting.folder, paths))
    }

    /// The entries of `paths`. Their targets are relative to `base_url`, if there is one.
    pub fn aliases(&self, base_url: Option<&str>) -> Vec<PathAlias> {
        let Some(setting) = self.get(SettingKey::Paths) else { return Vec::new() };
        let Setting::Aliases(aliases) = setting.value else { return Vec::new() };
        let base = base_url.unwrap_or(setting.folder);
        let resolve_alias = |alias: &PathAlias| PathAlias {
            pattern: alias.pattern.clone(),
            target: self.resolve_paths(base, &alias.target),
        };
        aliases.iter().map(resolve_alias).collect()
    }

    fn resolve_paths(&self, base: &str, paths: &[String]) -> Vec<String> {
        paths.iter().filter_map(|path| self.resolve_path(base, path)).collect()
    }

    fn resolve_path(&self, base: &str, path: &str) -> Option<String> {
        match path.strip_prefix(CONFIG_DIR) {
            Some(rest) => join(self.folder, &format!("./{rest}")),
            None => join(base, path),
        }
    }
}
