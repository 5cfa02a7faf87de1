//! Templates and web pages.
//!
//! A template has the dialect of the programs that render it, since its variables hold their
//! objects. Each variable is a member of `Expr::Context`. Tags, filters and functions mean what a
//! framework says, so they become directives, which only the rules of frameworks see.
//!
//! A reader finds the code in its text and tells a `Template` about each piece. `markup` then reads
//! the HTML between the pieces, in the same way for every language.

mod detection;
mod django;
mod erb;
mod go;
mod languages;
mod markup;
mod template;
mod tokens;

pub use detection::{language_of_path, language_of_text};
pub use languages::{LANGUAGES, template_names};
