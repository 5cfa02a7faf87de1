//! A model that reads the repository through loom's tools, and answers with citations.
//! It is given no tool that writes.

mod assistant;
mod citations;
mod conversation;
pub mod repl;
mod window;

pub use assistant::Event;
pub use conversation::Conversation;
