//! The commands that are query files.

mod check;
mod possible_uses;
mod queries;
