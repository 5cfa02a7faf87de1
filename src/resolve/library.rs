//! What the resolver knows of a file that belongs to an installed library.

/// Every library path starts with this, which no path of a repository does.
pub const LIBRARY_MARK: char = '\0';

pub fn is_library_path(path: &str) -> bool {
    path.starts_with(LIBRARY_MARK)
}

#[derive(Debug, Clone, PartialEq)]
pub struct Package {
    /// Where it comes from, such as `npm`.
    pub ecosystem: &'static str,
    /// The name by which code imports it.
    pub name: String,
    pub version: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Library {
    pub package: Package,
    /// How the file's module is imported, such as `httpx._client`.
    pub import_path: String,
    /// Whether all of the file was read, without a syntax error.
    pub is_whole: bool,
}
