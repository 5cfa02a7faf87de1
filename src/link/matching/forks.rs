//! The ways in which a pattern matches at one place, each with its own captures.

use super::captured::{Bindings, Captured};
use crate::frameworks::NamePattern;

/// How many matches one pattern or one `each` may give at one place.
pub const MAX_FORKS: usize = 1000;

/// The captures of each way in which a pattern matches. It is empty if there is no match.
pub type Forks<'a> = Vec<Bindings<'a>>;

/// Continues each fork with `step`.
pub fn continue_each<'a>(
    forks: Forks<'a>,
    step: impl FnMut(Bindings<'a>) -> Forks<'a>,
) -> Forks<'a> {
    forks.into_iter().flat_map(step).take(MAX_FORKS).collect()
}

/// Adds the captures of the first of `names` that the pattern matches.
pub fn match_name<'a>(
    pattern: &NamePattern,
    names: &[impl AsRef<str>],
    mut bindings: Bindings<'a>,
) -> Option<Bindings<'a>> {
    for (capture, text) in names.iter().find_map(|name| pattern.captures(name.as_ref()))? {
        bindings.capture(capture, Some(Captured::text(text)));
    }
    Some(bindings)
}
