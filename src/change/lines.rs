//! Which lines differ between two texts. Lines count from 1.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// The lines `old` became the lines `new`. For an insertion before line 5, `old` is the empty range
/// `5..5`.
#[derive(Clone)]
pub struct Hunk {
    pub old: Range<u32>,
    pub new: Range<u32>,
}

/// The hunks of a file, in the order of their lines.
#[derive(Default)]
pub struct Hunks(pub Vec<Hunk>);

/// Where a line of the new text comes from.
enum LineOrigin<'h> {
    /// The line is unchanged, and had this number.
    Kept(u32),
    Written(&'h Hunk),
}

impl Hunks {
    pub fn between(old: &str, new: &str) -> Self {
        let mut input = InternedInput::default();
        input.update_before(old.lines());
        input.update_after(new.lines());
        let mut diff = Diff::compute(Algorithm::Histogram, &input);
        diff.postprocess_lines(&input);
        let from_one = |lines: Range<u32>| lines.start + 1..lines.end + 1;
        let hunks =
            diff.hunks().map(|hunk| Hunk { old: from_one(hunk.before), new: from_one(hunk.after) });
        Self(hunks.collect())
    }

    pub fn added(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(|hunk| hunk.new.clone())
    }

    pub fn removed(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(|hunk| hunk.old.clone())
    }

    /// The number that a line of the new text had before, unless the change wrote it.
    pub fn old_line(&self, line: u32) -> Option<u32> {
        match self.origin_of(line) {
            LineOrigin::Kept(old_line) => Some(old_line),
            LineOrigin::Written(_) => None,
        }
    }

    /// The lines that a line of the old text became: itself, or those of the hunk that replaced it.
    pub fn new_lines_for(&self, old_line: u32) -> Range<u32> {
        let num_started = self.0.partition_point(|hunk| hunk.old.start <= old_line);
        let line = match self.0[..num_started].last() {
            Some(hunk) if old_line < hunk.old.end => return hunk.new.clone(),
            Some(hunk) => old_line - hunk.old.end + hunk.new.end,
            None => old_line,
        };
        line..line + 1
    }

    /// The hunk that wrote a line of the new text, if any did.
    pub fn hunk_at(&self, line: u32) -> Option<&Hunk> {
        match self.origin_of(line) {
            LineOrigin::Kept(_) => None,
            LineOrigin::Written(hunk) => Some(hunk),
        }
    }

    /// Whether the change wrote a line of the new text.
    pub fn is_added(&self, line: u32) -> bool {
        self.hunk_at(line).is_some()
    }

    /// The old lines that became `span`. The range is empty if all of its lines are new.
    pub fn old_span(&self, span: &Range<u32>) -> Range<u32> {
        let start = match self.origin_of(span.start) {
            LineOrigin::Kept(first) => first,
            LineOrigin::Written(hunk) => {
                hunk.old.end - hunk.num_old_lines_for(hunk.new.end - span.start)
            }
        };
        let end = match self.origin_of(span.end.saturating_sub(1)) {
            LineOrigin::Kept(last) => last + 1,
            LineOrigin::Written(hunk) => {
                hunk.old.start + hunk.num_old_lines_for(span.end - hunk.new.start)
            }
        };
        start..end
    }

    fn origin_of(&self, line: u32) -> LineOrigin<'_> {
        let num_started = self.0.partition_point(|hunk| hunk.new.start <= line);
        match self.0[..num_started].last() {
            Some(hunk) if line < hunk.new.end => LineOrigin::Written(hunk),
            Some(hunk) => LineOrigin::Kept(line - hunk.new.end + hunk.old.end),
            None => LineOrigin::Kept(line),
        }
    }
}

impl Hunk {
    /// How many of the hunk's old lines belong to a span that holds `num_new_lines` of its new
    /// ones. A span that has only a part of the hunk gets at most one old line for each new one.
    fn num_old_lines_for(&self, num_new_lines: u32) -> u32 {
        let num_old_lines = self.old.len() as u32;
        if num_new_lines >= self.new.len() as u32 {
            num_old_lines
        } else {
            num_new_lines.min(num_old_lines)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_followed_back_through_insertions_and_rewrites() {
        let hunks = Hunks::between("a\nb\nc\nd\n", "x\ny\na\nB\nc\nd\nz\n");
        assert_eq!(hunks.old_line(3), Some(1));
        assert_eq!(hunks.old_line(4), None);
        assert_eq!(hunks.old_line(6), Some(4));
        assert_eq!(hunks.old_span(&(4..6)), 2..4);
        assert!(hunks.old_span(&(1..3)).is_empty());
        assert_eq!([1, 2, 4].map(|line| hunks.new_lines_for(line)), [3..4, 4..5, 6..7]);
    }
}
