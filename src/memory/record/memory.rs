//! The record of a memory, with its source and its anchors in the code.

use serde::{Deserialize, Serialize};

use super::fields::{invalid, is_unset, new_id, now, time};
use super::provenance::RecordOrigin;
use crate::error::Result;
use crate::memory::vocabulary::{MemoryType, Status};
use crate::text::globs::{PathGlob, is_glob};
use crate::text::paths;

const MAX_TEXT_BYTES: usize = 100_000;
const MAX_IMPORTANCE: u32 = 100;
/// The outcome of an idea that was considered and turned down.
pub const REJECTED: &str = "rejected";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub id: String,
    pub at: String,
    #[serde(rename = "type")]
    pub memory_type: MemoryType,
    pub scope: Scope,
    pub title: String,
    pub source: Source,
    /// Its short name, such as `decision-004`. An import keeps the handle unless it is already
    /// taken.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub handle: String,
    /// The handle that it arrived with, if that one was taken here.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub first_handle: String,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub body: String,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub reason: String,
    /// [`REJECTED`], or any word that an import brought.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub outcome: Option<String>,
    /// Memories with the same key compete, and only one of them is in force.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub key: Option<String>,
    /// The session whose overlay it is in.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub session: String,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub tags: Vec<String>,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub anchors: Vec<Anchor>,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub confidence: Option<f64>,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub importance: Option<u32>,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub expires_at: Option<String>,
    /// Its status before any patch, unless that is `active`.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub status: Option<Status>,
    /// Whether its words come from a commit message.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub mined: bool,
    /// How it arrived, unless it was written here.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub origin: Option<RecordOrigin>,
    /// What a cclg container said about it that loom has no field for.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub cclg: serde_json::Value,
}

/// Who sees a memory.
#[derive(
    Clone, Copy, Default, PartialEq, Serialize, Deserialize, strum::Display, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Scope {
    Session,
    #[default]
    Project,
    /// This scope and the next come only from cclg containers. Such a memory belongs to the
    /// repository, and ranks below one of `Project`.
    Workspace,
    Global,
    User,
}

/// Where a memory comes from, such as a person or a document.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub label: String,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub session: String,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub commit: Option<String>,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub spans: Vec<Span>,
}

/// The characters from `start` up to `end` of a piece of evidence.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub evidence: String,
    pub start: usize,
    pub end: usize,
}

/// The code that a record is about, as it was when the record was written.
///
/// With a path and a name it is a symbol, and with only a path it is a file or a folder. With only
/// a name it is an imported reference that has yet to be found.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    #[serde(default, skip_serializing_if = "is_unset")]
    pub path: Option<String>,
    /// Narrows a folder to the files below it that match.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub glob: Option<String>,
    /// The symbol's qualified name.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "is_unset")]
    pub kind: String,
    /// The hash of the symbol's body.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub body: Option<i64>,
    /// For Python, the hash of which block each statement is in.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub blocks: Option<i64>,
    /// A digest of the body by which an edited version can be recognised.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub sketch: String,
    /// Whether the body is too short, or was too common, to recognise the symbol by.
    #[serde(rename = "plain", default, skip_serializing_if = "is_unset")]
    pub has_indistinct_body: bool,
}

impl Memory {
    pub fn new(memory_type: MemoryType, title: &str, source: Source) -> Result<Self> {
        Ok(Self {
            id: new_id("mem")?,
            at: now(),
            memory_type,
            title: title.trim().to_owned(),
            source,
            ..Self::default()
        })
    }

    /// The same words as a new, active memory.
    pub fn copy(&self) -> Result<Self> {
        Ok(Self {
            id: new_id("mem")?,
            at: now(),
            handle: String::new(),
            first_handle: String::new(),
            status: None,
            ..self.clone()
        })
    }

    /// Whether it belongs to the repository, rather than to one session or to the user.
    pub fn is_shared(&self) -> bool {
        !matches!(self.scope, Scope::Session | Scope::User)
    }

    /// Normalises its time of expiry, and fails if it breaks a rule.
    pub(super) fn check(&mut self) -> Result<()> {
        self.expires_at = self.expires_at.as_deref().map(time).transpose()?;
        match self.broken_rule() {
            Some(rule) => Err(invalid(rule)),
            None => Ok(()),
        }
    }

    fn broken_rule(&self) -> Option<&'static str> {
        let texts = [&self.title, &self.body, &self.reason];
        let names_session = !self.session.is_empty();
        if self.status == Some(Status::Purged) {
            Some("a memory that has its text cannot have the status `purged`")
        } else if self.title.trim().is_empty() {
            Some("a memory needs a title")
        } else if self.source.label.trim().is_empty() {
            Some("a memory needs a source")
        } else if texts.iter().any(|text| text.len() > MAX_TEXT_BYTES) {
            Some("a memory's title, body and reason may each have at most 100,000 bytes")
        } else if names_session != (self.scope == Scope::Session) {
            Some("a memory names a session exactly when its scope is `session`")
        } else if self.scope == Scope::User && !self.anchors.is_empty() {
            Some("a user-wide memory cannot be tied to one repository's code")
        } else if self.confidence.is_some_and(|confidence| !(0.0..=1.0).contains(&confidence)) {
            Some("the confidence must be from 0 to 1")
        } else if self.importance.is_some_and(|importance| importance > MAX_IMPORTANCE) {
            Some("the importance must be from 0 to 100")
        } else {
            None
        }
    }
}

impl Source {
    pub fn named(label: &str) -> Self {
        Self { label: label.to_owned(), ..Self::default() }
    }
}

impl Anchor {
    /// The anchor of a file or a folder.
    pub fn of_path(path: String) -> Self {
        Self { path: Some(path), ..Self::default() }
    }

    /// The anchor of a path or a glob that is relative to `base_folder`. A glob without a slash
    /// matches at any depth. Returns `None` if it is malformed or leaves the repository.
    pub fn of_pattern(base_folder: &str, pattern: &str) -> Option<Self> {
        if !is_glob(pattern) {
            return paths::join(base_folder, pattern.trim_start_matches('/')).map(Self::of_path);
        }
        let parts: Vec<&str> = pattern.trim_end_matches('/').split('/').collect();
        let num_fixed = parts.iter().position(|part| part.contains(['*', '?', '{']))?;
        let (fixed_parts, glob_parts) = parts.split_at(num_fixed);
        let folder = paths::join(base_folder, fixed_parts.join("/").trim_start_matches('/'))?;
        let glob = match parts[..] {
            [name] if name != "**" => format!("**/{name}"),
            _ => glob_parts.join("/"),
        };
        PathGlob::new(&glob)?;
        Some(Self { glob: Some(glob), ..Self::of_path(folder) })
    }

    /// The path, followed by the glob if there is one.
    pub fn pattern(&self) -> Option<String> {
        let path = self.path.as_ref()?;
        Some(self.glob.as_ref().map_or_else(|| path.clone(), |glob| paths::child(path, glob)))
    }
}

/// `EVIDENCE:START-END`, as `--cite` takes it.
impl std::fmt::Display for Span {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}:{}-{}", self.evidence, self.start, self.end)
    }
}
