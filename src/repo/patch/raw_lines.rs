//! A file's lines in its own encoding, each with what is left of it after redaction.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::lang::{FileClass, classify};
use crate::repo::gate::{FileContent, secrets_in};
use crate::text::{decode, is_binary, secrets};

pub struct RawLines<'c> {
    pub bytes: &'c [u8],
    pub lines: Vec<RawLine>,
}

pub struct RawLine {
    /// Where the line is in the file, without its ending.
    pub content: Range<usize>,
    pub ending: Range<usize>,
    /// The content without its credentials, if it has any.
    pub redacted: Option<RedactedLine>,
}

pub struct RedactedLine {
    text: String,
    /// The same text in the file's encoding.
    pub bytes: Vec<u8>,
}

impl<'c> RawLines<'c> {
    /// The lines of a file. This is `None` for a binary file, which cannot be redacted.
    pub fn new(path: &str, content: &'c FileContent) -> Option<Self> {
        let bytes = content.unredacted_bytes();
        if is_binary(bytes) {
            let lines = split_lines(bytes, UTF_8);
            return if is_harmless_source(path, bytes) {
                Some(Self { bytes, lines })
            } else {
                None
            };
        }
        let decoded = decode(bytes);
        let mut lines = split_lines(bytes, decoded.encoding);
        let redacted_text = secrets::replace(&decoded.text, &secrets_in(path, &decoded.text));

        // Neither decoding nor redaction adds or removes a line, so all three are in step.
        let text_lines = decoded.text.split('\n').zip(redacted_text.split('\n'));
        for (line, (original, redacted)) in lines.iter_mut().zip(text_lines) {
            if original == redacted {
                continue;
            }
            let mut text = redacted.trim_end_matches('\r').to_owned();
            // The byte-order mark is part of the first line, in the file and in git's diff.
            if line.content.start == 0 {
                text.insert_str(0, decoded.mark);
            }
            let bytes = encode(&text, decoded.encoding);
            line.redacted = Some(RedactedLine { text, bytes });
        }
        Some(Self { bytes, lines })
    }

    /// The bytes of one of these lines, without its ending.
    pub fn content_of(&self, line: &RawLine) -> &'c [u8] {
        &self.bytes[line.content.clone()]
    }

    /// The redacted text of the line with this number, counted from 1, if it had a credential.
    pub fn redacted_text(&self, number: u32) -> Option<&str> {
        let index = (number as usize).checked_sub(1)?;
        Some(&self.lines.get(index)?.redacted.as_ref()?.text)
    }
}

/// Whether a file with NUL bytes is source code that shows no credential once they are dropped.
/// UTF-16 without a byte-order mark is not indexed, but work on it is saved in this way.
fn is_harmless_source(path: &str, bytes: &[u8]) -> bool {
    if !matches!(classify(path), FileClass::Source(_)) {
        return false;
    }
    let visible_bytes: Vec<u8> = bytes.iter().copied().filter(|&byte| byte != 0).collect();
    secrets_in(path, &decode(&visible_bytes).text).is_empty()
}

/// Cuts a file after each `\n`. A line's ending includes any `\r` before that.
fn split_lines(bytes: &[u8], encoding: &'static Encoding) -> Vec<RawLine> {
    let line_feed = encode("\n", encoding);
    let carriage_return = encode("\r", encoding);
    let mut lines = Vec::new();
    let mut start = 0;
    // The end of the last unit of the current line that is not part of its ending.
    let mut content_end = 0;
    let mut end = 0;
    for unit in bytes.chunks(line_feed.len()) {
        end += unit.len();
        if unit != line_feed && unit != carriage_return {
            content_end = end;
        }
        if unit == line_feed || end == bytes.len() {
            let content = start..content_end;
            lines.push(RawLine { content, ending: content_end..end, redacted: None });
            start = end;
            content_end = end;
        }
    }
    lines
}

pub fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    // `encoding_rs` reads UTF-16, but does not write it.
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        let (bytes, ..) = encoding.encode(text);
        bytes.into_owned()
    }
}
