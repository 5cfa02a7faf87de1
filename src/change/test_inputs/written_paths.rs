//! The strings in code that name a data file, or else its folder.
//!
//! No call is looked at, so `open`, `File.read` and a project's own helper count alike. A string is
//! certain only if it leads from its file's folder, or from one above that, to the data file.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::sources::{self, Among, LoadingLine, Source, ends_with_parts, without_anchor};
use crate::error::Result;
use crate::index::{Certainty, Index};
use crate::lang::is_test;
use crate::text::paths::{file_name, folders_above, is_within, join, stem_of};

/// How many of the folders above a file may stand for it.
const MAX_FOLDERS: usize = 2;

type PathsByName<'p> = FxHashMap<&'p str, Vec<&'p str>>;

/// Each of `paths` with each line that names it.
pub fn naming_files<'p>(index: Index, paths: &[&'p str]) -> Result<Vec<(&'p str, LoadingLine)>> {
    let by_name = group_by(paths.iter().map(|&path| (file_name(path), path)));
    // Tests ask for their own data without an extension, as in Django's `fixtures = ["users"]`.
    let samples = paths.iter().filter(|path| is_test(path) || path.contains("fixtures/"));
    let by_stem = group_by(samples.map(|&path| (stem_of(path), path)));
    let words = by_name.keys().chain(by_stem.keys()).copied().collect_vec();

    let mut loads = Vec::new();
    for source in sources::with_words(index, &words, Among::AllCode)? {
        for literal in source.literals() {
            for written in literal.words().chain([literal.text]).unique() {
                for &path in by_name.get(file_name(written)).into_iter().flatten() {
                    if let Some(certainty) = certainty_of_path(index, &source, written, path) {
                        loads.push((path, source.loading_line(literal.line, certainty)));
                    }
                }
            }
            for &path in by_stem.get(file_name(literal.text)).into_iter().flatten() {
                let without_extension = path.rsplit_once('.').map_or(path, |(start, _)| start);
                if source.file.is_test
                    && ends_with_parts(without_extension, without_anchor(literal.text))
                {
                    loads.push((path, source.loading_line(literal.line, Certainty::Possible)));
                }
            }
        }
    }
    Ok(loads)
}

/// How sure it is that `written` means the file at `path`, or `None` if it does not.
fn certainty_of_path(
    index: Index,
    source: &Source,
    written: &str,
    path: &str,
) -> Option<Certainty> {
    if source.file.path == path || !ends_with_parts(path, without_anchor(written)) {
        return None;
    }
    // A path with a slash at its start follows a computed folder.
    for folder in folders_above(&source.file.path) {
        let Some(meant) = join(folder, written) else { break };
        if meant == path {
            return Some(Certainty::Certain);
        }
        let is_explicit = written.contains('/');
        if is_explicit && index.repo.root.join(meant).is_file() {
            return None;
        }
    }
    Some(Certainty::Possible)
}

/// Each of `paths` with each line that names its folder, and so may list or compute its name.
pub fn naming_folders<'p>(index: Index, paths: &[&'p str]) -> Result<Vec<(&'p str, LoadingLine)>> {
    let mut paths_by_folder = PathsByName::default();
    for &path in paths {
        for folder in folders_above(path).take(MAX_FOLDERS).filter(|folder| !folder.is_empty()) {
            paths_by_folder.entry(folder).or_default().push(path);
        }
    }
    let words = paths_by_folder.keys().map(|folder| file_name(folder)).collect_vec();

    let mut loads = Vec::new();
    for source in sources::with_words(index, &words, Among::AllCode)? {
        for literal in source.literals() {
            let Some(written) = written_folder(literal.text) else { continue };
            // Outside tests, one word is too often something else, unless the folder is at hand.
            let is_telling = source.file.is_test || literal.text.contains('/');
            let num_bases = if is_telling { usize::MAX } else { 1 };
            for base in folders_above(&source.file.path).take(num_bases) {
                if let Some(folder) = join(base, written)
                    && !is_within(&source.file.path, &folder)
                    && let Some(paths) = paths_by_folder.get(folder.as_str())
                {
                    let line = source.loading_line(literal.line, Certainty::Possible);
                    loads.extend(paths.iter().map(|&path| (path, line.clone())));
                }
            }
        }
    }
    Ok(loads)
}

/// The folder in `cases`, `cases/*.json` or `{ROOT}/cases/{name}.json`.
fn written_folder(text: &str) -> Option<&str> {
    let is_computed = |part: &str| part.contains(['*', '{', '%', '$']);
    let rest = match text.split_once('/') {
        Some((first, rest)) if first.is_empty() || is_computed(first) => rest,
        _ => text,
    };
    let known_bytes: usize =
        rest.split_inclusive('/').take_while(|part| !is_computed(part)).map(str::len).sum();
    let folder = rest[..known_bytes].trim_end_matches('/');
    if folder.is_empty() { None } else { Some(folder) }
}

fn group_by<'p>(pairs: impl Iterator<Item = (&'p str, &'p str)>) -> PathsByName<'p> {
    let mut groups = PathsByName::default();
    for (name, path) in pairs.filter(|(name, _)| !name.is_empty()) {
        groups.entry(name).or_default().push(path);
    }
    groups
}
