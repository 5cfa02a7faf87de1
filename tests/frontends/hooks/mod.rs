//! Hooks, with each host's own payloads.

mod events;
