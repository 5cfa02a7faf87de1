//! The files in git's index.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::checkout::{Checkout, MAX_PATH_ARGUMENTS};
use crate::error::Result;

const LIST_TRACKED: [&str; 4] = ["ls-files", "-z", "-v", "--stage"];
const LIST_UNTRACKED: [&str; 6] =
    ["--literal-pathspecs", "ls-files", "--others", "--exclude-standard", "-z", "--"];
/// How the mode of a regular file starts, whether or not it is executable.
const REGULAR_MODE_PREFIX: &str = "100";

/// The files that git tracks in one checkout.
#[derive(Default)]
pub struct TrackedFiles {
    /// They are sorted by path.
    pub files: Vec<TrackedFile>,
}

pub struct TrackedFile {
    pub path: String,
    /// This is set if git has been told not to look at the file on disk.
    pub unwatched: Option<UnwatchedFile>,
}

/// A regular file that is marked assume-unchanged or skip-worktree.
pub struct UnwatchedFile {
    pub blob_hash: String,
    pub is_skip_worktree: bool,
}

impl Checkout<'_> {
    pub(super) fn tracked(&self) -> Result<TrackedFiles> {
        Ok(TrackedFiles::parse(&self.git(&LIST_TRACKED)?))
    }

    /// The same, but never from the temporary index that `git commit` shows to its hooks.
    pub(super) fn tracked_outside_hooks(&self) -> Result<TrackedFiles> {
        let mut command = self.command();
        command.env_remove("GIT_INDEX_FILE");
        Ok(TrackedFiles::parse(&self.run_for_text(command, &LIST_TRACKED, b"")?))
    }

    /// Those of `paths` that git neither tracks nor ignores.
    pub(super) fn untracked<'p>(
        &self,
        tracked_paths: &FxHashSet<&str>,
        mut paths: Vec<&'p str>,
    ) -> Result<Vec<&'p str>> {
        paths.retain(|path| !tracked_paths.contains(path));
        if paths.is_empty() {
            return Ok(paths);
        }
        let mut arguments = LIST_UNTRACKED.to_vec();
        // Naming the paths spares git its own walk of the whole tree.
        if paths.len() <= MAX_PATH_ARGUMENTS {
            arguments.extend(&paths);
        }
        let listing = self.git(&arguments)?;
        let untracked: FxHashSet<&str> = listing.split('\0').collect();
        paths.retain(|path| untracked.contains(path));
        Ok(paths)
    }
}

impl TrackedFiles {
    pub(super) fn paths(&self) -> FxHashSet<&str> {
        self.files.iter().map(|file| file.path.as_str()).collect()
    }

    fn parse(listing: &str) -> Self {
        Self { files: listing.split('\0').filter_map(TrackedFile::parse).collect() }
    }

    /// The first tracked path that does not sort before `path`.
    fn first_from(&self, path: &str) -> Option<&str> {
        let index = self.files.partition_point(|file| file.path.as_str() < path);
        self.files.get(index).map(|file| file.path.as_str())
    }

    /// Whether `path` is a tracked file or a submodule.
    pub fn contains(&self, path: &str) -> bool {
        self.first_from(path) == Some(path)
    }

    pub fn has_files_under(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        self.first_from(&prefix).is_some_and(|path| path.starts_with(&prefix))
    }

    /// A hash that changes when a path comes or goes, and not when a file's content does.
    pub fn hash_of_paths(&self) -> u64 {
        self.files.iter().fold(0, |hash, file| xxh3_64_with_seed(file.path.as_bytes(), hash))
    }
}

impl TrackedFile {
    /// Reads an entry, which is `TAG MODE BLOB STAGE`, a tab, and the path. The tag is `S` for
    /// skip-worktree, and is in lower case for assume-unchanged.
    fn parse(entry: &str) -> Option<Self> {
        let (fields, path) = entry.split_once('\t')?;
        let mut fields = fields.split(' ');
        let tag = fields.next()?;
        let mode = fields.next()?;
        let mut unwatched = None;
        if mode.starts_with(REGULAR_MODE_PREFIX) && matches!(tag, "h" | "s" | "S") {
            let blob_hash = fields.next()?.to_owned();
            let is_skip_worktree = matches!(tag, "s" | "S");
            unwatched = Some(UnwatchedFile { blob_hash, is_skip_worktree });
        }
        Some(Self { path: path.to_owned(), unwatched })
    }
}
