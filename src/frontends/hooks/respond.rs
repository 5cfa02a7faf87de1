//! Getting the index ready for a hook in the little time that it has.
//!
//! Nothing here reads more than a few files. Without an index, or while it is locked, the journals
//! alone still serve the memories.

use std::time::Duration;

use super::background;
use crate::error::{Kind, Result};
use crate::guidance::{self, Freshness, HookCall, HookEvent};
use crate::index::{self, Index, Progress, Scope};
use crate::memory::Ledger;
use crate::store::Store;
use crate::text::{printable, secrets};
use crate::workspace::Workspace;

pub const BUSY_TIMEOUT: Duration = Duration::from_millis(500);

pub struct Response {
    /// What to tell the agent.
    pub text: String,
    /// Whether the index needs more time than a hook has.
    pub needs_indexing: bool,
}

pub fn respond(workspace: &mut Workspace, call: &HookCall) -> Result<Response> {
    let mut response = match respond_from_index(workspace, call) {
        Ok(Some(response)) => response,
        Ok(None) => respond_from_journals(workspace, call)?,
        Err(error) if error.is(Kind::Busy) || error.is(Kind::Damaged) => {
            respond_from_journals(workspace, call)?
        }
        Err(error) => return Err(error),
    };
    // A notice is given only once, and what a hook says before a compaction reaches nobody. At the
    // end of a turn, it would hold the agent back.
    if !matches!(call.event, HookEvent::Compaction(_) | HookEvent::TurnEnd) {
        let notices = workspace.take_notices();
        let lines = notices.iter().map(|notice| format!("loom: {}\n", printable(notice)));
        // The notices go first, so that they survive if the reply is cut short.
        response.text.insert_str(0, &lines.collect::<String>());
    }
    secrets::redact_outgoing(&mut response.text);
    Ok(response)
}

/// Returns `None` if there is no index yet.
fn respond_from_index(workspace: &mut Workspace, call: &HookCall) -> Result<Option<Response>> {
    if call.event.starts_turn() {
        guidance::start_turn(workspace.index()?, call);
    }
    if !has_index(workspace, call)? {
        let index = workspace.index()?;
        // The journals are about to be read without this database, which may vouch for them.
        Ledger::new(index).vet_journals()?;
        return Ok(None);
    }
    let index = workspace.index()?;
    if let HookEvent::Ran(command) = &call.event
        && !guidance::may_have_changed_files(index, call)?
    {
        if command.read_paths.is_empty() {
            return Ok(Some(Response { text: String::new(), needs_indexing: false }));
        }
        let event = HookEvent::Read(command.read_paths.clone());
        return respond_from_index(workspace, &HookCall { event, ..call.clone() });
    }
    let updated = match &call.event {
        // No later hook could catch up with a large change.
        HookEvent::TurnEnd => workspace.refresh(Scope::Changed).map(drop),
        // Other files than the named ones may have changed too, and `verify` must see them all.
        HookEvent::Start { .. } | HookEvent::Edited(_) | HookEvent::Ran(_) => {
            workspace.refresh(Scope::Few).map(drop)
        }
        _ => Ledger::new(index).catch_up(),
    };
    let freshness = match updated {
        Ok(()) => Freshness::Fresh,
        Err(error) if error.is(Kind::Busy) => Freshness::Behind,
        Err(error) => return Err(error),
    };
    respond_with(workspace.index()?, call, freshness).map(Some)
}

/// A new worktree has no index. If it is small, one is built now, so that an edit can be checked.
fn has_index(workspace: &mut Workspace, call: &HookCall) -> Result<bool> {
    if index::is_built(workspace.index()?.store)? {
        return Ok(true);
    }
    let may_build = call.event.may_follow_edits() && !background::is_indexing(workspace.repo());
    Ok(may_build && workspace.refresh(Scope::Few).is_ok())
}

fn respond_from_journals(workspace: &Workspace, call: &HookCall) -> Result<Response> {
    let store = Store::scratch()?;
    let index = Index { repo: workspace.repo(), store: &store, progress: Progress::default() };
    Ledger::new(index).load()?;
    respond_with(index, call, Freshness::MemoriesOnly)
}

fn respond_with(index: Index, call: &HookCall, freshness: Freshness) -> Result<Response> {
    // Even without a fresh index, as after a large pull, no corrected memory may be sent.
    Ledger::new(index).notice_pulled_corrections()?;
    let text = guidance::respond(index, call, freshness)?;
    Ok(Response { text, needs_indexing: freshness != Freshness::Fresh })
}
