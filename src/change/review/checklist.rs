//! The things that a reviewer should do before approving a change.

use super::report::Review;
use super::rules::Rule;
use crate::change::symbols::SymbolChangeKind::{Removed, Renamed, Signature};
use crate::change::verify::Level;
use crate::text::counted;

/// The name that `risk.sql` gives to the driver for a change without tests.
const NO_TESTS_DRIVER: &str = "no tests";

/// The items that apply to a review, most urgent first.
pub fn of(review: &Review) -> Vec<String> {
    let num_findings = |rule| review.findings.iter().filter(|found| found.rule == rule).count();
    let mut items = Vec::new();

    if let Some(places) = if_any(review.problems_at(Level::Stop).count(), "broken place") {
        items.push(format!("Fix {places}"));
    }
    if let Some(credentials) = if_any(num_findings(Rule::Secret), "credential") {
        items.push(format!("Revoke {credentials}, which git's history keeps"));
    }
    if let Some(calls) = if_any(num_findings(Rule::Eval) + num_findings(Rule::Shell), "risky call")
    {
        items.push(format!("Check that no outside input reaches {calls}"));
    }
    if let Some(dismissals) = if_any(num_findings(Rule::Dismissal), "new dismissal") {
        items.push(format!("Agree to {dismissals} of loom's findings"));
    }
    if let Some(places) = if_any(review.problems_at(Level::Check).count(), "doubtful place") {
        items.push(format!("Look at {places}"));
    }
    let changed_interfaces = review
        .symbols
        .iter()
        .filter(|symbol| matches!(symbol.change, Signature | Renamed | Removed));
    if let Some(symbols) = if_any(changed_interfaces.count(), "symbol") {
        items.push(format!(
            "Check for users outside the repository of {symbols} with a new name or signature, \
             or gone"
        ));
    }
    if let Some(memories) = if_any(review.memories.len(), "memory") {
        items.push(format!("Keep or correct {memories}"));
    }
    if review.risk.drivers.iter().any(|driver| driver.name == NO_TESTS_DRIVER) {
        items.push("Add a test, or say why none is needed".to_owned());
    }
    items
}

/// A count with its noun, such as `2 symbols`, unless the count is 0.
fn if_any(count: usize, noun: &str) -> Option<String> {
    if count == 0 { None } else { Some(counted(count, noun)) }
}
