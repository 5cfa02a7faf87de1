//! Finding and reading the installed libraries.

mod freshness;
mod python_environments;
mod sample;
