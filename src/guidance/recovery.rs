//! Finding out what a session was asked and how far it got, though it has saved nothing.

use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::Itertools;
use jiff::Timestamp;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Deserialize;

use super::event::{Freshness, HookCall};
use super::session::Session;
use super::transcript::Transcript;
use super::work;
use crate::change::verify::Problem;
use crate::error::Result;
use crate::index::Index;
use crate::memory::Ledger;
use crate::memory::resume::{Brief, Relation, SessionWork};
use crate::store::{named_params, query};
use crate::text::counted;
use crate::transcripts::Conversation;

/// Work that was left on a Friday is still recent on Monday.
const MAX_IDLE_SECONDS: i64 = 3 * 24 * 60 * 60;
/// Each session that is looked at costs a reading of its transcript.
const MAX_SESSIONS_EXAMINED: usize = 3;
const UNCHECKED_STOPS: &str = "there were STOPs that cannot be checked now; run `loom verify`";

/// The brief of `loom resume`. If no session is named, it has the latest one's unfinished work.
pub fn resume(index: Index, session_id: &str, budget: usize) -> Result<Brief> {
    let call = HookCall::resuming(session_id);
    let session = &Session::new(index, &call);
    Ledger::new(index).resume(session_id, &FxHashSet::default(), budget, || {
        if !session_id.is_empty() {
            return own_work(session, Freshness::Fresh);
        }
        let Some((id, work)) = latest_unfinished(session, Freshness::Fresh)? else {
            return Ok(SessionWork::default());
        };
        Ok(SessionWork { relation: Relation::Unknown(id), ..work })
    })
}

pub fn own_work(session: &Session, freshness: Freshness) -> Result<SessionWork> {
    Ok(SessionWork {
        relation: Relation::Own,
        conversation: conversation_of(session)?,
        changed_files: work::changed_files(session)?,
        stops: open_stops(session, freshness)?,
    })
}

/// What a new session is told of the last one that left work unfinished.
pub fn earlier_work(session: &Session, freshness: Freshness) -> Result<SessionWork> {
    let earlier = latest_unfinished(session, freshness)?;
    Ok(earlier.map_or_else(SessionWork::default, |(_, work)| work))
}

#[derive(Deserialize)]
struct PastSession {
    id: String,
    /// When it last changed a file, in seconds since 1970.
    changed_at: Option<i64>,
}

/// The id and the work of the latest other session that has open items or uncommitted changes.
fn latest_unfinished(
    reader: &Session,
    freshness: Freshness,
) -> Result<Option<(String, SessionWork)>> {
    for past in recent_sessions(reader)?.into_iter().take(MAX_SESSIONS_EXAMINED) {
        let call = HookCall::resuming(&past.id);
        let session = &Session::new(reader.index, &call);
        let conversation = conversation_of(session)?;
        let mut changed_files = Vec::new();
        if let Some(changed_at) = past.changed_at {
            changed_files = uncommitted_files(session, changed_at)?;
        }
        let mut stops = Vec::new();
        if !changed_files.is_empty() {
            stops = open_stops(session, freshness)?;
        } else if conversation.open_items.is_empty() {
            continue;
        }
        let work = SessionWork { relation: Relation::Earlier, conversation, changed_files, stops };
        return Ok(Some((past.id, work)));
    }
    Ok(None)
}

/// The other sessions that have lately done anything, the latest first.
fn recent_sessions(reader: &Session) -> Result<Vec<PastSession>> {
    let parameters = named_params! {":session": reader.id};
    let sessions: Vec<PastSession> =
        reader.index.store.rows(query!("memory/latest_sessions"), parameters)?;
    let mut recent = Vec::new();
    for past in sessions {
        let call = HookCall::resuming(&past.id);
        let transcript = Transcript::of(&Session::new(reader.index, &call))?;
        let written = transcript.and_then(|transcript| transcript.last_written());
        let changed = past.changed_at.and_then(|seconds| Timestamp::from_second(seconds).ok());
        if let Some(last_active) = written.max(changed)
            && Timestamp::now().as_second() - last_active.as_second() <= MAX_IDLE_SECONDS
        {
            recent.push((last_active, past));
        }
    }
    recent.sort_by_key(|(last_active, _)| Reverse(*last_active));
    Ok(recent.into_iter().map(|(_, past)| past).collect())
}

/// The session's files that differ from HEAD. If one has been committed since the session's last
/// change, the difference is someone else's.
fn uncommitted_files(session: &Session, changed_at: i64) -> Result<Vec<String>> {
    // An error here is reported by the hook after an edit, and must not cost the agent its brief.
    let Ok(Some(change)) = work::compare(session.index, None) else { return Ok(Vec::new()) };
    let differing = FxHashSet::from_iter(change.paths());
    let mut files = work::changed_files(session)?;
    files.retain(|path| differing.contains(path.as_str()));
    if files.is_empty() {
        return Ok(files);
    }
    let since = format!("--max-age={}", changed_at + 1);
    let arguments =
        ["log", &since, "--format=", "--name-only", "--relative", "--no-show-signature", "-z"];
    if let Ok(output) = session.index.repo.git(&arguments) {
        let committed = FxHashSet::from_iter(output.split('\0'));
        files.retain(|path| !committed.contains(path.as_str()));
    }
    Ok(files)
}

/// A session without a transcript that can be read is normal, and has an empty conversation.
fn conversation_of(session: &Session) -> Result<Conversation> {
    let transcript = Transcript::of(session)?;
    Ok(transcript.and_then(|transcript| transcript.read(session)).unwrap_or_default())
}

/// Finding STOPs is slow, so they are looked for only if a hook has seen the session cause one.
fn open_stops(session: &Session, freshness: Freshness) -> Result<Vec<String>> {
    let parameters = named_params! {":session": session.id};
    if session.index.store.value(query!("memory/may_have_stops"), parameters)? != Some(true) {
        return Ok(Vec::new());
    }
    if freshness == Freshness::Fresh
        && let Ok(stops) = work::open_stops(session)
    {
        return Ok(describe_by_cause(&stops));
    }
    Ok(vec![UNCHECKED_STOPS.to_owned()])
}

/// One line for each cause, since a single rename may break enough places to fill the brief.
fn describe_by_cause(stops: &[Problem]) -> Vec<String> {
    let mut by_message: IndexMap<&str, Vec<&Problem>, FxBuildHasher> = IndexMap::default();
    for stop in stops.iter().unique_by(|stop| (&stop.path, stop.line)) {
        by_message.entry(&stop.message).or_default().push(stop);
    }
    let mut lines = Vec::new();
    for (first, others) in by_message.values().filter_map(|stops| stops.split_first()) {
        let mut line = work::describe_stop(first);
        if !others.is_empty() {
            let count = counted(others.len(), "more place");
            let place = |stop: &&Problem| format!("{}:{}", stop.path, stop.line.unwrap_or(1));
            line += &format!("; the same at {count}: {}", others.iter().map(place).join(", "));
        }
        lines.push(line);
    }
    lines
}
