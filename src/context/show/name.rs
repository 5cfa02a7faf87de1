//! The card of a route, a template or another name: its declarations, its uses and its memories.

use itertools::Itertools;
use serde::Serialize;

use super::card::CardMemory;
use super::lines::FileLines;
use super::uses::ShownUses;
use crate::error::Result;
use crate::index::subjects::{NameDeclaration, OutsideSubject};
use crate::index::{Index, symbols};
use crate::memory::Ledger;
use crate::memory::about::{self, CodeLocation};
use crate::text::{counted, printable};

const MAX_DECLARATIONS: usize = 8;
const MAX_MEMORIES: usize = 3;

#[derive(Serialize)]
pub struct NameCard {
    #[serde(flatten)]
    subject: OutsideSubject,
    #[serde(flatten)]
    uses: ShownUses,
    memories: Vec<CardMemory>,
}

impl NameCard {
    pub fn read(index: Index, subject: OutsideSubject) -> Result<Self> {
        let declarations = subject.declared_at.iter();
        let locations: Vec<CodeLocation> =
            declarations.map(|found| CodeLocation::symbol(&found.path, &found.name)).collect();
        let memories = about::tied_to(Ledger::new(index), &locations, "")?;
        Ok(Self {
            uses: ShownUses::of(&subject),
            memories: memories.iter().take(MAX_MEMORIES).map(CardMemory::new).collect(),
            subject,
        })
    }

    pub fn text(&self) -> String {
        let declarations = &self.subject.declared_at;
        let mut lines: Vec<String> =
            declarations.iter().take(MAX_DECLARATIONS).map(|found| self.describe(found)).collect();
        if let Some(more @ 1..) = declarations.len().checked_sub(MAX_DECLARATIONS) {
            lines.push(format!("… {}", counted(more, "more declaration")));
        }
        lines.push(self.uses.line());
        lines.extend(self.memories.iter().map(|memory| memory.line.clone()));
        let body = lines.iter().map(|line| format!("  {}\n", printable(line))).join("");
        format!("{}\n{body}", self.subject.heading())
    }

    fn describe(&self, declaration: &NameDeclaration) -> String {
        let mut line = format!("declared: {}", declaration.location());
        if declaration.name != self.subject.name {
            line += &format!(" as {}", declaration.name);
        }
        line += &format!(" ({})", declaration.rule);
        if let Some(guards) = &declaration.guards {
            line += &format!("; guards: {guards}");
        }
        if let Some(handler) = &declaration.handler {
            line += &format!("; runs {handler}");
        }
        if let (Some(path), Some(number)) = (&declaration.handler_path, declaration.handler_line) {
            line += &format!(" {path}:{number}");
        }
        line
    }
}

/// The source that each declaration of a name stands for: its handler, its template or its line.
pub fn sources_of(
    index: Index,
    subject: &OutsideSubject,
    max_tokens: usize,
) -> Result<Vec<FileLines>> {
    let declarations = subject.declared_at.iter().take(MAX_DECLARATIONS);
    let ids: Vec<i64> =
        declarations.map(|found| found.handler_id.unwrap_or(found.symbol_id)).unique().collect();
    let mut sources = Vec::new();
    for symbol in symbols::by_ids(index, &ids)? {
        let range = Some(symbol.line..=symbol.end_line);
        sources.push(FileLines::read(index.repo, symbol.path, range, max_tokens / ids.len())?);
    }
    Ok(sources)
}
