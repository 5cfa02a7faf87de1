//! The dependencies that are installed beside a repository: finding them, and reading what they
//! declare. Nothing here runs a program or fetches anything.
//!
//! An [`Ecosystem`](ecosystem::Ecosystem) knows where one package manager puts things. It looks
//! only through a [`Disk`](disk::Disk), which records each answer, so that the index can tell when
//! one has changed. [`Libraries`] serves the files that are found to the resolver.

// Looking at the disk, and remembering what was seen.
mod disk;
mod observations;
mod paths;

// Where each package manager puts things.
mod cargo;
mod composer;
mod ecosystem;
mod go;
mod npm;
mod python;

// From a library's file to a unit.
mod cache;
mod installed;
mod units;

pub use ecosystem::InstalledPackage;
pub use installed::{Environment, Libraries, dialect_of_ecosystem, settings_fingerprint};
pub use observations::{Freshness, Observations};
