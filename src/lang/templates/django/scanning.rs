//! Finds the tags, the variables and the comments in a template's text.

use super::expressions::Reader;
use crate::facts::ExprId;
use crate::lang::lowered::LoweredFile;
use crate::lang::templates::markup;
use crate::lang::templates::template::Delimiter;
use crate::lang::templates::tokens::Tokens;

/// The length of each delimiter, such as `{%`.
const DELIMITER_BYTES: usize = 2;
/// The marks with which Jinja trims the white space around a tag.
const TRIM_MARKS: [char; 2] = ['-', '+'];

#[derive(Clone, Copy, PartialEq)]
enum PieceKind {
    Variable,
    Tag,
    Comment,
}

/// One piece of code, with its delimiters.
struct Found<'t> {
    kind: PieceKind,
    start: usize,
    end: usize,
    code: &'t str,
    code_start: usize,
}

struct Scanner<'t> {
    text: &'t str,
    offset: usize,
    variable_ends: Delimiter<'t>,
    tag_ends: Delimiter<'t>,
    comment_ends: Delimiter<'t>,
    line_ends: Delimiter<'t>,
}

pub fn read(text: &str) -> LoweredFile {
    let mut reader = Reader::new(text);
    let mut scanner = Scanner::new(text);
    while !reader.template.is_full()
        && let Some(found) = scanner.next_piece()
    {
        reader.tokens = Tokens::new(text, found.code_start..found.code_start + found.code.len());
        let value = match (found.kind, first_word(found.code)) {
            (PieceKind::Comment, _) => None,
            (PieceKind::Variable, _) => Some(reader.expression()),
            (PieceKind::Tag, keyword @ ("comment" | "verbatim" | "raw")) => {
                scanner.skip_past_end_of(keyword);
                None
            }
            (PieceKind::Tag, _) => {
                reader.tag(found.code);
                Some(ExprId::UNKNOWN)
            }
        };
        reader.template.add_piece(found.start..found.end.max(scanner.offset), value);
    }
    markup::finish(reader.template)
}

fn first_word(code: &str) -> &str {
    code.split_whitespace().next().unwrap_or_default()
}

impl<'t> Scanner<'t> {
    fn new(text: &'t str) -> Self {
        Self {
            text,
            offset: 0,
            variable_ends: Delimiter::new(text, "}}"),
            tag_ends: Delimiter::new(text, "%}"),
            comment_ends: Delimiter::new(text, "#}"),
            line_ends: Delimiter::new(text, "\n"),
        }
    }

    fn next_piece(&mut self) -> Option<Found<'t>> {
        loop {
            let (start, kind) = self.opening_from(self.offset)?;
            let inside_start = start + DELIMITER_BYTES;
            let Some(closing) = self.closing(kind, inside_start) else {
                self.offset = start + 1;
                continue;
            };
            self.offset = closing + DELIMITER_BYTES;
            let inside = self.text[inside_start..closing].trim_start_matches(TRIM_MARKS);
            let code = inside.trim_end_matches(TRIM_MARKS);
            let code_start = closing - inside.len();
            return Some(Found { kind, start, end: self.offset, code, code_start });
        }
    }

    fn opening_from(&self, start: usize) -> Option<(usize, PieceKind)> {
        let rest = &self.text.as_bytes()[start..];
        memchr::memchr_iter(b'{', rest).find_map(|offset| {
            let kind = match rest[offset + 1..] {
                // In `{{% if … %}`, the first brace is text.
                [b'{', b'%' | b'{', ..] => return None,
                [b'{', ..] => PieceKind::Variable,
                [b'%', ..] => PieceKind::Tag,
                [b'#', ..] => PieceKind::Comment,
                _ => return None,
            };
            Some((start + offset, kind))
        })
    }

    /// Where the piece is closed whose inside begins at `start`. Only Jinja lets a piece run over
    /// several lines. Django takes such an opening for text, as in the style `a {#top …`, so one
    /// that does not look meant is passed over.
    fn closing(&mut self, kind: PieceKind, start: usize) -> Option<usize> {
        let closing = match kind {
            PieceKind::Variable => self.variable_ends.find_from(start)?,
            PieceKind::Tag => self.tag_ends.find_from(start)?,
            PieceKind::Comment => self.comment_ends.find_from(start)?,
        };
        if self.line_ends.find_from(start).is_none_or(|line_end| closing < line_end) {
            return Some(closing);
        }
        let looks_meant = match kind {
            PieceKind::Comment => !self.text[start..].starts_with(char::is_alphanumeric),
            _ => self.opening_from(start).is_none_or(|(next, _)| closing < next),
        };
        if looks_meant { Some(closing) } else { None }
    }

    /// Passes over all up to the tag that ends the one called `keyword`.
    fn skip_past_end_of(&mut self, keyword: &str) {
        while let Some(found) = self.next_piece() {
            let ended = first_word(found.code).strip_prefix("end");
            if found.kind == PieceKind::Tag && ended == Some(keyword) {
                return;
            }
        }
        self.offset = self.text.len();
    }
}
