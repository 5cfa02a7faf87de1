//! The first phase of an update: reading the files that may have changed, and writing their rows.

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::invalidation::Invalidation;
use super::jobs::{FileChange, Job, JobOutcome, ParsedSource, Worker, plan_jobs};
use super::named_manifests::{NamedManifests, sync_named_manifests};
use super::reading::{Contents, FileReader, Reading};
use super::summary::Summary;
use super::sweep::Changes;
use super::threads::pipeline;
use super::update_context::UpdateContext;
use super::world::WorldFile;
use crate::error::Result;
use crate::lang::{CompileCommands, Language, Manifest, Manifests};
use crate::repo::IndexedTree;
use crate::resolve::FileId;
use crate::store::{FactsReader, FileRow, Packed};

/// How many parsed files may wait for the writer.
const QUEUE_LENGTH: usize = 1024;

/// What this phase leaves for the next.
#[derive(Default)]
pub struct ParsedFiles {
    /// The files that were added or changed.
    pub fresh: Vec<WorldFile>,
    /// The known files that are gone, or are now among `fresh`.
    pub replaced: FxHashSet<FileId>,
    /// All the repository's manifests, as they are now.
    pub manifests: Manifests,
    pub compile_commands: Arc<CompileCommands>,
    pub invalidation: Invalidation,
}

/// `stored_facts` is `None` in a full build.
pub fn run(
    context: UpdateContext,
    known: &IndexedTree,
    changes: &Changes,
    compile_commands: Arc<CompileCommands>,
    stored_facts: Option<&FactsReader>,
    summary: &mut Summary,
) -> Result<ParsedFiles> {
    let manifests = context.store.manifests()?;
    let named_manifests = Manifest::named_by(&manifests);
    let jobs = plan_jobs(known, changes, context.overrides, context.rules, &named_manifests);
    let reader = FileReader {
        repo: context.repo,
        overrides: context.overrides,
        compile_commands: &compile_commands,
        rules: context.rules,
        clock: changes.clock,
    };
    let worker = Worker { reader, stored_facts };
    let parsed = ParsedFiles {
        manifests,
        compile_commands: Arc::clone(&compile_commands),
        ..ParsedFiles::default()
    };
    let mut phase = ParsePhase { context, known, summary, parsed, facts_bytes: 0 };

    let bar = context.progress.phase("parsing", jobs.len());
    let run_job = |job: &&Job| worker.run(job);
    pipeline(context.pool, QUEUE_LENGTH, jobs.iter(), run_job, |outcomes| {
        for (job, outcome) in outcomes {
            bar.inc(1);
            phase.write_outcome(job, outcome?)?;
        }
        Ok(())
    })?;

    if phase.parsed.invalidation.has_layout_change() {
        phase.update_named_manifests(reader, named_manifests)?;
    }
    Ok(phase.parsed)
}

struct ParsePhase<'p> {
    context: UpdateContext<'p>,
    known: &'p IndexedTree,
    summary: &'p mut Summary,
    parsed: ParsedFiles,
    /// The unpacked size of the facts of all the fresh files so far.
    facts_bytes: usize,
}

impl ParsePhase<'_> {
    fn write_outcome(&mut self, job: &Job, outcome: JobOutcome) -> Result<()> {
        match outcome {
            JobOutcome::Unchanged { stamp } => {
                if job.known.is_some_and(|known| known.stamp == stamp) {
                    return Ok(());
                }
                self.context.writer.set_file_stamp(job.id, stamp)
            }
            JobOutcome::Changed(change) => {
                // A new file may have been deleted again since the sweep listed it.
                if job.known.is_none() && change.row.is_none() {
                    return Ok(());
                }
                self.write_change(job, *change)
            }
        }
    }

    fn write_change(&mut self, job: &Job, change: FileChange) -> Result<()> {
        let FileChange { changed_keys, old_provided_keys, row, manifest, source } = change;
        let writer = self.context.writer;
        let invalidation = &mut self.parsed.invalidation;
        invalidation.note_changed_keys(changed_keys);
        if !self.summary.rebuilt {
            let new_symbols = source.as_ref().map_or(&[][..], |source| &source.new_symbols);
            writer.note_changed_file(job.path, new_symbols)?;
            if job.known.is_some() != row.is_some() {
                invalidation.note_added_or_removed(job.path, &self.known.files);
            }
        }
        let old_manifest = self.parsed.manifests.remove(job.path);
        invalidation.compare_manifests(old_manifest.as_ref(), manifest.as_ref());

        if job.known.is_some() {
            writer.remove_file(job.id, &old_provided_keys)?;
            self.parsed.replaced.insert(job.id);
        }
        let Some(row) = row else {
            self.summary.removed += 1;
            return Ok(());
        };
        self.count_file(job, &row);
        writer.add_file(job.id, job.path, &row)?;
        if let Some(manifest) = manifest {
            writer.set_manifest(job.id, Some(&Packed::new(&manifest)))?;
            self.parsed.manifests.insert(job.path.to_owned(), manifest);
        }
        let mut file = WorldFile::fresh(job.id, job.path.to_owned(), row.parsed_as);
        if let Some(source) = source {
            self.write_source(&mut file, source)?;
        }
        self.parsed.fresh.push(file);
        Ok(())
    }

    fn count_file(&mut self, job: &Job, row: &FileRow) {
        if job.known.is_some() {
            self.summary.changed += 1;
        } else {
            self.summary.added += 1;
        }
        self.summary.skipped += usize::from(row.skipped.is_some());
        self.summary.partial += usize::from(row.partial.is_some());
    }

    /// Writes a parsed file's facts, symbols and terms, and keeps the facts in `file` for the next
    /// phase.
    fn write_source(&mut self, file: &mut WorldFile, source: ParsedSource) -> Result<()> {
        let ParsedSource { unit, packed_facts, outline, terms, .. } = source;
        self.context.writer.add_facts(&unit, &packed_facts, &outline)?;
        if let Some(terms) = terms {
            self.context.writer.add_terms(file.id, *terms)?;
            self.summary.parsed += 1;
        }
        self.summary.symbols += outline.len();

        file.provided_keys = unit.facts.provided_keys();
        self.facts_bytes += unit.facts.bytes();
        // A quarter of the budget is left for the facts that resolving will unpack.
        let max_unpacked_bytes = self.context.repo.settings.facts_bytes() / 4 * 3;
        if self.facts_bytes < max_unpacked_bytes {
            file.unit = unit.into();
        } else {
            file.packed_facts = Some(packed_facts);
        }
        Ok(())
    }

    /// Reads the files that the manifests now name, and turns those that they no longer name back
    /// into plain data.
    fn update_named_manifests(
        &mut self,
        reader: FileReader,
        already_read: NamedManifests,
    ) -> Result<()> {
        let writer = self.context.writer;
        let ParsedFiles { fresh, replaced, manifests, .. } = &mut self.parsed;
        let unparsed_ids = LazyCell::new(|| ids_of_unparsed_files(self.known, replaced, fresh));
        sync_named_manifests(manifests, already_read, |path, manifest_reader| {
            let Some(&id) = unparsed_ids.get(path) else { return Ok(None) };
            let (row, manifest) = match reader.read(path, None, manifest_reader) {
                Reading::Changed(row, Contents::Manifest(manifest)) => (row, Some(manifest)),
                Reading::Changed(row, Contents::Nothing) => (row, None),
                // The keys of a data file are stored already.
                Reading::Changed(_, Contents::Source(source, manifest))
                    if source.language.is_data() =>
                {
                    writer.set_manifest(id, manifest.as_ref().map(Packed::new).as_ref())?;
                    return Ok(manifest);
                }
                // The file has changed since the sweep, and the next sweep will see that.
                _ => return Ok(None),
            };
            writer.remove_file(id, &[])?;
            writer.add_file(id, path, &row)?;
            writer.set_manifest(id, manifest.as_ref().map(Packed::new).as_ref())?;
            Ok(manifest)
        })
    }
}

fn ids_of_unparsed_files<'f>(
    known: &'f IndexedTree,
    replaced: &FxHashSet<FileId>,
    fresh: &'f [WorldFile],
) -> FxHashMap<&'f str, FileId> {
    let mut ids = FxHashMap::default();
    for file in &known.files {
        if file.language.is_none_or(Language::is_data) && !replaced.contains(&file.id) {
            ids.insert(file.path.as_str(), file.id);
        }
    }
    for file in fresh {
        if file.language.is_none_or(Language::is_data) {
            ids.insert(file.path.as_str(), file.id);
        }
    }
    ids
}
