//! What nothing reaches from the entry points: files, definitions, and names such as templates'.
//!
//! A row is certain only if no chain of links leads to it, so whatever could be a use becomes a
//! link, with a strength. `structure` adds those that follow from the shape of the code, and
//! `scanning` reads each file for the rest: its `resolved` uses, its other `words`, and its
//! `strings`. `graph` follows the links, and `verdicts` makes the rows.

mod code;
mod conventions;
mod doubt;
mod graph;
mod names;
mod paths;
mod projects;
mod resolved;
mod rows;
mod scanning;
mod source;
mod strings;
mod structure;
mod targets;
mod verdicts;
mod words;

use itertools::Itertools;

use super::unread::{self, UnreadFile};
use crate::error::Result;
use crate::index::{Certainty, Index};
use crate::text::paths::is_within;
use code::Code;
use graph::Graph;
pub use rows::{Category, Definition, Standing, Unused};
use structure::Structure;
use verdicts::Verdicts;

/// What to look at.
pub struct Scope<'a> {
    /// A file or a folder. Without one, it is the whole repository.
    pub path: Option<&'a str>,
    /// Whether a library's public API is looked at too. Usually it is an entry point.
    pub includes_exported: bool,
}

/// The rows in a scope, of every standing, with the certain ones first.
pub fn find(index: Index, scope: &Scope) -> Result<Vec<Unused>> {
    let code = Code::load(index)?;
    let projects = projects::of_files(index.repo, &code);
    let names = names::unlinked(index)?;
    let mut graph = Graph::default();
    Structure::load(index, &code, &projects, !scope.includes_exported)?.add_to(&mut graph);
    scanning::add_links(index, &code, &names, &mut graph)?;

    let verdicts = Verdicts::of(&code, &graph);
    let mut rows = verdicts.code_rows();
    rows.extend(verdicts.needless_exports());
    rows.extend(names.iter().filter_map(|name| verdicts.name_row(name)));
    rows.retain(|row| scope.path.is_none_or(|path| is_within(&row.definition.path, path)));
    doubt_certain_rows(&mut rows, &unread::files(index)?);
    rows.sort_by(|left, right| left.sort_key().cmp(&right.sort_key()));
    Ok(rows)
}

/// Makes each certain row only possible if some code in its language was not read.
fn doubt_certain_rows(rows: &mut [Unused], unread_files: &[UnreadFile]) {
    let examples = unread_files.iter().unique_by(|file| file.dialect);
    for UnreadFile { path, dialect, reason } in examples {
        for row in rows.iter_mut().filter(|row| row.certainty == Certainty::Certain) {
            if unread::dialect_of(&row.definition.path) == Some(dialect) {
                row.certainty = Certainty::Possible;
                row.reason = Some(format!("{path} may use it, and was not read: {reason}"));
                row.mentioned_at = Some(format!("{path}:1"));
                row.delete_with.clear();
            }
        }
    }
}
