//! `loom checkpoint` and `loom resume`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::framework::{
    Answer, Command, IntoAnswer, Output, SessionId, Text, TextKind, WithNotices, positional,
};
use crate::error::Result;
use crate::guidance;
use crate::index::{Index, lookup};
use crate::memory::Ledger;
use crate::memory::checkpoints::Progress;
use crate::memory::record::provenance;
use crate::memory::resume::Brief;
use crate::text::tokens;

const NOTHING_TO_RESUME: &str =
    "nothing to resume; `loom checkpoint` and `loom memory add` save what matters\n";

pub fn commands() -> Vec<Command> {
    vec![
        Command::writing("checkpoint", checkpoint).example(
            "loom checkpoint --goal 'Add gift wrapping' --open 'Test the empty cart' \
             --read shop/cart.py",
        ),
        Command::reading("resume", resume).example("loom resume"),
    ]
}

/// Save where the work stands, with the uncommitted diff.
///
/// Whatever you leave out is carried over from the last checkpoint, unless you give a new goal.
/// `loom resume` gives it all back.
#[derive(Deserialize, JsonSchema)]
struct CheckpointArgs {
    /// What was just done, or what comes next.
    #[schemars(transform = positional)]
    note: Option<String>,
    /// What the work is for.
    goal: Option<String>,
    /// Something that is still to do. Repeat it for each item. The items replace those of the last
    /// checkpoint, and --open '' clears them.
    #[serde(default)]
    open: Vec<String>,
    /// A file that you have read during this work. Repeat it for each file.
    #[serde(default)]
    read: Vec<String>,
    /// Mark the checkpoint as routine. Only the newest 20 routine checkpoints are kept.
    automatic: bool,
    /// The session that it belongs to.
    #[serde(default)]
    session: SessionId,
}

#[derive(Serialize)]
struct CheckpointOutput {
    id: String,
    written: bool,
    /// The number of open items.
    open: usize,
    diff_lines: usize,
}

fn checkpoint(index: Index, args: CheckpointArgs) -> Result<WithNotices<CheckpointOutput>> {
    let mut open = None;
    if !args.open.is_empty() {
        open = Some(args.open.into_iter().filter(|item| !item.trim().is_empty()).collect());
    }
    let saved = Ledger::new(index).checkpoint(Progress {
        session: args.session.to_string(),
        is_automatic: args.automatic,
        goal: args.goal.map(|goal| goal.trim().to_owned()),
        note: args.note.map(|note| note.trim().to_owned()),
        open,
        read: args.read.iter().map(|path| lookup::path(index, path)).collect::<Result<_>>()?,
    })?;
    let output = CheckpointOutput {
        id: saved.checkpoint.id,
        written: saved.is_new,
        open: saved.checkpoint.open.len(),
        diff_lines: saved.checkpoint.diff.lines().count(),
    };
    Ok(output.with_notices(saved.notices))
}

impl Output for CheckpointOutput {
    fn write(&self, text: &mut Text) {
        let Self { id, open, diff_lines, .. } = self;
        if self.written {
            text.line(format!("saved {id}: {open} open, {diff_lines} lines of diff"));
        } else if id.is_empty() {
            text.line("there is nothing to save; give a note, --goal or --open");
        } else {
            text.line(format!("nothing has changed since {id}"));
        }
    }
}

/// Get back the goal, the constraints, the decisions and the open items.
///
/// The brief has the last checkpoint, the most important memories in force, and what has changed
/// since. Where hooks are installed, it also has the session's task, to-do list, changed files and
/// open STOPs. For a brief about one task and its code, use `loom pack`.
#[derive(Deserialize, JsonSchema)]
struct ResumeArgs {
    /// The maximum number of tokens to use.
    #[schemars(extend("default" = 1000))]
    budget: usize,
    /// Print the checkpoint's diff instead.
    diff: bool,
    /// Use this session's work and checkpoint, and include its own memories.
    #[serde(default)]
    session: SessionId,
}

#[derive(Serialize)]
struct BriefOutput {
    /// The lines of each section.
    #[serde(flatten)]
    sections: BTreeMap<&'static str, Vec<String>>,
    is_cut: bool,
    tokens: usize,
    text: String,
}

#[derive(Serialize)]
struct DiffOutput {
    id: String,
    /// The commit that the diff applies to.
    head: Option<String>,
    provenance: Option<&'static str>,
    text: String,
}

fn resume(index: Index, args: ResumeArgs) -> Result<Answer> {
    if !args.diff {
        let brief = guidance::resume(index, &args.session, args.budget)?;
        return BriefOutput::from(brief).into_answer();
    }
    let checkpoint = Ledger::new(index).checkpoint_to_show(&args.session)?;
    let provenance = provenance::mark(checkpoint.origin);
    let output =
        DiffOutput { id: checkpoint.id, head: checkpoint.head, provenance, text: checkpoint.diff };
    output.with_notices(provenance.map(|mark| format!("this diff is {mark}"))).into_answer()
}

impl From<Brief> for BriefOutput {
    fn from(brief: Brief) -> Self {
        let mut sections = BTreeMap::new();
        for section in brief.sections {
            sections
                .insert(section.field, section.lines.into_iter().map(|line| line.text).collect());
        }
        let tokens = tokens::estimate(&brief.text);
        let text = if brief.text.is_empty() { NOTHING_TO_RESUME.to_owned() } else { brief.text };
        Self { sections, is_cut: brief.is_cut, tokens, text }
    }
}

impl Output for BriefOutput {
    fn write(&self, text: &mut Text) {
        text.raw(&self.text);
    }

    fn text_kind(&self) -> TextKind {
        TextKind::Document
    }
}

impl Output for DiffOutput {
    fn write(&self, text: &mut Text) {
        text.raw(&self.text);
    }

    fn text_kind(&self) -> TextKind {
        TextKind::Data
    }
}
