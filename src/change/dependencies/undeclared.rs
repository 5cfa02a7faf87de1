//! Imports of packages that no manifest declares for the importing file.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::declared::Declarations;
use super::import_names::ImportNames;
use super::installed::Installations;
use super::uses::{LibraryUse, LibraryUses};
use crate::lang::dependencies::PackageManager;
use crate::repo::Repo;
use crate::text::paths::{child, folders_above, stem_of};
use crate::text::pattern::{Pattern, pattern};

/// In Rust the compiler refuses such an import, and in PHP a namespace does not tell its package.
const MANAGERS: [PackageManager; 3] =
    [PackageManager::Npm, PackageManager::Python, PackageManager::Go];
/// The files that declare Python's dependencies in ways that loom does not read.
const UNREAD_PYTHON_MANIFESTS: [&str; 5] =
    ["setup.py", "environment.yml", "environment.yaml", "pixi.toml", "tox.ini"];
/// A script declares its own dependencies below this line (PEP 723).
const SCRIPT_METADATA: &str = "# /// script";

/// What a registry accepts as a name. An alias such as `@/cart` or `~icons` is not one.
static PACKAGE_NAME: Pattern = pattern!(r"^(?:@[\w.-]+/)?[[:alnum:]][\w./-]*$");

/// The imports that no manifest accounts for, by their package.
pub type UndeclaredImports<'u> = BTreeMap<(PackageManager, &'u str), Vec<&'u LibraryUse>>;

/// `declared` has the place and the package of each import that a dependency offers.
pub fn find<'u>(
    repo: &Repo,
    declarations: &Declarations,
    installations: &Installations,
    uses: &'u LibraryUses,
    declared: &FxHashSet<(&str, &str)>,
) -> UndeclaredImports<'u> {
    // An alias or a search path that loom does not know may lead to a file or a folder.
    let parts = installations.overlay.paths().flat_map(|path| path.split('/'));
    let local_names: FxHashSet<&str> = parts.map(stem_of).collect();

    let mut undeclared = UndeclaredImports::new();
    for manager in MANAGERS {
        for import in uses.all(manager).filter(|used| used.is_import()) {
            let LibraryUse { package, path, symbol, .. } = import;
            let is_candidate = !declared.contains(&(path, symbol))
                && PACKAGE_NAME.is_match(package)
                && declarations.has_manifest_above(manager, path)
                && !declarations.has_unread_manifest_above(manager, path)
                && !declarations.is_own_package(manager, package);
            if !is_candidate {
                continue;
            }
            let first_part = package.trim_start_matches('@').split('/').next().unwrap_or(package);
            let may_be_local = local_names.contains(first_part)
                && installations.offering(manager, package, path).is_empty();
            if !may_be_local && !is_declared_elsewhere(repo, manager, path, &[package]) {
                undeclared.entry((manager, package)).or_default().push(import);
            }
        }
    }
    undeclared
}

/// Whether a file that loom does not read as a manifest may declare a package for `path`.
pub fn is_declared_elsewhere(
    repo: &Repo,
    manager: PackageManager,
    path: &str,
    names: &[&str],
) -> bool {
    if manager != PackageManager::Python {
        return false;
    }
    if repo.text_of(path).is_some_and(|text| text.contains(SCRIPT_METADATA)) {
        return true;
    }
    let names: Vec<String> = names.iter().map(|name| manager.normalize(name)).collect();
    let is_name = |word: &str| {
        let key = manager.normalize(word);
        let modules = ImportNames::well_known(&key).unwrap_or_default();
        names.contains(&key) || modules.iter().any(|name| names.contains(&manager.normalize(name)))
    };
    let paths = folders_above(path)
        .flat_map(|folder| UNREAD_PYTHON_MANIFESTS.map(|name| child(folder, name)));
    let mut texts = paths.filter_map(|path| repo.text_of(&path));
    texts.any(|text| text.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).any(is_name))
}
