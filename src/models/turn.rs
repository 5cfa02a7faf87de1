//! Putting a model's reply together from the chunks of its stream.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::messages::{Reasoning, ToolCall};
use super::model::ServerError;
use super::thinking::{Progress, ThinkFilter};

const MAX_CALLS_IN_TURN: usize = 8;

pub struct Turn {
    /// The model's words, without its reasoning.
    pub text: String,
    pub reasoning: Reasoning,
    /// Unless the reply is complete, the last of these may lack some of its arguments.
    pub calls: Vec<ToolCall>,
    pub tokens: TokenCounts,
    pub ending: Ending,
}

/// Why a reply ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Complete,
    /// It took all the tokens that the request allowed.
    TokenLimit,
    /// The stream broke, or the server stopped the model.
    Interrupted,
}

/// Tokens as the server counts them.
#[derive(Clone, Copy, Default, Serialize)]
pub struct TokenCounts {
    pub read: u64,
    pub written: u64,
}

/// One line of a streamed reply, in either API.
#[derive(Deserialize)]
pub struct Chunk {
    pub error: Option<ServerError>,
    // Ollama's fields.
    message: Option<MessagePiece>,
    done: Option<bool>,
    done_reason: Option<String>,
    prompt_eval_count: Option<u64>,
    eval_count: Option<u64>,
    // OpenAI's fields.
    choices: Option<Vec<Choice>>,
    usage: Option<Usage>,
}

#[derive(Default, Deserialize)]
struct Choice {
    delta: Option<MessagePiece>,
    /// A server that does not stream sends this instead.
    message: Option<MessagePiece>,
    finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
struct Usage {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
}

#[derive(Deserialize)]
struct MessagePiece {
    content: Option<String>,
    tool_calls: Option<Vec<CallPiece>>,
    #[serde(flatten)]
    other_fields: Map<String, Value>,
}

/// OpenAI's API sends a call in several pieces, which share an index.
#[derive(Deserialize)]
struct CallPiece {
    index: Option<usize>,
    id: Option<String>,
    function: Option<FunctionPiece>,
    #[serde(flatten)]
    other_fields: Map<String, Value>,
}

#[derive(Default, Deserialize)]
struct FunctionPiece {
    name: Option<String>,
    /// A part of a JSON text from OpenAI's API, or the whole object from Ollama's.
    arguments: Option<Value>,
}

struct PartialCall {
    index: Option<usize>,
    call: ToolCall,
}

#[derive(Default)]
pub struct TurnBuilder {
    text: ThinkFilter,
    reasoning: Reasoning,
    calls: Vec<PartialCall>,
    tokens: TokenCounts,
    ending: Option<Ending>,
}

impl TokenCounts {
    pub fn add(&mut self, other: Self) {
        self.read = self.read.saturating_add(other.read);
        self.written = self.written.saturating_add(other.written);
    }
}

impl Ending {
    fn for_reason(reason: &str) -> Self {
        match reason {
            "length" | "model_length" => Self::TokenLimit,
            "content_filter" | "error" | "abort" | "insufficient_system_resource" => {
                Self::Interrupted
            }
            _ => Self::Complete,
        }
    }
}

impl TurnBuilder {
    pub fn add_chunk(&mut self, chunk: Chunk, on_progress: &mut dyn FnMut(Progress)) {
        let choice = chunk.choices.into_iter().flatten().next().unwrap_or_default();
        let reason = chunk.done_reason.or(choice.finish_reason);
        if let Some(reason) = reason.filter(|reason| !reason.is_empty()) {
            self.end(Ending::for_reason(&reason));
        } else if chunk.done == Some(true) {
            self.end(Ending::Complete);
        }
        let usage = chunk.usage.unwrap_or_default();
        if let Some(count) = chunk.prompt_eval_count.or(usage.prompt_tokens) {
            self.tokens.read = count;
        }
        if let Some(count) = chunk.eval_count.or(usage.completion_tokens) {
            self.tokens.written = count;
        }
        let Some(piece) = chunk.message.or(choice.delta).or(choice.message) else { return };
        self.reasoning.add_piece(piece.other_fields);
        if let Some(text) = piece.content {
            self.text.push(&text, on_progress);
        }
        for call_piece in piece.tool_calls.into_iter().flatten() {
            self.add_call_piece(call_piece);
        }
    }

    /// The first ending counts, since a stream is closed in the same way after any reply.
    pub fn end(&mut self, ending: Ending) {
        self.ending.get_or_insert(ending);
    }

    pub fn finish(self) -> Turn {
        let calls = self.calls.into_iter().map(|partial| partial.call);
        Turn {
            text: self.text.into_answer(),
            reasoning: self.reasoning,
            calls: calls.take(MAX_CALLS_IN_TURN).collect(),
            tokens: self.tokens,
            ending: self.ending.unwrap_or(Ending::Interrupted),
        }
    }

    fn add_call_piece(&mut self, piece: CallPiece) {
        let id = piece.id.filter(|id| !id.is_empty());
        let function = piece.function.unwrap_or_default();
        let name = function.name.unwrap_or_default();
        let position = match self.continued_call(piece.index, id.as_deref(), &name) {
            Some(position) => position,
            None => self.start_call(piece.index, id),
        };
        let call = &mut self.calls[position].call;
        call.reasoning.add_piece(piece.other_fields);
        // Some servers repeat the name in every piece.
        if call.name != name {
            call.name += &name;
        }
        match function.arguments {
            Some(Value::String(part)) => call.arguments += &part,
            Some(whole) => call.arguments += &whole.to_string(),
            None => {}
        }
    }

    /// The position of the call that a piece belongs to, unless the piece starts a new one. The
    /// index alone does not tell, since some servers give every call the same.
    fn continued_call(&self, index: Option<usize>, id: Option<&str>, name: &str) -> Option<usize> {
        let position = self.calls.iter().rposition(|partial| {
            let has_same_index = index.is_none() || index == partial.index;
            has_same_index && id.is_none_or(|id| id == partial.call.id)
        })?;
        if id.is_some() || name.is_empty() {
            return Some(position);
        }
        let arguments = &self.calls[position].call.arguments;
        let is_whole = index.is_none() || serde_json::from_str::<IgnoredAny>(arguments).is_ok();
        if is_whole { None } else { Some(position) }
    }

    fn start_call(&mut self, index: Option<usize>, id: Option<String>) -> usize {
        let position = self.calls.len();
        let id = id.unwrap_or_else(|| format!("call_{position}"));
        self.calls.push(PartialCall { index, call: ToolCall { id, ..ToolCall::default() } });
        position
    }
}
