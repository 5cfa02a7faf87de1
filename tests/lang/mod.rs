//! Detecting and reading each language.

mod components;
mod detection;
#[cfg(feature = "language-pack")]
mod language_pack;
mod outlines;
mod patterns;
mod templates;
mod unlisted_members;
mod written_values;
