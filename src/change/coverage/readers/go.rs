//! The profiles that `go test -coverprofile` writes.

use crate::change::coverage::report::{Format, Report, Span};
use crate::error::Result;

struct Block<'t> {
    /// The package's import path, and the file's name.
    path: &'t str,
    span: Span,
    num_statements: u64,
    count: u64,
}

pub fn read(text: &str) -> Result<Report> {
    let mut report = Report::new(Format::Go);
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        // Profiles are often joined with `cat`, which repeats the first line.
        if line.is_empty() || line.starts_with("mode:") {
            continue;
        }
        let Some(block) = parse_block(line) else {
            return Err(Format::Go.damaged(format!("line {number} is not a block")));
        };
        if block.num_statements > 0 {
            report.file(block.path).add_span(block.span, block.count > 0);
        }
    }
    Ok(report)
}

/// Reads `PATH:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT`.
fn parse_block(line: &str) -> Option<Block<'_>> {
    let (path, numbers) = line.rsplit_once(':')?;
    let numbers = numbers.split(['.', ',', ' ']).map(|number| number.parse().ok());
    let numbers: Vec<u64> = numbers.collect::<Option<_>>()?;
    let [first_line, _, last_line, _, num_statements, count] = numbers[..] else { return None };
    if first_line > last_line {
        return None;
    }
    let first_line = first_line.try_into().ok()?;
    let last_line = last_line.try_into().ok()?;
    Some(Block { path, span: Span { first_line, last_line }, num_statements, count })
}
