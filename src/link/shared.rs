//! The matches that bear on other files, and what matching may ask about them.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::matches::{Guarded, Matches, Offer, Place};
use super::wiring::Wiring;
use crate::facts::{Key, Name};

/// Wrappers and offers are passed on this many times. Since each step adds to the depth, a circle
/// of them cannot keep itself alive once its source is gone.
pub const MAX_INPUT_DEPTH: u8 = 4;

/// What matching one file may know of the matches of all the others.
#[derive(Default)]
pub struct Inputs {
    wrapper_depths: FxHashMap<i64, u8>,
    /// The key of each wrapper's file. A row is no key, since it differs from build to build.
    wrapper_keys: FxHashMap<i64, Key>,
    offers: FxHashMap<String, Vec<Offer>>,
}

impl Inputs {
    /// The key that a file must record among its reads when it asks for a topic's offers.
    pub fn key(topic: &str) -> Key {
        Key::offers(Name::of(topic))
    }

    /// The key to record when asking about a function in the file at `path` without an edge to it.
    pub fn key_of_wrappers(path: &str) -> Key {
        Self::key(&format!("wrappers in {path}"))
    }

    /// It is `None` unless the symbol is a wrapper.
    pub fn wrapper_depth(&self, symbol: i64) -> Option<u8> {
        self.wrapper_depths.get(&symbol).copied()
    }

    /// The offers on a topic, sorted.
    pub fn offers(&self, topic: &str) -> &[Offer] {
        self.offers.get(topic).map_or(&[], Vec::as_slice)
    }

    /// What differs between the two.
    pub fn changes_from(&self, old: &Self) -> InputChanges {
        let symbols = self.wrapper_depths.keys().chain(old.wrapper_depths.keys()).copied();
        let wrappers: Vec<i64> =
            symbols.filter(|&id| self.wrapper_depth(id) != old.wrapper_depth(id)).collect();
        let topics = self.offers.keys().chain(old.offers.keys());
        let topics = topics.filter(|topic| self.offers(topic) != old.offers(topic));
        let mut keys: Vec<Key> = topics.map(|topic| Self::key(topic)).collect();
        for symbol in &wrappers {
            keys.extend(
                self.wrapper_keys.get(symbol).into_iter().chain(old.wrapper_keys.get(symbol)),
            );
        }
        keys.sort_unstable();
        keys.dedup();
        InputChanges { wrappers, keys }
    }
}

/// The files that have an edge to one of the wrappers, or read one of the keys, are stale.
pub struct InputChanges {
    pub wrappers: Vec<i64>,
    /// They are sorted.
    pub keys: Vec<Key>,
}

/// The shared part of each file's matches, by path.
#[derive(Clone, Default)]
pub struct SharedMatches(BTreeMap<Arc<str>, Arc<Matches>>);

impl FromIterator<(String, Matches)> for SharedMatches {
    fn from_iter<Files: IntoIterator<Item = (String, Matches)>>(files: Files) -> Self {
        Self(files.into_iter().map(|(path, matches)| (path.into(), matches.into())).collect())
    }
}

impl SharedMatches {
    /// Takes the shared part of a file's new matches.
    pub fn replace(&mut self, path: &str, matches: &Matches) {
        let shared = shared_part(matches);
        if shared.is_empty() {
            self.0.remove(path);
        } else {
            self.0.insert(path.into(), shared.into());
        }
    }

    pub fn of_file(&self, path: &str) -> Option<&Matches> {
        self.0.get(path).map(Arc::as_ref)
    }

    pub fn wiring(&self) -> Wiring<'_> {
        Wiring::new(self.0.iter().map(|(path, matches)| (&**path, &**matches)))
    }

    /// Whether a file mounts or guards differently in the two, so that the names of other files may
    /// differ. Lines that only moved do not count.
    pub fn has_other_wiring(&self, other: &Self, path: &str) -> bool {
        let wiring_in =
            |all: &Self| all.of_file(path).map(wiring_without_lines).unwrap_or_default();
        wiring_in(self) != wiring_in(other)
    }

    /// Whether a file has other wrappers or offers in the two.
    pub fn has_other_inputs(&self, other: &Self, path: &str) -> bool {
        let none = Matches::default();
        let [ours, theirs] = [self, other].map(|all| all.of_file(path).unwrap_or(&none));
        ours.wrappers != theirs.wrappers || ours.offers != theirs.offers
    }

    pub fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::default();
        for (path, matches) in &self.0 {
            for wrapper in
                matches.wrappers.iter().filter(|wrapper| wrapper.depth <= MAX_INPUT_DEPTH)
            {
                let depth = inputs.wrapper_depths.entry(wrapper.symbol).or_insert(wrapper.depth);
                *depth = wrapper.depth.min(*depth);
                inputs.wrapper_keys.insert(wrapper.symbol, Inputs::key_of_wrappers(path));
            }
            for offer in matches.offers.iter().filter(|offer| offer.depth <= MAX_INPUT_DEPTH) {
                inputs.offers.entry(offer.topic.clone()).or_default().push(offer.clone());
            }
        }
        for offers in inputs.offers.values_mut() {
            offers.sort_unstable();
            // Of those that say the same, the one with the least depth comes first and stays.
            offers.dedup_by(|later, first| later.name == first.name && later.value == first.value);
        }
        inputs
    }
}

fn shared_part(matches: &Matches) -> Matches {
    let guards =
        matches.guards.iter().filter(|guard| matches!(guard.guarded, Guarded::Group { .. }));
    Matches {
        mounts: matches.mounts.clone(),
        guards: guards.cloned().collect(),
        roots: matches.roots.clone(),
        wrappers: matches.wrappers.clone(),
        offers: matches.offers.clone(),
        ..Matches::default()
    }
}

/// The mounts, guards and roots. In place of each line stands its rank, since their order matters.
fn wiring_without_lines(matches: &Matches) -> Matches {
    let mut wiring = Matches { wrappers: Vec::new(), offers: Vec::new(), ..matches.clone() };
    let of_mounts = wiring.mounts.iter_mut().map(|mount| &mut mount.place);
    let of_guards = wiring.guards.iter_mut().map(|guard| &mut guard.place);
    let places: Vec<&mut Place> = of_mounts.chain(of_guards).collect();
    let mut lines: Vec<u32> = places.iter().map(|place| place.line).collect();
    lines.sort_unstable();
    for place in places {
        *place = Place::on_line(lines.partition_point(|&line| line < place.line) as u32);
    }
    wiring
}
