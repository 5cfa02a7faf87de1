//! Selecting the tests that reach some code.
//!
//! A search reads the `graph` of what may run the code, finds the shortest `paths` from there to
//! the tests, and ranks those. Each step has a `reason`, and a name alone is rarely one.

mod explanation;
mod graph;
mod paths;
mod ranking;
mod reason;
mod search;
mod tests_found;

use super::compare::Change;
use super::dependencies::DependencyChanges;
use super::test_inputs::{self, Loaders, Start};
use super::unread::{self, UnreadFile};
use crate::error::Result;
use crate::index::Index;
use crate::index::subjects::Use;
use crate::lang::is_test;
use crate::store::{Json, named_params, query};
pub use explanation::ChainLink;
use graph::{Extent, GraphReader};
pub use tests_found::{Test, Tests};

/// A search for the nearest tests stops once it has found this many.
const MAX_NEAREST_TESTS: u64 = 12;

/// How far the search goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Only until it has found a few tests.
    Nearest,
    /// As far as certain uses lead.
    Certain,
    All,
}

/// The tests that reach what a change touches or a dependency that it upgrades, or that still name
/// something that it removed.
pub fn of_change(index: Index, change: &Change, reach: Reach) -> Result<Tests> {
    let mut starts = test_inputs::starts_of_change(index, change)?;
    if let Some(dependencies) = DependencyChanges::of(index, change) {
        let users = dependencies.users_of_upgrades(index, change)?;
        starts.extend(users.into_iter().map(|node| Start { node, is_doubtful: false }));
    }
    search_with_loaders(index, starts, test_inputs::loaders_of_change(index, change)?, reach)
}

/// The tests that reach these symbols or their members.
pub fn of_symbols(index: Index, ids: &[i64], reach: Reach) -> Result<Tests> {
    let parameters = named_params! {":ids": Json(ids), ":path": None::<&str>};
    let starts = index.store.rows(query!("test_selection/start_of_symbols"), parameters)?;
    search(index, &starts, reach)
}

/// The tests that reach anything in a file or a folder.
pub fn of_path(index: Index, path: &str, reach: Reach) -> Result<Tests> {
    let parameters = named_params! {":ids": "[]", ":path": path};
    let starts = index.store.rows(query!("test_selection/start_of_symbols"), parameters)?;
    search_with_loaders(index, starts, test_inputs::loaders_within(index, path)?, reach)
}

/// The tests that reach any of the uses of something outside the repository.
pub fn of_uses(index: Index, uses: &[Use], reach: Reach) -> Result<Tests> {
    let parameters = named_params! {":uses": Json(uses)};
    let starts = index.store.rows(query!("test_selection/start_of_uses"), parameters)?;
    search(index, &starts, reach)
}

/// A function for which the search found no test.
pub struct Unreached {
    pub symbol_id: i64,
    /// Why a test may reach it all the same. Only if this is `None` does no test reach it.
    pub doubt: Option<String>,
}

/// Those of the functions with these ids for which the search finds no test, even a possible one.
pub fn unreached(index: Index, ids: &[i64]) -> Result<Vec<Unreached>> {
    let reader = GraphReader::new(index)?;
    let unread_tests = unread_tests(index)?;
    let mut functions = Vec::new();
    for &symbol_id in ids {
        let start = Start { node: symbol_id, is_doubtful: false };
        let mut tests = search::run(&reader, &[start], Extent::Until(1))?;
        if !tests.all.is_empty() {
            continue;
        }
        let mut doubt = tests.doubts.pop().or_else(|| unread_tests.clone());
        if tests.is_cut {
            doubt = Some("no test is near it, and `loom query tests` looks further".to_owned());
        }
        functions.push(Unreached { symbol_id, doubt });
    }
    Ok(functions)
}

/// Searches from some code, and from the code that loads some data files.
fn search_with_loaders(
    index: Index,
    mut starts: Vec<Start>,
    loaders: Loaders,
    reach: Reach,
) -> Result<Tests> {
    starts.extend(loaders.starts);
    let mut tests = search(index, &starts, reach)?;
    tests.doubts.extend(loaders.doubt);
    if tests.are_surely_none() && reach != Reach::Certain {
        tests.doubts.extend(loaders.doubt_without_tests);
    }
    Ok(tests)
}

fn search(index: Index, starts: &[Start], reach: Reach) -> Result<Tests> {
    if starts.is_empty() {
        return Ok(Tests::default());
    }
    let extent = match reach {
        Reach::Nearest => Extent::Until(MAX_NEAREST_TESTS),
        Reach::Certain => Extent::Certain,
        Reach::All => Extent::All,
    };
    let mut tests = search::run(&GraphReader::new(index)?, starts, extent)?;
    if tests.are_surely_none() && reach != Reach::Certain {
        tests.doubts.extend(unread_tests(index)?);
    }
    Ok(tests)
}

/// A sentence on a file of tests that the index lacks, if there is one.
fn unread_tests(index: Index) -> Result<Option<String>> {
    let file = unread::files(index)?.into_iter().find(|file| is_test(&file.path));
    Ok(file.map(|UnreadFile { path, reason, .. }| format!("{path} was not read: {reason}")))
}
