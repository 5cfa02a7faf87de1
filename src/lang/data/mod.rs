//! Data files: settings, translations and the like, which are read for their keys.
//!
//! Each format is parsed into a [`Document`], and one lowering serves them all.

mod document;
mod format;
mod gettext;
mod json;
mod lines;
mod locator;
mod lowering;
mod resources;
mod toml;
mod yaml;

pub use document::{Document, Node};
pub use format::DataFormat;
pub use lowering::DATA;
