//! Undoing a patch: discarding what it wrote, and writing fresh copies of what it retired.

use serde::Deserialize;

use super::replacing::refusal;
use crate::error::Result;
use crate::memory::ledger::{Draft, Ledger};
use crate::memory::published;
use crate::memory::record::{Memory, Patch, Record, is_followed_id};
use crate::memory::vocabulary::{Operation, Status};
use crate::store::{named_params, query};

/// A memory that a patch wrote, and the patch that has retired it since, if any.
#[derive(Deserialize)]
struct WrittenMemory {
    json: String,
    patch_id: Option<String>,
    operation: Option<Operation>,
}

impl Ledger<'_> {
    /// Completes `rollback` so that it undoes the patch `patch_id`.
    pub(super) fn draft_rollback(&self, mut rollback: Patch, patch_id: &str) -> Result<Draft> {
        let undone = self.find_undoable(patch_id)?;
        if undone.new.is_empty() && undone.targets.iter().all(|id| is_followed_id(id)) {
            return Ok(vec![sparing_targets(rollback, undone).into()]);
        }
        let discarded = self.memories_written_by(&undone)?;
        let restored = self.copies_of_retired(&undone)?;
        rollback.undoes = Some(undone.id);
        self.replace(rollback, &discarded, restored)
    }

    fn find_undoable(&self, patch_id: &str) -> Result<Patch> {
        let patch = match self.find(patch_id)? {
            Record::Patch(patch)
                if patch.operation != Operation::Confirm && !patch.is_adopted_rollback() =>
            {
                *patch
            }
            _ => {
                return Err(refusal(
                    format!("{patch_id} is not a patch that can be rolled back"),
                    "`loom memory show HANDLE` lists a memory's patches",
                ));
            }
        };
        match self.store.value::<String>("SELECT id FROM patch WHERE undoes = ?", [&patch.id])? {
            Some(rollback_id) => Err(refusal(
                format!("{patch_id} was rolled back already, by {rollback_id}"),
                "to redo it, roll that one back",
            )),
            None => Ok(patch),
        }
    }

    /// What a patch wrote. It is an error if a later patch has retired any of that.
    fn memories_written_by(&self, patch: &Patch) -> Result<Vec<Memory>> {
        let rows: Vec<WrittenMemory> =
            self.store.rows(query!("memory/written_by"), named_params! {":id": patch.id})?;
        let mut memories = Vec::new();
        for row in rows {
            if let (Some(later_id), Some(operation)) = (row.patch_id, row.operation) {
                return Err(refusal(
                    format!("{} was followed by {later_id} ({operation})", patch.id),
                    format!("roll back {later_id} first, or write a new correction"),
                ));
            }
            memories.extend(Record::parse(&row.json)?.into_memory());
        }
        Ok(memories)
    }

    /// Fresh copies of the memories that would be in force without this patch.
    fn copies_of_retired(&self, patch: &Patch) -> Result<Vec<Memory>> {
        let parameters = named_params! {":id": patch.id};
        let mut copies = Vec::new();
        for retired in self.query_memories(query!("memory/retired_only_by"), parameters)? {
            if published::is_placeholder(&retired) {
                let handle = &retired.handle;
                return Err(refusal(
                    format!("{handle} was forgotten before it came here, so its text is missing"),
                    "roll the patch back where it was made, or add the memory again",
                ));
            }
            let mut copy = retired.copy()?;
            copy.anchors = self.written_anchors(&retired.id)?;
            let prior_status = patch.prior.get(&retired.id).and_then(|status| status.parse().ok());
            if prior_status == Some(Status::ConflictPending) {
                copy.status = prior_status;
            }
            copies.push(copy);
        }
        Ok(copies)
    }
}

/// A copy of a memory would not follow its file, so the memory itself is taken back.
fn sparing_targets(rollback: Patch, undone: Patch) -> Patch {
    let spares = undone.targets.iter().map(|id| (undone.id.clone(), id.clone())).collect();
    Patch { undoes: Some(undone.id), targets: undone.targets, spares, adopted: true, ..rollback }
}
