//! What an agent has done so far: the files that it changed, and the STOPs that it caused.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::cache::cached;
use super::event::HookEvent;
use super::session::Session;
use crate::change::verify::{self, Problem};
use crate::change::{self, Change};
use crate::error::{Kind, Result};
use crate::index::Index;
use crate::memory::notes::Note;
use crate::repo::RangeSpec;

/// The name under which the working tree's STOPs are kept in the `state` table.
const STOPS_STATE: &str = "stops";

/// The files that hooks saw the agent or its subagents change, the latest first.
pub fn changed_files(session: &Session) -> Result<Vec<String>> {
    session.latest_notes(Note::Changed)
}

/// The STOPs that the agent has caused and not mended. A session that is only beginning gets all of
/// the working tree's. The index must be fresh.
pub fn open_stops(session: &Session) -> Result<Vec<Problem>> {
    let index = session.index;
    if !session.notes(Note::Changed)?.is_empty() {
        let base = session.notes(Note::Base)?.into_iter().next();
        let Some(change) = compare(index, base.as_deref())? else { return Ok(Vec::new()) };
        return stops_caused(session, change);
    }
    let is_beginning = matches!(session.call.event, HookEvent::Start { is_first: true })
        || session.notes(Note::TurnStart)?.is_empty();
    if is_beginning && !cached_stop_identities(index)?.is_empty() {
        return all_stops(index);
    }
    Ok(Vec::new())
}

pub fn describe_stop(stop: &Problem) -> String {
    format!("{}:{} {}", stop.path, stop.line.unwrap_or(1), stop.message)
}

/// The working tree against `base`, or else against HEAD. Outside git, or before the first commit,
/// there is nothing to compare with.
pub fn compare(index: Index, base: Option<&str>) -> Result<Option<Change>> {
    match change::compare(index, &RangeSpec { base, ..RangeSpec::default() }) {
        Ok(change) => Ok(Some(change)),
        // The history may have been rewritten since the base was noted.
        Err(error) if error.is(Kind::NotFound) && base.is_some() => compare(index, None),
        Err(error) if error.is(Kind::NotFound) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Notes the STOPs that are there when a session begins, so that it is not blamed for them.
pub fn note_inherited_stops(session: &Session) -> Result<()> {
    session.replace_notes(Note::Inherited, &cached_stop_identities(session.index)?);
    Ok(())
}

/// Those of a change's STOPs that are in the agent's files, or follow from its changes to them.
pub fn stops_caused(session: &Session, change: Change) -> Result<Vec<Problem>> {
    let changed_files = session.notes(Note::Changed)?;
    if changed_files.is_empty() {
        return Ok(Vec::new());
    }
    let mut stops = stops_of(session.index, &change)?;

    // An inherited STOP that is mended and broken again is the agent's own.
    let current = identities(&stops);
    let inherited = session.notes(Note::Inherited)?;
    if !inherited.is_subset(&current) {
        let remaining = inherited.intersection(&current).cloned().collect_vec();
        session.replace_notes(Note::Inherited, &remaining);
    }
    stops.retain(|stop| !inherited.contains(&stop.identity()));

    // A subagent may edit a file that its parent has broken. Whoever was told first is the author.
    if session.is_subagent() {
        let told_to_parent = session.main_agent().notes(Note::Told)?;
        let told_to_subagent = session.notes(Note::Told)?;
        stops.retain(|stop| {
            let identity = stop.identity();
            told_to_subagent.contains(&identity) || !told_to_parent.contains(&identity)
        });
    }

    let is_agents_file = |path: &str| changed_files.contains(path);
    let has_other_authors = !change.paths().into_iter().all(is_agents_file);
    if has_other_authors && stops.iter().any(|stop| !is_agents_file(&stop.path)) {
        let agents_change = change.restricted_to(is_agents_file);
        let caused = identities(&stops_of(session.index, &agents_change)?);
        stops.retain(|stop| is_agents_file(&stop.path) || caused.contains(&stop.identity()));
    }
    Ok(stops)
}

pub fn identities(stops: &[Problem]) -> FxHashSet<String> {
    stops.iter().map(Problem::identity).collect()
}

fn all_stops(index: Index) -> Result<Vec<Problem>> {
    let Some(change) = compare(index, None)? else { return Ok(Vec::new()) };
    stops_of(index, &change)
}

fn stops_of(index: Index, change: &Change) -> Result<Vec<Problem>> {
    if change.is_empty() {
        return Ok(Vec::new());
    }
    verify::breaks(index, change)
}

/// Finding the STOPs takes git, so they are kept until the index is next updated.
fn cached_stop_identities(index: Index) -> Result<Vec<String>> {
    let store = index.store;
    let sql = "SELECT seq FROM audit_entry WHERE action = 'index' ORDER BY seq DESC LIMIT 1";
    let last_update: Option<i64> = store.value(sql, [])?;
    let lines = cached(store, STOPS_STATE, &format!("{last_update:?}"), || {
        Ok(identities(&all_stops(index)?).iter().join("\n"))
    })?;
    Ok(lines.lines().map(str::to_owned).collect())
}
