//! What loom tells an agent unasked, at each event of its session. No host's format is known here.

mod authorship;
mod brief;
mod cache;
mod cautions;
mod edits;
mod event;
mod prompt;
mod recovery;
mod section;
mod session;
mod transcript;
mod work;

use crate::error::Result;
use crate::index::Index;
pub use authorship::{may_have_changed_files, start_turn, turn_start};
use event::paths_in_repository;
pub use event::{Compaction, Freshness, HookCall, HookEvent, ShellCommand};
pub use recovery::resume;
use session::Session;

/// What to add to the agent's context. It is empty if there is nothing to say.
pub fn respond(index: Index, call: &HookCall, freshness: Freshness) -> Result<String> {
    let session = &Session::new(index, call);
    let is_fresh = freshness == Freshness::Fresh;
    transcript::note(session, None)?;
    let mut text = String::new();
    match &call.event {
        HookEvent::Start { is_first } => {
            text += &brief::at_start(session, freshness)?;
            if *is_first && is_fresh {
                text += &brief::cached_map(index)?;
                // If the changes cannot be compared, the hook after the first edit says why.
                let _ = work::note_inherited_stops(session);
            }
        }
        HookEvent::Compaction(compaction) => brief::before_compaction(session, compaction)?,
        _ if freshness == Freshness::MemoriesOnly => {}
        HookEvent::Prompt(prompt) => {
            text += &brief::overdue(session)?;
            text += &prompt::respond(session, prompt)?;
        }
        HookEvent::Read(paths) => {
            text += &brief::overdue(session)?;
            text += &cautions::cautions(session, &paths_in_repository(index.repo, paths))?;
        }
        HookEvent::Edited(_) | HookEvent::Ran(_) => {
            text += &brief::overdue(session)?;
            text +=
                &if is_fresh { edits::after_edit(session)? } else { edits::postponed(session)? };
            if let HookEvent::Ran(command) = &call.event {
                let read_paths = paths_in_repository(index.repo, &command.read_paths);
                text += &cautions::cautions(session, &read_paths)?;
            }
        }
        HookEvent::TurnEnd if is_fresh => text += &edits::before_turn_ends(session)?,
        HookEvent::TurnEnd => {}
    }
    Ok(text)
}
