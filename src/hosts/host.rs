//! What loom knows of a host: a program, such as Claude Code, in which an agent runs.

use strum::VariantArray;

/// Whether loom is installed for one project, or for all of a user's.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Project,
    User,
}

pub struct Host {
    pub name: &'static str,
    /// The host is taken to be in use if one of these paths, or one of the `programs`, is there.
    pub marker_paths: &'static [&'static str],
    pub programs: &'static [&'static str],
    pub project: Setup,
    pub user: Setup,
    pub hooks: Option<Hooks>,
}

/// Where a host looks in one scope. Of several files, loom uses the first that exists, or else the
/// first. A list is empty where the host has no such place.
pub struct Setup {
    pub server_files: &'static [&'static str],
    pub server_format: ServerFormat,
    pub instruction_files: &'static [&'static str],
    /// For a host that reads only the first file of rules that it finds, the order in which it
    /// looks. The file that it reads today takes the instructions.
    pub ranked_rule_files: &'static [&'static str],
    pub skills_folder: Option<&'static str>,
    /// What the user must do before the host uses what was installed.
    pub manual_step: Option<&'static str>,
}

/// How a host writes the entry of an MCP server.
#[derive(Clone, Copy)]
pub enum ServerFormat {
    /// `command` and `args` under a top-level key, with a `type` if there is a transport.
    Json {
        key: &'static str,
        transport: Option<&'static str>,
    },
    Copilot,
    Opencode,
    Toml,
    /// The lines of the entry, under a top-level key.
    Yaml {
        key: &'static str,
        entry: &'static str,
    },
}

pub struct Hooks {
    /// The path of the settings, from the project's root or from the home folder.
    pub file: &'static str,
    pub protocol: HookProtocol,
    pub events: EventNames,
    /// A pattern for the names of the tools that read or edit a file, the shell included.
    pub tool_matcher: &'static str,
    /// Ten seconds, in the host's unit.
    pub timeout: u32,
}

/// The family of a host's settings and payloads for hooks.
#[derive(Clone, Copy, PartialEq)]
pub enum HookProtocol {
    Claude,
    Cursor,
    Gemini,
}

/// The events that loom answers, by the names that `loom hook` takes.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    VariantArray,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum EventKind {
    Start,
    Prompt,
    Tool,
    Compact,
    /// An agent or a subagent is about to end its turn.
    Stop,
}

/// A host's own names for each [`EventKind`]. The usual one comes first.
pub struct EventNames {
    pub start: &'static [&'static str],
    pub prompt: &'static [&'static str],
    pub tool: &'static [&'static str],
    pub compact: &'static [&'static str],
    pub stop: &'static [&'static str],
}

impl Host {
    pub fn setup(&self, scope: Scope) -> &Setup {
        match scope {
            Scope::Project => &self.project,
            Scope::User => &self.user,
        }
    }
}

impl EventNames {
    pub fn names_of(&self, kind: EventKind) -> &'static [&'static str] {
        match kind {
            EventKind::Start => self.start,
            EventKind::Prompt => self.prompt,
            EventKind::Tool => self.tool,
            EventKind::Compact => self.compact,
            EventKind::Stop => self.stop,
        }
    }

    /// Each of the host's events, with its kind.
    pub fn all(&self) -> impl Iterator<Item = (EventKind, &'static str)> {
        EventKind::VARIANTS
            .iter()
            .flat_map(|&kind| self.names_of(kind).iter().map(move |&name| (kind, name)))
    }
}
