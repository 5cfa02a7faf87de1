//! The dependencies that manifests declare, and the versions that lock files choose for them.
//!
//! None of this decides where a module is, so a change to it makes no file stale.

mod cargo;
mod declared;
mod go;
mod json;
mod lock_files;
mod manager;
mod python;
mod readers;
mod requirement;
mod toml_tables;

pub use declared::{DeclaredDependency, DependencyList, DependencyRole};
pub use lock_files::{LockFile, LockedVersions};
pub use manager::PackageManager;
pub use python::read_requirements;
pub use readers::ManifestFormat;
pub use requirement::{Version, allows};
