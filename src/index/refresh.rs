//! Bringing the index up to date: deciding whether there is work, and doing it in one transaction.

use std::sync::Arc;
use std::time::Instant;

use rayon::ThreadPool;

use super::attributes::overrides_after_sweep;
use super::compile_commands::{self, CompileDatabase};
use super::library_state::LibraryState;
use super::progress::Progress;
use super::summary::{Summary, seconds_since};
use super::sweep::{Changes, Sweeper};
use super::threads::pool;
use super::update;
use super::update_context::UpdateContext;
use crate::error::{Error, Kind, Result};
use crate::frameworks::RuleSet;
use crate::lang::{Overrides, pack};
use crate::libraries::settings_fingerprint;
use crate::repo::{Filter, IndexedTree, Repo};
use crate::store::{Store, Writer, query};

/// A hash of the code that derives the index. An index from other code is built again.
const CODE_VERSION: &str = env!("LOOM_INDEX_VERSION");

/// An update of up to this many files is quick.
const MAX_FILES_OF_SMALL_UPDATE: usize = 100;

/// What to bring up to date.
#[derive(Clone, Copy)]
pub enum Scope<'p> {
    /// Every file that has changed.
    Changed,
    /// Only these files and folders.
    Paths(&'p [String]),
    /// Every file, as if there were no index.
    Everything,
    /// The same as `Changed` if few files have changed. Otherwise it is an error, and the index is
    /// left as it is.
    Few,
}

/// Whether this version of loom has built the index, so that its tables can be read.
pub fn is_built(store: &Store) -> Result<bool> {
    Ok(readable_index_version(store)?.is_some())
}

/// The version that the index has stored, if this version of loom built it.
fn readable_index_version(store: &Store) -> Result<Option<String>> {
    Ok(store.state("index")?.filter(|version| version.starts_with(CODE_VERSION)))
}

/// Makes the index describe the files that are now on disk.
pub fn refresh(repo: &Repo, store: &Store, scope: Scope, progress: &Progress) -> Result<Summary> {
    let started = Instant::now();
    let refresher = Refresher {
        repo,
        store,
        scope,
        progress: *progress,
        pool: pool()?,
        filter: Filter::new(repo)?,
        rules: Arc::new(repo.rules()?),
        parsers_fingerprint: pack::use_parsers_in(repo.parser_folder().as_deref()),
    };

    // Planning takes no lock, so a command that finds nothing changed waits for no other process.
    let snapshot = store.snapshot()?;
    let generation = store.generation()?;
    let plan = refresher.plan()?;
    let has_new_commands = !plan.known.folders.is_empty()
        && !compile_commands::is_current(store, plan.compile_database.as_ref())?;
    drop(snapshot);
    let sweep_seconds = seconds_since(started);

    let is_limited = matches!(scope, Scope::Few);
    if is_limited && plan.files_to_read(has_new_commands) > MAX_FILES_OF_SMALL_UPDATE {
        return Err(Error::new(Kind::Busy, "the index is far behind").with_hint("run `loom index`"));
    }
    let is_current = plan.changes.is_empty() && !has_new_commands && plan.libraries.is_settled();
    let mut summary = if is_current {
        Summary { files: plan.known.files.len(), ..Summary::default() }
    } else {
        refresher.apply(plan, generation)?
    };
    summary.phases.sweep = sweep_seconds;
    summary.set_total_time(started);
    Ok(summary)
}

/// What an update would start from, and what it would have to do.
struct Plan {
    /// It is empty if the index must be built from nothing.
    known: IndexedTree,
    changes: Changes,
    overrides: Overrides,
    compile_database: Option<CompileDatabase>,
    libraries: LibraryState,
}

impl Plan {
    /// At most how many files the update would have to read, resolve again or remove.
    fn files_to_read(&self, has_new_commands: bool) -> usize {
        let Changes { maybe_changed, added, removed, .. } = &self.changes;
        let mut count = maybe_changed.len() + added.len() + removed.len();
        if has_new_commands {
            let files = self.known.files.iter();
            count += files.filter(|file| compile_commands::is_c_file(file)).count();
        }
        for &dialect in &self.libraries.changed_dialects {
            let languages = self.known.files.iter().filter_map(|file| file.language);
            count += languages.filter(|language| language.dialect.name == dialect).count();
        }
        count
    }
}

struct Refresher<'r> {
    repo: &'r Repo,
    store: &'r Store,
    scope: Scope<'r>,
    progress: Progress,
    pool: &'r ThreadPool,
    filter: Filter,
    rules: Arc<RuleSet>,
    parsers_fingerprint: u64,
}

impl<'r> Refresher<'r> {
    /// Plans an update if the stored index can be updated, and a full build otherwise.
    fn plan(&self) -> Result<Plan> {
        let only_paths = match self.scope {
            Scope::Everything => return self.plan_from(None, None),
            Scope::Paths(paths) => Some(paths),
            Scope::Changed | Scope::Few => None,
        };
        if let Some(stored_version) = readable_index_version(self.store)? {
            // The version depends on `.gitattributes` files, which only the sweep finds.
            let mut plan = self.plan_from(Some(self.store), only_paths)?;
            if stored_version == self.index_version(&plan.overrides) {
                plan.libraries =
                    LibraryState::check(self.repo, self.store, self.pool, plan.changes.clock)?;
                return Ok(plan);
            }
        }
        self.plan_from(None, None)
    }

    fn plan_from(&self, index: Option<&Store>, only_paths: Option<&[String]>) -> Result<Plan> {
        let sweeper = Sweeper::new(self.repo, &self.filter, only_paths);
        let (known, changes) = sweeper.sweep(self.pool, index)?;
        let overrides = overrides_after_sweep(self.repo, &known, &changes)?;
        let compile_database = CompileDatabase::find(self.repo, &known, &changes, &overrides);
        Ok(Plan { known, changes, overrides, compile_database, libraries: LibraryState::default() })
    }

    /// Everything, besides the files, that the index depends on. If it changes, the index is built
    /// again.
    fn index_version(&self, overrides: &Overrides) -> String {
        format!(
            "{CODE_VERSION} {} {:x} {:x} {:x} {:x}",
            self.filter.fingerprint,
            self.parsers_fingerprint,
            overrides.fingerprint,
            self.rules.fingerprint,
            settings_fingerprint(self.repo)
        )
    }

    /// Carries out a plan that was made when the store was at `planned_generation`.
    fn apply(&self, mut plan: Plan, planned_generation: i64) -> Result<Summary> {
        self.prepare_rules(&plan);
        let writer = self.writer_for(&plan.changes)?;
        if self.store.generation()? != planned_generation {
            // Another process wrote before this one had the lock.
            plan = self.plan()?;
        }
        let Plan { known, changes, overrides, compile_database, libraries } = plan;
        let context = UpdateContext {
            repo: self.repo,
            overrides: &overrides,
            rules: &self.rules,
            compile_database: compile_database.as_ref(),
            store: self.store,
            writer: &writer,
            pool: self.pool,
            progress: self.progress,
        };
        let summary = update::run(context, known, changes, libraries)?;
        if summary.rebuilt {
            writer.set_state("index", &self.index_version(&overrides))?;
            writer.run(query!("trace/adopt"), [])?;
        }
        writer.commit()?;
        self.store.start_logging()?;
        Ok(summary)
    }

    /// Parses the rule files on another thread, since that is a tenth of the work for one edit.
    fn prepare_rules(&self, plan: &Plan) {
        let mut changed = plan.changes.maybe_changed.iter();
        if let Some(language) = changed.find_map(|&position| plan.known.files[position].language) {
            let rules = Arc::clone(&self.rules);
            self.pool.spawn(move || rules.prepare(language.dialect.name));
        }
    }

    fn writer_for(&self, changes: &Changes) -> Result<Writer<'r>> {
        if changes.added.len() > MAX_FILES_OF_SMALL_UPDATE
            && let Some(writer) = self.store.first_index_writer()?
        {
            return Ok(writer);
        }
        self.store.writer()
    }
}
