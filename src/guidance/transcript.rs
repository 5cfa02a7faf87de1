//! Remembering where a session's transcript is, for callers to whom no host gives its path.
//!
//! Whoever can set that path can put words into the user's mouth. So it comes only from a hook's
//! input, and is kept only in the worktree's database: that is never imported, exported or shared,
//! and one that came with a stranger's folder is set aside.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::session::Session;
use crate::error::Result;
use crate::memory::notes::Note;
use crate::transcripts::{self, Bookmarks, Conversation};

/// All that is stored of a transcript.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Transcript {
    path: PathBuf,
    bookmarks: Bookmarks,
}

impl Transcript {
    /// The transcript that the hook's input names, or else the one that an earlier hook noted.
    pub fn of(session: &Session) -> Result<Option<Self>> {
        let noted = Self::noted(session)?;
        let Some(path) = &session.call.transcript else { return Ok(noted) };
        if noted.as_ref().is_some_and(|noted| noted.path == *path) {
            return Ok(noted);
        }
        Ok(Some(Self { path: path.clone(), bookmarks: Bookmarks::default() }))
    }

    pub fn read(&self, session: &Session) -> Option<Conversation> {
        transcripts::read(session.index.repo, &self.path, &self.bookmarks)
    }

    /// Returns `None` if there is no such file, as before a session's first prompt.
    pub fn last_written(&self) -> Option<Timestamp> {
        self.path.metadata().ok()?.modified().ok()?.try_into().ok()
    }

    fn noted(session: &Session) -> Result<Option<Self>> {
        let notes = session.notes(Note::Transcript)?;
        Ok(notes.iter().find_map(|json| serde_json::from_str(json).ok()))
    }
}

/// Notes the session's transcript, with new bookmarks if there are any.
pub fn note(session: &Session, bookmarks: Option<Bookmarks>) -> Result<()> {
    // Some hosts give a subagent's hooks the subagent's own transcript.
    if session.is_subagent() {
        return Ok(());
    }
    let Some(mut transcript) = Transcript::of(session)? else { return Ok(()) };
    if let Some(bookmarks) = bookmarks {
        transcript.bookmarks = bookmarks;
    }
    if Transcript::noted(session)?.as_ref() != Some(&transcript)
        && let Ok(json) = serde_json::to_string(&transcript)
    {
        session.replace_notes(Note::Transcript, &[json]);
    }
    Ok(())
}
