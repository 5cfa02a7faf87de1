//! What happened in an agent's session.

use std::path::PathBuf;

use crate::repo::Repo;

/// One call of a hook.
pub struct HookCall {
    pub event: HookEvent,
    /// The host's name, as `loom install` takes it.
    pub host: &'static str,
    pub session: String,
    /// The id of the subagent that the call is about. It shares the session, but not the context.
    pub subagent: Option<String>,
    /// The file in which the host keeps the conversation.
    pub transcript: Option<PathBuf>,
    /// A number that grows with the conversation, and is the same for calls close together. It
    /// shows whether a compaction that the host only suggested can have been real.
    pub conversation_size: Option<u64>,
}

pub enum HookEvent {
    Start {
        /// It is false when a session is resumed, or goes on after a compaction.
        is_first: bool,
    },
    /// The host is about to compact the conversation, or may be.
    Compaction(Compaction),
    Prompt(String),
    /// The agent read these paths, which are as it wrote them.
    Read(Vec<String>),
    Edited(Vec<String>),
}

pub struct Compaction {
    pub is_certain: bool,
    /// Whether the host sends a `Start` afterwards.
    pub is_followed_by_start: bool,
}

/// An agent's paths as paths from the root, without those that lie outside it.
pub fn paths_in_repository(repo: &Repo, paths: &[String]) -> Vec<String> {
    paths.iter().filter_map(|path| repo.spellings(path).into_iter().next()).collect()
}
