//! Reading the source files that have certain words, for the paths and names in their strings.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::node::Start;
use crate::change::text_refs::search_pattern;
use crate::error::Result;
use crate::index::{Certainty, Index};
use crate::lang::{Language, Spans};
use crate::store::{Json, named_params, query};
use crate::text::body::Lines;

/// A longer string is data, and names no file.
const MAX_STRING_BYTES: usize = 500;

/// A file of the index.
#[derive(Clone, Deserialize)]
pub struct IndexedFile {
    pub id: i64,
    pub path: String,
    pub is_test: bool,
    grammar: Option<String>,
}

pub struct Source {
    pub file: IndexedFile,
    pub text: String,
}

/// The content of a string literal.
pub struct Literal<'s> {
    pub text: &'s str,
    pub line: u32,
}

/// A line that loads something.
#[derive(Clone, Serialize, Deserialize)]
pub struct LoadingLine {
    pub file_id: i64,
    /// It is 0 for the top level of the file.
    pub line: u32,
    pub is_doubtful: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    AllCode,
    Tests,
}

impl IndexedFile {
    pub fn language(&self) -> Option<&'static Language> {
        Language::by_key(self.grammar.as_deref()?)
    }

    pub fn is_program(&self) -> bool {
        self.language().is_some_and(is_code)
    }

    pub fn top_level(&self) -> LoadingLine {
        LoadingLine { file_id: self.id, line: 0, is_doubtful: false }
    }
}

/// Whether a language's files run by themselves, where others are loaded by their paths.
pub fn is_code(language: &Language) -> bool {
    language.is_program()
        && !language.is_data()
        && !language.is_style_sheet()
        && !matches!(language.name, "sql" | "graphql")
}

pub fn file_at(index: Index, path: &str) -> Result<Option<IndexedFile>> {
    Ok(index.store.rows(query!("test_inputs/file"), named_params! {":path": path})?.pop())
}

/// The file at a path, or those under it.
pub fn files_within(index: Index, path: &str) -> Result<Vec<IndexedFile>> {
    index.store.rows(query!("test_inputs/files_within"), named_params! {":path": path})
}

/// The programs that may have any of some words.
pub fn with_words(index: Index, words: &[&str], among: Among) -> Result<Vec<Source>> {
    if words.is_empty() {
        return Ok(Vec::new());
    }
    let pattern = search_pattern(&words.iter().copied().unique().collect_vec());
    let parameters = named_params! {":pattern": pattern, ":only_tests": among == Among::Tests};
    let files: Vec<IndexedFile> =
        index.store.rows(query!("test_inputs/files_with_words"), parameters)?;
    let programs = files.into_iter().filter(IndexedFile::is_program);
    Ok(programs.filter_map(|file| Source::read(index, file)).collect())
}

/// The code that holds some lines.
pub fn holders(index: Index, lines: &[LoadingLine]) -> Result<Vec<Start>> {
    index.store.rows(query!("test_inputs/holders"), named_params! {":lines": Json(lines)})
}

impl Source {
    fn read(index: Index, file: IndexedFile) -> Option<Self> {
        let text = index.repo.text_of(&file.path)?;
        Some(Self { file, text })
    }

    pub fn literals(&self) -> Vec<Literal<'_>> {
        let lines = Lines::new(&self.text);
        let mut literals = Vec::new();
        for range in Spans::of(&self.file.path, &self.text).strings() {
            if range.len() <= MAX_STRING_BYTES
                && let Some(text) = self.text.get(range.clone())
            {
                literals.push(Literal { text, line: lines.line_at(range.start) });
            }
        }
        literals
    }

    pub fn loading_line(&self, line: u32, certainty: Certainty) -> LoadingLine {
        LoadingLine { file_id: self.file.id, line, is_doubtful: certainty == Certainty::Possible }
    }
}

impl<'s> Literal<'s> {
    /// The runs of characters that paths and the names of programs are made of.
    pub fn words(&self) -> impl Iterator<Item = &'s str> + use<'s> {
        let is_separator = |c: char| !c.is_alphanumeric() && !"_-./@".contains(c);
        self.text.split(is_separator).filter(|word| !word.is_empty())
    }
}

/// A written path without the `./`, `../` and `/` at its start, which depend on where it is used.
pub fn without_anchor(mut written: &str) -> &str {
    while let Some(rest) = ["../", "./", "/"].iter().find_map(|start| written.strip_prefix(start)) {
        written = rest;
    }
    written
}

/// Whether the last parts of `path` are those of `tail`.
pub fn ends_with_parts(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}
