//! `loom usage`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::framework::{Command, Effect, Output, Page, Row, Text};
use crate::error::Result;
use crate::index::Index;
use crate::workspace::usage::{self, CommandUsage};

const BASIS: &str = "Source from `show` is compared with reading the same lines, `pack --diff` \
    with as much of `git diff` as a host shows, and a hook with nothing. What an agent would have \
    done in place of any other call is not known, so no saving is claimed for it.";

pub fn command() -> Command {
    Command::writing("usage", list).effect(Effect::Reads).example("loom usage")
}

/// Show how often each command was called, how long it took and how much it printed.
///
/// An answer is compared with what an agent would have read without loom only where that is known:
/// source from `show` with the same lines, and `pack --diff` with the diff, up to 30,000 bytes. All
/// that hooks send counts as a cost. Nothing leaves this machine.
#[derive(Deserialize, JsonSchema)]
struct UsageArgs {
    /// Count only the calls of the last N days. 0 counts all calls.
    #[schemars(extend("default" = 0))]
    days: i64,
}

#[derive(Serialize)]
struct UsageReport {
    #[serde(flatten)]
    commands: Page<CommandUsage>,
    /// The savings less the losses and what hooks sent. It may be negative.
    net_saved_bytes: i64,
    /// What was printed by the calls that have no known alternative.
    unmeasured_bytes: u64,
    basis: &'static str,
}

fn list(index: Index, args: UsageArgs) -> Result<UsageReport> {
    let rows = usage::summarise(index.store, args.days)?;
    Ok(UsageReport {
        net_saved_bytes: rows.iter().filter_map(|row| row.saved_bytes).sum(),
        unmeasured_bytes: rows.iter().map(|row| row.unmeasured_bytes).sum(),
        commands: Page::whole(rows),
        basis: BASIS,
    })
}

fn difference(saved_bytes: i64) -> String {
    let direction = if saved_bytes > 0 { "fewer" } else { "more" };
    format!("{} bytes {direction} than without loom", saved_bytes.unsigned_abs())
}

impl Output for UsageReport {
    fn write(&self, text: &mut Text) {
        self.commands.write(text);
        if self.commands.rows.is_empty() {
            return;
        }
        if self.commands.rows.iter().any(|row| row.measured_calls > 0) {
            text.line(format!("compared calls, in all: {}", difference(self.net_saved_bytes)));
        }
        text.line(format!("not compared: {} bytes", self.unmeasured_bytes));
        text.line(format!("basis: {}", self.basis));
    }
}

impl Row for CommandUsage {
    const WHEN_EMPTY: Option<&str> = Some("nothing has been called yet");

    fn write(&self, text: &mut Text) {
        let Self { via, operation, calls, median_ms, slowest_ms, bytes, .. } = self;
        let mut line = format!(
            "{via} {operation}: calls {calls}, median {median_ms:.1} ms, \
             slowest {slowest_ms:.1} ms, bytes {bytes}"
        );
        if let Some(saved_bytes) = self.saved_bytes {
            line += &format!("; {} compared, {}", self.measured_calls, difference(saved_bytes));
        }
        text.line(line);
    }
}
