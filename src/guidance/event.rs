//! What happened in an agent's session.

use std::path::{Path, PathBuf};

use crate::repo::{FileTime, Repo};

/// One call of a hook.
#[derive(Clone)]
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
    /// When the hook was called.
    pub time: FileTime,
    /// When the turn began, if a hook in another checkout saw that.
    pub turn_start: Option<FileTime>,
}

#[derive(Clone)]
pub enum HookEvent {
    Start {
        /// It is false when a session is resumed, or goes on after a compaction.
        is_first: bool,
    },
    /// The host is about to compact the conversation, or may be.
    Compaction(Compaction),
    Prompt(String),
    /// The agent read these paths.
    Read(Vec<String>),
    Edited(Vec<String>),
    /// The agent ran a command that may have changed any file.
    Ran(ShellCommand),
    /// The agent is about to end its turn, and can still be held back.
    TurnEnd,
}

/// The words of a command that look like paths.
#[derive(Clone)]
pub struct ShellCommand {
    /// Those that it shows to the agent.
    pub read_paths: Vec<String>,
    /// Those that it may have changed, or worked in.
    pub named_paths: Vec<String>,
}

/// How far the index can be relied on. A hook has no time to build one.
#[derive(Clone, Copy, PartialEq)]
pub enum Freshness {
    Fresh,
    /// Too many files have changed, or another process is updating the index.
    Behind,
    /// There is no index that can be read, and only the memories have been loaded.
    MemoriesOnly,
}

impl HookCall {
    /// The call that would resume a session. With it, loom looks at a session that is not calling.
    pub fn resuming(session: &str) -> Self {
        Self {
            event: HookEvent::Start { is_first: false },
            host: "",
            session: session.to_owned(),
            subagent: None,
            transcript: None,
            conversation_size: None,
            time: FileTime::default(),
            turn_start: None,
        }
    }
}

impl HookEvent {
    /// The files and folders that the event is about.
    pub fn paths(&self) -> &[String] {
        match self {
            Self::Read(paths) | Self::Edited(paths) => paths,
            Self::Ran(command) => &command.named_paths,
            _ => &[],
        }
    }

    pub fn may_follow_edits(&self) -> bool {
        matches!(self, Self::Edited(_) | Self::Ran(_) | Self::TurnEnd)
    }

    /// Whether it was the user's turn until this event.
    pub fn starts_turn(&self) -> bool {
        matches!(self, Self::Start { is_first: true } | Self::Prompt(_))
    }

    /// Makes the paths start at the agent's folder, so that they mean the same in every checkout.
    pub fn resolve_paths(&mut self, folder: &Path) {
        let lists = match self {
            Self::Read(paths) | Self::Edited(paths) => vec![paths],
            Self::Ran(command) => vec![&mut command.read_paths, &mut command.named_paths],
            _ => Vec::new(),
        };
        for path in lists.into_iter().flatten() {
            *path = folder.join(&*path).to_string_lossy().into_owned();
        }
    }
}

#[derive(Clone)]
pub struct Compaction {
    pub is_certain: bool,
    /// Whether the host sends a `Start` afterwards.
    pub is_followed_by_start: bool,
}

/// An agent's paths as paths from the root, without those that lie outside it.
pub fn paths_in_repository(repo: &Repo, paths: &[String]) -> Vec<String> {
    paths.iter().filter_map(|path| repo.spellings(path).into_iter().next()).collect()
}
