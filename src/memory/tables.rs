//! Spreading records into the database's tables. Applying a record twice changes nothing.

use serde::Serialize;

use super::handles::{self, Handle};
use super::ledger::JournalScope;
use super::purge::schedule;
use super::record::{
    Anchor, Checkpoint, Memory, Patch, Record, RecordKind, RecordOrigin, Scope, Tombstone,
};
use super::search_index;
use super::vocabulary::{Operation, Status};
use crate::error::Result;
use crate::store::{Json, Store, Writer, named_params, params, query};
use crate::text::words::Phrases;

/// How many automatic checkpoints each worktree keeps.
pub const MAX_AUTOMATIC_CHECKPOINTS: u32 = 20;
/// A memory that has one of these is more important.
const EMPHATIC_PHRASES: [&str; 8] =
    ["always", "never", "must", "critical", "important", "security", "do not", "dont"];

/// Applies records within one transaction. [`Tables::finish`] must follow the last of them.
pub struct Tables<'a> {
    store: &'a Store,
    writer: &'a Writer<'a>,
    /// The ids of the memories whose status may have changed.
    patched_ids: Vec<String>,
    needs_status_update: bool,
    has_new_checkpoints: bool,
}

/// What the audit says about a record, besides its kind and its id. It never has any text.
#[derive(Serialize)]
#[serde(untagged)]
enum AuditDetail<'a> {
    Patch { operation: Operation, targets: &'a [String], new: &'a [String] },
    Memory { handle: &'a str },
    Other {},
}

impl<'a> Tables<'a> {
    pub fn new(store: &'a Store, writer: &'a Writer<'a>) -> Self {
        Self {
            store,
            writer,
            patched_ids: Vec::new(),
            needs_status_update: false,
            has_new_checkpoints: false,
        }
    }

    pub fn apply(&mut self, scope: JournalScope, record: &Record) -> Result<()> {
        // A project's journal cannot add a user-wide memory, nor the other way round.
        if record.as_memory().is_some_and(|memory| JournalScope::of(memory) != scope) {
            return Ok(());
        }
        let Some(seq) = self.store_record(scope, record)? else { return Ok(()) };
        if !record.is_followed() {
            self.audit(record)?;
        }
        search_index::add(self.writer, seq, record)?;
        match record {
            Record::Memory(memory) => self.insert_memory(seq, memory),
            Record::Patch(patch) => self.insert_patch(seq, patch),
            Record::Purged(tombstone) => self.insert_tombstone(seq, tombstone),
            Record::Session(event) => self.writer.run(
                "INSERT INTO session_event VALUES (?, ?, ?, ?, ?, ?)",
                params![seq, event.session, event.status, event.agent, event.parent, event.at],
            ),
            Record::Checkpoint(checkpoint) => self.insert_checkpoint(seq, checkpoint),
            Record::Evidence(_) | Record::Run(_) | Record::Closure(_) | Record::Subscription(_) => {
                Ok(())
            }
        }
    }

    /// Deletes a memory that its file no longer has. Its patches stay, and apply if it returns.
    pub fn remove_followed(&mut self, memory: &Memory) -> Result<()> {
        let sql = "SELECT seq FROM record WHERE id = ?";
        let Some(seq) = self.store.value::<i64>(sql, [&memory.id])? else { return Ok(()) };
        search_index::remove(self.writer, seq, memory)?;
        self.set_anchors(seq, &[])?;
        self.writer.run("DELETE FROM memory WHERE seq = ?", [seq])?;
        self.writer.run("DELETE FROM record WHERE seq = ?", [seq])
    }

    /// Makes [`Self::finish`] bring the statuses up to date, even if no patch arrives.
    pub fn recheck_statuses(&mut self) {
        self.needs_status_update = true;
    }

    /// Deletes the records of one scope, so that its journals can be applied from the start.
    pub fn clear(&mut self, scope: JournalScope) -> Result<()> {
        let seqs = "(SELECT seq FROM record WHERE is_user = ?1)";
        let delete =
            |rows: &str| self.writer.run(&format!("DELETE FROM {rows}"), [scope.is_user()]);
        delete("patch_link WHERE patch_id IN (SELECT id FROM record WHERE is_user = ?1)")?;
        delete("handle_counter WHERE (prefix GLOB 'user-*') = ?1")?;
        delete(&format!("anchor WHERE memory_seq IN {seqs}"))?;
        for table in ["memory", "patch", "session_event", "checkpoint", "record"] {
            delete(&format!("{table} WHERE seq IN {seqs}"))?;
        }
        // A record that the journals no longer have may have been purged, so schedule the erasing
        // of its text.
        schedule::files_and_database(self.writer)
    }

    /// Does the work that is needed only once for any number of records.
    pub fn finish(self) -> Result<()> {
        if self.needs_status_update {
            self.writer.run(query!("memory/update_statuses"), [Json(&self.patched_ids)])?;
        }
        if self.has_new_checkpoints {
            self.writer.run(query!("memory/trim_checkpoints"), [MAX_AUTOMATIC_CHECKPOINTS])?;
            let sql = "DELETE FROM checkpoint
                       WHERE seq NOT IN (SELECT seq FROM record WHERE kind = 'checkpoint')";
            self.writer.run(sql, [])?;
        }
        Ok(())
    }

    /// Puts a record into the table `record`, and returns its `seq` unless nothing has changed.
    fn store_record(&self, scope: JournalScope, record: &Record) -> Result<Option<i64>> {
        let sql = "SELECT seq, kind FROM record WHERE id = ?";
        let stored: Option<(i64, RecordKind)> = self.store.row(sql, [record.id()])?;
        let kind: &str = record.kind().into();
        match stored {
            None => {
                self.writer.run(
                    "INSERT INTO record (id, kind, is_user, json) VALUES (?, ?, ?, ?)",
                    params![record.id(), kind, scope.is_user(), Json(record.to_json())],
                )?;
                let seq = self.writer.last_rowid();
                if record.is_tombstone() {
                    // This database never had the text, but one that it replaced may have.
                    schedule::files(self.writer)?;
                }
                Ok(Some(seq))
            }
            Some((_, RecordKind::Purged)) => {
                if !record.is_tombstone() {
                    // A journal has the text again, as when an older copy of it was put back.
                    schedule::files(self.writer)?;
                }
                Ok(None)
            }
            Some((seq, _)) if record.is_tombstone() => {
                // A tombstone replaces only a record of its own scope.
                let num_replaced = self.writer.run_and_count(
                    "UPDATE record SET kind = ?, json = ? WHERE seq = ? AND is_user = ?",
                    params![kind, Json(record.to_json()), seq, scope.is_user()],
                )?;
                if num_replaced == 0 {
                    return Ok(None);
                }
                schedule::files_and_database(self.writer)?;
                Ok(Some(seq))
            }
            Some(_) => Ok(None),
        }
    }

    fn audit(&self, record: &Record) -> Result<()> {
        let detail = match record {
            Record::Patch(patch) => AuditDetail::Patch {
                operation: patch.operation,
                targets: &patch.targets,
                new: &patch.new,
            },
            Record::Memory(memory) => AuditDetail::Memory { handle: &memory.handle },
            _ => AuditDetail::Other {},
        };
        let detail = serde_json::to_string(&detail).expect("strings and lists are valid JSON");
        self.writer.audit(record.kind().into(), Some(record.id()), &detail)
    }

    fn insert_memory(&mut self, seq: i64, memory: &Memory) -> Result<()> {
        let memory_type = memory.memory_type;
        let phrases = Phrases::of(&format!("{} {}", memory.title, memory.body));
        let num_symbols = memory.anchors.iter().filter(|anchor| anchor.name.is_some()).count();
        let parameters = named_params! {
            ":seq": seq,
            ":id": memory.id,
            ":handle": self.claim_handle(&memory.handle, memory_type.as_str())?,
            ":type": memory_type.as_str(),
            ":title": memory.title,
            ":body": memory.body,
            ":reason": memory.reason,
            ":outcome": memory.outcome,
            ":key": memory.key,
            ":scope": <&str>::from(memory.scope),
            ":session": memory.session,
            ":source": memory.source.label,
            ":origin": memory.origin.map(RecordOrigin::as_str),
            ":is_mined": memory.mined,
            ":confidence": memory.confidence.unwrap_or(memory_type.default_confidence()),
            ":at": memory.at,
            ":expires_at": memory.expires_at,
            ":status": memory.status.unwrap_or(Status::Active).as_str(),
            ":type_weight": memory_type.weight(),
            ":is_emphatic": phrases.has(&EMPHATIC_PHRASES),
            ":links": num_symbols as i64,
            ":set_importance": memory.importance,
        };
        self.writer.run(query!("memory/insert_memory"), parameters)?;
        self.writer.run("INSERT OR IGNORE INTO viewer VALUES (?)", [&memory.session])?;
        self.set_anchors(seq, &memory.anchors)?;

        // A patch may have arrived before the memories that it names.
        let parameters = named_params! {":id": memory.id};
        for json in self.store.rows::<String>(query!("memory/patches_of"), parameters)? {
            if let Record::Patch(patch) = Record::parse(&json)? {
                self.apply_effects(&patch)?;
            }
        }
        Ok(())
    }

    /// Reserves the handle that a record asks for, or else the next one. Two journals of one
    /// project may have given out the same handle.
    fn claim_handle(&self, wanted: &str, default_prefix: &str) -> Result<String> {
        let handle = match Handle::parse(wanted) {
            Some(wanted) if wanted.is_free(self.store)? => wanted,
            taken => {
                let prefix = taken.map_or(default_prefix, |handle| handle.prefix);
                Handle { prefix, number: handles::last_number(self.store, prefix)? + 1 }
            }
        };
        let sql = "INSERT INTO handle_counter VALUES (?1, ?2)
                   ON CONFLICT DO UPDATE SET last = max(last, ?2)";
        self.writer.run(sql, params![handle.prefix, handle.number])?;
        Ok(handle.to_string())
    }

    fn set_anchors(&self, memory_seq: i64, anchors: &[Anchor]) -> Result<()> {
        self.writer.run("DELETE FROM anchor WHERE memory_seq = ?", [memory_seq])?;
        for (position, anchor) in (0_u32..).zip(anchors) {
            // An imported anchor may have a name but no path. Its name is stored once the symbol is
            // found.
            let name = if anchor.path.is_some() { anchor.name.as_deref() } else { None };
            let parameters = named_params! {
                ":memory_seq": memory_seq,
                ":position": position,
                ":written": Json(anchor),
                ":path": anchor.path,
                ":name": name,
                ":body": anchor.body,
                ":sketch": anchor.sketch,
            };
            self.writer.run(query!("memory/insert_anchor"), parameters)?;
        }
        Ok(())
    }

    fn insert_patch(&mut self, seq: i64, patch: &Patch) -> Result<()> {
        let retires_as =
            if patch.is_adopted_rollback() { None } else { patch.operation.retires_as() };
        self.writer.run(
            "INSERT INTO patch VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                seq,
                patch.id,
                patch.operation.as_str(),
                retires_as.map(Status::as_str),
                patch.adopted,
                patch.undoes,
                patch.reason,
                patch.at
            ],
        )?;
        let link = |patch_id: &str, role: &str, memory_id: &str| {
            let sql = "INSERT OR IGNORE INTO patch_link VALUES (?, ?, ?)";
            self.writer.run(sql, [patch_id, role, memory_id])
        };
        for memory_id in &patch.targets {
            link(&patch.id, "target", memory_id)?;
        }
        for memory_id in &patch.new {
            link(&patch.id, "new", memory_id)?;
        }
        for (undone_id, memory_id) in &patch.spares {
            if patch.targets.contains(memory_id) {
                link(undone_id, "spared", memory_id)?;
            }
        }
        self.apply_effects(patch)
    }

    /// Notes whose status a patch may change, and gives a confirmation's anchors to its targets.
    fn apply_effects(&mut self, patch: &Patch) -> Result<()> {
        self.needs_status_update = true;
        self.patched_ids.extend(patch.memory_ids().cloned());
        if patch.anchors.is_empty() {
            return Ok(());
        }
        // The latest confirmation wins in every clone, since the id breaks a tie.
        let confirmed_at = format!("{} {}", patch.at, patch.id);
        for memory_id in &patch.targets {
            let parameters = named_params! {":at": confirmed_at, ":id": memory_id};
            if let Some(seq) = self.store.value(query!("memory/confirm"), parameters)? {
                self.set_anchors(seq, &patch.anchors)?;
            }
        }
        Ok(())
    }

    /// A purged memory keeps an empty row, so that its handle is never given out again.
    fn insert_tombstone(&mut self, seq: i64, tombstone: &Tombstone) -> Result<()> {
        self.writer.run("DELETE FROM checkpoint WHERE seq = ?", [seq])?;
        self.writer.run("DELETE FROM memory WHERE seq = ?", [seq])?;
        self.set_anchors(seq, &[])?;
        let Some(handle) = Handle::parse(&tombstone.handle) else { return Ok(()) };
        let (memory_type, scope) = match handle.prefix.strip_prefix(handles::USER_PREFIX) {
            Some(memory_type) => (memory_type, Scope::User),
            None => (handle.prefix, Scope::Project),
        };
        let parameters = named_params! {
            ":seq": seq,
            ":id": tombstone.id,
            ":handle": self.claim_handle(&tombstone.handle, memory_type)?,
            ":type": memory_type,
            ":scope": <&str>::from(scope),
        };
        self.writer.run(query!("memory/insert_purged_memory"), parameters)
    }

    fn insert_checkpoint(&mut self, seq: i64, checkpoint: &Checkpoint) -> Result<()> {
        self.has_new_checkpoints = true;
        let Checkpoint { worktree, session, automatic, at, .. } = checkpoint;
        self.writer.run(
            "INSERT INTO checkpoint VALUES (?, ?, ?, ?, ?)",
            params![seq, worktree, session, automatic, at],
        )
    }
}
