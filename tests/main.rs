//! One binary for all the tests that run loom, so that it is linked once. They are grouped as the
//! source is.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking too")]

mod support;

mod change;
mod commands;
mod context;
mod docs;
mod frontends;
mod hosts;
mod index;
mod lang;
mod libraries;
mod link;
mod memory;
mod promises;
mod repo;
mod resolve;
mod store;
