//! What each host sends to a hook, and what it takes back.
//!
//! Hosts add and change fields freely, so the JSON is read field by field, and whatever is missing
//! or of another type counts as absent.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::sender::{self, Protocol, Sender};
use super::tool_use;
use crate::guidance::{Compaction, HookCall, HookEvent};
use crate::hosts::EventKind;
use crate::memory::sessions;
use crate::repo::FileTime;
use crate::text::tokens;

/// Claude Code and Cursor take 10,000 characters, and Codex about 2,500 tokens.
const MAX_REPLY_BYTES: usize = 9500;
const MAX_REPLY_TOKENS: usize = 2250;
/// A transcript grows by at least this much between two real compactions.
const TRANSCRIPT_STEP_BYTES: u64 = 256 << 10;
/// Hosts name the folder in which the session began, which the agent may have left since.
const PROJECT_FOLDER_VARIABLES: [&str; 2] = ["CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR"];

pub struct Payload {
    json: Value,
    sender: Sender,
    pub event: EventKind,
}

impl Payload {
    /// Returns `None` if the event is unknown, or the JSON is not an object.
    pub fn new(event_name: &str, host_name: Option<&str>, json: Value) -> Option<Self> {
        if !json.is_object() {
            return None;
        }
        let event = sender::event_named(event_name)?;
        let sender = sender::identify(&json, event_name, host_name)?;
        Some(Self { json, sender, event })
    }

    /// The folder that the agent works in. A user's own Cursor hooks are not started there.
    pub fn folder(&self) -> Option<&str> {
        let folders = [self.field("cwd"), self.json["workspace_roots"][0].as_str()];
        folders.into_iter().flatten().find(|folder| !folder.is_empty())
    }

    /// The folders that the host has open.
    pub fn roots(&self) -> Vec<PathBuf> {
        let listed = self.json["workspace_roots"].as_array().into_iter().flatten();
        let mut roots: Vec<PathBuf> = listed.filter_map(Value::as_str).map(PathBuf::from).collect();
        roots.extend(
            PROJECT_FOLDER_VARIABLES.iter().filter_map(std::env::var_os).map(PathBuf::from),
        );
        roots
    }

    /// Returns `None` if there is nothing to respond to, as after a tool that touches no file.
    pub fn call(&self) -> Option<HookCall> {
        let event = match self.event {
            EventKind::Start => HookEvent::Start {
                is_first: !matches!(self.field("source"), Some("compact" | "resume")),
            },
            EventKind::Prompt => HookEvent::Prompt(self.prompt().to_owned()),
            EventKind::Compact => HookEvent::Compaction(self.compaction()),
            EventKind::Tool => self.tool_event()?,
            EventKind::Stop if self.may_hold_back() => HookEvent::TurnEnd,
            EventKind::Stop => return None,
        };
        // Copilot CLI gives a subagent a session of its own, and names the user's as its parent.
        let session_fields = ["parent_agent_id", "session_id", "conversation_id", "sessionId"];
        let session = session_fields.iter().find_map(|name| self.field(name)).unwrap_or("hook");
        let transcript = self.field("transcript_path").map(PathBuf::from);
        let metadata = transcript.as_ref().and_then(|path| path.metadata().ok());
        Some(HookCall {
            event,
            session: sessions::normalise_id(session),
            host: self.sender.name,
            subagent: self.field("agent_id").map(sessions::normalise_id),
            transcript,
            conversation_size: metadata.map(|file| file.len() / TRANSCRIPT_STEP_BYTES),
            time: FileTime::now(),
            turn_start: None,
        })
    }

    /// What to print so that the host adds `text` to the agent's context. It is empty if `text` is.
    pub fn reply(&self, text: &str) -> String {
        let text = lines_that_fit(text);
        if text.is_empty() {
            return text;
        }
        let reply = match self.event {
            EventKind::Stop => self.reply_that_holds_back(&text),
            _ => self.reply_with_context(&text),
        };
        format!("{reply}\n")
    }

    fn reply_with_context(&self, text: &str) -> Value {
        let specific = json!({ "hookEventName": self.event_name(), "additionalContext": text });
        match self.sender.protocol {
            Protocol::Claude | Protocol::Gemini => json!({ "hookSpecificOutput": specific }),
            // Copilot CLI reads the first, and VS Code the second.
            Protocol::Copilot => {
                json!({ "additionalContext": text, "hookSpecificOutput": specific })
            }
            Protocol::Cursor if self.event == EventKind::Prompt => {
                json!({ "continue": true, "additional_context": text })
            }
            Protocol::Cursor => json!({ "additional_context": text }),
        }
    }

    fn reply_that_holds_back(&self, text: &str) -> Value {
        match self.sender.protocol {
            Protocol::Claude | Protocol::Gemini => json!({ "decision": "block", "reason": text }),
            // VS Code looks for the decision in the inner object, unless a subagent is stopping.
            Protocol::Copilot => json!({
                "decision": "block",
                "reason": text,
                "hookSpecificOutput": {
                    "hookEventName": self.event_name(),
                    "decision": "block",
                    "reason": text,
                },
            }),
            Protocol::Cursor => json!({ "followup_message": text }),
        }
    }

    /// The host's name for this event. It refuses a reply that names another.
    fn event_name(&self) -> Option<&'static str> {
        let names = self.sender.events.names_of(self.event);
        let sent = names.iter().find(|name| self.field("hook_event_name") == Some(name));
        sent.or(names.first()).copied()
    }

    fn tool_event(&self) -> Option<HookEvent> {
        let event = tool_use::event(self.field("tool_name")?, &self.json["tool_input"])?;
        // Of the tools that fail, only a command may have done something first.
        let has_failed = self.json["error"].is_string();
        if has_failed && !matches!(event, HookEvent::Ran(_)) { None } else { Some(event) }
    }

    /// An agent that a hook has just held back must be let go, or it could loop. So must one that
    /// the user has interrupted.
    fn may_hold_back(&self) -> bool {
        let was_held_back =
            self.json["stop_hook_active"] == true || self.json["loop_count"].as_u64() > Some(0);
        let was_interrupted = matches!(self.field("status"), Some("aborted" | "error"));
        // Copilot CLI sends `Stop` for a subagent too, but heeds only the reply to `SubagentStop`.
        let is_reply_ignored = self.field("parent_agent_id").is_some()
            && self.field("hook_event_name") == Some("Stop");
        !was_held_back && !was_interrupted && !is_reply_ignored
    }

    fn field(&self, name: &str) -> Option<&str> {
        self.json[name].as_str()
    }

    /// The user's own words. Gemini CLI puts what hooks have said in front of them.
    fn prompt(&self) -> &str {
        let prompt = self.field("prompt").unwrap_or("");
        prompt.rsplit_once("</hook_context>").map_or(prompt, |(_, words)| words).trim()
    }

    fn compaction(&self) -> Compaction {
        match self.sender.protocol {
            Protocol::Claude => Compaction { is_certain: true, is_followed_by_start: true },
            Protocol::Copilot | Protocol::Cursor => {
                Compaction { is_certain: true, is_followed_by_start: false }
            }
            // Gemini CLI sends this event before every request to its model.
            Protocol::Gemini => Compaction {
                is_certain: self.field("trigger") == Some("manual"),
                is_followed_by_start: false,
            },
        }
    }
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
