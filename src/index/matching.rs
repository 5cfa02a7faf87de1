//! Matching files against the rules until nothing that they tell each other changes any more. An
//! update and an overlay both do that.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::error::Result;
use crate::link::{InputChanges, Inputs, MAX_INPUT_DEPTH, Matches, SharedMatches};
use crate::resolve::FileId;
use crate::store::Store;

/// Outdated inputs may take one round for each level of depth to die out, and new ones as many to
/// spread. Wrappers and offers can feed each other, which doubles that.
const MAX_ROUNDS: usize = 4 * (MAX_INPUT_DEPTH as usize + 1);

pub struct MatchedFile {
    pub id: FileId,
    /// They are empty for a file that is gone.
    pub matches: Matches,
}

/// How the matches of a revision differ from those in the index.
pub struct Rematched {
    /// The files that were matched again or removed, by path. Those that neither had nor have any
    /// match are left out.
    pub files: BTreeMap<String, MatchedFile>,
    pub old_shared: SharedMatches,
    pub shared: SharedMatches,
    /// What files are matched with in the current round.
    pub inputs: Arc<Inputs>,
    /// What `inputs` was made from.
    source_of_inputs: SharedMatches,
    is_index_empty: bool,
    rounds: usize,
}

impl Rematched {
    pub fn new(store: &Store) -> Result<Self> {
        let shared = store.shared_matches()?;
        let is_index_empty = !store.has_any_matches()?;
        let inputs = Arc::new(shared.inputs());
        Ok(Self {
            files: BTreeMap::new(),
            inputs,
            source_of_inputs: shared.clone(),
            old_shared: shared.clone(),
            shared,
            is_index_empty,
            rounds: 0,
        })
    }

    pub fn replace(
        &mut self,
        store: &Store,
        id: FileId,
        path: &str,
        matches: Matches,
    ) -> Result<()> {
        if matches.is_empty()
            && !self.files.contains_key(path)
            && (self.is_index_empty || !store.has_matches(id)?)
        {
            return Ok(());
        }
        self.shared.replace(path, &matches);
        self.files.insert(path.to_owned(), MatchedFile { id, matches });
        Ok(())
    }

    /// Brings `inputs` up to date. It gives what changed in them, or `None` at the fixed point.
    pub fn next_round(&mut self) -> Option<InputChanges> {
        let differs = |path: &String| self.shared.has_other_inputs(&self.source_of_inputs, path);
        if self.rounds == MAX_ROUNDS || !self.files.keys().any(differs) {
            return None;
        }
        self.source_of_inputs = self.shared.clone();
        self.rounds += 1;
        let old_inputs = std::mem::replace(&mut self.inputs, Arc::new(self.shared.inputs()));
        let changes = self.inputs.changes_from(&old_inputs);
        if changes.wrappers.is_empty() && changes.keys.is_empty() { None } else { Some(changes) }
    }

    /// Whether names in files that were not matched again may have other keys or guards now.
    pub fn has_new_wiring(&self) -> bool {
        self.files.keys().any(|path| self.shared.has_other_wiring(&self.old_shared, path))
    }
}
