//! Asking git about the commits and changes of the checkout that the root is in.

use itertools::Itertools;

use super::diff;
use super::difference::{Difference, RAW_OPTIONS, parse_raw_entries};
use crate::error::Result;
use crate::repo::ignores::Filter;
use crate::repo::repository::Repo;
use crate::text::secrets;

/// Prints the commits whose hashes are on standard input, each with the fields of a [`Commit`].
const LOG_COMMAND: [&str; 10] = [
    "log",
    "--no-walk=unsorted",
    "--stdin",
    "--root",
    "--no-show-signature",
    "--no-notes",
    "--no-color",
    "--encoding=UTF-8",
    "--format=%H%x00%aN%x00%ct%x00%s",
    // The search for renames is quadratic, so it is skipped in a commit of more files than this.
    "-l300",
];
/// Makes that command print only each hash, and the counts of lines for each file.
const NUMSTAT_OPTIONS: [&str; 7] = [
    "--format=%H",
    "--numstat",
    "-z",
    "--relative",
    "--find-renames",
    "--no-ext-diff",
    "--no-textconv",
];

/// How many lines a change adds to one file, and how many it removes.
pub struct LineCounts {
    pub path: String,
    pub old_path: Option<String>,
    pub added: usize,
    pub removed: usize,
}

pub struct Commit {
    pub hash: String,
    pub author: String,
    /// When it was committed, in seconds since the Unix epoch.
    pub at: i64,
    /// The first line of its message, without credentials.
    pub subject: String,
    pub files: Vec<Difference>,
}

impl Repo {
    /// Runs git, and returns what it prints without credentials. An argument that comes from a user
    /// must follow `--end-of-options` or `--`. For `git diff`, which can run programs, use
    /// [`Self::diff`].
    pub fn git(&self, arguments: &[&str]) -> Result<String> {
        let output = self.root_checkout().git(arguments)?;
        Ok(secrets::redact(&output).into_owned())
    }

    /// The hash of the commit that a name leads to, if it leads to one.
    pub fn commit(&self, name: &str) -> Option<String> {
        self.root_checkout().commit(name)
    }

    /// The same, with an error that says what to do if it leads to none.
    pub fn known_commit(&self, name: &str) -> Result<String> {
        self.root_checkout().known_commit(name)
    }

    /// The hash of the current commit.
    pub fn head(&self) -> Result<String> {
        self.root_checkout().head()
    }

    /// The name of the current branch. It is empty where HEAD is detached, and outside git.
    pub fn branch(&self) -> String {
        match self.git(&["symbolic-ref", "--quiet", "--short", "HEAD"]) {
            Ok(name) => name.trim().to_owned(),
            Err(_) => String::new(),
        }
    }

    /// The commits at which a shallow clone ends, one on each line. A full clone has none.
    pub fn shallow_commits(&self) -> String {
        self.root_checkout().shallow_commits()
    }

    /// A diff for reading, without the files that are left out and without credentials. For one
    /// that applies, see [`Self::uncommitted_patch`].
    pub fn diff(&self, arguments: &[&str]) -> Result<String> {
        let checkout = self.root_checkout();
        let arguments = [&diff::FORMAT_OPTIONS, arguments].concat();
        let output = checkout.diff(&checkout.config()?, &arguments)?;
        let filter = Filter::new(self)?;
        let mut text = String::new();
        for section in diff::sections(&output, "") {
            let mut paths = section.file.old_path.iter().chain(&section.file.new_path);
            if !paths.any(|path| filter.leaves_out(path)) {
                let section_text = String::from_utf8_lossy(section.bytes);
                text += &secrets::redact_file(&section.path, &section_text);
            }
        }
        Ok(text)
    }

    /// Those of `paths` that git neither tracks nor ignores.
    pub fn untracked(&self, paths: Vec<String>) -> Result<Vec<String>> {
        let checkout = self.root_checkout();
        let paths = paths.iter().map(String::as_str).collect();
        // A hook waits for this, and the paths alone are much quicker to list and to read.
        let tracked = checkout.git(&["ls-files", "-z"])?;
        let untracked = checkout.untracked(&tracked.split('\0').collect(), paths)?;
        Ok(untracked.into_iter().map(str::to_owned).collect())
    }

    /// The hashes of the newest commits in `range` that are not merges, each before its parent.
    pub fn ancestors(&self, range: &str, max_count: usize) -> Result<Vec<String>> {
        let limit = format!("--max-count={max_count}");
        let listing = self.git(&["rev-list", "--no-merges", &limit, range, "--"])?;
        Ok(listing.lines().map(str::to_owned).collect())
    }

    /// The commits with these hashes, in the same order.
    pub fn commits(&self, hashes: &[&str]) -> Result<Vec<Commit>> {
        let checkout = self.root_checkout();
        let input = hashes.join("\n") + "\n";
        let log = |rename_option| {
            let arguments = [&LOG_COMMAND[..], &RAW_OPTIONS, &[rename_option]].concat();
            checkout.run_for_text(checkout.command(), &arguments, input.as_bytes())
        };
        // A partial clone lacks the files' content, without which only an exact rename is seen.
        let listing = log("--find-renames").or_else(|_| log("--find-renames=100%"))?;
        let mut fields = listing.split('\0').peekable();
        let mut commits = Vec::new();
        while let Some((hash, author, time, subject)) = fields.next_tuple() {
            commits.push(Commit {
                hash: hash.trim().to_owned(),
                author: author.to_owned(),
                // Git prints no time for a commit whose date is malformed.
                at: time.parse().unwrap_or(0),
                subject: secrets::redact(subject).into_owned(),
                files: parse_raw_entries("", &mut fields),
            });
        }
        Ok(commits)
    }

    /// For each of some commits, in their order, the size of its change to each file.
    pub fn line_counts(&self, hashes: &[String]) -> Result<Vec<Vec<LineCounts>>> {
        let checkout = self.root_checkout();
        let input = hashes.join("\n") + "\n";
        let arguments = [&LOG_COMMAND[..], &NUMSTAT_OPTIONS].concat();
        let listing = checkout.run_for_text(checkout.command(), &arguments, input.as_bytes())?;
        let mut commits: Vec<Vec<LineCounts>> = Vec::new();
        let mut fields = listing.split('\0');
        while let Some(field) = fields.next() {
            let Some((added, removed, path)) = field.trim_start().splitn(3, '\t').collect_tuple()
            else {
                if !field.trim().is_empty() {
                    commits.push(Vec::new());
                }
                continue;
            };
            // The two paths of a renamed file are fields of their own.
            let renamed = if path.is_empty() { fields.next_tuple() } else { None };
            let (old_path, path) = renamed.unwrap_or((path, path));
            if let Some(files) = commits.last_mut() {
                files.push(LineCounts {
                    path: path.to_owned(),
                    old_path: Some(old_path.to_owned()),
                    // Git prints dashes for a binary file.
                    added: added.parse().unwrap_or(0),
                    removed: removed.parse().unwrap_or(0),
                });
            }
        }
        Ok(commits)
    }
}
