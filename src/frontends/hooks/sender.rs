//! Telling which host has called a hook.
//!
//! Cursor, VS Code and Copilot CLI also run the hooks that were installed for Claude Code, so
//! `--host` cannot always be believed.

use serde_json::Value;

use crate::hosts::{EventKind, EventNames, HOSTS, HookProtocol, Hooks};

/// The fields that Copilot CLI sends, and VS Code does not.
const COPILOT_FIELDS: [&str; 3] = ["tool_result", "stop_reason", "initial_prompt"];

#[derive(Clone, Copy)]
pub struct Sender {
    /// The host's name, as `loom install` takes it.
    pub name: &'static str,
    pub protocol: Protocol,
    pub events: &'static EventNames,
}

/// The shape of a host's payloads and replies.
#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Claude,
    /// Copilot CLI and VS Code, which not every payload tells apart.
    Copilot,
    Cursor,
    Gemini,
}

/// The event that `loom hook`, or any host, knows by this name.
pub fn event_named(event_name: &str) -> Option<EventKind> {
    let mut events = senders().flat_map(|sender| sender.events.all());
    let of_host = events.find(|(_, name)| name.eq_ignore_ascii_case(event_name));
    event_name.parse().ok().or(of_host.map(|(kind, _)| kind))
}

pub fn identify(json: &Value, event_name: &str, host_name: Option<&str>) -> Option<Sender> {
    let speaking = |protocol| senders().find(|sender| sender.protocol == protocol);
    if json.get("cursor_version").is_some() {
        return speaking(Protocol::Cursor);
    }
    let is_named = |host: &str| host_name.is_some_and(|name| host.eq_ignore_ascii_case(name));
    let has_timestamp = json.get("timestamp").is_some();
    let event_name = json["hook_event_name"].as_str().unwrap_or(event_name);
    let has_event = |sender: &Sender| sender.events.all().any(|(_, name)| name == event_name);
    let claude = speaking(Protocol::Claude)?;

    let mut sender = senders().find(|sender| is_named(sender.name));
    if sender.is_none() && has_timestamp {
        let gemini = speaking(Protocol::Gemini)?;
        let is_claudes_event = has_event(&claude) && !has_event(&gemini);
        sender = Some(if is_claudes_event { claude } else { gemini });
    }
    let sender = sender.or_else(|| senders().find(has_event)).unwrap_or(claude);

    // Claude Code itself sends no timestamp.
    if (sender.name == claude.name && has_timestamp) || is_named("copilot") || is_named("vscode") {
        let has_copilot_field = COPILOT_FIELDS.iter().any(|field| json.get(field).is_some());
        let name = if has_copilot_field || is_named("copilot") { "copilot" } else { "vscode" };
        return Some(Sender { name, protocol: Protocol::Copilot, ..claude });
    }
    Some(sender)
}

/// The hosts that loom installs hooks for.
fn senders() -> impl Iterator<Item = Sender> {
    HOSTS.iter().filter_map(|host| Some(Sender::new(host.name, host.hooks.as_ref()?)))
}

impl Sender {
    fn new(name: &'static str, hooks: &'static Hooks) -> Self {
        let protocol = match hooks.protocol {
            HookProtocol::Claude => Protocol::Claude,
            HookProtocol::Cursor => Protocol::Cursor,
            HookProtocol::Gemini => Protocol::Gemini,
        };
        Self { name, protocol, events: &hooks.events }
    }
}
