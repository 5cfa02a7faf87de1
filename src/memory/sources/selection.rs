//! Which paths the user has asked loom to follow.

use serde::Deserialize;

use crate::error::Result;
use crate::memory::ledger::Ledger;
use crate::memory::record::Subscription;
use crate::store::{json_column, query};
use crate::text::paths::is_within;

/// The ledger's subscriptions, the oldest first. The last one that covers a path decides.
pub struct Selection(pub Vec<Subscription>);

#[derive(Deserialize)]
struct SubscriptionRow {
    #[serde(deserialize_with = "json_column")]
    json: Subscription,
}

impl Selection {
    pub fn of(ledger: Ledger) -> Result<Self> {
        let rows: Vec<SubscriptionRow> = ledger.store.rows(query!("sources/subscriptions"), [])?;
        Ok(Self(rows.into_iter().map(|row| row.json).collect()))
    }

    /// The subscription under which a file is followed, if it is.
    pub fn covering(&self, path: &str) -> Option<&Subscription> {
        let latest = self.0.iter().rfind(|subscription| is_within(path, &subscription.path));
        latest.filter(|subscription| !subscription.is_stopped)
    }

    /// Whether the user has asked for this very file, so that it counts whatever it is called.
    pub fn names(&self, path: &str) -> bool {
        let named = self.0.iter().rposition(|subscription| subscription.path == path);
        let is_stop = |later: &Subscription| later.is_stopped && is_within(path, &later.path);
        named.is_some_and(|index| !self.0[index..].iter().any(is_stop))
    }

    /// Whether anything at or under `path` is followed.
    pub fn covers_any_of(&self, path: &str) -> bool {
        let paths = self.0.iter().map(|subscription| subscription.path.as_str());
        let inner_paths = paths.filter(|inner| is_within(inner, path));
        inner_paths.chain([path]).any(|path| self.covering(path).is_some())
    }

    /// A text that changes whenever the selection does.
    pub fn fingerprint(&self) -> String {
        self.0.iter().map(|subscription| subscription.id.as_str()).collect()
    }
}
