//! Tells a data file's format from its path.

use super::document::Document;
use super::{gettext, json, lines, resources, toml, yaml};
use crate::text::paths::{extension_of, file_name};

/// The extensions that follow the real one, as in `config.yml.example`.
const EXAMPLE_EXTENSIONS: [&str; 4] = ["example", "sample", "template", "dist"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum DataFormat {
    Json,
    Toml,
    Yaml,
    Ini,
    Dotenv,
    Gettext,
    Xml,
}

impl DataFormat {
    /// It is `None` for a file whose keys loom cannot read.
    pub fn of(path: &str) -> Option<Self> {
        let name = file_name(path).to_ascii_lowercase();
        let name = match name.rsplit_once('.') {
            Some((stem, extension)) if EXAMPLE_EXTENSIONS.contains(&extension) => stem,
            _ => &name,
        };
        Some(match extension_of(name) {
            "json" | "jsonc" | "json5" | "arb" => Self::Json,
            "toml" => Self::Toml,
            "yaml" | "yml" => Self::Yaml,
            "properties" | "ini" | "cfg" | "conf" => Self::Ini,
            "po" | "pot" => Self::Gettext,
            "resx" => Self::Xml,
            "xml" if name == "strings.xml" => Self::Xml,
            "env" => Self::Dotenv,
            _ if matches!(name, "env" | ".env") || name.starts_with(".env.") => Self::Dotenv,
            _ => return None,
        })
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The error says why the text is not of this format.
    pub fn parse(self, text: &str) -> Result<Document, String> {
        match self {
            Self::Json => json::parse(text),
            Self::Toml => toml::parse(text),
            Self::Yaml => yaml::parse(text),
            Self::Ini => Ok(lines::parse_settings(text)),
            Self::Dotenv => Ok(lines::parse_variables(text)),
            Self::Gettext => Ok(gettext::parse(text)),
            Self::Xml => Ok(resources::parse(text)),
        }
    }
}
