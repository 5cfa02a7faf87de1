//! What was asked of the disk while libraries were read, and whether the answers still hold.
//!
//! Each question is about one file or folder, whose stamp vouches for the answer. If the stamp
//! differs, the question is asked again, and only another answer counts as a change. So a new
//! `__pycache__`, or a new file beside `.venv`, costs next to nothing.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{BuildHasher, Hash};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3DefaultBuilder;

use super::paths::to_system;
use crate::repo::{Clock, Content, Repo, UNTRUSTED};

/// A larger file of a library is not read.
const MAX_FILE_BYTES: u64 = 8 << 20;
/// A folder with more entries than this is taken to be empty.
const MAX_FOLDER_ENTRIES: usize = 100_000;
/// Asking up to this many questions again is cheaper than storing the new stamps.
const MAX_CHEAP_QUESTIONS: usize = 100;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Question {
    /// What a folder has under this name.
    Entry(String),
    /// The names in a folder that have this ending.
    Listing(String),
    /// The subfolders of a folder that hold something of this name. No stamp vouches for these.
    Holding(String),
    /// The bytes of a file.
    Content,
}

/// What a folder has under a name. A device or a pipe counts as absent.
#[derive(Hash)]
pub enum Entry {
    Absent,
    File,
    Folder,
    Link(PathBuf),
}

pub fn entry(folder: &Path, name: &str) -> Entry {
    let path = folder.join(name);
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_file() => Entry::File,
        Ok(metadata) if metadata.is_dir() => Entry::Folder,
        Ok(metadata) if metadata.is_symlink() => {
            fs::read_link(path).map_or(Entry::Absent, Entry::Link)
        }
        _ => Entry::Absent,
    }
}

pub fn listing(folder: &Path, ending: &str) -> Vec<String> {
    sorted_names(folder, |_, name| name.ends_with(ending))
}

pub fn holding(folder: &Path, name: &str) -> Vec<String> {
    sorted_names(folder, |entry, _| {
        let may_be_folder = entry.file_type().is_ok_and(|kind| !kind.is_file());
        may_be_folder && entry.path().join(name).exists()
    })
}

fn sorted_names(folder: &Path, is_wanted: impl Fn(&fs::DirEntry, &str) -> bool) -> Vec<String> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let mut names = Vec::new();
    for (count, entry) in entries.flatten().enumerate() {
        if count == MAX_FOLDER_ENTRIES {
            return Vec::new();
        }
        if let Ok(name) = entry.file_name().into_string()
            && is_wanted(&entry, &name)
        {
            names.push(name);
        }
    }
    names.sort_unstable();
    names
}

/// `None` for a file that is too large or cannot be read.
pub fn content(file: &Path) -> Option<Content> {
    // Opening a pipe would wait for a writer.
    if !file.is_file() {
        return None;
    }
    Content::of_file(file, MAX_FILE_BYTES).ok()
}

/// The hash by which an answer is stored.
pub fn digest(answer: impl Hash) -> u64 {
    Xxh3DefaultBuilder.hash_one(answer)
}

impl Question {
    fn answer_now(&self, path: &Path) -> u64 {
        match self {
            Self::Entry(name) => digest(entry(path, name)),
            Self::Listing(ending) => digest(listing(path, ending)),
            Self::Holding(name) => digest(holding(path, name)),
            Self::Content => digest(content(path).as_ref().map(Content::digest)),
        }
    }
}

/// The questions about one file or folder.
#[derive(Serialize, Deserialize)]
struct Observed {
    /// It was taken before any of the questions was asked.
    stamp: i64,
    answers: BTreeMap<Question, u64>,
}

/// Everything that one ecosystem has asked of the disk.
#[derive(Serialize, Deserialize)]
pub struct Observations {
    /// A hash of the folders where the searches began.
    starting_points: u64,
    /// The keys are library paths without links.
    by_path: BTreeMap<String, Observed>,
}

/// How some observations compare with the disk.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Freshness {
    Current,
    /// The answers hold, but finding that out was costly, so the new stamps are worth storing.
    Restamped,
    Changed,
}

impl Observations {
    pub(super) fn new(repo: &Repo) -> Self {
        Self { starting_points: starting_points(repo), by_path: BTreeMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.by_path.is_empty()
    }

    /// Call this before asking about `path`, so that a later change gives another stamp.
    pub(super) fn stamp(&mut self, path: &str, clock: Clock) {
        if !self.by_path.contains_key(path) {
            let stamp = clock.stamp_of(&to_system(path)).unwrap_or(UNTRUSTED);
            self.by_path.insert(path.to_owned(), Observed { stamp, answers: BTreeMap::new() });
        }
    }

    /// Of two answers the first is kept, so that a change in between shows at the next check.
    pub(super) fn record(&mut self, path: &str, question: Question, answer: u64) {
        if let Some(observed) = self.by_path.get_mut(path) {
            observed.answers.entry(question).or_insert(answer);
        }
    }

    /// Adds what a later update has asked.
    pub fn merge(&mut self, later: Self) {
        for (path, Observed { stamp, answers }) in later.by_path {
            let observed =
                self.by_path.entry(path).or_insert(Observed { stamp, answers: BTreeMap::new() });
            if observed.stamp != stamp {
                observed.stamp = UNTRUSTED;
            }
            for (question, answer) in answers {
                observed.answers.entry(question).or_insert(answer);
            }
        }
    }

    /// Compares the answers with the disk, on the current thread pool, and renews the stamps.
    pub fn check(&mut self, repo: &Repo, clock: Clock) -> Freshness {
        if self.starting_points != starting_points(repo) {
            return Freshness::Changed;
        }
        let each = self.by_path.par_iter_mut().map(|(path, observed)| observed.check(path, clock));
        each.max().unwrap_or(Freshness::Current)
    }
}

impl Observed {
    fn check(&mut self, path: &str, clock: Clock) -> Freshness {
        let path = to_system(path);
        let stamp = clock.stamp_of(&path).unwrap_or(UNTRUSTED);
        let is_vouched_for = stamp != UNTRUSTED && stamp == self.stamp;
        for (question, &answer) in &self.answers {
            let needs_asking = !is_vouched_for || matches!(question, Question::Holding(_));
            if needs_asking && question.answer_now(&path) != answer {
                return Freshness::Changed;
            }
        }
        self.stamp = stamp;
        if is_vouched_for || stamp == UNTRUSTED {
            return Freshness::Current;
        }
        let was_costly = self.answers.len() > MAX_CHEAP_QUESTIONS
            || self.answers.contains_key(&Question::Content);
        if was_costly { Freshness::Restamped } else { Freshness::Current }
    }
}

fn starting_points(repo: &Repo) -> u64 {
    digest((&repo.root, repo.home_folder()))
}
