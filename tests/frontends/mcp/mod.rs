//! The MCP server, through its real standard input and output.

mod arguments;
mod client;
mod process;
mod roots;
mod tools;

pub use client::Client;
