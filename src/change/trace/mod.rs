//! Recording what a Python or Node program really runs, and for which test.
//!
//! The scripts in `python/` and `node/` are loaded into the program. Python also shows who calls
//! whom. Such a call is stored by the names of its caller and callee, with a hash of the caller's
//! body, and counts only while the caller has that body.

mod attribution;
mod events;
mod tracer;

use serde::Serialize;

use super::observations::{self, EarlierRuns, Outline, Outlines, Source};
use crate::error::Result;
use crate::index::Index;
use crate::store::{Writer, named_params, query};
use events::Trace;

#[derive(Serialize)]
pub struct TraceSummary {
    /// The number of calls that were not known before.
    pub new: usize,
    /// The number of observed calls that are stored now.
    pub total: usize,
    /// The command's exit status, or `None` if a signal ended it.
    pub status: Option<i32>,
    /// The number of tests that the command ran.
    pub tests: usize,
    /// The number of the repository's functions that it ran.
    pub functions: usize,
}

/// Runs a program, and stores what it ran. That is stored even if the program fails.
pub fn run(
    index: Index,
    program: &str,
    arguments: &[String],
    earlier_runs: EarlierRuns,
) -> Result<TraceSummary> {
    let traced = tracer::run(index.repo, program, arguments)?;
    store(index, &traced.trace, traced.exit_status, earlier_runs)
}

/// Forgets all traces.
pub fn clear(index: Index) -> Result<TraceSummary> {
    store(index, &Trace::default(), Some(0), EarlierRuns::Forget)
}

fn store(
    index: Index,
    trace: &Trace,
    status: Option<i32>,
    earlier_runs: EarlierRuns,
) -> Result<TraceSummary> {
    let outlines = Outline::read_all(index, attribution::paths_of(trace))?;
    let run = attribution::run_of(trace, &outlines);

    let writer = index.store.writer()?;
    match earlier_runs {
        EarlierRuns::Keep => writer.run(query!("trace/drop_lapsed"), [])?,
        EarlierRuns::Forget => {
            writer.run("DELETE FROM observed_call", [])?;
            observations::forget(&writer, Source::Trace)?;
        }
    }
    run.store(index, &writer)?;
    let summary = TraceSummary {
        new: store_calls(&writer, trace, &outlines)?,
        total: index.store.row("SELECT count(*) FROM observed_call", [])?.unwrap_or(0),
        status,
        tests: run.num_tests(),
        functions: run.num_functions(),
    };
    let detail = serde_json::to_string(&summary).expect("counts are valid JSON");
    writer.audit("trace", None, &detail)?;
    writer.commit()?;
    Ok(summary)
}

/// Returns the number of calls that were not known before.
fn store_calls(writer: &Writer, trace: &Trace, outlines: &Outlines) -> Result<usize> {
    let functions = attribution::functions_of(trace, outlines);
    // Of several calls between two functions the first is kept, so the order must not be by chance.
    let mut calls: Vec<_> = trace.calls.iter().collect();
    calls.sort_by_key(|call| call.line);

    let mut new = 0;
    for call in calls {
        let Some(callee) = functions[call.callee] else { continue };
        let caller_path = &trace.code[call.caller].path;
        let Some(outline) = outlines.get(caller_path) else { continue };
        // Running a lambda is no call of the function around it.
        if callee.name != trace.code[call.callee].name {
            continue;
        }
        // Without a calling function, the call is at the top level of its file.
        let caller = outline.function_at(call.line);
        let parameters = named_params! {
            ":callee_path": callee.path,
            ":callee": callee.qualified_name,
            ":caller_path": caller_path,
            ":caller": caller.map_or("", |caller| &caller.qualified_name),
            ":below": call.line - caller.map_or(0, |caller| caller.line),
            ":caller_hash": caller.map(|caller| caller.body_hash),
        };
        new += writer.run_and_count(query!("trace/keep"), parameters)?;
    }
    Ok(new)
}
