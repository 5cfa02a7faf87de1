//! Globs over the paths of a repository: `*` and `?` stay within a name, `**` crosses folders, and
//! `{a,b}` lists alternatives.

use globset::{GlobBuilder, GlobSet};

use super::paths::folders_above;

const MAX_GLOB_BYTES: usize = 1000;

/// Whether `text` has a wildcard. Square brackets alone make no glob, because web frameworks put
/// them in the names of files, as in `app/[id]/page.tsx`.
pub fn is_glob(text: &str) -> bool {
    let has_alternatives = text.split_once('{').is_some_and(|(_, rest)| rest.contains(','));
    text.contains(['*', '?']) || has_alternatives
}

/// A compiled glob.
pub struct PathGlob(GlobSet);

impl PathGlob {
    /// Returns `None` if the glob is malformed or too long.
    pub fn new(glob: &str) -> Option<Self> {
        if glob.len() > MAX_GLOB_BYTES {
            return None;
        }
        let build = |glob: &str| GlobBuilder::new(glob).literal_separator(true).build().ok();
        // `[id]/*.tsx` means the brackets themselves and `[0-9]*.sql` a class, so both are tried.
        let with_literal_brackets = build(&glob.replace('[', "[[]"))?;
        let mut readings = vec![with_literal_brackets];
        if glob.contains('[') {
            readings.extend(build(glob));
        }
        GlobSet::new(readings).ok().map(Self)
    }

    /// Whether the glob matches `path`, or a folder that holds it.
    pub fn covers(&self, path: &str) -> bool {
        let mut candidates = std::iter::once(path).chain(folders_above(path));
        candidates.any(|candidate| !candidate.is_empty() && self.0.is_match(candidate))
    }
}
