//! Posting a review on a pull request.
//!
//! It becomes one comment that is kept up to date, a label with the level of risk, and a comment
//! on the line of each finding. Posting the same review again changes nothing. A quiet review adds
//! nothing, and only corrects what loom has posted before.

mod api;
mod client;
mod line_comments;

use super::markdown;
use super::report::Review;
use crate::change::risk::RiskLevel;
use crate::error::{Error, Kind, Result};
use crate::repo::Revision;
use api::{Api, Comment};
use client::Failure;

/// The hidden first line by which loom recognises its comment with the whole review.
const REVIEW_MARKER: &str = "<!-- loom review -->";
const RISK_LEVELS: [RiskLevel; 4] =
    [RiskLevel::Low, RiskLevel::Medium, RiskLevel::High, RiskLevel::Critical];

pub struct PullRequest {
    api: Api,
    /// The commit that the lines of the findings belong to.
    commit: String,
}

/// The account that loom posts as.
enum Author {
    User {
        login: String,
    },
    /// The token of a workflow posts as a bot, whose login the API does not give.
    Workflow,
}

impl PullRequest {
    /// Finds the repository and the token in the variables that GitHub Actions sets. `head` is the
    /// end of the reviewed range.
    pub fn from_environment(number: u64, head: &Revision) -> Result<Self> {
        let Revision::Commit(commit) = head else {
            return Err(Error::new(Kind::Usage, "--post needs a range of commits")
                .with_hint("for example: loom review origin/main..HEAD --post 12"));
        };
        Ok(Self { api: Api::from_environment(number)?, commit: commit.clone() })
    }

    /// Posts a review, and returns a notice that says what happened. `mention` is added as a last
    /// line if the review needs someone's attention.
    pub fn post(&self, review: &Review, mention: Option<&str>) -> Result<String> {
        match self.try_to_post(review, mention) {
            Ok(notice) => Ok(notice),
            // This must not fail the workflow of every pull request from a fork.
            Err(Failure::Refused(refusal)) if refusal.is_read_only() => Ok(format!(
                "the review was not posted: the token may only read, as it does for a pull \
                 request from a fork (GitHub says: {})",
                refusal.reason
            )),
            Err(failure) => Err(failure.into()),
        }
    }

    fn try_to_post(&self, review: &Review, mention: Option<&str>) -> Result<String, Failure> {
        let number = self.api.number;
        let author = match self.api.login()? {
            Some(login) => Author::User { login },
            None => Author::Workflow,
        };
        let body = review_comment(review, mention);
        let comments = self.api.comments()?;
        match comments.iter().find(|comment| author.wrote(comment, REVIEW_MARKER)) {
            Some(comment) if comment.body == body => {}
            Some(comment) => self.api.edit_comment(comment.id, &body)?,
            None if review.is_quiet() => {
                return Ok(format!(
                    "posted nothing on #{number}: the change is clean and of low risk"
                ));
            }
            None => self.api.add_comment(&body)?,
        }
        self.update_label(review.risk.level)?;

        let mut earlier = self.api.line_comments()?;
        earlier.retain(|comment| author.wrote(comment, line_comments::MARKER_START));
        let tally = line_comments::update(&self.api, &self.commit, review, &earlier)?;
        Ok(format!("posted the review on #{number}, with {tally}"))
    }

    /// Leaves the pull request with the label of this level of risk, and with that of no other.
    fn update_label(&self, level: RiskLevel) -> Result<(), Failure> {
        let labels = self.api.labels()?;
        for candidate in RISK_LEVELS {
            let name = format!("risk:{candidate}");
            let is_present = labels.iter().any(|label| label.name == name);
            if candidate == level && !is_present {
                self.api.add_label(&name)?;
            } else if candidate != level && is_present {
                self.api.remove_label(&name)?;
            }
        }
        Ok(())
    }
}

impl Author {
    /// Whether a comment is one of loom's. Anyone can write a marker, so the author counts too.
    fn wrote(&self, comment: &Comment, marker: &str) -> bool {
        let Some(user) = &comment.user else { return false };
        let is_author = match self {
            Self::User { login } => user.login.as_ref() == Some(login),
            Self::Workflow => user.is_bot(),
        };
        is_author && comment.body.starts_with(marker)
    }
}

fn review_comment(review: &Review, mention: Option<&str>) -> String {
    let mut body = format!("{REVIEW_MARKER}\n{}", markdown::render_comment(review));
    if let Some(mention) = mention
        && !mention.trim().is_empty()
        && review.needs_attention()
    {
        body += &format!("\n{mention}\n");
    }
    body
}
