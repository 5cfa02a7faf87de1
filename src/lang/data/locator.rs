//! Turns the byte offsets that parsers give into lines and columns.

use super::document::Scalar;
use crate::facts::Position;
use crate::text::body::Lines;

pub struct Locator<'t> {
    text: &'t str,
    lines: Lines<'t>,
    /// The latest answer. Counting on from it keeps a file of one long line linear.
    latest: (usize, Position),
}

impl<'t> Locator<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, lines: Lines::new(text), latest: (0, Position::START) }
    }

    /// The scalar that is written at `offset`, with or without quotes.
    pub fn scalar(&mut self, text: impl Into<String>, offset: usize) -> Scalar {
        let is_quoted = self.text.get(offset..).is_some_and(|rest| rest.starts_with(['"', '\'']));
        Scalar { text: text.into(), position: self.position(offset + usize::from(is_quoted)) }
    }

    fn position(&mut self, offset: usize) -> Position {
        let line = self.lines.line_at(offset);
        let line_start = self.lines.line_start(line);
        let (mut start, mut position) = self.latest;
        if !(line_start..=offset).contains(&start) {
            (start, position) = (line_start, Position { line, column: 1 });
        }
        position = position.after(self.text.get(start..offset).unwrap_or_default());
        self.latest = (offset, position);
        position
    }
}
