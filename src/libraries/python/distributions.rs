//! What is installed in an environment, from its `.dist-info` and `.egg-info` folders.

use itertools::Itertools;

use super::site_packages::STUBS_SUFFIX;
use crate::libraries::disk::Disk;
use crate::libraries::ecosystem::InstalledPackage;
use crate::text::paths::{child, extension_of, stem_of};

/// A distribution, as the name of its folder describes it.
struct Distribution {
    name: String,
    version: Option<String>,
    folder: String,
}

fn distributions(disk: &Disk, site_packages: &str) -> Vec<Distribution> {
    let folders = [".dist-info", ".egg-info"].map(|ending| disk.list(site_packages, ending));
    let describe = |folder: &String| {
        // A hyphen in a name is written as an underscore, as in `typing_extensions-4.1.dist-info`.
        let mut parts = stem_of(folder).split('-').map(str::to_owned);
        let name = parts.next()?;
        Some(Distribution { name, version: parts.next(), folder: child(site_packages, folder) })
    };
    folders.iter().flatten().filter_map(describe).collect()
}

pub fn installed(disk: &Disk, site_packages: &str) -> Vec<InstalledPackage> {
    let describe = |Distribution { name, version, folder }| {
        let import_names = import_names(disk, &folder);
        InstalledPackage { name, version, import_names, folder }
    };
    distributions(disk, site_packages).into_iter().map(describe).collect()
}

/// The version of the distribution that has a top-level module. It is `None` if several share the
/// module, as they do a namespace package.
pub fn version_of(disk: &Disk, site_packages: &str, import_name: &str) -> Option<String> {
    let all = disk.memo(site_packages, || distributions(disk, site_packages));
    // Most are named after their module, which spares reading the list of files of each.
    if let Some(named) = all.iter().find(|known| known.name.eq_ignore_ascii_case(import_name)) {
        return named.version.clone();
    }
    let packages = disk.memo(site_packages, || installed(disk, site_packages));
    let has_module = |package: &&InstalledPackage| {
        let is_stubs = package.name.starts_with("types_") || package.name.ends_with("_stubs");
        !is_stubs && package.import_names.iter().any(|name| name == import_name)
    };
    packages.iter().filter(has_module).exactly_one().ok()?.version.clone()
}

/// The top-level modules of the distribution with the metadata in `folder`.
fn import_names(disk: &Disk, folder: &str) -> Vec<String> {
    let mut names = Vec::new();
    if let Some(record) = disk.text(&child(folder, "RECORD")) {
        let paths = record.lines().filter_map(|line| line.split(',').next());
        let is_module = |path: &&str| matches!(extension_of(path), "py" | "pyi" | "so" | "pyd");
        let top_levels = paths.filter(is_module).filter_map(|path| path.split(['/', '.']).next());
        names.extend(top_levels.dedup().map(str::to_owned));
    }
    names.retain(|name| !name.is_empty() && !name.starts_with("__editable__"));
    if names.is_empty()
        && let Some(listed) = disk.text(&child(folder, "top_level.txt"))
    {
        names.extend(listed.split_whitespace().map(str::to_owned));
    }
    let without_suffix = names.iter().map(|name| name.strip_suffix(STUBS_SUFFIX).unwrap_or(name));
    without_suffix.sorted().dedup().map(str::to_owned).collect()
}
