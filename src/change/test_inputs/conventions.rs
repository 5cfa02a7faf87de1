//! The data files that a tool loads without a string that names them: snapshots, Rails' fixtures
//! and Go's embedded files.

use itertools::Itertools;

use super::sources::{self, Among, IndexedFile, LoadingLine};
use crate::error::Result;
use crate::index::{Certainty, Index};
use crate::store::{named_params, query};
use crate::text::body::Lines;
use crate::text::globs::PathGlob;
use crate::text::paths::{
    below, child, extension_of, file_name, folder_of, folders_above, stem_of,
};
use crate::text::pattern::{Pattern, pattern};

/// The folders in which a test's recordings lie beside it, under its file's name.
const SNAPSHOT_FOLDERS: [&str; 3] = ["__snapshots__", "snapshots", "cassettes"];
/// Playwright adds this to the name of a test's file to name the folder of its snapshots.
const SNAPSHOT_FOLDER_ENDING: &str = "-snapshots";

/// Each of `paths` with each line that loads it.
pub fn loaders<'p>(index: Index, paths: &[&'p str]) -> Result<Vec<(&'p str, LoadingLine)>> {
    let mut loads = embedding_lines(index, paths)?;
    for &path in paths {
        if let Some(test_file) = owner_of_snapshot(index, path)? {
            loads.push((path, test_file.top_level()));
        }
        loads.extend(users_of_rails_fixture(index, path)?.into_iter().map(|line| (path, line)));
    }
    Ok(loads)
}

fn owner_of_snapshot(index: Index, path: &str) -> Result<Option<IndexedFile>> {
    for owner in possible_owners(index, path) {
        if let Some(file) = sources::file_at(index, &owner)?.filter(IndexedFile::is_program) {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

/// The paths of the test files that may have recorded a file.
fn possible_owners(index: Index, path: &str) -> Vec<String> {
    static INSTA_SOURCE: Pattern = pattern!(r"(?m)^source: (.+\.rs)\s*$");
    let mut owners = Vec::new();
    for folder in folders_above(path) {
        owners.extend(folder.strip_suffix(SNAPSHOT_FOLDER_ENDING).map(str::to_owned));
        if !SNAPSHOT_FOLDERS.contains(&file_name(folder)) {
            continue;
        }
        let test_folder = folder_of(folder);
        let entry = below(path, folder).and_then(|rest| rest.split('/').next()).unwrap_or(path);
        // Jest and Vitest add an extension to the name, and pytest's plugins replace it.
        owners.push(child(test_folder, stem_of(entry)));
        owners.push(child(test_folder, &format!("{}.py", stem_of(entry))));
        if extension_of(path) == "snap"
            && let Some(text) = index.repo.text_of(path)
            && let Some(source) = INSTA_SOURCE.captures(&text)
        {
            owners.push(child(test_folder, file_name(&source[1])));
        }
    }
    owners
}

/// Rails puts every fixture in the database for every test, and makes a method for each file.
fn users_of_rails_fixture(index: Index, path: &str) -> Result<Vec<LoadingLine>> {
    let Some((folder, rest)) = path.rsplit_once("/fixtures/") else { return Ok(Vec::new()) };
    let Some(name) = rest.strip_suffix(".yml") else { return Ok(Vec::new()) };
    if !matches!(file_name(folder), "test" | "spec") || name.starts_with("files/") {
        return Ok(Vec::new());
    }
    let parameters = named_params! {":folder": folder, ":accessor": name.replace('/', "_")};
    index.store.rows(query!("test_inputs/rails_fixture_users"), parameters)
}

/// The variables whose `//go:embed` covers any of `paths`.
fn embedding_lines<'p>(index: Index, paths: &[&'p str]) -> Result<Vec<(&'p str, LoadingLine)>> {
    static DIRECTIVE: Pattern = pattern!(r"(?m)^[ \t]*//go:embed[ \t]+(.+)$");
    static CODE: Pattern = pattern!(r"(?m)^[ \t]*[^/\s]");
    let mut loads = Vec::new();
    for source in sources::with_words(index, &["go:embed"], Among::AllCode)? {
        let lines = Lines::new(&source.text);
        for directive in DIRECTIVE.captures_iter(&source.text) {
            let Some(variable) = CODE.find_at(&source.text, directive.get_match().end()) else {
                continue;
            };
            let written = shlex::split(directive[1].trim_end()).unwrap_or_default();
            let written =
                written.iter().map(|glob| glob.trim_matches('`').trim_start_matches("all:"));
            let globs = written.filter_map(PathGlob::new).collect_vec();
            for &path in paths {
                if let Some(rest) = below(path, folder_of(&source.file.path))
                    && globs.iter().any(|glob| glob.covers(rest))
                {
                    let line = lines.line_at(variable.start());
                    loads.push((path, source.loading_line(line, Certainty::Certain)));
                }
            }
        }
    }
    Ok(loads)
}
