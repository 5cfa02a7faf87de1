//! What the author of a change may have overlooked: memories, and files that were not read.

use serde::Deserialize;

use super::problem::{Fault, Level, Problem, ProblemKind};
use crate::change::compare::Change;
use crate::error::Result;
use crate::index::Index;
use crate::memory::record::provenance;
use crate::memory::{Ledger, about};
use crate::store::{Json, named_params, query};

/// The first use of changed code in a file that the session has not read.
#[derive(Deserialize)]
struct UnreadUse {
    path: String,
    line: Option<u32>,
    qualified_name: String,
}

/// The constraints and warnings that are tied to the changed code.
pub fn memories(index: Index, change: &Change, session: Option<&str>) -> Result<Vec<Problem>> {
    let cautions =
        about::cautions(Ledger::new(index), &change.places(index)?, session.unwrap_or(""))?;
    let mut problems = Vec::new();
    for caution in cautions {
        let origin = provenance::suffix(caution.provenance.as_deref());
        let message = format!("{}{origin} on {}: {}", caution.handle, caution.code, caution.title);
        let fault = Fault::new(Level::Check, caution.id, message);
        problems.push(fault.at(ProblemKind::Memory, &caution.path, caution.line));
    }
    Ok(problems)
}

/// The files that use the changed code, and that the session has neither read nor changed.
pub fn unread_files(index: Index, change: &Change, session: &str) -> Result<Vec<Problem>> {
    let read_paths = Ledger::new(index).files_read(session)?;
    let uses: Vec<UnreadUse> = index.store.rows(
        query!("change/unread"),
        named_params! { ":change": Json(change.summary()), ":read": Json(read_paths) },
    )?;
    let mut problems = Vec::new();
    for UnreadUse { path, line, qualified_name } in uses {
        let message = format!("uses {qualified_name}, and this session has not read it");
        let fault = Fault::new(Level::Check, qualified_name, message);
        problems.push(fault.at(ProblemKind::Unread, &path, line));
    }
    Ok(problems)
}
