//! Listing the files that differ between two revisions, and reading their versions.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::file_change::{FileChange, unredacted_text_of};
use super::renames::pair_renames;
use crate::change::lines::Hunks;
use crate::error::{Error, Kind, Result};
use crate::index::{FileVersion, VersionReader, with_deep_stack};
use crate::repo::{
    BlobReader, Difference, FileContent, Repo, Revision, SETTINGS_FILE, VersionLocation,
};

const MAX_FILES: usize = 20_000;
/// The journals of memories are committed, but they are never part of a change.
const MEMORY_FOLDER: &str = ".loom/memory/";
const FILTERED_REASON: &str = "stored through a git filter, which loom does not run";

/// A request to read one version of a file.
pub struct WantedVersion<'w> {
    pub path: &'w str,
    /// Where its content is, or `None` if the revision has no such file.
    pub stored: Option<&'w VersionLocation>,
}

/// The paths at which two revisions differ, including the files that git does not track yet.
pub fn differences(
    repo: &Repo,
    reader: &VersionReader,
    base: &Revision,
    head: &Revision,
) -> Result<Vec<Difference>> {
    let mut listed: Vec<&str> = reader.files.iter().map(|file| file.path.as_str()).collect();
    // The index never lists the settings, but new ones are part of a change.
    if repo.root.join(SETTINGS_FILE).is_file() {
        listed.push(SETTINGS_FILE);
    }
    let mut differences = with_deep_stack(|| {
        repo.differences(base, head, &reader.checkouts, &reader.filter, &listed)
    })??;
    differences.retain(|difference| !difference.path.starts_with(MEMORY_FOLDER));
    let num_files = differences.len();
    if num_files > MAX_FILES {
        let message = format!("{num_files} files differ, and loom compares at most {MAX_FILES}");
        return Err(Error::new(Kind::Limit, message).with_hint(
            "name a smaller range, or commit or ignore what is not part of the change",
        ));
    }
    Ok(differences)
}

/// Reads both sides of each difference, and compares their lines. A file whose text is the same
/// on both sides is left out.
pub fn load(
    repo: &Repo,
    reader: &VersionReader,
    differences: &[Difference],
) -> Result<Vec<FileChange>> {
    let mut wanted = Vec::new();
    for difference in differences {
        wanted.push(WantedVersion { path: &difference.path, stored: difference.old.as_ref() });
        wanted.push(WantedVersion { path: &difference.path, stored: difference.new.as_ref() });
    }
    let mut files = Vec::new();
    for (old, mut new) in read_versions(repo, reader, &wanted)?.into_iter().tuples() {
        if let (Some(old), Some(new)) = (&old, &new)
            && old.unredacted_text().is_some()
            && old.unredacted_text() == new.unredacted_text()
        {
            continue;
        }
        // If the new version cannot be parsed, its definitions must not be reported as removed.
        if let Some(new) = &mut new
            && new.text.is_some()
            && new.skipped.is_some()
        {
            new.is_missing = old.as_ref().is_some_and(|old| old.facts().is_some());
        }
        files.push(FileChange { old, new, hunks: Hunks::default() });
    }
    pair_renames(&mut files);
    for file in files.iter_mut().filter(|file| !file.is_of_unknown_size()) {
        let old_text = unredacted_text_of(file.old.as_ref());
        let new_text = unredacted_text_of(file.new.as_ref());
        file.hunks = Hunks::between(old_text, new_text);
    }
    Ok(files)
}

/// Reads and parses each wanted version. The result has `None` for each that does not exist.
pub fn read_versions(
    repo: &Repo,
    reader: &VersionReader,
    wanted: &[WantedVersion],
) -> Result<Vec<Option<FileVersion>>> {
    let mut blobs = BlobReader::new(repo);
    let mut contents = Vec::new();
    for &WantedVersion { path, stored } in wanted {
        let content = stored.map(|stored| match stored {
            VersionLocation::Blob(blob) => blobs.read(blob),
            VersionLocation::OnDisk if !repo.root.join(path).is_symlink() => {
                repo.read_for_comparison(path)
            }
            _ => Ok(FileContent::without_text()),
        });
        contents.push((path, content));
    }
    let parse = |(path, content): (&str, Option<Result<FileContent, String>>)| match content? {
        Ok(content) => Some(reader.version(path, Some(&content))),
        Err(reason) => Some(missing_version(reader, path, reason)),
    };
    let mut versions: Vec<Option<FileVersion>> =
        with_deep_stack(|| contents.into_par_iter().with_max_len(1).map(parse).collect())?;
    mark_filtered(repo, reader, wanted, &mut versions);
    Ok(versions)
}

fn missing_version(reader: &VersionReader, path: &str, reason: String) -> FileVersion {
    FileVersion { skipped: Some(reason), ..reader.version(path, None) }
}

/// Marks as missing each blob of code that holds a filter's output, such as ciphertext or a pointer
/// to LFS. A git filter that only reformats the code does not count.
fn mark_filtered(
    repo: &Repo,
    reader: &VersionReader,
    wanted: &[WantedVersion],
    versions: &mut [Option<FileVersion>],
) {
    let mut suspects = Vec::new();
    for (wanted, version) in wanted.iter().zip(versions) {
        let (Some(VersionLocation::Blob(blob)), Some(version)) = (wanted.stored, version) else {
            continue;
        };
        let (class, _) = reader.overrides.classify(wanted.path);
        if class.is_code() && may_be_encoded(version) {
            suspects.push((&blob.checkout, (wanted.path, version)));
        }
    }
    for (checkout, suspects) in suspects.into_iter().into_group_map() {
        let paths: Vec<&str> = suspects.iter().map(|(path, _)| *path).collect();
        let filtered: FxHashSet<String> =
            repo.checkout(checkout).filtered(&paths).into_iter().collect();
        for (path, version) in suspects {
            if filtered.contains(path) {
                *version = missing_version(reader, path, FILTERED_REASON.to_owned());
            }
        }
    }
}

/// Whether a version that was read shows no sign of being valid code.
fn may_be_encoded(version: &FileVersion) -> bool {
    if version.is_missing || version.is_excluded || version.text.as_deref() == Some("") {
        return false;
    }
    match &version.parsed {
        Some((_, extracted)) => !extracted.errors.is_empty() || extracted.outline.is_empty(),
        None => !matches!(version.manifest(), Some(Ok(_))),
    }
}
