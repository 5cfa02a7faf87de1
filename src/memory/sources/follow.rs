//! Keeping the memories equal to the files that they come from.

use super::memories::{self, Derived};
use super::passage::Reach;
use super::reading::{self, SourceFile};
use super::selection::Selection;
use crate::error::Result;
use crate::memory::anchors;
use crate::memory::ledger::{JournalScope, Ledger};
use crate::memory::record::Record;
use crate::memory::tables::Tables;
use crate::repo::Clock;
use crate::store::{Json, Writer, params, query};

/// What must be read before the memories are derived again.
enum Backlog {
    Nothing,
    Paths(Vec<String>),
    Everything,
}

impl Ledger<'_> {
    /// While nothing has changed, this costs a few small queries and a stamp for each source.
    pub(in crate::memory) fn follow_sources(&self) -> Result<()> {
        if matches!(self.backlog(&Selection::of(*self)?)?, Backlog::Nothing) {
            return Ok(());
        }
        let writer = self.store.writer()?;
        // Another process may have done the work while this one waited for the lock.
        let selection = Selection::of(*self)?;
        let files = match self.backlog(&selection)? {
            Backlog::Nothing => return Ok(()),
            Backlog::Paths(paths) => {
                let sql = "DELETE FROM source_file WHERE path IN (SELECT value FROM json_each(?))";
                writer.run(sql, [Json(&paths)])?;
                reading::read_files(*self, &selection, Some(&paths))?
            }
            Backlog::Everything => {
                writer.run("DELETE FROM source_file", [])?;
                writer.run("DELETE FROM source_selection", [])?;
                writer.run("INSERT INTO source_selection VALUES (?)", [selection.fingerprint()])?;
                reading::read_files(*self, &selection, None)?
            }
        };
        for SourceFile { path, stamp, passages } in files {
            let sql = "INSERT INTO source_file VALUES (?, ?, ?)";
            writer.run(sql, params![path, stamp, Json(passages)])?;
        }
        writer.run("DELETE FROM unread_file", [])?;

        let files = reading::stored_files(*self)?;
        store_places(&writer, &files)?;
        self.store_memories(&writer, memories::derive(*self, &selection, &files)?)?;
        writer.commit()
    }

    fn backlog(&self, selection: &Selection) -> Result<Backlog> {
        if selection.0.is_empty() && self.store.value(query!("sources/has_any"), [])? != Some(true)
        {
            return Ok(Backlog::Nothing);
        }
        let stored: Option<String> = self.store.value("SELECT * FROM source_selection", [])?;
        // A repair empties the ledger's tables, and the journal does not bring these memories back.
        let lacks_memories = self.store.value(query!("sources/lacks_memories"), [])? == Some(true);
        if stored != Some(selection.fingerprint()) || lacks_memories {
            return Ok(Backlog::Everything);
        }
        let mut paths: Vec<String> = self.store.rows("SELECT path FROM unread_file", [])?;
        let clock = Clock::now();
        let sql = "SELECT path, stamp FROM source_file";
        for (path, stamp) in self.store.rows::<(String, i64)>(sql, [])? {
            if !clock.is_unchanged(&self.repo.root.join(&path), stamp) {
                paths.push(path);
            }
        }
        Ok(if paths.is_empty() { Backlog::Nothing } else { Backlog::Paths(paths) })
    }

    /// Leaves alone the memories that are as they should be, and replaces the others.
    fn store_memories(&self, writer: &Writer, mut derived: Derived) -> Result<()> {
        let mut tables = Tables::new(self.store, writer);
        for stored in self.query_memories(query!("sources/memories"), [])? {
            if derived.memories.get(&stored.id) == Some(&stored) {
                derived.memories.swap_remove(&stored.id);
            } else {
                tables.remove_followed(&stored)?;
            }
        }
        for memory in derived.memories.into_values() {
            if !self.has_record(&memory.id)? {
                tables.apply(JournalScope::Project, &Record::from(memory))?;
            }
        }
        tables.finish()?;
        let sql = "INSERT OR IGNORE INTO source_name SELECT value FROM json_each(?)";
        writer.run(sql, [Json(derived.found_names)])?;
        anchors::settle(*self, writer)?;
        writer.run(query!("sources/renew_anchors"), [])
    }
}

fn store_places(writer: &Writer, files: &[SourceFile]) -> Result<()> {
    writer.run("DELETE FROM source_place", [])?;
    for file in files {
        for passage in &file.passages {
            let is_on_request = passage.reach == Reach::OnRequest;
            writer.run(
                "INSERT OR IGNORE INTO source_place VALUES (?, ?, ?)",
                params![memories::id_of(passage), file.path, is_on_request],
            )?;
        }
    }
    Ok(())
}
