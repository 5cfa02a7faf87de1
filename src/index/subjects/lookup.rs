//! Deciding whether a user's text means code of the repository, a name, or something outside it.

use super::subject::OutsideSubject;
use super::{library, names};
use crate::error::{Error, Kind, Result};
use crate::index::handle::Index;
use crate::index::lookup::{self, Definition, PathOrSymbol};
use crate::index::symbols;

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
            if let Some(found) = find_name(index, input)? {
                return Ok(found);
            }
            return match find_outside(index, input)? {
                Some(found) => Ok(found),
                None => Err(with_close_names(index, input, error)?),
            };
        }
        Err(error) if error.is(Kind::Ambiguous) && is_name(index, input)? => {
            return find_name(index, input)?.ok_or(error);
        }
        Err(error) if error.is(Kind::Ambiguous) && library::is_used(index, input)? => {
            return find_outside(index, input)?.ok_or(error);
        }
        Err(error) => return Err(error),
    };
    let mut notices = Vec::new();
    if let Some(kind) = names::kinds_of_key(index, input)?.first() {
        if is_loose_match(&target, input)
            && let Some(found) = find_name(index, input)?
        {
            return Ok(found);
        }
        if !is_meant_by_name(index, &target, &format!("{kind}:{input}"))? {
            notices.push(format!(
                "`{input}` is taken for the code's own; write `{kind}:{input}` for the name"
            ));
        }
    }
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

/// Turns a failed search of the code into the declarations of the name that `input` means, if any.
pub fn or_declared_name(index: Index, input: &str, error: Error) -> Result<Vec<Definition>> {
    if !error.is(Kind::NotFound) {
        return Err(error);
    }
    let Some(name) = names::find(index, input)? else {
        return Err(with_close_names(index, input, error)?);
    };
    let ids: Vec<i64> = name.declarations(index)?.iter().map(|found| found.symbol_id).collect();
    if ids.is_empty() {
        let message = format!("`{input}` is used, but nothing in the repository declares it");
        return Err(Error::new(Kind::NotFound, message).with_hint("`loom query usages` takes it"));
    }
    Ok(symbols::by_ids(index, &ids)?.into_iter().filter_map(Definition::of_symbol).collect())
}

/// The one symbol that `input` means, or else every declaration of the one name that it means.
pub fn one_symbol_or_name(index: Index, input: &str) -> Result<Vec<Definition>> {
    match lookup::one_definition(index, input) {
        Ok(definition) => Ok(vec![definition]),
        Err(error) => or_declared_name(index, input, error),
    }
}

fn is_name(index: Index, input: &str) -> Result<bool> {
    Ok(!names::kinds_of_key(index, input)?.is_empty())
}

fn find_name(index: Index, input: &str) -> Result<Option<Found>> {
    let Some(name) = names::find(index, input)? else { return Ok(None) };
    let subject = Subject::Outside(Box::new(name.into_subject(index)?));
    Ok(Some(Found { subject, notices: Vec::new() }))
}

/// Whether a name is only another word for the target, as a setting is for its variable.
fn is_meant_by_name(index: Index, target: &PathOrSymbol, name: &str) -> Result<bool> {
    let Some(name) = names::find(index, name)? else { return Ok(false) };
    let declarations = name.declarations(index)?;
    Ok(declarations.iter().any(|declaration| match target {
        PathOrSymbol::Path(path) => declaration.path == *path,
        PathOrSymbol::Definitions(found) => found.iter().any(|it| it.id == declaration.symbol_id),
    }))
}

/// Adds to an error the names that the text may have been meant for.
fn with_close_names(index: Index, input: &str, error: Error) -> Result<Error> {
    let close_names = names::close_names(index, input)?;
    if close_names.is_empty() {
        return Ok(error);
    }
    let mut hint = format!("close names in the application: {}", lookup::short_list(&close_names));
    if let Some(earlier) = error.hint() {
        hint = format!("{earlier}; {hint}");
    }
    Ok(error.with_hint(hint))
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
