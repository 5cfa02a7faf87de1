//! A record of any kind: reading it, writing it, checking it, and taking text out of it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::fields::{invalid, is_unset, time};
use super::findings::{FindingClosure, Run};
use super::memory::{Memory, Source};
use super::patch::Patch;
use super::provenance::RecordOrigin;
use super::subscription::{Subscription, is_followed_id};
use super::work::{Checkpoint, Evidence, MAX_EVIDENCE_BYTES, SessionEvent};
use crate::error::Result;
use crate::memory::vocabulary::Operation;
use crate::text::secrets;

/// The field in which each record states the version of its format.
const FORMAT_FIELD: &str = "loom";
const FORMAT: u64 = 1;
const MAX_ID_BYTES: usize = 200;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Record {
    Memory(Box<Memory>),
    Patch(Box<Patch>),
    Purged(Tombstone),
    Session(SessionEvent),
    Checkpoint(Box<Checkpoint>),
    Evidence(Evidence),
    Run(Box<Run>),
    Closure(FindingClosure),
    Subscription(Subscription),
}

#[derive(
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RecordKind {
    Memory,
    Patch,
    Purged,
    Session,
    Checkpoint,
    Evidence,
    Run,
    Closure,
    Subscription,
}

/// What remains of a purged record. It has that record's id, and replaces any copy of the record
/// that is met later.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tombstone {
    pub id: String,
    /// The handle of a purged memory, which is never given to another.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub handle: String,
}

impl Tombstone {
    pub fn without_handle(id: &str) -> Self {
        Self { id: id.to_owned(), handle: String::new() }
    }
}

impl RecordKind {
    /// What the id of such a record may start with. A tombstone has the id of another kind.
    fn id_prefixes(self) -> &'static [&'static str] {
        match self {
            Self::Memory => &["mem_"],
            Self::Patch => &["patch_"],
            Self::Purged => &["mem_", "evidence_", "checkpoint_", "run_"],
            Self::Session => &["event_"],
            Self::Checkpoint => &["checkpoint_"],
            Self::Evidence => &["evidence_"],
            Self::Run => &["run_"],
            Self::Closure => &["closure_"],
            Self::Subscription => &["subscription_"],
        }
    }
}

impl Record {
    pub fn id(&self) -> &str {
        match self {
            Self::Memory(memory) => &memory.id,
            Self::Patch(patch) => &patch.id,
            Self::Purged(tombstone) => &tombstone.id,
            Self::Session(event) => &event.id,
            Self::Checkpoint(checkpoint) => &checkpoint.id,
            Self::Evidence(evidence) => &evidence.id,
            Self::Run(run) => &run.id,
            Self::Closure(closure) => &closure.id,
            Self::Subscription(subscription) => &subscription.id,
        }
    }

    pub fn kind(&self) -> RecordKind {
        match self {
            Self::Memory(_) => RecordKind::Memory,
            Self::Patch(_) => RecordKind::Patch,
            Self::Purged(_) => RecordKind::Purged,
            Self::Session(_) => RecordKind::Session,
            Self::Checkpoint(_) => RecordKind::Checkpoint,
            Self::Evidence(_) => RecordKind::Evidence,
            Self::Run(_) => RecordKind::Run,
            Self::Closure(_) => RecordKind::Closure,
            Self::Subscription(_) => RecordKind::Subscription,
        }
    }

    /// When it was written. A tombstone does not say.
    pub fn time(&self) -> Option<&str> {
        match self {
            Self::Memory(memory) => Some(&memory.at),
            Self::Patch(patch) => Some(&patch.at),
            Self::Purged(_) => None,
            Self::Session(event) => Some(&event.at),
            Self::Checkpoint(checkpoint) => Some(&checkpoint.at),
            Self::Evidence(evidence) => Some(&evidence.at),
            Self::Run(run) => Some(&run.at),
            Self::Closure(closure) => Some(&closure.at),
            Self::Subscription(subscription) => Some(&subscription.at),
        }
    }

    fn time_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Memory(memory) => Some(&mut memory.at),
            Self::Patch(patch) => Some(&mut patch.at),
            Self::Purged(_) => None,
            Self::Session(event) => Some(&mut event.at),
            Self::Checkpoint(checkpoint) => Some(&mut checkpoint.at),
            Self::Evidence(evidence) => Some(&mut evidence.at),
            Self::Run(run) => Some(&mut run.at),
            Self::Closure(closure) => Some(&mut closure.at),
            Self::Subscription(subscription) => Some(&mut subscription.at),
        }
    }

    /// How it arrived, unless it was written here.
    pub fn origin(&self) -> Option<RecordOrigin> {
        match self {
            Self::Memory(memory) => memory.origin,
            Self::Patch(patch) => patch.origin,
            Self::Checkpoint(checkpoint) => checkpoint.origin,
            Self::Evidence(evidence) => evidence.origin,
            Self::Run(run) => run.origin,
            Self::Purged(_) | Self::Session(_) | Self::Closure(_) | Self::Subscription(_) => None,
        }
    }

    /// Marks how a record arrived. Any origin that the record itself claims is overwritten.
    pub fn set_origin(&mut self, origin: RecordOrigin) {
        let field = match self {
            Self::Memory(memory) => &mut memory.origin,
            Self::Patch(patch) => &mut patch.origin,
            Self::Checkpoint(checkpoint) => &mut checkpoint.origin,
            Self::Evidence(evidence) => &mut evidence.origin,
            Self::Run(run) => &mut run.origin,
            Self::Purged(_) | Self::Session(_) | Self::Closure(_) | Self::Subscription(_) => return,
        };
        *field = Some(origin);
    }

    pub fn as_memory(&self) -> Option<&Memory> {
        match self {
            Self::Memory(memory) => Some(memory),
            _ => None,
        }
    }

    pub fn into_memory(self) -> Option<Memory> {
        match self {
            Self::Memory(memory) => Some(*memory),
            _ => None,
        }
    }

    /// Whether it is a memory that follows a file, and so belongs in no journal.
    pub fn is_followed(&self) -> bool {
        matches!(self, Self::Memory(memory) if is_followed_id(&memory.id))
    }

    pub fn is_tombstone(&self) -> bool {
        matches!(self, Self::Purged(_))
    }

    /// Whether it is a tombstone or a `forget` patch.
    pub fn is_erasure(&self) -> bool {
        match self {
            Self::Patch(patch) => patch.operation == Operation::Forget,
            other => other.is_tombstone(),
        }
    }

    /// The record as it is stored, with the version of the format first.
    pub fn to_json(&self) -> Value {
        let mut json = Map::from_iter([(FORMAT_FIELD.to_owned(), FORMAT.into())]);
        if let Ok(Value::Object(fields)) = serde_json::to_value(self) {
            json.extend(fields);
        }
        json.into()
    }

    /// Whether some JSON claims to be a record, in this format or in any other.
    pub fn has_format_field(json: &Value) -> bool {
        json.get(FORMAT_FIELD).is_some()
    }

    pub fn parse(text: &str) -> Result<Self> {
        Self::from_json(serde_json::from_str(text).map_err(invalid)?)
    }

    pub fn from_json(json: Value) -> Result<Self> {
        match json[FORMAT_FIELD].as_u64() {
            Some(FORMAT) => serde_json::from_value::<Self>(json).map_err(invalid)?.checked(),
            Some(format) if format > FORMAT => {
                let problem = format!("it is from a newer loom (format {format})");
                Err(invalid(problem).with_hint("upgrade loom"))
            }
            _ => Err(invalid("it is not a record in loom's format")),
        }
    }

    /// The record with its times in their normal form. It is an error if it breaks a rule.
    pub fn checked(mut self) -> Result<Self> {
        match &mut self {
            Self::Memory(memory) => memory.check()?,
            Self::Patch(patch) => patch.check()?,
            Self::Evidence(evidence) if evidence.text.len() > MAX_EVIDENCE_BYTES => {
                let problem = format!("evidence may have at most {} MiB", MAX_EVIDENCE_BYTES >> 20);
                return Err(invalid(problem).with_hint("store only the part that matters"));
            }
            _ => {}
        }
        if let Some(at) = self.time_mut() {
            *at = time(at)?;
        }
        let prefixes = self.kind().id_prefixes();
        let has_prefix = prefixes.iter().any(|prefix| self.id().starts_with(prefix));
        if !has_prefix || self.id().len() > MAX_ID_BYTES {
            let prefixes = prefixes.join(" or ");
            return Err(invalid(format!(
                "its id must start with {prefixes}, and have at most {MAX_ID_BYTES} bytes"
            )));
        }
        Ok(self)
    }

    /// Takes the credentials out of every field, and says whether there were any.
    pub fn redact(&mut self) -> bool {
        let mut json = self.to_json();
        let had_credentials = redact_strings(&mut json) > 0;
        if had_credentials {
            // Only strings have changed, and no name of a variant looks like a credential.
            if let Ok(redacted) = serde_json::from_value(json) {
                *self = redacted;
            }
        }
        had_credentials
    }

    /// What is left of the record once the records that `is_purged` accepts are gone.
    pub fn scrubbed(self, is_purged: impl Fn(&str) -> bool) -> Self {
        match self {
            // A patch's reason may quote the memories that it names.
            Self::Patch(patch) if patch.memory_ids().any(|id| is_purged(id)) => {
                let source = Source::named("purge");
                Patch { reason: String::new(), anchors: Vec::new(), source, ..*patch }.into()
            }
            Self::Purged(_) => self,
            _ if !is_purged(self.id()) => self,
            Self::Memory(memory) => {
                Self::Purged(Tombstone { id: memory.id, handle: memory.handle })
            }
            _ => Self::Purged(Tombstone::without_handle(self.id())),
        }
    }
}

/// Redacts every string in `json`, and returns how many have changed.
fn redact_strings(json: &mut Value) -> usize {
    match json {
        Value::String(text) => match secrets::redact(text) {
            Cow::Owned(redacted) if redacted != *text => {
                *text = redacted;
                1
            }
            _ => 0,
        },
        Value::Array(items) => items.iter_mut().map(redact_strings).sum(),
        Value::Object(fields) => fields.values_mut().map(redact_strings).sum(),
        _ => 0,
    }
}

impl From<Memory> for Record {
    fn from(memory: Memory) -> Self {
        Self::Memory(Box::new(memory))
    }
}

impl From<Patch> for Record {
    fn from(patch: Patch) -> Self {
        Self::Patch(Box::new(patch))
    }
}

impl From<Checkpoint> for Record {
    fn from(checkpoint: Checkpoint) -> Self {
        Self::Checkpoint(Box::new(checkpoint))
    }
}
