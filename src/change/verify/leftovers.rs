//! The lines that still name something that a change took away, where no resolved reference shows
//! it: in templates, settings, strings, and code that loom cannot resolve.

use super::comparison::{Comparison, UnparsedFiles};
use super::gone;
use super::links::{LinkComparison, gone_names};
use super::problem::{Fault, Level, Problem, ProblemKind};
use super::unseen::UnindexedFiles;
use crate::change::text_refs::{self, AfterChange, SearchScope, Subject};
use crate::error::Result;

pub fn find(
    comparison: &Comparison,
    links: &LinkComparison,
    unparsed: &UnparsedFiles,
    unindexed: &mut UnindexedFiles,
) -> Result<Vec<Problem>> {
    let mut sought = gone::find(comparison, unparsed);
    if unparsed.is_empty() {
        sought.extend(gone_names(links)?);
    }
    let num_gone = sought.len();
    // Changed signatures matter only in files outside the index. The resolver checks all others.
    if !unindexed.is_empty() {
        sought.extend(gone::changed_signatures(comparison.change));
    }
    let (subjects, descriptions): (Vec<Subject>, Vec<String>) =
        sought.into_iter().map(|gone| (gone.subject, gone.description)).unzip();
    let after = AfterChange {
        change: comparison.change,
        overlay: comparison.after,
        replaced: comparison.replaced,
        affected: &comparison.affected_paths(),
    };
    let scope = SearchScope { index: comparison.index, after: Some(after) };

    let mut problems = Vec::new();
    for reference in text_refs::find(scope, &subjects, unindexed.texts())? {
        let word = subjects[reference.subject].word();
        if links.explains_word(&reference.path, reference.line, word)? {
            continue;
        }
        let mut message = format!("still has {}", descriptions[reference.subject]);
        let is_gone = reference.subject < num_gone;
        let kind = match unindexed.reason_for(&reference.path) {
            Some(reason) => {
                message += &format!("; {reason}");
                ProblemKind::Unseen
            }
            None if is_gone => ProblemKind::Leftover,
            None => continue,
        };
        let fault = Fault::new(Level::Check, word, message);
        problems.push(fault.at(kind, &reference.path, reference.line));
    }
    Ok(problems)
}
