//! What `verify` reports.

use serde::Serialize;

use crate::text::list_first;

/// How many names a message lists before it only counts the rest.
const MAX_LISTED_NAMES: usize = 5;

/// How serious a problem is, or the verdict on a change. The most serious level sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Level {
    /// Something is certainly broken.
    Stop,
    /// Something may be broken, and someone should look at it.
    Check,
    Go,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ProblemKind {
    /// A file no longer parses.
    Syntax,
    /// A call, a reference, an import or the use of a name no longer leads where it did.
    Dangling,
    /// A call no longer fits its function.
    Signature,
    /// A class lacks a member that its interface or abstract base requires.
    Unimplemented,
    /// Code uses a name or an argument that the installed library does not have.
    Library,
    /// Code uses a dependency that was removed, or that has another major version.
    Dependency,
    /// Files now import each other.
    Cycle,
    /// Text that loom cannot resolve still names something that is gone.
    Leftover,
    /// A file could not be compared or resolved.
    Unseen,
    /// A call that may lead to a changed function would be broken if it did.
    Possible,
    /// A constraint or a warning is tied to the changed code.
    Memory,
    /// A file uses the changed code, and the session has not read it.
    Unread,
}

#[derive(Serialize)]
pub struct Problem {
    pub level: Level,
    pub kind: ProblemKind,
    pub path: String,
    pub line: Option<u32>,
    pub message: String,
    /// See [`Fault::subject`].
    #[serde(skip)]
    subject: String,
}

/// What is wrong, without the place.
pub(super) struct Fault {
    level: Level,
    /// What tells this fault from others of its kind in one file, such as the name that is missing.
    /// It holds no line number and no prose.
    subject: String,
    message: String,
}

impl Level {
    pub(super) fn stop_if(is_certain: bool) -> Self {
        if is_certain { Self::Stop } else { Self::Check }
    }
}

impl Problem {
    /// A key that stays the same while the problem lasts, however its lines move and its message
    /// changes. The places in one file that are broken for the same reason share it.
    pub fn identity(&self) -> String {
        format!("{} {} {}", self.kind, self.path, self.subject)
    }
}

impl Fault {
    pub fn new(level: Level, subject: impl Into<String>, message: impl Into<String>) -> Self {
        Self { level, subject: subject.into(), message: message.into() }
    }

    /// Adds words to the end of the message.
    pub fn followed_by(mut self, words: &str) -> Self {
        self.message += words;
        self
    }

    /// Places the fault on a line of a file, or with `None` on the whole file.
    pub fn at(self, kind: ProblemKind, path: &str, line: impl Into<Option<u32>>) -> Problem {
        let Self { level, subject, message } = self;
        Problem { level, kind, path: path.to_owned(), line: line.into(), message, subject }
    }
}

/// The level of the most serious problem.
pub fn verdict(problems: &[Problem]) -> Level {
    problems.iter().map(|problem| problem.level).min().unwrap_or(Level::Go)
}

/// Lists the first few names for a message, and counts the rest.
pub(super) fn short_list(names: &[impl AsRef<str>]) -> String {
    list_first(names, MAX_LISTED_NAMES)
}
