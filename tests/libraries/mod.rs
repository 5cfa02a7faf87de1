//! Finding and reading the installed libraries.

mod cargo;
mod composer;
mod freshness;
mod go_modules;
mod node_modules;
mod python_environments;
mod sample;
