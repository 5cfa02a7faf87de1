//! One binary for all the tests that run loom, so that it is linked once.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking too")]

mod project;

mod anchors;
mod bad_input;
mod carets;
mod docs;
mod interchange;
mod journal;
mod listing;
mod memory;
mod queries;
mod random_edits;
mod resume;
mod settings;
mod sharing;
mod store;
mod updates;
mod user_sql;
