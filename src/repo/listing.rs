//! Listing the folders that have changed, and no others.

use std::fs;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::ignores::{Filter, Rules};
use super::{Clock, Repo, git};
use crate::lang::{child, folders_above};
use crate::store::KnownFolder;

/// A folder as it is now.
pub struct Listed {
    pub folder: KnownFolder,
    pub files: Vec<Entry>,
    pub subfolders: Vec<String>,
}

pub struct Entry {
    pub path: String,
    /// False for a link, a pipe or a device.
    pub is_regular: bool,
    /// False if `path` only approximates a name that is not Unicode.
    pub is_unicode: bool,
}

/// Lists the `changed` folders, every new folder below them, and all below one whose rules have changed.
/// `known` is sorted by path.
pub fn relist(
    repo: &Repo,
    filter: &Filter,
    clock: Clock,
    known: &[KnownFolder],
    changed: &[&str],
) -> Vec<Listed> {
    let above = changed.iter().flat_map(|&folder| folders_above(folder));
    let walk = Walk { repo, filter, clock, known, to_visit: changed.iter().copied().chain(above).collect() };
    if changed.is_empty() { Vec::new() } else { walk.visit("", &Rules::default(), false, false) }
}

struct Walk<'w> {
    repo: &'w Repo,
    filter: &'w Filter,
    clock: Clock,
    known: &'w [KnownFolder],
    /// The changed folders and those above them, whose rules they need.
    to_visit: FxHashSet<&'w str>,
}

impl Walk<'_> {
    fn known(&self, path: &str) -> Option<&KnownFolder> {
        self.known
            .binary_search_by(|folder| folder.path.as_str().cmp(path))
            .ok()
            .map(|index| &self.known[index])
    }

    /// `is_ignored`: the folder is entered only to reach what `include` names.
    fn visit(&self, path: &str, outer: &Rules, is_ignored: bool, everything: bool) -> Vec<Listed> {
        let (root, full) = (&self.repo.root, self.repo.root.join(path));
        // Stamped before it is read, so that a change in between shows at the next look.
        let stamp = self.clock.stamp_of(&full).unwrap_or_default();
        let read = fs::read_dir(&full).and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
        let entries: Vec<_> =
            read.iter().flatten().map(|entry| (entry.file_name(), entry.file_type().ok())).collect();
        let has = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);

        let (is_repository, has_ignore_file) = (has(".git"), has(".gitignore"));
        let ignore_stamp =
            has_ignore_file.then(|| self.clock.stamp_of(&full.join(".gitignore")).unwrap_or_default());
        let (rules, added) = match is_repository || has_ignore_file || path.is_empty() {
            true => self.filter.rules_in(root, path, outer, is_repository),
            false => (outer.clone(), 0),
        };
        let skipped = match &read {
            Err(cause) => Some(format!("unreadable: {}", cause.kind())),
            _ if path.is_empty() || self.filter.includes(path, true) => None,
            _ if path.rsplit('/').next() == Some("node_modules") => Some("installed packages".into()),
            _ if has("pyvenv.cfg") => Some("Python environment".into()),
            _ if has("CACHEDIR.TAG") => Some("build cache".into()),
            _ => (is_repository && git::is_second_checkout(&full, root)).then(|| "another worktree".into()),
        };
        let is_ignored = is_ignored || skipped.is_some();
        let folder = KnownFolder {
            path: path.to_owned(),
            stamp,
            ignore_stamp,
            rules: added ^ i64::from(is_ignored),
            skipped,
        };
        let everything = everything || self.known(path).is_none_or(|known| known.rules != folder.rules);

        let (mut files, mut subfolders) = (Vec::new(), Vec::new());
        for (name, kind) in &entries {
            let (is_unicode, shown) = (name.to_str().is_some(), name.to_string_lossy());
            let (entry, is_folder) =
                (child(path, &shown), is_unicode && kind.is_some_and(|kind| kind.is_dir()));
            let is_hidden = (is_ignored || rules.ignores(&full.join(name), is_folder))
                && !self.filter.includes(&entry, is_folder);
            if self.filter.excludes(&entry, &shown, is_folder)
                || is_hidden && !(is_folder && self.filter.leads_to_included(&entry))
            {
                continue;
            }
            if is_folder {
                subfolders.push((entry, is_hidden));
            } else {
                files.push(Entry {
                    path: entry,
                    is_regular: kind.is_some_and(|kind| kind.is_file()),
                    is_unicode,
                });
            }
        }

        let to_visit = subfolders.par_iter().filter(|(path, _)| {
            everything || self.to_visit.contains(path.as_str()) || self.known(path).is_none()
        });
        let mut listed: Vec<Listed> = to_visit
            .flat_map_iter(|(path, is_hidden)| self.visit(path, &rules, *is_hidden, everything))
            .collect();
        listed.push(Listed {
            folder,
            files,
            subfolders: subfolders.into_iter().map(|(path, _)| path).collect(),
        });
        listed
    }
}
