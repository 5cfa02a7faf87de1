//! What each host sends to a hook, and what it takes back.
//!
//! Hosts add and change fields freely, so the JSON is read field by field, and whatever is missing
//! or of another type counts as absent.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::tool_use;
use crate::guidance::{Compaction, HookCall, HookEvent};
use crate::hosts::{EventKind, HOSTS, HookProtocol, Hooks};
use crate::memory::sessions;
use crate::text::tokens;

/// Claude Code and Cursor take 10,000 characters, and Codex about 2,500 tokens.
const MAX_REPLY_BYTES: usize = 9500;
const MAX_REPLY_TOKENS: usize = 2250;
const MAX_PROMPT_BYTES: usize = 4000;
/// A transcript grows by at least this much between two real compactions.
const TRANSCRIPT_STEP_BYTES: u64 = 256 << 10;

pub struct Payload {
    json: Value,
    host: &'static str,
    hooks: &'static Hooks,
    pub event: EventKind,
}

impl Payload {
    /// Returns `None` if the event is unknown, or the JSON is not an object.
    pub fn new(event_name: &str, host_name: Option<&str>, json: Value) -> Option<Self> {
        if !json.is_object() {
            return None;
        }
        let event = event_name.parse().ok().or_else(|| event_of_any_host(event_name))?;
        let (host, hooks) = identify_host(&json, event_name, host_name)?;
        Some(Self { json, host, hooks, event })
    }

    /// The folder that the agent works in. A user's own Cursor hooks are not started there.
    pub fn folder(&self) -> Option<&str> {
        let folder = self.json["workspace_roots"][0].as_str().or(self.field("cwd"));
        folder.filter(|folder| !folder.is_empty())
    }

    /// Returns `None` if there is nothing to respond to, as after a tool that touches no file.
    pub fn call(&self) -> Option<HookCall> {
        let event = match self.event {
            EventKind::Start => HookEvent::Start {
                is_first: !matches!(self.field("source"), Some("compact" | "resume")),
            },
            EventKind::Prompt => HookEvent::Prompt(self.prompt().to_owned()),
            EventKind::Compact => HookEvent::Compaction(self.compaction()),
            EventKind::Tool => tool_use::event(self.field("tool_name")?, &self.json["tool_input"])?,
            EventKind::Stop => return None,
        };
        let session = self.field("session_id").or(self.field("conversation_id")).unwrap_or("hook");
        let transcript = self.field("transcript_path").map(PathBuf::from);
        let metadata = transcript.as_ref().and_then(|path| path.metadata().ok());
        Some(HookCall {
            event,
            session: sessions::normalise_id(session),
            host: self.host,
            subagent: self.field("agent_id").map(sessions::normalise_id),
            transcript,
            conversation_size: metadata.map(|file| file.len() / TRANSCRIPT_STEP_BYTES),
        })
    }

    /// What to print so that the host adds `text` to the agent's context. It is empty if `text` is.
    pub fn reply(&self, text: &str) -> String {
        let text = lines_that_fit(text);
        if text.is_empty() {
            return text;
        }
        let reply = match (self.hooks.protocol, self.event) {
            (HookProtocol::Cursor, EventKind::Prompt) => {
                json!({ "continue": true, "additional_context": text })
            }
            (HookProtocol::Cursor, _) => json!({ "additional_context": text }),
            (HookProtocol::Claude | HookProtocol::Gemini, _) => json!({
                "hookSpecificOutput": {
                    "hookEventName": self.hooks.events.names_of(self.event).first(),
                    "additionalContext": text,
                },
            }),
        };
        format!("{reply}\n")
    }

    fn field(&self, name: &str) -> Option<&str> {
        self.json[name].as_str()
    }

    /// The user's own words. Gemini CLI puts what hooks have said in front of them.
    fn prompt(&self) -> &str {
        let prompt = self.field("prompt").unwrap_or("");
        let words = prompt.rsplit_once("</hook_context>").map_or(prompt, |(_, words)| words).trim();
        &words[..words.floor_char_boundary(MAX_PROMPT_BYTES)]
    }

    fn compaction(&self) -> Compaction {
        match self.hooks.protocol {
            HookProtocol::Claude => Compaction { is_certain: true, is_followed_by_start: true },
            HookProtocol::Cursor => Compaction { is_certain: true, is_followed_by_start: false },
            // Gemini CLI sends this event before every request to its model.
            HookProtocol::Gemini => Compaction {
                is_certain: self.field("trigger") == Some("manual"),
                is_followed_by_start: false,
            },
        }
    }
}

fn all_hooks() -> impl Iterator<Item = (&'static str, &'static Hooks)> {
    HOSTS.iter().filter_map(|host| Some((host.name, host.hooks.as_ref()?)))
}

fn event_of_any_host(event_name: &str) -> Option<EventKind> {
    let mut events = all_hooks().flat_map(|(_, hooks)| hooks.events.all());
    events.find(|(_, name)| name.eq_ignore_ascii_case(event_name)).map(|(kind, _)| kind)
}

fn identify_host(
    json: &Value,
    event_name: &str,
    host_name: Option<&str>,
) -> Option<(&'static str, &'static Hooks)> {
    let speaking = |protocol| all_hooks().find(|(_, hooks)| hooks.protocol == protocol);
    // Cursor also runs hooks that were installed for Claude Code, so `--host` cannot be believed.
    if json.get("cursor_version").is_some() {
        return speaking(HookProtocol::Cursor);
    }
    let named =
        all_hooks().find(|(host, _)| host_name.is_some_and(|name| host.eq_ignore_ascii_case(name)));
    if named.is_some() {
        return named;
    }
    if json.get("timestamp").is_some() {
        return speaking(HookProtocol::Gemini);
    }
    let event_name = json["hook_event_name"].as_str().unwrap_or(event_name);
    let has_event =
        |(_, hooks): &(&str, &Hooks)| hooks.events.all().any(|(_, name)| name == event_name);
    all_hooks().find(has_event).or(speaking(HookProtocol::Claude))
}

fn lines_that_fit(text: &str) -> String {
    let mut kept = String::new();
    let mut num_tokens = 0;
    for line in text.split_inclusive('\n') {
        num_tokens += tokens::estimate(line);
        if kept.len() + line.len() > MAX_REPLY_BYTES || num_tokens > MAX_REPLY_TOKENS {
            break;
        }
        kept += line;
    }
    kept
}
