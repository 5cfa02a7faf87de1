//! Chat and embedding models, through Ollama's API or OpenAI's.
//!
//! Only the user's own settings can name a server, never a repository's.

mod chat;
mod embedding;
mod messages;
mod model;
mod state;
mod thinking;
mod turn;

pub use chat::ChatRequest;
pub use messages::{Message, Role, ToolCall, ToolDefinition};
pub use model::Model;
pub use state::{ServerState, server_states};
pub use thinking::Progress;
pub use turn::{Ending, TokenCounts, Turn};
