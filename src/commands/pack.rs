//! `loom pack`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::framework::{
    Command, Effect, HistoryNeed, Output, SessionId, Text, TextKind, WithNotices, positional,
};
use super::shared::{FilterArgs, RevisionArgs};
use crate::change::packet::{self, ChangeBrief};
use crate::context::compress::Mode;
use crate::context::pack::{Brief, Target, TaskRow, task};
use crate::error::Result;
use crate::index::Index;

const DEFAULT_TASK_BUDGET: usize = 2000;
const DEFAULT_CHANGE_BUDGET: usize = 6000;
const DEFAULT_MAX_FILES: usize = 12;
/// Hosts cut a command's output short. This is where Claude Code does so by default.
const MAX_SHELL_OUTPUT_BYTES: usize = 30_000;

pub fn command() -> Command {
    Command::writing("pack", run)
        .effect(Effect::Reads)
        .needs_history(HistoryNeed::Recent)
        .serves_memories()
        .example("loom pack 'give gift carts a discount' --budget 800 --target claude")
        .example("loom pack --diff")
}

/// Get one brief for a task: constraints, memories, source, impact and tests.
///
/// With --diff, the brief is about a change instead. It has the diff, grouped by symbol, the open
/// review findings, and the rule files that apply, such as AGENTS.md. It leaves out whatever an
/// earlier `pack --diff` sent to the same --session, or without one to the same --target. The
/// options --base, --head, --staged, --files, --max-files, --mode and --resend each imply --diff.
#[derive(Deserialize, JsonSchema)]
struct PackArgs {
    /// The task or the question, in plain words.
    #[serde(default)]
    #[schemars(transform = positional)]
    task: String,
    /// The maximum number of tokens. The default is 2000, or 6000 with --diff.
    budget: Option<usize>,
    /// The agent that will read the brief, which decides its layout.
    #[schemars(extend("default" = "generic"))]
    target: Target,
    /// Include this session's memories. With --diff, also skip what this session was already sent.
    #[serde(default)]
    session: SessionId,
    #[serde(flatten)]
    filter: FilterArgs,
    /// Describe a change instead: by default, the uncommitted one.
    diff: bool,
    #[serde(flatten)]
    revisions: RevisionArgs,
    /// Include only the changes in these files or folders, separated by commas.
    #[serde(default)]
    files: Vec<String>,
    /// The maximum number of files to show the diff of. The default is 12.
    max_files: Option<usize>,
    /// How much to shorten rule files such as AGENTS.md: balanced (the default) drops the least,
    /// and terse the most.
    mode: Option<Mode>,
    /// Include everything, even what an earlier `pack --diff` already sent.
    resend: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Pack {
    Task(Brief<TaskRow>),
    Change(ChangeBrief),
}

impl PackArgs {
    fn asks_for_change(&self) -> bool {
        let RevisionArgs { base, head, staged } = &self.revisions;
        let names_revision = base.is_some() || head.is_some() || *staged;
        let has_change_option = !self.files.is_empty()
            || self.max_files.is_some()
            || self.mode.is_some()
            || self.resend;
        self.diff || names_revision || has_change_option
    }
}

fn run(index: Index, args: PackArgs) -> Result<WithNotices<Pack>> {
    if args.asks_for_change() { pack_change(index, &args) } else { pack_task(index, &args) }
}

fn pack_task(index: Index, args: &PackArgs) -> Result<WithNotices<Pack>> {
    let _snapshot = index.store.snapshot()?;
    let request = task::Request {
        task: &args.task,
        budget: args.budget.unwrap_or(DEFAULT_TASK_BUDGET),
        target: args.target,
        session: &args.session,
        filter: args.filter.resolve(index)?,
    };
    Ok(Pack::Task(task::pack(index, request)?).with_notices([]))
}

fn pack_change(index: Index, args: &PackArgs) -> Result<WithNotices<Pack>> {
    let change = args.revisions.change(index)?;
    let listed = args.files.iter().flat_map(|list| list.split(',')).map(str::trim);
    let mut paths: Vec<&str> = listed.filter(|path| !path.is_empty()).collect();
    paths.extend(args.filter.path.as_deref());
    let request = packet::Request {
        task: args.task.trim(),
        budget: args.budget.unwrap_or(DEFAULT_CHANGE_BUDGET),
        target: args.target,
        session: &args.session,
        paths,
        max_files: args.max_files.unwrap_or(DEFAULT_MAX_FILES),
        mode: args.mode.unwrap_or_default(),
        resends: args.resend,
    };
    Ok(Pack::Change(packet::pack(index, &change, &request)?).with_notices(change.notices))
}

impl Output for Pack {
    fn write(&self, text: &mut Text) {
        match self {
            Self::Task(brief) => text.raw(&brief.text),
            Self::Change(change) => text.raw(&change.brief.text),
        }
    }

    fn text_kind(&self) -> TextKind {
        TextKind::Document
    }

    /// Nobody knows what an agent would have searched and read for a task. For a change, it would
    /// have run `git diff`.
    fn alternative_bytes(&self) -> Option<usize> {
        match self {
            Self::Task(_) => None,
            Self::Change(change) => Some(change.diff_bytes.min(MAX_SHELL_OUTPUT_BYTES)),
        }
    }
}
