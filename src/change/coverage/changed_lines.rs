//! The lines of a change that no test ran.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::change::compare::Change;
use crate::change::files::{FileChange, FileRole, is_statement, text_of};
use crate::context::source::source_of;
use crate::error::Result;
use crate::index::Index;
use crate::store::{json_column, named_params, query};

/// What is known about the lines that a change wrote in one file.
#[derive(Serialize)]
pub struct ChangedFileCoverage {
    pub path: String,
    #[serde(flatten)]
    pub coverage: LineCoverage,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum LineCoverage {
    /// No report and no trace has the file.
    Unmeasured,
    /// The file was measured, but with other content than the change gives it.
    Outdated,
    /// A report measured each line.
    ByLine { missed_lines: Vec<u32> },
    /// A trace saw which functions ran, so only the lines of the others count as missed.
    ByFunction { missed_lines: Vec<u32> },
}

#[derive(Deserialize)]
struct Measurement {
    is_current: bool,
    is_by_function: bool,
    #[serde(deserialize_with = "json_column")]
    missed_lines: FxHashSet<u32>,
}

/// The coverage of each file of code in which the change wrote a statement. Tests are left out.
pub fn of_change(index: Index, change: &Change) -> Result<Vec<ChangedFileCoverage>> {
    let mut files = Vec::new();
    for file in change.files.iter().filter(|file| file.role() == FileRole::Code) {
        let statements = file.added_lines().into_iter().filter(|(_, text)| is_statement(text));
        let lines: Vec<u32> = statements.map(|(number, _)| number).collect();
        if !lines.is_empty() {
            let coverage = coverage_of(index, file, lines)?;
            files.push(ChangedFileCoverage { path: file.path().to_owned(), coverage });
        }
    }
    Ok(files)
}

fn coverage_of(index: Index, file: &FileChange, mut lines: Vec<u32>) -> Result<LineCoverage> {
    let parameters = named_params! {":path": file.path()};
    let Some(measurement) =
        index.store.row::<Measurement>(query!("coverage/of_file"), parameters)?
    else {
        return Ok(LineCoverage::Unmeasured);
    };
    // A change may end at a commit, whose text is not the one on disk.
    let text_on_disk = source_of(index.repo, file.path());
    if !measurement.is_current || text_on_disk.as_deref() != Some(text_of(file.new.as_ref())) {
        return Ok(LineCoverage::Outdated);
    }
    lines.retain(|line| measurement.missed_lines.contains(line));
    if measurement.is_by_function {
        Ok(LineCoverage::ByFunction { missed_lines: lines })
    } else {
        Ok(LineCoverage::ByLine { missed_lines: lines })
    }
}
