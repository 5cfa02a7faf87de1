//! The ledger's records, as the journals, an export and `.loom/memory/` all hold them.
//!
//! The names and the order of the fields are part of the stored format. An optional field is left
//! out of the JSON while it is unset.

mod any_record;
mod fields;
mod findings;
mod memory;
mod patch;
pub mod provenance;
mod subscription;
mod work;

pub use any_record::{Record, RecordKind, Tombstone};
pub use fields::{derived_id, format_time, invalid, new_id, now, time};
pub use findings::{Finding, FindingClosure, Run};
pub use memory::{Anchor, Memory, REJECTED, Scope, Source, Span};
pub use patch::Patch;
pub use provenance::RecordOrigin;
pub use subscription::{FOLLOWED_ID_PREFIX, Subscription, is_followed_id};
pub use work::{Checkpoint, Evidence, MAX_EVIDENCE_BYTES, SessionEvent};
