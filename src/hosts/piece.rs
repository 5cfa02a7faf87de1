//! Adding loom's entries to a file's text, and taking them out. Everything else stays as it was.

use serde_json::Value;

use super::files::Refusal;
use super::formats::json::HookEntry;
use super::formats::{json, markdown, script, toml, yaml};
use crate::text::decode;

/// One thing that loom installs into one file: a server's entry, hooks, instructions or a skill.
#[derive(Clone, PartialEq)]
pub enum Piece {
    JsonServer {
        key: &'static str,
        entry: Value,
    },
    JsonHooks {
        entries: Vec<HookEntry>,
        /// Whether the file must have `"version": 1`.
        needs_version: bool,
    },
    TomlServer,
    YamlServer {
        key: &'static str,
        entry: &'static str,
    },
    Instructions {
        /// The user's files that a host will no longer read by itself, so the block must name them.
        shadowed_files: Vec<String>,
    },
    Skill,
    PreCommit,
}

/// A file's text without its byte-order mark and CRLFs, which `restore` puts back.
struct Normalised {
    byte_order_mark: &'static str,
    has_crlf: bool,
    text: String,
}

impl Piece {
    /// Whether several hosts share it, so that finding it does not prove that a host is installed.
    pub fn is_shared(&self) -> bool {
        matches!(self, Self::Instructions { .. } | Self::Skill)
    }

    pub fn is_in(&self, text: &str) -> Result<bool, Refusal> {
        Ok(self.removed_from(text)? != text)
    }

    /// Whether removing it would take along settings that the user has changed.
    pub fn is_customised_in(&self, text: &str) -> bool {
        if self.is_in(text) != Ok(true) {
            return false;
        }
        // What an earlier release wrote is not the user's, so it is brought up to date first.
        let Ok(updated) = self.added_to(text) else { return true };
        let text = &Normalised::new(&updated).text;
        match self {
            Self::JsonServer { key, entry } => json::is_server_customised(text, key, entry),
            Self::JsonHooks { entries, .. } => json::are_hooks_customised(text, entries),
            Self::TomlServer => toml::is_server_customised(text),
            Self::YamlServer { key, entry } => yaml::is_server_customised(text, key, entry),
            Self::Instructions { .. } | Self::Skill | Self::PreCommit => false,
        }
    }

    /// A piece that is there already is brought up to date, but keeps what the user has changed.
    pub fn added_to(&self, text: &str) -> Result<String, Refusal> {
        let original = Normalised::new(text);
        let text = &original.text;
        let edited = match self {
            Self::JsonServer { key, entry } => json::add_server(text, key, entry),
            Self::JsonHooks { entries, needs_version } => {
                json::add_hooks(text, entries, *needs_version)
            }
            Self::TomlServer => toml::add_server(text),
            Self::YamlServer { key, entry } => yaml::add_server(text, key, entry),
            Self::Instructions { shadowed_files } => {
                markdown::add_instructions(text, shadowed_files)
            }
            Self::Skill => markdown::add_skill(text),
            Self::PreCommit => script::add_risk_check(text),
        };
        Ok(original.restore(edited?))
    }

    /// The result is empty if nothing else was in the file.
    pub fn removed_from(&self, text: &str) -> Result<String, Refusal> {
        let original = Normalised::new(text);
        let text = &original.text;
        let edited = match self {
            Self::JsonServer { key, .. } => json::remove_server(text, key),
            Self::JsonHooks { .. } => json::remove_hooks(text),
            Self::TomlServer => toml::remove_server(text),
            Self::YamlServer { key, entry } => yaml::remove_server(text, key, entry),
            Self::Instructions { .. } => markdown::remove_instructions(text),
            Self::Skill => Ok(markdown::remove_skill(text)),
            Self::PreCommit => script::remove_risk_check(text),
        };
        Ok(original.restore(edited?))
    }
}

impl Normalised {
    fn new(saved: &str) -> Self {
        let decoded = decode(saved.as_bytes());
        let text = decoded.text;
        // Mixed line endings are left as they are, since they could not be put back.
        let num_lines = text.matches('\n').count();
        let has_crlf = num_lines > 0 && text.matches("\r\n").count() == num_lines;
        let text = if has_crlf { text.replace("\r\n", "\n") } else { text.into_owned() };
        Self { byte_order_mark: decoded.mark, has_crlf, text }
    }

    fn restore(&self, edited: String) -> String {
        let was_emptied = edited.is_empty() && !self.text.is_empty();
        if was_emptied {
            return edited;
        }
        let text = if self.has_crlf { edited.replace('\n', "\r\n") } else { edited };
        format!("{}{text}", self.byte_order_mark)
    }
}
