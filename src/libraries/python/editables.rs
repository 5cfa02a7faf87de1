//! Editable installs, which put a folder of the repository on the search path.
//!
//! A folder outside the repository is not followed. It is no library's, and a stranger's `.pth`
//! file could name any.

use std::sync::LazyLock;

use regex::Regex;

use crate::lang::{Files, ModuleLocation, python_module_at};
use crate::libraries::disk::Disk;
use crate::text::paths::{child, file_name, folder_of, is_within};

/// One entry of the `MAPPING` in the finder that setuptools writes, such as `'shop': '/a/shop'`.
static MAPPING_ENTRY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"'([\w.]+)': '([^']+)'").expect("the pattern is valid"));

#[derive(Default)]
struct Editables {
    /// The repository's folders that `.pth` files name.
    roots: Vec<String>,
    /// Packages and modules, with `/` for each dot, and their paths in the repository.
    mapped: Vec<(String, String)>,
}

/// Finds the module whose name is `path`, with `/` for each dot.
pub fn locate(
    disk: &Disk,
    site_packages: &str,
    path: &str,
    repository: &mut dyn Files,
) -> Option<ModuleLocation> {
    let editables = disk.memo(site_packages, || read_editables(disk, site_packages));
    let mapped = editables.mapped.iter().filter(|(package, _)| is_within(path, package));
    let mapped = mapped.map(|(package, place)| [place, &path[package.len()..]].concat());
    let under_roots = editables.roots.iter().map(|root| child(root, path));
    let mut found = mapped.chain(under_roots).map(|place| python_module_at(&place, repository));
    found.find(|located| *located != ModuleLocation::Missing)
}

fn read_editables(disk: &Disk, site_packages: &str) -> Editables {
    let in_repository = |path: &str| Some(disk.in_repository(&disk.real_path(path)?)?.to_owned());
    let texts_ending = |ending| {
        let names = disk.list(site_packages, ending).into_iter();
        names.filter_map(|name| disk.text(&child(site_packages, &name)))
    };
    let mut editables = Editables::default();
    for text in texts_ending(".pth") {
        for line in text.lines().map(str::trim_end) {
            let is_path =
                !line.is_empty() && !line.starts_with('#') && !line.starts_with("import ");
            if is_path && let Some(folder) = disk.resolve(site_packages, line) {
                editables.roots.extend(in_repository(&folder));
            }
        }
    }
    for text in texts_ending("_finder.py") {
        let Some(mapping) = text.lines().find(|line| line.starts_with("MAPPING")) else { continue };
        for (_, [package, written]) in MAPPING_ENTRY.captures_iter(mapping).map(|it| it.extract()) {
            // A module is written without its extension, so only its folder exists.
            if let Some(place) = disk.resolve(site_packages, &written.replace(r"\\", r"\"))
                && let Some(folder) = in_repository(folder_of(&place))
            {
                let place = child(&folder, file_name(&place));
                editables.mapped.push((package.replace('.', "/"), place));
            }
        }
    }
    editables
}
