//! Finding the names that a use leads to.

use std::cmp::Reverse;

use itertools::Itertools;

use super::matches::{Use, UseTarget, Visibility};
use super::name_key::{NameKey, is_path_kind, may_be_equal};
use super::routes::{RouteIndex, RouteRank, is_for_another_host};
use crate::lang::is_test;
use crate::text::paths::is_within;

/// A use is linked to at most this many names.
const MAX_LINKS_PER_USE: usize = 200;
/// A key with holes and fewer known letters than this would match nearly anything.
const MIN_KNOWN_LETTERS: usize = 2;

/// What linking needs to know of a name.
#[derive(Debug, Clone, Default)]
pub struct Candidate {
    pub key: NameKey,
    /// The file that declares it.
    pub path: String,
    pub visible: Option<Visibility>,
    pub may_repeat: bool,
    /// The symbol that it is another word for.
    pub means: Option<i64>,
    /// The symbol that it runs.
    pub handler: Option<i64>,
}

/// Where a use leads.
#[derive(Debug, Clone)]
pub struct Link<'u> {
    /// The first of the use's keys that is declared, or else the first.
    pub key: &'u NameKey,
    /// Positions among the candidates of the index, in order.
    pub names: Vec<usize>,
    pub is_certain: bool,
}

/// The kind and the keys of a use of a name. A request to another host is no such use.
pub fn used_keys(used: &Use) -> Option<(&str, &[NameKey])> {
    let UseTarget::Name { kind, keys } = &used.target else { return None };
    if keys.is_empty() || (is_path_kind(kind) && keys.iter().all(is_for_another_host)) {
        return None;
    }
    Some((kind, keys))
}

/// Whether a key matches only the names that have just its text, and those with holes.
pub fn is_plain_key(kind: &str, key: &NameKey) -> bool {
    !is_path_kind(kind) && !key.has_holes()
}

/// Some names of one kind.
pub struct NameIndex {
    candidates: Vec<Candidate>,
    lookup: Lookup,
}

enum Lookup {
    Routes(RouteIndex),
    Texts {
        /// The positions of the names without holes, sorted by key.
        known: Vec<usize>,
        with_holes: Vec<usize>,
    },
}

/// How well a name's key fits. Less is better.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum KeyRank {
    Route(RouteRank),
    /// The name's key is known.
    Known,
    WithHoles,
}

/// Where a name is declared, seen from a use. The earlier is preferred.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    SameTest,
    Application,
    OtherTest,
}

impl NameIndex {
    pub fn new(kind: &str, candidates: Vec<Candidate>) -> Self {
        let lookup = if is_path_kind(kind) {
            Lookup::Routes(RouteIndex::new(candidates.iter().map(|candidate| &candidate.key)))
        } else {
            let has_holes = |position: &usize| candidates[*position].key.has_holes();
            let (with_holes, mut known): (Vec<usize>, Vec<usize>) =
                (0..candidates.len()).partition(has_holes);
            known.sort_by_key(|&position| candidates[position].key.as_str());
            Lookup::Texts { known, with_holes }
        };
        Self { candidates, lookup }
    }

    /// Whether any name could match a key, wherever that is used.
    pub fn has_match(&self, key: &NameKey) -> bool {
        !self.matching(key).is_empty()
    }

    /// Links a use in the file at `path`. It is `None` unless that is a use of a name.
    pub fn link<'u>(&self, path: &str, used: &'u Use) -> Option<Link<'u>> {
        let (_, keys) = used_keys(used)?;
        let mut link = Link { key: &keys[0], names: Vec::new(), is_certain: false };
        // An earlier key that is not fully known might have been found instead.
        let mut is_key_certain = used.is_certain;
        for key in keys {
            is_key_certain &= !key.has_holes();
            let best = self.best_matches(key, path, used);
            let Some((_, rank)) = best.first() else { continue };
            let is_exact = match rank {
                KeyRank::Route(rank) => rank.is_complete(),
                KeyRank::Known => true,
                KeyRank::WithHoles => false,
            };
            let names = best
                .iter()
                .map(|&(position, _)| position)
                .sorted()
                .take(MAX_LINKS_PER_USE)
                .collect_vec();
            let is_unambiguous = self.lead_to_one_thing(&names);
            link = Link { key, names, is_certain: is_key_certain && is_exact && is_unambiguous };
            break;
        }
        Some(link)
    }

    /// Whether it does not matter which of some names is meant, since all are or all run the same.
    fn lead_to_one_thing(&self, names: &[usize]) -> bool {
        let candidates = || names.iter().map(|&name| &self.candidates[name]);
        let handlers = candidates().map(|candidate| candidate.handler);
        names.len() == 1
            || candidates().all(|candidate| candidate.may_repeat)
            || matches!(handlers.dedup().exactly_one(), Ok(Some(_)))
    }

    fn best_matches(&self, key: &NameKey, path: &str, used: &Use) -> Vec<(usize, KeyRank)> {
        let mut matching = self.matching(key);
        matching.retain(|&(position, _)| self.candidates[position].is_seen_by(path, used));
        matching.into_iter().min_set_by_key(|(position, rank)| {
            let candidate = &self.candidates[*position];
            (Reverse(candidate.nearness()), candidate.origin(path), rank.clone())
        })
    }

    fn matching(&self, key: &NameKey) -> Vec<(usize, KeyRank)> {
        let (known, with_holes) = match &self.lookup {
            Lookup::Routes(routes) => {
                let candidates = routes.candidates(key).into_iter();
                return candidates
                    .map(|(position, rank)| (position, KeyRank::Route(rank)))
                    .collect();
            }
            Lookup::Texts { known, with_holes } => (known, with_holes),
        };
        if is_vague(key) {
            return Vec::new();
        }
        let parts: Vec<&str> = key.known_parts().collect();
        let text_at = |position: usize| self.candidates[position].key.as_str();
        let mut matching = Vec::new();
        let first = known.partition_point(|&position| text_at(position) < parts[0]);
        for &position in &known[first..] {
            let text = text_at(position);
            let is_in_range =
                if key.has_holes() { text.starts_with(parts[0]) } else { text == parts[0] };
            if !is_in_range {
                break;
            }
            if may_be_equal(&parts, &[text]) {
                matching.push((position, KeyRank::Known));
            }
        }
        for &position in with_holes {
            let name = &self.candidates[position].key;
            if !is_vague(name) && may_be_equal(&parts, &name.known_parts().collect_vec()) {
                matching.push((position, KeyRank::WithHoles));
            }
        }
        matching
    }
}

fn is_vague(key: &NameKey) -> bool {
    let letters = key.as_str().chars().filter(|character| character.is_alphanumeric());
    key.has_holes() && letters.count() < MIN_KNOWN_LETTERS
}

impl Candidate {
    fn is_seen_by(&self, path: &str, used: &Use) -> bool {
        // A fixture that asks for its own name means the one that it overrides.
        if self.visible.is_some() && self.means.is_some() && self.means == used.source {
            return false;
        }
        match &self.visible {
            None => true,
            Some(Visibility { lines: Some(lines), .. }) => {
                path == self.path && lines.contains(used.place.line)
            }
            Some(Visibility { path: folder, lines: None }) => is_within(path, folder),
        }
    }

    /// Of two names that a use sees, the one that less of the repository sees has more. Names
    /// that may repeat do not hide each other.
    fn nearness(&self) -> (usize, Option<u32>) {
        match &self.visible {
            None => (0, None),
            Some(_) if self.may_repeat => (0, None),
            Some(Visibility { lines: Some(lines), .. }) => (self.path.len(), Some(lines.first)),
            Some(Visibility { path, lines: None }) => (path.len(), None),
        }
    }

    /// What a test declares for itself hides the application's name there, and nowhere else.
    fn origin(&self, using_path: &str) -> Origin {
        if self.may_repeat || !is_test(&self.path) {
            Origin::Application
        } else if self.path == using_path {
            Origin::SameTest
        } else {
            Origin::OtherTest
        }
    }
}
