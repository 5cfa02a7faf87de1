//! What is sent to a chat model, and how each API spells it.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::model::Api;
use crate::text::tokens;

/// The fields in which servers send reasoning, or a signature that stands for it.
const REASONING_FIELDS: [&str; 5] =
    ["reasoning_content", "reasoning", "reasoning_details", "thinking", "extra_content"];

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    System,
    User,
    Assistant,
    Tool,
}

#[derive(Clone)]
pub struct Message {
    pub role: Role,
    pub text: String,
    /// The calls that the assistant makes, or the one call that a tool answers.
    pub calls: Vec<ToolCall>,
    pub reasoning: Reasoning,
}

#[derive(Clone, Default)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// A JSON object, unless the model made a mistake.
    pub arguments: String,
    pub reasoning: Reasoning,
}

/// What a server has attached to a message or a call. It goes back unchanged, since DeepSeek and
/// Gemini refuse a conversation that lacks it.
#[derive(Clone, Default)]
pub struct Reasoning(Map<String, Value>);

/// A tool that the model may call.
#[derive(Serialize)]
pub struct ToolDefinition {
    pub name: &'static str,
    pub description: String,
    /// The JSON Schema of its arguments.
    pub parameters: Map<String, Value>,
}

impl Message {
    pub fn new(role: Role, text: impl Into<String>) -> Self {
        Self { role, text: text.into(), calls: Vec::new(), reasoning: Reasoning::default() }
    }

    pub(super) fn to_json(&self, api: Api) -> Value {
        let mut json = json!({ "role": self.role, "content": self.text });
        match (self.role, self.calls.first(), api) {
            (_, None, _) => {}
            (Role::Tool, Some(call), Api::Ollama) => json["tool_name"] = call.name.as_str().into(),
            (Role::Tool, Some(call), Api::OpenAi) => json["tool_call_id"] = call.id.as_str().into(),
            _ => json["tool_calls"] = self.calls.iter().map(|call| call.to_json(api)).collect(),
        }
        self.reasoning.attach_to(&mut json);
        json
    }
}

impl ToolCall {
    fn to_json(&self, api: Api) -> Value {
        // A server refuses a conversation that contains broken arguments.
        let object = Value::Object(serde_json::from_str(&self.arguments).unwrap_or_default());
        let arguments = match api {
            Api::Ollama => object,
            Api::OpenAi => object.to_string().into(),
        };
        let mut json = json!({
            "id": self.id,
            "type": "function",
            "function": { "name": self.name, "arguments": arguments },
        });
        self.reasoning.attach_to(&mut json);
        json
    }
}

impl Reasoning {
    /// Only text counts, since a signature's size says nothing about what it stands for.
    pub fn estimate_tokens(&self) -> usize {
        self.0.values().filter_map(Value::as_str).map(tokens::estimate).sum()
    }

    /// Takes the reasoning from the fields of one piece of a stream.
    pub(super) fn add_piece(&mut self, fields: Map<String, Value>) {
        for (name, piece) in fields {
            if piece.is_null() || !REASONING_FIELDS.contains(&name.as_str()) {
                continue;
            }
            match (self.0.entry(name).or_insert(Value::Null), piece) {
                (Value::String(text), Value::String(more)) => *text += &more,
                (Value::Array(items), Value::Array(more)) => items.extend(more),
                (value, piece) => *value = piece,
            }
        }
    }

    fn attach_to(&self, object: &mut Value) {
        for (name, value) in &self.0 {
            object[name] = value.clone();
        }
    }
}

impl ToolDefinition {
    pub fn estimate_tokens(&self) -> usize {
        tokens::estimate(&self.to_json().to_string())
    }

    pub(super) fn to_json(&self) -> Value {
        json!({ "type": "function", "function": self })
    }
}
