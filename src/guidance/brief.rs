//! Telling an agent where the work stands, at the start of a session and after a compaction.

use xxhash_rust::xxh3::xxh3_64;

use super::cache::cached;
use super::event::{Compaction, Freshness, HookEvent};
use super::section::section;
use super::session::{Message, Session};
use super::{recovery, transcript};
use crate::context::map;
use crate::error::Result;
use crate::index::{self, Index, Scope};
use crate::memory::checkpoints::Progress;
use crate::memory::notes::Note;
use crate::memory::resume::{Brief, Relation, SessionWork};
use crate::store::query;

const BRIEF_TOKENS: usize = 1100;
const MAP_TOKENS: usize = 900;
/// The two values of a `Note::Owed`, which says that the brief must be sent again: the host has
/// certainly compacted the conversation, or may have.
const SURELY_OWED: &str = "surely";
const PERHAPS_OWED: &str = "perhaps";
/// The name under which the map is kept in the `state` table.
const MAP_STATE: &str = "map";

pub fn at_start(session: &Session, freshness: Freshness) -> Result<String> {
    let brief = brief_for(session, || work_for(session, freshness))?;
    let damage = section("memories may be wrong", &session.ledger.damage_notices()?);
    Ok(send(session, &brief) + &damage)
}

/// Saves a checkpoint. If the host will not say when it has compacted, the brief is owed from now.
pub fn before_compaction(session: &Session, compaction: &Compaction) -> Result<()> {
    if !compaction.is_followed_by_start {
        let subject = if compaction.is_certain { SURELY_OWED } else { PERHAPS_OWED };
        session.record_notes(Note::Owed, &[subject.to_owned()]);
    }
    session.ledger.checkpoint(Progress {
        read: session.ledger.files_read(session.id)?,
        session: session.id.to_owned(),
        is_automatic: true,
        ..Progress::default()
    })?;
    Ok(())
}

/// What the agent must hear at the next event, whichever that is.
pub fn overdue(session: &Session) -> Result<String> {
    Ok(owed_brief(session)? + &retractions(session)?)
}

/// The map is slow to draw, so it is kept until a file changes.
pub fn cached_map(index: Index) -> Result<String> {
    let store = index.store;
    let inputs: String = store.value(query!("map/inputs"), [])?.unwrap_or_default();
    let key = format!("{:x}", xxh3_64(inputs.as_bytes()));
    cached(store, MAP_STATE, &key, || Ok(map::draw(index, "", MAP_TOKENS)?.text))
}

fn brief_for(session: &Session, find_work: impl FnOnce() -> Result<SessionWork>) -> Result<Brief> {
    session.ledger.resume(session.id, &session.seen_at_source()?, BRIEF_TOKENS, find_work)
}

/// A new session hears of an earlier one's work, any other of its own, and a subagent of none.
fn work_for(session: &Session, freshness: Freshness) -> Result<SessionWork> {
    if session.is_subagent() {
        return Ok(SessionWork { relation: Relation::Parent, ..SessionWork::default() });
    }
    if matches!(session.call.event, HookEvent::Start { is_first: true }) {
        return recovery::earlier_work(session, freshness);
    }
    let work = recovery::own_work(session, freshness)?;
    transcript::note(session, Some(work.conversation.bookmarks.clone()))?;
    Ok(work)
}

fn send(session: &Session, brief: &Brief) -> String {
    // The agent's context is new, so whatever it was sent before may be sent again.
    session.clear_notes(&[Note::Sent, Note::Told, Note::Owed]);
    let lines = brief.sections.iter().flat_map(|section| &section.lines);
    let mut keys: Vec<String> = lines.filter_map(|line| line.handle.clone()).collect();
    keys.push(key_of(session, brief));
    session.record_notes(Note::Sent, &keys);
    if brief.text.is_empty() {
        return String::new();
    }
    format!("# Where the work stands, from loom\n{}", brief.text)
}

/// The key stays the same until something new is saved, or the conversation has grown.
fn key_of(session: &Session, brief: &Brief) -> String {
    format!("brief {:x} {:?}", brief.saved_digest, session.call.conversation_size)
}

/// The brief, if the host may have compacted since it was last sent.
fn owed_brief(session: &Session) -> Result<String> {
    let owed = session.notes(Note::Owed)?;
    let is_surely_owed = owed.contains(SURELY_OWED);
    // After a compaction that may not have happened, the brief waits for the user's next prompt.
    let is_perhaps_owed = !owed.is_empty() && matches!(session.call.event, HookEvent::Prompt(_));
    if !is_surely_owed && !is_perhaps_owed {
        return Ok(String::new());
    }
    if !is_surely_owed && is_still_in_context(session)? {
        return Ok(String::new());
    }
    // The hook for a prompt or a read has not updated the index, and the STOPs are checked anew.
    let Index { repo, store, .. } = session.index;
    let refreshed = index::refresh(repo, store, Scope::Few, &index::Progress::default());
    let freshness = match refreshed.and_then(|_| session.ledger.catch_up()) {
        Ok(()) => Freshness::Fresh,
        Err(_) => Freshness::Behind,
    };
    let brief = brief_for(session, || work_for(session, freshness))?;
    Ok(send(session, &brief))
}

fn is_still_in_context(session: &Session) -> Result<bool> {
    if session.call.conversation_size.is_none() {
        return Ok(false);
    }
    let saved = brief_for(session, || Ok(SessionWork::default()))?;
    Ok(session.notes(Note::Sent)?.contains(&key_of(session, &saved)))
}

/// The memories that the session was sent, and that a pull has since corrected or withdrawn.
fn retractions(session: &Session) -> Result<String> {
    let mut handles = session.ledger.outdated()?;
    if handles.is_empty() {
        return Ok(String::new());
    }
    let sent = session.notes(Note::Sent)?;
    handles.retain(|handle| sent.contains(handle));
    let messages = handles
        .into_iter()
        .map(|handle| Message { key: format!("retracted {handle}"), line: handle });
    let heading = "the repository has corrected or withdrawn these memories; \
                   run `loom memory sync` to see what holds now";
    Ok(section(heading, &session.take_unsent(messages)?))
}
