//! `loom status`.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::framework::{Command, Output, Page, Paging, Row, Text};
use crate::error::Result;
use crate::index::Index;
use crate::index::status::{self, FoundEnvironment, LanguageTotals, Problem, ProblemState, Totals};
use crate::memory::Ledger;
use crate::models::{self, ServerState};

/// The text names at most this many environments. The JSON has them all.
const MAX_SHOWN_ENVIRONMENTS: usize = 5;

pub fn command() -> Command {
    Command::reading("status", report).example("loom status")
}

/// Show what is indexed, and what was skipped or only partly parsed.
///
/// --limit and --offset cut only the list of skipped and partly parsed files.
#[derive(Deserialize, JsonSchema)]
struct StatusArgs {
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct StatusReport {
    root: String,
    database: String,
    journals: Vec<String>,
    #[serde(flatten)]
    totals: Totals,
    languages: Vec<LanguageTotals>,
    environments: Vec<FoundEnvironment>,
    servers: Vec<ServerState>,
    skipped: usize,
    partial: usize,
    offset: usize,
    #[serde(flatten)]
    problems: Page<Problem>,
}

fn report(index: Index, args: StatusArgs) -> Result<StatusReport> {
    let problems = status::problems(index)?;
    let count = |state| problems.iter().filter(|problem| problem.state == state).count();
    Ok(StatusReport {
        root: index.repo.root.display().to_string(),
        database: index.store.path().display().to_string(),
        journals: Ledger::new(index).journal_paths(),
        totals: status::totals(index)?,
        languages: status::languages(index)?,
        environments: status::environments(index)?,
        servers: models::server_states(&index.repo.settings),
        skipped: count(ProblemState::Skipped),
        partial: count(ProblemState::Partial),
        offset: args.paging.offset,
        problems: args.paging.page(problems),
    })
}

impl Output for StatusReport {
    fn write(&self, text: &mut Text) {
        let totals = &self.totals;
        let mut facts = vec![
            ("root", self.root.clone()),
            ("database", self.database.clone()),
            ("files", format!("{} listed; parsed: {}", totals.files, self.parsed_languages())),
            ("symbols", totals.symbols.to_string()),
            ("imports", totals.imports.to_string()),
            ("calls", call_shares(totals)),
            ("libraries", self.environment_list()),
            ("memories", format!("{}, kept in {}", totals.memories, self.journals.join(" and "))),
        ];
        for ServerState { job, model, address, state } in &self.servers {
            facts.push((job, format!("{model} at {address}: {state}")));
        }
        facts.push((
            "problems",
            format!("{} skipped, {} partly parsed", self.skipped, self.partial),
        ));
        text.table(facts.into_iter().map(|(label, value)| [label.to_owned(), value]));
        self.problems.write(text);
    }
}

impl StatusReport {
    fn environment_list(&self) -> String {
        if self.environments.is_empty() {
            return "none are read: no environment was found, or `libraries` is off".to_owned();
        }
        let shown = self.environments.iter().take(MAX_SHOWN_ENVIRONMENTS);
        let describe = |found: &FoundEnvironment| match found.why_unread {
            Some(reason) => format!("{} (not read: {reason})", found.folder),
            None => format!("{} ({})", found.folder, found.ecosystem),
        };
        let list = shown.map(describe).join(", ");
        match self.environments.len().saturating_sub(MAX_SHOWN_ENVIRONMENTS) {
            0 => list,
            others => format!("{list} and {others} more"),
        }
    }

    fn parsed_languages(&self) -> String {
        if self.languages.is_empty() {
            return "none".to_owned();
        }
        self.languages.iter().map(|row| format!("{} {}", row.files, row.language)).join(", ")
    }
}

fn call_shares(totals: &Totals) -> String {
    let share = |count: usize, label: &str| {
        let percent = 100.0 * count as f64 / totals.calls.max(1) as f64;
        format!("{count} {label} ({percent:.1}%)")
    };
    let resolved = share(totals.resolved, "resolved");
    let external = share(totals.external, "external");
    let unknown = share(totals.unknown, "unknown");
    format!("{}: {resolved}, {external}, {unknown}", totals.calls)
}

impl Row for Problem {
    fn write(&self, text: &mut Text) {
        let state = match self.state {
            ProblemState::Skipped => "skipped",
            ProblemState::Partial => "partly parsed",
        };
        text.line(format!("  {}: {state}, {}", self.path, self.reason));
    }
}
