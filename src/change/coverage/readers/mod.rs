//! Reading each format of report. The content says which it is, and the name does not matter.

mod coverage_py;
mod go;
mod lcov;
mod xml;

use super::report::Report;
use crate::error::{Error, Kind, Result};
use crate::repo::Content;

/// A larger report is refused.
pub const MAX_REPORT_BYTES: u64 = 128 << 20;

pub fn read(content: &Content) -> Result<Report> {
    if content.bytes().starts_with(b"SQLite format 3\0") {
        return coverage_py::read_data(content.bytes());
    }
    let text = content.text().map_err(|_| unknown_format())?;
    let start = text.trim_start();
    if start.is_empty() {
        Err(Error::new(Kind::Invalid, "the report is empty")
            .with_hint("check that the tests ran, and that the coverage tool finished"))
    } else if start.starts_with('{') {
        coverage_py::read_json(start)
    } else if start.starts_with('<') {
        xml::read(start)?.ok_or_else(unknown_format)
    } else if start.starts_with("mode:") {
        go::read(&text)
    } else if text.lines().any(|line| line.trim_start().starts_with("SF:")) {
        lcov::read(&text)
    } else {
        Err(unknown_format())
    }
}

fn unknown_format() -> Error {
    Error::new(Kind::Invalid, "this is not a coverage report that loom can read").with_hint(
        "give coverage.py's data file or JSON, LCOV, Cobertura, JaCoCo's XML, or a profile of Go",
    )
}
