//! The entry of loom's MCP server in JSON settings.

use jsonc_parser::cst::CstObject;
use serde_json::Value;

use super::document::{Document, object_under, parse_value, remove_if_empty, to_input};
use crate::hosts::files::Refusal;

const SERVER_NAME: &str = "loom";

/// An entry that is there already gains the settings that it lacks, and keeps every value it has.
pub fn add_server(text: &str, key: &str, entry: &Value) -> Result<String, Refusal> {
    let document = Document::parse(text)?;
    let servers = object_under(&document.settings, key)?;
    if servers.get(SERVER_NAME).is_none() {
        servers.append(SERVER_NAME, to_input(entry));
    } else if let Some(existing) = servers.object_value(SERVER_NAME) {
        add_missing_settings(&existing, entry);
    }
    Ok(document.into_text())
}

pub fn remove_server(text: &str, key: &str) -> Result<String, Refusal> {
    let document = Document::parse(text)?;
    let servers = document.settings.object_value(key);
    let Some(server) = servers.and_then(|servers| servers.get(SERVER_NAME)) else {
        return Ok(text.to_owned());
    };
    server.remove();
    remove_if_empty(&document.settings, key);
    Ok(document.into_text())
}

/// Whether the file has a server of loom's that is not `entry`.
pub fn is_server_customised(text: &str, key: &str, entry: &Value) -> bool {
    let Some(settings) = parse_value(text) else { return false };
    settings[key].get(SERVER_NAME).is_some_and(|server| server != entry)
}

/// How the server is started is left to the user, who may run a script of their own without
/// arguments. An entry without a command is a remote server, to which the settings do not apply.
fn add_missing_settings(existing: &CstObject, entry: &Value) {
    if existing.get("command").is_none() {
        return;
    }
    for (name, value) in entry.as_object().into_iter().flatten() {
        if name != "args" && existing.get(name).is_none() {
            existing.append(name, to_input(value));
        }
    }
}
