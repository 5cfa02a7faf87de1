//! The requests with which code asks its bundler for files by a pattern.

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::globs::Glob;
use super::sources::file_at;
use crate::lang::modules::{Files, ModuleLocation};
use crate::text::paths::{below, child, folder_of, join};

/// An import's text starts with this if it holds a `FilePattern`. No module's name does.
const MARKER: &str = "?files=";
const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '('];

#[derive(Serialize, Deserialize)]
pub enum FilePattern {
    /// The patterns of `import.meta.glob`. One that starts with `!` takes files away.
    Globs(Vec<String>),
    /// The arguments of `require.context`.
    Context { folder: String, is_recursive: bool, regex: Option<String> },
    /// The path in `new URL("./logo.svg", import.meta.url)`, which need not name a file.
    Url(String),
}

impl FilePattern {
    /// The text under which the pattern is kept among a file's imports.
    pub fn to_specifier(&self) -> String {
        format!("{MARKER}{}", serde_json::json!(self))
    }

    pub fn from_specifier(specifier: &str) -> Option<Self> {
        serde_json::from_str(specifier.strip_prefix(MARKER)?).ok()
    }

    /// The files that match, other than `from`, which holds the pattern. `find_folder` gives the
    /// path of a folder that is written as an import would be.
    pub fn matches(
        &self,
        from: &str,
        files: &mut dyn Files,
        find_folder: impl Fn(&str) -> Option<String>,
    ) -> Vec<String> {
        let mut paths = match self {
            Self::Globs(patterns) => matches_of_globs(patterns, files, find_folder),
            Self::Context { folder, is_recursive, regex } => {
                match find_folder(&child(folder, "")) {
                    Some(folder) => {
                        matches_of_context(&folder, *is_recursive, regex.as_deref(), files)
                    }
                    None => Vec::new(),
                }
            }
            Self::Url(path) => {
                let file = join(folder_of(from), path).and_then(|path| file_at(&path, files));
                file.iter().flat_map(ModuleLocation::files).cloned().collect()
            }
        };
        paths.retain(|path| path != from);
        paths.sort();
        paths.dedup();
        paths
    }
}

/// A glob, split into the folder that holds all its matches and a pattern for the rest.
struct GlobInFolder {
    folder: String,
    rest: Glob,
    /// Whether the pattern spells out a name that starts with a dot, which no wildcard matches.
    names_hidden_file: bool,
}

impl GlobInFolder {
    fn new(pattern: &str, find_folder: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let literal = &pattern[..pattern.find(WILDCARDS).unwrap_or(pattern.len())];
        let (written_folder, rest) = pattern.split_at(literal.rfind('/').map_or(0, |end| end + 1));
        let folder = if rest.starts_with("**") && written_folder.is_empty() {
            String::new()
        } else {
            find_folder(written_folder)?
        };
        // `*.(ts|js)` and `*.@(ts|js)` mean the same as `*.{ts,js}`.
        let with_braces = rest.replace("@(", "(").replace('(', "{").replace(')', "}");
        let rest_glob = Glob::new(with_braces.replace('|', ","));
        Some(Self { folder, rest: rest_glob, names_hidden_file: has_hidden_part(rest) })
    }

    fn matches(&self, path: &str) -> bool {
        below(path, &self.folder).is_some_and(|rest| {
            self.rest.matches(rest) && (self.names_hidden_file || !has_hidden_part(rest))
        })
    }
}

fn has_hidden_part(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.'))
}

fn matches_of_globs(
    patterns: &[String],
    files: &mut dyn Files,
    find_folder: impl Fn(&str) -> Option<String>,
) -> Vec<String> {
    let mut included = Vec::new();
    let mut excluded = Vec::new();
    for pattern in patterns {
        match pattern.strip_prefix('!') {
            Some(negated) => excluded.extend(GlobInFolder::new(negated, &find_folder)),
            None => included.extend(GlobInFolder::new(pattern, &find_folder)),
        }
    }
    let mut paths = Vec::new();
    for glob in &included {
        for path in files.under(&glob.folder) {
            if glob.matches(path) && !excluded.iter().any(|other| other.matches(path)) {
                paths.push(path.to_owned());
            }
        }
    }
    paths
}

fn matches_of_context(
    folder: &str,
    is_recursive: bool,
    regex: Option<&str>,
    files: &mut dyn Files,
) -> Vec<String> {
    // A pattern that only JavaScript understands may match any file.
    let regex = regex.and_then(|regex| Regex::new(regex).ok());
    let is_match = |path: &&str| {
        let Some(rest) = below(path, folder) else { return false };
        let is_deep_enough = is_recursive || !rest.contains('/');
        let fits_regex = regex.as_ref().is_none_or(|regex| regex.is_match(&format!("./{rest}")));
        is_deep_enough && fits_regex && !has_hidden_part(rest)
    };
    files.under(folder).into_iter().filter(is_match).map(str::to_owned).collect()
}
