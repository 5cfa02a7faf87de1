//! Choosing the records that may leave this machine, and taking the private parts out of them.

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::Result;
use crate::memory::checkpoints::privacy::PrivateFiles;
use crate::memory::ledger::{JournalScope, Ledger};
use crate::memory::published;
use crate::memory::record::{Patch, Record, Source, is_followed_id};

/// The kinds of record that are exported only if `--include` names them.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PrivatePart {
    Sessions,
    Checkpoints,
    Evidence,
    Findings,
    User,
    Forgotten,
}

impl Ledger<'_> {
    /// The project's memories and their patches, with the private parts that are `included`.
    pub(in crate::memory) fn outgoing(&self, included: &[PrivatePart]) -> Result<Vec<Record>> {
        let includes = |part| included.contains(&part);
        let scope = if includes(PrivatePart::User) { None } else { Some(JournalScope::Project) };
        let mut records = self.records_of(scope)?;
        let nested_ids = self.nested_ids()?;
        records.retain(|record| !nested_ids.contains(record.id()) && may_leave(record, included));
        if includes(PrivatePart::Checkpoints) {
            let private_files = PrivateFiles::of(self.repo)?;
            for record in &mut records {
                private_files.remove_from(record);
            }
        }

        let hidden_ids = if includes(PrivatePart::Forgotten) {
            FxHashSet::default()
        } else {
            self.forgotten_ids()?
        };
        let mut outgoing = Vec::new();
        for record in with_patches_narrowed(records) {
            outgoing.push(match record {
                Record::Memory(memory) if hidden_ids.contains(&memory.id) => {
                    published::placeholder_for(*memory).into()
                }
                Record::Memory(mut memory) => {
                    // The origin is not exported, since the importer sets its own.
                    memory.origin = None;
                    strip_source(&mut memory.source, included);
                    if !includes(PrivatePart::Sessions) {
                        // The fields from a cclg file may name private sessions.
                        memory.cclg = serde_json::Value::Null;
                    }
                    Record::Memory(memory)
                }
                Record::Patch(mut patch) => {
                    patch.origin = None;
                    strip_source(&mut patch.source, included);
                    Record::Patch(patch).scrubbed(|id| hidden_ids.contains(id))
                }
                other => other,
            });
        }
        Ok(outgoing)
    }
}

fn may_leave(record: &Record, included: &[PrivatePart]) -> bool {
    let needed_part = match record {
        // Each clone has the files themselves, and its user decides whether to follow them.
        Record::Subscription(_) => return false,
        _ if is_followed_id(record.id()) => return false,
        Record::Memory(memory) if memory.session.is_empty() => return true,
        Record::Patch(_) => return true,
        Record::Purged(tombstone) => return tombstone.id.starts_with("mem_"),
        Record::Memory(_) | Record::Session(_) => PrivatePart::Sessions,
        Record::Checkpoint(_) => PrivatePart::Checkpoints,
        Record::Evidence(_) => PrivatePart::Evidence,
        Record::Run(_) | Record::Closure(_) => PrivatePart::Findings,
    };
    included.contains(&needed_part)
}

fn strip_source(source: &mut Source, included: &[PrivatePart]) {
    if !included.contains(&PrivatePart::Sessions) {
        source.session.clear();
    }
    if !included.contains(&PrivatePart::Evidence) {
        source.spans.clear();
    }
}

/// Makes each patch name only the memories among `records`, and drops one that concerns none.
pub(super) fn with_patches_narrowed(mut records: Vec<Record>) -> Vec<Record> {
    let ids: FxHashSet<String> = records.iter().map(|record| record.id().to_owned()).collect();
    records.retain_mut(|record| match record {
        Record::Patch(patch) => narrow(patch, &ids),
        _ => true,
    });
    records
}

/// Returns whether the patch still does something.
fn narrow(patch: &mut Patch, ids: &FxHashSet<String>) -> bool {
    let had_targets = !patch.targets.is_empty();
    patch.targets.retain(|id| ids.contains(id));
    patch.new.retain(|id| ids.contains(id));
    patch.prior.retain(|id, _| ids.contains(id));
    if had_targets { !patch.targets.is_empty() } else { !patch.new.is_empty() }
}
