//! A symbol's card: its signature, how it is used, its neighbours and the memories about it.

use serde::Serialize;

use crate::context::excerpt::first_sentence;
use crate::context::memory_row::MemoryRow;
use crate::context::relations::{self, MAX_PER_RELATION, RelatedSymbol, Relation, Usage};
use crate::error::Result;
use crate::index::Index;
use crate::index::symbols::Symbol;
use crate::memory::about::{self, CodeLocation};
use crate::memory::{Ledger, MemorySummary};
use crate::text::{clip, counted, printable};

pub const MAX_SIGNATURE_BYTES: usize = 240;
const MAX_DOC_BYTES: usize = 160;
const MAX_MEMORY_BYTES: usize = 200;
const MAX_MEMORIES: usize = 3;

#[derive(Serialize)]
pub struct Card {
    #[serde(flatten)]
    pub symbol: Symbol,
    usage: Usage,
    bases: Neighbours,
    members: Neighbours,
    subtypes: Neighbours,
    callers: Neighbours,
    callees: Neighbours,
    /// The routes, jobs and templates that run it.
    run_by: Neighbours,
    /// The routes that it requests, the templates that it renders and the jobs that it queues.
    links: Neighbours,
    tests: Neighbours,
    memories: Vec<CardMemory>,
    #[serde(skip)]
    num_memories_left_out: usize,
}

/// The first few symbols that have one relation to the card's.
#[derive(Default, Serialize)]
struct Neighbours {
    rows: Vec<Neighbour>,
    total: usize,
}

#[derive(Serialize)]
struct Neighbour {
    qualified_name: String,
    path: String,
    line: u32,
    /// How the card's text names it.
    #[serde(skip)]
    label: String,
}

#[derive(Serialize)]
pub struct CardMemory {
    #[serde(flatten)]
    row: MemoryRow,
    stale: u8,
    #[serde(skip)]
    pub line: String,
}

impl Card {
    pub fn read(index: Index, symbol: Symbol) -> Result<Self> {
        let related = relations::related_symbols(index, &symbol)?;
        let neighbours = |relation| Neighbours::new(&symbol, relation, &related);
        let location = CodeLocation::symbol(&symbol.path, &symbol.qualified_name);
        let memories = about::tied_to(Ledger::new(index), &[location], "")?;
        Ok(Self {
            usage: relations::usage(index, &symbol)?,
            bases: neighbours(Relation::Base),
            members: neighbours(Relation::Member),
            subtypes: neighbours(Relation::Subtype),
            callers: neighbours(Relation::Caller),
            callees: neighbours(Relation::Callee),
            run_by: neighbours(Relation::Trigger),
            links: neighbours(Relation::Linked),
            tests: neighbours(Relation::Test),
            memories: memories.iter().take(MAX_MEMORIES).map(CardMemory::new).collect(),
            num_memories_left_out: memories.len().saturating_sub(MAX_MEMORIES),
            symbol,
        })
    }

    pub fn text(&self) -> String {
        let mut text = heading(&self.symbol);
        for line in self.body_lines().iter().filter(|line| !line.is_empty()) {
            text += &format!("  {}\n", printable(line));
        }
        text
    }

    fn body_lines(&self) -> Vec<String> {
        let symbol = &self.symbol;
        let mut lines = Vec::new();
        if !symbol.is_section() {
            lines.push(clip(&symbol.signature, MAX_SIGNATURE_BYTES));
        }
        if let Some(doc) = &symbol.doc {
            lines.push(first_sentence(doc, MAX_DOC_BYTES));
        }
        if let Some(usage) = self.usage.summary() {
            lines.push(format!("used: {usage}"));
        }

        // The signature of a type names its bases already.
        if !symbol.has_members() {
            lines.extend(self.bases.line("overrides"));
        }
        lines.extend(self.members.line("members"));
        let subtypes_title = if symbol.has_members() { "subtypes" } else { "overridden by" };
        lines.extend(self.subtypes.line(subtypes_title));
        lines.extend(self.run_by.line("run by"));
        lines.extend(self.callers.line("callers"));
        lines.extend(self.callees.line("callees"));
        lines.extend(self.links.line("links to"));
        lines.extend(self.tests.line("tests"));

        lines.extend(self.memories.iter().map(|memory| memory.line.clone()));
        if self.num_memories_left_out > 0 {
            let more = counted(self.num_memories_left_out, "more memory");
            lines.push(format!("… {more}: see `loom memory about`"));
        }
        lines
    }
}

impl Neighbours {
    fn new(subject: &Symbol, relation: Relation, related: &[RelatedSymbol]) -> Self {
        let max_rows = match relation {
            Relation::Member => MAX_PER_RELATION,
            Relation::Callee | Relation::Linked => 4,
            Relation::Base | Relation::Trigger => 3,
            Relation::Subtype | Relation::Caller => 2,
            Relation::Test => 1,
        };
        let mut neighbours = Self::default();
        let with_relation = related.iter().filter(|other| other.relation == relation);
        for RelatedSymbol { symbol, total, .. } in with_relation.take(max_rows) {
            neighbours.total = *total;
            neighbours.rows.push(Neighbour {
                qualified_name: symbol.qualified_name.clone(),
                path: symbol.path.clone(),
                line: symbol.line,
                label: label(subject, relation, symbol),
            });
        }
        neighbours
    }

    /// Returns `None` if there are no neighbours.
    fn line(&self, title: &str) -> Option<String> {
        if self.total == 0 {
            return None;
        }
        let mut labels: Vec<String> = self.rows.iter().map(|row| row.label.clone()).collect();
        if self.total > self.rows.len() {
            labels.push(format!("+{}", self.total - self.rows.len()));
        }
        Some(format!("{title}: {}", labels.join(", ")))
    }
}

impl CardMemory {
    pub fn new(memory: &MemorySummary) -> Self {
        Self {
            row: memory.into(),
            stale: memory.stale,
            line: clip(&memory.line(), MAX_MEMORY_BYTES),
        }
    }
}

/// The shortest text from which a reader of the card can find a neighbour.
fn label(subject: &Symbol, relation: Relation, neighbour: &Symbol) -> String {
    match relation {
        Relation::Member => neighbour.name.clone(),
        Relation::Caller | Relation::Test if neighbour.path == subject.path => {
            format!("{} :{}", neighbour.qualified_name, neighbour.line)
        }
        Relation::Caller => format!("{} {}", neighbour.qualified_name, neighbour.location()),
        Relation::Test => neighbour.location(),
        Relation::Trigger | Relation::Linked => format!("{} {}", neighbour.kind, neighbour.name),
        Relation::Base | Relation::Subtype | Relation::Callee => neighbour.qualified_name.clone(),
    }
}

/// The first line of a symbol's card or source.
pub fn heading(symbol: &Symbol) -> String {
    let Symbol { kind, qualified_name, path, .. } = symbol;
    printable(&format!("{kind} {qualified_name} {path}:{}", symbol.line_range())) + "\n"
}
