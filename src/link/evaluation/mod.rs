//! Works out what the expressions that rules capture are worth, without running anything.
//!
//! A capture is an [`Operand`], which is evaluated only as far as an effect needs. Everything
//! builds on one step, in `origins`: from a use to its variable, from a variable to its value, from
//! a call to what the function returns. What cannot be worked out stays as a hole.
//!
//! Other files are read only through an `Inquiry`, which records each read. Their lines are never
//! read, so moving code in one file makes no other stale.

mod additions;
mod calls;
mod chains;
mod data;
mod datum;
mod evaluator;
mod http_handlers;
mod members;
mod operand;
mod origins;
mod passing;
mod paths;
mod statements;
mod symbols;
mod text_functions;

pub use datum::{Datum, Part, Text};
pub use evaluator::{Evaluator, Needs};
pub use http_handlers::Innermost;
pub use operand::{Call, FrameId, Operand};
