//! The constraints and warnings on the files that an agent has just read or edited.

use super::section::section;
use super::session::{Message, Session};
use crate::error::Result;
use crate::memory::about::{self, CodeLocation};
use crate::memory::notes::Note;

/// The constraints and warnings that cover these paths, which may be deleted or ignored files too.
/// The indexed files are noted as read.
pub fn cautions(session: &Session, paths: &[String]) -> Result<String> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(session.index.store.value("SELECT path FROM file WHERE path = ?", [path])?);
    }
    session.record_notes(Note::Read, &files);

    let locations: Vec<CodeLocation> =
        paths.iter().map(|path| CodeLocation::whole_file(path)).collect();
    let cautions = about::cautions(session.ledger, &locations, session.id)?;
    let messages = cautions
        .iter()
        .map(|memory| Message { key: memory.handle.clone(), line: memory.one_line() });
    Ok(section("what holds for this code", &session.take_unsent(messages)?))
}
