//! References that the graph cannot have: the lines of templates, settings, strings and unresolved
//! code that name a definition, a file or a key.
//!
//! A word alone proves little, so each occurrence is weighed. What stands around it may show that
//! it means the subject, or something else. Where it shows neither, the word counts only if it is
//! rare and nothing else in the repository has that name.
//!
//! `scanning` finds the occurrences, each kind of `Subject` turns them into `Evidence`, and
//! `references` decides how much evidence is enough.

mod definition;
mod evidence;
mod key;
mod key_files;
mod module_names;
mod named_file;
mod object_keys;
mod occurrence;
mod of_symbols;
mod references;
mod rivals;
mod scanned_file;
mod scanning;
mod scope;
mod subject;
mod weighing;
mod written_path;

pub use definition::Definition;
pub use key::Key;
pub use key_files::keys_in;
pub use named_file::{FilesByStem, NamedFile};
pub use object_keys::{KeyPath, ObjectKey, object_keys};
pub use occurrence::is_distinctive;
pub use of_symbols::{NamingFile, files_that_name};
pub use references::find;
pub use scanning::search_pattern;
pub use scope::{AfterChange, ReplacedFiles, SearchScope, UnindexedText};
pub use subject::Subject;
