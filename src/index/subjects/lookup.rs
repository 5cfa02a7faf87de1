//! Deciding whether a user's text names something of the repository, or something outside it.

use super::library;
use super::subject::OutsideSubject;
use crate::error::{Error, Kind, Result};
use crate::index::handle::Index;
use crate::index::lookup::PathOrSymbol;

/// A text that starts with this never names anything of the repository.
const LIBRARY_PREFIX: &str = "library:";

pub enum Subject {
    InRepository(PathOrSymbol),
    Outside(Box<OutsideSubject>),
}

pub struct Found {
    pub subject: Subject,
    /// What else the text could have meant, and what an answer about it cannot show.
    pub notices: Vec<String>,
}

/// What `input` names. `find_in_repository` looks for it in the repository, whose own names win.
pub fn find(
    index: Index,
    input: &str,
    find_in_repository: impl FnOnce(Index, &str) -> Result<PathOrSymbol>,
) -> Result<Found> {
    if let Some(path) = input.strip_prefix(LIBRARY_PREFIX) {
        return find_outside(index, path)?.ok_or_else(|| {
            Error::new(Kind::NotFound, format!("no library that is used here has `{path}`"))
                .with_hint("write its import path, such as os.path.join, or its package")
        });
    }
    let target = match find_in_repository(index, input) {
        Ok(target) => target,
        Err(error) if error.is(Kind::NotFound) => {
            return find_outside(index, input)?.ok_or(error);
        }
        Err(error) if error.is(Kind::Ambiguous) && library::is_used(index, input)? => {
            return find_outside(index, input)?.ok_or(error);
        }
        Err(error) => return Err(error),
    };
    let mut notices = Vec::new();
    if library::is_used(index, input)? {
        if is_loose_match(&target, input)
            && let Some(found) = find_outside(index, input)?
        {
            return Ok(found);
        }
        notices.push(format!(
            "`{input}` is taken for the repository's own; write `{LIBRARY_PREFIX}{input}` for the \
             library's"
        ));
    }
    Ok(Found { subject: Subject::InRepository(target), notices })
}

fn find_outside(index: Index, input: &str) -> Result<Option<Found>> {
    let Some(mut subject) = library::find(index, input)? else { return Ok(None) };
    let notices = std::mem::take(&mut subject.caveats);
    Ok(Some(Found { subject: Subject::Outside(Box::new(subject)), notices }))
}

/// Whether the repository has `input` only as the end of a path, as a heading or a key, or as
/// words of a path and a name. A library's exact name is likelier to be meant than that.
fn is_loose_match(target: &PathOrSymbol, input: &str) -> bool {
    match target {
        PathOrSymbol::Path(path) => path != input,
        PathOrSymbol::Definitions(definitions) => {
            let dotted_name = input.replace("::", ".");
            definitions.iter().all(|definition| {
                !definition.is_code() || !definition.qualified_name.ends_with(&dotted_name)
            })
        }
    }
}
