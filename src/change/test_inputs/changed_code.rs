//! The code that a change touches.

use serde::Serialize;

use super::node::Start;
use crate::change::compare::Change;
use crate::change::files::{FileChange, is_statement, outline_of};
use crate::change::symbols::symbols_by_line;
use crate::error::Result;
use crate::facts::{Symbol, SymbolKind};
use crate::index::Index;
use crate::store::{Json, named_params, query};

/// The test or the suite that holds a changed line.
#[derive(Serialize, PartialEq)]
struct ChangedBlock<'a> {
    path: &'a str,
    full_title: &'a str,
}

/// Where files changed outside the symbols that a change lists.
#[derive(Default)]
struct UnlistedChanges<'a> {
    blocks: Vec<ChangedBlock<'a>>,
    /// The files that changed at their top level.
    paths: Vec<&'a str>,
}

pub fn starts(index: Index, change: &Change) -> Result<Vec<Start>> {
    let mut unlisted = UnlistedChanges::default();
    for file in &change.files {
        unlisted.add(file);
    }
    let parameters = named_params! {
        ":change": Json(change.summary()),
        ":paths": Json(&unlisted.paths),
        ":blocks": Json(&unlisted.blocks),
    };
    index.store.rows(query!("test_selection/start_of_change"), parameters)
}

impl<'a> UnlistedChanges<'a> {
    fn add(&mut self, file: &'a FileChange) {
        let path = file.path();
        for (version, lines) in [(&file.new, file.added_lines()), (&file.old, file.removed_lines())]
        {
            let symbols = symbols_by_line(version.as_ref());
            let blocks = blocks_by_line(outline_of(version.as_ref()), symbols.len());
            for (number, line) in lines {
                if !is_statement(line) {
                    continue;
                }
                if let Some(block) = blocks[number as usize] {
                    // A helper in a suite is a symbol, and matters only to the tests that use it.
                    if block.kind == SymbolKind::Test || symbols[number as usize].is_none() {
                        self.blocks.push(ChangedBlock { path, full_title: &block.qualified_name });
                    }
                } else if symbols[number as usize].is_none() {
                    self.paths.push(path);
                }
            }
        }
        self.blocks.dedup();
        self.paths.dedup();
    }
}

/// For each line number, the innermost test or suite that holds the line. A hook counts as a part
/// of its suite, so that removing it affects that suite.
fn blocks_by_line(outline: &[Symbol], num_lines: usize) -> Vec<Option<&Symbol>> {
    let mut by_line = vec![None; num_lines];
    for block in outline {
        if matches!(block.kind, SymbolKind::Test | SymbolKind::Suite) {
            let end = num_lines.min(block.end_line as usize + 1);
            if let Some(span) = by_line.get_mut(block.line as usize..end) {
                span.fill(Some(block));
            }
        }
    }
    by_line
}
