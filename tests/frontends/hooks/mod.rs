//! Hooks, with each host's own payloads.

mod checkouts;
mod edits;
mod events;
mod payloads;
mod session;
