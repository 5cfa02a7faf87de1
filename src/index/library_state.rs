//! Keeping the index in step with the installed libraries.
//!
//! The index stores what each ecosystem has asked of the disk. If any answer differs now, all the
//! files of its dialect are resolved again, as after a change to a manifest.

use std::collections::BTreeMap;

use rayon::ThreadPool;

use crate::error::Result;
use crate::libraries::{Freshness, Libraries, Observations, dialect_of_ecosystem};
use crate::repo::{Clock, Repo};
use crate::store::{Store, Writer};

/// How the stored observations compare with the disk. The default is that of a full build.
#[derive(Default)]
pub struct LibraryState {
    /// The observations that still hold, by their ecosystems.
    current: BTreeMap<String, Observations>,
    /// The dialects whose libraries have changed.
    pub changed_dialects: Vec<&'static str>,
    has_new_stamps: bool,
}

impl LibraryState {
    pub fn check(repo: &Repo, store: &Store, pool: &ThreadPool, clock: Clock) -> Result<Self> {
        let mut state = Self::default();
        for (ecosystem, mut observations) in store.library_observations::<Observations>()? {
            let freshness = pool.install(|| observations.check(repo, clock));
            if freshness == Freshness::Changed {
                state.changed_dialects.extend(dialect_of_ecosystem(&ecosystem));
            } else {
                state.has_new_stamps |= freshness == Freshness::Restamped;
                state.current.insert(ecosystem, observations);
            }
        }
        Ok(state)
    }

    /// Whether there is nothing to resolve again, and nothing to store.
    pub fn is_settled(&self) -> bool {
        self.changed_dialects.is_empty() && !self.has_new_stamps
    }

    /// Adds what an update has asked. The files that it did not resolve still rest on the rest.
    pub fn add_observations_of(&mut self, libraries: &Libraries) {
        for (ecosystem, observations) in libraries.take_observations() {
            if let Some(earlier) = self.current.get_mut(ecosystem) {
                earlier.merge(observations);
            } else if !observations.is_empty() {
                self.current.insert(ecosystem.to_owned(), observations);
            }
        }
    }

    pub fn save(&self, writer: &Writer) -> Result<()> {
        writer.replace_library_observations(&self.current)
    }
}
