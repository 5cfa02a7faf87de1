//! Reading code as text, where the facts do not say enough.

use itertools::Itertools;

use crate::lang::{Region, Spans};
use crate::text::words::{Phrases, parts, words};

/// The text with spaces in place of its comments. Every line keeps its number.
pub fn without_comments(path: &str, text: &str) -> String {
    let spans = Spans::of(path, text);
    let blank_if_comment = |(offset, character)| match spans.around(offset) {
        Some((_, Region::Comment)) if character != '\n' => ' ',
        _ => character,
    };
    text.char_indices().map(blank_if_comment).collect()
}

/// The words of a name or a path, with camel case taken apart.
pub fn phrases_of(name: &str) -> Phrases {
    Phrases::of(&words(name).flat_map(parts).join(" "))
}

/// The arguments of a call, given the text after its opening parenthesis.
pub fn arguments_of(text: &str) -> Vec<&str> {
    let mut arguments = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    let mut open_quote = None;
    let mut characters = text.char_indices();
    while let Some((offset, character)) = characters.next() {
        match (open_quote, character) {
            (Some(_), '\\') => _ = characters.next(),
            (Some(quote), _) if quote == character => open_quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => open_quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') if depth > 0 => depth -= 1,
            (None, ',' | ')') if depth == 0 => {
                arguments.push(text[start..offset].trim());
                start = offset + 1;
                if character == ')' {
                    break;
                }
            }
            (None, _) => {}
        }
    }
    arguments.retain(|argument| !argument.is_empty());
    arguments
}
