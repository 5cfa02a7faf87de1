//! What each section of the brief says.

use rustc_hash::FxHashSet;
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::brief::{Brief, BriefLine, Section, path_lines, plain_lines};
use super::work::{Relation, SessionWork};
use super::working_tree;
use crate::error::Result;
use crate::memory::about;
use crate::memory::ledger::{Ledger, sql_limit};
use crate::memory::record::Checkpoint;
use crate::memory::summary::{MemorySummary, headline};
use crate::memory::vocabulary::MemoryType;
use crate::store::{named_params, query};
use crate::text::tokens;

const MIN_BUDGET_TOKENS: usize = 60;
/// The fewest tokens that a line can have. The budget divided by this limits how many memories are
/// read.
const MIN_LINE_TOKENS: usize = 8;

const DECIDED_TYPES: [MemoryType; 3] =
    [MemoryType::Decision, MemoryType::Architecture, MemoryType::Correction];
const OPEN_TYPES: [MemoryType; 4] =
    [MemoryType::Todo, MemoryType::Question, MemoryType::Hypothesis, MemoryType::Bug];
const FACT_TYPES: [MemoryType; 5] = [
    MemoryType::ProjectFact,
    MemoryType::Api,
    MemoryType::Runbook,
    MemoryType::IdentityFact,
    MemoryType::Memory,
];
const UNCOMMITTED_HEADING: &str = "Not committed, from before the checkpoint";
const CONFLICTS_HEADING: &str =
    "In conflict, and not in force until `loom memory patch resolve_conflict`";

impl Ledger<'_> {
    /// The brief for a session, in at most `budget` tokens. `find_work` runs while git is being
    /// asked, since a hook waits for both. The memories with the handles in `seen` are left out.
    pub fn resume(
        &self,
        session: &str,
        seen: &FxHashSet<String>,
        budget: usize,
        find_work: impl FnOnce() -> Result<SessionWork>,
    ) -> Result<Brief> {
        tokens::require_budget(budget, MIN_BUDGET_TOKENS, "budget")?;
        let checkpoint = self.last_checkpoint(session)?;
        let (mut changes, work) =
            working_tree::changes_since(*self, checkpoint.as_ref(), find_work)?;
        let work = work?;
        let changes_heading =
            if checkpoint.is_some() { "Changed since the checkpoint" } else { "Not committed" };
        let mut checkpoint = checkpoint.unwrap_or_default();
        if matches!(work.relation, Relation::Parent) {
            checkpoint = Checkpoint::default();
        }
        changes.in_checkpoint.retain(|path| !work.changed_files.contains(path));
        let read = path_lines(&checkpoint.read);

        let memories =
            MemoryLines { ledger: *self, session, seen, limit: budget / MIN_LINE_TOKENS };
        let saved = self.saved_sections(&memories, checkpoint)?;
        let saved_lines = saved.iter().flat_map(|section| &section.lines);
        let saved_text: String = saved_lines.map(|line| line.text.as_str()).collect();

        let mut sections = work.sections(budget);
        sections.extend(saved);
        sections.extend([
            Section::new("changed", changes_heading, plain_lines(changes.commits_and_files)),
            Section::new("uncommitted", UNCOMMITTED_HEADING, path_lines(&changes.in_checkpoint)),
            Section::new("symbols", "Symbols in play", plain_lines(changes.symbols)),
            Section::new("read", "Read", read),
        ]);
        Ok(Brief::fit(sections, budget, xxh3_64(saved_text.as_bytes())))
    }

    /// The sections that come from memories and from what was said in the checkpoint.
    fn saved_sections(
        &self,
        memories: &MemoryLines,
        checkpoint: Checkpoint,
    ) -> Result<Vec<Section>> {
        let goal = if checkpoint.goal.is_empty() {
            memories.of_types(&[MemoryType::Goal])?
        } else {
            plain_lines([checkpoint.goal])
        };
        let constraints = memories.of_types(&MemoryType::RULES)?;
        let mut rejected = memories.rejected()?;
        rejected.extend(memories.of_types(&[MemoryType::Lesson])?);
        let mut open = plain_lines(checkpoint.open);
        open.extend(memories.of_types(&OPEN_TYPES)?);

        Ok(vec![
            Section::new("goal", "Goal", goal).lines_per_turn(3),
            Section::new("outdated", "Out of date", plain_lines(self.sync_reminder()?)),
            Section::new("constraints", "Constraints", constraints).lines_per_turn(4),
            Section::new("decided", "Decided", memories.of_types(&DECIDED_TYPES)?)
                .lines_per_turn(2),
            Section::new("rejected", "Tried and rejected", rejected).lines_per_turn(2),
            Section::new("facts", "Known", memories.of_types(&FACT_TYPES)?),
            Section::new("conflicts", CONFLICTS_HEADING, memories.in_conflict()?),
            Section::new("open", "Open", open).lines_per_turn(3),
            Section::new("note", "Last note", plain_lines([checkpoint.note])),
        ])
    }
}

/// Reads the most important memories that a session sees, as lines.
struct MemoryLines<'a> {
    ledger: Ledger<'a>,
    session: &'a str,
    seen: &'a FxHashSet<String>,
    limit: usize,
}

#[derive(Deserialize)]
struct MemoryInConflict {
    handle: String,
    provenance: Option<String>,
    title: String,
}

impl MemoryLines<'_> {
    fn of_types(&self, types: &[MemoryType]) -> Result<Vec<BriefLine>> {
        let limit = self.limit.saturating_add(self.seen.len());
        let mut memories = about::most_important(self.ledger, self.session, types, limit)?;
        memories.retain(|memory| !self.seen.contains(&memory.handle));
        Ok(memories.into_iter().map(memory_line).collect())
    }

    fn rejected(&self) -> Result<Vec<BriefLine>> {
        Ok(self.rows(query!("memory/rejected"))?.into_iter().map(memory_line).collect())
    }

    fn in_conflict(&self) -> Result<Vec<BriefLine>> {
        let to_line = |memory: MemoryInConflict| BriefLine {
            text: headline(&memory.handle, memory.provenance.as_deref(), &memory.title),
            handle: Some(memory.handle),
        };
        Ok(self.rows(query!("memory/conflicts"))?.into_iter().map(to_line).collect())
    }

    fn rows<T: serde::de::DeserializeOwned>(&self, sql: &str) -> Result<Vec<T>> {
        let viewer = self.ledger.viewer(self.session)?;
        let parameters = named_params! {":viewer": viewer, ":limit": sql_limit(self.limit)};
        self.ledger.store.rows(sql, parameters)
    }
}

fn memory_line(memory: MemorySummary) -> BriefLine {
    BriefLine { text: memory.line(), handle: Some(memory.handle) }
}
