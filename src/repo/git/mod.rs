//! Asking the user's git about the checkouts under the root, without letting it run anything.

mod blobs;
mod checkout;
mod checkouts;
mod config;
pub mod diff;
mod diff_command;
mod difference;
mod differences;
mod filters;
mod history;
mod reflog;
mod revisions;
mod survey;
mod tracked;
mod tree_comparison;

pub use blobs::{BlobId, BlobReader, Blobs};
pub use checkout::git_command;
pub use checkouts::{AbsentFile, Checkouts};
pub use difference::{Difference, LINK_MODE, SUBMODULE_MODE, VersionLocation};
pub use history::LineCounts;
pub use revisions::{Range, RangeSpec, Revision};
pub use survey::{CheckoutState, Survey};
