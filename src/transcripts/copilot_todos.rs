//! The to-do list of Copilot CLI, which its agent keeps with SQL in a database of the session's.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

use super::todos::{MAX_ITEMS, Todo, TodoChange};

const TRANSCRIPT_NAME: &str = "events.jsonl";
const DATABASE_NAME: &str = "session.db";

/// Returns `None` for another host's transcript, or if the list cannot be read at once.
pub fn beside(transcript: &Path) -> Option<TodoChange> {
    let path = transcript.with_file_name(DATABASE_NAME);
    if !transcript.ends_with(TRANSCRIPT_NAME) || !path.symlink_metadata().ok()?.is_file() {
        return None;
    }
    read_todos(&path).ok().map(TodoChange::Replace)
}

fn read_todos(path: &Path) -> rusqlite::Result<Vec<Todo>> {
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.busy_timeout(Duration::ZERO)?;
    let sql = format!("SELECT title, status FROM todos ORDER BY rowid DESC LIMIT {MAX_ITEMS}");
    let mut statement = connection.prepare(&sql)?;
    let mut rows = statement.query([])?;
    let mut todos = Vec::new();
    while let Some(row) = rows.next()? {
        let status: Option<String> = row.get("status")?;
        todos.push(Todo::new(row.get("title")?, status.as_deref()));
    }
    todos.reverse();
    Ok(todos)
}
