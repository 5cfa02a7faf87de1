//! What differs between two revisions, what that breaks, and how risky it is.
//!
//! Git only lists the files and hands over their content. Lines are compared here, after decoding,
//! so it makes no difference how a file is encoded or whether git tracks it.

mod compare;
pub mod coverage;
pub mod dependencies;
mod dismissals;
mod files;
pub mod findings;
pub mod history;
pub mod lines;
pub mod mentions;
pub mod observations;
pub mod packet;
mod pieces;
pub mod rename;
pub mod review;
pub mod risk;
mod runners;
pub mod similar;
mod subset;
pub mod surface;
mod symbols;
mod test_inputs;
pub mod test_selection;
pub mod text_refs;
pub mod trace;
mod unread;
pub mod unused;
pub mod verify;

pub use compare::{Change, compare};
