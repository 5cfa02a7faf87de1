//! Coverage: reading the reports of other tools, and which lines of a change the tests ran.

mod changed_lines;
mod contexts;
mod import;
mod measured_file;
mod paths;
mod readers;
mod report;

pub use changed_lines::{ChangedFileCoverage, LineCoverage, of_change};
pub use import::{ImportSummary, clear, import};
