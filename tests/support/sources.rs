//! Reading loom's own files, such as its fixtures.

use std::fs;
use std::path::{Path, PathBuf};

/// The full path of a file in loom's source tree.
pub fn source_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The entries of a folder, sorted.
pub fn listing(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The path and the text of each file in a fixture. A file starts at a line `--- path`, and the
/// text before the first such line is a description.
pub fn sections(fixture: &str) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for section in fixture.split("\n--- ").skip(1) {
        let (path, text) = section.split_once('\n').unwrap_or((section, ""));
        files.push((path.trim().to_owned(), text.to_owned()));
    }
    files
}

/// The content of each block that is fenced as `language`.
pub fn fenced_blocks<'p>(page: &'p str, language: &str) -> Vec<&'p str> {
    let opening = format!("```{language}\n");
    let mut blocks = Vec::new();
    for (start, _) in page.match_indices(&opening) {
        // A block that holds a fence has a longer fence itself.
        let closing = if page[..start].ends_with('`') { "````" } else { "```" };
        let (block, _) = page[start + opening.len()..].split_once(closing).unwrap();
        blocks.push(block);
    }
    blocks
}
