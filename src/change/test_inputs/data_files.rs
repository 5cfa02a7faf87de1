//! The code that loads a data file: by an import, by a path in a string, or by convention.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::node::Start;
use super::sources::{self, LoadingLine};
use super::{conventions, setup_files, written_paths};
use crate::change::compare::Change;
use crate::error::Result;
use crate::index::Index;
use crate::lang::{FileClass, classify, is_test};
use crate::store::{Json, named_params, query};
use crate::text::counted;

const MAX_NAMED_FILES: usize = 3;
/// In these folders even a program is data, which tests read as text.
const SAMPLE_FOLDERS: [&str; 3] = ["fixtures", "__fixtures__", "testdata"];

#[derive(Default)]
pub struct Loaders {
    pub starts: Vec<Start>,
    /// A sentence on the files that nothing is known to load, if there are any.
    pub doubt: Option<String>,
    /// A sentence for the case that the starts lead to no test, since a path may also be computed.
    pub doubt_without_tests: Option<String>,
}

#[derive(Deserialize)]
struct Importer {
    path: String,
    file_id: i64,
    line: u32,
    is_doubtful: bool,
}

/// The code that loads the data files that a change touches.
pub fn loaders_of_change(index: Index, change: &Change) -> Result<Loaders> {
    let versions = change.files.iter().flat_map(|file| file.versions());
    loaders(index, &versions.map(|version| version.path.as_str()).collect_vec())
}

/// The code that loads the data files at or under a path.
pub fn loaders_within(index: Index, path: &str) -> Result<Loaders> {
    let files = sources::files_within(index, path)?;
    let paths = files.iter().map(|file| file.path.as_str()).collect_vec();
    let mut loaders = loaders(index, &paths)?;
    // Whoever asks about a folder of code does not mean the other files that lie in it.
    if paths.iter().any(|path| is_program(path)) {
        loaders.doubt = None;
        loaders.doubt_without_tests = None;
    }
    Ok(loaders)
}

fn loaders(index: Index, paths: &[&str]) -> Result<Loaders> {
    let paths = paths.iter().copied().filter(|path| may_be_data(path)).unique().collect_vec();
    if paths.is_empty() {
        return Ok(Loaders::default());
    }
    let mut loads: Vec<(&str, LoadingLine)> = written_paths::naming_files(index, &paths)?;
    loads.extend(conventions::loaders(index, &paths)?);
    let parameters = named_params! {":paths": Json(&paths)};
    let importers: Vec<Importer> = index.store.rows(query!("test_inputs/importers"), parameters)?;
    let linked: Vec<String> = index.store.rows(query!("test_inputs/linked_files"), parameters)?;
    for Importer { path, file_id, line, is_doubtful } in &importers {
        // The search follows the names that are imported from a program.
        if !is_program(path) {
            let line = LoadingLine { file_id: *file_id, line: *line, is_doubtful: *is_doubtful };
            loads.push((path, line));
        }
    }

    let setup_files = setup_files::all(index)?;
    let mut loaded: FxHashSet<&str> = loads.iter().map(|&(path, _)| path).collect();
    loaded.extend(linked.iter().map(String::as_str));
    loaded.extend(setup_files.iter().map(|file| file.path.as_str()));
    let mut others = paths.clone();
    others.retain(|path| !loaded.contains(path) && !is_document(path));
    let through_folders = written_paths::naming_folders(index, &others)?;
    loaded.extend(through_folders.iter().map(|&(path, _)| path));
    others.retain(|path| !loaded.contains(path) && !is_program(path));

    loads.extend(through_folders);
    let mut named = loads.iter().map(|&(path, _)| path).unique().collect_vec();
    named.retain(|path| !is_document(path));
    let lines = loads.into_iter().map(|(_, line)| line).collect_vec();
    Ok(Loaders {
        starts: sources::holders(index, &lines)?,
        doubt: list_of(&others).map(|paths| format!("no code is known to load {paths}")),
        doubt_without_tests: list_of(&named)
            .map(|paths| format!("a test may load {paths} by a path that is computed")),
    })
}

fn list_of(paths: &[&str]) -> Option<String> {
    if paths.is_empty() {
        return None;
    }
    let mut list = paths.iter().take(MAX_NAMED_FILES).join(", ");
    if paths.len() > MAX_NAMED_FILES {
        list += &format!(" or {}", counted(paths.len() - MAX_NAMED_FILES, "more file"));
    }
    Some(list)
}

fn may_be_data(path: &str) -> bool {
    !is_program(path) || path.split('/').any(|folder| SAMPLE_FOLDERS.contains(&folder))
}

pub fn is_program(path: &str) -> bool {
    matches!(classify(path), FileClass::Source(language) if sources::is_code(language))
}

/// A document is only read by people, unless code names it.
fn is_document(path: &str) -> bool {
    !is_test(path) && matches!(classify(path), FileClass::Source(language) if language.is_prose())
}
