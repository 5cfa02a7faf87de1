//! The last phase of an update: giving names their full keys, and linking uses to them.
//!
//! Names are written again for the files that were matched again, and for those whose mounts now
//! give them other keys. Uses are linked again in those files, and wherever a name that came, went
//! or changed could match.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::matching::Rematched;
use super::world::IndexWorld;
use crate::error::Result;
use crate::link::{
    Candidate, Matches, NameIdentity, NameIndex, NameKey, NamedFile, Wiring, is_path_kind,
    is_plain_key, used_keys,
};
use crate::resolve::FileId;
use crate::store::{KeyRange, Store, StoredName, UseRow, Writer};

/// For each kind, the keys of the names that came, went or changed.
type ChangedKeys = BTreeMap<String, BTreeSet<NameKey>>;

/// The files to link, with their paths and matches.
type Files<'f> = BTreeMap<FileId, (&'f str, Cow<'f, Matches>)>;

pub fn run(
    store: &Store,
    writer: &Writer,
    world: &IndexWorld,
    rematched: &Rematched,
) -> Result<()> {
    if rematched.files.is_empty() {
        return Ok(());
    }
    let phase = LinkPhase { store, writer, world, wiring: rematched.shared.wiring() };
    let mut files = Files::new();
    for (path, file) in &rematched.files {
        writer.replace_matches(file.id, path, &file.matches, rematched.shared.of_file(path))?;
        files.insert(file.id, (path, Cow::Borrowed(&file.matches)));
    }
    if rematched.has_new_wiring() {
        phase.add_rewired_files(&rematched.old_shared.wiring(), &mut files)?;
    }
    let mut changed_keys = ChangedKeys::new();
    let mut named_files = Vec::new();
    for (&id, (path, matches)) in &files {
        named_files.push(phase.write_names(id, path, matches, &mut changed_keys)?);
    }

    let mut users = Files::new();
    for (kind, keys) in changed_keys {
        for id in phase.users_of(&kind, keys)? {
            if !files.contains_key(&id) && !users.contains_key(&id) {
                users.extend(phase.stored_file(id)?.map(|file| (id, file)));
            }
        }
    }
    for (&id, (path, matches)) in &users {
        named_files.push(phase.named_file(id, path, matches, &store.names_in(id)?));
    }
    phase.write_links(&named_files)
}

struct LinkPhase<'l> {
    store: &'l Store,
    writer: &'l Writer<'l>,
    world: &'l IndexWorld,
    wiring: Wiring<'l>,
}

impl<'l> LinkPhase<'l> {
    fn stored_file(&self, id: FileId) -> Result<Option<(&'l str, Cow<'l, Matches>)>> {
        let Some(file) = self.world.file_by_id(id) else { return Ok(None) };
        Ok(self.store.matches(id)?.map(|matches| (file.path.as_str(), Cow::Owned(matches))))
    }

    /// Adds the files whose names have other keys or guards than under the old wiring.
    fn add_rewired_files(&self, old_wiring: &Wiring, files: &mut Files<'l>) -> Result<()> {
        for id in self.store.files_with_grouped_names()? {
            if !files.contains_key(&id)
                && let Some((path, matches)) = self.stored_file(id)?
                && self.wiring.names_of(path, &matches) != old_wiring.names_of(path, &matches)
            {
                files.insert(id, (path, matches));
            }
        }
        Ok(())
    }

    fn named_file<'m>(
        &self,
        id: FileId,
        path: &'m str,
        matches: &'m Matches,
        old_names: &[NameIdentity],
    ) -> NamedFile<'m> {
        NamedFile::new(id, path, matches, self.wiring.names_of(path, matches), old_names)
    }

    fn write_names<'m>(
        &self,
        id: FileId,
        path: &'m str,
        matches: &'m Matches,
        changed_keys: &mut ChangedKeys,
    ) -> Result<NamedFile<'m>> {
        let old_names = self.store.names_in(id)?;
        let file = self.named_file(id, path, matches, &old_names);
        self.writer.replace_names(&file)?;

        let old_names: FxHashSet<NameIdentity> = old_names.into_iter().collect();
        let new_names: FxHashSet<NameIdentity> =
            file.names.iter().map(|name| name.identity()).collect();
        // A mount in another file can change the name that a memory is tied to.
        if old_names != new_names {
            self.writer.note_changed_file(path, &[])?;
        }
        for name in old_names.symmetric_difference(&new_names) {
            changed_keys.entry(name.kind.clone()).or_default().insert(name.key.clone());
        }
        Ok(file)
    }

    /// The files with a use that a name with one of the keys could match.
    fn users_of(&self, kind: &str, keys: BTreeSet<NameKey>) -> Result<Vec<FileId>> {
        let texts = keys.iter().map(NameKey::as_str).collect_vec();
        let has_holes = keys.iter().any(NameKey::has_holes);
        let uses = self.store.uses_near(kind, if has_holes { None } else { Some(&texts) })?;
        if uses.is_empty() {
            return Ok(Vec::new());
        }
        let candidates = keys.into_iter().map(|key| Candidate { key, ..Candidate::default() });
        let changed = NameIndex::new(kind, candidates.collect());
        let affected =
            uses.iter().filter(|used| used.has_alternatives || changed.has_match(&used.key));
        Ok(affected.map(|used| used.file).collect())
    }

    fn write_links(&self, files: &[NamedFile]) -> Result<()> {
        let mut indexes: BTreeMap<&str, (NameIndex, Vec<StoredName>)> = BTreeMap::new();
        for (kind, ranges) in wanted_ranges(files) {
            let names = self.store.candidate_names(kind, &ranges)?;
            let candidates = names.iter().map(|name| name.candidate.clone()).collect();
            indexes.insert(kind, (NameIndex::new(kind, candidates), names));
        }
        for file in files {
            let mut rows = Vec::new();
            for used in &file.matches.uses {
                if let Some((kind, _)) = used_keys(used)
                    && let Some((index, candidates)) = indexes.get(kind)
                    && let Some(link) = index.link(file.path, used)
                {
                    rows.push(UseRow { used, link, candidates });
                }
            }
            self.writer.replace_links(file, &rows)?;
        }
        Ok(())
    }
}

/// For each kind that the files use, the keys of all the names that they may lead to. Loading only
/// those keeps an edit cheap in an application with many thousands of names.
fn wanted_ranges<'m>(files: &[NamedFile<'m>]) -> BTreeMap<&'m str, Vec<KeyRange>> {
    let mut ranges: BTreeMap<&str, Vec<KeyRange>> = BTreeMap::new();
    for (kind, keys) in files.iter().flat_map(|file| &file.matches.uses).filter_map(used_keys) {
        ranges.entry(kind).or_default().extend(keys.iter().map(|key| {
            if is_plain_key(kind, key) {
                KeyRange::only(key.as_str())
            } else if is_path_kind(kind) {
                KeyRange::starting_with("")
            } else {
                KeyRange::starting_with(key.known_parts().next().unwrap_or(""))
            }
        }));
    }
    for ranges in ranges.values_mut() {
        ranges.sort_unstable();
        ranges.dedup();
    }
    ranges
}
