//! Matches the rules of frameworks against one file, while its resolver is still at hand.
//!
//! `candidates` picks the places whose names some rule mentions, without asking the resolver. For
//! each, `rules` finds the first rule of every framework that fits, and `effects` turns what that
//! captured into `Matches`. Each file here adds methods to the one `Matcher`.

// The data.
mod arguments;
mod by_line;
mod candidate;
mod captured;
mod forks;
mod keys;
mod pass;
mod rails_callbacks;
mod search;
mod surroundings;

// The steps. `file` starts them.
mod arity;
mod callbacks;
mod candidates;
mod decorators;
mod definitions;
mod effects;
mod field_paths;
mod fields;
mod file;
mod giving;
mod handlers;
mod inherited;
mod lookup;
mod matcher;
mod nesting;
mod open_sites;
mod patterns;
mod python_views;
mod receiving;
mod records;
mod rules;
mod targets;
mod trials;
mod value_patterns;
mod views;
mod wrappers;

pub use file::{explain_file, match_file};
