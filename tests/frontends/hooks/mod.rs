//! Hooks, with each host's own payloads.

mod checkouts;
mod compaction;
mod edits;
mod events;
mod payloads;
mod session;
mod transcripts;
