//! Purging records, which removes their text for good, and finding the memories to prune.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::replacing::refusal;
use crate::error::Result;
use crate::memory::ledger::{Draft, JournalScope, Ledger, Written};
use crate::memory::published::{self, FOLDER_PATH};
use crate::memory::purge::{files, schedule};
use crate::memory::record::{Patch, Record, RecordKind, Source, Tombstone};
use crate::memory::vocabulary::Operation;
use crate::store::{named_params, query};

/// A memory that nobody needs any more.
#[derive(Serialize, Deserialize)]
pub struct PrunableMemory {
    pub id: String,
    pub handle: String,
    pub title: String,
    pub provenance: Option<String>,
    /// Its status, or else that its code is gone.
    pub why: String,
}

impl Ledger<'_> {
    /// Purges the records that ids or handles name. A memory's earlier versions and copies go too.
    pub fn purge(&self, ids_or_handles: &[String]) -> Result<Written> {
        let ids = self.with_earlier_versions(ids_or_handles)?;
        // Purging a record again goes back to the places that could not be reached before.
        schedule::files_and_replicas(self.store, &ids)?;
        let evidence_ids = self.evidence_cited_by(&ids)?;
        let mut written = self.purge_exactly(&ids)?;
        for id in evidence_ids {
            if self.kind_of(&id)? == Some(RecordKind::Evidence) {
                written.notices.push(format!(
                    "evidence that it cited is still stored; \
                     `loom memory patch forget --purge {id}` removes it"
                ));
            }
        }
        if published::has_files(self.repo) {
            written.notices.push(format!(
                "commit {FOLDER_PATH}/ to pass this on; \
                 text that was committed stays in git's history"
            ));
        }
        Ok(written)
    }

    /// Purges these records and no others.
    pub fn purge_exactly(&self, ids: &[String]) -> Result<Written> {
        files::delete_damaged_lines_quoting(*self, ids)?;
        let mut written = Written::default();
        for scope in JournalScope::ALL {
            let mut ids_in_scope = Vec::new();
            for id in ids {
                if self.scope_of(id)? == scope {
                    ids_in_scope.push(id.as_str());
                }
            }
            if !ids_in_scope.is_empty() {
                written.append(self.write(scope, || self.draft_tombstones(&ids_in_scope))?);
            }
        }
        Ok(written)
    }

    /// The memories that were retired at least `days` ago, and the mined ones whose code is gone.
    pub fn prunable(&self, days: i64) -> Result<Vec<PrunableMemory>> {
        self.store.rows(query!("memory/prunable"), named_params! {":days": days})
    }

    fn draft_tombstones(&self, ids: &[&str]) -> Result<Draft> {
        let mut draft = Draft::new();
        for id in ids {
            // A memory that is still in force is forgotten too. Otherwise a correction that another
            // clone has made meanwhile would win over the deletion.
            if let Ok(memory) = self.find_patchable(id) {
                let patch = Patch::new(Operation::Forget, "", Source::named("purge"))?;
                draft.extend(self.replace(patch, &[memory], Vec::new())?);
            }
            draft.push(Record::Purged(Tombstone::without_handle(id)));
        }
        Ok(draft)
    }

    fn with_earlier_versions(&self, ids_or_handles: &[String]) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for id_or_handle in ids_or_handles {
            let record = self.find(id_or_handle)?;
            if matches!(
                record,
                Record::Patch(_)
                    | Record::Session(_)
                    | Record::Closure(_)
                    | Record::Subscription(_)
            ) {
                return Err(refusal(
                    format!("a {} cannot be purged", record.kind()),
                    "purge a memory, evidence, a checkpoint or a run of findings",
                ));
            }
            let parameters = named_params! {":id": record.id()};
            ids.extend(self.store.rows::<String>(query!("memory/versions"), parameters)?);
            ids.push(record.id().to_owned());
        }
        Ok(ids.into_iter().unique().collect())
    }

    fn evidence_cited_by(&self, ids: &[String]) -> Result<BTreeSet<String>> {
        let mut evidence_ids = BTreeSet::new();
        for id in ids {
            if let Record::Memory(memory) = self.find(id)? {
                evidence_ids.extend(memory.source.spans.into_iter().map(|span| span.evidence));
            }
        }
        Ok(evidence_ids)
    }
}
