//! Reading the small notations inside a rule file's strings: patterns and texts.

use crate::text::{clip, printable};

/// What is wrong with a pattern or a text, as a part of a sentence.
pub type SyntaxResult<T> = Result<T, String>;

const MAX_QUOTED_BYTES: usize = 40;

/// A piece of a rule file, made safe to show in a message.
pub fn quoted(text: &str) -> String {
    format!("`{}`", clip(&printable(text), MAX_QUOTED_BYTES))
}

/// The part of a string that has not been read yet.
#[derive(Clone, Copy)]
pub struct Scanner<'t> {
    pub rest: &'t str,
}

impl<'t> Scanner<'t> {
    /// Skips blanks, and then `token` if it comes next.
    pub fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        let Some(rest) = self.rest.strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    pub fn expect(&mut self, token: &str) -> SyntaxResult<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn expect_end(&self) -> SyntaxResult<()> {
        if self.rest.trim().is_empty() { Ok(()) } else { Err(self.expected("nothing more")) }
    }

    pub fn expected(&self, what: &str) -> String {
        match self.rest.trim() {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} at {}", quoted(rest)),
        }
    }

    pub fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'t str {
        let end = self.rest.find(|character| !is_wanted(character)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    /// Reads up to the first blank, or the first of `stops`, that is outside braces.
    pub fn take_until_outside_braces(&mut self, stops: &str) -> &'t str {
        let text = self.rest.trim_start();
        let mut is_in_braces = false;
        let end = text.find(|character: char| {
            let is_end = !is_in_braces && (character.is_whitespace() || stops.contains(character));
            is_in_braces = character == '{' || (is_in_braces && character != '}');
            is_end
        });
        let (name, rest) = text.split_at(end.unwrap_or(text.len()));
        self.rest = rest;
        name
    }

    /// The name of a capture, a keyword or a filter.
    pub fn word(&mut self) -> SyntaxResult<&'t str> {
        self.rest = self.rest.trim_start();
        match self.take_while(is_word_character) {
            "" => Err(self.expected("a name")),
            word => Ok(word),
        }
    }

    /// The text between single or double quotes, if a quote comes next. There are no escapes.
    pub fn string(&mut self) -> SyntaxResult<Option<&'t str>> {
        for quote in ["'", "\""] {
            if self.eat(quote) {
                let (text, rest) = self.rest.split_once(quote).ok_or("a quote is not closed")?;
                self.rest = rest;
                return Ok(Some(text));
            }
        }
        Ok(None)
    }

    /// Reads items with commas between them, up to and including `close`.
    pub fn list(
        &mut self,
        close: &str,
        mut read_item: impl FnMut(&mut Self) -> SyntaxResult<()>,
    ) -> SyntaxResult<()> {
        while !self.eat(close) {
            read_item(self)?;
            if !self.eat(",") {
                return self.expect(close);
            }
        }
        Ok(())
    }
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
