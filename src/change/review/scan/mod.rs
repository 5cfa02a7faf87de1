//! Applying the rules to the lines that a change adds.
//!
//! Each rule looks only at the region that it is about, so `eval` in a comment is not a finding,
//! and neither is `TODO` in a string. Code that was only moved or indented is not new.

mod added_lines;
mod addresses;
mod calls;
mod credentials;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::rules::{Finding, Rule};
use crate::change::compare::Change;
use crate::change::dismissals::dismissed_lines;
use crate::change::files::FileRole;
use crate::change::verify::Comparison;
use crate::error::Result;
use crate::index::with_deep_stack;
use crate::lang::purpose::is_lock_file;
use crate::text::counted;
use crate::text::pattern::{Pattern, pattern};
use added_lines::{AddedLine, ScannedFile};

static TODO_MARK: Pattern = pattern!(r"\b(?:TODO|FIXME|XXX|HACK)\b");
/// A link, or an issue's number as `#12` or `SHOP-12`.
static ISSUE_REFERENCE: Pattern = pattern!(r"https?://|#\d+\b|\b[A-Z]{2,}-\d{2,}\b");

/// The findings on the lines that a change adds.
pub fn findings(comparison: &Comparison) -> Result<Vec<Finding>> {
    let change = comparison.change;
    let files = change.files.par_iter().filter(|file| !is_lock_file(file.path()));
    let files: Vec<ScannedFile> = with_deep_stack(|| files.filter_map(ScannedFile::of).collect())?;
    let risky_calls = calls::RiskyCalls::find(comparison.after, &files)?;
    let mut removed_code = RemovedCode::of(change);

    let mut findings = Vec::new();
    let mut todos = Vec::new();
    for file in &files {
        let dismissed_lines = dismissed_lines(file.path, file.text);
        for line in &file.lines {
            let mut rules = Vec::new();
            if credentials::is_on(file, line) {
                rules.push(Rule::Secret);
            }
            if dismissed_lines.contains(&line.number) && file.role != FileRole::Document {
                rules.push(Rule::Dismissal);
            }
            if file.role == FileRole::Code && !removed_code.take(line) {
                rules.extend(risky_calls.rules_broken_by(file, line));
                if addresses::has_unencrypted_endpoint(line) {
                    rules.push(Rule::Http);
                }
                if has_untracked_todo(line) {
                    todos.push(Rule::Todo.at(file.path, line.number));
                }
            }
            findings.extend(rules.into_iter().map(|rule| rule.at(file.path, line.number)));
        }
    }
    findings.extend(first_for_all(todos));
    Ok(findings)
}

/// An author knows of their own TODOs, so one finding is enough.
fn first_for_all(todos: Vec<Finding>) -> Option<Finding> {
    let num_others = todos.len().saturating_sub(1);
    let mut first = todos.into_iter().next()?;
    if num_others > 0 {
        first.message +=
            &format!(" The change has {} like it.", counted(num_others, "more comment"));
    }
    Some(first)
}

fn has_untracked_todo(line: &AddedLine) -> bool {
    TODO_MARK.is_match(&line.comments) && !ISSUE_REFERENCE.is_match(&line.comments)
}

/// How often a change takes each line out of the project's code.
struct RemovedCode(FxHashMap<String, usize>);

impl RemovedCode {
    fn of(change: &Change) -> Self {
        let mut counts = FxHashMap::default();
        for file in change.files.iter().filter(|file| file.role() == FileRole::Code) {
            for (_, text) in file.removed_lines() {
                *counts.entry(without_formatting(text)).or_default() += 1;
            }
        }
        Self(counts)
    }

    /// Whether an added line is one of the removed ones. Each of those accounts for one addition.
    fn take(&mut self, line: &AddedLine) -> bool {
        match self.0.get_mut(&without_formatting(line.text)) {
            None | Some(0) => false,
            Some(count) => {
                *count -= 1;
                true
            }
        }
    }
}

/// A line without the characters that a formatter may change.
fn without_formatting(line: &str) -> String {
    line.replace(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | ',' | ';'), "")
}
