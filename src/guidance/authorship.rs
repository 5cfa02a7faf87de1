//! Telling which of the changed files are an agent's doing.
//!
//! A file is the agent's if its tool named it, or if it changed after the agent's last hook and
//! during its turn. The files' own times decide, since any process may update the index, and the
//! index does not watch files that it cannot parse.

use std::path::Path;

use super::event::{HookCall, HookEvent, paths_in_repository};
use super::session::Session;
use crate::error::Result;
use crate::index::{self, Index};
use crate::memory::notes::Note;
use crate::repo::FileTime;
use crate::text::paths::file_name;

/// Notes that a turn begins. What has changed until now is the user's doing.
pub fn start_turn(index: Index, call: &HookCall) {
    Session::new(index, call).replace_notes(Note::TurnStart, &[call.time.nanos.to_string()]);
}

/// When the session's turn began, if a hook in this checkout saw that.
pub fn turn_start(index: Index, call: &HookCall) -> Result<Option<FileTime>> {
    noted_time(&Session::new(index, call), Note::TurnStart)
}

/// The time after which a change is news. If no hook has run yet, every change is.
pub fn last_look(session: &Session) -> Result<FileTime> {
    let mut looked = noted_time(session, Note::Looked)?;
    if looked.is_none() {
        looked = noted_time(&session.main_agent(), Note::Looked)?;
    }
    let turn_start = noted_time(session, Note::TurnStart)?;
    Ok(looked.max(turn_start).max(session.call.turn_start).unwrap_or_default())
}

/// Whether a shell command may have changed a file. It is quick, and needs no fresh index.
pub fn may_have_changed_files(index: Index, call: &HookCall) -> Result<bool> {
    let last_look = last_look(&Session::new(index, call))?;
    // The search leaves out some kinds of file, which count only if the command names them.
    for path in paths_in_repository(index.repo, call.event.paths()) {
        let full_path = index.repo.root.join(&path);
        if FileTime::of_last_change(&full_path) > Some(last_look) && is_listed(index, &path)? {
            return Ok(true);
        }
    }
    index::has_changed_since(index, last_look)
}

/// The files that the agent has changed since the last look, which are noted as its own.
/// `differing_paths` are those that differ from the last commit.
pub fn take_new_changes(session: &Session, differing_paths: &[&str]) -> Result<Vec<String>> {
    let repo = session.index.repo;
    let last_look = last_look(session)?;
    let claims_of_others = session.notes_of_others(Note::Claimed)?;

    let mut changed = Vec::new();
    if let HookEvent::Edited(paths) = &session.call.event {
        changed = paths_in_repository(repo, paths);
    }
    let claim_on = |path: &str| format!("{} {path}", last_change(&repo.root, path).nanos);
    let mut claims: Vec<String> = changed.iter().map(|path| claim_on(path)).collect();
    let num_edited = changed.len();
    for &path in differing_paths {
        let is_edited = changed[..num_edited].iter().any(|edited| edited == path);
        if is_edited || last_change(&repo.root, path) <= last_look {
            continue;
        }
        // Several agents may share a checkout. The one that names a file answers for it alone.
        let claim = claim_on(path);
        if claims_of_others.contains(&claim) {
            continue;
        }
        if is_named_by_command(&session.call.event, path) {
            claims.push(claim);
        }
        changed.push(path.to_owned());
    }

    session.record_notes(Note::Claimed, &claims);
    session.record_notes(Note::Changed, &changed);
    if session.is_subagent() {
        // An agent answers for what its subagents leave behind.
        session.main_agent().record_notes(Note::Changed, &changed);
    }
    session.replace_notes(Note::Looked, &[session.call.time.nanos.to_string()]);
    Ok(changed)
}

fn noted_time(session: &Session, kind: Note) -> Result<Option<FileTime>> {
    let nanos = session.notes(kind)?.iter().filter_map(|subject| subject.parse().ok()).max();
    Ok(nanos.map(|nanos| FileTime { nanos }))
}

fn is_listed(index: Index, path: &str) -> Result<bool> {
    let id: Option<i64> = index.store.value("SELECT id FROM file WHERE path = ?", [path])?;
    Ok(id.is_some())
}

/// A file that is gone has the time of the nearest folder that is left.
fn last_change(root: &Path, path: &str) -> FileTime {
    root.join(path).ancestors().find_map(FileTime::of_last_change).unwrap_or_default()
}

/// Only names are compared, since the command may have changed folder.
fn is_named_by_command(event: &HookEvent, path: &str) -> bool {
    let HookEvent::Ran(command) = event else { return false };
    command.named_paths.iter().any(|named| Path::new(named).ends_with(file_name(path)))
}
