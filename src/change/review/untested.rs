//! The parts of a change that no test covers.
//!
//! Where a file has current coverage, that decides. Elsewhere the graph does.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::change::compare::Change;
use crate::change::coverage::{self, ChangedFileCoverage, LineCoverage};
use crate::change::files::text_of;
use crate::change::test_selection;
use crate::context::source_of;
use crate::error::Result;
use crate::index::Index;
use crate::store::{Json, named_params, query};

/// Each function needs a search for its tests, so only this many are looked at.
const MAX_FUNCTIONS: usize = 200;

#[derive(Default, Serialize)]
pub struct Untested {
    /// The changed lines that no test ran.
    pub lines: Vec<MissedLines>,
    /// The changed functions that no test reaches, in files without coverage.
    pub functions: Vec<Function>,
    /// For how many more functions loom cannot tell.
    pub undecided: usize,
}

#[derive(Serialize)]
pub struct MissedLines {
    pub path: String,
    pub lines: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Function {
    #[serde(skip_serializing)]
    id: i64,
    pub path: String,
    pub line: u32,
    pub name: String,
}

pub fn find(index: Index, change: &Change) -> Result<Untested> {
    let mut untested = Untested::default();
    let mut unmeasured_paths = Vec::new();
    for ChangedFileCoverage { path, coverage } in coverage::of_change(index, change)? {
        match coverage {
            LineCoverage::ByLine { missed_lines } | LineCoverage::ByFunction { missed_lines } => {
                if !missed_lines.is_empty() {
                    untested.lines.push(MissedLines { path, lines: missed_lines });
                }
            }
            LineCoverage::Unmeasured | LineCoverage::Outdated => {
                if is_as_indexed(index, change, &path) {
                    unmeasured_paths.push(path);
                }
            }
        }
    }

    let parameters =
        named_params! {":change": Json(change.summary()), ":paths": Json(&unmeasured_paths)};
    let mut functions: Vec<Function> =
        index.store.rows(query!("review/written_functions"), parameters)?;
    untested.undecided = functions.len().saturating_sub(MAX_FUNCTIONS);
    functions.truncate(MAX_FUNCTIONS);
    let ids: Vec<i64> = functions.iter().map(|function| function.id).collect();
    let unreached = test_selection::unreached(index, &ids)?;
    let doubts: FxHashMap<i64, Option<String>> =
        unreached.into_iter().map(|function| (function.symbol_id, function.doubt)).collect();
    for function in functions {
        match doubts.get(&function.id) {
            Some(None) => untested.functions.push(function),
            Some(Some(_)) => untested.undecided += 1,
            None => {}
        }
    }
    Ok(untested)
}

/// Whether the working tree, which the graph describes, has a file as the change leaves it.
fn is_as_indexed(index: Index, change: &Change, path: &str) -> bool {
    let new_text = change.file(path).map(|file| text_of(file.new.as_ref()));
    source_of(index.repo, path).as_deref() == new_text
}
