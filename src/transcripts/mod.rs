//! Reading what the user asked for, and what the agent still meant to do, from a host's transcript.
//!
//! No host promises the format of its transcript, so whatever is not understood is passed over.
//! The text that comes out is redacted, and is for showing only: it must never be stored.
//!
//! | Module | Job |
//! |---|---|
//! | `requests`, `todos` | Telling the user's words from the host's, and following a to-do list |
//! | `records` | What one line of each host's transcript says |
//! | `copilot_todos` | The one to-do list that is kept beside its transcript |
//! | `scan` | Finding those lines at a bounded cost |
//! | `conversation` | Putting them together |

mod conversation;
mod copilot_todos;
mod records;
mod requests;
mod scan;
mod todos;

pub use conversation::{Conversation, read};
pub use requests::shorten;
pub use scan::Bookmarks;
