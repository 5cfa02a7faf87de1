//! Finding where the file, the folder or the glob of an anchor is now.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::row::AnchorRow;
use crate::error::Result;
use crate::memory::ledger::Ledger;
use crate::repo::Repo;
use crate::store::{named_params, query};
use crate::text::paths::{self, below, folders_above};

/// The path that an anchor has now. That of a glob is the folder in which it starts.
pub struct FoundPath {
    pub path: String,
    /// The hash of the content, if it is a file that is read.
    pub digest: Option<i64>,
}

/// Looks at `last_seen`, then where the anchor was written, and then where it may have moved.
pub fn find(ledger: Ledger, row: &AnchorRow, last_seen: &str) -> Result<Option<FoundPath>> {
    let glob = row.written.glob.as_deref();
    if glob.is_none() {
        let parameters = named_params! {
            ":path": last_seen,
            ":written": row.written.path,
            ":digest": row.seen_body,
        };
        let files: Vec<(String, Option<i64>)> =
            ledger.store.rows(query!("memory/moved_file"), parameters)?;
        if let Ok((path, digest)) = files.into_iter().exactly_one() {
            return Ok(Some(FoundPath { path, digest }));
        }
    }
    for path in std::iter::once(last_seen).chain(row.written.path.as_deref()).dedup() {
        if is_present(ledger, path, glob)? {
            return Ok(Some(FoundPath { path: path.to_owned(), digest: None }));
        }
    }
    match renamed_folder(ledger, last_seen)? {
        Some(path) if is_present(ledger, &path, glob)? => {
            Ok(Some(FoundPath { path, digest: None }))
        }
        _ => Ok(None),
    }
}

/// Whether a file matches the glob below `path`, or without a glob, whether `path` exists.
pub fn is_present(ledger: Ledger, path: &str, glob: Option<&str>) -> Result<bool> {
    let Some(glob) = glob else { return Ok(exists(ledger.repo, path)) };
    let parameters = named_params! {":folder": path, ":glob": glob};
    Ok(ledger.store.value(query!("memory/glob_has_match"), parameters)? == Some(true))
}

/// The disk is asked, because a rule may be about what the index leaves out, such as `dist/`.
fn exists(repo: &Repo, path: &str) -> bool {
    let is_in_repository = paths::join("", path).is_some_and(|normalized| normalized == path);
    is_in_repository && repo.root.join(path).symlink_metadata().is_ok()
}

/// The one new folder that has most of the files that have just left `folder`, under their names.
fn renamed_folder(ledger: Ledger, folder: &str) -> Result<Option<String>> {
    if exists(ledger.repo, folder) {
        return Ok(None);
    }
    let parameters = named_params! {":folder": folder};
    let removed: Vec<String> = ledger.store.rows(query!("memory/touched_below"), parameters)?;
    let names: FxHashSet<&str> = removed.iter().filter_map(|path| below(path, folder)).collect();
    if names.is_empty() {
        return Ok(None);
    }

    let sql = "SELECT path FROM touched_file CROSS JOIN file USING (path)";
    let changed = ledger.query_set(sql, [])?;
    let mut arrivals: FxHashMap<&str, usize> = FxHashMap::default();
    for path in &changed {
        for candidate in folders_above(path) {
            if below(path, candidate).is_some_and(|name| names.contains(name)) {
                *arrivals.entry(candidate).or_default() += 1;
            }
        }
    }
    arrivals.retain(|candidate, count| !candidate.is_empty() && 2 * *count > names.len());
    let Ok(candidate) = arrivals.into_keys().exactly_one() else { return Ok(None) };

    // If the files have joined others, the memory would spread to code that it was never about.
    let parameters = named_params! {":folder": candidate};
    let is_new = ledger.store.value(query!("memory/folder_is_new"), parameters)? == Some(true);
    Ok(if is_new { Some(candidate.to_owned()) } else { None })
}
