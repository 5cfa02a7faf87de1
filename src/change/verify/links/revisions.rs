//! The links at both ends of a change.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::change::verify::comparison::Comparison;
use crate::error::Result;
use crate::index::overlay_links::{LinkedKind, Links, Name};
use crate::link::{Matches, UseTarget};
use crate::repo::Revision;
use crate::store::Store;
use crate::text::whole_words;

pub struct LinkComparison<'c> {
    pub(super) comparison: &'c Comparison<'c>,
    pub before: RevisionLinks<'c>,
    pub after: RevisionLinks<'c>,
}

/// The links of one revision. Each kind of name is linked once, when it is first asked for.
pub struct RevisionLinks<'c> {
    store: &'c Store,
    links: Links<'c>,
    kinds: RefCell<FxHashMap<String, Rc<LinkedKind>>>,
}

impl<'c> LinkComparison<'c> {
    pub fn new(comparison: &'c Comparison<'c>) -> Result<Self> {
        let store = comparison.index.store;
        let ends_in_index = comparison.change.range.head == Revision::WorkingTree;
        let after = if ends_in_index {
            comparison.after.indexed_links(store)?
        } else {
            comparison.after.links(store)?
        };
        // Where no rule finds anything after the change, nothing can be left dangling.
        let has_matches = store.value::<bool>("SELECT 1 FROM file_matches LIMIT 1", [])?.is_some();
        let before = if ends_in_index && !has_matches {
            comparison.after.indexed_links(store)?
        } else {
            comparison.before.links(store)?
        };
        let before = RevisionLinks::new(store, before);
        Ok(Self { comparison, before, after: RevisionLinks::new(store, after) })
    }

    /// The kinds whose names or uses may differ between the two ends.
    pub fn changed_kinds(&self) -> BTreeSet<&str> {
        let kinds = self.before.links.changed_kinds().union(self.after.links.changed_kinds());
        kinds.map(String::as_str).collect()
    }

    /// The files that remain after the change, and in which the rules may find something else.
    pub(super) fn affected_paths(&self) -> BTreeSet<&str> {
        let paths = self.before.links.rematched_paths().chain(self.after.links.rematched_paths());
        paths.filter(|path| self.comparison.after.has_file(path)).collect()
    }

    /// Whether the rules show that a line means something that exists, wherever it has `word`.
    pub fn explains_word(&self, path: &str, line: u32, word: &str) -> Result<bool> {
        let count_in = |text: &str| whole_words(text, word).count();
        let matches = self.after.matches_of(path)?;
        // Several rules may match one word, so the words are told apart by their columns.
        let mut explained = FxHashMap::default();
        for used in &matches.uses {
            if used.place.line != line || !used.is_certain {
                continue;
            }
            let spelling = match &used.target {
                UseTarget::Symbol { target, .. } if target.symbol.is_some() => &target.written,
                UseTarget::Symbol { .. } => continue,
                UseTarget::Name { kind, .. } => {
                    let linked_kind = self.after.of_kind(kind)?;
                    let uses = &linked_kind.uses;
                    let in_file = &uses[uses.partition_point(|linked| *linked.path < *path)..];
                    match in_file.iter().find(|linked| linked.used == *used) {
                        Some(linked) if linked.is_certain && !linked.names.is_empty() => {
                            &linked.key.to_string()
                        }
                        _ => continue,
                    }
                }
            };
            let count = explained.entry(used.place.column).or_insert(0);
            *count = count_in(spelling).max(*count);
        }
        for declaration in &matches.declarations {
            // A variable that is still set, and no longer read, is worth a look.
            if declaration.place.line == line && !declaration.may_repeat {
                let count = explained.entry(declaration.place.column).or_insert(0);
                *count = count_in(declaration.key.as_str()).max(*count);
            }
        }
        let num_explained: usize = explained.values().sum();
        if num_explained == 0 {
            return Ok(false);
        }
        Ok(count_in(&self.comparison.line_after(path, line)) <= num_explained)
    }
}

impl<'c> RevisionLinks<'c> {
    fn new(store: &'c Store, links: Links<'c>) -> Self {
        Self { store, links, kinds: RefCell::default() }
    }

    pub fn matches_of(&self, path: &str) -> Result<Cow<'_, Matches>> {
        self.links.matches_of(self.store, path)
    }

    /// The names of a kind, without the cost of linking their uses.
    pub fn names_of_kind(&self, kind: &str) -> Result<Vec<Name>> {
        self.links.names_of_kind(self.store, kind)
    }

    pub fn of_kind(&self, kind: &str) -> Result<Rc<LinkedKind>> {
        if let Some(linked) = self.kinds.borrow().get(kind) {
            return Ok(Rc::clone(linked));
        }
        let linked = Rc::new(self.links.of_kind(self.store, kind)?);
        self.kinds.borrow_mut().insert(kind.to_owned(), Rc::clone(&linked));
        Ok(linked)
    }
}
