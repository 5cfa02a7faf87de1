//! Keeping the journals and the database equal: each gives the other what it lacks.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::anchors;
use super::journal::cursors::{self, CursorKind, Cursors, ROOT_STATE, journal_path};
use super::journal::file::{Cursor, Journal, Lock, Tail};
use super::journal::nested::NestedJournal;
use super::ledger::{JournalScope, Ledger};
use super::purge::finish;
use super::record::Record;
use super::search_index;
use super::tables::Tables;
use crate::error::Result;
use crate::store::Writer;

/// The state that holds the id of the root folder, which tells it from a later one at its path.
const ROOT_ID_STATE: &str = "root id";

/// The journal that the caller has locked for a write.
#[derive(Clone, Copy)]
pub(super) struct HeldLock<'a> {
    pub scope: JournalScope,
    pub lock: &'a Lock<'a>,
}

/// The result of applying what is new in the journals of one scope.
struct AppliedTails {
    cursors: Cursors,
    /// Whether the journals may have lost a record that was read from them before.
    may_have_lost_records: bool,
}

impl Ledger<'_> {
    /// Applies what other worktrees and processes have written, and ties the memories to the code
    /// as it is now.
    pub fn catch_up(&self) -> Result<()> {
        self.claim_home_journal();
        if self.is_behind()? || anchors::are_unsettled(self.store)? {
            self.vet_journals()?;
            let writer = self.store.writer()?;
            self.replay(&writer, None)?;
            anchors::settle(*self, &writer)?;
            writer.commit()?;
            self.register_replica();
        }
        self.follow_sources()?;
        finish::run(*self)?;
        Ok(())
    }

    /// Applies the journals without looking for any code, for a store that has no index.
    pub fn load(&self) -> Result<()> {
        let writer = self.store.writer()?;
        self.replay(&writer, None)?;
        writer.commit()
    }

    fn is_behind(&self) -> Result<bool> {
        let mut cursors = cursors::load(self.store)?;
        let mut is_behind = self.has_root_changed()? || search_index::is_outdated(self.store)?;
        for scope in JournalScope::ALL {
            for journal in self.journals_of(scope) {
                let cursor = cursors.remove(&CursorKind::from(scope).name_of(&journal));
                is_behind |= journal.has_changed_since(cursor.unwrap_or_default())?;
            }
        }
        for nested in self.nested_journals()? {
            let cursor = cursors.remove(&nested.cursor_name());
            is_behind |= nested.journal.has_changed_since(cursor.unwrap_or_default())?;
        }
        // A cursor that is left over belongs to a journal that is gone.
        Ok(is_behind || !cursors.is_empty())
    }

    fn has_root_changed(&self) -> Result<bool> {
        let recorded_root = self.store.state(ROOT_STATE)?;
        Ok(recorded_root.is_some_and(|root| root != self.repo.root.to_string_lossy()))
    }

    /// Applies what is new in each journal, and returns the new cursors. Where a journal has lost
    /// records, the database gives them back.
    pub(super) fn replay(&self, writer: &Writer, held: Option<HeldLock>) -> Result<Cursors> {
        search_index::upgrade(self.store, writer)?;
        let mut stored = cursors::load(self.store)?;
        let mut project_cursors = CursorKind::Project.take_from(&mut stored);
        let mut user_cursors = CursorKind::User.take_from(&mut stored);
        let mut nested_cursors = CursorKind::Nested.take_from(&mut stored);
        let mut tables = Tables::new(self.store, writer);

        // A repository that has left the root takes its memories along, so the project's records
        // are applied again without them.
        let nested_journals = self.nested_journals()?;
        let is_present =
            |name: &String| nested_journals.iter().any(|nested| nested.cursor_name() == *name);
        let has_repository_left = !nested_cursors.keys().all(is_present);
        let must_start_over = (has_repository_left && self.can_reload(&project_cursors))
            || self.holds_another_project(&project_cursors)?;
        if must_start_over {
            tables.clear(JournalScope::Project)?;
            project_cursors.clear();
            nested_cursors.clear();
        }
        if self.holds_another_user(&user_cursors) {
            tables.clear(JournalScope::User)?;
            user_cursors.clear();
        }
        writer.set_state(ROOT_STATE, &self.repo.root.to_string_lossy())?;
        if let Some(id) = self.repo.root_id() {
            writer.set_state(ROOT_ID_STATE, &id.to_string())?;
        }

        let mut cursors =
            self.replay_scope(&mut tables, JournalScope::Project, project_cursors, held)?;
        cursors.extend(self.replay_scope(&mut tables, JournalScope::User, user_cursors, held)?);
        for nested in &nested_journals {
            let start = nested_cursors.remove(&nested.cursor_name()).unwrap_or_default();
            cursors.insert(nested.cursor_name(), self.replay_nested(&mut tables, nested, start)?);
        }
        tables.finish()?;
        cursors::save(writer, &cursors)?;
        Ok(cursors)
    }

    /// Whether the journals that the cursors name are still the project's, so that they can give
    /// all its records again.
    fn can_reload(&self, project_cursors: &Cursors) -> bool {
        let journals = self.repo.project_journals();
        let mut paths = project_cursors.keys().map(|name| Path::new(journal_path(name)));
        paths.all(|path| path.exists() && journals.iter().any(|journal| journal == path))
    }

    /// One `LOOM_DB` may serve two projects in turn, and their memories must not mix.
    fn holds_another_project(&self, project_cursors: &Cursors) -> Result<bool> {
        if !self.repo.has_custom_database() {
            return Ok(false);
        }
        if self.has_root_changed()? {
            return Ok(true);
        }
        let root_id = self.repo.root_id().map(|id| id.to_string());
        let recorded_id = self.store.state(ROOT_ID_STATE)?;
        let is_new_folder_at_same_path = recorded_id.is_some() && recorded_id != root_id;
        // If the earlier folder's journal is gone, the database is its last copy, and is kept.
        let still_exists = |name: &String| Path::new(journal_path(name)).exists();
        Ok(is_new_folder_at_same_path && project_cursors.keys().all(still_exists))
    }

    /// Another `LOOM_HOME` is another user, who must not see these user-wide memories.
    fn holds_another_user(&self, user_cursors: &Cursors) -> bool {
        let user_journal = self.repo.user_journal().map(|path| path.display().to_string());
        user_cursors.keys().any(|name| Some(journal_path(name)) != user_journal.as_deref())
    }

    /// Applies the journals of one scope from `old_cursors` on, and returns their new cursors.
    fn replay_scope(
        &self,
        tables: &mut Tables,
        scope: JournalScope,
        old_cursors: Cursors,
        held: Option<HeldLock>,
    ) -> Result<Cursors> {
        let applied = self.apply_tails(tables, scope, &old_cursors)?;
        if !applied.may_have_lost_records {
            return Ok(applied.cursors);
        }
        tables.recheck_statuses();
        // Where the journal is not restored now, the old cursors make the next command try again.
        match held {
            // Waiting for a second journal's lock could deadlock.
            Some(held) if held.scope != scope => return Ok(old_cursors),
            Some(held) => self.restore_into(scope, held.lock)?,
            None => match self.restore_journal(scope) {
                // A home that cannot be written to must not stop the work on a project.
                Err(_) if scope.is_user() => return Ok(old_cursors),
                result => result?,
            },
        }
        Ok(self.apply_tails(tables, scope, &applied.cursors)?.cursors)
    }

    fn apply_tails(
        &self,
        tables: &mut Tables,
        scope: JournalScope,
        old_cursors: &Cursors,
    ) -> Result<AppliedTails> {
        let mut cursors = Cursors::new();
        let mut may_have_lost_records = false;
        for journal in self.journals_of(scope) {
            let name = CursorKind::from(scope).name_of(&journal);
            let start = old_cursors.get(&name).copied().unwrap_or_default();
            let tail = self.read_marked(&journal, start)?;
            for record in &tail.records {
                tables.apply(scope, record)?;
            }
            if may_lack_erasures(start, &tail) {
                may_have_lost_records |= self.apply_erasures(tables, scope, &journal)?;
            }
            may_have_lost_records |= tail.is_rewritten;
            if tail.end.offset > 0 {
                cursors.insert(name, tail.end);
            }
        }
        may_have_lost_records |= old_cursors.keys().any(|name| !cursors.contains_key(name));
        Ok(AppliedTails { cursors, may_have_lost_records })
    }

    /// Applies what is new in the journal of a repository under the root, and returns its cursor.
    fn replay_nested(
        &self,
        tables: &mut Tables,
        nested: &NestedJournal,
        start: Cursor,
    ) -> Result<Cursor> {
        let tail = self.read_marked(&nested.journal, start)?;
        let needs_erasures = may_lack_erasures(start, &tail);
        for record in tail.records {
            if let Some(record) = nested.seen_from_root(record) {
                tables.apply(JournalScope::Project, &record)?;
            }
        }
        if needs_erasures {
            self.apply_erasures(tables, JournalScope::Project, &nested.journal)?;
        }
        Ok(tail.end)
    }

    /// Applies the second copy of a journal's erasures, and says whether any of them was new.
    fn apply_erasures(
        &self,
        tables: &mut Tables,
        scope: JournalScope,
        journal: &Journal,
    ) -> Result<bool> {
        let mut has_applied_any = false;
        for record in journal.erasures().read_all()?.records {
            if record.is_erasure() && self.lacks_erasure(&record)? {
                tables.apply(scope, &record)?;
                has_applied_any = true;
            }
        }
        Ok(has_applied_any)
    }

    fn lacks_erasure(&self, erasure: &Record) -> Result<bool> {
        if self.kind_of(erasure.id())? == Some(erasure.kind()) {
            return Ok(false);
        }
        let Record::Patch(patch) = erasure else { return Ok(true) };
        // A patch of memories that are not here would only be a dangling reference.
        for target in &patch.targets {
            if self.has_record(target)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The records of one scope that only the database has.
    pub(super) fn records_missing_from_journals(&self, scope: JournalScope) -> Result<Vec<Record>> {
        let mut in_journals = FxHashSet::default();
        for journal in self.journals_of(scope) {
            for record in journal.read_all()?.records {
                in_journals.insert((record.id().to_owned(), record.kind()));
            }
        }
        let nested_ids = self.nested_ids()?;
        let mut records = self.records_of(Some(scope))?;
        records.retain(|record| {
            !in_journals.contains(&(record.id().to_owned(), record.kind()))
                && !nested_ids.contains(record.id())
                && !record.is_followed()
        });
        Ok(records)
    }

    /// Gives the journal of one scope, and the copy of its erasures, what only the database has.
    /// No journal may be locked.
    pub(super) fn restore_journal(&self, scope: JournalScope) -> Result<()> {
        let journals = self.journals_of(scope);
        if !self.records_missing_from_journals(scope)?.is_empty() {
            self.restore_into(scope, &self.lock_first_usable(&journals)?)?;
            self.claim_home_journal();
            return Ok(());
        }
        let records = self.records_of(Some(scope))?;
        if records.iter().any(Record::is_erasure)
            && let Some(lock) = journals.iter().find_map(Journal::lock_existing)
        {
            lock.keep_erasures(&records)?;
        }
        Ok(())
    }

    fn restore_into(&self, scope: JournalScope, lock: &Lock) -> Result<()> {
        // Another process may have restored the journal while this one waited for the lock.
        let missing = self.records_missing_from_journals(scope)?;
        if !missing.is_empty() {
            lock.append(lock.journal.read_all()?.end, &missing)?;
        }
        lock.keep_erasures(&self.records_of(Some(scope))?)
    }
}

/// Whether a journal was read from its start, so that nothing vouches for what it once held.
fn may_lack_erasures(start: Cursor, tail: &Tail) -> bool {
    start.offset == 0 || tail.is_rewritten || !tail.damaged_lines.is_empty()
}
