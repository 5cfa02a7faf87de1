//! Finding and reading the installed libraries.

mod cargo;
mod freshness;
mod node_modules;
mod python_environments;
mod sample;
