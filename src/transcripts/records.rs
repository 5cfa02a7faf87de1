//! What one line of a transcript says. The line's shape shows which host wrote it.

use itertools::Itertools;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde_json::Value;

use super::requests::{inside_tag, typed_part};
use super::todos::TodoChange;

/// How Claude Code's result of `TaskCreate` begins. The new item's id comes next.
pub const CREATED_TASK_OPENING: &str = "Task #";
/// How a script of Codex's calls the tool for plans.
pub const SCRIPTED_PLAN_CALL: &str = "tools.update_plan(";
/// Gemini CLI appends this part to a prompt, and then the files that the prompt names.
const GEMINI_FILES_HEADING: &str = "--- Content from referenced files ---";
/// Codex's editor extension puts the open files first, and the prompt under a heading.
const CODEX_EDITOR_OPENINGS: [&str; 2] = ["# Context from my IDE", "# Files mentioned by the user"];
const CODEX_REQUEST_HEADING: &str = "\n## My request";
/// A plan has two levels. The limit keeps the parser from recursing without end.
const MAX_PLAN_DEPTH: usize = 8;

pub enum Event {
    Message(Message),
    Todo(TodoChange),
    /// The user took back the message with this id, and all that followed.
    RewindTo(String),
    /// The user took back this many of the last messages, and all that followed.
    RewindBy(usize),
}

/// Something that the user typed.
pub struct Message {
    /// The message's place in the conversation. A later message with the same id replaces it.
    pub id: Option<String>,
    pub text: String,
}

pub fn events_in(record: &Value) -> Vec<Event> {
    if let Some(id) = record["$rewindTo"].as_str() {
        return vec![Event::RewindTo(id.to_owned())];
    }
    if record["payload"].is_object() {
        return Vec::from_iter(codex_event(&record["payload"]));
    }
    if record["data"].is_object() {
        return Vec::from_iter(copilot_event(record));
    }
    if record["message"].is_object() || record["attachment"].is_object() {
        return claude_or_cursor_events(record);
    }
    gemini_events(record)
}

fn claude_or_cursor_events(record: &Value) -> Vec<Event> {
    // A side chain is a subagent's conversation. Records of other types may repeat old messages.
    let is_message = matches!(record["type"].as_str(), None | Some("user" | "assistant"));
    let attachment = &record["attachment"];
    if record["isSidechain"] == true || (!is_message && attachment.is_null()) {
        return Vec::new();
    }
    let content = &record["message"]["content"];
    let mut events = Vec::new();
    for block in elements(content) {
        events.extend(claude_todo_change(block).map(Event::Todo));
    }
    if record["role"] == "user" {
        let texts = texts_in(content).map(|text| inside_tag(text, "user_query").unwrap_or(text));
        events.extend(message(None, texts));
    } else if record["type"] == "user" && is_from_person(record) {
        // A prompt that the user goes back to and edits gets the same parent.
        let parent = record["parentUuid"].as_str();
        match texts_in(content).find_map(custom_command) {
            Some(command) => events.extend(message(parent, [command.as_str()])),
            None => events.extend(message(parent, texts_in(content))),
        }
    } else if attachment["type"] == "queued_command" && is_from_person(attachment) {
        // The user typed this while the agent was working.
        events.extend(message(None, texts_in(&attachment["prompt"])));
    }
    events
}

/// Claude Code also records summaries, notices and other agents' messages as the user's.
fn is_from_person(record: &Value) -> bool {
    let is_generated = record["isMeta"] == true || record["isCompactSummary"] == true;
    !is_generated && record["origin"]["kind"].as_str().is_none_or(|kind| kind == "human")
}

/// A command that gives the agent a task, as the user typed it. The record of one that only works
/// the host, such as `/model`, begins with its name instead.
fn custom_command(text: &str) -> Option<String> {
    if !text.starts_with("<command-message>") {
        return None;
    }
    let name = inside_tag(text, "command-name")?;
    let arguments = inside_tag(text, "command-args").unwrap_or("");
    Some(format!("{name} {arguments}"))
}

fn claude_todo_change(block: &Value) -> Option<TodoChange> {
    if block["type"] == "tool_use" {
        let call_id = block["id"].as_str().unwrap_or("");
        return TodoChange::of_call(block["name"].as_str()?, call_id, &block["input"]);
    }
    let call_id = block["tool_use_id"].as_str()?.to_owned();
    let result = texts_in(&block["content"]).next()?;
    let (id, _) = result.strip_prefix(CREATED_TASK_OPENING)?.split_once(" created")?;
    Some(TodoChange::Created { call_id, id: id.to_owned() })
}

fn codex_event(payload: &Value) -> Option<Event> {
    match payload["type"].as_str()? {
        "message" if payload["role"] == "user" => {
            message(None, texts_in(&payload["content"]).map(without_editor_context))
        }
        "function_call" => todo_event(&payload["name"], &payload["arguments"]),
        "custom_tool_call" if payload["name"] == "exec" => {
            let arguments = scripted_plan(payload["input"].as_str()?)?;
            TodoChange::of_call("update_plan", "", &arguments).map(Event::Todo)
        }
        "thread_rolled_back" => {
            Some(Event::RewindBy(payload["num_turns"].as_u64()?.try_into().ok()?))
        }
        _ => None,
    }
}

fn without_editor_context(text: &str) -> &str {
    if !CODEX_EDITOR_OPENINGS.iter().any(|opening| text.trim_start().starts_with(opening)) {
        return text;
    }
    let request =
        text.rsplit_once(CODEX_REQUEST_HEADING).and_then(|(_, rest)| rest.split_once(':'));
    request.map_or("", |(_, request)| request)
}

/// The argument of a script's last call of the tool for plans, if it is written as a literal.
fn scripted_plan(script: &str) -> Option<Value> {
    let (_, rest) = script.rsplit_once(SCRIPTED_PLAN_CALL)?;
    let mut scanner = Scanner::new(rest, &ScannerOptions::default());
    let mut depth = 0_usize;
    while depth <= MAX_PLAN_DEPTH {
        match scanner.scan().ok()?? {
            Token::OpenBrace | Token::OpenBracket => depth += 1,
            Token::CloseBrace | Token::CloseBracket => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if depth == 0 {
            let literal = rest.get(..scanner.token_end())?;
            return jsonc_parser::parse_to_serde_value(literal, &Default::default()).ok();
        }
    }
    None
}

fn gemini_events(record: &Value) -> Vec<Event> {
    if record["type"] == "user" {
        // Where a command or a file was expanded, `displayContent` has what was typed.
        let typed = &record["displayContent"];
        let content = if typed.is_null() { &record["content"] } else { typed };
        let texts = texts_in(content).take_while(|text| text.trim() != GEMINI_FILES_HEADING);
        let texts = texts.filter(|text| !text.contains("<state_snapshot>"));
        return Vec::from_iter(message(record["id"].as_str(), texts));
    }
    let calls = elements(&record["toolCalls"]).filter(|call| call["status"] != "error");
    calls.filter_map(|call| todo_event(&call["name"], &call["args"])).collect()
}

/// Copilot writes the same records on the command line and in VS Code.
fn copilot_event(record: &Value) -> Option<Event> {
    let data = &record["data"];
    let is_subagents = !record["agentId"].is_null() || !data["parentToolCallId"].is_null();
    if is_subagents {
        return None;
    }
    match record["type"].as_str()? {
        "user.message" if data["source"].as_str().is_none_or(|source| source == "user") => {
            message(None, texts_in(&data["content"]))
        }
        "tool.execution_start" => todo_event(&data["toolName"], &data["arguments"]),
        _ => None,
    }
}

/// The arguments are JSON, or a string that holds it.
fn todo_event(tool: &Value, arguments: &Value) -> Option<Event> {
    let tool = tool.as_str()?;
    let change = match arguments {
        Value::String(json) => TodoChange::of_call(tool, "", &serde_json::from_str(json).ok()?),
        _ => TodoChange::of_call(tool, "", arguments),
    };
    change.map(Event::Todo)
}

/// Returns `None` if the user typed none of the texts.
fn message<'t>(id: Option<&str>, texts: impl IntoIterator<Item = &'t str>) -> Option<Event> {
    let text = texts.into_iter().map(typed_part).filter(|text| !text.is_empty()).join("\n");
    if text.is_empty() {
        return None;
    }
    Some(Event::Message(Message { id: id.map(str::to_owned), text }))
}

/// The texts of a message's content, which is a string or a list of parts.
fn texts_in(content: &Value) -> impl Iterator<Item = &str> {
    let parts = elements(content).filter_map(|part| part["text"].as_str());
    content.as_str().into_iter().chain(parts)
}

fn elements(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
