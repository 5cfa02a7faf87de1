//! The work on one file that needs no write, and so can be done on any thread.

use super::named_manifests::NamedManifests;
use super::reading::{Contents, FileReader, Reading, SourceContents, is_watched};
use super::sweep::Changes;
use crate::error::Result;
use crate::facts::{Facts, Key, Outline};
use crate::frameworks::RuleSet;
use crate::lang::{Manifest, ManifestReader, Overrides};
use crate::repo::IndexedTree;
use crate::resolve::{FileId, Unit};
use crate::store::{FactsReader, FileRow, FileTerms, KnownFile, Packed};

/// A file that an update must look at.
pub struct Job<'j> {
    pub id: FileId,
    pub path: &'j str,
    /// What the index has of the file. It is `None` for a new file.
    pub known: Option<&'j KnownFile>,
    action: Action,
}

#[derive(Clone, Copy)]
enum Action {
    /// Read the file. It has a reader if another manifest names it.
    Read(Option<ManifestReader>),
    /// List the file without opening it.
    List {
        has_unicode_name: bool,
    },
    Remove,
}

/// The result of a job, ready to be written.
pub enum JobOutcome {
    /// The content is the same, though the stamp may be new.
    Unchanged {
        stamp: Option<i64>,
    },
    Changed(Box<FileChange>),
}

/// A file that was added, edited or removed.
pub struct FileChange {
    /// The keys under which the file's facts differ from its old ones.
    pub changed_keys: Vec<Key>,
    /// The keys under which the file provided something until now.
    pub old_provided_keys: Vec<Key>,
    /// It is `None` if the file is gone.
    pub row: Option<FileRow>,
    pub manifest: Option<Manifest>,
    pub source: Option<ParsedSource>,
}

pub struct ParsedSource {
    pub unit: Box<Unit>,
    pub packed_facts: Packed,
    pub outline: Outline,
    pub terms: Option<Box<FileTerms>>,
    /// The ids of the symbols that the file did not have before. A full build lists none.
    pub new_symbols: Vec<i64>,
}

/// One job for each file that a sweep found to be removed, perhaps changed, or new.
pub fn plan_jobs<'j>(
    known: &'j IndexedTree,
    changes: &'j Changes,
    overrides: &Overrides,
    rules: &RuleSet,
    named_manifests: &NamedManifests,
) -> Vec<Job<'j>> {
    let read = |path: &str| Action::Read(named_manifests.get(path).copied());
    let job_for = |file: &'j KnownFile, action| Job {
        id: file.id,
        path: &file.path,
        known: Some(file),
        action,
    };

    let job_count = changes.removed.len() + changes.maybe_changed.len() + changes.added.len();
    let mut jobs = Vec::with_capacity(job_count);
    for &position in &changes.removed {
        jobs.push(job_for(&known.files[position], Action::Remove));
    }
    for &position in &changes.maybe_changed {
        let file = &known.files[position];
        jobs.push(job_for(file, read(&file.path)));
    }
    let first_free_id = known.files.iter().map(|file| file.id.0).max().unwrap_or(0) + 1;
    for (entry, id) in changes.added.iter().zip(first_free_id..) {
        let action =
            if is_watched(entry, overrides, rules) || named_manifests.contains_key(&entry.path) {
                read(&entry.path)
            } else {
                Action::List { has_unicode_name: entry.is_unicode }
            };
        jobs.push(Job { id: FileId(id), path: &entry.path, known: None, action });
    }
    jobs
}

/// Runs jobs. All the threads share one.
pub struct Worker<'w> {
    pub reader: FileReader<'w>,
    /// It is `None` in a full build, where there are no earlier facts to compare with.
    pub stored_facts: Option<&'w FactsReader>,
}

impl Worker<'_> {
    pub fn run(&self, job: &Job) -> Result<JobOutcome> {
        let reading = match job.action {
            Action::Read(manifest_reader) => self.reader.read(job.path, job.known, manifest_reader),
            Action::List { has_unicode_name: true } => self.reader.list(job.path, None),
            Action::List { has_unicode_name: false } => {
                self.reader.list(job.path, Some("its name is not valid Unicode"))
            }
            Action::Remove => Reading::Gone,
        };
        let (row, contents) = match reading {
            Reading::Unchanged { stamp } => return Ok(JobOutcome::Unchanged { stamp }),
            Reading::Gone => (None, Contents::Nothing),
            Reading::Changed(row, contents) => (Some(row), contents),
        };

        let old_facts = self.old_facts(job)?;
        let (manifest, source) = match contents {
            Contents::Nothing => (None, None),
            Contents::Manifest(manifest) => (Some(manifest), None),
            Contents::Source(source, manifest) => {
                (manifest, Some(self.prepare_source(job, source, old_facts.as_ref())))
            }
        };
        let mut changed_keys = Vec::new();
        if self.stored_facts.is_some() {
            let new_facts = source.as_ref().map(|source| &source.unit.facts);
            changed_keys = Facts::changed_keys(job.path, old_facts.as_ref(), new_facts);
        }
        let old_provided_keys = old_facts.as_ref().map_or_else(Vec::new, Facts::provided_keys);
        let change = FileChange { changed_keys, old_provided_keys, row, manifest, source };
        Ok(JobOutcome::Changed(Box::new(change)))
    }

    fn old_facts(&self, job: &Job) -> Result<Option<Facts>> {
        let was_parsed = job.known.is_some_and(|known| known.language.is_some());
        match self.stored_facts {
            Some(stored) if was_parsed => stored.facts(job.id),
            _ => Ok(None),
        }
    }

    /// Gives the symbols the ids that they had before, so that other files' edges stay valid, and
    /// packs the facts.
    fn prepare_source(
        &self,
        job: &Job,
        source: SourceContents,
        old_facts: Option<&Facts>,
    ) -> ParsedSource {
        let SourceContents { language, mut facts, outline, terms } = source;
        let mut new_symbols = Vec::new();
        if self.stored_facts.is_some() {
            let new_numbers = facts.keep_slots_of(old_facts.unwrap_or(&Facts::default()));
            new_symbols = new_numbers.into_iter().map(|number| job.id.row(number)).collect();
        }
        let packed_facts = Packed::new(&facts);
        let unit = Unit::new(job.id, job.path.to_owned(), Some(language.dialect), *facts);
        ParsedSource { unit: Box::new(unit), packed_facts, outline, terms, new_symbols }
    }
}
