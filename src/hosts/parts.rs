//! What loom installs into a host, and the files that each piece may be in.

use std::path::PathBuf;

use serde_json::json;

use super::formats::json::HookEntry;
use super::host::{EventKind, HookProtocol, Hooks, Host, Scope, ServerFormat};
use super::paths::Paths;
use super::piece::Piece;
use super::rules;

/// A piece to install, and where the catalog says that it goes.
pub struct Part {
    pub piece: Piece,
    /// Those that exist come first.
    pub files: Vec<PathBuf>,
}

pub fn parts_of(paths: &Paths, host: &Host) -> Vec<Part> {
    let setup = host.setup(paths.scope);
    let part = |piece, files: &[&str]| Part { piece, files: paths.existing_first(files) };
    let mut parts = vec![
        part(server_piece(setup.server_format), setup.server_files),
        part(Piece::Instructions { shadowed_files: Vec::new() }, setup.instruction_files),
    ];
    if let Some(folder) = setup.skills_folder {
        parts.push(part(Piece::Skill, &[&format!("{folder}/loom/SKILL.md")]));
    }
    if let Some(hooks) = &host.hooks {
        let file = match paths.scope {
            Scope::Project => hooks.file.to_owned(),
            Scope::User => format!("~/{}", hooks.file),
        };
        parts.push(part(hooks_piece(host.name, hooks), &[&file]));
    }
    parts.retain(|part| !part.files.is_empty());
    parts
}

impl Part {
    /// Every file that may hold the piece, starting with the one that it belongs in today.
    pub fn possible_files(&self, paths: &Paths, host: &Host) -> Vec<PathBuf> {
        if !matches!(self.piece, Piece::Instructions { .. }) {
            return self.files.clone();
        }
        let mut files = Vec::from_iter(rules::file_in_force(paths, host));
        files.extend(self.files.iter().cloned());
        files.extend(rules::ranked_files(paths, host));
        files
    }
}

fn server_piece(format: ServerFormat) -> Piece {
    match format {
        ServerFormat::Json { key, transport: None } => {
            Piece::JsonServer { key, entry: json!({ "command": "loom", "args": ["mcp"] }) }
        }
        ServerFormat::Json { key, transport: Some(transport) } => Piece::JsonServer {
            key,
            entry: json!({ "type": transport, "command": "loom", "args": ["mcp"] }),
        },
        ServerFormat::Copilot => Piece::JsonServer {
            key: "mcpServers",
            entry: json!({
                "type": "local",
                "command": "loom",
                "args": ["mcp"],
                "tools": ["*"],
                "deferTools": "never",
            }),
        },
        ServerFormat::Opencode => Piece::JsonServer {
            key: "mcp",
            entry: json!({ "type": "local", "command": ["loom", "mcp"], "enabled": true }),
        },
        ServerFormat::Toml => Piece::TomlServer,
        ServerFormat::Yaml { key, entry } => Piece::YamlServer { key, entry },
    }
}

fn hooks_piece(host_name: &str, hooks: &Hooks) -> Piece {
    let is_cursor = hooks.protocol == HookProtocol::Cursor;
    let mut entries = Vec::new();
    for (kind, event) in hooks.events.all() {
        let command = format!("loom hook {kind} --host {host_name}");
        let handler = json!({ "type": "command", "command": command, "timeout": hooks.timeout });
        let entry = match kind {
            _ if is_cursor => json!({ "command": command, "timeout": hooks.timeout }),
            EventKind::Tool => json!({ "matcher": hooks.tool_matcher, "hooks": [handler] }),
            _ => json!({ "hooks": [handler] }),
        };
        entries.push(HookEntry { event, entry });
    }
    Piece::JsonHooks { entries, needs_version: is_cursor }
}
