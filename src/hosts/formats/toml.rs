//! loom's server in Codex's TOML settings.

use toml_edit::{Array, DocumentMut, Item, Table, TableLike, TomlError};

use crate::hosts::files::Refusal;
use crate::repo::Settings;

const SERVERS: &str = "mcp_servers";
const SERVER_NAME: &str = "loom";
/// What loom reads from the environment besides its settings. The last two move the user's data
/// folder and git's ignore rules.
const OTHER_VARIABLES: [&str; 4] =
    ["LOOM_HOME", "LOOM_API_KEY", "XDG_DATA_HOME", "XDG_CONFIG_HOME"];

/// An entry that is there already gains the settings that it lacks, and keeps every value it has.
pub fn add_server(text: &str) -> Result<String, Refusal> {
    let mut document = parse(text)?;
    let unedited = document.to_string();
    // An implicit table has no `[mcp_servers]` line of its own.
    let mut no_servers = Table::new();
    no_servers.set_implicit(true);
    let servers = document.entry(SERVERS).or_insert(Item::Table(no_servers));
    let servers = servers.as_table_like_mut().ok_or(format!("`{SERVERS}` is not a table"))?;
    if !servers.contains_key(SERVER_NAME) {
        let mut entry = Table::new();
        entry.insert("command", toml_edit::value("loom"));
        entry.insert("args", toml_edit::value(Array::from_iter(["mcp"])));
        servers.insert(SERVER_NAME, Item::Table(entry));
    }
    // Codex refuses `env_vars` in the entry of a remote server, which has no command.
    if let Some(entry) = servers.get_mut(SERVER_NAME).and_then(Item::as_table_like_mut)
        && entry.contains_key("command")
    {
        add_missing_settings(entry)?;
    }
    // Printing a document may change its line endings, so it is only done for a real edit.
    let edited = document.to_string();
    Ok(if edited == unedited { text.to_owned() } else { edited })
}

pub fn remove_server(text: &str) -> Result<String, Refusal> {
    let mut document = parse(text)?;
    let servers = document.get_mut(SERVERS).and_then(Item::as_table_like_mut);
    let Some(entry) = servers.and_then(|servers| servers.remove(SERVER_NAME)) else {
        return Ok(text.to_owned());
    };
    // The comments above an entry are removed with it, but they may be the user's.
    match entry.as_table().and_then(|table| table.decor().prefix()?.as_str()) {
        Some(above) if above.contains('#') => Ok(format!("{document}{above}")),
        _ => Ok(document.to_string()),
    }
}

/// Whether the file has a server of loom's that differs from the one that loom writes.
pub fn is_server_customised(text: &str) -> bool {
    let entry_in =
        |text: &str| text.parse::<toml::Table>().ok()?.get(SERVERS)?.get(SERVER_NAME).cloned();
    let as_installed = add_server("").ok().and_then(|text| entry_in(&text));
    entry_in(text).is_some_and(|entry| Some(entry) != as_installed)
}

fn add_missing_settings(entry: &mut dyn TableLike) -> Result<(), Refusal> {
    // Otherwise Codex hides the tools until the model searches for them.
    entry.entry("omit_tools_from").or_insert(toml_edit::value(Array::from_iter(["deferred"])));

    // Codex passes a server little but the variables that are named here. Without them, the server
    // would use other settings and memories than the hooks and the command line do.
    let listed = entry.entry("env_vars").or_insert(toml_edit::value(Array::new()));
    let listed = listed.as_array_mut().ok_or("`env_vars` of loom's server is not a list")?;
    for variable in OTHER_VARIABLES.map(String::from).into_iter().chain(Settings::variables()) {
        if !listed.iter().any(|name| name.as_str() == Some(&variable)) {
            listed.push(variable);
        }
    }
    Ok(())
}

fn parse(text: &str) -> Result<DocumentMut, Refusal> {
    let describe = |cause: TomlError| format!("it is not valid TOML: {}", cause.message().trim());
    text.parse().map_err(describe)
}
