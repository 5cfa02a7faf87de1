//! Checking that the journals and the database say the same, and that what they say is consistent.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::checkpoints::privacy::PrivateFiles;
use super::journal::cursors::{self, Cursors};
use super::journal::file::Journal;
use super::ledger::{JournalScope, Ledger};
use super::purge::schedule;
use super::record::{Record, RecordKind};
use super::sources::missing_code::{self, MissingCode};
use super::tables::Tables;
use crate::error::Result;
use crate::store::query;

const REPAIR_COMMAND: &str = "loom doctor --repair";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FindingLevel {
    /// Something is wrong, and `loom doctor` fails.
    Fault,
    /// Something needs attention, but `loom doctor` still succeeds.
    Warning,
}

#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub level: FindingLevel,
    /// The name of the check that found it.
    pub check: String,
    pub problem: String,
    /// What the user should do about it.
    #[serde(rename = "mend")]
    pub remedy: String,
}

impl Finding {
    pub fn fault(check: &str, problem: impl ToString, remedy: &str) -> Self {
        Self {
            level: FindingLevel::Fault,
            check: check.to_owned(),
            problem: problem.to_string(),
            remedy: remedy.to_owned(),
        }
    }

    pub fn warning(check: &str, problem: impl ToString, remedy: &str) -> Self {
        Self { level: FindingLevel::Warning, ..Self::fault(check, problem, remedy) }
    }
}

impl Ledger<'_> {
    pub fn examine(&self) -> Result<Vec<Finding>> {
        let mut findings = self.check_damaged_lines()?;
        findings.extend(self.check_journals_against_database()?);
        findings.extend(self.check_database_against_journals()?);
        findings.extend(self.check_predecessor()?);
        findings.extend(self.check_checkpoints()?);
        findings.extend(self.check_named_code()?);
        if schedule::database_stage(self.store)?.is_some() {
            findings.push(Finding::fault(
                "purge",
                "purged text may remain in the write-ahead log",
                "close other readers of the database, and run any command",
            ));
        }
        findings.extend(self.store.rows::<Finding>(query!("memory/invariants"), [])?);
        Ok(findings)
    }

    /// Moves damaged lines aside, gives the journals what they lack, and refills the tables.
    pub fn repair(&self) -> Result<()> {
        let writer = self.store.writer()?;
        for lock in self.all_journals()?.iter().filter_map(Journal::lock_existing) {
            lock.move_damaged_lines_aside()?;
        }
        let private_files = PrivateFiles::of(self.repo)?;
        self.drop_trimmed_checkpoints(|checkpoint| private_files.are_in(checkpoint))?;
        for scope in JournalScope::ALL {
            self.restore_journal(scope)?;
        }
        let mut tables = Tables::new(self.store, &writer);
        for scope in JournalScope::ALL {
            tables.clear(scope)?;
        }
        cursors::save(&writer, &Cursors::new())?;
        writer.commit()?;
        self.catch_up()
    }

    fn check_damaged_lines(&self) -> Result<Vec<Finding>> {
        let remedy = format!("correct that line, or move it aside with `{REPAIR_COMMAND}`");
        let mut findings = Vec::new();
        for journal in self.all_journals()? {
            for line in journal.read_all()?.damaged_lines {
                let problem = format!("{}:{}: {}", journal.path.display(), line.number, line.error);
                findings.push(Finding::fault("journal", problem, &remedy));
            }
        }
        Ok(findings)
    }

    /// Finds the records in a journal that the database lacks or has purged.
    fn check_journals_against_database(&self) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for journal in JournalScope::ALL.into_iter().flat_map(|scope| self.journals_of(scope)) {
            let path = journal.path.display();
            for record in journal.read_all()?.records {
                let id = record.id();
                match self.kind_of(id)? {
                    Some(RecordKind::Purged) if !record.is_tombstone() => {
                        let problem = format!("{path} still has the text of {id}");
                        let remedy = format!("where that file can be written to: {REPAIR_COMMAND}");
                        findings.push(Finding::fault("purge", problem, &remedy));
                    }
                    // The database drops old checkpoints sooner than the journal does.
                    None if record.kind() != RecordKind::Checkpoint => {
                        let problem = format!("{id} is in {path} but not in the database");
                        findings.push(Finding::fault("ledger", problem, REPAIR_COMMAND));
                    }
                    _ => {}
                }
            }
        }
        Ok(findings)
    }

    fn check_database_against_journals(&self) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for scope in JournalScope::ALL {
            for record in self.records_missing_from_journals(scope)? {
                let problem = format!("{} is not in any journal", record.id());
                findings.push(Finding::fault("journal", problem, REPAIR_COMMAND));
            }
        }
        Ok(findings)
    }

    /// Points out the journal of an earlier folder at this path, which may have been this project.
    fn check_predecessor(&self) -> Result<Option<Finding>> {
        let Some(path) = self.repo.predecessors_journal() else { return Ok(None) };
        let journal = Journal { path };
        if self.is_former_journal(&journal)? {
            return Ok(None);
        }
        let path = journal.path.display();
        Ok(Some(Finding::warning(
            "journal",
            format!("{path} has the memories of another folder that was at this path"),
            "if that was this project, import them with `loom memory import`",
        )))
    }

    /// Finds the rules and the decisions that name code which no longer exists.
    fn check_named_code(&self) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for MissingCode { path, line, names } in missing_code::find(*self)? {
            let names = names.join("`, `");
            let problem = format!("{path}:{line} names code that does not exist: `{names}`");
            findings.push(Finding::warning("rules", problem, "correct that text, or remove it"));
        }
        findings.extend(self.store.rows::<Finding>(query!("memory/rules_without_code"), [])?);
        Ok(findings)
    }

    /// Finds the checkpoints that have stored the diff of a private file.
    fn check_checkpoints(&self) -> Result<Vec<Finding>> {
        let private_files = PrivateFiles::of(self.repo)?;
        let mut ids = BTreeSet::new();
        for journal in self.journals_of(JournalScope::Project) {
            for record in journal.read_all()?.records {
                if let Record::Checkpoint(checkpoint) = record
                    && private_files.are_in(&checkpoint)
                {
                    ids.insert(checkpoint.id);
                }
            }
        }
        let mut findings = Vec::new();
        for id in ids {
            let problem =
                format!("{id} has stored the diff of a file that is excluded or holds credentials");
            let remedy = if self.has_record(&id)? {
                format!(
                    "if you still need its goal, run `loom checkpoint`; \
                     then erase it: loom memory patch forget --purge {id}"
                )
            } else {
                REPAIR_COMMAND.to_owned()
            };
            findings.push(Finding::warning("checkpoints", problem, &remedy));
        }
        Ok(findings)
    }
}
