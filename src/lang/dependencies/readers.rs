//! Which files declare dependencies, and how each is read.

use super::declared::DependencyList;
use super::manager::PackageManager;
use super::{cargo, go, json, python};
use crate::text::paths::{extension_of, file_name, folder_of, stem_of};

/// A folder of this name holds the requirements files of the project above it.
const REQUIREMENTS_FOLDER: &str = "requirements";

#[derive(Clone, Copy)]
pub struct ManifestFormat {
    pub manager: PackageManager,
    /// Reads a manifest's text. The error says what is wrong with it.
    pub read: fn(&str) -> Result<DependencyList, String>,
}

impl ManifestFormat {
    /// `None` if the file at `path` declares no dependencies that loom reads.
    pub fn of(path: &str) -> Option<Self> {
        let format = |manager, read| Some(Self { manager, read });
        match file_name(path) {
            "package.json" => format(PackageManager::Npm, json::read_package),
            "composer.json" => format(PackageManager::Composer, json::read_composer),
            "Cargo.toml" => format(PackageManager::Cargo, cargo::read),
            "go.mod" => format(PackageManager::Go, go::read),
            "pyproject.toml" => format(PackageManager::Python, python::read_pyproject),
            "setup.cfg" => format(PackageManager::Python, python::read_setup_cfg),
            "Pipfile" => format(PackageManager::Python, python::read_pipfile),
            _ if is_requirements_file(path) => {
                format(PackageManager::Python, |text| Ok(python::read_requirements(text)))
            }
            _ => None,
        }
    }

    /// The folder whose code may import what the manifest at `path` declares.
    pub fn covered_folder(path: &str) -> &str {
        let folder = folder_of(path);
        if is_requirements_file(path) && file_name(folder) == REQUIREMENTS_FOLDER {
            folder_of(folder)
        } else {
            folder
        }
    }
}

fn is_requirements_file(path: &str) -> bool {
    if !matches!(extension_of(path), "txt" | "in") {
        return false;
    }
    let stem = stem_of(path).to_ascii_lowercase();
    stem.starts_with("requirements")
        || stem.ends_with("requirements")
        || file_name(folder_of(path)) == REQUIREMENTS_FOLDER
}
