//! Working out which files must be resolved again after others have changed.
//!
//! Resolving a file records every key that it asks about, whether or not there is an answer. So the
//! file is stale exactly when the answer to one of those keys may have changed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::world::{IndexWorld, WorldFile, has_file_under};
use crate::error::Result;
use crate::facts::{Key, Name};
use crate::lang::Manifest;
use crate::resolve::{FileId, World};
use crate::store::{KnownFile, Store};
use crate::text::paths::{file_name, folders_above};

/// The changes that can affect how other files resolve.
#[derive(Default)]
pub struct Invalidation {
    /// The keys under which the facts of a changed file now differ.
    changed_keys: Vec<Key>,
    /// For each added or removed file, the key that the resolver reads to ask whether that path
    /// exists.
    path_keys: Vec<Key>,
    /// Each folder above such a file, and whether it held any file before.
    folder_existed: FxHashMap<String, bool>,
    /// The dialects whose modules may now be found in other places.
    dialects_with_new_layout: FxHashSet<&'static str>,
}

impl Invalidation {
    pub fn note_changed_keys(&mut self, keys: impl IntoIterator<Item = Key>) {
        self.changed_keys.extend(keys);
    }

    /// `old_files` are all the files from before the change, sorted by path.
    pub fn note_added_or_removed(&mut self, path: &str, old_files: &[KnownFile]) {
        self.path_keys.push(Key::path(path));
        self.path_keys.push(Key::file_named(file_name(path)));
        for folder in folders_above(path) {
            if !self.folder_existed.contains_key(folder) {
                let existed = has_file_under(folder, old_files, |file| &file.path);
                self.folder_existed.insert(folder.to_owned(), existed);
            }
        }
    }

    pub fn note_layout_change(&mut self, dialect: &'static str) {
        self.dialects_with_new_layout.insert(dialect);
    }

    /// Notes a change of layout if two versions of a manifest differ.
    pub fn compare_manifests(&mut self, old: Option<&Manifest>, new: Option<&Manifest>) {
        if old != new {
            for manifest in old.into_iter().chain(new) {
                self.note_layout_change(manifest.dialect().name);
            }
        }
    }

    pub fn has_layout_change(&self) -> bool {
        !self.dialects_with_new_layout.is_empty()
    }

    /// The positions in `world` of the files to resolve: the fresh ones, those of a dialect whose
    /// layout has changed, and those that read a key whose answer may have changed. Files that
    /// are only listed are among them, since rules match those too.
    pub fn stale_files(self, world: &IndexWorld, store: &Store) -> Result<Vec<usize>> {
        let Self { mut changed_keys, mut path_keys, folder_existed, dialects_with_new_layout } =
            self;
        for (folder, existed) in folder_existed {
            changed_keys.push(Key::files_under(&folder));
            if existed != world.has_folder(&folder) {
                path_keys.push(Key::path(&folder));
            }
        }
        path_keys.sort_unstable();
        changed_keys.sort_unstable();
        let include_keys = changed_include_keys(world, store, &changed_keys, &path_keys)?;

        changed_keys.extend(include_keys);
        changed_keys.extend(path_keys);
        changed_keys.sort_unstable();
        changed_keys.dedup();
        let readers: FxHashSet<FileId> = store.readers_of(&changed_keys)?.into_iter().collect();
        let has_other_frameworks = !store.was_built_with(&world.layout().rules)?;

        Ok(world.positions_where(|file| {
            let has_new_layout = match file.language {
                Some(language) if !language.is_data() => {
                    dialects_with_new_layout.contains(language.dialect.name)
                }
                // Any manifest may turn on a rule that matches listed files or their keys.
                _ => !dialects_with_new_layout.is_empty(),
            };
            file.is_fresh || readers.contains(&file.id) || has_new_layout || has_other_frameworks
        }))
    }
}

/// The key of each file that reaches, through any chain of `#include`s, a file whose includes may
/// now differ. Both lists of keys are sorted.
fn changed_include_keys(
    world: &IndexWorld,
    store: &Store,
    changed_keys: &[Key],
    path_keys: &[Key],
) -> Result<Vec<Key>> {
    let can_include =
        |file: &WorldFile| file.language.is_some_and(|language| language.dialect.includes_text);
    let has_changes = !changed_keys.is_empty() || !path_keys.is_empty();
    if !has_changes || !world.files.iter().any(can_include) {
        return Ok(Vec::new());
    }

    let include_key = |path: &str| Key::includes(Name::of(path));
    // An include that stays as it is written may lead elsewhere once a file has come or gone.
    let redirected: FxHashSet<FileId> = store.readers_of(path_keys)?.into_iter().collect();
    let mut with_new_includes = Vec::new();
    for file in world.files.iter().filter(|file| can_include(file)) {
        let has_edited_includes =
            file.is_fresh && changed_keys.binary_search(&include_key(&file.path)).is_ok();
        if has_edited_includes || redirected.contains(&file.id) {
            with_new_includes.push(file.id);
        }
    }
    let includers = store.importers_of(&with_new_includes)?;
    Ok(includers.iter().map(|path| include_key(path)).collect())
}
