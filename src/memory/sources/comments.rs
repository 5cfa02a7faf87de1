//! The comments that are marked as a reason or a warning, such as `# WHY: …`.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::passage::{MAX_BODY_BYTES, MAX_TITLE_BYTES, Passage, PassageKind, Reach};
use super::wording;
use crate::lang::{Region, Spans};
use crate::memory::vocabulary::MemoryType;
use crate::text::clip;

/// `NOTE`, `TODO` and `FIXME` are too common to be worth an agent's attention.
const REASON_MARKERS: &str = "WHY|REASON|RATIONALE|DECISION";
const WARNING_MARKERS: &str = "SECURITY WARNING|WARNING|IMPORTANT|CAUTION|CAREFUL|DANGER|CRITICAL|\
    SECURITY|INVARIANT|GOTCHA|HACK|WORKAROUND";
/// The characters that open and close comments in some language.
const COMMENT_PUNCTUATION: &str = "#/*-;%!<>{}()\"'";
const MIN_WORDS: usize = 3;
const MAX_LINES: usize = 30;

/// A marker in any letter case with a colon, perhaps after a name in parentheses, or one in
/// capitals without.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    let markers = format!("{REASON_MARKERS}|{WARNING_MARKERS}");
    let pattern = format!(r"(?-u:(?i:{markers})(?:\([\w@ .-]*\))? ?[:!]|(?:HACK|WARNING) )");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// A quick test, which saves redacting and lexing most files.
pub fn may_have_passages(text: &str) -> bool {
    MARKER.is_match(text)
}

pub fn passages(path: &str, text: &str) -> Vec<Passage> {
    let lines = Line::all(path, text);
    let mut passages = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let Some(marker) = line.marker else { continue };
        let mut comment = line.comment.to_owned();
        // A comment after code is about that line, and does not go on below it.
        let following = if line.has_code { &[] } else { &lines[index + 1..] };
        for next in following.iter().take(MAX_LINES).take_while(|next| next.continues_comment()) {
            comment.push(' ');
            comment += next.comment;
        }
        let words =
            comment[marker.len()..].split(' ').filter(|word| !word.contains("://")).join(" ");
        if !wording::has_enough_words(&words, MIN_WORDS) {
            continue;
        }
        let title = wording::leading_sentences(&comment, MAX_TITLE_BYTES);
        let is_reason = wording::starts_with_phrase(marker, &REASON_MARKERS.to_lowercase());
        passages.push(Passage {
            kind: PassageKind::Comment,
            memory_type: if is_reason { MemoryType::Decision } else { MemoryType::Warning },
            line: line.number,
            body: if title == comment { String::new() } else { clip(&comment, MAX_BODY_BYTES) },
            title,
            reach: reach_of(line),
            ..Passage::default()
        });
    }
    passages
}

/// A comment stands on the code right below it. An indented one is inside some code in any case.
fn reach_of(line: &Line) -> Reach {
    match line.code_below {
        Some(number) if !line.is_in_docstring => Reach::Line(number),
        _ if line.is_indented => Reach::Line(line.number),
        _ => Reach::File,
    }
}

struct Line<'t> {
    number: u32,
    has_code: bool,
    is_indented: bool,
    /// Whether it is in a Python docstring, which is about the definition above it.
    is_in_docstring: bool,
    /// The words of the comment that the line ends with. It is empty if there is none.
    comment: &'t str,
    /// The marker that the comment starts with.
    marker: Option<&'t str>,
    /// The first line with code from this one on, unless a blank line comes before it.
    code_below: Option<u32>,
}

impl<'t> Line<'t> {
    fn all(path: &str, text: &'t str) -> Vec<Self> {
        let spans = Spans::of(path, text);
        let mut lines = Vec::new();
        let mut start = 0;
        for (number, line) in (1..).zip(text.split('\n')) {
            lines.push(Self::new(number, text, start..start + line.trim_end().len(), &spans));
            start += line.len() + 1;
        }
        let mut code_below = None;
        for (line, line_text) in lines.iter_mut().rev().zip(text.rsplit('\n')) {
            // A symbol starts below its decorators and attributes.
            let is_annotation =
                ["@", "#[", "["].iter().any(|start| line_text.trim().starts_with(start));
            if line.has_code && !(is_annotation && code_below.is_some()) {
                code_below = Some(line.number);
            } else if line_text.trim().is_empty() {
                code_below = None;
            }
            line.code_below = code_below;
        }
        lines
    }

    fn new(number: u32, text: &'t str, range: std::ops::Range<usize>, spans: &Spans) -> Self {
        let is_decoration = |c: char| c.is_whitespace() || COMMENT_PUNCTUATION.contains(c);
        let line = &text[range.clone()];
        let last_word_end = range.start + line.trim_end_matches(is_decoration).len();
        let comment_span = match spans.around(last_word_end.saturating_sub(1)) {
            Some((span, Region::Comment)) if last_word_end > range.start => span,
            _ => range.end..range.end,
        };
        let start = comment_span.start.max(range.start);
        let end = comment_span.end.min(range.end);
        let comment = text.get(start..end).unwrap_or_default();
        let comment = comment.trim_start_matches(|c| c != '(' && c != '"' && is_decoration(c));
        let comment = comment.trim_start_matches("\"\"\"").trim_end_matches("\"\"\"");
        let comment = comment.trim_end_matches("*/").trim_end_matches("-->").trim();
        let before = text.get(range.start..start).unwrap_or_default();
        let opening = text.get(..comment_span.start).unwrap_or_default();
        Self {
            number,
            has_code: !before.trim_matches(is_decoration).is_empty(),
            is_indented: line.starts_with([' ', '\t']),
            is_in_docstring: opening.ends_with("\"\"\"") || opening.ends_with("'''"),
            comment,
            marker: MARKER.find(comment).filter(|found| found.start() == 0).map(|m| m.as_str()),
            code_below: None,
        }
    }

    fn continues_comment(&self) -> bool {
        let starts_other_note =
            ["TODO", "FIXME", "NOTE", "@"].iter().any(|start| self.comment.starts_with(start));
        !self.has_code && !self.comment.is_empty() && self.marker.is_none() && !starts_other_note
    }
}
