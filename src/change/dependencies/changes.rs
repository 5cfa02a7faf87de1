//! The dependencies that a change removes or gives another version.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::declared::{Declarations, Dependency};
use super::installed::Installations;
use super::uses::LibraryUses;
use crate::change::compare::Change;
use crate::change::files::FileChange;
use crate::error::Result;
use crate::index::{FileVersion, Index, Overlay};
use crate::lang::dependencies::{
    DependencyRole, LockFile, LockedVersions, ManifestFormat, PackageManager, Version, allows,
};
use crate::text::paths::{folder_of, is_within};

pub struct DependencyChanges {
    pub before: Declarations,
    pub after: Declarations,
    locks: Vec<LockChange>,
}

/// A dependency with another version, which may also be a lower one.
pub struct Upgrade<'c> {
    pub dependency: &'c Dependency,
    /// The versions in the lock file if they differ, and otherwise the requirements.
    pub old: &'c str,
    pub new: &'c str,
}

struct LockChange {
    format: LockFile,
    folder: String,
    before: LockedVersions,
    after: LockedVersions,
}

impl DependencyChanges {
    /// `None` if the change touches no manifest and no lock file.
    pub fn of(index: Index, change: &Change) -> Option<Self> {
        let locks: Vec<LockChange> = change.files.iter().filter_map(LockChange::of).collect();
        let changed_paths = change.files.iter().flat_map(FileChange::versions);
        let mut paths: BTreeSet<&str> =
            changed_paths.map(|version| version.path.as_str()).collect();
        if locks.is_empty() && !paths.iter().any(|path| ManifestFormat::of(path).is_some()) {
            return None;
        }
        paths.extend(change.reader.files.iter().map(|file| file.path.as_str()));

        let read = |version_at_end: fn(&FileChange) -> Option<&FileVersion>| {
            Declarations::read(paths.iter().copied(), |path| {
                let has_path = |file: &&FileChange| file.versions().any(|one| one.path == path);
                match change.files.iter().find(has_path) {
                    Some(file) if !file.is_of_unknown_size() && !file.is_excluded() => {
                        version_at_end(file).filter(|version| version.path == path)?.text.clone()
                    }
                    _ => index.repo.text_of(path),
                }
            })
        };
        let before = read(|file| file.old.as_ref());
        let after = read(|file| file.new.as_ref());
        Some(Self { before, after, locks })
    }

    /// The dependencies that their project no longer declares in any section.
    pub fn removed(&self) -> Vec<&Dependency> {
        missing_from(&self.after, &self.before)
    }

    pub fn added(&self) -> Vec<&Dependency> {
        missing_from(&self.before, &self.after)
    }

    pub fn upgrades(&self) -> Vec<Upgrade<'_>> {
        let upgrades = self.after.all().into_iter().filter_map(|after| self.upgrade_of(after));
        let identity = |upgrade: &Upgrade| {
            let Dependency { manager, folder, key, .. } = upgrade.dependency;
            (*manager, folder.clone(), key.clone())
        };
        upgrades.unique_by(identity).collect()
    }

    /// Whether a lock file was written again and still has a package, which another must need.
    pub fn is_still_locked(&self, dependency: &Dependency) -> bool {
        self.lock_of(dependency).is_some_and(|lock| lock.after.contains_key(&dependency.key))
    }

    /// The symbols and the files that use an upgraded dependency, as the search for tests names
    /// them.
    pub fn users_of_upgrades(&self, index: Index, change: &Change) -> Result<Vec<i64>> {
        let upgrades = self.upgrades();
        if upgrades.is_empty() {
            return Ok(Vec::new());
        }
        let overlay = Overlay::new(index.store, &change.reader, &[])?;
        let installations = Installations::new(&overlay);
        let uses = LibraryUses::load(index)?;
        let mut nodes = BTreeSet::new();
        for Upgrade { dependency, .. } in upgrades {
            let names = installations.import_names(dependency);
            if !names.has_only_types {
                nodes.extend(uses.of(&self.after, dependency, &names).iter().map(|used| used.node));
            }
        }
        Ok(nodes.into_iter().collect())
    }

    fn upgrade_of<'c>(&'c self, dependency: &'c Dependency) -> Option<Upgrade<'c>> {
        if dependency.declared.role == DependencyRole::Local {
            return None;
        }
        let requirement = &dependency.declared.requirement;
        let earlier: Vec<&Dependency> = self.before.counterparts(dependency).collect();
        let same = earlier.iter().find(|old| old.declared.requirement == *requirement);
        let in_section =
            earlier.iter().find(|old| old.declared.section == dependency.declared.section);
        let former = same.or(in_section).or(earlier.first())?;

        if let Some(lock) = self.lock_of(dependency)
            && let Some(old) = locked_version(&lock.before, former)
            && let Some(new) = locked_version(&lock.after, dependency)
        {
            return if old == new { None } else { Some(Upgrade { dependency, old, new }) };
        }
        if same.is_some() {
            return None;
        }
        Some(Upgrade { dependency, old: &former.declared.requirement, new: requirement })
    }

    /// The nearest changed lock file above a dependency's project.
    fn lock_of(&self, dependency: &Dependency) -> Option<&LockChange> {
        let above = self.locks.iter().filter(|lock| {
            lock.format.manager == dependency.manager && is_within(&dependency.folder, &lock.folder)
        });
        above.max_by_key(|lock| lock.folder.len())
    }
}

impl Upgrade<'_> {
    /// Whether the new version may break what worked with the old one.
    pub fn is_major(&self) -> bool {
        // Many Go modules stay at v0 for good, and `go get -u` moves freely among those versions.
        let is_v0 = |version: &str| version.starts_with("v0.");
        if self.dependency.manager == PackageManager::Go && is_v0(self.old) && is_v0(self.new) {
            return false;
        }
        match (Version::lowest_of(self.old), Version::lowest_of(self.new)) {
            (Some(old), Some(new)) => old.is_incompatible_with(&new),
            _ => false,
        }
    }
}

impl LockChange {
    fn of(file: &FileChange) -> Option<Self> {
        let format = LockFile::of(file.path())?;
        let read = |version: &Option<FileVersion>| format.read(version.as_ref()?.text.as_ref()?);
        let folder = folder_of(file.path()).to_owned();
        Some(Self { format, folder, before: read(&file.old)?, after: read(&file.new)? })
    }
}

/// The dependencies of `reference` that `other` lacks, each name once for each project.
fn missing_from<'d>(other: &Declarations, reference: &'d Declarations) -> Vec<&'d Dependency> {
    let is_direct = |dependency: &Dependency| dependency.declared.role != DependencyRole::Shared;
    let mut missing = reference.all();
    missing.retain(|entry| is_direct(entry) && !other.counterparts(entry).any(is_direct));
    missing.into_iter().unique_by(|&entry| (entry.manager, &entry.folder, &entry.key)).collect()
}

/// The highest of a package's locked versions that its requirement allows.
fn locked_version<'l>(lock: &'l LockedVersions, dependency: &Dependency) -> Option<&'l str> {
    let requirement = &dependency.declared.requirement;
    let versions = lock.get(&dependency.key)?.iter();
    let allowed =
        versions.filter(|version| allows(dependency.manager, requirement, version) != Some(false));
    let numbered = allowed.filter_map(|text| Some((Version::first_in(text)?, text.as_str())));
    numbered.max_by(|(left, _), (right, _)| left.compare(right)).map(|(_, text)| text)
}
