//! Lists what a declaration file adds to the whole project, without parsing it.
//!
//! Most of such a file is comments, and most files are never needed. This tells which ones are.

use memchr::memmem;

use crate::resolve::AmbientPlace;

const DECLARING_KEYWORDS: [&str; 10] = [
    "interface",
    "namespace",
    "module",
    "var",
    "let",
    "const",
    "function",
    "class",
    "enum",
    "type",
];

#[derive(Clone, Copy, PartialEq)]
enum Token<'t> {
    Word(&'t str),
    /// The text inside quotes.
    Quoted(&'t str),
    Mark(u8),
}

/// The names that `text` declares for other files, each with the place where it stands.
pub fn ambient_names(text: &str) -> Vec<(AmbientPlace, String)> {
    let mut names = Vec::new();
    if is_plain_module(text) {
        return names;
    }
    let tokens = tokens(text);
    let top_level = if is_module(&tokens) { None } else { Some(AmbientPlace::Global) };
    // For each open brace, the place of the declarations inside it, if other files see them.
    let mut blocks = vec![top_level];
    let mut next_block = None;
    for index in 0..tokens.len() {
        let place = blocks.last().copied().flatten();
        match tokens[index..] {
            [Token::Mark(b'{'), ..] => blocks.push(next_block.take()),
            [Token::Mark(b'}'), ..] if blocks.len() > 1 => {
                blocks.pop();
            }
            [Token::Word("global"), Token::Mark(b'{'), ..] => {
                next_block = Some(AmbientPlace::Global);
            }
            [Token::Word("as"), Token::Word("namespace"), Token::Word(name), ..] => {
                names.push((AmbientPlace::Global, name.to_owned()));
            }
            [Token::Word("module"), Token::Quoted(name), Token::Mark(b'{'), ..] => {
                if place == Some(AmbientPlace::Global) {
                    names.push((AmbientPlace::Module, name.to_owned()));
                    next_block = Some(AmbientPlace::Nested);
                } else {
                    next_block = Some(AmbientPlace::Augmentation);
                }
            }
            [Token::Word(keyword), Token::Word(name), ref rest @ ..]
                if DECLARING_KEYWORDS.contains(&keyword) =>
            {
                let Some(place) = place else { continue };
                let is_global = place == AmbientPlace::Global;
                if matches!(keyword, "namespace" | "module") {
                    next_block = Some(if is_global { AmbientPlace::Nested } else { place });
                }
                // An empty global interface only stands in for the platform's, such as `Element`.
                if !(is_global && keyword == "interface" && has_empty_body(rest)) {
                    names.push((place, name.to_owned()));
                }
            }
            _ => {}
        }
    }
    names
}

/// Whether a quick search shows that the file adds nothing, as is true of nearly all.
fn is_plain_module(text: &str) -> bool {
    let has = |words: &str| memmem::find(text.as_bytes(), words.as_bytes()).is_some();
    let has_exports = text.starts_with("export ") || has("\nexport ");
    has_exports && !has("declare global") && !has("declare module") && !has("as namespace")
}

fn is_module(tokens: &[Token]) -> bool {
    let mut depth = 0usize;
    for pair in tokens.windows(2) {
        match pair {
            [Token::Mark(b'{'), _] => depth += 1,
            [Token::Mark(b'}'), _] => depth = depth.saturating_sub(1),
            [Token::Word("import"), Token::Mark(b'(')] => {}
            [Token::Word("import" | "export"), _] if depth == 0 => return true,
            _ => {}
        }
    }
    false
}

/// `after_name` are the tokens that follow the name of an interface.
fn has_empty_body(after_name: &[Token]) -> bool {
    let is_heading = |token: &&Token| matches!(token, Token::Word(_) | Token::Mark(b',' | b'.'));
    let mut body = after_name.iter().take(64).skip_while(is_heading);
    body.next() == Some(&Token::Mark(b'{')) && body.next() == Some(&Token::Mark(b'}'))
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let bytes = text.as_bytes();
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 128..);
    let end_after = |start: usize, closing: &[u8]| match memmem::find(&bytes[start..], closing) {
        Some(length) => start + length + closing.len(),
        None => bytes.len(),
    };
    let mut tokens = Vec::new();
    let mut start = 0;
    while start < bytes.len() {
        start = match bytes[start..] {
            [b'/', b'/', ..] => end_after(start, b"\n"),
            [b'/', b'*', ..] => end_after(start + 2, b"*/"),
            [quote @ (b'"' | b'\'' | b'`'), ..] => {
                let end = closing_quote(bytes, start + 1, quote);
                tokens.push(Token::Quoted(&text[start + 1..end]));
                end + 1
            }
            [first, ..] if is_in_word(first) => {
                let length = bytes[start..].iter().take_while(|&&byte| is_in_word(byte)).count();
                tokens.push(Token::Word(&text[start..start + length]));
                start + length
            }
            [mark, ..] if !mark.is_ascii_whitespace() => {
                tokens.push(Token::Mark(mark));
                start + 1
            }
            _ => start + 1,
        };
    }
    tokens
}

/// The offset of the quote that ends a string, or else the end of the text.
fn closing_quote(bytes: &[u8], mut offset: usize, quote: u8) -> usize {
    while offset < bytes.len() && bytes[offset] != quote {
        offset += if bytes[offset] == b'\\' { 2 } else { 1 };
    }
    offset.min(bytes.len())
}
