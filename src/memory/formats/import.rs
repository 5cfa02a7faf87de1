//! Telling which format a file has, and taking it in whole or not at all.

use std::path::Path;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::json_lines::{self, JsonLine, ParsedFile, optional_string};
use super::{cclg, codeloom, markdown};
use crate::error::{Error, Kind, Result};
use crate::memory::ledger::{Draft, JournalScope, Ledger, Written};
use crate::memory::record::{Record, RecordOrigin, invalid, is_followed_id};
use crate::memory::write::WriteMode;
use crate::repo::Content;
use crate::store;

const MAX_FILE_BYTES: u64 = 256 << 20;
const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";

#[derive(Clone, Copy, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ImportFormat {
    Database,
    Cclg,
    Codeloom,
    Jsonl,
    /// Rule files, decision records or marked comments, which the memories then follow.
    Sources,
}

pub struct ImportRequest<'a> {
    /// The file as the user named it, or `-` for standard input.
    pub file: &'a str,
    pub may_change_user_memories: bool,
    pub mode: WriteMode,
}

pub struct ImportResult {
    pub format: ImportFormat,
    /// How many records the file holds, including those that the ledger had already.
    pub num_records: usize,
    pub written: Written,
}

impl Ledger<'_> {
    pub fn import(&self, request: &ImportRequest) -> Result<ImportResult> {
        if let Some(path) = self.source_path(request.file)? {
            return self.import_sources(&path, request.mode);
        }
        let content = self.repo.input(request.file, MAX_FILE_BYTES)?;
        let path = self.repo.resolve_user_path(request.file);
        let parsed = self.parse_file(request, &path, &content);
        let (format, ParsedFile { mut records, notices }) =
            parsed.map_err(|error| error.about(path.display()))?;
        records.retain(is_portable);
        let num_records = records.len();
        for record in &mut records {
            record.set_origin(RecordOrigin::Import);
        }

        let user_ids = self.user_wide_ids(&records)?;
        let (user_records, project_records): (Draft, Draft) =
            records.into_iter().partition(|record| concerns_any(record, &user_ids));
        if !user_records.is_empty() && !request.may_change_user_memories {
            let message = format!("{} would change your user-wide memories", path.display());
            return Err(Error::new(Kind::Refused, message)
                .with_hint("if it is your own file, add --user; nothing was written"));
        }
        let mut written = Written { records: Vec::new(), notices };
        for (scope, draft) in
            [(JournalScope::Project, project_records), (JournalScope::User, user_records)]
        {
            if !draft.is_empty() {
                written.append(self.store_draft(scope, draft, request.mode)?);
            }
        }
        written.notices.extend(self.key_conflict_notices()?);
        Ok(ImportResult { format, num_records, written })
    }

    fn import_sources(&self, path: &str, mode: WriteMode) -> Result<ImportResult> {
        let text = self.repo.text_of(path);
        if text.is_none() && !self.repo.root.join(path).is_dir() {
            return Err(Error::new(Kind::Invalid, format!("{path} cannot be read as text"))
                .with_hint("check that it is a text file, and no larger than max_file_bytes"));
        }
        if text.is_some_and(|text| markdown::is_export(&text)) {
            return Err(invalid("a Markdown export is only for people to read")
                .with_hint("import a .jsonl or .cclg export")
                .about(path));
        }
        let subscribed = self.subscribe(path, mode)?;
        let records = subscribed.new_memories.into_iter().map(Record::from).collect();
        let mut written = Written { records, notices: Vec::new() };
        if subscribed.num_memories == 0 {
            let notice = "it has no rule, no decision that was made, and no marked comment yet";
            written.notices.push(notice.to_owned());
        }
        let num_records = subscribed.num_memories;
        Ok(ImportResult { format: ImportFormat::Sources, num_records, written })
    }

    /// Copies the project's records from a database that is not trusted into the journal, marked as
    /// imported, and returns how many the database has.
    ///
    /// This works before the store has an index. The next [`Self::catch_up`] applies the records.
    pub fn copy_into_journal(&self, database: &Path) -> Result<usize> {
        let lines = store::records_in(database)?;
        let mut records: Draft =
            lines.iter().map(|json| Record::parse(json)).collect::<Result<_>>()?;
        records.retain(is_portable);
        let num_records = records.len();
        if records.is_empty() {
            return Ok(0);
        }
        let journals = self.journals_of(JournalScope::Project);
        let lock = self.lock_first_usable(&journals)?;
        let stored = lock.journal.read_all()?;
        let stored_ids: FxHashSet<&str> = stored.records.iter().map(Record::id).collect();
        records.retain(|record| !stored_ids.contains(record.id()));
        for record in &mut records {
            record.set_origin(RecordOrigin::Import);
            record.redact();
        }
        lock.append(stored.end, &records)?;
        lock.keep_erasures(&records)?;
        self.claim_home_journal();
        Ok(num_records)
    }

    /// The ids of the user's own records, and of the user-wide memories among `incoming`.
    fn user_wide_ids(&self, incoming: &[Record]) -> Result<FxHashSet<String>> {
        let mut ids = self.query_set("SELECT id FROM record WHERE is_user", [])?;
        for memory in incoming.iter().filter_map(Record::as_memory) {
            if JournalScope::of(memory).is_user() {
                ids.insert(memory.id.clone());
            }
        }
        Ok(ids)
    }

    fn parse_file(
        &self,
        request: &ImportRequest,
        path: &Path,
        content: &Content,
    ) -> Result<(ImportFormat, ParsedFile)> {
        if content.bytes().starts_with(SQLITE_MAGIC) {
            let lines = json_lines::parse_all(&store::records_in(path)?.join("\n"))?;
            return Ok((ImportFormat::Database, self.parse_records(&lines)?));
        }
        let text = content.text().map_err(|_| invalid("it is not a text file"))?;
        if text.starts_with("CCLG") || has_extension(path, "cclg") {
            return Ok((ImportFormat::Cclg, cclg::read(content.bytes(), &text)?));
        }
        let lines = json_lines::parse_all(&text)?;
        if lines.first().is_none_or(|line| Record::has_format_field(&line.json)) {
            return Ok((ImportFormat::Jsonl, self.parse_records(&lines)?));
        }
        let file = if request.file == "-" { None } else { Some(path) };
        Ok((ImportFormat::Codeloom, codeloom::read(self.repo, file, &lines, MAX_FILE_BYTES)?))
    }

    /// Reads lines in loom's own format.
    fn parse_records(&self, lines: &[JsonLine]) -> Result<ParsedFile> {
        let ids_in_file: FxHashSet<String> =
            lines.iter().filter_map(|line| optional_string(&line.json, "id")).collect();
        let mut records = Draft::new();
        for line in lines {
            records.push(line.read(|json| {
                let record = Record::from_json(json.clone())?;
                self.check_references(&record, &ids_in_file)?;
                Ok(record)
            })?);
        }
        Ok(ParsedFile { records, notices: Vec::new() })
    }

    fn check_references(&self, record: &Record, ids_in_file: &FxHashSet<String>) -> Result<()> {
        let Record::Patch(patch) = record else { return Ok(()) };
        for id in patch.memory_ids() {
            if !ids_in_file.contains(id) && !is_followed_id(id) && !self.has_record(id)? {
                let problem = format!("it patches {id}, which is neither in the file nor here");
                return Err(invalid(problem));
            }
        }
        Ok(())
    }
}

/// Only the user decides which files to follow, and only those files give their memories.
fn is_portable(record: &Record) -> bool {
    !record.is_followed() && !matches!(record, Record::Subscription(_))
}

/// Whether a record has one of the ids, or is a patch that names one.
fn concerns_any(record: &Record, ids: &FxHashSet<String>) -> bool {
    ids.contains(record.id())
        || matches!(record, Record::Patch(patch) if patch.memory_ids().any(|id| ids.contains(id)))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
