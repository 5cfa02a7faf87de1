//! Selecting the tests that reach some code.
//!
//! The search walks up from the code through its callers and overrides, one level at a time, so
//! the nearest tests are found first.

mod observed;

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::compare::Change;
use super::dependencies::DependencyChanges;
use super::runners::{self, Candidate, Invocation, Runners, Selection};
use super::test_inputs::{self, Dependent, Node, Start, TestInputs};
use crate::error::Result;
use crate::index::subjects::Use;
use crate::index::{Certainty, Index};
use crate::store::{Json, named_params, query};
use crate::text::counted;

/// A search for the nearest tests stops once it has found this many.
const MAX_NEAREST_TESTS: usize = 12;
/// A search for the nearest tests also stops once it has visited this many nodes.
const MAX_NEAREST_NODES: usize = 600;
const MAX_NAMED_FILES: usize = 12;

/// How far the search goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Only until it has found a few tests.
    Nearest,
    /// As far as certain uses lead.
    Certain,
    All,
}

#[derive(Serialize)]
pub struct Test {
    pub path: String,
    pub line: u32,
    /// The qualified name, or `None` for a whole file.
    pub name: Option<String>,
    pub language: String,
    /// The number of uses that lie between the test and the code.
    pub distance: u32,
    pub certainty: Certainty,
    /// It is `None` if loom knows no runner for the test.
    #[serde(skip)]
    invocation: Option<Invocation>,
}

/// The tests that a search found.
#[derive(Default)]
pub struct Tests {
    /// The certain tests come first, and among those the nearest.
    pub all: Vec<Test>,
    /// Whether a longer search might have found more.
    pub is_cut: bool,
}

/// A node that the search has reached.
#[derive(Deserialize)]
struct Step {
    node: Node,
    /// Whether the use that leads to the node is only possible.
    is_doubtful: bool,
}

/// The search visits levels in this order. All certain levels come first, so that a short but
/// doubtful way to a test never hides a certain one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Level {
    certainty: Certainty,
    distance: u32,
}

/// The tests that reach what a change touches or a dependency that it upgrades, or that still name
/// something that it removed.
pub fn of_change(index: Index, change: &Change, reach: Reach) -> Result<Tests> {
    let starts = test_inputs::starts_of_change(index, change)?.into_iter();
    let mut starts =
        starts.map(|Start { node, is_doubtful }| Step { node, is_doubtful }).collect_vec();
    if let Some(dependencies) = DependencyChanges::of(index, change) {
        let users = dependencies.users_of_upgrades(index, change)?;
        starts.extend(users.into_iter().map(|node| Step { node, is_doubtful: false }));
    }
    search(index, starts, reach)
}

/// The tests that reach these symbols or their members.
pub fn of_symbols(index: Index, ids: &[i64], reach: Reach) -> Result<Tests> {
    let parameters = named_params! {":ids": Json(ids), ":path": None::<&str>};
    let starts = index.store.rows(query!("test_selection/start_of_symbols"), parameters)?;
    search(index, starts, reach)
}

/// The tests that reach anything in a file or a folder.
pub fn of_path(index: Index, path: &str, reach: Reach) -> Result<Tests> {
    let parameters = named_params! {":ids": "[]", ":path": path};
    let starts = index.store.rows(query!("test_selection/start_of_symbols"), parameters)?;
    search(index, starts, reach)
}

/// The tests that reach any of the uses of something outside the repository.
pub fn of_uses(index: Index, uses: &[Use], reach: Reach) -> Result<Tests> {
    let parameters = named_params! {":uses": Json(uses)};
    let starts = index.store.rows(query!("test_selection/start_of_uses"), parameters)?;
    search(index, starts, reach)
}

/// A function for which the search found no test.
pub struct Unreached {
    pub symbol_id: i64,
    /// Why a test may reach it all the same. Only if this is `None` does no test reach it.
    pub doubt: Option<String>,
}

/// Those of the functions with these ids for which the search finds no test, even a possible one.
pub fn unreached(index: Index, ids: &[i64]) -> Result<Vec<Unreached>> {
    let mut functions = Vec::new();
    for &symbol_id in ids {
        let tests = of_symbols(index, &[symbol_id], Reach::Nearest)?;
        if tests.all.is_empty() && !tests.is_cut {
            functions.push(Unreached { symbol_id, doubt: None });
        }
    }
    Ok(functions)
}

fn search(index: Index, starts: Vec<Step>, reach: Reach) -> Result<Tests> {
    let mut tests = Tests::default();
    if starts.is_empty() {
        return Ok(tests);
    }
    let runners = Runners::new(index);
    let patterns = runners.custom_patterns()?;
    let inputs = TestInputs::new(index)?;
    let mut visited_nodes = FxHashSet::<Node>::default();
    let mut seen_candidates = FxHashSet::default();
    let mut queue: BTreeMap<Level, Vec<Node>> = BTreeMap::new();
    let start_nodes: Vec<Node> = starts.iter().map(|step| step.node).collect();
    let observations = observed::observations(index, &start_nodes)?;
    let mut seen_to_run = Vec::new();
    for path in observations.ran.iter().map(|(path, _)| path).unique().sorted() {
        let parameters = named_params! {":ids": "[]", ":path": path};
        let steps: Vec<Step> =
            index.store.rows(query!("test_selection/start_of_symbols"), parameters)?;
        seen_to_run.extend(steps.iter().map(|step| step.node));
    }
    let parameters = named_params! {":nodes": Json(&seen_to_run), ":patterns": Json(&patterns)};
    let mut candidates: Vec<Candidate> =
        index.store.rows(query!("test_selection/candidates"), parameters)?;
    candidates.retain(|test| observations.ran.contains(&(test.path.clone(), test.name.clone())));
    let level = Level { certainty: Certainty::Observed, distance: 1 };
    tests.all.extend(tests_among(candidates, level, &runners)?);
    seen_candidates.extend(observations.ran);
    seen_candidates.extend(observations.did_not_run);

    for step in starts {
        let level = Level { certainty: step.certainty(), distance: 0 };
        queue.entry(level).or_default().push(step.node);
    }

    while let Some((level, mut nodes)) = queue.pop_first() {
        if reach == Reach::Certain && level.certainty != Certainty::Certain {
            break;
        }
        nodes.retain(|&node| visited_nodes.insert(node));
        let parameters = named_params! {":nodes": Json(&nodes), ":patterns": Json(&patterns)};

        let mut candidates: Vec<Candidate> =
            index.store.rows(query!("test_selection/candidates"), parameters)?;
        candidates.retain(|test| seen_candidates.insert((test.path.clone(), test.name.clone())));
        tests.all.extend(tests_among(candidates, level, &runners)?);

        let has_enough =
            tests.all.len() >= MAX_NEAREST_TESTS || visited_nodes.len() >= MAX_NEAREST_NODES;
        if reach == Reach::Nearest && has_enough {
            tests.all.truncate(MAX_NEAREST_TESTS);
            tests.is_cut = true;
            break;
        }

        let mut steps: Vec<Step> = index.store.rows(query!("test_selection/step"), parameters)?;
        for Dependent { node, is_doubtful, .. } in inputs.dependents(&nodes)? {
            steps.push(Step { node, is_doubtful });
        }
        for step in steps {
            if !visited_nodes.contains(&step.node) {
                queue.entry(level.after(&step)).or_default().push(step.node);
            }
        }
    }
    Ok(tests)
}

/// The candidates that their project's runner does not rule out.
fn tests_among(candidates: Vec<Candidate>, level: Level, runners: &Runners) -> Result<Vec<Test>> {
    let selections = runners.select(&candidates)?;
    let mut tests = Vec::new();
    for (candidate, selection) in candidates.into_iter().zip(selections) {
        let invocation = match selection {
            Selection::Run(invocation) => Some(invocation),
            Selection::NoRunner => None,
            Selection::NotATest => continue,
        };
        tests.push(Test {
            path: candidate.path,
            line: candidate.line,
            name: candidate.name,
            language: candidate.language,
            distance: level.distance,
            certainty: level.certainty,
            invocation,
        });
    }
    Ok(tests)
}

impl Step {
    fn certainty(&self) -> Certainty {
        if self.is_doubtful { Certainty::Possible } else { Certainty::Certain }
    }
}

impl Level {
    /// The level that a step leads to. One doubtful step makes all that follows it doubtful.
    fn after(self, step: &Step) -> Self {
        Self { certainty: self.certainty.max(step.certainty()), distance: self.distance + 1 }
    }
}

impl Test {
    /// The name of the test's runner, if loom knows one.
    pub fn runner(&self) -> Option<&'static str> {
        self.invocation.as_ref().map(Invocation::runner_name)
    }

    /// The argument that makes the runner run this test, or else the test's name or file.
    pub fn selector(&self) -> &str {
        match &self.invocation {
            Some(invocation) => invocation.selector().unwrap_or(&self.path),
            None => self.name.as_deref().unwrap_or(&self.path),
        }
    }
}

impl Tests {
    /// The shell commands that run every test with a known runner, from the repository's root.
    pub fn commands(&self) -> Vec<String> {
        runners::commands(self.all.iter().filter_map(|test| test.invocation.as_ref()))
    }

    /// A sentence that names the tests which the commands leave out, if there are any.
    pub fn without_runner(&self) -> Option<String> {
        let left_out = self.all.iter().filter(|test| test.invocation.is_none());
        let paths: Vec<&str> = left_out.map(|test| test.path.as_str()).unique().collect();
        if paths.is_empty() {
            return None;
        }
        let named_paths = paths.iter().take(MAX_NAMED_FILES).join(", ");
        let mut sentence = format!("no runner is known for the tests in {named_paths}");
        if paths.len() > MAX_NAMED_FILES {
            sentence += &format!(" and {}", counted(paths.len() - MAX_NAMED_FILES, "more file"));
        }
        Some(sentence)
    }
}
