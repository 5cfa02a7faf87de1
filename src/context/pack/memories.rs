//! The memories in a brief for a task.

use rustc_hash::FxHashSet;

use super::draft::Draft;
use super::item::{Item, Section};
use super::task_rows::{TaskItem, TaskRow};
use crate::error::Result;
use crate::index::Index;
use crate::index::symbols::Symbol;
use crate::memory::about::{self, CodeLocation, RelatedMemory};
use crate::memory::search::any_of;
use crate::memory::{Ledger, MemorySummary};
use crate::text::{terms, words};

const MAX_KEYWORDS: usize = 24;
/// A memory must share two words with the task, or only one if the task has at most this many.
const MAX_SHORT_TASK_STEMS: usize = 3;
/// The budget divided by this is how many project-wide rules are considered for the brief.
const TOKENS_PER_STANDING_RULE: usize = 40;

const CONSTRAINTS_PERCENT: usize = 20;
const MEMORIES_PERCENT: usize = 15;
const RETIRED_PERCENT: usize = 6;

pub fn add_memories(
    index: Index,
    draft: &mut Draft<TaskRow>,
    task: &str,
    symbols: &[&Symbol],
    session: &str,
) -> Result<()> {
    let ledger = Ledger::new(index);
    let mut rules = Vec::new();
    let mut others = Vec::new();
    let mut retired = Vec::new();
    for related in relevant_memories(ledger, task, symbols, session)? {
        if related.is_retired {
            retired.push(related.memory);
        } else if related.memory.is_rule() {
            rules.push(related.memory);
        } else {
            others.push(related.memory);
        }
    }
    let max_standing_rules = draft.max_tokens() / TOKENS_PER_STANDING_RULE + 1;
    rules.extend(about::standing_rules(ledger, session, max_standing_rules)?);

    // Imported rules alternate with the user's own, so that they cannot crowd those out.
    let (written_here, from_elsewhere): (Vec<_>, Vec<_>) =
        rules.into_iter().partition(|rule| rule.provenance.is_none());
    let rules = itertools::interleave(written_here, from_elsewhere);
    draft.add_within(CONSTRAINTS_PERCENT, items(Section::Constraints, rules));
    draft.add_within(MEMORIES_PERCENT, items(Section::Memories, others));
    draft.add_within(RETIRED_PERCENT, items(Section::RetiredMemories, retired));
    Ok(())
}

/// The memories that are tied to the symbols, or that share enough words with the task.
fn relevant_memories(
    ledger: Ledger,
    task: &str,
    symbols: &[&Symbol],
    session: &str,
) -> Result<Vec<RelatedMemory>> {
    let locations: Vec<CodeLocation> = symbols
        .iter()
        .map(|symbol| CodeLocation::symbol(&symbol.path, &symbol.qualified_name))
        .collect();
    let keywords = words::first_keywords(task, MAX_KEYWORDS);
    let mut memories = about::related(ledger, &locations, &any_of(&keywords, ""), session)?;

    let task_stems = FxHashSet::from_iter(terms::stems(task));
    let num_task_words = FxHashSet::from_iter(terms::word_stems(task, &task_stems)).len();
    let min_shared = if num_task_words > MAX_SHORT_TASK_STEMS { 2 } else { 1 };
    memories.retain(|related| {
        related.is_tied || count_shared_words(&related.memory, &task_stems) >= min_shared
    });
    Ok(memories)
}

fn count_shared_words(memory: &MemorySummary, task_stems: &FxHashSet<String>) -> usize {
    let texts = [&memory.title, &memory.body, &memory.reason].into_iter().chain(&memory.code);
    let stems: FxHashSet<String> =
        texts.flat_map(|text| terms::word_stems(text, task_stems)).collect();
    stems.intersection(task_stems).count()
}

fn items(section: Section, memories: impl IntoIterator<Item = MemorySummary>) -> Vec<TaskItem> {
    memories.into_iter().map(|memory| Item::of_memory(section, &memory)).collect()
}
