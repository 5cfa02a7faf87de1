//! What differs between two revisions, what that breaks, and how risky it is.
//!
//! Git only lists the files and hands over their content. Lines are compared here, after decoding,
//! so a file's encoding, or its being untracked, makes no difference.

mod files;
pub mod findings;
mod history;
pub mod lines;
pub mod packet;
mod pieces;
pub mod review;
mod risk;
mod runners;
pub mod similar;
mod symbols;
pub mod tests;
mod unused;
pub mod verify;

use serde_json::{Value, json};

use crate::context::Code;
use crate::error::Result;
use crate::index::Reader;
use crate::repo::{Ends, Range};
use crate::text::counted;
use files::FileChange;
use symbols::SymbolChange;

pub struct Change {
    pub range: Range,
    /// Sorted by path.
    files: Vec<FileChange>,
    symbols: Vec<SymbolChange>,
    reader: Reader,
    pub notices: Vec<String>,
}

impl Code<'_> {
    pub fn change(&self, ends: &Ends) -> Result<Change> {
        let (range, reader) = (self.repo.range(ends)?, Reader::new(self.repo, self.store)?);
        let files = files::load(
            self.repo,
            &reader,
            files::differences(self.repo, &reader, &range.base, &range.head)?,
        )?;
        let unknown: Vec<&str> =
            files.iter().filter(|file| file.is_of_unknown_size()).map(FileChange::path).collect();
        let notices = Vec::from_iter(unknown.first().map(|first| {
            format!(
                "{} of unknown size, such as {first}: too large, or missing from this clone",
                counted(unknown.len(), "file")
            )
        }));
        Ok(Change { range, symbols: symbols::compare(&files), files, reader, notices })
    }
}

impl Change {
    /// What a query gets as `:change`. docs/queries.md lists the fields.
    pub fn to_json(&self) -> Value {
        json!({ "files": self.files.iter().map(FileChange::to_json).collect::<Vec<_>>(), "symbols": self.symbols })
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn touches(&self, path: &str) -> bool {
        self.files.iter().any(|file| crate::lang::is_within(file.path(), path))
    }

    fn file(&self, path: &str) -> Option<&FileChange> {
        files::find(&self.files, path)
    }

    /// The changed code, as the queries about memories take it.
    fn places(&self) -> Value {
        let symbols = self
            .symbols
            .iter()
            .flat_map(|symbol| [json!([symbol.path, symbol.name]), json!(symbol.former())]);
        symbols.chain(self.files.iter().map(|file| json!([file.path(), ""]))).collect()
    }
}
