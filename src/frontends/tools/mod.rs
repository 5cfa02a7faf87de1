//! The commands as a few tools for an agent, over MCP or in a chat.

mod arguments;
mod call;
mod catalog;
mod confine;
mod mistakes;
mod names;
mod remembering;
mod router;
mod routes;

pub use call::{call, run_by_name};
pub use catalog::{PLAIN_WORDS, Tool, all};
pub use names::TEXT;
pub use router::arguments;
