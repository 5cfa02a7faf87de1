//! LCOV's tracefiles, which the tools of JavaScript, Rust, C and many others write.

use crate::change::coverage::report::{Format, Report};
use crate::error::Result;

pub fn read(text: &str) -> Result<Report> {
    let mut report = Report::new(Format::Lcov);
    let mut open_file = None;
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let damaged = |fault: &str| Format::Lcov.damaged(format!("line {number} {fault}"));
        if let Some(path) = line.strip_prefix("SF:") {
            if open_file.is_some() {
                return Err(damaged("starts a file before the last one has ended"));
            }
            open_file = Some(report.file(path));
        } else if let Some(fields) = line.strip_prefix("DA:") {
            let file = open_file.as_mut().ok_or_else(|| damaged("belongs to no file"))?;
            let (line, count) =
                line_and_count(fields).ok_or_else(|| damaged("is not `DA:LINE,COUNT`"))?;
            file.add_line(line, count > 0.0);
        } else if line == "end_of_record" {
            open_file = None;
        } else if !line.is_empty() && !line.starts_with('#') && !line.contains(':') {
            return Err(damaged("is no record"));
        }
    }
    if open_file.is_some() {
        return Err(Format::Lcov.damaged("it ends in the middle of a file"));
    }
    Ok(report)
}

/// A checksum may follow, and some tools write a large count as `1e+21`.
fn line_and_count(fields: &str) -> Option<(u32, f64)> {
    let mut fields = fields.split(',').map(str::trim);
    Some((fields.next()?.parse().ok()?, fields.next()?.parse().ok()?))
}
