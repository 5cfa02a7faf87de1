//! What a question can be about, apart from the repository's own files and definitions.
//!
//! Such a subject has no row in `symbol`, so it reaches a query as a list of its uses. A new kind
//! of subject is found here, and every query that takes such a list then answers for it.

mod installed;
mod library;
mod lookup;
mod subject;

pub use installed::{Declaration, Installation};
pub use lookup::{Found, Subject, find};
pub use subject::{OutsideSubject, Use, UseKind};
