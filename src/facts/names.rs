//! Names: as text within one file, and as hashes that mean the same in every file and process.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::ids::NameId;

/// A name as its hash, so that files can compare names without sharing an interner.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub(super) u64);

impl Name {
    pub fn of(text: &str) -> Self {
        Self(xxh3_64(text.as_bytes()))
    }
}

/// A class's name without its case and punctuation, so that `order_item` names `Order::Item`.
pub fn loose_class_name(text: &str) -> String {
    text.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The names of one file, indexed by `NameId`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(from = "StoredNames")]
pub struct Names {
    /// All the names, one after another.
    text: String,
    /// Where each name ends in `text`.
    ends: Vec<u32>,
    /// The hashes are not stored. They are computed again when the names are loaded.
    #[serde(skip)]
    hashes: Vec<Name>,
}

#[derive(Deserialize)]
struct StoredNames {
    text: String,
    ends: Vec<u32>,
}

impl From<StoredNames> for Names {
    fn from(StoredNames { text, ends }: StoredNames) -> Self {
        let mut names = Self { text, ends, hashes: Vec::new() };
        let ids = (0..names.ends.len()).map(NameId::at);
        names.hashes = ids.map(|id| Name::of(names.text(id))).collect();
        names
    }
}

impl Names {
    /// Adds a name. `hash` is `Name::of(text)`, which the caller already has.
    pub(super) fn push(&mut self, text: &str, hash: Name) -> NameId {
        self.text.push_str(text);
        self.ends.push(self.text.len() as u32);
        self.hashes.push(hash);
        NameId::at(self.ends.len() - 1)
    }

    pub fn text(&self, id: NameId) -> &str {
        let index = id.index();
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.text[start as usize..self.ends[index] as usize]
    }

    pub fn name(&self, id: NameId) -> Name {
        self.hashes[id.index()]
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        (0..self.ends.len()).map(|index| self.text(NameId::at(index)))
    }

    pub fn contains(&self, name: Name) -> bool {
        self.hashes.contains(&name)
    }

    /// Roughly how much memory the names take.
    pub(super) fn bytes(&self) -> usize {
        self.text.len() + size_of_val(self.ends.as_slice()) + size_of_val(self.hashes.as_slice())
    }
}
