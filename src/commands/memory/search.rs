//! `loom memory search`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::framework::{
    Answer, Command, Effect, IntoAnswer, MemoryTypeName, Output, Page, Paging, Row, SessionId, Text,
};
use crate::commands::shared::HybridArgs;
use crate::error::Result;
use crate::index::Index;
use crate::memory::Ledger;
use crate::memory::evidence::EvidenceHit;
use crate::memory::search::{HitPage, MemoryHit, Search};
use crate::memory::summary::headline;
use crate::memory::vocabulary::MemoryType;

const NOTHING_MATCHES: Option<&str> = Some("nothing matches");

pub fn command() -> Command {
    // A hybrid search stores the embeddings that it computes.
    Command::writing("memory search", search)
        .effect(Effect::Reads)
        .serves_memories()
        .example("loom memory search 'how are totals rounded'")
}

/// Find memories by their words, the most relevant first.
///
/// Only the memories in force are searched. To find those that are tied to some code, use
/// `loom memory about`.
#[derive(Deserialize, JsonSchema)]
struct SearchArgs {
    /// A question, or some words.
    text: String,
    /// Match the text as one exact phrase, in any letter case.
    exact: bool,
    /// Search the stored evidence instead, and list passages for `loom memory add --cite`.
    evidence: bool,
    /// Find only memories of this type.
    #[serde(rename = "type")]
    memory_type: Option<MemoryTypeName>,
    #[serde(flatten)]
    hybrid: HybridArgs,
    /// Search this session's own memories too.
    #[serde(default)]
    session: SessionId,
    #[serde(flatten)]
    paging: Paging<10>,
}

fn search(index: Index, args: SearchArgs) -> Result<Answer> {
    let ledger = Ledger::new(index);
    let search = Search {
        text: &args.text,
        session: &args.session,
        memory_type: args.memory_type.as_deref().map(MemoryType::parse).transpose()?,
        is_literal: args.exact,
        offset: args.paging.offset,
        limit: args.paging.limit,
    };
    if args.evidence {
        return to_page(ledger.search_evidence(&search)?, search.offset).into_answer();
    }
    let mut notices = Vec::new();
    let mut nearest = None;
    if !args.exact && !args.text.trim().is_empty() {
        nearest = args.hybrid.with_embeddings(index, &mut notices, |meaning| {
            meaning.nearest_memories(search.text, search.session, search.memory_type)
        });
    }
    let hits = match nearest {
        Some(nearest) => ledger.search_with_nearest(&search, nearest)?,
        None => ledger.search_in_context(&search)?,
    };
    to_page(hits, search.offset).with_notices(notices).into_answer()
}

fn to_page<T>(hits: HitPage<T>, offset: usize) -> Page<T> {
    Page { total: hits.total, rows: hits.hits, offset }
}

impl Row for MemoryHit {
    const WHEN_EMPTY: Option<&str> = NOTHING_MATCHES;

    fn write(&self, text: &mut Text) {
        let memory = &self.memory;
        let mut line = headline(&memory.handle, memory.marks.as_deref(), &memory.title);
        if let Some(code) = &memory.code {
            line += &format!(" <{code}>");
        }
        text.line(format!("{line} ({})", self.match_kind));
    }
}

impl Row for EvidenceHit {
    const WHEN_EMPTY: Option<&str> = NOTHING_MATCHES;

    fn write(&self, text: &mut Text) {
        text.line(format!("{} ({}): {} ({})", self.span, self.marks, self.line, self.match_kind));
    }
}
