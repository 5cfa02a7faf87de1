//! `loom trace`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::framework::{Command, Effect, Output, Text, positional};
use crate::change::observations::EarlierRuns;
use crate::change::trace::{self, TraceSummary};
use crate::error::{Error, Kind, Result};
use crate::index::Index;
use crate::text::counted;

pub fn command() -> Command {
    // It runs any program, so agents are not offered it.
    Command::writing("trace", run)
        .effect(Effect::Manages)
        .example("loom trace -- python3 -B -c 'import app; app.main()'")
}

/// Run a Python or Node program or its tests, and record which test runs which function.
///
/// `query tests` then names the tests that ran some code, and leaves out those that did not. In
/// Python, `callers` and `impact` also include the observed calls. Each observation counts until
/// the code that it saw changes. The program's output goes to standard error.
#[derive(Deserialize, JsonSchema)]
struct TraceArgs {
    /// The command to run, after `--`.
    #[serde(default)]
    #[schemars(transform = positional)]
    command: Vec<String>,
    /// First forget all earlier traces.
    clear: bool,
}

fn run(index: Index, args: TraceArgs) -> Result<TraceSummary> {
    let earlier_runs = if args.clear { EarlierRuns::Forget } else { EarlierRuns::Keep };
    match args.command.split_first() {
        Some((program, arguments)) => trace::run(index, program, arguments, earlier_runs),
        None if args.clear => trace::clear(index),
        None => Err(Error::new(Kind::Usage, "there is no command to trace")
            .with_hint("for example: loom trace -- pytest")),
    }
}

impl Output for TraceSummary {
    fn write(&self, text: &mut Text) {
        let mut line = format!(
            "saw {} and {} run; observed calls: {} new, {} in all",
            counted(self.tests, "test"),
            counted(self.functions, "function"),
            self.new,
            self.total
        );
        if let Some(status) = self.status
            && status != 0
        {
            line += &format!("; the command exited with {status}");
        }
        text.line(line);
    }
}
