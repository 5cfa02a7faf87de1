//! Keeping the index equal to the files on disk, and looking things up in it.
//!
//! An update parses the files that differ, compares what each now offers with what it did, and
//! resolves again only those files and the readers of what changed. A full build is the same
//! code with every file new, so the two cannot drift apart.
//!
//! To follow an update, read `refresh`, `sweep`, `update`, `parse_phase`, `resolve_phase`,
//! `invalidation` and `link_phase`, in that order.

mod attributes;
mod compile_commands;
mod data_files;
mod handle;
mod history;
pub mod inspect;
mod invalidation;
mod jobs;
mod library_state;
mod link_phase;
pub mod lookup;
mod matching;
mod named_manifests;
mod overlay;
pub mod overlay_links;
mod parse_phase;
mod progress;
mod reading;
mod recent;
mod refresh;
mod resolve_phase;
pub mod status;
pub mod subjects;
mod summary;
mod sweep;
pub mod symbols;
mod threads;
mod update;
mod update_context;
mod versions;
mod watch;
mod world;
mod world_tables;

pub use attributes::overrides_from;
pub use handle::{Certainty, Index};
pub use history::{RECENT_COMMITS, refresh_history};
pub use overlay::Overlay;
pub use progress::Progress;
pub use recent::has_changed_since;
pub use refresh::{Scope, is_built, refresh};
pub use summary::Summary;
pub use threads::with_deep_stack;
pub use versions::{FileVersion, VersionReader};
pub use watch::Watcher;
