//! The second phase of an update: resolving and matching the fresh files, and then the files that
//! they make stale.

use std::sync::Arc;

use indicatif::ProgressBar;

use super::library_state::LibraryState;
use super::link_phase;
use super::matching::Rematched;
use super::parse_phase::ParsedFiles;
use super::summary::Summary;
use super::threads::pipeline;
use super::update_context::UpdateContext;
use super::world::{IndexWorld, WorldFile};
use crate::error::Result;
use crate::lang::Layout;
use crate::libraries::Libraries;
use crate::link::Matches;
use crate::link::matching::match_file;
use crate::repo::IndexedTree;
use crate::resolve::{EdgeKind, Resolved, World};
use crate::store::FactsReader;

/// How many resolved files may wait for the writer. A file's edges take far less memory than its
/// facts and terms, and they have to wait while the symbols are being indexed.
const MAX_QUEUE_LENGTH: usize = 12_000;

/// `stored_facts` is `None` in a full build.
pub fn run(
    context: UpdateContext,
    known: IndexedTree,
    parsed: ParsedFiles,
    stored_facts: Option<FactsReader>,
    library_state: &mut LibraryState,
    summary: &mut Summary,
) -> Result<()> {
    let UpdateContext { store, writer, pool, .. } = context;
    let ParsedFiles { fresh, replaced, manifests, compile_commands, invalidation } = parsed;
    let mut rematched = Rematched::new(store)?;
    for file in known.files.iter().filter(|file| replaced.contains(&file.id)) {
        rematched.replace(store, file.id, &file.path, Matches::default())?;
    }
    let unchanged = known.files.into_iter().filter(|file| !replaced.contains(&file.id));
    let layout = Layout::new(manifests, compile_commands).with_rules(context.rules);
    let libraries = Libraries::new(context.repo);
    let mut world = IndexWorld::new(unchanged, fresh, layout, libraries, stored_facts);
    summary.files = world.files.len();
    if invalidation.has_layout_change() {
        writer.replace_projects(world.projects())?;
    }

    let fresh_files = world.positions_where(|file| file.is_fresh);
    let is_full_build = summary.rebuilt;
    let bar = context.progress.phase("resolving", fresh_files.len());
    let mut phase = ResolvePhase { context, summary, bar, rematched, is_repeating: false };

    // While the pool resolves the fresh files, this thread finds the other files that are stale.
    let mut stale_files = Vec::new();
    phase.resolve_files(&mut world, fresh_files, |world| {
        writer.flush_terms()?;
        writer.add_providers(world.fresh_providers())?;
        if is_full_build {
            writer.create_symbol_indexes()?;
        }
        stale_files = invalidation.stale_files(world, store)?;
        writer.note_frameworks(&world.layout().rules)
    })?;

    stale_files.retain(|&position| !world.files[position].is_fresh);
    phase.bar.inc_length(stale_files.len() as u64);
    phase.resolve_files(&mut world, stale_files, |_| Ok(()))?;
    if is_full_build {
        writer.create_edge_indexes()?;
    }
    phase.repeat_until_inputs_settle(&mut world)?;
    link_phase::run(store, writer, &world, &phase.rematched)?;

    library_state.add_observations_of(&world.libraries);
    let outcome = world.check();
    world.close_store();
    // Freeing the facts takes a while, and nothing needs to wait for it.
    pool.spawn(|| drop(world));
    outcome
}

struct ResolvePhase<'r> {
    context: UpdateContext<'r>,
    summary: &'r mut Summary,
    bar: ProgressBar,
    rematched: Rematched,
    /// Whether the files that are resolved now may have been resolved before in this update.
    is_repeating: bool,
}

impl ResolvePhase<'_> {
    /// Matches again the files that depend on what other files' matches now say differently.
    fn repeat_until_inputs_settle(&mut self, world: &mut IndexWorld) -> Result<()> {
        self.is_repeating = true;
        while let Some(changes) = self.rematched.next_round() {
            if !changes.keys.is_empty() {
                self.context.writer.flush_reads()?;
            }
            let affected = self.context.store.files_affected_by(&changes)?;
            let positions = world.positions_where(|file| affected.contains(&file.id));
            self.bar.inc_length(positions.len() as u64);
            self.resolve_files(world, positions, |_| Ok(()))?;
        }
        Ok(())
    }

    /// Resolves the files at `positions`, and writes their edges. `before_writing` runs once on
    /// this thread, after the pool has started.
    ///
    /// The resolver borrows unpacked facts, so none can be freed while it runs. The work is
    /// therefore done in rounds, each of which ends when the facts fill their budget.
    fn resolve_files(
        &mut self,
        world: &mut IndexWorld,
        positions: Vec<usize>,
        before_writing: impl FnOnce(&IndexWorld) -> Result<()>,
    ) -> Result<()> {
        let UpdateContext { store, pool, .. } = self.context;
        // The workers read the inputs while this thread changes the rest of `self`.
        let inputs = Arc::clone(&self.rematched.inputs);
        let max_bytes = self.context.repo.settings.facts_bytes();
        let mut remaining = positions.into_iter();
        let mut before_writing = Some(before_writing);
        loop {
            let queue_length = MAX_QUEUE_LENGTH.min(remaining.len());
            let round = std::iter::from_fn(|| {
                if world.unpacked_bytes() >= max_bytes {
                    return None;
                }
                Some(&world.files[remaining.next()?])
            });
            let resolve_file = |&file: &_| match_file(&*world, world.unit_of(file), &inputs);
            pipeline(pool, queue_length, round.fuse(), resolve_file, |results| {
                if let Some(before_writing) = before_writing.take() {
                    before_writing(world)?;
                }
                for (file, (resolved, matches)) in results {
                    self.write_edges(file, &resolved)?;
                    self.rematched.replace(store, file.id, &file.path, matches)?;
                }
                Ok(())
            })?;
            if remaining.len() == 0 {
                return Ok(());
            }
            // Freeing a third of the budget makes room for the next round.
            let evicted = world.evict_down_to(max_bytes / 3 * 2);
            pool.spawn(|| drop(evicted));
        }
    }

    fn write_edges(&mut self, file: &WorldFile, resolved: &Resolved) -> Result<()> {
        self.bar.inc(1);
        // The parse phase has already removed the old rows of a fresh file.
        if !file.is_fresh || self.is_repeating {
            self.context.writer.remove_resolved_edges(file.id)?;
        }
        if file.language.is_some() && !self.is_repeating {
            let calls = resolved.edges.iter().filter(|edge| edge.kind == EdgeKind::Call);
            self.summary.calls += calls.count();
            self.summary.resolved += 1;
        }
        self.context.writer.add_edges(file.id, resolved)
    }
}
