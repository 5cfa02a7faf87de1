//! Telling an agent what its edits have broken.

use rustc_hash::FxHashSet;

use super::section::section;
use super::session::{Message, Session};
use crate::change::verify::{self, Problem, unseen};
use crate::change::{self, Change};
use crate::error::{Kind, Result};
use crate::memory::notes::Note;
use crate::repo::RangeSpec;
use crate::text::counted;
use crate::text::paths::is_within;

/// What an edit of `paths` has broken, and which of them could not be checked.
pub fn check(session: &Session, paths: &[String]) -> Result<String> {
    let change = match change::compare(session.index, &RangeSpec::default()) {
        Ok(change) => change,
        // Outside git, or before the first commit, there is nothing to compare with.
        Err(error) if error.is(Kind::NotFound) => return Ok(String::new()),
        Err(error) => return unchecked(session, vec![error.message_and_hint()]),
    };
    let mut reasons = Vec::new();
    for problem in unseen::uncompared(&change) {
        if paths.iter().any(|path| is_within(path, &problem.path)) {
            reasons.push(format!("{} {}", problem.path, problem.message));
        }
    }
    Ok(new_stops(session, &change)? + &unchecked(session, reasons)?)
}

fn unchecked(session: &Session, reasons: Vec<String>) -> Result<String> {
    let messages = reasons.into_iter().map(|line| Message { key: line.clone(), line });
    Ok(section("nothing was checked in this edit", &session.take_unsent(messages)?))
}

/// The STOPs that the agent has not been told of. One that is fixed and comes back is new again.
fn new_stops(session: &Session, change: &Change) -> Result<String> {
    let mut stops = verify::breaks(session.index, change)?;
    let already_told = session.notes(Note::Told)?;
    let current: FxHashSet<String> = stops.iter().map(Problem::identity).collect();
    if current != already_told {
        session.clear_notes(&[Note::Told]);
        session.record_notes(Note::Told, &Vec::from_iter(current));
    }

    stops.retain(|problem| !already_told.contains(&problem.identity()));
    stops.dedup_by(|a, b| a.path == b.path && a.line == b.line);
    let describe =
        |stop: &Problem| format!("{}:{} {}", stop.path, stop.line.unwrap_or(1), stop.message);
    let lines: Vec<String> = stops.iter().map(describe).collect();
    let places = counted(lines.len(), "place");
    Ok(section(&format!("STOP, this leaves {places} broken (`loom verify` has all)"), &lines))
}
