//! The difference between two revisions, as files and as symbols.

use serde::Serialize;

use super::files::{self, FileChange, FileSummary};
use super::symbols::{self, SymbolChange};
use crate::error::Result;
use crate::index::{Index, VersionReader};
use crate::memory::about::CodeLocation;
use crate::repo::{Difference, Range, RangeSpec, VersionLocation};
use crate::store::{Json, named_params, query};
use crate::text::counted;
use crate::text::paths::is_within;

pub struct Change {
    pub range: Range,
    /// The changed files, sorted by path.
    pub(super) files: Vec<FileChange>,
    /// The changed symbols, sorted by path and line.
    pub(super) symbols: Vec<SymbolChange>,
    pub(super) uncompared_checkouts: Vec<UncomparedCheckout>,
    pub(super) reader: VersionReader,
    pub notices: Vec<String>,
}

/// A submodule or a nested repository whose two sides could not be compared.
pub(super) struct UncomparedCheckout {
    pub folder: String,
    pub reason: String,
}

/// What a query receives as `:change`. docs/queries.md lists the fields.
#[derive(Serialize)]
pub struct ChangeSummary<'c> {
    pub files: Vec<FileSummary>,
    pub symbols: &'c [SymbolChange],
}

/// Compares the two ends of a range.
pub fn compare(index: Index, range: &RangeSpec) -> Result<Change> {
    let reader = VersionReader::new(index.repo, index.store)?;
    let range = index.repo.range(range, &reader.checkouts)?;
    let differences = files::differences(index.repo, &reader, &range.base, &range.head)?;
    let files = files::load(index.repo, &reader, &differences)?;
    Ok(Change {
        range,
        symbols: symbols::compare(&files),
        uncompared_checkouts: uncompared_checkouts(&differences),
        notices: unknown_size_notice(&files).into_iter().collect(),
        files,
        reader,
    })
}

fn uncompared_checkouts(differences: &[Difference]) -> Vec<UncomparedCheckout> {
    let mut checkouts = Vec::new();
    for difference in differences {
        if let Some(VersionLocation::Uncompared(reason)) = &difference.new {
            let folder = difference.path.clone();
            checkouts.push(UncomparedCheckout { folder, reason: reason.clone() });
        }
    }
    checkouts
}

fn unknown_size_notice(files: &[FileChange]) -> Option<String> {
    let unknown: Vec<&FileChange> = files.iter().filter(|file| file.is_of_unknown_size()).collect();
    let example = unknown.first()?.path();
    let count = counted(unknown.len(), "file");
    Some(format!(
        "{count} of unknown size, such as {example}: too large, unreadable, or missing from this \
         clone"
    ))
}

impl Change {
    pub fn summary(&self) -> ChangeSummary<'_> {
        let files = self.files.iter().map(FileChange::summary).collect();
        ChangeSummary { files, symbols: &self.symbols }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Whether the file at `path`, or any file in that folder, has changed.
    pub fn touches(&self, path: &str) -> bool {
        self.files.iter().any(|file| is_within(file.path(), path))
    }

    pub(super) fn file(&self, path: &str) -> Option<&FileChange> {
        files::find(&self.files, path)
    }

    /// Whether the change wrote this line of the file at `path`.
    pub(super) fn wrote_line(&self, path: &str, line: u32) -> bool {
        self.file(path).is_some_and(|file| file.hunks.is_added(line))
    }

    /// The path that a file had before the change. It is `path` unless the file was renamed.
    pub(super) fn former_path<'p>(&'p self, path: &'p str) -> &'p str {
        self.file(path).and_then(FileChange::old_path).unwrap_or(path)
    }

    /// The changed code and names, for looking up the memories that are tied to them.
    pub(super) fn places(&self, index: Index) -> Result<Vec<CodeLocation>> {
        let mut locations = Vec::new();
        for symbol in &self.symbols {
            let (old_path, old_name) = symbol.former();
            locations.push(CodeLocation::symbol(&symbol.path, &symbol.name));
            locations.push(CodeLocation::symbol(old_path, old_name));
        }
        let mut hunks = Vec::new();
        for file in &self.files {
            hunks.extend(
                file.hunks.0.iter().map(|hunk| (file.path(), hunk.new.start, hunk.new.end)),
            );
            locations.push(CodeLocation::file_only(file.path()));
            locations.extend(file.old_path().map(CodeLocation::file_only));
        }
        let parameters = named_params! {":hunks": Json(&hunks), ":symbols": Json(&self.symbols)};
        let names: Vec<(String, String)> =
            index.store.rows(query!("change/touched_names"), parameters)?;
        locations.extend(names.iter().map(|(path, key)| CodeLocation::symbol(path, key)));
        Ok(locations)
    }
}
