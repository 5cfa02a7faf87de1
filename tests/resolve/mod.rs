//! Resolving names, calls and modules.

mod builds;
mod carets;
mod debug;
mod identities;
mod modules;
mod python_parsers;
