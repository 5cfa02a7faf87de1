//! The backslash escapes in string literals.

use std::borrow::Cow;

/// What a language makes of a backslash before a character that needs none, as in `\d`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StrayBackslash {
    Kept,
    Dropped,
}

/// What the text between a literal's quotes means. Without an escape it is that very slice, so
/// that its column can be found.
pub fn decode_escapes(written: &str, stray: StrayBackslash) -> Cow<'_, str> {
    if !written.contains('\\') {
        return Cow::Borrowed(written);
    }
    let mut decoded = String::with_capacity(written.len());
    let mut rest = written;
    while let Some((before, after)) = rest.split_once('\\') {
        decoded.push_str(before);
        if let Some((character, after_code)) = numbered_character(after) {
            decoded.push(character);
            rest = after_code;
            continue;
        }
        let mut characters = after.chars();
        match characters.next() {
            Some('n') => decoded.push('\n'),
            Some('r') => decoded.push('\r'),
            Some('t') => decoded.push('\t'),
            Some(character @ ('\\' | '"' | '\'')) => decoded.push(character),
            // A backslash at the end of a line joins the next one to it.
            Some('\n' | '\r') | None => {}
            Some(character) if stray == StrayBackslash::Kept => decoded.extend(['\\', character]),
            Some(character) => decoded.push(character),
        }
        rest = after.strip_prefix("\r\n").unwrap_or(characters.as_str());
    }
    decoded.push_str(rest);
    Cow::Owned(decoded)
}

/// The character that a text such as `x2f`, `u002f` or `u{2f}` starts with, and what follows it.
fn numbered_character(text: &str) -> Option<(char, &str)> {
    let (digits, rest) = match text.split_at_checked(1)? {
        ("u", code) if code.starts_with('{') => {
            let end = code.bytes().take("{10ffff}".len()).position(|byte| byte == b'}')?;
            (&code[1..end], &code[end + 1..])
        }
        ("x", code) => code.split_at_checked(2)?,
        ("u", code) => code.split_at_checked(4)?,
        ("U", code) => code.split_at_checked(8)?,
        _ => return None,
    };
    Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest))
}
