//! Coverage: which lines the tests ran.

mod changed_lines;

pub use changed_lines::{ChangedFileCoverage, LineCoverage, of_change};
