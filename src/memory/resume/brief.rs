//! A brief, and fitting its sections into a budget of tokens.

use crate::text::{clip, collapse_whitespace, printable, tokens};

const MAX_LINE_BYTES: usize = 400;
const PATHS_PER_LINE: usize = 4;
const LEFT_OUT_LINE: &str = "… there is more: raise --budget, or see `loom memory list`\n";

pub struct Brief {
    /// Every section, with only the lines that fit.
    pub sections: Vec<Section>,
    /// Whether any line was left out.
    pub is_cut: bool,
    pub text: String,
    /// A hash of what was saved in memories and checkpoints, whether or not it fitted.
    pub saved_digest: u64,
}

pub struct Section {
    /// Its name in JSON.
    pub field: &'static str,
    heading: &'static str,
    /// How many lines it gets in each round, while the budget is handed out to the sections in
    /// turn.
    lines_per_turn: usize,
    max_line_bytes: Option<usize>,
    pub lines: Vec<BriefLine>,
}

pub struct BriefLine {
    pub text: String,
    /// The handle of the memory that the line shows, if it shows one.
    pub handle: Option<String>,
}

impl Section {
    pub(super) fn new(field: &'static str, heading: &'static str, lines: Vec<BriefLine>) -> Self {
        Self { field, heading, lines_per_turn: 1, max_line_bytes: Some(MAX_LINE_BYTES), lines }
    }

    pub(super) fn lines_per_turn(self, lines_per_turn: usize) -> Self {
        Self { lines_per_turn, ..self }
    }

    /// For lines that were cut to their share of the budget: they stay whole, and take one turn.
    pub(super) fn already_sized(self) -> Self {
        Self { lines_per_turn: self.lines.len(), max_line_bytes: None, ..self }
    }

    /// The text that one line adds to the brief. The first line brings the heading with it.
    fn rendered(&self, index: usize) -> [String; 2] {
        let heading = if index == 0 { format!("## {}\n", self.heading) } else { String::new() };
        [heading, format!("- {}\n", self.lines[index].text)]
    }
}

impl Brief {
    /// Keeps the lines that fit into `budget`.
    pub(super) fn fit(mut sections: Vec<Section>, budget: usize, saved_digest: u64) -> Self {
        for section in &mut sections {
            let max_bytes = section.max_line_bytes.map_or(usize::MAX, |bytes| bytes.min(budget));
            for line in &mut section.lines {
                line.text = printable(&clip(&collapse_whitespace(&line.text), max_bytes));
            }
        }
        let line_counts = count_fitting_lines(&sections, budget);
        let mut text = String::new();
        let mut is_cut = false;
        for (section, num_lines) in sections.iter_mut().zip(line_counts) {
            is_cut |= num_lines < section.lines.len();
            section.lines.truncate(num_lines);
            text.extend((0..num_lines).flat_map(|index| section.rendered(index)));
        }
        if is_cut {
            text += LEFT_OUT_LINE;
        }
        Self { sections, is_cut, text, saved_digest }
    }
}

/// A line for each text that is not empty.
pub(super) fn plain_lines(texts: impl IntoIterator<Item = String>) -> Vec<BriefLine> {
    let texts = texts.into_iter().filter(|text| !text.is_empty());
    texts.map(|text| BriefLine { text, handle: None }).collect()
}

pub(super) fn path_lines(paths: &[String]) -> Vec<BriefLine> {
    plain_lines(paths.chunks(PATHS_PER_LINE).map(|paths| paths.join(", ")))
}

/// How many lines each section gets. The sections take turns, so that none crowds out another.
fn count_fitting_lines(sections: &[Section], budget: usize) -> Vec<usize> {
    let mut tokens_left =
        tokens::usable_budget(budget).saturating_sub(tokens::estimate(LEFT_OUT_LINE));
    let mut line_counts = vec![0; sections.len()];
    loop {
        let tokens_before_turn = tokens_left;
        for (section, num_lines) in sections.iter().zip(&mut line_counts) {
            let end_of_turn = section.lines.len().min(*num_lines + section.lines_per_turn);
            while *num_lines < end_of_turn {
                let parts = section.rendered(*num_lines);
                let cost: usize = parts.iter().map(|part| tokens::estimate(part)).sum();
                if cost > tokens_left {
                    break;
                }
                tokens_left -= cost;
                *num_lines += 1;
            }
        }
        if tokens_left == tokens_before_turn {
            return line_counts;
        }
    }
}
