//! Resolving names, calls and modules.

mod builds;
mod carets;
mod columns;
mod debug;
mod identities;
mod modules;
mod python_parsers;
