//! The MCP server, the hooks and chat.

mod agent;
mod ask;
mod hooks;
pub mod mcp;
mod remembering;
mod replies;
mod standing_rules;
mod usage;
