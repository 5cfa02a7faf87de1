//! What the stored runs still say about the tests of some code.
//!
//! A test that ran only code which has not changed since will run just the same again. If that was
//! none of the code in question, the test can be left out. The code in question may itself have
//! changed: up to there a test runs as before, so those that reached it still do.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::outline::Outline;
use crate::error::Result;
use crate::index::Index;
use crate::store::{Json, named_params, query};

/// A test's path and its qualified name, which is `None` for a whole file.
pub type TestKey = (String, Option<String>);

/// The tests whose recorded runs still hold for the code on disk.
#[derive(Default)]
pub struct Observations {
    /// These were seen to run some of the code. They are selected, whatever the search finds.
    pub ran: FxHashSet<TestKey>,
    /// These were seen to run none of it. They are left out, whatever the search finds.
    pub did_not_run: FxHashSet<TestKey>,
}

#[derive(Deserialize)]
struct ObservedTest {
    id: i64,
    run_id: i64,
    /// It is empty for what a run did outside its tests.
    path: String,
    name: String,
    is_complete: bool,
    ran_target: bool,
    /// Whether it ran some other function that has changed since.
    ran_changed: bool,
}

#[derive(Deserialize)]
struct ObservedFunction {
    id: i64,
    path: String,
    name: String,
    depths_hash: i64,
}

impl ObservedTest {
    fn key(&self) -> TestKey {
        let name = if self.name.is_empty() { None } else { Some(self.name.clone()) };
        (self.path.clone(), name)
    }

    fn is_unaffected(&self) -> bool {
        !self.ran_target && !self.ran_changed
    }
}

/// What was observed about the code of some `nodes`. A node is a symbol's id, or a file's id
/// negated for that file's top level.
pub fn of_nodes(index: Index, nodes: &[i64]) -> Result<Observations> {
    let mut observations = Observations::default();
    if index.store.row::<i64>("SELECT id FROM observed_run LIMIT 1", [])?.is_none() {
        return Ok(observations);
    }
    let reindented = reindented_functions(index)?;
    let parameters = named_params! {":nodes": Json(nodes), ":reindented": Json(&reindented)};
    let tests: Vec<ObservedTest> = index.store.rows(query!("observations/tests"), parameters)?;
    for test in &tests {
        if test.ran_target && !test.ran_changed && !test.path.is_empty() {
            observations.ran.insert(test.key());
            observations.ran.extend(tests_within(index, test)?);
        }
    }

    let tests_by_run = tests.iter().into_group_map_by(|test| test.run_id);
    let parameters = named_params! {":nodes": Json(nodes)};
    for run_id in index.store.rows::<i64>(query!("observations/able_runs"), parameters)? {
        let Some(tests) = tests_by_run.get(&run_id) else { continue };
        let unaffected = unaffected_tests(index, run_id, tests)?;
        observations.did_not_run.extend(unaffected.iter().map(|test| test.key()));
    }
    observations.did_not_run.retain(|test| !observations.ran.contains(test));
    Ok(observations)
}

/// The ids of the observed functions whose statements are not nested as they were.
fn reindented_functions(index: Index) -> Result<Vec<i64>> {
    let observed: Vec<ObservedFunction> =
        index.store.rows(query!("observations/in_edited_files"), [])?;
    let outlines = Outline::read_all(index, observed.iter().map(|seen| seen.path.as_str()))?;
    let current: FxHashSet<(&str, &str, i64)> = outlines
        .values()
        .flat_map(Outline::functions)
        .map(|function| (&*function.path, &*function.qualified_name, function.depths_hash))
        .collect();
    let differing = observed
        .iter()
        .filter(|seen| !current.contains(&(&seen.path, &seen.name, seen.depths_hash)));
    Ok(differing.map(|seen| seen.id).collect())
}

/// The named tests that an observation of a whole file stands for.
fn tests_within(index: Index, test: &ObservedTest) -> Result<Vec<TestKey>> {
    if !test.name.is_empty() {
        return Ok(Vec::new());
    }
    let parameters = named_params! {":path": test.path};
    let names: Vec<String> = index.store.rows(query!("observations/test_names"), parameters)?;
    Ok(names.into_iter().map(|name| (test.path.clone(), Some(name))).collect())
}

/// The tests of a run that would run just as they did, and so not reach the code in question.
fn unaffected_tests<'t>(
    index: Index,
    run_id: i64,
    tests: &[&'t ObservedTest],
) -> Result<Vec<&'t ObservedTest>> {
    let mut unaffected = tests.to_vec();
    unaffected.retain(|test| test.is_unaffected());

    let edited: Vec<(String, i64)> =
        index.store.rows(query!("observations/edited_files"), named_params! {":run": run_id})?;
    for (path, earlier_hash) in edited {
        let hash = Outline::read(index, &path)?.map(|outline| outline.top_level_hash());
        if hash == Some(earlier_hash) {
            continue;
        }
        let parameters = named_params! {":run": run_id, ":path": path};
        let dependent_ids: Vec<i64> =
            index.store.rows(query!("observations/tests_of_top_level"), parameters)?;
        // What no test seems to depend on, such as settings, was loaded for all of them.
        if dependent_ids.is_empty() {
            return Ok(Vec::new());
        }
        let dependent_ids: FxHashSet<i64> = dependent_ids.into_iter().collect();
        unaffected.retain(|test| !dependent_ids.contains(&test.id));
    }

    // Any test may depend on what ran outside the tests, such as during an import.
    if !unaffected.iter().any(|test| test.path.is_empty()) {
        return Ok(Vec::new());
    }
    unaffected.retain(|test| test.is_complete);
    Ok(unaffected)
}
