//! Patches that `git apply` takes, and that hold no credential: of the uncommitted work, and of
//! edits that loom proposes. `apply` makes such edits itself.
//!
//! Git's own diff of a file serves wherever it can. It cannot where it is not UTF-8, or where it
//! quotes a credential of the old version, since a redacted line would no longer match. Such a file
//! gets a binary patch, with its readable diff in comments above it.

mod apply;
mod delta;
mod edited_file;
mod edits_patch;
mod file_patch;
mod raw_lines;
mod uncommitted;

pub use edited_file::{EditedFile, Replacement};
