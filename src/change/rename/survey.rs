//! All the occurrences of one name in the repository, sorted into families.

use std::hash::Hash;

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::links::LinkedPlaces;
use super::sources::Source;
use super::spelling::spellings;
use super::subject::Subject;
use crate::error::Result;
use crate::facts::Position;
use crate::index::{Index, Overlay, VersionReader, with_deep_stack};
use crate::resolve::{Entity, Occurrence, Role, Side};
use crate::store::{named_params, query};

/// The occurrences that must all have the same name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Family(usize);

/// An occurrence, with its file and its family.
pub struct Found {
    pub path: String,
    pub occurrence: Occurrence,
    pub family: Family,
}

pub struct Survey {
    pub all: Vec<Found>,
    /// The indexes into `all` of the occurrences at each place, by path.
    by_place: FxHashMap<String, FxHashMap<Position, Vec<usize>>>,
}

impl Survey {
    /// Resolves `name` in the repository, with `sources` in place of the files that they are of.
    /// `known_ties` are the rows of symbols that belong together, whatever their occurrences say.
    pub fn new(
        index: Index,
        reader: &VersionReader,
        subject: &Subject,
        sources: &[Source],
        name: &str,
        known_ties: &[(i64, i64)],
    ) -> Result<Self> {
        let mut all = Vec::new();
        for (path, mut occurrence) in resolve_all(index, reader, subject, sources, name)? {
            // A word starts after the sigil.
            let bare_name = subject.rules.without_sigils(&occurrence.name);
            if let Some(position) = &mut occurrence.position {
                position.column += occurrence.name.find(bare_name).unwrap_or(0) as u32;
            }
            all.push(Found { path, occurrence, family: Family(all.len()) });
        }
        sort_into_families(&mut all, subject, known_ties);

        let mut by_place: FxHashMap<String, FxHashMap<Position, Vec<usize>>> = FxHashMap::default();
        for (number, found) in all.iter().enumerate() {
            if let Some(position) = found.occurrence.position {
                let in_file = by_place.entry(found.path.clone()).or_default();
                in_file.entry(position).or_default().push(number);
            }
        }
        Ok(Self { all, by_place })
    }

    /// Puts into a family the code that a framework ties to it, such as a parameter that receives a
    /// fixture, with all the uses of that.
    pub fn add_linked(&mut self, family: Family, links: &LinkedPlaces) {
        let mut linked_families = FxHashSet::default();
        for path in self.by_place.keys() {
            for position in links.in_file(path) {
                // In a shorthand such as `{ total }`, a framework reads the key.
                let here = self.at(path, position).into_iter();
                let linked = here.min_by_key(|found| found.occurrence.side != Side::Member);
                linked_families.extend(linked.map(|found| found.family));
            }
        }
        for found in &mut self.all {
            if linked_families.contains(&found.family) {
                found.family = family;
            }
        }
    }

    pub fn at(&self, path: &str, position: Position) -> Vec<&Found> {
        let numbers = self.by_place.get(path).and_then(|in_file| in_file.get(&position));
        numbers.into_iter().flatten().map(|&number| &self.all[number]).collect()
    }

    pub fn family_of_symbol(&self, row: i64) -> Option<Family> {
        let has_symbol = |found: &&Found| found.occurrence.entities.contains(&Entity::Symbol(row));
        self.all.iter().find(has_symbol).map(|found| found.family)
    }

    pub fn members_of(&self, family: Family) -> impl Iterator<Item = &Found> {
        self.all.iter().filter(move |found| found.family == family)
    }
}

impl Found {
    /// `path:line`, or only the path where the name is implied.
    pub fn location(&self) -> String {
        match self.occurrence.position {
            Some(position) => format!("{}:{}", self.path, position.line),
            None => self.path.clone(),
        }
    }
}

/// Each occurrence, with the path of its file.
fn resolve_all(
    index: Index,
    reader: &VersionReader,
    subject: &Subject,
    sources: &[Source],
    name: &str,
) -> Result<Vec<(String, Occurrence)>> {
    let parsed = sources.iter().filter(|source| source.extracted().is_some());
    let replaced: Vec<_> = parsed.map(|source| (source.path(), Some(&source.version))).collect();
    let overlay = Overlay::new(index.store, reader, &replaced)?;
    let parameters = named_params! {":dialect": subject.dialect.name};
    let mut mixing_paths: Vec<String> = Vec::new();
    if subject.is_member() {
        mixing_paths = index.store.rows(query!("rename/files_with_mixed_classes"), parameters)?;
    }

    let with_path = |path: &str, occurrences: Vec<Occurrence>| -> Vec<(String, Occurrence)> {
        occurrences.into_iter().map(|occurrence| (path.to_owned(), occurrence)).collect()
    };
    let written_in = |source: &Source| {
        let spellings = spellings(source.path(), name);
        let is_wanted = |written: &str| {
            spellings.iter().any(|spelling| spelling == subject.rules.without_sigils(written))
        };
        let mut occurrences = overlay.occurrences(&source.version, is_wanted);
        if subject.is_member() {
            occurrences.extend(overlay.structural_partners(&source.version, name));
        }
        with_path(source.path(), occurrences)
    };
    let inherited_in = |path: &String| with_path(path, overlay.inherited_occurrences(path, name));
    let all = with_deep_stack(|| {
        let written = sources.par_iter().flat_map_iter(written_in);
        written.chain(mixing_paths.par_iter().flat_map_iter(inherited_in)).collect()
    })?;
    overlay.check()?;
    Ok(all)
}

fn sort_into_families(all: &mut [Found], subject: &Subject, known_ties: &[(i64, i64)]) {
    let mut families = UnionFind::new(all.len());
    let mut by_entity = FxHashMap::default();
    let mut by_side = FxHashMap::default();
    let mut by_word = FxHashMap::default();
    for (number, Found { path, occurrence, .. }) in all.iter().enumerate() {
        for &entity in &occurrence.entities {
            join(&mut families, &mut by_entity, entity, number);
        }
        let Some(position) = occurrence.position else { continue };
        if occurrence.role != Role::Symbol {
            join(&mut families, &mut by_side, (path, position, occurrence.side), number);
        }
        // Unless it is a shorthand, one word is one name: as that of a parameter that declares a
        // field, or of an embedded type.
        let is_inseparable = match occurrence.role {
            Role::Declaration | Role::Symbol => true,
            Role::Use => !subject.rules.has_shorthands,
            Role::Import | Role::ForeignImport => false,
        };
        if is_inseparable {
            join(&mut families, &mut by_word, (path, position), number);
        }
    }
    for &(first, second) in known_ties {
        if let Some(&first) = by_entity.get(&Entity::Symbol(first))
            && let Some(&second) = by_entity.get(&Entity::Symbol(second))
        {
            families.union(first, second);
        }
    }
    for (found, label) in all.iter_mut().zip(families.into_labeling()) {
        found.family = Family(label);
    }
}

/// Puts an occurrence into the family of the first one that had the same key.
fn join<K: Hash + Eq>(
    families: &mut UnionFind<usize>,
    first_by_key: &mut FxHashMap<K, usize>,
    key: K,
    number: usize,
) {
    families.union(*first_by_key.entry(key).or_insert(number), number);
}
