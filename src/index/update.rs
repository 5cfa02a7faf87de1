//! Applying a sweep's changes: parse, find what that makes stale, resolve.
//!
//! Workers parse and resolve; this thread writes what they finish while they go on.

use std::collections::BTreeMap;
use std::sync::mpsc::sync_channel;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::reading::{self, Payload, Reading};
use super::sweep::{Changes, Known, is_watched};
use super::world::{File, Files};
use super::{Progress, Summary};
use crate::error::Result;
use crate::facts::{Facts, Key, Outline};
use crate::lang::{Layout, Manifest, Overrides};
use crate::repo::{Clock, Repo};
use crate::resolve::{EdgeKind, FileId, Unit, resolve};
use crate::store::{FactsReader, FileRow, KnownFile, Packed, Searchable, Store, Writer};

/// Results that may wait for the writer, which bounds the memory that they hold.
const QUEUE_LENGTH: usize = 256;

pub struct Update<'u> {
    pub repo: &'u Repo,
    pub overrides: &'u Overrides,
    pub store: &'u Store,
    pub writer: &'u Writer<'u>,
    pub pool: &'u rayon::ThreadPool,
    pub progress: &'u Progress,
}

/// A file to look at.
struct Job<'j> {
    id: FileId,
    path: &'j str,
    known: Option<&'j KnownFile>,
    action: Action,
}

#[derive(Clone, Copy)]
enum Action {
    Read,
    List { is_unicode: bool },
    Remove,
}

/// A job's result, ready to be written.
enum Prepared {
    Same(Option<i64>),
    Gone { changed_keys: Vec<Key> },
    New { changed_keys: Vec<Key>, row: Box<FileRow>, manifest: Option<Manifest>, source: Option<Box<Source>> },
}

struct Source {
    unit: Box<Unit>,
    packed: Packed,
    outline: Outline,
    searchable: Box<Searchable>,

    /// The rows of the symbols that the file did not have before.
    new_symbols: Vec<i64>,
}

/// What the first phase leaves for the second.
#[derive(Default)]
struct Parsed {
    fresh: Vec<File>,
    /// Known files that are gone, or now among `fresh`.
    replaced: FxHashSet<FileId>,
    /// Paths at which a file came or went.
    moved: Vec<String>,
    changed_keys: Vec<Key>,
    manifests: BTreeMap<String, Manifest>,
    /// Dialects in which a manifest has changed where modules live.
    relaid: FxHashSet<&'static str>,
}

impl Update<'_> {
    pub fn run(self, known: Known, changes: Changes) -> Result<Summary> {
        let mut summary =
            Summary { rebuilt: known.folders.is_empty(), files: known.files.len(), ..Summary::default() };
        if summary.rebuilt {
            self.writer.start_over()?;
            self.writer.touch("", &[])?;
        }
        changes.removed_folders.iter().try_for_each(|path| self.writer.remove_folder(path))?;
        changes.folders.iter().try_for_each(|folder| self.writer.put_folder(folder))?;

        let stored = (!summary.rebuilt).then(|| self.store.facts_reader());
        let parsed = self.parse(
            &jobs(&known, &changes, self.overrides),
            changes.clock,
            stored.as_ref(),
            &mut summary,
        )?;
        if summary.has_changes() {
            let subject =
                (parsed.fresh.len() == 1 && summary.removed == 0).then(|| parsed.fresh[0].path.clone());
            self.resolve(known, parsed, stored, &mut summary)?;
            if summary.rebuilt {
                self.writer.add_indexes()?;
            }
            let Summary { rebuilt, added, changed, removed, resolved, .. } = summary;
            let detail = serde_json::json!({ "rebuilt": rebuilt, "added": added, "changed": changed, "removed": removed, "resolved": resolved });
            self.writer.audit_update(subject.as_deref(), &detail.to_string())?;
        }
        Ok(summary)
    }

    /// Runs `work` on every item in the pool, and `write` on each result here.
    fn pipeline<'i, I: Sync, R: Send>(
        &self,
        phase: &'static str,
        items: &'i [I],
        work: impl Fn(&'i I) -> R + Sync,
        mut write: impl FnMut(&'i I, R) -> Result<()>,
    ) -> Result<()> {
        let bar = self.progress.phase(phase, items.len());
        let (sender, receiver) = sync_channel(QUEUE_LENGTH);
        self.pool.in_place_scope(|scope| {
            // Taken in order, so that rows are appended to their tables rather than wedged in.
            // If writing fails the receiver is dropped, which stops the workers.
            scope.spawn(|_| {
                _ = items
                    .iter()
                    .par_bridge()
                    .try_for_each_with(sender, |sender, item| sender.send((item, work(item))).map_err(drop))
            });
            bar.wrap_iter(receiver.into_iter()).try_for_each(|(item, result)| write(item, result))
        })
    }

    fn parse(
        &self,
        jobs: &[Job],
        clock: Clock,
        stored: Option<&FactsReader>,
        summary: &mut Summary,
    ) -> Result<Parsed> {
        let mut parsed = Parsed { manifests: self.store.manifests()?, ..Parsed::default() };
        let (repo, overrides) = (self.repo, self.overrides);
        let write = |job: &Job, prepared: Result<Prepared>| self.write(job, prepared?, &mut parsed, summary);
        self.pipeline("parsing", jobs, |job| prepare(repo, overrides, clock, stored, job), write)?;
        Ok(parsed)
    }

    fn write(&self, job: &Job, prepared: Prepared, parsed: &mut Parsed, summary: &mut Summary) -> Result<()> {
        let (changed_keys, new) = match prepared {
            Prepared::Same(stamp) if job.known.is_some_and(|known| known.stamp == stamp) => return Ok(()),
            Prepared::Same(stamp) => return self.writer.restamp_file(job.id, stamp),
            Prepared::Gone { .. } if job.known.is_none() => return Ok(()),
            Prepared::Gone { changed_keys } => (changed_keys, None),
            Prepared::New { changed_keys, row, manifest, source } => {
                (changed_keys, Some((row, manifest, source)))
            }
        };
        parsed.changed_keys.extend(changed_keys);
        if !summary.rebuilt {
            let source = new.as_ref().and_then(|(.., source)| source.as_ref());
            self.writer.touch(job.path, source.map_or(&[], |source| &source.new_symbols))?;
        }
        if job.known.is_some() {
            self.writer.remove_file(job.id)?;
            parsed.replaced.insert(job.id);
        }
        if job.known.is_some() != new.is_some() && !summary.rebuilt {
            parsed.moved.push(job.path.to_owned());
        }
        let old_manifest = parsed.manifests.remove(job.path);
        let new_manifest = new.as_ref().and_then(|(_, manifest, _)| manifest.as_ref());
        if old_manifest.as_ref() != new_manifest {
            parsed
                .relaid
                .extend(old_manifest.iter().chain(new_manifest).map(|manifest| manifest.dialect().name));
        }
        let Some((row, manifest, source)) = new else {
            summary.removed += 1;
            return Ok(());
        };

        *if job.known.is_some() { &mut summary.changed } else { &mut summary.added } += 1;
        summary.skipped += usize::from(row.skipped.is_some());
        summary.partial += usize::from(row.partial.is_some());
        self.writer.add_file(job.id, job.path, &row)?;
        if let Some(manifest) = manifest {
            self.writer.add_manifest(job.id, &Packed::new(&manifest))?;
            parsed.manifests.insert(job.path.to_owned(), manifest);
        }
        let mut file = File {
            id: job.id,
            path: job.path.to_owned(),
            language: row.parsed_as,
            is_fresh: true,
            unit: Default::default(),
        };
        if let Some(Source { unit, packed, outline, searchable, .. }) = source.map(|source| *source) {
            self.writer.add_facts(&unit, &packed, &outline)?;
            self.writer.add_terms(job.id, &searchable)?;
            summary.parsed += 1;
            summary.symbols += outline.len();
            file.unit = unit.into();
        }
        parsed.fresh.push(file);
        Ok(())
    }

    fn resolve(
        &self,
        known: Known,
        parsed: Parsed,
        stored: Option<FactsReader>,
        summary: &mut Summary,
    ) -> Result<()> {
        let Parsed { fresh, replaced, moved, changed_keys, manifests, relaid } = parsed;
        let existed = Files::folders_around(&moved, &known.files);

        let kept = known.files.into_iter().filter(|file| !replaced.contains(&file.id));
        let kept = kept.map(File::stored);
        let files = Files::new(kept.chain(fresh).collect(), Layout::new(manifests), stored);
        summary.files = files.all.len();

        let readers = files.readers(self.store, changed_keys, &moved, existed)?;
        let is_stale = |file: &&File| {
            file.language.is_some_and(|language| {
                file.is_fresh || readers.contains(&file.id) || relaid.contains(language.dialect.name)
            })
        };
        let stale: Vec<&File> = files.all.iter().filter(is_stale).collect();
        summary.resolved = stale.len();

        self.pipeline(
            "resolving",
            &stale,
            |file| resolve(&files, files.unit_of(file)),
            |file, resolved| {
                if !file.is_fresh {
                    self.writer.remove_edges(file.id)?;
                }
                summary.calls += resolved.edges.iter().filter(|edge| edge.kind == EdgeKind::Call).count();
                self.writer.add_edges(file.id, &resolved)
            },
        )?;
        files.check()
    }
}

fn jobs<'j>(known: &'j Known, changes: &'j Changes, overrides: &Overrides) -> Vec<Job<'j>> {
    let old = |action| {
        move |&index: &usize| {
            let file: &KnownFile = &known.files[index];
            Job { id: file.id, path: &file.path, known: Some(file), action }
        }
    };
    let first_free = known.files.iter().map(|file| file.id.0).max().unwrap_or(0) + 1;
    let new = changes.added.iter().zip(first_free..).map(|(entry, id)| {
        let action = if is_watched(entry, overrides) {
            Action::Read
        } else {
            Action::List { is_unicode: entry.is_unicode }
        };
        Job { id: FileId(id), path: &entry.path, known: None, action }
    });
    changes
        .removed
        .iter()
        .map(old(Action::Remove))
        .chain(changes.suspect.iter().map(old(Action::Read)))
        .chain(new)
        .collect()
}

/// `stored` is `None` in a full build, where there are no earlier facts to compare with.
fn prepare(
    repo: &Repo,
    overrides: &Overrides,
    clock: Clock,
    stored: Option<&FactsReader>,
    job: &Job,
) -> Result<Prepared> {
    let reading = match job.action {
        Action::Read => reading::read(repo, overrides, clock, job.path, job.known),
        Action::List { is_unicode } => reading::unwatched(overrides, job.path, is_unicode),
        Action::Remove => Reading::Gone,
    };
    if let Reading::Same(stamp) = reading {
        return Ok(Prepared::Same(stamp));
    }
    let was_parsed = job.known.is_some_and(|known| known.language.is_some());
    let old = stored.filter(|_| was_parsed).map(|stored| stored.facts(job.id)).transpose()?.flatten();
    let changed_keys = |new: Option<&Facts>| {
        if stored.is_some() { Facts::changed_keys(job.path, old.as_ref(), new) } else { Vec::new() }
    };
    Ok(match reading {
        Reading::New(row, Payload::Source(mut facts, outline, searchable)) => {
            let new_slots = stored.map(|_| facts.keep_slots_of(old.as_ref().unwrap_or(&Facts::default())));
            let new_symbols = new_slots.into_iter().flatten().map(|slot| job.id.row(slot)).collect();
            let (changed_keys, packed) = (changed_keys(Some(&facts)), Packed::new(&facts));
            let unit = Unit::new(
                job.id,
                job.path.to_owned(),
                row.parsed_as.map(|language| language.dialect),
                *facts,
            );
            Prepared::New {
                changed_keys,
                row: Box::new(row),
                manifest: None,
                source: Some(Box::new(Source {
                    unit: Box::new(unit),
                    packed,
                    outline,
                    searchable,
                    new_symbols,
                })),
            }
        }
        Reading::New(row, payload) => {
            let manifest = if let Payload::Manifest(manifest) = payload { Some(manifest) } else { None };
            Prepared::New { changed_keys: changed_keys(None), row: Box::new(row), manifest, source: None }
        }
        Reading::Gone | Reading::Same(_) => Prepared::Gone { changed_keys: changed_keys(None) },
    })
}
