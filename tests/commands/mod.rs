//! The commands that are query files.

mod check;
mod library_subjects;
pub mod names;
mod possible_uses;
mod queries;
