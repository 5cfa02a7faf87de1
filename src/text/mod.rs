//! Plain text: decoding it, its words, its size in tokens, its secrets, and its similarity to other
//! text. Nothing here parses a programming language or opens a file.

pub mod body;
mod close_names;
pub mod dates;
mod decoding;
mod display;
pub mod globs;
pub mod paths;
pub mod pattern;
mod positions;
pub mod requests;
pub mod secrets;
pub mod terms;
pub mod tokens;
pub mod unspaced;
pub mod words;

pub use close_names::closest_name;
pub use decoding::{decode, is_binary};
pub use display::{
    MAX_QUOTED_BYTES, clip, collapse_whitespace, counted, hex, list_first, longest_backticks,
    markdown_code, markdown_text, printable, shell_word,
};
pub use positions::{ColumnShifts, whole_words};
