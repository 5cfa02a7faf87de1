//! loom's entries in a host's JSON settings, which may have comments.

mod document;
mod hooks;
mod server;

pub use hooks::{HookEntry, add_hooks, are_hooks_customised, remove_hooks};
pub use server::{add_server, is_server_customised, remove_server};
