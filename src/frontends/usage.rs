//! Recording a call for `loom usage`.

use std::time::Instant;

use crate::commands::framework::Answer;
use crate::workspace::Workspace;
use crate::workspace::usage::{self, Call};

/// The front end that a call came through.
#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Via {
    Cli,
    Mcp,
    Hook,
    /// A model in `ask` or `chat`.
    Assistant,
}

/// A call that is under way.
pub struct Timer {
    via: Via,
    started: Instant,
}

impl Timer {
    pub fn start(via: Via) -> Self {
        Self { via, started: Instant::now() }
    }

    /// Records the call and the number of bytes that it printed, unless it never opened the
    /// database.
    pub fn record(
        &self,
        workspace: &Workspace,
        command: &str,
        bytes: usize,
        answer: Option<&Answer>,
    ) {
        let Some(store) = workspace.open_store() else { return };
        let duration = self.started.elapsed();
        let alternative_bytes = answer.and_then(|answer| answer.alternative_bytes);
        usage::record(
            store,
            &Call { via: self.via.into(), command, duration, bytes, alternative_bytes },
        );
    }
}
