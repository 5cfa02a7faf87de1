//! `loom review`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::framework::{
    Command, HistoryNeed, Output, Text, TextKind, WithNotices, command_line_only,
};
use super::shared::RangeArgs;
use crate::change::review::github::PullRequest;
use crate::change::review::{self, Review, annotations, markdown, sarif};
use crate::error::Result;
use crate::index::Index;

pub fn command() -> Command {
    Command::reading("review", run)
        .needs_history(HistoryNeed::Optional)
        .serves_memories()
        .example("loom review 'HEAD^!'")
        .example("loom review --format sarif")
}

/// Summarise a change for a reviewer, with findings on the lines that it adds.
///
/// A review has the results of `verify` and `risk`, the changed symbols, the nearest tests and a
/// checklist. Unlike those two commands, it is not a gate: what it finds does not change the exit
/// status.
#[derive(Deserialize, JsonSchema)]
struct ReviewArgs {
    #[serde(flatten)]
    range: RangeArgs,
    /// The format of the review. `github` gives annotations for a GitHub Actions workflow.
    #[schemars(extend("default" = "markdown"))]
    format: Format,
    /// Post the review on the pull request with this number, unless the change is clean and of low
    /// risk. This needs GITHUB_API_URL, GITHUB_REPOSITORY and GITHUB_TOKEN.
    #[schemars(transform = command_line_only)]
    post: Option<u64>,
    /// With --post, a last line to add if the review needs attention, such as a team's name.
    #[schemars(transform = command_line_only)]
    mention: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Markdown,
    Sarif,
    Github,
}

#[derive(Serialize)]
struct FormattedReview {
    #[serde(flatten)]
    review: Review,
    text: String,
}

fn run(index: Index, args: ReviewArgs) -> Result<WithNotices<FormattedReview>> {
    let change = args.range.change(index)?;
    // A missing token is reported before the work, and not after it.
    let pull_request = match args.post {
        Some(number) => Some(PullRequest::from_environment(number, &change.range.head)?),
        None => None,
    };
    let review = review::run(index, &change)?;

    let mut notices = change.notices.clone();
    if let Some(pull_request) = pull_request {
        notices.push(pull_request.post(&review, args.mention.as_deref())?);
    }
    let text = match args.format {
        Format::Markdown => markdown::render(&review),
        Format::Sarif => sarif::render(index.repo, &change, &review),
        Format::Github => annotations::render(&review),
    };
    Ok(FormattedReview { review, text }.with_notices(notices))
}

impl Output for FormattedReview {
    fn write(&self, text: &mut Text) {
        text.raw(&self.text);
    }

    /// A notice in the text would spoil SARIF.
    fn text_kind(&self) -> TextKind {
        TextKind::Data
    }
}
