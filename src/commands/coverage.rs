//! `loom coverage` and its subcommands.

use schemars::JsonSchema;
use serde::Deserialize;

use super::framework::{Command, Effect, Output, Text, positional};
use crate::change::coverage::{self, ImportSummary};
use crate::change::observations::EarlierRuns;
use crate::error::{Error, Kind, Result};
use crate::index::Index;
use crate::text::counted;

const EXAMPLE: &str =
    r"printf 'SF:shop/prices.py\nDA:1,1\nend_of_record\n' | loom coverage import -";

pub fn commands() -> Vec<Command> {
    vec![
        Command::group("coverage", "Take in what a coverage tool measured.").example(EXAMPLE),
        // It reads any file, so agents are not offered it.
        Command::writing("coverage import", import).effect(Effect::Manages).example(EXAMPLE),
    ]
}

/// Read a coverage report, and keep which lines and functions the tests ran.
///
/// The report is coverage.py's data file or JSON, LCOV, Cobertura, JaCoCo's XML, or a profile of
/// Go. It adds to earlier reports, and counts for each file until that file changes. `review` then
/// names the changed lines that no test ran. To record without a coverage tool, run `loom trace`.
#[derive(Deserialize, JsonSchema)]
struct ImportArgs {
    /// The report, or `-` for standard input.
    #[schemars(transform = positional)]
    file: Option<String>,
    /// First forget all earlier reports.
    clear: bool,
}

fn import(index: Index, args: ImportArgs) -> Result<ImportSummary> {
    let earlier_runs = if args.clear { EarlierRuns::Forget } else { EarlierRuns::Keep };
    match args.file {
        Some(file) => coverage::import(index, &file, earlier_runs),
        None if args.clear => coverage::clear(index),
        None => Err(Error::new(Kind::Usage, "there is no report to import")
            .with_hint("for example: loom coverage import coverage/lcov.info")),
    }
}

impl Output for ImportSummary {
    fn write(&self, text: &mut Text) {
        let Some(format) = self.format else {
            text.line("forgot all coverage reports");
            return;
        };
        let mut line = format!(
            "imported {format}: {} of {} ran, in {}",
            self.lines_run,
            counted(self.lines, "line"),
            counted(self.files, "file")
        );
        if self.tests > 0 {
            line += &format!(", with {}", counted(self.tests, "test"));
        }
        text.line(line);
        let left_out = [
            (&self.outdated, "changed since the report was made"),
            (&self.unmatched, "not found in this repository"),
        ];
        for (paths, reason) in left_out {
            if let Some(example) = paths.first() {
                let count = counted(paths.len(), "file");
                text.line(format!("left out {count}, {reason}, such as {example}"));
            }
        }
    }
}
