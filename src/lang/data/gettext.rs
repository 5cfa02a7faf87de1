//! gettext's catalogues, whose keys are the messages in their source language.

use super::document::{Document, Scalar};
use super::lines::numbered_lines;

pub fn parse(text: &str) -> Document {
    let mut messages: Vec<Scalar> = Vec::new();
    let mut is_in_message = false;
    for line in numbered_lines(text) {
        let trimmed = line.text.trim();
        if let Some(first_part) = trimmed.strip_prefix("msgid ").and_then(inside_quotes) {
            messages.push(Scalar { text: unescaped(first_part), ..line.scalar(first_part) });
            is_in_message = true;
        } else if is_in_message
            && let Some(further_part) = inside_quotes(trimmed)
            && let Some(message) = messages.last_mut()
        {
            message.text.push_str(&unescaped(further_part));
        } else {
            is_in_message = false;
        }
    }
    // The empty message is the catalogue's header.
    Document::of_keys(messages.into_iter().filter(|message| !message.text.is_empty()))
}

fn inside_quotes(text: &str) -> Option<&str> {
    text.trim().strip_prefix('"')?.strip_suffix('"')
}

/// The escapes that messages use are the same as JSON's.
fn unescaped(text: &str) -> String {
    serde_json::from_str(&format!("\"{text}\"")).unwrap_or_else(|_| text.to_owned())
}
