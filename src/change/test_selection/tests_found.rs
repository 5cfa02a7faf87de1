//! The result of a search for tests.

use itertools::Itertools;
use serde::Serialize;

use super::explanation::{self, ChainLink};
use super::graph::{Graph, Step};
use crate::change::runners::{self, Invocation};
use crate::error::Result;
use crate::index::{Certainty, Index};
use crate::text::counted;

const MAX_NAMED_FILES: usize = 12;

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
    pub(super) invocation: Option<Invocation>,
    /// The way back from the test to the code. It is empty if only a trace knows of one.
    #[serde(skip)]
    pub(super) steps: Vec<Step>,
}

/// The tests that a search found.
#[derive(Default)]
pub struct Tests {
    /// The certain tests come first, and among those the likeliest to fail.
    pub all: Vec<Test>,
    /// Whether a longer search might have found more.
    pub is_cut: bool,
    /// A sentence on the code that every test runs, if the tests were found through such.
    pub(super) shared_cause: Option<String>,
    /// Why other tests may reach the code. Each names a place.
    pub(super) doubts: Vec<String>,
    pub(super) graph: Graph,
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
    /// The code that lies between one of these tests and what it reaches, and then that itself.
    pub fn chain(&self, index: Index, test: &Test) -> Result<Vec<ChainLink>> {
        explanation::chain(index, &self.graph, &test.steps)
    }

    /// What a reader must know besides the list: that everything is affected, or what loom could
    /// not follow.
    pub fn notes(&self) -> Vec<String> {
        let doubts = self.doubts.iter();
        let doubts = doubts.map(|doubt| format!("cannot tell which tests reach this: {doubt}"));
        self.shared_cause.iter().cloned().chain(doubts).collect()
    }

    /// Whether loom can say that no test reaches the code.
    pub fn are_surely_none(&self) -> bool {
        self.all.is_empty() && !self.is_cut && self.doubts.is_empty()
    }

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
