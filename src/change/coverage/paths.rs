//! Finding the files of the repository that a report's paths mean.
//!
//! A report may have been made in another folder or on another machine, and its paths may start at
//! a package or a module. So a path is matched by its ending.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::report::Report;
use crate::repo::Repo;
use crate::text::paths::{folder_of, join, shared_folders};

/// An ending that more files share than this says too little.
const MAX_FILES_WITH_ENDING: usize = 200;
/// Of a longer path only this many parts are looked at.
const MAX_ENDING_PARTS: usize = 40;
const MAX_SOURCE_FOLDERS: usize = 100;

/// The paths of the repository's files, by each of their endings.
pub struct KnownPaths<'p> {
    all: FxHashSet<&'p str>,
    by_ending: FxHashMap<&'p str, Vec<&'p str>>,
}

/// What must be replaced at the start of a report's path, and by what, to get the repository's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Relocation<'p> {
    from: &'p str,
    to: &'p str,
}

struct Candidate<'p> {
    path: &'p str,
    relocation: Relocation<'p>,
}

impl<'p> KnownPaths<'p> {
    pub fn new(paths: &'p [String]) -> Self {
        let all: FxHashSet<&str> = paths.iter().map(String::as_str).collect();
        let pairs = all.iter().flat_map(|&path| endings(path).map(move |ending| (ending, path)));
        Self { by_ending: pairs.into_group_map().into_iter().collect(), all }
    }

    /// The files whose paths end with these parts.
    pub fn ending_with(&self, ending: &str) -> &[&'p str] {
        self.by_ending.get(ending).map_or(&[], Vec::as_slice)
    }

    /// The repository's path for each of a report's that has one. `report_path` is where the
    /// report lies in the repository, and is empty if it lies elsewhere.
    pub fn match_report<'r>(
        &self,
        repo: &Repo,
        report: &'r Report,
        report_path: &str,
    ) -> BTreeMap<&'r str, String> {
        let spellings: Vec<String> =
            report.files.keys().map(|path| full_spelling(report, path)).collect();
        let candidates: Vec<_> = spellings.iter().map(|path| self.candidates(path)).collect();
        let votes = candidates.iter().flatten().counts_by(|candidate| candidate.relocation);
        let folders = spellings
            .iter()
            .flat_map(|path| endings(path).map(|ending| &path[..path.len() - ending.len()]));
        let files_below = folders.counts();

        let mut matches = BTreeMap::new();
        for (reported, candidates) in report.files.keys().zip(&candidates) {
            if let Some(path) = self.written_here(repo, report, reported, report_path) {
                matches.insert(reported.as_str(), path);
                continue;
            }
            // A folder is taken for one of ours only if most of its files are there. Otherwise any
            // project's `utils.py` would be.
            let plausible = candidates.iter().filter(|Candidate { relocation, .. }| {
                relocation.from.is_empty() || votes[relocation] * 2 > files_below[relocation.from]
            });
            let best = plausible.max_set_by_key(|Candidate { path, relocation }| {
                let nearness = shared_folders(path, report_path);
                (
                    votes[relocation],
                    Reverse(relocation.from.len()),
                    nearness,
                    relocation.to.is_empty(),
                )
            });
            if let [candidate] = best[..] {
                matches.insert(reported.as_str(), candidate.path.to_owned());
            }
        }
        matches
    }

    /// The file that a path means if it was written in this checkout.
    fn written_here(
        &self,
        repo: &Repo,
        report: &Report,
        reported: &str,
        report_path: &str,
    ) -> Option<String> {
        let mut paths = Vec::new();
        for folder in report.source_folders.iter().take(MAX_SOURCE_FOLDERS) {
            paths.push(Path::new(folder).join(reported));
        }
        paths.push(reported.into());
        let absolute = paths.iter().filter(|path| path.starts_with(&repo.root));
        let beside_report = join(folder_of(report_path), reported);
        let is_relative = !reported.starts_with('/') && report.source_folders.is_empty();
        let relative = beside_report.filter(|_| is_relative && report_path.contains('/'));
        let mut found = absolute.filter_map(|path| repo.relative(path)).chain(relative);
        found.find(|path| self.all.contains(path.as_str()))
    }

    /// The files that share an ending with a path, each with the longest ending that it shares.
    fn candidates<'c>(&'c self, reported: &'c str) -> Vec<Candidate<'c>> {
        let mut relocations = BTreeMap::new();
        for ending in endings(reported) {
            let paths = self.ending_with(ending);
            if paths.len() > MAX_FILES_WITH_ENDING {
                continue;
            }
            let from = &reported[..reported.len() - ending.len()];
            for &path in paths {
                let to = &path[..path.len() - ending.len()];
                relocations.insert(path, Relocation { from, to });
            }
        }
        relocations.into_iter().map(|(path, relocation)| Candidate { path, relocation }).collect()
    }
}

/// A path with the folder that it starts from, if the report names just one.
fn full_spelling(report: &Report, path: &str) -> String {
    let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
    match &report.source_folders[..] {
        [folder] if !is_absolute && !folder.is_empty() && folder != "." => {
            format!("{}/{path}", folder.trim_end_matches('/'))
        }
        _ => path.trim_start_matches("./").to_owned(),
    }
}

/// A path's endings of whole parts, the shortest first.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    let after_slashes = path.rmatch_indices('/').map(|(slash, _)| &path[slash + 1..]);
    after_slashes.chain([path]).take(MAX_ENDING_PARTS)
}
