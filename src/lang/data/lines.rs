//! The formats that have one key to a line: INI, Java's properties and examples of `.env`.

use super::document::{Document, Entry, Node, Scalar};
use crate::facts::Position;

/// Reads lines of `key = value`, under sections in brackets.
pub fn parse_settings(text: &str) -> Document {
    let mut document = Document::default();
    let mut top_entries = Vec::new();
    let mut sections: Vec<(Scalar, Vec<Entry>)> = Vec::new();
    for line in numbered_lines(text) {
        let trimmed = line.text.trim();
        if let Some(name) = trimmed.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            sections.push((line.scalar(name), Vec::new()));
        } else if let Some((key, value)) = assignment(trimmed) {
            let value = document.add(Node::Scalar(line.scalar(value)));
            let entries = sections.last_mut().map_or(&mut top_entries, |(_, entries)| entries);
            entries.push(Entry { key: line.scalar(key), value });
        }
    }
    for (key, entries) in sections {
        top_entries.push(Entry { key, value: document.add(Node::Table(entries)) });
    }
    document.add(Node::Table(top_entries));
    document
}

/// Reads the names of environment variables, and none of their values.
pub fn parse_variables(text: &str) -> Document {
    Document::of_keys(numbered_lines(text).filter_map(|line| {
        // An example shows an optional variable as a comment.
        let uncommented = line.text.trim_start_matches(['#', ' ', '\t']);
        let (name, _) = assignment(uncommented.trim_start_matches("export "))?;
        Some(line.scalar(name))
    }))
}

/// The two sides of `key = value`, trimmed.
fn assignment(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.split_once('=')?;
    let key = key.trim();
    let is_key_char = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
    if key.is_empty() || !key.chars().all(is_key_char) {
        return None;
    }
    Some((key, value.trim()))
}

pub struct Line<'t> {
    pub text: &'t str,
    number: u32,
}

pub fn numbered_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    text.lines().zip(1..).map(|(text, number)| Line { text, number })
}

impl Line<'_> {
    /// The scalar that is written as `part`, which must be a slice of this line.
    pub fn scalar(&self, part: &str) -> Scalar {
        let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        let position = Position { line: self.number, column: 1 }.after(&self.text[..offset]);
        Scalar { text: part.to_owned(), position }
    }
}
