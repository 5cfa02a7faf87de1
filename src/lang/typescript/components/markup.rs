//! Splits a component's markup into tags and pieces of code. Plain text is left out.

use std::ops::Range;

use crate::lang::typescript::state::Framework;

/// A range of bytes in the markup.
pub type Span = Range<usize>;

pub enum Token {
    Open(Tag),
    /// A closing tag, with its name.
    Close(Span),
    /// What stands between the braces of `{{ total }}` in Vue, or of `{total}` in Svelte.
    Code(Span),
}

pub struct Tag {
    pub name: Span,
    pub attributes: Vec<Attribute>,
    pub is_self_closing: bool,
}

pub struct Attribute {
    /// It is empty for Svelte's `{total}` and `{...props}`.
    pub name: Span,
    /// The value, without its quotes or braces.
    pub value: Option<Span>,
    /// In Svelte, what stands between each pair of braces in the value.
    pub code: Vec<Span>,
}

/// The tokens of a text. They end early at a quote or a brace that is never closed.
pub struct Tokens<'m> {
    bytes: &'m [u8],
    offset: usize,
    framework: Framework,
}

impl<'m> Tokens<'m> {
    pub fn new(markup: &'m str, framework: Framework) -> Self {
        Self { bytes: markup.as_bytes(), offset: 0, framework }
    }

    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.offset).copied()
    }

    fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> Span {
        let start = self.offset;
        while self.peek().is_some_and(&is_wanted) {
            self.offset += 1;
        }
        start..self.offset
    }

    fn skip(&mut self, expected: u8) -> bool {
        let is_there = self.peek() == Some(expected);
        self.offset += usize::from(is_there);
        is_there
    }

    fn skip_spaces(&mut self) {
        self.take_while(|byte| byte.is_ascii_whitespace());
    }

    fn name(&mut self) -> Span {
        self.take_while(|byte| !byte.is_ascii_whitespace() && !b"=/<>{\"'".contains(&byte))
    }

    /// Reads a tag from its name on.
    fn tag(&mut self) -> Option<Tag> {
        let mut tag = Tag { name: self.name(), attributes: Vec::new(), is_self_closing: false };
        loop {
            self.skip_spaces();
            match self.peek()? {
                b'>' | b'<' => return Some(tag),
                b'{' => tag.attributes.push(self.attribute_value(self.offset..self.offset)?),
                byte @ (b'/' | b'=' | b'"' | b'\'') => {
                    tag.is_self_closing = byte == b'/';
                    self.offset += 1;
                }
                _ => tag.attributes.push(self.attribute()?),
            }
        }
    }

    fn attribute(&mut self) -> Option<Attribute> {
        let name = self.name();
        self.skip_spaces();
        if !self.skip(b'=') {
            return Some(Attribute { name, value: None, code: Vec::new() });
        }
        self.skip_spaces();
        self.attribute_value(name)
    }

    fn attribute_value(&mut self, name: Span) -> Option<Attribute> {
        let mut code = Vec::new();
        let value = match self.peek()? {
            b'{' => {
                self.offset += 1;
                let inside = self.code_up_to_brace()?;
                code.push(inside.clone());
                inside
            }
            quote @ (b'"' | b'\'') => {
                self.offset += 1;
                let start = self.offset;
                while !self.skip(quote) {
                    let byte = self.peek()?;
                    self.offset += 1;
                    if byte == b'{' && self.framework == Framework::Svelte {
                        code.push(self.code_up_to_brace()?);
                    }
                }
                start..self.offset - 1
            }
            _ => self.take_while(|byte| !byte.is_ascii_whitespace() && byte != b'>'),
        };
        Some(Attribute { name, value: Some(value), code })
    }

    /// Reads code up to the brace that closes it, and passes that brace.
    fn code_up_to_brace(&mut self) -> Option<Span> {
        let start = self.offset;
        let mut depth = 0;
        loop {
            let byte = self.peek()?;
            self.offset += 1;
            match byte {
                b'}' if depth == 0 => return Some(start..self.offset - 1),
                b'}' => depth -= 1,
                b'{' => depth += 1,
                b'"' | b'\'' => self.skip_string(byte),
                _ => {}
            }
        }
    }

    /// Passes the rest of a string. A quote in a comment opens none, so the line's end stops it.
    fn skip_string(&mut self, quote: u8) {
        while let Some(byte) = self.peek() {
            self.offset += if byte == b'\\' { 2 } else { 1 };
            if byte == quote || byte == b'\n' {
                return;
            }
        }
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        loop {
            let byte = self.peek()?;
            self.offset += 1;
            if byte == b'<' && self.skip(b'/') {
                return Some(Token::Close(self.name()));
            }
            if byte == b'<' && self.peek()?.is_ascii_alphabetic() {
                return self.tag().map(Token::Open);
            }
            if byte == b'{' && (self.framework == Framework::Svelte || self.skip(b'{')) {
                return self.code_up_to_brace().map(Token::Code);
            }
        }
    }
}
