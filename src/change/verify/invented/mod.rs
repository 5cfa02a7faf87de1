//! Names and arguments that the installed libraries do not have.
//!
//! The resolver finds the names that a module or a class does not declare. What remains is to rule
//! out that something else adds the name, and that another version is meant to be installed.

mod additions;
mod finding;
mod versions;

pub use finding::InventedNames;
