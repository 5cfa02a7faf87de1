//! Finding the folder of a locked crate, such as `~/.cargo/registry/src/REGISTRY/serde-1.0.210`.

use std::sync::Arc;

use crate::lang::cargo::{LockFile, LockedPackage, PublishedManifest, manifest_folders};
use crate::libraries::disk::Disk;
use crate::libraries::ecosystem::Search;
use crate::text::paths::{below, child, folders_above};

/// Cargo writes this file once it has unpacked all of a crate.
const UNPACKED_MARKER: &str = ".cargo-ok";

pub struct InstalledCrate {
    pub folder: String,
    pub version: String,
    pub library_name: String,
    /// The library path of its `lib.rs`.
    pub root_file: String,
    manifest: PublishedManifest,
}

impl InstalledCrate {
    pub fn locked(disk: &Disk, package: &LockedPackage) -> Option<Arc<Self>> {
        let name = format!("{}-{}", package.name, package.version);
        // The lock file may be a stranger's, and must not lead to another folder.
        if name.contains('/') {
            return None;
        }
        source_folders(disk).iter().find_map(|sources| Self::named(disk, sources, &name))
    }

    /// The crate that a library path lies in.
    pub fn holding(disk: &Disk, path: &str) -> Option<Arc<Self>> {
        source_folders(disk).iter().find_map(|sources| {
            let (name, _) = below(path, sources)?.split_once('/')?;
            Self::named(disk, sources, name)
        })
    }

    /// The crate that this one calls `name`, in the version that the repository has locked.
    pub fn dependency(&self, search: Search, name: &str) -> Option<Arc<Self>> {
        let wanted = self.manifest.requirement(name)?;
        let lock_files = all_lock_files(search);
        let package = lock_files.iter().find_map(|lock_file| lock_file.package_for(&wanted))?;
        Self::locked(search.disk, package)
    }

    fn named(disk: &Disk, sources: &str, folder_name: &str) -> Option<Arc<Self>> {
        let folder = child(sources, folder_name);
        let read = || Self::read(disk, &folder, version_in(folder_name)?).map(Arc::new);
        Option::clone(&disk.memo(&folder, read))
    }

    fn read(disk: &Disk, folder: &str, version: &str) -> Option<Self> {
        if !disk.has_file(&child(folder, UNPACKED_MARKER)) {
            return None;
        }
        let manifest = PublishedManifest::read(&disk.text(&child(folder, "Cargo.toml"))?)?;
        Some(Self {
            folder: folder.to_owned(),
            version: version.to_owned(),
            library_name: manifest.library_name()?.to_owned(),
            root_file: child(folder, manifest.library_path()?),
            manifest,
        })
    }
}

/// The version in a name such as `sha-1-0.10.1` or `zstd-sys-2.0.13+zstd.1.5.6`. A package's name
/// has no dot, so the version starts after the last hyphen before the first dot.
fn version_in(folder_name: &str) -> Option<&str> {
    let (before_dot, _) = folder_name.split_once('.')?;
    Some(&folder_name[before_dot.rfind('-')? + 1..])
}

/// The real path of the folder of each registry from which Cargo has unpacked anything.
pub fn source_folders(disk: &Disk) -> Arc<Vec<String>> {
    disk.memo("registries", || {
        let mut folders = Vec::new();
        for cargo_home in disk.library_folders().into_iter().chain(disk.in_home(".cargo")) {
            let registries = child(&cargo_home, "registry/src");
            for name in disk.list(&registries, "") {
                folders.extend(disk.real_path(&child(&registries, &name)));
            }
        }
        folders
    })
}

/// The nearest lock file above a path in the repository. Git may ignore it.
pub fn lock_file_above(disk: &Disk, path: &str) -> Option<Arc<LockFile>> {
    folders_above(path).find_map(|folder| lock_file_in(disk, folder))
}

pub fn all_lock_files(search: Search) -> Arc<Vec<Arc<LockFile>>> {
    search.disk.memo("lock files", || {
        let folders = manifest_folders(search.layout);
        folders.filter_map(|folder| lock_file_in(search.disk, folder)).collect()
    })
}

fn lock_file_in(disk: &Disk, folder: &str) -> Option<Arc<LockFile>> {
    let path = disk.of_repository(&child(folder, "Cargo.lock"));
    Option::clone(&disk.memo(&path, || LockFile::read(&disk.text(&path)?).map(Arc::new)))
}
