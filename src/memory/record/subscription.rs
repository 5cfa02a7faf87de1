//! The record that says which of the repository's files give memories.

use serde::{Deserialize, Serialize};

use super::fields::{is_unset, new_id, now};
use crate::error::Result;

/// What the id of a memory starts with if it follows a file. Such a memory is in no journal.
pub const FOLLOWED_ID_PREFIX: &str = "mem_source";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Subscription {
    pub id: String,
    pub at: String,
    /// A file or a folder. It is empty for the whole repository.
    pub path: String,
    /// Whether it ends the earlier subscriptions, as far as they cover the path.
    #[serde(rename = "stopped", default, skip_serializing_if = "is_unset")]
    pub is_stopped: bool,
}

impl Subscription {
    pub fn new(path: &str) -> Result<Self> {
        Ok(Self {
            id: new_id("subscription")?,
            at: now(),
            path: path.to_owned(),
            is_stopped: false,
        })
    }
}

pub fn is_followed_id(id: &str) -> bool {
    id.starts_with(FOLLOWED_ID_PREFIX)
}
