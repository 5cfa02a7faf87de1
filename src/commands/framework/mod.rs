//! What all commands share: how one is defined, how its arguments are checked, and how its result
//! becomes JSON and text.

mod answer;
mod args;
mod command;
mod page;
mod parameters;
mod schema;
mod text;

pub use answer::{Answer, IntoAnswer, Output, Status, TextKind, WithNotices};
pub use args::{InputFile, MemoryTypeName, OutputFile, SessionId};
pub use command::{Command, Effect, HistoryNeed};
pub use page::{CertaintyCounts, Page, Paging, Row, write_rows};
pub use parameters::{Arguments, MAX_COUNT, Parameter, ParameterType, Presence, Signature};
pub use schema::{command_line_only, positional, signature_of};
pub use text::Text;
