//! What a session has read, changed and been sent. These notes are only in the worktree's database.

use rustc_hash::FxHashSet;

use super::ledger::Ledger;
use crate::error::Result;
use crate::store::Writer;

const MAX_AGE_SECONDS: u32 = 30 * 24 * 60 * 60;

/// The kind of a note, which says what its subject is.
#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Note {
    /// The subject is the path of a file that the agent has read.
    Read,
    /// The subject names something that is in the agent's context.
    Sent,
    /// The subject names broken code that the agent was told about.
    Told,
    /// The agent is owed a brief, because its host may have compacted and sends no event after
    /// that. The subject says how certain the compaction is.
    Owed,
    /// The subject is the path of a file that the agent has changed.
    Changed,
    /// The subject is the time and the path of a change that the agent's tool named.
    Claimed,
    /// The subject is the time at which a hook last looked for the agent's changes.
    Looked,
    /// The subject is the time at which the session's turn began.
    TurnStart,
    /// The subject names code that was broken before the session began.
    Inherited,
    /// The subject names broken code for which the agent was once kept from ending its turn.
    HeldBack,
    /// The subject is the commit against which the agent's changes are broken.
    Base,
    /// The subject is the root of a checkout that the session has worked in.
    Checkout,
    /// The subject is JSON: the path of the host's transcript, and offsets in it.
    Transcript,
}

impl Ledger<'_> {
    /// The subjects of a session's notes of one kind.
    pub fn noted(&self, session: &str, note: Note) -> Result<FxHashSet<String>> {
        let sql = "SELECT subject FROM session_note WHERE session = ? AND kind = ?";
        self.query_set(sql, [session, note.into()])
    }

    /// The same subjects, the latest first.
    pub fn latest_noted(&self, session: &str, note: Note) -> Result<Vec<String>> {
        let sql = "SELECT subject FROM session_note WHERE session = ? AND kind = ?
                   ORDER BY at DESC, subject";
        self.store.rows(sql, [session, note.into()])
    }

    /// The subjects of all other sessions' notes of one kind.
    pub fn noted_by_others(&self, session: &str, note: Note) -> Result<FxHashSet<String>> {
        let sql = "SELECT subject FROM session_note WHERE session <> ? AND kind = ?";
        self.query_set(sql, [session, note.into()])
    }

    /// Adds a note for each subject, and deletes the old notes of all sessions.
    pub fn note(&self, session: &str, note: Note, subjects: &[String]) -> Result<()> {
        if subjects.is_empty() {
            return Ok(());
        }
        let writer = self.store.writer()?;
        writer.run("DELETE FROM session_note WHERE at < unixepoch() - ?", [MAX_AGE_SECONDS])?;
        insert_notes(&writer, session, note, subjects)?;
        writer.commit()
    }

    /// Makes these the only subjects of a session's notes of one kind.
    pub fn replace_notes(&self, session: &str, note: Note, subjects: &[String]) -> Result<()> {
        // Looking first saves waiting for the write lock in the usual case.
        if subjects.is_empty() && self.noted(session, note)?.is_empty() {
            return Ok(());
        }
        let writer = self.store.writer()?;
        let sql = "DELETE FROM session_note WHERE session = ? AND kind = ?";
        writer.run(sql, [session, note.into()])?;
        insert_notes(&writer, session, note, subjects)?;
        writer.commit()
    }

    /// The files that hooks saw the session read, the latest first, and then those of its last
    /// checkpoint.
    pub fn files_read(&self, session: &str) -> Result<Vec<String>> {
        let mut paths = self.latest_noted(session, Note::Read)?;
        if let Some(checkpoint) = self.last_checkpoint(session)? {
            paths.extend(checkpoint.read);
        }
        Ok(paths)
    }
}

fn insert_notes(writer: &Writer, session: &str, note: Note, subjects: &[String]) -> Result<()> {
    let sql = "INSERT OR REPLACE INTO session_note (session, kind, subject) VALUES (?, ?, ?)";
    for subject in subjects {
        writer.run(sql, [session, note.into(), subject])?;
    }
    Ok(())
}
