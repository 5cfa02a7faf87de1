//! The module cache, which has a module in a folder like `github.com/!burnt!sushi/toml@v1.4.0`.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use crate::lang::go::{Requirement, declared_module_path};
use crate::libraries::disk::Disk;
use crate::libraries::ecosystem::InstalledPackage;
use crate::text::paths::{below, child};

/// The files in which `go env -w` keeps its settings on Linux, macOS and Windows.
const SETTINGS_FILES: [&str; 3] =
    [".config/go/env", "Library/Application Support/go/env", "AppData/Roaming/go/env"];
/// Where the cache lies in a `GOPATH`.
const CACHE_IN_GOPATH: &str = "pkg/mod";
/// The `GOPATH` of Go's container images, which set it through the environment.
const GOPATH_OF_CONTAINERS: &str = "/go";

/// The real paths of the caches that exist.
pub fn folders(disk: &Disk) -> Arc<Vec<String>> {
    disk.memo("module caches", || {
        let mut candidates = Vec::new();
        // The user may have named a cache, a `GOPATH`, or another language's folder.
        for folder in disk.library_folders() {
            candidates.push(child(&folder, CACHE_IN_GOPATH));
            if disk.has_folder(&child(&folder, "cache/download")) {
                candidates.push(folder);
            }
        }
        candidates.extend(configured_folder(disk));
        let gopaths = [disk.in_home("go"), disk.of_system(Path::new(GOPATH_OF_CONTAINERS))];
        candidates.extend(gopaths.iter().flatten().map(|gopath| child(gopath, CACHE_IN_GOPATH)));
        candidates.iter().filter_map(|folder| disk.real_path(folder)).unique().collect()
    })
}

/// The cache that `go env -w` has chosen, as `GOMODCACHE` or as the first entry of `GOPATH`.
fn configured_folder(disk: &Disk) -> Option<String> {
    let settings = SETTINGS_FILES.iter().find_map(|file| disk.text(&disk.in_home(file)?))?;
    let value_of = |prefix: &str| settings.lines().find_map(|line| line.strip_prefix(prefix));
    if let Some(cache) = value_of("GOMODCACHE=") {
        return disk.of_system(Path::new(cache));
    }
    let gopath = std::env::split_paths(value_of("GOPATH=")?).next()?;
    disk.of_system(&gopath.join(CACHE_IN_GOPATH))
}

pub fn folder_of_module(cache: &str, module: &Requirement) -> String {
    child(cache, &escape(&format!("{}@{}", module.path, module.version)))
}

/// The module that a folder lies in, if that is in a cache.
pub fn module_holding(disk: &Disk, folder: &str) -> Option<InstalledPackage> {
    let caches = folders(disk);
    let (cache, in_cache) = caches.iter().find_map(|cache| Some((cache, below(folder, cache)?)))?;
    let (path, rest) = in_cache.split_once('@')?;
    let version = rest.split('/').next()?;
    let module_folder = child(cache, &format!("{path}@{version}"));
    let module = disk.memo(&module_folder, || {
        // A fork that replaces a module usually keeps that module's path.
        let manifest = disk.text(&child(&module_folder, "go.mod"));
        let declared = manifest.as_deref().and_then(declared_module_path);
        let name = declared.map_or_else(|| unescape(path), str::to_owned);
        InstalledPackage {
            import_names: vec![name.clone()],
            name,
            version: Some(unescape(version)),
            folder: module_folder.clone(),
        }
    });
    Some(InstalledPackage::clone(&module))
}

/// Some file systems ignore case, so the cache spells `A` as `!a`.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if letter.is_ascii_uppercase() {
            escaped.push('!');
        }
        escaped.push(letter.to_ascii_lowercase());
    }
    escaped
}

fn unescape(escaped: &str) -> String {
    let mut text = String::new();
    let mut letters = escaped.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '!' => text.extend(letters.next().map(|marked| marked.to_ascii_uppercase())),
            _ => text.push(letter),
        }
    }
    text
}
