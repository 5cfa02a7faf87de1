//! What each ecosystem is asked about a test, and what it answers.

use serde::Deserialize;

use super::command::Invocation;
use crate::error::Result;

/// A function or a whole file that looks like a test.
#[derive(Clone, Deserialize)]
pub struct Candidate {
    /// The symbol's id, or the negated id of the file, for which the index offered the test.
    pub node: i64,
    pub path: String,
    /// For an inherited test, this is the line of the class that inherits it.
    pub line: u32,
    /// The qualified name, or `None` for a whole file.
    pub name: Option<String>,
    pub language: String,
    /// The class that the test runs in.
    pub(super) class_id: Option<i64>,
    pub(super) class_line: Option<u32>,
    /// The number of classes that inherit directly from that class.
    pub(super) num_subclasses: u32,
}

/// The parts of a test's qualified name.
pub struct TestName<'a> {
    /// The classes or modules around the test, outermost first.
    pub owners: Vec<&'a str>,
    pub function: &'a str,
}

/// Whether, and how, the project's runner would run a candidate.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "nearly every selection is a `Run`")]
pub enum Selection {
    Run(Invocation),
    /// It may well be a test, but loom cannot tell how to run it.
    NoRunner,
    /// It is a helper, which the runner does not collect.
    NotATest,
}

/// A file of tests, together with what was learned about its project.
pub trait TestFile {
    fn select(&self, test: &Candidate) -> Result<Selection>;
}

/// Lets a fixed answer, such as `NoRunner`, be used for every candidate of a file.
impl TestFile for Selection {
    fn select(&self, _: &Candidate) -> Result<Selection> {
        Ok(self.clone())
    }
}

impl Candidate {
    /// Returns `None` for a whole file.
    pub(super) fn split_name(&self) -> Option<TestName<'_>> {
        let mut owners: Vec<&str> = self.name.as_deref()?.split('.').collect();
        let function = owners.pop()?;
        Some(TestName { owners, function })
    }

    pub(super) fn is_inherited(&self) -> bool {
        self.class_line == Some(self.line)
    }
}
