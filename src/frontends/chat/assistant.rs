//! Getting one usable reply from a model, whose first attempt may be empty or cut off.

use std::io::{self, IsTerminal};

use super::window;
use crate::error::{Error, Kind, Result};
use crate::frontends::tools;
use crate::models::{
    ChatRequest, Ending, Message, Model, Progress, Role, TokenCounts, ToolDefinition, Turn,
};
use crate::text::tokens;

const ANSWER_NOW_PROMPT: &str = "Answer now, in words, from what you have seen.";
const END_OF_REASONING_NOTE: &str = "the model has finished reasoning, and its answer starts here";
/// How often a reply that is empty or interrupted is asked for again.
const MAX_RETRIES: usize = 2;

/// What there is to show while an answer is being worked out.
pub enum Event<'a> {
    /// The next piece of the model's text.
    Text(&'a str),
    Note(String),
}

/// A model, with the tools that it may call.
pub struct Assistant {
    pub model: Model,
    /// This is emptied if the model turns out to take no tools.
    pub tools: Vec<ToolDefinition>,
    /// Text that is shown as it arrives may turn out to be reasoning, or be cut off. A person can
    /// be told so afterwards, but a file or a program must get only the answer.
    shows_text_early: bool,
}

/// What may differ between the attempts at one reply.
#[derive(Clone, Copy)]
struct Attempt {
    may_call_tools: bool,
    /// The reply may take more than its usual share of the window, if there is room.
    has_raised_limit: bool,
}

impl Assistant {
    /// The model is offered only the tools that read.
    pub fn new(model: Model) -> Result<Self> {
        let mut definitions = Vec::new();
        for tool in tools::all()? {
            if tool.is_read_only {
                definitions.push(ToolDefinition {
                    name: tool.name,
                    description: tool.description,
                    parameters: tool.schema.into_json(),
                });
            }
        }
        Ok(Self { model, tools: definitions, shows_text_early: io::stdout().is_terminal() })
    }

    /// Returns a complete reply that says something, or else an answer in words that reached the
    /// limit of tokens twice. Its token counts include the failed attempts.
    pub fn next_turn(
        &mut self,
        messages: &mut Vec<Message>,
        may_call_tools: bool,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Turn> {
        let mut attempt = Attempt { may_call_tools, has_raised_limit: false };
        let mut tokens = TokenCounts::default();
        let mut num_failures = 0;
        loop {
            let turn = self.request_with_or_without_tools(messages, attempt, on_event)?;
            tokens.add(turn.tokens);
            let has_text = !turn.text.trim().is_empty();
            let has_calls = !turn.calls.is_empty();
            let problem = match turn.ending {
                Ending::Complete if has_text || has_calls => None,
                Ending::Complete => {
                    // Ollama drops the call of a made-up tool, and would do so again.
                    attempt.may_call_tools = false;
                    Some("was empty")
                }
                Ending::Interrupted => Some("was cut off"),
                Ending::TokenLimit if !attempt.has_raised_limit => {
                    attempt.has_raised_limit = true;
                    Some("reached its limit of tokens")
                }
                Ending::TokenLimit if has_text && !has_calls => None,
                Ending::TokenLimit => return Err(self.out_of_tokens()),
            };
            let Some(problem) = problem else {
                if !self.shows_text_early {
                    on_event(Event::Text(&turn.text));
                }
                return Ok(Turn { tokens, ..turn });
            };
            if turn.ending != Ending::TokenLimit {
                num_failures += 1;
            }
            if num_failures > MAX_RETRIES {
                let name = &self.model.name;
                let message = format!("the reply of {name} {problem} {num_failures} times");
                return Err(Error::new(Kind::Network, message)
                    .with_hint("see the server's log, or try another model"));
            }
            on_event(Event::Note(format!("the reply {problem}; asking again")));
        }
    }

    fn out_of_tokens(&self) -> Error {
        let message = format!("{} reached its limit of tokens before it answered", self.model.name);
        Error::new(Kind::Limit, message)
            .with_hint("raise the setting context_tokens, or use a model that reasons less")
    }

    fn request_with_or_without_tools(
        &mut self,
        messages: &mut Vec<Message>,
        attempt: Attempt,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Turn> {
        let offers_tools = attempt.may_call_tools && !self.tools.is_empty();
        match self.request(messages, attempt, on_event) {
            Err(error) if offers_tools && Model::is_refusal_of_tools(&error) => {
                let name = &self.model.name;
                let note = format!("{name} takes no tools, so it answers from the brief alone");
                on_event(Event::Note(note));
                self.tools.clear();
                self.request(messages, attempt, on_event)
            }
            result => result,
        }
    }

    fn request(
        &self,
        messages: &mut Vec<Message>,
        attempt: Attempt,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Turn> {
        let tools = if attempt.may_call_tools { self.tools.as_slice() } else { &[] };
        let tool_tokens: usize = tools.iter().map(ToolDefinition::estimate_tokens).sum();
        let room = self.model.context_tokens.saturating_sub(tool_tokens);
        let mut max_reply_tokens = self.model.reply_tokens();
        window::fit(messages, tokens::usable_budget(room.saturating_sub(max_reply_tokens)));

        let mut messages = messages.clone();
        if !attempt.may_call_tools {
            messages.push(Message::new(Role::User, ANSWER_NOW_PROMPT));
        }
        if attempt.has_raised_limit {
            let prompt_tokens = window::estimate_tokens(&messages);
            let free_tokens = tokens::usable_budget(room).saturating_sub(prompt_tokens);
            max_reply_tokens = free_tokens.clamp(max_reply_tokens, 2 * max_reply_tokens);
        }

        let request = ChatRequest { messages: &messages, tools, max_reply_tokens };
        let mut turn = self.model.chat(&request, &mut |progress| match progress {
            _ if !self.shows_text_early => {}
            Progress::Text(text) => on_event(Event::Text(text)),
            Progress::Restart => on_event(Event::Note(END_OF_REASONING_NOTE.to_owned())),
        })?;
        if tools.is_empty() {
            turn.calls.clear();
        }
        Ok(turn)
    }
}
