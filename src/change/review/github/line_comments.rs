//! Keeping one comment on the line of each finding.

use std::fmt;

use itertools::Itertools;

use super::api::{Api, Comment, NewLineComment};
use super::client::Failure;
use crate::change::review::report::Review;
use crate::change::review::rules::Finding;
use crate::text::counted;

/// A comment's hidden first line starts like this, and goes on with the name of its rule.
pub const MARKER_START: &str = "<!-- loom ";
const RESOLVED_BODY: &str = "<!-- loom resolved -->\nThis finding no longer applies.";
const MAX_COMMENTS: usize = 20;

/// What became of the comments on lines.
#[derive(Default)]
pub struct Tally {
    num_added: usize,
    /// GitHub's reason for each comment that it refused, such as a line outside its diff.
    refusals: Vec<String>,
}

/// Comments on the findings that have no comment yet, and corrects those of loom's `earlier`
/// comments whose finding is gone. `commit` is the one that the lines belong to.
pub fn update(
    api: &Api,
    commit: &str,
    review: &Review,
    earlier: &[Comment],
) -> Result<Tally, Failure> {
    let is_current = |comment: &Comment| review.findings.iter().any(|it| is_about(comment, it));
    for comment in earlier {
        // GitHub itself marks a comment as outdated once its line has changed.
        if comment.line.is_some() && comment.body != RESOLVED_BODY && !is_current(comment) {
            api.edit_line_comment(comment.id, RESOLVED_BODY)?;
        }
    }

    let mut tally = Tally::default();
    for finding in review.findings_for_comments().take(MAX_COMMENTS) {
        if earlier.iter().any(|comment| is_about(comment, finding)) {
            continue;
        }
        let comment = NewLineComment {
            body: body_of(finding),
            commit_id: commit,
            path: &finding.path,
            line: finding.line,
            side: "RIGHT",
        };
        match api.add_line_comment(&comment) {
            Ok(()) => tally.num_added += 1,
            Err(Failure::Refused(refusal)) if refusal.is_about_content() => {
                tally.refusals.push(refusal.reason);
            }
            Err(failure) => return Err(failure),
        }
    }
    Ok(tally)
}

fn marker_of(finding: &Finding) -> String {
    format!("{MARKER_START}{} -->", finding.rule)
}

fn body_of(finding: &Finding) -> String {
    format!("{}\n**{}** {}", marker_of(finding), finding.priority, finding.message)
}

fn is_about(comment: &Comment, finding: &Finding) -> bool {
    comment.line == Some(finding.line)
        && comment.path.as_ref() == Some(&finding.path)
        && comment.body.starts_with(&marker_of(finding))
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} on lines", counted(self.num_added, "new comment"))?;
        if !self.refusals.is_empty() {
            let reasons = self.refusals.iter().unique().join("; ");
            write!(formatter, "; GitHub refused {} more: {reasons}", self.refusals.len())?;
        }
        Ok(())
    }
}
