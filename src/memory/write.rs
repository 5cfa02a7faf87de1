//! The one way to add records to the journals and the database.
//!
//! A write locks the database and then the journal, and reads what others have added. It applies
//! its records to the tables, appends them to the journal, and only then commits. So no journal
//! gets what the database would refuse, and if a write is cut short, the next command finds the
//! rest in the journal.

use rustc_hash::{FxHashMap, FxHashSet};

use super::anchors;
use super::handles::{self, Handle};
use super::journal::cursors::{self, CursorKind};
use super::ledger::{Draft, JournalScope, Ledger, Written};
use super::purge::{finish, schedule};
use super::record::{Memory, Record, RecordKind};
use super::replay::HeldLock;
use super::tables::Tables;
use crate::error::Result;
use crate::store::Store;
use crate::text::counted;

/// Whether a command stores its records, or only says what it would store.
#[derive(Clone, Copy, PartialEq)]
pub enum WriteMode {
    Store,
    DryRun,
}

impl Ledger<'_> {
    /// Stores all the records that `make_draft` returns, or none. It runs under the locks, so it
    /// sees the ledger as it is at the moment of the write.
    pub fn write(
        &self,
        scope: JournalScope,
        make_draft: impl FnOnce() -> Result<Draft>,
    ) -> Result<Written> {
        let journals = self.journals_of(scope);
        self.vet_journals()?;
        let writer = self.store.writer()?;
        let lock = self.lock_first_usable(&journals)?;
        self.claim_home_journal();
        let mut cursors = self.replay(&writer, Some(HeldLock { scope, lock: &lock }))?;

        let mut written = self.prepare(scope, make_draft()?)?;
        if !written.records.is_empty() {
            let mut tables = Tables::new(self.store, &writer);
            for record in &written.records {
                tables.apply(scope, record)?;
            }
            tables.finish()?;
            schedule::after_write(self.store, &writer, &written.records)?;
            let end = cursors.entry(CursorKind::from(scope).name_of(lock.journal)).or_default();
            *end = lock.append(*end, &written.records)?;
        }

        let commit = || {
            lock.keep_erasures(&written.records)?;
            drop(lock);
            cursors::save(&writer, &cursors)?;
            anchors::settle(*self, &writer)?;
            writer.commit()
        };
        match commit() {
            Ok(()) => {}
            Err(error) if written.records.is_empty() => return Err(error),
            Err(error) => {
                return Err(error.with_hint(
                    "the write is safe in the journal, so do not repeat it; \
                     check the disk's free space",
                ));
            }
        }
        self.register_replica();
        written.notices.extend(finish::run(*self)?);
        Ok(written)
    }

    /// Stores `draft`, or in a dry run only says what that would add.
    pub(super) fn store_draft(
        &self,
        scope: JournalScope,
        draft: Draft,
        mode: WriteMode,
    ) -> Result<Written> {
        match mode {
            WriteMode::Store => self.write(scope, || Ok(draft)),
            WriteMode::DryRun => self.prepare(scope, draft),
        }
    }

    /// The records of `draft` that are new, checked, redacted and with their handles.
    fn prepare(&self, scope: JournalScope, draft: Draft) -> Result<Written> {
        let mut purged_ids = self.purged_ids()?;
        for tombstone in draft.iter().filter(|record| record.is_tombstone()) {
            purged_ids.insert(tombstone.id().to_owned());
        }
        let mut written = Written::default();
        let mut seen_ids = FxHashSet::default();
        let mut num_redacted = 0;
        for record in draft {
            let mut record = record.checked()?.scrubbed(|id| purged_ids.contains(id));
            let is_new = match self.kind_of(record.id())? {
                None => true,
                Some(stored_kind) => record.is_tombstone() && stored_kind != RecordKind::Purged,
            };
            if !is_new || record.is_followed() || !seen_ids.insert(record.id().to_owned()) {
                continue;
            }
            if record.redact() {
                num_redacted += 1;
            }
            written.records.push(record);
        }
        assign_handles(self.store, scope, &mut written.records)?;
        if num_redacted > 0 {
            written.notices.push(redaction_notice(num_redacted));
        }
        Ok(written)
    }
}

pub(super) fn redaction_notice(num_records: usize) -> String {
    format!("a credential was redacted in {}", counted(num_records, "record"))
}

/// Lets each memory keep the handle that it came with if that is free, and otherwise gives it the
/// next one. A tombstone takes the handle of the memory that it replaces.
fn assign_handles(store: &Store, scope: JournalScope, records: &mut [Record]) -> Result<()> {
    let mut last_numbers: FxHashMap<String, u32> = FxHashMap::default();
    let mut kept_handles = FxHashSet::default();
    let mut need_handle: Vec<(String, &mut Memory)> = Vec::new();
    for record in records {
        let memory = match record {
            Record::Memory(memory) => memory,
            Record::Purged(tombstone) => {
                let sql = "SELECT handle FROM memory WHERE id = ?";
                tombstone.handle = store.value(sql, [&tombstone.id])?.unwrap_or_default();
                continue;
            }
            _ => continue,
        };
        let prefix = match scope {
            JournalScope::Project => memory.memory_type.to_string(),
            JournalScope::User => format!("{}{}", handles::USER_PREFIX, memory.memory_type),
        };
        if !last_numbers.contains_key(&prefix) {
            last_numbers.insert(prefix.clone(), handles::last_number(store, &prefix)?);
        }
        if let Some(wanted) = Handle::parse(&memory.handle)
            && wanted.prefix == prefix
            && wanted.is_free(store)?
            && kept_handles.insert(wanted.to_string())
        {
            let last_number = last_numbers.entry(prefix).or_default();
            *last_number = wanted.number.max(*last_number);
        } else {
            need_handle.push((prefix, memory));
        }
    }
    for (prefix, memory) in need_handle {
        let last_number = last_numbers.entry(prefix.clone()).or_default();
        *last_number += 1;
        let handle = Handle { prefix: &prefix, number: *last_number };
        let old_handle = std::mem::replace(&mut memory.handle, handle.to_string());
        if memory.origin.is_some() && memory.first_handle.is_empty() {
            memory.first_handle = old_handle;
        }
    }
    Ok(())
}
