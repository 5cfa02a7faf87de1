//! What has changed in the working tree since a checkpoint, or else since the last commit.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::Result;
use crate::memory::anchors::innermost;
use crate::memory::ledger::Ledger;
use crate::memory::record::Checkpoint;
use crate::repo::Repo;
use crate::repo::diff::{self, FileDiff};

/// Symbols are looked up in at most this many changed files.
const MAX_FILES_WITH_SYMBOLS: usize = 400;

pub struct Changes {
    /// A line for each new commit, and then one for each file that differs from the checkpoint.
    pub commits_and_files: Vec<String>,
    /// The files that an automatic checkpoint has saved, and that are still not committed.
    pub in_checkpoint: Vec<String>,
    /// A line for each symbol that the work since the checkpoint's commit touches.
    pub symbols: Vec<String>,
}

/// What git knows. Without git it is empty, and the checkpoint's hashes are all there is to go by.
struct GitState {
    diffs: Vec<FileDiff>,
    untracked_paths: Vec<String>,
    commits: Vec<String>,
}

/// Calls `meanwhile` on this thread while git runs, and returns its result too.
pub fn changes_since<T>(
    ledger: Ledger,
    checkpoint: Option<&Checkpoint>,
    meanwhile: impl FnOnce() -> T,
) -> Result<(Changes, T)> {
    let repo = ledger.repo;
    // An imported checkpoint may hold anything, and only a hash is safe to pass to git.
    let base = checkpoint
        .and_then(|checkpoint| checkpoint.head.as_deref())
        .filter(|head| head.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let (git, result) = ask_git(ledger, base, meanwhile)?;
    let no_digests = BTreeMap::new();
    let saved_digests = checkpoint.map_or(&no_digests, |checkpoint| &checkpoint.files);

    let mut paths: BTreeSet<&str> = git.diffs.iter().map(FileDiff::path).collect();
    paths.extend(git.untracked_paths.iter().map(String::as_str));
    // After a new commit, a file that differs from the checkpoint's commit may be committed.
    let is_automatic = checkpoint.is_some_and(|checkpoint| checkpoint.automatic);
    let uncommitted =
        if is_automatic && git.commits.is_empty() { paths.clone() } else { BTreeSet::new() };
    paths.extend(saved_digests.keys().map(String::as_str));
    let mut in_checkpoint = Vec::new();
    let mut commits_and_files = git.commits;
    for path in paths {
        if saved_digests.get(path).is_some_and(|digest| *digest == repo.digest_of(path)) {
            if uncommitted.contains(path) {
                in_checkpoint.push(path.to_owned());
            }
            continue;
        }
        let ending = if repo.root.join(path).exists() { "" } else { " (deleted)" };
        commits_and_files.push(format!("{path}{ending}"));
    }

    let mut symbols = Vec::new();
    for file in git.diffs.iter().take(MAX_FILES_WITH_SYMBOLS) {
        for symbol in innermost(&ledger.symbols_in(file.path())?, &file.touched()) {
            symbols.push(format!("{} {}:{}", symbol.qualified_name, symbol.path, symbol.line));
        }
    }
    Ok((Changes { commits_and_files, in_checkpoint, symbols }, result))
}

/// Runs git's commands side by side, since a hook waits for them.
fn ask_git<T>(
    ledger: Ledger,
    base: Option<&str>,
    meanwhile: impl FnOnce() -> T,
) -> Result<(GitState, T)> {
    let repo = ledger.repo;
    let source_paths = ledger.store.parsed_paths()?;
    Ok(std::thread::scope(|scope| {
        let untracked_paths = scope.spawn(|| repo.untracked(source_paths).unwrap_or_default());
        let commits = scope.spawn(|| base.and_then(|base| commits_since(repo, base).ok()));
        let diffs = scope.spawn(|| {
            // The checkpoint's commit may be gone, as after a rebase.
            let diffs = base.and_then(|base| diff_against(repo, base).ok());
            diffs.or_else(|| diff_against(repo, "HEAD").ok())
        });
        let result = meanwhile();
        let git = GitState {
            diffs: diffs.join().ok().flatten().unwrap_or_default(),
            untracked_paths: untracked_paths.join().unwrap_or_default(),
            commits: commits.join().ok().flatten().unwrap_or_default(),
        };
        (git, result)
    }))
}

fn diff_against(repo: &Repo, commit: &str) -> Result<Vec<FileDiff>> {
    let text = repo.diff(&["--unified=0", "--no-renames", commit, "--", ".", ":!.loom"])?;
    Ok(diff::parse(&text))
}

fn commits_since(repo: &Repo, commit: &str) -> Result<Vec<String>> {
    let range = format!("{commit}..HEAD");
    let arguments =
        ["log", "--format=commit %h %s", "--no-show-signature", "--max-count=5", &range, "--"];
    Ok(repo.git(&arguments)?.lines().map(str::to_owned).collect())
}
