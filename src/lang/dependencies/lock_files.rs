//! The versions that lock files choose.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::manager::PackageManager;
use crate::lang::modules::read_toml;
use crate::text::paths::file_name;
use crate::text::pattern::{Pattern, pattern};

/// The key of a package in `pnpm-lock.yaml`: `name@1.0.0`, or in older files `/name/1.0.0`.
static PNPM_PACKAGE: Pattern =
    pattern!(r#"(?m)^  ['"]?/?((?:@[^/\s]+/)?[^@/\s'"]+)[@/]([0-9][^\s:('"_]*)"#);
/// The heading of a package in `yarn.lock`, and the version below it.
static YARN_PACKAGE: Pattern =
    pattern!(r#"(?m)^"?(@?[^@\s"]+)@.*\n(?:\r?\n)*\s+version:? "?([^\s"]+)"#);
/// An entry of `bun.lock`, whose list starts with `name@version`.
static BUN_PACKAGE: Pattern = pattern!(r#": \["(@?[^@"]+)@([0-9][^"]*)""#);

/// The name and the version of each package.
type Packages = Vec<(String, String)>;

#[derive(Clone, Copy)]
pub struct LockFile {
    pub name: &'static str,
    pub manager: PackageManager,
    read_packages: fn(&str) -> Option<Packages>,
}

/// The versions of each package in a lock file, by its normalized name.
pub type LockedVersions = FxHashMap<String, Vec<String>>;

impl LockFile {
    pub const ALL: [Self; 11] = [
        Self::new("package-lock.json", PackageManager::Npm, read_npm),
        Self::new("npm-shrinkwrap.json", PackageManager::Npm, read_npm),
        Self::new("pnpm-lock.yaml", PackageManager::Npm, |text| find_all(&PNPM_PACKAGE, text)),
        Self::new("yarn.lock", PackageManager::Npm, |text| find_all(&YARN_PACKAGE, text)),
        Self::new("bun.lock", PackageManager::Npm, |text| find_all(&BUN_PACKAGE, text)),
        Self::new("uv.lock", PackageManager::Python, read_toml_packages),
        Self::new("poetry.lock", PackageManager::Python, read_toml_packages),
        Self::new("pdm.lock", PackageManager::Python, read_toml_packages),
        Self::new("Pipfile.lock", PackageManager::Python, read_pipenv),
        Self::new("Cargo.lock", PackageManager::Cargo, read_toml_packages),
        Self::new("composer.lock", PackageManager::Composer, read_composer),
    ];

    const fn new(
        name: &'static str,
        manager: PackageManager,
        read_packages: fn(&str) -> Option<Packages>,
    ) -> Self {
        Self { name, manager, read_packages }
    }

    pub fn of(path: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|lock_file| lock_file.name == file_name(path))
    }

    /// `None` if the text does not parse.
    pub fn read(self, text: &str) -> Option<LockedVersions> {
        let mut versions = LockedVersions::default();
        for (name, version) in (self.read_packages)(text)? {
            versions.entry(self.manager.normalize(&name)).or_default().push(version);
        }
        Some(versions)
    }
}

fn find_all(package: &Pattern, text: &str) -> Option<Packages> {
    Some(package.captures_iter(text).map(|found| (found[1].into(), found[2].into())).collect())
}

fn read_toml_packages(text: &str) -> Option<Packages> {
    let lock = read_toml(text).ok()?;
    let describe = |package: &toml::Value| {
        Some((package.get("name")?.as_str()?.into(), package.get("version")?.as_str()?.into()))
    };
    Some(lock.get("package")?.as_array()?.iter().filter_map(describe).collect())
}

fn read_npm(text: &str) -> Option<Packages> {
    const FOLDER: &str = "node_modules/";
    let lock: Value = serde_json::from_str(text).ok()?;
    // The first format has only the table `dependencies`, whose keys are plain names.
    let Some(by_path) = lock.get("packages") else {
        return Some(versions_in(lock.get("dependencies")?).collect());
    };
    let mut packages = Packages::new();
    for (path, version) in versions_in(by_path) {
        // A package below another is not the one that the repository's code imports.
        if let Some((_, name)) = path.split_once(FOLDER)
            && !name.contains(FOLDER)
        {
            packages.push((name.to_owned(), version));
        }
    }
    Some(packages)
}

fn read_pipenv(text: &str) -> Option<Packages> {
    let lock: Value = serde_json::from_str(text).ok()?;
    let pinned = lock.as_object()?.values().flat_map(versions_in);
    Some(pinned.map(|(name, pin)| (name, pin.trim_start_matches('=').to_owned())).collect())
}

fn read_composer(text: &str) -> Option<Packages> {
    let lock: Value = serde_json::from_str(text).ok()?;
    let lists = ["packages", "packages-dev"].into_iter().filter_map(|key| lock[key].as_array());
    let describe = |package: &Value| {
        Some((package["name"].as_str()?.into(), package["version"].as_str()?.into()))
    };
    Some(lists.flatten().filter_map(describe).collect())
}

/// Each key of an object, with the `version` in its value.
fn versions_in(table: &Value) -> impl Iterator<Item = (String, String)> {
    let entries = table.as_object().into_iter().flatten();
    entries.filter_map(|(key, entry)| Some((key.clone(), entry["version"].as_str()?.to_owned())))
}
