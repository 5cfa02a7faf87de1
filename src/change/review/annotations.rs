//! A review as remarks on single lines, and as the workflow commands that make GitHub show them.

use super::report::Review;
use super::rules::Priority;
use crate::change::verify::Level;
use crate::text::printable;

/// A broken place or a finding.
pub(super) struct Annotation<'a> {
    pub rule: &'static str,
    pub priority: Priority,
    pub path: &'a str,
    pub line: u32,
    pub message: &'a str,
}

/// The broken places, and then the findings. Problems at the level CHECK are left out.
pub(super) fn of(review: &Review) -> Vec<Annotation<'_>> {
    let mut annotations = Vec::new();
    for problem in review.problems_at(Level::Stop) {
        annotations.push(Annotation {
            rule: problem.kind.into(),
            priority: Priority::P1,
            path: &problem.path,
            line: problem.line.unwrap_or(1),
            message: &problem.message,
        });
    }
    for finding in &review.findings {
        annotations.push(Annotation {
            rule: finding.rule.into(),
            priority: finding.priority,
            path: &finding.path,
            line: finding.line,
            message: &finding.message,
        });
    }
    annotations
}

/// One workflow command of GitHub Actions for each annotation.
pub fn render(review: &Review) -> String {
    let mut commands = String::new();
    for Annotation { rule, priority, path, line, message } in of(review) {
        let level = match priority {
            Priority::P1 => "error",
            Priority::P2 => "warning",
            Priority::P3 => "notice",
        };
        let file = escape_property(path);
        let message = escape_data(message);
        commands += &format!("::{level} file={file},line={line},title=loom {rule}::{message}\n");
    }
    commands
}

/// Without this, a line break in a file's name could start a workflow command of its own.
fn escape_data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
