//! Reading the passages of a file, whichever kind it is.

use rayon::prelude::*;
use serde::Deserialize;

use super::document::Document;
use super::names::is_program;
use super::passage::Passage;
use super::selection::Selection;
use super::{comments, decisions, rule_files};
use crate::error::Result;
use crate::lang::{Origin, is_test, origin};
use crate::memory::ledger::Ledger;
use crate::repo::{Clock, Repo};
use crate::store::{Json, json_column, named_params, query};
use crate::text::paths::extension_of;

/// No file gives more memories than this, so that a generated one cannot flood the ledger.
const MAX_PASSAGES_PER_FILE: usize = 500;
/// Text that was pasted from a web page has these, and Markdown does not take them for spaces.
const NO_BREAK_SPACE: char = '\u{a0}';

/// A row of the table `source_file`.
#[derive(Deserialize)]
pub struct SourceFile {
    pub path: String,
    pub stamp: i64,
    #[serde(deserialize_with = "json_column")]
    pub passages: Vec<Passage>,
}

/// A file that the index lists.
#[derive(Deserialize)]
struct ListedFile {
    path: String,
    is_parsed: bool,
    /// Whether it is neither vendored nor generated.
    is_own: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum FileKind {
    Rules,
    Decision,
    /// A document that the user has named, which is one of the two above.
    OtherDocument,
    Code,
}

pub fn is_document(path: &str) -> bool {
    let extension = extension_of(path).to_lowercase();
    ["md", "mdc", "markdown"].contains(&extension.as_str()) || rule_files::is_rule_file(path)
}

/// The sources as they were last read, by path.
pub fn stored_files(ledger: Ledger) -> Result<Vec<SourceFile>> {
    ledger.store.rows("SELECT * FROM source_file ORDER BY path", [])
}

/// Reads the sources among `paths`, or among all files.
pub fn read_files(
    ledger: Ledger,
    selection: &Selection,
    paths: Option<&[String]>,
) -> Result<Vec<SourceFile>> {
    let parameters = named_params! {":paths": paths.map(Json)};
    let listed: Vec<ListedFile> = ledger.store.rows(query!("sources/listed_files"), parameters)?;
    let repo = ledger.repo;
    let clock = Clock::now();
    let read = |file: ListedFile| {
        let kind = kind_of(&file, selection)?;
        // The stamp comes first, so that an edit during the reading shows next time.
        let stamp = clock.stamp_of(&repo.root.join(&file.path))?;
        let mut passages = passages_of(repo, &file.path, kind).unwrap_or_default();
        passages.truncate(MAX_PASSAGES_PER_FILE);
        // The index says when code changes, but it does not watch every document.
        if passages.is_empty() && kind == FileKind::Code {
            return None;
        }
        Some(SourceFile { path: file.path, stamp, passages })
    };
    Ok(match paths {
        Some(_) => listed.into_iter().filter_map(read).collect(),
        None => listed.into_par_iter().filter_map(read).collect(),
    })
}

fn kind_of(file: &ListedFile, selection: &Selection) -> Option<FileKind> {
    let path = file.path.as_str();
    selection.covering(path)?;
    let is_named = selection.names(path);
    if !file.is_own && !is_named {
        None
    } else if rule_files::is_rule_file(path) {
        Some(FileKind::Rules)
    } else if is_test(path) && !is_named {
        None
    } else if file.is_parsed && is_program(path) {
        Some(FileKind::Code)
    } else if decisions::may_be_record(path) {
        Some(FileKind::Decision)
    } else if is_named && is_document(path) {
        Some(FileKind::OtherDocument)
    } else {
        None
    }
}

/// Returns `None` for a file that cannot be read.
fn passages_of(repo: &Repo, path: &str, kind: FileKind) -> Option<Vec<Passage>> {
    let content = repo.content_of(path)?;
    if kind == FileKind::Code {
        if !comments::may_have_passages(&content.unredacted_text().ok()?) {
            return Some(Vec::new());
        }
        let text = content.source(path).ok()?.replace(NO_BREAK_SPACE, " ");
        if matches!(origin(path, &text), Origin::Generated) {
            return None;
        }
        return Some(comments::passages(path, &text));
    }
    let document = Document::parse(&content.text(path).ok()?.replace(NO_BREAK_SPACE, " "));
    let is_record = kind == FileKind::Decision
        || (kind == FileKind::OtherDocument && decisions::looks_like_record(&document));
    if is_record {
        return Some(Vec::from_iter(decisions::passage(&document)));
    }
    Some(rule_files::passages(path, &document))
}
