//! The ledger of what was decided and learnt, and its ties to the code.
//!
//! A record never changes, except to lose its text in a purge. So merging two ledgers is a union,
//! and one mechanism serves worktrees, the user's own memories, a team's folder and imports. What
//! is true now is computed by the views in `schema/memory_views.sql`.
//!
//! The modules form layers, each of which uses only those above it:
//!
//! | Modules | Job |
//! |---|---|
//! | `vocabulary`, `record`, `handles` | What is stored |
//! | `ledger`, `journal`, `published` | Where it is stored, and looking it up |
//! | `search_index`, `tables`, `anchors` | Spreading it into the database |
//! | `sources` | The memories that follow the repository's own files |
//! | `purge`, `replay`, `write` | Keeping the database and the files equal |
//! | The rest | What the commands and the hooks do |

pub mod about;
pub mod anchors;
pub mod checkpoints;
pub mod corrections;
pub mod details;
pub mod doctor;
pub mod evidence;
pub mod formats;
mod handles;
mod journal;
mod ledger;
pub mod mining;
pub mod notes;
pub mod patching;
mod published;
mod purge;
pub mod record;
mod replay;
pub mod report;
pub mod resume;
pub mod search;
mod search_index;
pub mod sessions;
pub mod sharing;
pub mod sources;
pub mod summary;
mod tables;
pub mod vocabulary;
mod write;

pub use anchors::RenamedSymbol;
pub use ledger::{JournalScope, Ledger};
pub use summary::MemorySummary;
pub use write::WriteMode;
