//! The form of everything that a hook says: a heading and a short list.

use crate::text::{clip, collapse_whitespace, printable};

pub const MAX_LINES: usize = 8;
pub const MAX_LINE_BYTES: usize = 400;

/// The section is empty if there are no lines.
pub fn section(heading: &str, lines: &[String]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let mut text = format!("loom: {heading}\n");
    for line in lines.iter().take(MAX_LINES) {
        text += &format!("- {}\n", printable(&clip(&collapse_whitespace(line), MAX_LINE_BYTES)));
    }
    if lines.len() > MAX_LINES {
        text += &format!("- … {} more\n", lines.len() - MAX_LINES);
    }
    text
}
