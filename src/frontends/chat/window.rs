//! Keeping a conversation within the model's context window.

use crate::models::{Message, Role};
use crate::text::tokens;

const LEFT_OUT: &str = "\n… the rest was left out\n";
/// What a message costs apart from its text.
const OVERHEAD_TOKENS: usize = 8;
/// The position of the oldest question, which follows the system prompt.
const FIRST_QUESTION: usize = 1;

pub fn shorten(text: &str, max_tokens: usize) -> String {
    let num_tokens = tokens::estimate(text);
    if num_tokens <= max_tokens {
        return text.to_owned();
    }
    let end = text.floor_char_boundary(text.len() * max_tokens / num_tokens);
    format!("{}{LEFT_OUT}", &text[..end])
}

/// Drops the oldest questions with their answers, and then the current question's oldest tool
/// results. The system prompt, the current question and the last message always stay.
pub fn fit(messages: &mut Vec<Message>, max_tokens: usize) {
    while estimate_tokens(messages) > max_tokens {
        if !drop_oldest_question(messages) && !drop_oldest_tool_result(messages) {
            return;
        }
    }
}

pub fn estimate_tokens(messages: &[Message]) -> usize {
    messages.iter().map(cost).sum()
}

fn cost(message: &Message) -> usize {
    let calls: usize = message.calls.iter().map(|call| tokens::estimate(&call.arguments)).sum();
    OVERHEAD_TOKENS + tokens::estimate(&message.text) + message.reasoning.estimate_tokens() + calls
}

/// Returns false if there is only one question.
fn drop_oldest_question(messages: &mut Vec<Message>) -> bool {
    let mut later = FIRST_QUESTION + 1..messages.len();
    let Some(second_question) = later.find(|&at| messages[at].role == Role::User) else {
        return false;
    };
    messages.drain(FIRST_QUESTION..second_question);
    true
}

/// Returns false if there is none left to drop.
fn drop_oldest_tool_result(messages: &mut [Message]) -> bool {
    let Some((_last, earlier)) = messages.split_last_mut() else { return false };
    let is_kept_result =
        |message: &&mut Message| message.role == Role::Tool && message.text != LEFT_OUT;
    let Some(result) = earlier.iter_mut().find(is_kept_result) else { return false };
    result.text = LEFT_OUT.to_owned();
    true
}
