//! Applying the layers of settings: the user's file, then the repository's, then the environment.

use serde::Serialize;

use super::slot::SettingValue;
use super::table::{SETTINGS, Scope, Setting};
use super::values::Settings;
use crate::error::{Error, Kind, Result};
use crate::repo::content::read_setting_file;
use crate::repo::environment::Environment;
use crate::repo::layout::{SETTINGS_FILE, SETTINGS_NAME};

/// A setting, as `loom config` shows it.
#[derive(Serialize)]
pub struct SettingDescription {
    pub name: &'static str,
    pub value: SettingValue,
    /// The file or the variable that set it, or `default`.
    pub source: String,
    /// The environment variable that overrides it.
    pub variable: String,
    pub help: &'static str,
}

impl Settings {
    /// Loads the settings, given the text of the repository's file if it has one. A variable wins
    /// over the repository's file, and that over the user's.
    pub fn load(repository_file: Option<String>, environment: &Environment) -> Result<Self> {
        let mut settings = Self::default();
        if let Some(data_folder) = &environment.data_folder {
            let path = data_folder.join(SETTINGS_NAME);
            if let Some(text) = read_setting_file(&path)? {
                settings.apply_file(&text, &path.display().to_string(), Scope::User)?;
            }
        }
        if let Some(text) = repository_file {
            settings.apply_file(&text, SETTINGS_FILE, Scope::Repository)?;
        }
        for setting in &SETTINGS {
            let variable = setting.variable();
            if let Some(text) = environment.variables.get(&variable) {
                let value = (setting.slot)(&mut settings).parse_variable(text);
                settings.set(setting, value, &variable)?;
            }
        }
        Ok(settings)
    }

    /// The environment variables that override the settings.
    pub fn variables() -> impl Iterator<Item = String> {
        SETTINGS.iter().map(Setting::variable)
    }

    fn apply_file(&mut self, text: &str, path: &str, file_scope: Scope) -> Result<()> {
        let table: toml::Table =
            toml::from_str(text).map_err(|error| syntax_error(text, path, &error))?;
        for (name, value) in table {
            let setting = SETTINGS.iter().find(|setting| setting.name.eq_ignore_ascii_case(&name));
            let Some(setting) = setting else {
                let notice = format!("{path}: `{name}` is not a setting; `loom config` lists them");
                self.notices.push(notice);
                continue;
            };
            if setting.scope == Scope::User && file_scope == Scope::Repository {
                let variable = setting.variable();
                let notice = format!("{path}: a repository cannot set `{name}`; use {variable}");
                self.notices.push(notice);
                continue;
            }
            self.set(setting, Some(value), path)?;
        }
        Ok(())
    }

    /// Stores a value and its source. `value` is `None` for a variable that could not be parsed.
    fn set(&mut self, setting: &Setting, value: Option<toml::Value>, source: &str) -> Result<()> {
        let mut slot = (setting.slot)(self);
        if value.and_then(|value| slot.store(value)).is_none() {
            let message = format!("{source}: the value of `{}` is not valid", setting.name);
            return Err(Error::new(Kind::Config, message)
                .with_hint(format!("give it {}", slot.expectation())));
        }
        self.sources.insert(setting.name, source.to_owned());
        Ok(())
    }

    /// Every setting, with its value and where that came from.
    pub fn describe(&self) -> Vec<SettingDescription> {
        // `Setting::slot` needs `&mut Settings` even to read a value, so this reads from a copy.
        let mut copy = self.clone();
        let describe = |setting: &Setting| SettingDescription {
            name: setting.name,
            value: (setting.slot)(&mut copy).into_redacted_value(),
            source: self.sources.get(setting.name).map_or("default", String::as_str).to_owned(),
            variable: setting.variable(),
            help: setting.help,
        };
        SETTINGS.iter().map(describe).collect()
    }
}

fn syntax_error(text: &str, path: &str, error: &toml::de::Error) -> Error {
    let offset = error.span().map_or(0, |span| span.start);
    let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    Error::new(Kind::Config, format!("{path}:{line}: {}", error.message()))
        .with_hint("fix that line; the file must be valid TOML")
}
