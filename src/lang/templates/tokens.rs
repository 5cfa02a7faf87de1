//! Splits the code between a template's delimiters into tokens.

use std::ops::Range;

/// The rest of one piece of code is left unread after this many tokens.
const MAX_TOKENS: usize = 2000;
const LONG_OPERATORS: [&str; 7] = ["==", "!=", "<=", ">=", ":=", "**", "//"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    String,
    Punctuation,
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub kind: TokenKind,
    /// A slice of the file's text. That of a string has no quotes.
    pub text: &'t str,
    /// Where the token starts in the file.
    pub offset: usize,
    /// Whether white space comes before it, which is all that separates some arguments.
    pub is_spaced: bool,
}

impl Token<'_> {
    /// Whether it is this keyword or operator, and not a string that reads the same.
    pub fn is(&self, text: &str) -> bool {
        self.kind != TokenKind::String && self.text == text
    }
}

/// The tokens of one piece of code, and how many of them have been taken.
pub struct Tokens<'t> {
    tokens: Vec<Token<'t>>,
    position: usize,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str, range: Range<usize>) -> Self {
        let mut tokens = Vec::new();
        let mut rest = &text[range.clone()];
        while tokens.len() < MAX_TOKENS {
            let trimmed = rest.trim_start();
            let Some((kind, token_text, length)) = first_token(trimmed) else { break };
            let offset = range.end - trimmed.len();
            tokens.push(Token {
                kind,
                text: token_text,
                offset,
                is_spaced: trimmed.len() < rest.len(),
            });
            rest = &trimmed[length..];
        }
        Self { tokens, position: 0 }
    }

    pub fn peek(&self) -> Option<Token<'t>> {
        self.peek_after(0)
    }

    /// The token that follows the next `skipped` ones.
    pub fn peek_after(&self, skipped: usize) -> Option<Token<'t>> {
        self.tokens.get(self.position + skipped).copied()
    }

    pub fn take(&mut self) -> Option<Token<'t>> {
        self.take_if(|_| true)
    }

    pub fn take_if(&mut self, is_wanted: impl FnOnce(&Token) -> bool) -> Option<Token<'t>> {
        let token = self.peek().filter(is_wanted)?;
        self.position += 1;
        Some(token)
    }

    pub fn take_kind(&mut self, kind: TokenKind) -> Option<Token<'t>> {
        self.take_if(|token| token.kind == kind)
    }

    /// Takes this keyword or operator if it comes next.
    pub fn skip(&mut self, text: &str) -> bool {
        self.take_if(|token| token.is(text)).is_some()
    }

    /// Like `skip`, for an operator that counts only if no white space comes before it.
    pub fn skip_adjacent(&mut self, text: &str) -> bool {
        self.take_if(|token| token.is(text) && !token.is_spaced).is_some()
    }
}

/// The kind and the text of the token that `code` starts with, and how many bytes it takes up.
fn first_token(code: &str) -> Option<(TokenKind, &str, usize)> {
    let first = code.chars().next()?;
    if matches!(first, '"' | '\'' | '`') {
        let content = string_content(&code[1..], first);
        return Some((TokenKind::String, content, code.len().min(content.len() + 2)));
    }
    if is_word_character(first) {
        let length = code.find(|character| !is_word_character(character)).unwrap_or(code.len());
        let kind = if first.is_ascii_digit() { TokenKind::Number } else { TokenKind::Word };
        return Some((kind, &code[..length], length));
    }
    let long_operator = LONG_OPERATORS.iter().find(|operator| code.starts_with(**operator));
    let length = long_operator.map_or(first.len_utf8(), |operator| operator.len());
    Some((TokenKind::Punctuation, &code[..length], length))
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// The text up to the closing `quote`, or all of it if the string is never closed.
fn string_content(text: &str, quote: char) -> &str {
    let mut is_escaped = false;
    for (offset, character) in text.char_indices() {
        if character == quote && !is_escaped {
            return &text[..offset];
        }
        is_escaped = character == '\\' && !is_escaped && quote != '`';
    }
    text
}
