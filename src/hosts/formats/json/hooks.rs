//! loom's hooks in JSON settings.
//!
//! Each event has a list of entries. An entry holds *handlers*, which are the commands to run, and
//! may have a *matcher*, which is a pattern for the names of the tools that they run after.

use std::path::Path;

use itertools::Itertools;
use jsonc_parser::cst::{CstArray, CstNode};
use regex::Regex;
use serde_json::Value;

use super::document::{Document, object_under, parse_value, remove_if_empty, to_input};
use crate::hosts::files::Refusal;

const HOOKS: &str = "hooks";
const MATCHER: &str = "matcher";

/// What goes into the list of one of the host's events.
#[derive(Clone, PartialEq)]
pub struct HookEntry {
    pub event: &'static str,
    pub entry: Value,
}

/// Adds the entries that are missing, and makes loom's old ones run after each tool that they
/// should. The commands and timeouts stay as they are, since the user may have changed them.
pub fn add_hooks(
    text: &str,
    entries: &[HookEntry],
    needs_version: bool,
) -> Result<String, Refusal> {
    let document = Document::parse(text)?;
    if needs_version && document.settings.get("version").is_none() {
        document.settings.append("version", to_input(&1.into()));
    }
    let hooks = object_under(&document.settings, HOOKS)?;
    for HookEntry { event, entry } in entries {
        let list = hooks.array_value_or_create(event);
        let list = list.ok_or_else(|| format!("`{HOOKS}.{event}` is not a list"))?;
        let mut installed = list.elements();
        installed.retain(|existing| !nodes_of_loom(existing).is_empty());
        if installed.is_empty() {
            list.append(to_input(entry));
        } else {
            add_missing_tools(&list, &installed, entry);
        }
    }
    Ok(document.into_text())
}

pub fn remove_hooks(text: &str) -> Result<String, Refusal> {
    let document = Document::parse(text)?;
    let Some(hooks) = document.settings.object_value(HOOKS) else { return Ok(text.to_owned()) };
    let mut has_changed = false;
    for event in hooks.properties() {
        let (Some(name), Some(list)) = (event.decoded_name(), event.array_value()) else {
            continue;
        };
        let nodes: Vec<CstNode> = list.elements().iter().flat_map(nodes_of_loom).collect();
        if !nodes.is_empty() {
            nodes.into_iter().for_each(CstNode::remove);
            remove_if_empty(&hooks, &name);
            has_changed = true;
        }
    }
    remove_if_empty(&document.settings, HOOKS);
    Ok(if has_changed { document.into_text() } else { text.to_owned() })
}

/// Whether the file has a hook of loom's that is none of `entries`.
pub fn are_hooks_customised(text: &str, entries: &[HookEntry]) -> bool {
    let Some(settings) = parse_value(text) else { return false };
    let Some(events) = settings[HOOKS].as_object() else { return false };
    let mut existing_entries = events.values().filter_map(Value::as_array).flatten();
    existing_entries.any(|existing| {
        let is_as_installed = entries.iter().any(|installed| installed.entry == *existing);
        let mut handlers = existing[HOOKS].as_array().into_iter().flatten();
        let has_loom = runs_loom(existing) || handlers.any(runs_loom);
        has_loom && !is_as_installed
    })
}

/// Makes loom run after each tool of the `wanted` entry that no `installed` entry matches.
fn add_missing_tools(list: &CstArray, installed: &[CstNode], wanted: &Value) {
    let Some(wanted_tools) = wanted[MATCHER].as_str() else { return };
    let matchers: Vec<String> = installed.iter().map(matcher_of).collect();
    let is_missing = |tool: &&str| !matchers.iter().any(|matcher| matches_tool(matcher, tool));
    let missing_tools = wanted_tools.split('|').filter(is_missing).join("|");
    if missing_tools.is_empty() {
        return;
    }
    // Widening an entry that has the user's handlers too would run those after more tools.
    let unshared = installed.iter().find(|entry| has_only_looms_handlers(entry));
    if let Some(entry) = unshared
        && let Some(matcher) = entry.as_object().and_then(|entry| entry.get(MATCHER))
    {
        matcher.set_value(format!("{}|{missing_tools}", matcher_of(entry)).into());
        return;
    }
    let mut addition = wanted.clone();
    addition[MATCHER] = missing_tools.into();
    list.append(to_input(&addition));
}

/// It is empty if the entry has none, which matches every tool.
fn matcher_of(entry: &CstNode) -> String {
    let Some(entry) = entry.to_serde_value() else { return String::new() };
    entry[MATCHER].as_str().unwrap_or("").to_owned()
}

fn matches_tool(matcher: &str, tool: &str) -> bool {
    if matches!(matcher, "" | "*") || matcher.split(['|', ',']).any(|name| name.trim() == tool) {
        return true;
    }
    Regex::new(&format!("^(?:{matcher})$")).is_ok_and(|pattern| pattern.is_match(tool))
}

/// What is loom's in one entry of an event's list: the whole entry, or some of its handlers.
fn nodes_of_loom(entry: &CstNode) -> Vec<CstNode> {
    if has_only_looms_handlers(entry) {
        return vec![entry.clone()];
    }
    handlers_of(entry).into_iter().filter(is_looms_handler).collect()
}

fn has_only_looms_handlers(entry: &CstNode) -> bool {
    let handlers = handlers_of(entry);
    !handlers.is_empty() && handlers.iter().all(is_looms_handler)
}

fn handlers_of(entry: &CstNode) -> Vec<CstNode> {
    match entry.as_object().and_then(|entry| entry.array_value(HOOKS)) {
        Some(list) => list.elements(),
        // Cursor's entries are handlers themselves.
        None => vec![entry.clone()],
    }
}

fn is_looms_handler(handler: &CstNode) -> bool {
    handler.to_serde_value().is_some_and(|handler| runs_loom(&handler))
}

/// Whether a handler runs `loom hook`. The user may have given it a full path or some variables.
fn runs_loom(handler: &Value) -> bool {
    let Some(command) = handler["command"].as_str() else { return false };
    let mut lexer = shlex::Shlex::new(command);
    let Some(program) = lexer.find(|word| !word.contains('=')) else { return false };
    let is_loom =
        Path::new(&program).file_name().is_some_and(|name| name == "loom" || name == "loom.exe");
    is_loom && lexer.next().as_deref() == Some("hook")
}
