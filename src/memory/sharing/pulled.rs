//! Noticing the corrections that git has brought into `.loom/memory/`, before they are synced.
//!
//! They are not taken in unasked, because the ledger never lets go of a record and the branch may
//! be a stranger's. The memories that they retire are only held back while that branch is there.

use rustc_hash::FxHashSet;

use super::deletions::{self, History};
use crate::error::Result;
use crate::memory::ledger::Ledger;
use crate::memory::published::{self, FOLDER_PATH};
use crate::memory::record::Record;
use crate::repo::{Clock, UNTRUSTED};
use crate::text::list_first;

/// The stamp that is stored for a folder that does not exist.
const NO_FOLDER_STAMP: i64 = -1;
const MAX_NAMED_HANDLES: usize = 5;

/// A row of the table `shared_retirement`.
struct Retirement {
    memory_id: String,
    /// It is empty for a tombstone.
    patch_id: String,
}

impl Ledger<'_> {
    /// Reads the folder again if it has changed. Git replaces a file to change it, so the stamp of
    /// the folder shows that.
    pub fn notice_pulled_corrections(&self) -> Result<()> {
        let stamp = Clock::now().stamp_of(&self.repo.root.join(FOLDER_PATH));
        let stamp = stamp.unwrap_or(NO_FOLDER_STAMP);
        let stored_stamp = self.store.value("SELECT stamp FROM shared_folder", [])?;
        if stamp != UNTRUSTED && stored_stamp == Some(stamp) {
            return Ok(());
        }
        let retirements = self.retirements_in_folder()?;
        let writer = self.store.writer()?;
        writer.run("DELETE FROM shared_retirement", [])?;
        for Retirement { memory_id, patch_id } in retirements {
            // Every query about memories reads this table, so it holds only the patches that the
            // ledger does not have yet.
            if !self.has_record(&patch_id)? {
                let sql = "INSERT OR IGNORE INTO shared_retirement VALUES (?, ?)";
                writer.run(sql, [memory_id, patch_id])?;
            }
        }
        writer.run("DELETE FROM shared_folder", [])?;
        writer.run("INSERT INTO shared_folder VALUES (?)", [stamp])?;
        writer.commit()
    }

    fn retirements_in_folder(&self) -> Result<Vec<Retirement>> {
        let mut retirements = Vec::new();
        let mut published_ids = FxHashSet::default();
        for file in published::read_valid(self.repo) {
            published_ids.insert(file.record.id().to_owned());
            match file.record {
                Record::Purged(tombstone) => {
                    retirements
                        .push(Retirement { memory_id: tombstone.id, patch_id: String::new() });
                }
                Record::Patch(patch) if patch.operation.retires_as().is_some() => {
                    for memory_id in patch.targets {
                        retirements.push(Retirement { memory_id, patch_id: patch.id.clone() });
                    }
                }
                _ => {}
            }
        }
        for memory_id in self.deleted_memory_ids(&published_ids, History::Recent)? {
            let patch_id = deletions::withdrawal_id(&memory_id);
            retirements.push(Retirement { memory_id, patch_id });
        }
        Ok(retirements)
    }

    /// The handles of the memories that are held back until the next sync.
    pub fn outdated(&self) -> Result<Vec<String>> {
        self.store.rows("SELECT DISTINCT handle FROM outdated_memory ORDER BY handle", [])
    }

    /// A sentence that names the memories that are held back, if there are any.
    pub fn sync_reminder(&self) -> Result<Option<String>> {
        let handles = self.outdated()?;
        if handles.is_empty() {
            return Ok(None);
        }
        let list = list_first(&handles, MAX_NAMED_HANDLES);
        Ok(Some(format!(
            "the repository has corrected or withdrawn {list}; \
             run `loom memory sync` to see what holds now"
        )))
    }
}
