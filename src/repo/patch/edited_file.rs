//! Replacing words in a file's own bytes, so that its encoding and its line endings stay.

use std::ops::Range;

use super::raw_lines::encode;
use crate::error::{Error, Kind, Result};
use crate::facts::Position;
use crate::repo::gate::FileContent;
use crate::text::decode;

/// Some text within one line, and what takes its place.
pub struct Replacement {
    pub position: Position,
    pub old: String,
    pub new: String,
}

/// A file before and after some replacements. Nothing is written yet.
pub struct EditedFile {
    pub path: String,
    pub(super) old: FileContent,
    pub new: FileContent,
    /// The replacements in bytes, from first to last.
    pub(super) splices: Vec<Splice>,
}

pub(super) struct Splice {
    pub old: Range<usize>,
    pub new: Vec<u8>,
}

impl EditedFile {
    /// The replacements must be sorted, and must not overlap.
    pub fn new(path: &str, old: FileContent, replacements: &[Replacement]) -> Result<Self> {
        let bytes = old.unredacted_bytes();
        let splices = splices_for(bytes, replacements).map_err(|error| error.about(path))?;
        let mut new_bytes = Vec::with_capacity(bytes.len());
        let mut copied = 0;
        for splice in &splices {
            new_bytes.extend(&bytes[copied..splice.old.start]);
            new_bytes.extend(&splice.new);
            copied = splice.old.end;
        }
        new_bytes.extend(&bytes[copied..]);
        Ok(Self { path: path.to_owned(), old, new: FileContent::new(new_bytes), splices })
    }
}

/// Finds the bytes of each replacement by encoding the text before it again.
fn splices_for(bytes: &[u8], replacements: &[Replacement]) -> Result<Vec<Splice>> {
    let decoded = decode(bytes);
    let encoding = decoded.encoding;
    let cannot = |problem: String| {
        Error::new(Kind::Refused, problem).with_hint("save the file as UTF-8, and try again")
    };
    // A lone `\r` ends lines only in a file that has no `\n`, as in `Content::text`.
    let line_ending = if decoded.text.contains('\n') { '\n' } else { '\r' };
    let mut rest: &str = &decoded.text;
    let mut position = Position::START;
    let mut offset = encode(decoded.mark, encoding).len();
    let mut splices = Vec::new();
    for replacement in replacements {
        let mut characters = rest.chars();
        while position < replacement.position
            && let Some(character) = characters.next()
        {
            position.column += 1;
            if character == line_ending {
                position = Position { line: position.line + 1, column: 1 };
            }
        }
        let (before, from_here) = rest.split_at(rest.len() - characters.as_str().len());
        let before = encode(before, encoding);
        let start = offset + before.len();
        let old = encode(&replacement.old, encoding);
        let is_in_step = bytes[offset..].starts_with(&before) && bytes[start..].starts_with(&old);
        let Some(after) = from_here.strip_prefix(&replacement.old).filter(|_| is_in_step) else {
            return Err(cannot(format!("some of its bytes are not valid {}", encoding.name())));
        };
        let new = encode(&replacement.new, encoding);
        if encoding.decode_without_bom_handling(&new).0 != replacement.new {
            let problem = format!("`{}` cannot be written in {}", replacement.new, encoding.name());
            return Err(cannot(problem));
        }
        offset = start + old.len();
        splices.push(Splice { old: start..offset, new });
        position.column += replacement.old.chars().count() as u32;
        rest = after;
    }
    Ok(splices)
}
