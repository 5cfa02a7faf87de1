//! One search for tests, from its starts to a ranked list.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::explanation;
use super::graph::{Extent, Graph, GraphReader};
use super::paths::Paths;
use super::ranking;
use super::tests_found::{Test, Tests};
use crate::change::observations::{self, Observations};
use crate::change::runners::{Candidate, Selection};
use crate::change::test_inputs::{CodeId, Start};
use crate::error::Result;
use crate::index::{Certainty, Index};
use crate::store::{named_params, query};

/// A quick search asks the runners about this many candidates for each test that it wants.
const CANDIDATES_PER_TEST: usize = 4;

/// A candidate that reaches a start.
struct Found {
    candidate: Candidate,
    certainty: Certainty,
    distance: u32,
    /// The lower this is, the likelier the test is to fail.
    cost: f64,
    /// The position of its way in [`Paths::arrivals`], if the search found one.
    arrival: Option<usize>,
}

pub fn run(reader: &GraphReader, starts: &[Start], extent: Extent) -> Result<Tests> {
    let index = reader.index;
    let graph = reader.read(starts, extent)?;
    let paths = Paths::of(&graph);
    let mut found = reaching_candidates(&graph, &paths);

    let start_ids: Vec<CodeId> = starts.iter().map(|start| start.node).collect();
    let observations = observations::of_nodes(index, &start_ids)?;
    apply_observations(reader, &observations, &mut found)?;
    rank(index, &start_ids, &mut found)?;

    let mut tests = Tests { is_cut: graph.is_cut, ..Tests::default() };
    let max_tests = match extent {
        Extent::Until(num_tests) => num_tests as usize,
        Extent::Certain | Extent::All => found.len(),
    };
    tests.is_cut |= found.len() > max_tests;
    found.truncate(max_tests * CANDIDATES_PER_TEST);
    tests.all = collected_tests(reader, found, &paths)?;
    tests.all.truncate(max_tests);

    if !tests.all.is_empty() {
        tests.shared_cause = explanation::shared_cause(index, &graph, &paths)?;
    } else if !tests.is_cut && extent != Extent::Certain {
        tests.doubts.extend(explanation::doubt(reader, &graph, &paths)?);
    }
    tests.graph = graph;
    Ok(tests)
}

fn reaching_candidates(graph: &Graph, paths: &Paths) -> Vec<Found> {
    let mut found = Vec::new();
    for (&test, &arrival) in &paths.by_test {
        let length = paths.arrivals[arrival].length;
        found.push(Found {
            candidate: graph.tests[test as usize].clone(),
            certainty: if length.is_doubtful { Certainty::Possible } else { Certainty::Certain },
            distance: length.distance,
            cost: f64::from(length.cost),
            arrival: Some(arrival),
        });
    }
    found
}

/// What a recorded run saw counts for more than what the search found.
fn apply_observations(
    reader: &GraphReader,
    observations: &Observations,
    found: &mut Vec<Found>,
) -> Result<()> {
    let key = |test: &Candidate| (test.path.clone(), test.name.clone());
    found.retain(|test| !observations.did_not_run.contains(&key(&test.candidate)));
    let mut missing: FxHashSet<_> = observations.ran.clone();
    for test in found.iter_mut() {
        if missing.remove(&key(&test.candidate)) {
            test.certainty = test.certainty.min(Certainty::Observed);
        }
    }

    let mut ids = Vec::new();
    for path in missing.iter().map(|(path, _)| path).unique() {
        let parameters = named_params! {":ids": "[]", ":path": path};
        let starts: Vec<Start> =
            reader.index.store.rows(query!("test_selection/start_of_symbols"), parameters)?;
        ids.extend(starts.iter().map(|start| start.node));
    }
    // The search could not explain these, so they are taken to be further away than the others.
    let distance = found.iter().map(|test| test.distance).max().unwrap_or(0) + 1;
    for candidate in reader.candidates(&ids)? {
        if missing.remove(&key(&candidate)) {
            let certainty = Certainty::Observed;
            found.push(Found {
                candidate,
                certainty,
                distance,
                cost: distance.into(),
                arrival: None,
            });
        }
    }
    Ok(())
}

/// Puts the certain tests first, and among equally certain ones those likeliest to fail.
fn rank(index: Index, start_ids: &[CodeId], found: &mut [Found]) -> Result<()> {
    let places = explanation::places(index, start_ids.iter().copied())?;
    let code: Vec<String> =
        places.values().map(|place| format!("{} {}", place.path, place.name)).collect();
    let mut names = Vec::new();
    for Found { candidate, .. } in found.iter() {
        names.push(format!("{} {}", candidate.path, candidate.name.as_deref().unwrap_or("")));
    }
    for (test, discount) in found.iter_mut().zip(ranking::discounts(&names, &code)) {
        test.cost -= discount;
    }
    found.sort_by(|one, other| {
        let by_rank = one.certainty.cmp(&other.certainty).then(one.cost.total_cmp(&other.cost));
        by_rank.then_with(|| one.position().cmp(&other.position()))
    });
    Ok(())
}

/// The candidates that their project's runner does not rule out.
fn collected_tests(reader: &GraphReader, found: Vec<Found>, paths: &Paths) -> Result<Vec<Test>> {
    let candidates: Vec<Candidate> = found.iter().map(|test| test.candidate.clone()).collect();
    let selections = reader.runners.select(&candidates)?;
    let mut tests = Vec::new();
    for (test, selection) in found.into_iter().zip(selections) {
        let invocation = match selection {
            Selection::Run(invocation) => Some(invocation),
            Selection::NoRunner => None,
            Selection::NotATest => continue,
        };
        tests.push(Test {
            path: test.candidate.path,
            line: test.candidate.line,
            name: test.candidate.name,
            language: test.candidate.language,
            distance: test.distance,
            certainty: test.certainty,
            invocation,
            steps: test.arrival.into_iter().flat_map(|arrival| paths.steps(arrival)).collect(),
        });
    }
    Ok(tests)
}

impl Found {
    fn position(&self) -> (&str, u32, Option<&str>) {
        (&self.candidate.path, self.candidate.line, self.candidate.name.as_deref())
    }
}
