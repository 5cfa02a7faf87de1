//! One streamed turn of a chat model.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use super::messages::{Message, ToolDefinition};
use super::model::{Api, Model};
use super::thinking::Progress;
use super::turn::{Chunk, Ending, Turn, TurnBuilder};
use crate::error::{Error, Result};

/// What Ollama, llama.cpp and vLLM say when a model cannot call tools. None has a code for it.
const REFUSALS_OF_TOOLS: [&str; 3] = ["support tools", "tools param", "tool choice"];

pub struct ChatRequest<'a> {
    pub messages: &'a [Message],
    pub tools: &'a [ToolDefinition],
    /// The limit covers the model's reasoning too.
    pub max_reply_tokens: usize,
}

impl Model {
    /// The part of the context window that is kept free for a reply.
    pub fn reply_tokens(&self) -> usize {
        self.context_tokens / 4
    }

    /// Asks for the next message. `on_progress` gets its text piece by piece.
    pub fn chat(
        &self,
        request: &ChatRequest,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Result<Turn> {
        let path = match self.api {
            Api::Ollama => "/api/chat",
            Api::OpenAi => "/chat/completions",
        };
        let reply = self.post(path, &self.chat_body(request))?;
        let mut turn = TurnBuilder::default();
        for line in BufReader::new(reply.reader()).lines().map_while(Result::ok) {
            let data = line.strip_prefix("data:").unwrap_or(&line).trim();
            if data == "[DONE]" {
                turn.end(Ending::Complete);
            }
            // Blank lines and comments keep a stream of server-sent events alive.
            let Ok(chunk) = serde_json::from_str::<Chunk>(data) else { continue };
            if let Some(error) = &chunk.error {
                return Err(self.error(self.describe(error), "ask again, or try another model"));
            }
            turn.add_chunk(chunk, on_progress);
        }
        Ok(turn.finish())
    }

    /// Whether an error of [`Model::chat`] means that the model cannot call tools.
    pub fn is_refusal_of_tools(error: &Error) -> bool {
        REFUSALS_OF_TOOLS.iter().any(|words| error.message().contains(words))
    }

    fn chat_body(&self, request: &ChatRequest) -> Value {
        let ChatRequest { messages, tools, max_reply_tokens } = *request;
        let messages: Value = messages.iter().map(|message| message.to_json(self.api)).collect();
        let mut body = match self.api {
            Api::Ollama => json!({
                "model": self.name,
                "messages": messages,
                "stream": true,
                "options": { "num_ctx": self.context_tokens, "num_predict": max_reply_tokens },
            }),
            Api::OpenAi => json!({
                "model": self.name,
                "messages": messages,
                "stream": true,
                "stream_options": { "include_usage": true },
                "max_completion_tokens": max_reply_tokens,
            }),
        };
        if !tools.is_empty() {
            body["tools"] = tools.iter().map(ToolDefinition::to_json).collect();
        }
        body
    }
}
