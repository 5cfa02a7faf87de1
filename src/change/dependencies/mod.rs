//! A repository's dependencies: what is declared, what is installed, what code uses of each, and
//! how a change alters them.

mod changes;
mod declared;
mod import_names;
mod installed;
mod other_uses;
pub mod report;
mod undeclared;
mod uses;

pub use changes::{DependencyChanges, Upgrade};
pub use declared::{Declarations, Dependency};
pub use import_names::ImportNames;
pub use installed::Installations;
pub use undeclared::is_declared_elsewhere;
pub use uses::{LibraryUse, LibraryUses};
