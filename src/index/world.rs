//! The repository as the resolver sees it during an update: files just parsed from memory,
//! and the others loaded from the store when they are first asked for.

use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Result};
use crate::facts::{Facts, Key, Name};
use crate::lang::{Language, Layout, file_name, folders_above};
use crate::resolve::{FileId, Unit, World};
use crate::store::{FactsReader, KnownFile, Store};

pub struct File {
    pub id: FileId,
    pub path: String,
    pub language: Option<&'static Language>,
    /// Whether this update read it. What the store has of it is then out of date.
    pub is_fresh: bool,
    pub unit: OnceLock<Box<Unit>>,
}

impl File {
    pub fn stored(file: KnownFile) -> Self {
        Self { id: file.id, path: file.path, language: file.language, is_fresh: false, unit: OnceLock::new() }
    }
}

pub struct Files {
    /// Sorted by path.
    pub all: Vec<File>,
    layout: Layout,
    /// `None` if every file is fresh.
    stored: Option<FactsReader>,
    /// Places in `all`.
    fresh_providers: FxHashMap<Key, Vec<usize>>,
    stored_providers: Mutex<FxHashMap<Key, Vec<usize>>>,
    by_id: OnceLock<FxHashMap<FileId, usize>>,
    by_name: OnceLock<FxHashMap<Name, Vec<usize>>>,
    failure: OnceLock<Error>,
}

impl Files {
    pub fn new(mut all: Vec<File>, layout: Layout, stored: Option<FactsReader>) -> Self {
        all.sort_by(|a, b| a.path.cmp(&b.path));
        let mut fresh_providers: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
        for (index, file) in all.iter().enumerate() {
            for (key, _) in file.unit.get().into_iter().flat_map(|unit| &unit.facts.provided) {
                fresh_providers.entry(*key).or_default().push(index);
            }
        }
        Self {
            all,
            layout,
            stored,
            fresh_providers,
            stored_providers: Mutex::default(),
            by_id: OnceLock::new(),
            by_name: OnceLock::new(),
            failure: OnceLock::new(),
        }
    }

    fn find(&self, path: &str) -> Option<usize> {
        self.all.binary_search_by(|file| file.path.as_str().cmp(path)).ok()
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        self.find(path).map(|index| &self.all[index])
    }

    pub fn file_by_id(&self, id: FileId) -> Option<&File> {
        let by_id = self.by_id.get_or_init(|| self.all.iter().map(|file| file.id).zip(0..).collect());
        by_id.get(&id).map(|&index| &self.all[index])
    }

    pub fn unit_of<'f>(&'f self, file: &'f File) -> &'f Unit {
        file.unit.get_or_init(|| {
            let facts = file.language.and_then(|_| self.checked(self.stored.as_ref()?.facts(file.id))?);
            let dialect = file.language.map(|language| language.dialect);
            Box::new(Unit::new(file.id, file.path.clone(), dialect, facts.unwrap_or_else(Facts::empty)))
        })
    }

    /// Each folder above the `moved` paths, and whether it held any of the `known` files.
    pub fn folders_around<'m>(moved: &'m [String], known: &[KnownFile]) -> Vec<(&'m str, bool)> {
        let folders: FxHashSet<&str> = moved.iter().flat_map(|path| folders_above(path)).collect();
        folders.into_iter().map(|folder| (folder, has_folder(known, |file| &file.path, folder))).collect()
    }

    /// The stored files whose resolution read a changed key, or a path at which something came or went.
    pub fn readers(
        &self,
        store: &Store,
        mut changed_keys: Vec<Key>,
        moved: &[String],
        folders: Vec<(&str, bool)>,
    ) -> Result<FxHashSet<FileId>> {
        let mut moved_keys: Vec<Key> =
            moved.iter().flat_map(|path| [Key::path(path), Key::file_named(file_name(path))]).collect();
        let moved_folders =
            folders.into_iter().filter(|&(folder, existed)| existed != self.has_folder(folder));
        moved_keys.extend(moved_folders.map(|(folder, _)| Key::path(folder)));
        moved_keys.sort_unstable();
        changed_keys.sort_unstable();
        changed_keys.extend(self.changed_includes(store, &changed_keys, &moved_keys)?);
        changed_keys.extend(moved_keys);
        changed_keys.sort_unstable();
        changed_keys.dedup();
        Ok(store.readers_of(&changed_keys)?.into_iter().collect())
    }

    /// The keys of the files that reach, through any chain of includes, one whose own includes may now differ.
    fn changed_includes(&self, store: &Store, changed_keys: &[Key], moved_keys: &[Key]) -> Result<Vec<Key>> {
        let including = || {
            self.all
                .iter()
                .filter(|file| file.language.is_some_and(|language| language.dialect.includes_text))
        };
        if changed_keys.len() + moved_keys.len() == 0 || including().next().is_none() {
            return Ok(Vec::new());
        }
        let key_of = |path: &str| Key::includes(Name::of(path));
        let redirected: FxHashSet<FileId> = store.readers_of(moved_keys)?.into_iter().collect();
        let differs = |file: &&File| {
            redirected.contains(&file.id)
                || file.is_fresh && changed_keys.binary_search(&key_of(&file.path)).is_ok()
        };
        let starts: Vec<FileId> = including().filter(differs).map(|file| file.id).collect();
        Ok(store.importers_of(&starts)?.iter().map(|path| key_of(path)).collect())
    }

    /// The resolver cannot fail, so a failure to read is kept for `check`.
    fn checked<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.failure.set(error)).ok()
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |error| Err(error.clone()))
    }
}

impl World for Files {
    fn has_file(&self, path: &str) -> bool {
        self.find(path).is_some()
    }

    fn has_folder(&self, path: &str) -> bool {
        has_folder(&self.all, |file| &file.path, path)
    }

    fn unit(&self, path: &str) -> Option<&Unit> {
        self.file(path).map(|file| self.unit_of(file))
    }

    fn id_of(&self, path: &str) -> Option<FileId> {
        self.file(path).map(|file| file.id)
    }

    fn unit_by_id(&self, id: FileId) -> Option<&Unit> {
        self.file_by_id(id).map(|file| self.unit_of(file))
    }

    fn paths_named(&self, name: &str) -> Vec<String> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
            for (index, file) in self.all.iter().enumerate() {
                by_name.entry(Name::of(file_name(&file.path))).or_default().push(index);
            }
            by_name
        });
        by_name
            .get(&Name::of(name))
            .into_iter()
            .flatten()
            .map(|&index| self.all[index].path.clone())
            .collect()
    }

    fn providers(&self, key: Key) -> Box<dyn Iterator<Item = &Unit> + '_> {
        let mut places = self.fresh_providers.get(&key).cloned().unwrap_or_default();
        if let Some(stored) = &self.stored {
            let mut cache = self.stored_providers.lock().unwrap_or_else(PoisonError::into_inner);
            places.extend_from_slice(cache.entry(key).or_insert_with(|| {
                let paths = self.checked(stored.providers(key)).unwrap_or_default();
                paths
                    .iter()
                    .filter_map(|path| self.find(path))
                    .filter(|&index| !self.all[index].is_fresh)
                    .collect()
            }));
        }
        places.sort_unstable();
        places.dedup();
        Box::new(places.into_iter().map(|index| self.unit_of(&self.all[index])))
    }

    fn layout(&self) -> &Layout {
        &self.layout
    }
}

/// Whether any of `sorted` lies under `folder`.
fn has_folder<T>(sorted: &[T], path_of: impl Fn(&T) -> &str, folder: &str) -> bool {
    let prefix = crate::lang::child(folder, "");
    let first = sorted.partition_point(|item| path_of(item) < prefix.as_str());
    sorted.get(first).is_some_and(|item| path_of(item).starts_with(&prefix))
}
