//! The working tree: its root, its settings, its listing and its text.
//!
//! The repository may be a stranger's. Nothing in it can make loom run a program, follow a
//! link out of the root, or write outside `.loom/`. Only `loom rename --write` changes its files.
//!
//! The modules are declared in layers, and each uses only its own layer and those before it. The
//! later ones add methods to [`Repo`], which the earlier ones never call.

// Files and folders, without a repository.
mod content;
mod environment;
mod git_folders;
mod layout;
pub mod root;
mod settings;
mod stamp;
mod writing;

// The repository, and what may be read of it.
mod gate;
mod ignores;
mod repository;

// What git says about it.
mod git;

// What is built on those.
mod database;
mod journals;
mod listing;
mod notices;
mod patch;
mod provenance;
mod rule_files;

pub use content::{BINARY, Content, read_setting_file};
pub use environment::Environment;
pub use gate::{FileContent, MINIFIED};
pub use git::{
    AbsentFile, BlobReader, Blobs, Checkouts, Difference, LineCounts, Range, RangeSpec, Revision,
    VersionLocation, diff,
};
pub use ignores::Filter;
pub use layout::SETTINGS_FILE;
pub use listing::{Entry, FolderListing, IndexedTree, relist};
pub use notices::UNATTENDED;
pub use patch::{EditedFile, Replacement};
pub use provenance::was_in_use_at;
pub use repository::Repo;
pub use settings::{SettingDescription, Settings};
pub use stamp::{Clock, FileTime, Stamper, UNTRUSTED};
pub use writing::{create_private_folder, replace_file, write_privately};
