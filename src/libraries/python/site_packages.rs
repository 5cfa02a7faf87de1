//! The folder of an environment that holds its packages, and the paths below it.

use crate::libraries::disk::Disk;
use crate::text::paths::{child, extension_of, folders_above, stem_of};

/// A folder with one of these is an environment: a virtual one, or conda's.
pub const ENVIRONMENT_MARKERS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];
/// The ending of a package that holds only the stubs for another (PEP 561).
pub const STUBS_SUFFIX: &str = "-stubs";

pub fn is_environment(disk: &Disk, folder: &str) -> bool {
    ENVIRONMENT_MARKERS.iter().any(|marker| disk.real_path(&child(folder, marker)).is_some())
}

/// The real path of an environment's `site-packages`.
pub fn site_packages_of(disk: &Disk, environment: &str) -> Option<String> {
    struct SitePackages(Option<String>);
    let find = || {
        let lib = child(environment, "lib");
        let mut interpreters = disk.list(&lib, "");
        interpreters.retain(|name| name.starts_with("python") || name.starts_with("pypy"));
        // An environment that was upgraded in place keeps the folders of its older versions.
        interpreters.sort_by_key(|name| name.len());
        let on_unix = interpreters.iter().rev().map(|name| child(&lib, name));
        let mut parents = on_unix.chain([child(environment, "Lib")]);
        parents.find_map(|parent| disk.real_path(&child(&parent, "site-packages")))
    };
    disk.memo(environment, || SitePackages(find())).0.clone()
}

/// A file or a folder under the `site-packages` of a real environment.
pub struct InstalledPath<'p> {
    pub site_packages: &'p str,
    /// The path from there.
    relative: &'p str,
}

impl<'p> InstalledPath<'p> {
    pub fn parse(disk: &Disk, path: &'p str) -> Option<Self> {
        const FOLDER: &str = "/site-packages/";
        let end = path.rfind(FOLDER)? + FOLDER.len();
        let site_packages = &path[..end - 1];
        // The environment is above `Lib` on Windows, and above `lib/python3.12` elsewhere.
        let mut candidates = folders_above(site_packages).skip(1).take(2);
        if !candidates.any(|folder| is_environment(disk, folder)) {
            return None;
        }
        Some(Self { site_packages, relative: &path[end..] })
    }

    /// Whether it can have submodules.
    pub fn is_package(&self) -> bool {
        extension_of(self.relative).is_empty() || stem_of(self.relative) == "__init__"
    }

    /// The parts of the module's dotted name.
    pub fn module_parts(&self) -> Vec<&'p str> {
        let mut parts: Vec<&str> = self.relative.split('/').map(stem_of).collect();
        if parts.last() == Some(&"__init__") {
            parts.pop();
        }
        if let Some(first) = parts.first_mut() {
            *first = first.strip_suffix(STUBS_SUFFIX).unwrap_or(first);
        }
        parts
    }

    /// The full name of a module that this file imports, perhaps with leading dots.
    pub fn absolute_name(&self, module: &str) -> Option<String> {
        let name = module.trim_start_matches('.');
        let leading_dots = module.len() - name.len();
        if leading_dots == 0 {
            return Some(name.to_owned());
        }
        let mut parts = self.module_parts();
        let levels_up = leading_dots - usize::from(self.is_package());
        parts.truncate(parts.len().checked_sub(levels_up)?);
        if !name.is_empty() {
            parts.push(name);
        }
        Some(parts.join("."))
    }
}
