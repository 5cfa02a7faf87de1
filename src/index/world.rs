//! The repository as the resolver sees it during an update, or in an overlay.
//!
//! A file's facts are unpacked when they are first asked for, and evicted when too many are held.
//! A file's *position* is its index in [`IndexWorld::files`].

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::world_tables::{FilesByName, ProviderTable};
use crate::error::{Error, Result};
use crate::facts::{Facts, Key};
use crate::frameworks::Sign;
use crate::lang::{Dialect, Files, Language, Layout, ModuleLocation, ProjectId, Projects};
use crate::libraries::Libraries;
use crate::resolve::{FileId, Include, Unit, World, is_library_path};
use crate::store::{FactsReader, KnownFile, Packed};
use crate::text::paths::child;

pub struct WorldFile {
    pub id: FileId,
    pub path: String,
    /// The language that the file was parsed as. It is `None` if the file was not parsed.
    pub language: Option<&'static Language>,
    /// Whether this update read the file. The committed rows of a fresh file are out of date.
    pub is_fresh: bool,
    /// The file's facts, while they are unpacked.
    pub unit: OnceLock<Box<Unit>>,
    /// A fresh file's facts are not committed yet, so they are kept here when it has no `unit`.
    pub packed_facts: Option<Packed>,
    /// The keys under which a fresh file provides something. [`IndexWorld::new`] takes them.
    pub provided_keys: Vec<Key>,
    /// The value of [`IndexWorld::unpack_count`] when the unit was last asked for.
    last_use: AtomicU32,
}

impl WorldFile {
    /// A file that this update has read. It has no facts yet.
    pub fn fresh(id: FileId, path: String, language: Option<&'static Language>) -> Self {
        Self {
            id,
            path,
            language,
            is_fresh: true,
            unit: OnceLock::new(),
            packed_facts: None,
            provided_keys: Vec::new(),
            last_use: AtomicU32::new(0),
        }
    }

    fn unchanged(file: KnownFile) -> Self {
        Self { is_fresh: false, ..Self::fresh(file.id, file.path, file.language) }
    }
}

/// One value for each file, by position. The list and each value are made on first use.
type LazyPerFile<T> = OnceLock<Vec<OnceLock<T>>>;

/// The stored index, with some fresh files laid over it.
pub struct IndexWorld {
    /// Every file, sorted by path.
    pub files: Vec<WorldFile>,
    pub libraries: Libraries,
    layout: Layout,
    /// It is `None` if every file is fresh.
    stored_facts: Option<FactsReader>,

    fresh_providers: ProviderTable,
    /// For each key that has been asked about, the positions of its stored and fresh providers.
    provider_cache: Mutex<FxHashMap<Key, Vec<u32>>>,
    positions_by_id: OnceLock<Vec<Option<u32>>>,
    files_by_name: OnceLock<FilesByName>,
    includes: LazyPerFile<Box<[Include]>>,
    projects: OnceLock<Projects>,
    projects_of_files: LazyPerFile<Vec<ProjectId>>,

    unpacked_bytes: AtomicUsize,
    /// How many units have been unpacked, which serves as a clock.
    unpack_count: AtomicU32,
    /// The first failure to read the store. See [`Self::check`].
    read_error: OnceLock<Error>,
}

impl IndexWorld {
    /// The `unchanged` files must be sorted by path.
    pub fn new(
        unchanged: impl Iterator<Item = KnownFile>,
        mut fresh: Vec<WorldFile>,
        layout: Layout,
        libraries: Libraries,
        stored_facts: Option<FactsReader>,
    ) -> Self {
        fresh.sort_by(|left, right| left.path.cmp(&right.path));
        let units = fresh.iter().filter_map(|file| file.unit.get());
        let unpacked_bytes = units.map(|unit| unit.facts.bytes()).sum();

        let max_unchanged = unchanged.size_hint().1.unwrap_or(0);
        let mut files = Vec::with_capacity(max_unchanged + fresh.len());
        let mut providers = Vec::new();
        let unchanged = unchanged.map(WorldFile::unchanged);
        let merged = unchanged.merge_by(fresh, |left, right| left.path <= right.path);
        for (position, mut file) in (0..).zip(merged) {
            let keys = std::mem::take(&mut file.provided_keys);
            providers.extend(keys.into_iter().map(|key| (key, position)));
            files.push(file);
        }
        let mut world = Self {
            files,
            libraries,
            layout,
            stored_facts,
            fresh_providers: ProviderTable::new(providers),
            provider_cache: Mutex::default(),
            positions_by_id: OnceLock::new(),
            files_by_name: OnceLock::new(),
            includes: OnceLock::new(),
            projects: OnceLock::new(),
            projects_of_files: OnceLock::new(),
            unpacked_bytes: AtomicUsize::new(unpacked_bytes),
            unpack_count: AtomicU32::new(0),
            read_error: OnceLock::new(),
        };
        world.layout.rules = Arc::new(world.layout.rules.in_use(|sign| world.has_sign(sign)));
        world
    }

    fn has_sign(&self, sign: Sign) -> bool {
        match sign {
            Sign::Import(key) => {
                self.fresh_providers.positions_of(key).next().is_some()
                    || self.has_unchanged_provider(key)
            }
            Sign::Dependency(package) => self.layout.has_dependency_anywhere(package),
            Sign::File(end) => self.files.iter().any(|file| {
                let start = file.path.strip_suffix(end);
                start.is_some_and(|start| start.is_empty() || start.ends_with('/'))
            }),
        }
    }

    fn has_unchanged_provider(&self, key: Key) -> bool {
        let Some(stored) = &self.stored_facts else { return false };
        let is_unchanged = |id| self.file_by_id(id).is_some_and(|file| !file.is_fresh);
        self.keep_error(stored.has_provider(key, is_unchanged)) == Some(true)
    }

    pub fn file(&self, path: &str) -> Option<&WorldFile> {
        let position = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(&self.files[position])
    }

    pub fn file_by_id(&self, id: FileId) -> Option<&WorldFile> {
        self.position_of(id).map(|position| self.file_at(position))
    }

    pub fn positions_where(&self, is_wanted: impl FnMut(&WorldFile) -> bool) -> Vec<usize> {
        self.files.iter().positions(is_wanted).collect()
    }

    /// Each key that a fresh file provides, with that file, sorted by key.
    pub fn fresh_providers(&self) -> impl ExactSizeIterator<Item = (Key, FileId)> {
        self.fresh_providers.iter().map(|(key, position)| (key, self.file_at(position).id))
    }

    /// The facts of a file, which are unpacked if need be.
    pub fn unit_of<'w>(&'w self, file: &'w WorldFile) -> &'w Unit {
        let now = self.unpack_count.load(Ordering::Relaxed);
        // Reading first keeps the threads from fighting over the cache line of a much used file.
        if file.last_use.load(Ordering::Relaxed) != now {
            file.last_use.store(now, Ordering::Relaxed);
        }
        file.unit.get_or_init(|| {
            self.unpack_count.fetch_add(1, Ordering::Relaxed);
            let facts = self.load_facts(file).unwrap_or_else(Facts::empty);
            self.unpacked_bytes.fetch_add(facts.bytes(), Ordering::Relaxed);
            let dialect = file.language.map(|language| language.dialect);
            Box::new(Unit::new(file.id, file.path.clone(), dialect, facts))
        })
    }

    /// The size of all the facts that are unpacked now.
    pub fn unpacked_bytes(&self) -> usize {
        self.unpacked_bytes.load(Ordering::Relaxed) + self.libraries.unpacked_bytes()
    }

    /// Evicts the units that were used longest ago, until at most `max_bytes` are unpacked. It
    /// returns them, since freeing them takes a while and can be done on another thread.
    pub fn evict_down_to(&mut self, max_bytes: usize) -> impl Send + use<> {
        if self.libraries.unpacked_bytes() > max_bytes / 2 {
            self.libraries.evict_all();
        }
        let max_bytes = max_bytes - self.libraries.unpacked_bytes();
        let mut unpacked: Vec<&mut WorldFile> =
            self.files.iter_mut().filter(|file| file.unit.get().is_some()).collect();
        unpacked.sort_by_key(|file| file.last_use.load(Ordering::Relaxed));

        let unpacked_bytes = self.unpacked_bytes.get_mut();
        let mut evicted = Vec::new();
        for file in unpacked {
            if *unpacked_bytes <= max_bytes {
                break;
            }
            let Some(unit) = file.unit.take() else { continue };
            *unpacked_bytes -= unit.facts.bytes();
            if file.is_fresh && file.packed_facts.is_none() {
                file.packed_facts = Some(Packed::new(&unit.facts));
            }
            evicted.push(unit);
        }
        evicted
    }

    /// Fails if anything could not be read from the store. The resolver cannot fail, so it carried
    /// on as if the missing facts were empty, and its results must not be used.
    pub fn check(&self) -> Result<()> {
        match self.read_error.get() {
            Some(error) => Err(error.clone()),
            None => Ok(()),
        }
    }

    /// Closes the connection to the store. SQLite merges its log only when the last connection
    /// closes, so that must not be left to a thread which the process does not wait for.
    pub fn close_store(&mut self) {
        self.stored_facts = None;
    }

    fn file_at(&self, position: u32) -> &WorldFile {
        &self.files[position as usize]
    }

    fn position_of(&self, id: FileId) -> Option<u32> {
        let positions = self.positions_by_id.get_or_init(|| {
            let id_count = self.files.iter().map(|file| file.id.0 as usize + 1).max().unwrap_or(0);
            let mut positions = vec![None; id_count];
            for (position, file) in (0..).zip(&self.files) {
                positions[file.id.0 as usize] = Some(position);
            }
            positions
        });
        *positions.get(id.0 as usize)?
    }

    /// It is `None` for a file that was not parsed, and after a failure to read.
    fn load_facts(&self, file: &WorldFile) -> Option<Facts> {
        if let Some(packed) = &file.packed_facts {
            return self.keep_error(packed.unpack());
        }
        file.language?;
        self.keep_error(self.stored_facts.as_ref()?.facts(file.id))?
    }

    /// The sorted positions of the fresh and the unchanged files that provide a key.
    fn load_providers(&self, stored: &FactsReader, key: Key) -> Vec<u32> {
        let mut positions: Vec<u32> = self.fresh_providers.positions_of(key).collect();
        for id in self.keep_error(stored.providers(key)).into_iter().flatten() {
            if let Some(position) = self.position_of(id)
                && !self.file_at(position).is_fresh
            {
                positions.push(position);
            }
        }
        positions.sort_unstable();
        positions
    }

    /// Keeps the first error for [`Self::check`].
    fn keep_error<T>(&self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.read_error.get_or_init(|| error);
                None
            }
        }
    }
}

impl World for IndexWorld {
    fn has_file(&self, path: &str) -> bool {
        if is_library_path(path) {
            return self.libraries.has_file(path);
        }
        self.file(path).is_some()
    }

    fn has_folder(&self, path: &str) -> bool {
        if is_library_path(path) {
            return self.libraries.has_folder(path);
        }
        has_file_under(path, &self.files, |file| &file.path)
    }

    fn unit(&self, path: &str) -> Option<&Unit> {
        if is_library_path(path) {
            return self.unit_by_id(self.id_of(path)?);
        }
        self.file(path).map(|file| self.unit_of(file))
    }

    fn id_of(&self, path: &str) -> Option<FileId> {
        if is_library_path(path) {
            return self.libraries.id_of(path);
        }
        self.file(path).map(|file| file.id)
    }

    fn unit_by_id(&self, id: FileId) -> Option<&Unit> {
        if id.is_library() {
            return self.libraries.unit(&self.layout, id);
        }
        self.file_by_id(id).map(|file| self.unit_of(file))
    }

    fn paths_named(&self, name: &str) -> Vec<&str> {
        let all_paths = || self.files.iter().map(|file| file.path.as_str());
        let by_name = self.files_by_name.get_or_init(|| FilesByName::new(all_paths()));
        by_name.positions_of(name).map(|position| self.file_at(position).path.as_str()).collect()
    }

    fn paths_under(&self, folder: &str) -> Vec<&str> {
        let prefix = child(folder, "");
        let first = self.files.partition_point(|file| file.path < prefix);
        let paths = self.files[first..].iter().map(|file| file.path.as_str());
        paths.take_while(|path| path.starts_with(&prefix)).collect()
    }

    fn providers(&self, key: Key) -> Box<dyn Iterator<Item = FileId> + '_> {
        let id_at = |position| self.file_at(position).id;
        let Some(stored) = &self.stored_facts else {
            return Box::new(self.fresh_providers.positions_of(key).map(id_at));
        };
        let mut cache = self.provider_cache.lock().unwrap_or_else(PoisonError::into_inner);
        let positions = cache.entry(key).or_insert_with(|| self.load_providers(stored, key));
        Box::new(positions.clone().into_iter().map(id_at))
    }

    fn includes(&self, id: FileId) -> Option<&OnceLock<Box<[Include]>>> {
        let includes = self.includes.get_or_init(|| vec![OnceLock::new(); self.files.len()]);
        includes.get(self.position_of(id)? as usize)
    }

    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn projects(&self) -> &Projects {
        self.projects.get_or_init(|| crate::lang::projects(&self.layout))
    }

    fn projects_of(&self, id: FileId) -> &[ProjectId] {
        let Some(position) = self.position_of(id) else { return &[] };
        let file = self.file_at(position);
        let Some(language) = file.language else { return &[] };
        let cache = self.projects_of_files.get_or_init(|| vec![OnceLock::new(); self.files.len()]);
        cache[position as usize]
            .get_or_init(|| self.projects().compiling(&file.path, language.dialect.name))
    }

    fn locate_library(
        &self,
        dialect: &Dialect,
        module: &str,
        importer: &str,
        repository: &mut dyn Files,
    ) -> Option<ModuleLocation> {
        self.libraries.locate(&self.layout, dialect, module, importer, repository)
    }

    fn locate_library_child(
        &self,
        parent: &str,
        name: &str,
        repository: &mut dyn Files,
    ) -> Option<ModuleLocation> {
        self.libraries.locate_child(&self.layout, parent, name, repository)
    }

    fn library_providers(
        &self,
        dialect: &Dialect,
        importer: &str,
        subject: &str,
        key: Key,
    ) -> Vec<FileId> {
        self.libraries.providers(&self.layout, dialect, importer, subject, key)
    }
}

/// Whether any of some files, which are sorted by path, lies under `folder`.
pub fn has_file_under<File>(
    folder: &str,
    sorted_files: &[File],
    path_of: impl Fn(&File) -> &str,
) -> bool {
    let prefix = child(folder, "");
    let first = sorted_files.partition_point(|file| path_of(file) < prefix.as_str());
    sorted_files.get(first).is_some_and(|file| path_of(file).starts_with(&prefix))
}
