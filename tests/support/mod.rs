//! What the tests share: throw-away projects, the help as data, and a scripted server.

pub mod carets;
pub mod dump;
pub mod help;
mod output;
pub mod project;
pub mod server;
mod sources;
