//! What a question can be about, apart from the repository's own files and definitions: a library's
//! symbol, a package, or a name such as a route.
//!
//! Such a subject may have no row in `symbol`, so it reaches a query as a list of its uses. A new
//! kind of subject is found here, and every query that takes such a list then answers for it.

mod installed;
mod library;
mod lookup;
pub mod names;
mod subject;

pub use installed::{Declaration, Installation};
pub use lookup::{Found, Subject, find, one_symbol_or_name, or_declared_name};
pub use subject::{NameDeclaration, OutsideSubject, Use, UseKind};
