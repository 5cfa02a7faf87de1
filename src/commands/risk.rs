//! `loom risk`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::framework::{Command, HistoryNeed, Output, Page, Row, Status, Text, WithNotices};
use super::shared::RangeArgs;
use crate::change::risk::{self, Driver, Risk};
use crate::change::surface::{self, Surface};
use crate::error::Result;
use crate::index::Index;

pub fn command() -> Command {
    Command::reading("risk", run)
        .needs_history(HistoryNeed::Optional)
        .example("loom risk --fail-above 70")
        .example("loom risk 'HEAD^!'")
}

/// Score a change's risk from 0 to 100, and name what drives it.
///
/// The score rests on the size and the spread of the change, on the history of the code that it
/// touches, and on what it does to routes, guards, variables, migrations and dependencies.
/// Documents and generated files do not count. It says how closely to review a change; to see what
/// the change breaks, run `loom verify`.
#[derive(Deserialize, JsonSchema)]
struct RiskArgs {
    #[serde(flatten)]
    range: RangeArgs,
    /// Exit with status 1 if the score is higher than this.
    fail_above: Option<u64>,
}

#[derive(Serialize)]
struct RiskReport {
    /// The drivers once more, as the rows that every list has.
    #[serde(flatten)]
    page: Page<Driver>,
    #[serde(flatten)]
    risk: Risk,
    surface: Surface,
    range: String,
    #[serde(skip)]
    is_too_risky: bool,
    #[serde(skip)]
    is_change_empty: bool,
}

fn run(index: Index, args: RiskArgs) -> Result<WithNotices<RiskReport>> {
    let change = args.range.change(index)?;
    let surface = surface::of(index, &change)?;
    let risk = risk::score(index, &change, &surface)?;
    let report = RiskReport {
        page: Page::whole(risk.drivers.clone()),
        is_too_risky: args.fail_above.is_some_and(|max_score| u64::from(risk.score) > max_score),
        risk,
        surface,
        range: change.range.label.clone(),
        is_change_empty: change.is_empty(),
    };
    Ok(report.with_notices(change.notices))
}

impl Output for RiskReport {
    fn write(&self, text: &mut Text) {
        let Risk { score, level, drivers, standing } = &self.risk;
        text.line(format!("risk {score} of 100 ({level}) for {}", self.range));
        if !drivers.is_empty() {
            text.indented(1, |text| self.page.write(text));
        } else if self.is_change_empty {
            text.line("nothing differs; name a range, such as main..HEAD");
        } else {
            text.line("no code has changed");
        }
        for concern in &self.surface.concerns {
            text.line(format!("{}:{} {}", concern.path, concern.line, concern.message));
        }
        if let Some(standing) = standing {
            text.line(standing.to_string());
        }
    }

    fn status(&self) -> Status {
        if self.is_too_risky { Status::GateFailed } else { Status::Success }
    }
}

impl Row for Driver {
    fn write(&self, text: &mut Text) {
        let Self { name, value, points, meaning } = self;
        text.line(format!("{points:.1} for {name} ({meaning}: {value})"));
    }
}
