//! `loom verify`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::framework::{
    Command, HistoryNeed, Output, Page, Paging, Row, SessionId, Status, Text, WithNotices,
};
use super::shared::RangeArgs;
use crate::change::test_selection::{self, Reach, Test};
use crate::change::verify::{self, Level, Problem};
use crate::error::Result;
use crate::index::Index;
use crate::text::counted;

pub fn command() -> Command {
    Command::reading("verify", run)
        .needs_history(HistoryNeed::Optional)
        .serves_memories()
        .example("loom verify")
        .example("loom verify --staged")
}

/// Say what a change breaks: GO, CHECK or STOP, with the places and the tests to run.
///
/// STOP means that something is certainly broken, and only then is the exit status 1. CHECK means
/// that something may be. What was wrong before the change never counts. --limit and --offset cut
/// only the list of problems, and never change the verdict. For a summary that also covers risk and
/// style, run `loom review`.
#[derive(Deserialize, JsonSchema)]
struct VerifyArgs {
    #[serde(flatten)]
    range: RangeArgs,
    /// Also name the affected files that this session has not read.
    session: Option<SessionId>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct VerifyReport {
    #[serde(flatten)]
    problems: Page<Problem>,
    verdict: Level,
    range: String,
    /// How many problems are STOPs.
    stop: usize,
    /// How many problems are CHECKs.
    check: usize,
    dismissed: usize,
    tests: Vec<Test>,
    has_more_tests: bool,
    /// Sentences that say that every test is affected, or what loom could not follow to a test.
    test_notes: Vec<String>,
    /// The shell commands that run the tests.
    commands: Vec<String>,
    /// A line that names the tests for which loom knows no command.
    #[serde(skip)]
    tests_without_runner: Option<String>,
    #[serde(skip)]
    is_surely_untested: bool,
    #[serde(skip)]
    is_change_empty: bool,
}

fn run(index: Index, args: VerifyArgs) -> Result<WithNotices<VerifyReport>> {
    let change = args.range.change(index)?;
    let verification = verify::run(index, &change, args.session.as_deref())?;
    let tests = test_selection::of_change(index, &change, Reach::Nearest)?;
    let report = VerifyReport {
        verdict: verify::verdict(&verification.problems),
        range: change.range.label.clone(),
        stop: verification.count(Level::Stop),
        check: verification.count(Level::Check),
        dismissed: verification.dismissed,
        problems: args.paging.page(verification.problems),
        commands: tests.commands(),
        tests_without_runner: tests.without_runner(),
        has_more_tests: tests.is_cut,
        test_notes: tests.notes(),
        is_surely_untested: tests.are_surely_none(),
        tests: tests.all,
        is_change_empty: change.is_empty(),
    };
    Ok(report.with_notices(change.notices))
}

impl Output for VerifyReport {
    fn write(&self, text: &mut Text) {
        let Self { verdict, range, stop, check, .. } = self;
        if self.is_change_empty {
            text.line(format!("{verdict}: nothing differs in {range}"));
        } else if *verdict == Level::Go {
            text.line(format!("{verdict}: nothing is broken in {range}"));
        } else {
            text.line(format!("{verdict}: {stop} broken, {check} to check in {range}"));
        }
        self.problems.write(text);
        if self.dismissed > 0 {
            let findings = counted(self.dismissed, "finding");
            text.line(format!("{findings} dismissed by a `loom: ignore` comment"));
        }
        self.write_tests(text);
    }

    fn status(&self) -> Status {
        if self.verdict == Level::Stop { Status::GateFailed } else { Status::Success }
    }
}

impl VerifyReport {
    fn write_tests(&self, text: &mut Text) {
        for command in &self.commands {
            text.line(format!("test: {command}"));
        }
        if let Some(line) = &self.tests_without_runner {
            text.line(line);
        }
        for note in &self.test_notes {
            text.line(note);
        }
        if self.has_more_tests {
            text.line("more tests may reach it: loom query tests");
        } else if self.is_surely_untested && !self.is_change_empty {
            text.line("no test reaches this change");
        }
    }
}

impl Row for Problem {
    fn write(&self, text: &mut Text) {
        let Self { level, path, message, .. } = self;
        match self.line {
            Some(line) => text.line(format!("{level} {path}:{line} {message}")),
            None => text.line(format!("{level} {path} {message}")),
        }
    }
}
