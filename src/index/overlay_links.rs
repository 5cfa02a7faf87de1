//! The names and uses of another revision, linked in memory.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::Rematched;
use super::threads::with_deep_stack;
use super::world::{IndexWorld, WorldFile};
use crate::error::Result;
use crate::facts::Key;
use crate::link::matching::match_file;
use crate::link::{
    Declaration, InputChanges, Inputs, Matches, NameIndex, NameKey, Target, Use, Wiring, used_keys,
};
use crate::resolve::{FileId, Outcome, Resolved};
use crate::store::Store;

/// A name of the revision.
pub struct Name {
    pub path: String,
    /// With its prefixes.
    pub key: NameKey,
    pub declaration: Declaration,
    /// Its own guards and those of its groups, the outermost first.
    pub guards: Vec<Target>,
}

pub struct LinkedUse {
    pub path: String,
    pub used: Use,
    /// The first of its keys that is declared, or else the first.
    pub key: NameKey,
    /// The positions of the names that it leads to.
    pub names: Vec<usize>,
    pub is_certain: bool,
}

/// All the names of one kind in a revision, and all their uses. Both are in the order of paths.
pub struct LinkedKind {
    pub names: Vec<Name>,
    pub uses: Vec<LinkedUse>,
}

type MatchesByPath<'m> = BTreeMap<&'m str, Cow<'m, Matches>>;

/// The application layer of an overlay.
pub struct Links<'o> {
    world: &'o IndexWorld,
    rematched: Rematched,
    changed_kinds: BTreeSet<String>,
}

/// What a file that was matched again depends on. The index has this for the other files.
struct Dependencies {
    mentioned_symbols: FxHashSet<i64>,
    sorted_reads: Vec<Key>,
}

impl Dependencies {
    fn of(resolved: Resolved) -> Self {
        let targets = resolved.edges.iter().filter_map(|edge| match edge.outcome {
            Outcome::Resolved(symbol) => Some(symbol),
            Outcome::External(_) | Outcome::Unknown => None,
        });
        Self { mentioned_symbols: targets.collect(), sorted_reads: resolved.reads }
    }

    fn are_touched_by(&self, changes: &InputChanges) -> bool {
        changes.wrappers.iter().any(|symbol| self.mentioned_symbols.contains(symbol))
            || changes.keys.iter().any(|key| self.sorted_reads.binary_search(key).is_ok())
    }
}

impl<'o> Links<'o> {
    /// `stale` has the positions of the files to match again, and `removed` the files of the index
    /// that the revision lacks.
    pub(super) fn new(
        store: &Store,
        world: &'o IndexWorld,
        stale: &[usize],
        removed: &[(FileId, String)],
    ) -> Result<Self> {
        let mut rematched = Rematched::new(store)?;
        for (id, path) in removed {
            rematched.replace(store, *id, path, Matches::default())?;
        }

        let mut dependencies: FxHashMap<FileId, Dependencies> = FxHashMap::default();
        let mut files = stale.iter().map(|&position| &world.files[position]).collect_vec();
        loop {
            for (file, matches, needed) in match_files(world, &files, &rematched.inputs)? {
                rematched.replace(store, file.id, &file.path, matches)?;
                dependencies.insert(file.id, needed);
            }
            let Some(changes) = rematched.next_round() else { break };
            let mut ids = store.files_affected_by(&changes)?;
            let touched = dependencies.iter().filter(|(_, needed)| needed.are_touched_by(&changes));
            ids.extend(touched.map(|(&id, _)| id));
            files = ids.into_iter().filter_map(|id| world.file_by_id(id)).collect();
        }
        world.check()?;

        let mut links = Self { world, rematched, changed_kinds: BTreeSet::new() };
        links.changed_kinds = links.find_changed_kinds(store)?;
        Ok(links)
    }

    /// The kinds whose names or uses differ from those in the index, in more than their places.
    pub fn changed_kinds(&self) -> &BTreeSet<String> {
        &self.changed_kinds
    }

    /// The files whose matches may differ from those in the index, including those that are gone.
    pub fn rematched_paths(&self) -> impl Iterator<Item = &str> {
        self.rematched.files.keys().map(String::as_str)
    }

    /// What the rules find in any file of the revision.
    pub fn matches_of(&self, store: &Store, path: &str) -> Result<Cow<'_, Matches>> {
        if let Some(file) = self.rematched.files.get(path) {
            return Ok(Cow::Borrowed(&file.matches));
        }
        let stored = match self.world.file(path) {
            Some(file) => store.matches(file.id)?,
            None => None,
        };
        Ok(Cow::Owned(stored.unwrap_or_default()))
    }

    pub fn names_of_kind(&self, store: &Store, kind: &str) -> Result<Vec<Name>> {
        Ok(self.names_in(&self.files_with_kind(store, kind)?, kind))
    }

    fn files_with_kind(&self, store: &Store, kind: &str) -> Result<MatchesByPath<'_>> {
        let stored =
            store.files_with_kind(kind)?.into_iter().filter_map(|id| self.world.file_by_id(id));
        let mut files = BTreeMap::new();
        for path in stored.map(|file| file.path.as_str()).chain(self.rematched_paths()) {
            files.insert(path, self.matches_of(store, path)?);
        }
        Ok(files)
    }

    fn names_in(&self, files: &MatchesByPath, kind: &str) -> Vec<Name> {
        let wiring = self.rematched.shared.wiring();
        let mut names = Vec::new();
        for (&path, matches) in files {
            for name in wiring.names_of(path, matches) {
                let declaration = &matches.declarations[name.declaration];
                if declaration.kind == kind {
                    names.push(Name {
                        path: path.to_owned(),
                        key: name.key,
                        declaration: declaration.clone(),
                        guards: name.guards,
                    });
                }
            }
        }
        names
    }

    pub fn of_kind(&self, store: &Store, kind: &str) -> Result<LinkedKind> {
        let files = self.files_with_kind(store, kind)?;
        let names = self.names_in(&files, kind);
        let candidates = names.iter().map(|name| name.declaration.candidate(&name.path, &name.key));
        let index = NameIndex::new(kind, candidates.collect());
        let mut uses = Vec::new();
        for (&path, matches) in &files {
            for used in &matches.uses {
                if used_keys(used).is_some_and(|(used_kind, _)| used_kind == kind)
                    && let Some(link) = index.link(path, used)
                {
                    uses.push(LinkedUse {
                        path: path.to_owned(),
                        used: used.clone(),
                        key: link.key.clone(),
                        names: link.names,
                        is_certain: link.is_certain,
                    });
                }
            }
        }
        Ok(LinkedKind { names, uses })
    }

    fn find_changed_kinds(&self, store: &Store) -> Result<BTreeSet<String>> {
        let mut files: BTreeMap<&str, FileId> =
            self.rematched.files.iter().map(|(path, file)| (path.as_str(), file.id)).collect();
        if self.rematched.has_new_wiring() {
            let grouped = store.files_with_grouped_names()?.into_iter();
            let grouped = grouped.filter_map(|id| self.world.file_by_id(id));
            files.extend(grouped.map(|file| (file.path.as_str(), file.id)));
        }
        let old_wiring = self.rematched.old_shared.wiring();
        let new_wiring = self.rematched.shared.wiring();
        let mut kinds = BTreeSet::new();
        for (path, id) in files {
            let old_matches = store.matches(id)?.unwrap_or_default();
            let new_matches = self.matches_of(store, path)?;
            let old = contents_by_kind(&old_wiring, path, &old_matches);
            let new = contents_by_kind(&new_wiring, path, &new_matches);
            let differing =
                old.keys().chain(new.keys()).filter(|kind| old.get(*kind) != new.get(*kind));
            kinds.extend(differing.map(|kind| (*kind).to_owned()));
        }
        Ok(kinds)
    }
}

fn match_files<'w>(
    world: &'w IndexWorld,
    files: &[&'w WorldFile],
    inputs: &Inputs,
) -> Result<Vec<(&'w WorldFile, Matches, Dependencies)>> {
    let match_one = |&file: &&'w WorldFile| {
        let (resolved, matches) = match_file(world, world.unit_of(file), inputs);
        (file, matches, Dependencies::of(resolved))
    };
    with_deep_stack(|| files.par_iter().map(match_one).collect())
}

/// A name or a use, without its place.
#[derive(PartialEq)]
enum Content<'m> {
    Name {
        key: NameKey,
        guards: Vec<Target>,
        runs: Option<&'m Target>,
        means: Option<&'m Target>,
        visible: Option<&'m str>,
    },
    Use {
        keys: &'m [NameKey],
        is_optional: bool,
        is_certain: bool,
    },
}

fn contents_by_kind<'m>(
    wiring: &Wiring,
    path: &str,
    matches: &'m Matches,
) -> BTreeMap<&'m str, Vec<Content<'m>>> {
    let mut contents: BTreeMap<&str, Vec<Content>> = BTreeMap::new();
    for name in wiring.names_of(path, matches) {
        let Declaration { kind, runs, means, visible, .. } =
            &matches.declarations[name.declaration];
        contents.entry(kind).or_default().push(Content::Name {
            key: name.key,
            guards: name.guards,
            runs: runs.as_ref(),
            means: means.as_ref(),
            visible: visible.as_ref().map(|visible| visible.path.as_str()),
        });
    }
    for used in &matches.uses {
        if let Some((kind, keys)) = used_keys(used) {
            let Use { is_optional, is_certain, .. } = *used;
            contents.entry(kind).or_default().push(Content::Use { keys, is_optional, is_certain });
        }
    }
    contents
}
