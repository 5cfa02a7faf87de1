//! A coverage report, in no particular format.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::Serialize;

use crate::error::{Error, Kind};

#[derive(Clone, Copy, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[strum(to_string = "coverage.py's data")]
    CoveragePyData,
    #[strum(to_string = "coverage.py's JSON")]
    CoveragePyJson,
    #[strum(to_string = "LCOV")]
    Lcov,
    #[strum(to_string = "Cobertura")]
    Cobertura,
    #[strum(to_string = "JaCoCo")]
    Jacoco,
    #[strum(to_string = "Go's profile")]
    Go,
}

pub struct Report {
    pub format: Format,
    /// The key is the path as the report spells it, but with `/`.
    pub files: BTreeMap<String, ReportedFile>,
    /// The folders that relative paths may start from.
    pub source_folders: Vec<String>,
    /// The names under which coverage.py recorded, which are usually those of tests.
    pub contexts: Vec<String>,
}

#[derive(Default)]
pub struct ReportedFile {
    pub ran: Vec<Span>,
    pub missed: Vec<Span>,
    /// The lines that ran in each context. The key is a position in [`Report::contexts`].
    pub lines_by_context: BTreeMap<usize, Vec<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub first_line: u32,
    pub last_line: u32,
}

impl Format {
    /// Whether the line that defines a function may count as run although the function never did.
    pub fn counts_definitions(self) -> bool {
        !matches!(self, Self::Jacoco | Self::Go)
    }

    pub fn damaged(self, reason: impl Display) -> Error {
        Error::new(Kind::Invalid, format!("the report is damaged ({self}): {reason}"))
            .with_hint("write the report again, and check that it was copied whole")
    }
}

impl Report {
    pub fn new(format: Format) -> Self {
        Self { format, files: BTreeMap::new(), source_folders: Vec::new(), contexts: Vec::new() }
    }

    /// A report may name a file several times, as when it was joined from several.
    pub fn file(&mut self, path: &str) -> &mut ReportedFile {
        self.files.entry(path.trim().replace('\\', "/")).or_default()
    }
}

impl ReportedFile {
    pub fn add_line(&mut self, line: u32, has_run: bool) {
        self.add_span(Span { first_line: line, last_line: line }, has_run);
    }

    pub fn add_span(&mut self, span: Span, has_run: bool) {
        // Tools give line 0 to what has no line, such as an empty module.
        if span.first_line == 0 {
            return;
        }
        if has_run { self.ran.push(span) } else { self.missed.push(span) }
    }
}
