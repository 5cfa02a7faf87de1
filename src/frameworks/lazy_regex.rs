//! The regular expressions in filters. Compiling one takes longer than reading a whole rule file,
//! and most are never used, so each waits until it is.

use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

use super::scanner::{SyntaxResult, quoted};

const MAX_COMPILED_BYTES: usize = 1 << 18;

#[derive(Debug, Clone)]
pub struct LazyRegex {
    source: String,
    /// It is `None` if the source is faulty.
    compiled: OnceLock<Option<Regex>>,
}

impl LazyRegex {
    pub fn new(source: &str) -> Self {
        Self { source: source.to_owned(), compiled: OnceLock::new() }
    }

    pub fn compiled(&self) -> SyntaxResult<&Regex> {
        let compile =
            || RegexBuilder::new(&self.source).size_limit(MAX_COMPILED_BYTES).build().ok();
        self.compiled.get_or_init(compile).as_ref().ok_or_else(|| {
            format!("{} is not a regular expression, or is too large", quoted(&self.source))
        })
    }

    /// The first group of the first match, or the whole match if the expression has no group.
    pub fn first_match(&self, text: &str) -> Option<String> {
        let groups = self.compiled().ok()?.captures(text)?;
        let found = groups.iter().skip(1).flatten().next().or(groups.get(0))?;
        Some(found.as_str().to_owned())
    }
}
