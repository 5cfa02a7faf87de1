//! What a framework ties together by strings and conventions, and a change pulls apart.
//!
//! `revisions` holds the links at both ends of the change. `names` checks the uses of routes,
//! templates and other names, and `symbols` the handlers, callbacks and members that rules name.
//! `variables` checks what templates are passed.

mod known_names;
mod lost_names;
mod names;
mod quoted_names;
mod requests;
mod revisions;
mod symbols;
mod variables;

use super::problem::Problem;
use super::removals::Removals;
use crate::error::Result;
pub use quoted_names::gone_names;
pub use revisions::{LinkComparison, RevisionLinks};

pub fn find(links: &LinkComparison, removals: &Removals) -> Result<Vec<Problem>> {
    let mut problems = symbols::find(links, removals)?;
    problems.extend(names::find(links)?);
    problems.extend(variables::find(links)?);
    problems.sort_by(|left, right| (&left.path, left.line).cmp(&(&right.path, right.line)));
    Ok(problems)
}
