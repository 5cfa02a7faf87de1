//! Noticing that a commit has just been made.

use crate::repo::git_folders::git_folder;
use crate::repo::repository::Repo;
use crate::repo::stamp::FileTime;

impl Repo {
    /// The parent of HEAD, if HEAD was committed after `time`. A merge, or a move to a commit that
    /// was there already, does not count.
    pub fn parent_of_commit_since(&self, time: FileTime) -> Option<String> {
        let git_folder = self.root.ancestors().find_map(git_folder)?;
        if FileTime::of_last_change(&git_folder.join("logs/HEAD"))? <= time {
            return None;
        }
        let arguments = ["log", "--walk-reflogs", "-1", "--format=%P%n%gs", "HEAD", "--"];
        let entry = self.root_checkout().git(&arguments).ok()?;
        let (parents, action) = entry.split_once('\n')?;
        let has_one_parent = !parents.is_empty() && !parents.contains(' ');
        if has_one_parent && action.starts_with("commit") { Some(parents.to_owned()) } else { None }
    }

    pub fn is_head(&self, commit: &str) -> bool {
        self.root_checkout().head().is_ok_and(|head| head == commit)
    }
}
