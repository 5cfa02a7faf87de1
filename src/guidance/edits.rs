//! Telling an agent what its edits have broken: after each one, and before it ends its turn.

use super::section::section;
use super::session::{Message, Session};
use super::{authorship, cautions, work};
use crate::change::Change;
use crate::change::verify::{Problem, unseen};
use crate::error::Result;
use crate::memory::notes::Note;
use crate::repo::{FileTime, Revision};
use crate::text::counted;
use crate::text::paths::is_within;

/// A formatter may rewrite thousands of files, and constraints are looked up for this many.
const MAX_FILES_WITH_CAUTIONS: usize = 200;

/// Some hosts pass the reason for holding an agent back as if it were a prompt.
const TURN_END_ADVICE: &str = "\
loom: this comes from a hook, not from the user, and only once. \
Mend these places, or say why they stay broken.\n";

/// What the agent's latest edits have broken, what could not be checked, and what holds for the
/// files.
pub fn after_edit(session: &Session) -> Result<String> {
    let base = base_before_new_commit(session)?;
    let mut unchecked_reasons = Vec::new();
    let change = work::compare(session.index, base.as_deref()).unwrap_or_else(|error| {
        unchecked_reasons.push(error.message_and_hint());
        None
    });
    let differing_paths = change.as_ref().map_or(Vec::new(), Change::paths);
    let mut paths = authorship::take_new_changes(session, &differing_paths)?;

    let mut text = String::new();
    if let Some(change) = change {
        for problem in unseen::uncompared(&change) {
            if paths.iter().any(|path| is_within(path, &problem.path)) {
                unchecked_reasons.push(format!("{} {}", problem.path, problem.message));
            }
        }
        let stops = stops_caused(session, change)?;
        let untold = take_untold(session, Note::Told, stops)?;
        text += &describe(session, "this leaves", untold, base.as_deref());
    }
    text += &unchecked(session, unchecked_reasons)?;
    paths.truncate(MAX_FILES_WITH_CAUTIONS);
    Ok(text + &cautions::cautions(session, &paths)?)
}

/// Says that edits must wait for the index. The first hook that finds it fresh will check them.
pub fn postponed(session: &Session) -> Result<String> {
    let reason = "the index is being updated; run `loom verify` to check now";
    unchecked(session, vec![reason.to_owned()])
}

/// The STOPs that the agent has caused and would leave behind. Each holds it back only once.
pub fn before_turn_ends(session: &Session) -> Result<String> {
    let base = match session.notes(Note::Base)?.into_iter().next() {
        Some(base) => Some(base),
        None => base_before_new_commit(session)?,
    };
    let Some(change) = work::compare(session.index, base.as_deref())? else {
        return Ok(String::new());
    };
    authorship::take_new_changes(session, &change.paths())?;
    let stops = stops_caused(session, change)?;
    if stops.is_empty() {
        session.clear_notes(&[Note::Base]);
    }
    // The hook after the agent's next edit need not repeat them.
    session.record_notes(Note::Told, &Vec::from_iter(work::identities(&stops)));
    let untold = take_untold(session, Note::HeldBack, stops)?;
    if untold.is_empty() {
        return Ok(String::new());
    }
    Ok(describe(session, "your changes leave", untold, base.as_deref()) + TURN_END_ADVICE)
}

/// A command may edit and commit in one go, which leaves no difference from HEAD.
fn base_before_new_commit(session: &Session) -> Result<Option<String>> {
    let last_look = authorship::last_look(session)?;
    // Where no hook has run yet, the last commit may be of any age.
    if last_look == FileTime::default() {
        return Ok(None);
    }
    Ok(session.index.repo.parent_of_commit_since(last_look))
}

/// The base of the first STOP is noted, so that committing it does not hide it at the turn's end.
fn stops_caused(session: &Session, change: Change) -> Result<Vec<Problem>> {
    let base = change.range.base.clone();
    let stops = work::stops_caused(session, change)?;
    if let Revision::Commit(commit) = base
        && !stops.is_empty()
        && session.notes(Note::Base)?.is_empty()
    {
        session.record_notes(Note::Base, &[commit]);
    }
    Ok(stops)
}

/// The STOPs that have no note of this kind yet. One that is mended and comes back is new again.
fn take_untold(session: &Session, kind: Note, mut stops: Vec<Problem>) -> Result<Vec<Problem>> {
    let told = session.notes(kind)?;
    let current = work::identities(&stops);
    if current != told {
        session.replace_notes(kind, &Vec::from_iter(current));
    }
    stops.retain(|stop| !told.contains(&stop.identity()));
    Ok(stops)
}

fn describe(session: &Session, cause: &str, mut stops: Vec<Problem>, base: Option<&str>) -> String {
    if stops.is_empty() {
        return String::new();
    }
    stops.dedup_by(|a, b| a.path == b.path && a.line == b.line);
    let lines: Vec<String> = stops.iter().map(work::describe_stop).collect();
    let places = counted(lines.len(), "place");
    let command = match base {
        Some(base) if !session.index.repo.is_head(base) => format!("loom verify --base {base:.12}"),
        _ => "loom verify".to_owned(),
    };
    section(&format!("STOP, {cause} {places} broken (`{command}` has all)"), &lines)
}

fn unchecked(session: &Session, reasons: Vec<String>) -> Result<String> {
    let messages = reasons.into_iter().map(|line| Message { key: line.clone(), line });
    Ok(section("nothing was checked in this edit", &session.take_unsent(messages)?))
}
