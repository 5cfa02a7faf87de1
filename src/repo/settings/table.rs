//! The table of settings: each one's name, type, help, and who may set it.

use super::slot::Slot;
use super::values::Settings;

pub struct Setting {
    pub name: &'static str,
    pub scope: Scope,
    /// Gives the field that holds the value.
    pub slot: fn(&mut Settings) -> Slot<'_>,
    pub help: &'static str,
}

/// Who may set a setting.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// The repository's file may set it too, although that file may be a stranger's.
    Repository,
    /// Only the user's file and the environment may set it.
    User,
}

impl Setting {
    /// The environment variable that overrides this setting.
    pub fn variable(&self) -> String {
        format!("LOOM_{}", self.name.to_uppercase())
    }
}

pub static SETTINGS: [Setting; 18] = [
    Setting {
        name: "include",
        scope: Scope::Repository,
        slot: |settings| Slot::Patterns(&mut settings.include),
        help: "Paths to index even though they are ignored.",
    },
    Setting {
        name: "exclude",
        scope: Scope::Repository,
        slot: |settings| Slot::Patterns(&mut settings.exclude),
        help: "Paths to leave out. This wins over include.",
    },
    Setting {
        name: "languages",
        scope: Scope::Repository,
        slot: |settings| Slot::Choices(&mut settings.languages),
        help: "The language of the paths that match each pattern.",
    },
    Setting {
        name: "max_file_bytes",
        scope: Scope::Repository,
        slot: |settings| Slot::Number { field: &mut settings.max_file_bytes, max: 64 << 20 },
        help: "Files larger than this are skipped.",
    },
    Setting {
        name: "history_commits",
        scope: Scope::Repository,
        slot: |settings| Slot::Number { field: &mut settings.history_commits, max: 1_000_000 },
        help: "How many of the newest commits are read.",
    },
    Setting {
        name: "libraries",
        scope: Scope::Repository,
        slot: |settings| Slot::Flag(&mut settings.libraries),
        help: "Whether the installed libraries are read.",
    },
    Setting {
        name: "library_folders",
        scope: Scope::User,
        slot: |settings| Slot::Patterns(&mut settings.library_folders),
        help: "Where package managers keep what they install, if not in the usual places.",
    },
    Setting {
        name: "environments",
        scope: Scope::User,
        slot: |settings| Slot::Choices(&mut settings.environments),
        help: "The folder of the Python environment for the folder of each project.",
    },
    Setting {
        name: "facts_bytes",
        scope: Scope::User,
        slot: |settings| Slot::Number { field: &mut settings.facts_bytes, max: 1 << 40 },
        help: "The memory that an update may use for parsed files. Less makes it slower.",
    },
    Setting {
        name: "query_seconds",
        scope: Scope::User,
        slot: |settings| Slot::Number { field: &mut settings.query_seconds, max: 86_400 },
        help: "A query that runs longer than this is stopped.",
    },
    Setting {
        name: "query_rows",
        scope: Scope::User,
        slot: |settings| Slot::Number { field: &mut settings.query_rows, max: 1_000_000_000 },
        help: "Your own SQL is stopped after this many rows.",
    },
    Setting {
        name: "db",
        scope: Scope::User,
        slot: |settings| Slot::Text(&mut settings.db),
        help: "Where the database is, if not in .loom/db.",
    },
    Setting {
        name: "model",
        scope: Scope::User,
        slot: |settings| Slot::Text(&mut settings.model),
        help: "The chat model. Without one, `ask` only quotes the code.",
    },
    Setting {
        name: "model_url",
        scope: Scope::User,
        slot: |settings| Slot::Text(&mut settings.model_url),
        help: "Ollama's address, or an OpenAI-compatible one with its path, such as /v1.",
    },
    Setting {
        name: "context_tokens",
        scope: Scope::User,
        slot: |settings| Slot::Number { field: &mut settings.context_tokens, max: 10_000_000 },
        help: "The chat model's context window.",
    },
    Setting {
        name: "hybrid",
        scope: Scope::User,
        slot: |settings| Slot::Flag(&mut settings.hybrid),
        help: "Whether search uses embeddings too.",
    },
    Setting {
        name: "embedding_model",
        scope: Scope::User,
        slot: |settings| Slot::Text(&mut settings.embedding_model),
        help: "The model for hybrid search.",
    },
    Setting {
        name: "embedding_url",
        scope: Scope::User,
        slot: |settings| Slot::Text(&mut settings.embedding_url),
        help: "The address of the embedding model, if it is not model_url.",
    },
];
