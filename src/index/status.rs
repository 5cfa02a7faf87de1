//! What the index holds, and what it could not read.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::handle::Index;
use crate::error::Result;
use crate::lang::Layout;
use crate::libraries::Libraries;
use crate::store::query;
use crate::text::paths::folder_of;

#[derive(Default, Serialize, Deserialize)]
pub struct Totals {
    pub files: usize,
    pub parsed: usize,
    pub symbols: usize,
    pub imports: usize,
    pub memories: usize,
    pub calls: usize,
    /// The calls that lead to a definition in the repository.
    pub resolved: usize,
    /// The calls that lead into a library.
    pub external: usize,
    pub unknown: usize,
}

/// The parsed files of one language.
#[derive(Serialize, Deserialize)]
pub struct LanguageTotals {
    pub language: String,
    pub files: usize,
    pub lines: Option<usize>,
}

/// A file or a folder that is not fully in the index.
#[derive(Serialize, Deserialize)]
pub struct Problem {
    pub path: String,
    pub state: ProblemState,
    pub reason: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProblemState {
    Skipped,
    Partial,
}

/// A folder whose installed libraries are read.
#[derive(Serialize)]
pub struct FoundEnvironment {
    pub ecosystem: &'static str,
    /// The path from the root, or an absolute path if it lies elsewhere.
    pub folder: String,
    /// Why its libraries are not read after all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why_unread: Option<&'static str>,
}

pub fn totals(index: Index) -> Result<Totals> {
    Ok(index.store.row(query!("totals"), [])?.unwrap_or_default())
}

pub fn languages(index: Index) -> Result<Vec<LanguageTotals>> {
    index.store.rows(query!("languages"), [])
}

pub fn problems(index: Index) -> Result<Vec<Problem>> {
    index.store.rows(query!("problems"), [])
}

/// The environments in which the imports of the parsed files are sought.
pub fn environments(index: Index) -> Result<Vec<FoundEnvironment>> {
    let layout = Layout::new(index.store.manifests()?, Arc::default());
    let libraries = Libraries::new(index.repo);
    let paths = index.store.parsed_paths()?;
    let importers = paths.iter().unique_by(|path| folder_of(path));
    let found = importers.flat_map(|importer| libraries.environments(&layout, importer));
    let shown = found.sorted().dedup().map(|environment| FoundEnvironment {
        ecosystem: environment.ecosystem,
        folder: libraries.shown_path(&environment.folder),
        why_unread: environment.why_unread,
    });
    Ok(shown.collect())
}
