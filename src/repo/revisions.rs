//! Naming two states of the repository, and listing the files in which they differ.
//!
//! Only trees are read here, so a partial clone can answer.

use super::{Repo, git};
use crate::error::{Error, Kind, Result};
use crate::text::clip;

#[derive(Clone, PartialEq)]
pub enum Revision {
    Commit(String),
    /// What the first commit is compared with.
    Nothing,
    Staged,
    WorkingTree,
}

/// The two ends of a change.
pub struct Range {
    pub base: Revision,
    pub head: Revision,
    /// As a person would say it.
    pub label: String,
}

/// What the user typed to name a range.
#[derive(Default)]
pub struct Ends<'e> {
    pub range: Option<&'e str>,
    pub base: Option<&'e str>,
    pub head: Option<&'e str>,
    pub is_staged: bool,
}

/// Where one version of a file is.
#[derive(Clone, PartialEq)]
pub enum Stored {
    Blob(String),
    OnDisk,
    /// A link or a submodule, which has no text.
    Opaque,
}

/// A path at which two revisions differ. `None` where one has no such file.
pub struct Difference {
    pub path: String,
    /// Git's name for it before, if it was asked to find renames.
    pub renamed_from: Option<String>,
    pub old: Option<Stored>,
    pub new: Option<Stored>,
}

pub struct Commit {
    pub hash: String,
    pub author: String,
    pub at: i64,
    pub subject: String,
    pub files: Vec<Difference>,
}

const RAW: [&str; 6] =
    ["--raw", "-z", "--no-abbrev", "--relative", "--no-ext-diff", "--ignore-submodules=dirty"];

impl Repo {
    pub fn head(&self) -> Result<String> {
        self.commit("HEAD").ok_or_else(|| match self.git(&["rev-parse"]) {
            Err(error) => error,
            Ok(_) => Error::new(Kind::NotFound, "the repository has no commit yet")
                .with_hint("commit something first"),
        })
    }

    /// Empty where HEAD is detached, or outside git.
    pub fn branch(&self) -> String {
        self.git(&["symbolic-ref", "--quiet", "--short", "HEAD"]).unwrap_or_default().trim().to_owned()
    }

    /// The commits at which a shallow clone ends.
    pub fn shallow_ends(&self) -> String {
        let common = self.root.ancestors().find_map(git::common_folder);
        common.and_then(|folder| std::fs::read_to_string(folder.join("shallow")).ok()).unwrap_or_default()
    }

    fn unreachable(&self, message: String) -> Error {
        let hint = match self.shallow_ends().is_empty() {
            true => "name a branch, tag or commit that `git log` knows; a remote's may need `git fetch`",
            false => "this clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`",
        };
        Error::new(Kind::NotFound, message).with_hint(hint)
    }

    pub fn known_commit(&self, name: &str) -> Result<String> {
        match self.commit(name) {
            Some(commit) => Ok(commit),
            None => self
                .head()
                .and_then(|_| Err(self.unreachable(format!("`{}` is no commit here", clip(name, 100))))),
        }
    }

    /// A base that has moved on is compared from where the head left it, as a pull request is.
    pub fn range(&self, ends: &Ends) -> Result<Range> {
        let (base, head) = match (ends.range.map(str::trim), ends.base, ends.head) {
            (None, base, head) => (base.map(str::to_owned), head),
            (Some(range), None, None) => split(range),
            _ => return Err(twice("a range names both ends, so it takes no --base or --head")),
        };
        if ends.is_staged && head.is_some() {
            return Err(twice("--staged is one end of the change, so it takes only a base"));
        }
        let tip = head.map_or_else(|| self.head(), |head| self.known_commit(head))?;
        let (end, end_label) = match head {
            Some(head) => (Revision::Commit(tip.clone()), head),
            None if ends.is_staged => (Revision::Staged, "the staged files"),
            None => (Revision::WorkingTree, "the working tree"),
        };
        let Some(base) = base.or(head.map(|head| format!("{head}^"))) else {
            return Ok(Range {
                base: Revision::Commit(tip),
                head: end,
                label: format!("{end_label} against HEAD"),
            });
        };
        let start = match self.known_commit(&base) {
            Err(_)
                if head.is_some_and(|head| base == format!("{head}^"))
                    && !self.shallow_ends().contains(&tip) =>
            {
                Revision::Nothing
            }
            Ok(start) if start == tip => Revision::Commit(start),
            start => {
                let shared = self.git(&["merge-base", &start?, &tip])?.trim().to_owned();
                if shared.is_empty() {
                    return Err(self.unreachable(format!(
                        "`{base}` and {} share no commit here",
                        head.unwrap_or("HEAD")
                    )));
                }
                Revision::Commit(shared)
            }
        };
        Ok(Range { base: start, head: end, label: format!("{end_label} against {base}") })
    }

    /// The tracked files that differ. Of the two ends, the later state comes second.
    pub fn differences(&self, base: &Revision, head: &Revision) -> Result<Vec<Difference>> {
        let base = match base {
            Revision::Commit(commit) => Some(commit.clone()),
            Revision::Nothing => Some(self.git(&["hash-object", "-t", "tree", "--stdin"])?.trim().to_owned()),
            Revision::Staged | Revision::WorkingTree => None,
        };
        let end = match head {
            Revision::Commit(commit) => Some(commit.as_str()),
            Revision::Staged => Some("--cached"),
            Revision::Nothing | Revision::WorkingTree => None,
        };
        let words: Vec<&str> = ["diff", "--no-renames"]
            .into_iter()
            .chain(RAW)
            .chain(base.as_deref())
            .chain(end)
            .chain(["--"])
            .collect();
        let listing = self.git(&words)?;
        let mut all = entries(&mut listing.split('\0').peekable());
        // A file in conflict is listed twice.
        all.dedup_by(|a, b| a.path == b.path);
        for new in all.iter_mut().filter_map(|difference| difference.new.as_mut()) {
            if *head == Revision::WorkingTree && *new != Stored::Opaque {
                *new = Stored::OnDisk;
            }
        }
        Ok(all)
    }

    /// The hashes of the newest commits that are no merges, each before its parent.
    pub fn ancestors(&self, range: &str, most: usize) -> Result<Vec<String>> {
        let listing = self.git(&["rev-list", "--no-merges", &format!("--max-count={most}"), range, "--"])?;
        Ok(listing.lines().map(str::to_owned).collect())
    }

    pub fn commits(&self, hashes: &[&str]) -> Result<Vec<Commit>> {
        let log = |renames| {
            let own = [
                "log",
                "--no-walk=unsorted",
                "--stdin",
                "--root",
                "--no-show-signature",
                "--no-notes",
                "--no-color",
            ];
            let format = ["--encoding=UTF-8", "--format=%H%x00%aN%x00%ct%x00%s", "-l300", renames];
            self.git_given(&[&own[..], &RAW, &format].concat(), &(hashes.join("\n") + "\n"))
        };
        // Only an exact rename can be seen without the files' content.
        let listing = log("--find-renames").or_else(|_| log("--find-renames=100%"))?;
        let (mut fields, mut commits) = (listing.split('\0').peekable(), Vec::new());
        while let [Some(hash), Some(author), Some(at), Some(subject)] = [(); 4].map(|()| fields.next()) {
            let (hash, at) = (hash.trim().into(), at.parse().unwrap_or_default());
            commits.push(Commit {
                hash,
                author: author.into(),
                at,
                subject: subject.into(),
                files: entries(&mut fields),
            });
        }
        Ok(commits)
    }
}

fn twice(message: &str) -> Error {
    Error::new(Kind::Usage, message).with_hint("give one or the other")
}

/// `A..B`, `A...B`, `A^!` for one commit, or `A` for all that has changed since.
fn split(range: &str) -> (Option<String>, Option<&str>) {
    let or_head = |name| if str::is_empty(name) { "HEAD" } else { name };
    match (range.split_once("...").or_else(|| range.split_once("..")), range.strip_suffix("^!")) {
        (Some((base, head)), _) => (Some(or_head(base).to_owned()), Some(or_head(head))),
        (_, Some(commit)) => (None, Some(commit)),
        _ => (Some(range.to_owned()), None),
    }
}

/// Each entry is `:MODE MODE BLOB BLOB STATUS`, and then a path, or two for a rename.
fn entries<'t>(fields: &mut std::iter::Peekable<impl Iterator<Item = &'t str>>) -> Vec<Difference> {
    let stored = |mode: &str, blob: &str| match mode.trim_start_matches(':') {
        "000000" => None,
        "120000" | "160000" => Some(Stored::Opaque),
        _ if blob.bytes().all(|digit| digit == b'0') => Some(Stored::OnDisk),
        _ => Some(Stored::Blob(blob.to_owned())),
    };
    let mut all = Vec::new();
    while let Some(entry) = fields.next_if(|field| field.trim_start().starts_with(':')) {
        let [old_mode, new_mode, old, new, status] = entry.split_whitespace().collect::<Vec<_>>()[..] else {
            break;
        };
        let renamed_from = status.starts_with(['R', 'C']).then(|| fields.next()).flatten().map(str::to_owned);
        let path = fields.next().unwrap_or_default().to_owned();
        let new = if status == "U" { Some(Stored::OnDisk) } else { stored(new_mode, new) };
        all.push(Difference { path, renamed_from, old: stored(old_mode, old), new });
    }
    all
}

impl Difference {
    pub fn status(&self) -> &'static str {
        match (&self.old, &self.new) {
            _ if self.renamed_from.is_some() => "renamed",
            (None, _) => "added",
            (_, None) => "removed",
            _ => "modified",
        }
    }
}
