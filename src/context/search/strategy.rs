//! Having a chat model add words to a query.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::{Error, Kind, Result};
use crate::index::Index;
use crate::models::{ChatRequest, Ending, Message, Model, Role};
use crate::text::clip;

const MAX_ADDITION_BYTES: usize = 500;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    /// The model imagines the code that answers the query (hypothetical document embeddings).
    Hyde,
    /// The model lists related words.
    Expand,
}

impl Strategy {
    fn prompt(self) -> &'static str {
        match self {
            Self::Hyde => {
                "Write a few lines of source code, with a one-line comment, that a repository \
                 would have if it answered this. Write nothing else."
            }
            Self::Expand => {
                "List up to ten identifiers and technical words that source code about this \
                 would have. Write nothing else."
            }
        }
    }
}

/// The query with the model's words on a line after it. If the model fails, a notice says so, and
/// the query stays as it is.
pub fn expand_query(
    index: Index,
    text: &str,
    strategy: Strategy,
    notices: &mut Vec<String>,
) -> String {
    match ask_model(index, text, strategy) {
        Ok(addition) => format!("{text}\n{addition}"),
        Err(error) => {
            let cause = error.message_and_hint();
            notices.push(format!("the search used only your own words (BM25): {cause}"));
            text.to_owned()
        }
    }
}

fn ask_model(index: Index, text: &str, strategy: Strategy) -> Result<String> {
    let model = Model::for_chat(&index.repo.settings, None)
        .ok_or_else(|| Error::new(Kind::Config, "no model is set").with_hint("set LOOM_MODEL"))?;
    let messages = [Message::new(Role::System, strategy.prompt()), Message::new(Role::User, text)];
    let request =
        ChatRequest { messages: &messages, tools: &[], max_reply_tokens: model.reply_tokens() };
    let turn = model.chat(&request, &mut |_| {})?;
    // What there is of a cut reply may be reasoning whose closing tag never came.
    if turn.ending != Ending::Complete {
        let error = Error::new(Kind::Network, "the model's reply was cut off");
        return Err(error.with_hint("raise the setting context_tokens, or try another model"));
    }
    let reply = turn.text;
    if reply.trim().is_empty() {
        let error = Error::new(Kind::Network, "the model's reply was empty");
        return Err(error.with_hint("try another model"));
    }
    Ok(clip(reply.trim(), MAX_ADDITION_BYTES))
}
