//! Asking the user's git about commits and changes.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use rustc_hash::FxHashSet;

use super::text::Content;
use super::{Repo, diff, git};
use crate::error::{Error, Kind, Result};

impl Repo {
    pub fn is_in_git(&self) -> bool {
        self.root.ancestors().any(|folder| folder.join(".git").exists())
    }

    /// What git prints. An argument that comes from a user must follow `--end-of-options` or `--`.
    pub fn git(&self, arguments: &[&str]) -> Result<String> {
        self.git_given(arguments, "")
    }

    /// The same, for a command that reads all of its input before it prints.
    pub(super) fn git_given(&self, arguments: &[&str], input: &str) -> Result<String> {
        if !self.is_in_git() {
            return Err(Error::new(
                Kind::NotFound,
                format!("{} is not in a git repository", self.root.display()),
            )
            .with_hint("run `git init` and commit, or name a repository with -C"));
        }
        let mut command = git::command(&self.root);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(cannot_run)?;
        // If git has stopped reading, its own message says why.
        let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
        let output = child.wait_with_output().map_err(cannot_run)?;
        // `diff --no-index` says with 1 that it found a difference.
        if output.status.success() || output.status.code() == Some(1) && output.stderr.is_empty() {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        let message = String::from_utf8_lossy(&output.stderr);
        Err(Error::new(
            Kind::Io,
            format!(
                "git {}: {}",
                arguments.iter().find(|word| !word.starts_with('-')).unwrap_or(&""),
                message.lines().next().unwrap_or("failed")
            ),
        )
        .with_hint("see what `git status` says"))
    }

    /// The commit that a name leads to, if it leads to one.
    pub fn commit(&self, name: &str) -> Option<String> {
        let found = self
            .git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
            .ok()?;
        Some(found.trim().to_owned()).filter(|id| !id.is_empty())
    }

    pub fn diff(&self, arguments: &[&str]) -> Result<String> {
        self.git(&[&["diff"], &diff::PLAIN[..], arguments].concat())
    }

    /// Those of `paths` that git neither tracks nor ignores. Git is spared its own walk of the tree.
    pub fn untracked(&self, mut paths: Vec<String>) -> Result<Vec<String>> {
        const MOST_NAMED: usize = 100;
        let listing = self.git(&["ls-files", "-z"])?;
        let tracked: FxHashSet<&str> = listing.split('\0').collect();
        paths.retain(|path| !tracked.contains(path.as_str()));
        if !paths.is_empty() {
            let named = paths.iter().map(String::as_str).filter(|_| paths.len() <= MOST_NAMED);
            let arguments: Vec<&str> =
                ["--literal-pathspecs", "ls-files", "--others", "--exclude-standard", "-z", "--"]
                    .into_iter()
                    .chain(named)
                    .collect();
            let listing = self.git(&arguments)?;
            let untracked: FxHashSet<&str> = listing.split('\0').collect();
            paths.retain(|path| untracked.contains(path.as_str()));
        }
        Ok(paths)
    }

    pub fn blobs(&self) -> Result<Blobs> {
        let mut command = git::command(&self.root);
        command
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().map_err(cannot_run)?;
        Ok(Blobs {
            output: child.stdout.take().map(BufReader::new),
            child,
            most: self.settings.max_file_bytes(),
        })
    }
}

fn cannot_run(cause: std::io::Error) -> Error {
    Error::io("run git", cause).with_hint("install git, and put it on the PATH")
}

/// Reads files as commits have them, through one process.
pub struct Blobs {
    child: Child,
    output: Option<BufReader<ChildStdout>>,
    most: u64,
}

impl Blobs {
    /// `None` if the commit lacks the file, this clone lacks its content, or it is too large.
    pub fn read(&mut self, commit: &str, path: &str) -> Option<Content> {
        self.object(&format!("{commit}:./{path}"))
    }

    pub fn object(&mut self, name: &str) -> Option<Content> {
        let (input, output) =
            (self.child.stdin.as_mut().filter(|_| !name.contains('\n'))?, self.output.as_mut()?);
        let mut header = String::new();
        input.write_all(format!("{name}\n").as_bytes()).and_then(|()| output.read_line(&mut header)).ok()?;
        let size: u64 = header.trim_end().rsplit(' ').next()?.parse().ok()?;
        let (mut bytes, mut blob) = (Vec::new(), output.take(size + 1));
        if size > self.most {
            return std::io::copy(&mut blob, &mut std::io::sink()).ok().and(None);
        }
        blob.read_to_end(&mut bytes).ok()?;
        bytes.pop();
        Some(Content::from(bytes))
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.child.wait();
    }
}
