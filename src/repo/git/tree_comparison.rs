//! Listing the files in which two revisions of one checkout differ.
//!
//! Of a commit, only trees are read here, so a partial clone can answer.

use super::blobs::BlobId;
use super::checkout::{Checkout, MAX_PATH_ARGUMENTS};
use super::config::GitConfig;
use super::difference::{
    Difference, DifferenceSet, RAW_OPTIONS, VersionLocation, parse_raw_entries,
};
use super::revisions::Revision;
use super::tracked::TrackedFiles;
use crate::error::Result;
use crate::text::paths::child;

impl Checkout<'_> {
    /// The files that `git diff` lists.
    pub(super) fn compare(
        &self,
        config: &GitConfig,
        base: &Revision,
        head: &Revision,
    ) -> Result<DifferenceSet> {
        let trees = [self.tree_of(base)?, self.tree_of(head)?];
        let mut arguments = vec!["--no-renames"];
        arguments.extend(RAW_OPTIONS);
        arguments.extend(trees.iter().flatten().map(String::as_str));
        if *head == Revision::Staged {
            arguments.push("--cached");
        }
        arguments.push("--");
        let output = match head {
            Revision::WorkingTree => self.diff_of_contents(config, &arguments)?,
            _ => self.diff(config, &arguments)?,
        };
        let listing = String::from_utf8_lossy(&output);

        let mut differences = DifferenceSet::default();
        for mut difference in parse_raw_entries(&self.folder, &mut listing.split('\0').peekable()) {
            if *head == Revision::WorkingTree
                && matches!(difference.new, Some(VersionLocation::Blob(_)))
            {
                difference.new = Some(VersionLocation::OnDisk);
            }
            // A file in conflict is listed twice.
            differences.by_path.entry(difference.path.clone()).or_insert(difference);
        }
        Ok(differences)
    }

    /// Git's name for the tree of a revision. The index and the working tree have none.
    fn tree_of(&self, revision: &Revision) -> Result<Option<String>> {
        Ok(match revision {
            Revision::Commit(commit) => Some(commit.clone()),
            Revision::Nothing => Some(self.empty_tree()?),
            _ => None,
        })
    }

    /// Compares `base` with the working tree, including the files that `git diff` does not look
    /// at. Each of `listed_paths` counts as added if git neither tracks nor ignores it.
    pub(super) fn compare_with_disk(
        &self,
        base: &Revision,
        listed_paths: Vec<&str>,
    ) -> Result<DifferenceSet> {
        let compare_tracked = || -> Result<_> {
            let config = self.config()?;
            let differences = self.compare(&config, base, &Revision::WorkingTree)?;
            Ok((config, differences))
        };
        let find_untracked = || -> Result<_> {
            let tracked = self.tracked()?;
            let untracked = self.untracked(&tracked.paths(), listed_paths)?;
            Ok((tracked, untracked))
        };
        let (comparison, listing) = rayon::join(compare_tracked, find_untracked);
        let (config, mut differences) = comparison?;
        let (tracked, untracked) = listing?;

        if config.has_filters() {
            self.drop_untouched(&mut differences);
        }
        for path in untracked {
            let path = child(&self.folder, path);
            differences.merge(Difference::new(path, None, Some(VersionLocation::OnDisk)));
        }
        self.add_unwatched(&config, &tracked, &mut differences);
        Ok(differences)
    }

    /// Drops the files that only seem edited because their filters did not run.
    fn drop_untouched(&self, differences: &mut DifferenceSet) {
        let edited_paths: Vec<&str> = differences
            .by_path
            .values()
            .filter(|difference| difference.new == Some(VersionLocation::OnDisk))
            .map(|difference| difference.path.as_str())
            .collect();
        for file in self.untouched(&edited_paths) {
            let staged = Some(self.stored_blob(&file.blob_hash));
            let difference = differences.by_path.get(&file.path);
            if difference.is_some_and(|difference| difference.old == staged) {
                differences.by_path.remove(&file.path);
            }
        }
    }

    /// Compares the files that are marked assume-unchanged or skip-worktree with the disk.
    fn add_unwatched(
        &self,
        config: &GitConfig,
        tracked: &TrackedFiles,
        differences: &mut DifferenceSet,
    ) {
        // Where git listed no difference, the base has the staged blob.
        let from_staged = |path: &str, hash: &str, new: Option<VersionLocation>| {
            Difference::new(child(&self.folder, path), Some(self.stored_blob(hash)), new)
        };
        let mut regular_files = Vec::new();
        for file in &tracked.files {
            let Some(unwatched) = &file.unwatched else { continue };
            let staged_hash = unwatched.blob_hash.as_str();
            match self.path().join(&file.path).symlink_metadata() {
                Ok(metadata) if metadata.is_file() => {
                    regular_files.push((file.path.as_str(), staged_hash));
                }
                Ok(metadata) if metadata.is_symlink() => {
                    differences.merge(from_staged(
                        &file.path,
                        staged_hash,
                        Some(VersionLocation::Link),
                    ));
                }
                // A file that a sparse checkout keeps off the disk has not been removed.
                Err(_) if unwatched.is_skip_worktree && config.is_sparse() => {
                    let path = child(&self.folder, &file.path);
                    if let Some(difference) = differences.by_path.get_mut(&path) {
                        difference.new = Some(self.stored_blob(staged_hash));
                    }
                }
                _ => differences.merge(from_staged(&file.path, staged_hash, None)),
            }
        }
        for batch in regular_files.chunks(MAX_PATH_ARGUMENTS) {
            let mut arguments = vec!["hash-object", "--no-filters", "--"];
            arguments.extend(batch.iter().map(|(path, _)| *path));
            // If git cannot read one file, they all count as edited, and their texts decide.
            let output = self.git(&arguments).unwrap_or_default();
            let mut hashes_on_disk = output.lines();
            for &(path, staged_hash) in batch {
                if hashes_on_disk.next() != Some(staged_hash) {
                    differences.merge(from_staged(
                        path,
                        staged_hash,
                        Some(VersionLocation::OnDisk),
                    ));
                }
            }
        }
    }

    fn stored_blob(&self, hash: &str) -> VersionLocation {
        VersionLocation::Blob(BlobId { checkout: self.folder.clone(), hash: hash.to_owned() })
    }
}
