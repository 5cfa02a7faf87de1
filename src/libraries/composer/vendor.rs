//! Which `vendor` folder a file uses, and what its `composer/installed.json` says.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::libraries::disk::Disk;
use crate::libraries::ecosystem::InstalledPackage;
use crate::text::paths::{below, child, folders_above};

const PACKAGE_LIST: &str = "composer/installed.json";
/// A project is sought this many folders below the root. Each folder costs every command a look.
const MAX_PROJECT_DEPTH: usize = 3;

/// For each prefix of class names, the library paths of the folders that hold those classes.
pub type FoldersByPrefix = FxHashMap<String, Vec<String>>;

#[derive(Default)]
pub struct Vendor {
    /// Its real library path.
    pub folder: String,
    /// The packages, by their folders.
    pub packages: BTreeMap<String, InstalledPackage>,
    pub psr_4: FoldersByPrefix,
    pub psr_0: FoldersByPrefix,
    /// The files that the autoloader loads at once, which is how packages offer functions.
    pub always_loaded: Vec<String>,
}

impl Vendor {
    /// The one of the nearest project above a file of the repository that has any.
    pub fn of_importer(disk: &Disk, importer: &str) -> Option<Arc<Self>> {
        let is_shallow = |folder: &&str| folder.matches('/').count() < MAX_PROJECT_DEPTH;
        folders_above(importer).filter(is_shallow).find_map(|project| {
            let folder = disk.memo(project, || folder_of_project(disk, project));
            Some(Self::at(disk, folder.as_deref()?))
        })
    }

    /// The one that a library's file lies in.
    pub fn holding(disk: &Disk, path: &str) -> Option<Arc<Self>> {
        // A package may ship a `vendor` folder of its own, so the outermost counts.
        let has_list = |folder: &&str| disk.has_file(&child(folder, PACKAGE_LIST));
        Some(Self::at(disk, folders_above(path).filter(has_list).last()?))
    }

    /// It has no packages if its list cannot be read.
    pub fn at(disk: &Disk, folder: &str) -> Arc<Self> {
        disk.memo(folder, || {
            let mut vendor = Self { folder: folder.to_owned(), ..Self::default() };
            for package in listed_packages(disk, folder) {
                vendor.add(disk, package);
            }
            vendor
        })
    }

    pub fn package_holding(&self, path: &str) -> Option<&InstalledPackage> {
        folders_above(path).find_map(|folder| self.packages.get(folder))
    }

    fn add(&mut self, disk: &Disk, package: ListedPackage) {
        let ListedPackage { name, version, install_path, autoload } = package;
        let install_path = install_path.unwrap_or_else(|| format!("../{name}"));
        let Some(folder) = disk.resolve(&child(&self.folder, "composer"), &install_path) else {
            return;
        };
        if below(&folder, &self.folder).is_none() {
            return;
        }
        if let Lenient::Valid(autoload) = autoload {
            add_folders(&mut self.psr_4, autoload.psr_4, disk, &folder);
            add_folders(&mut self.psr_0, autoload.psr_0, disk, &folder);
            // A polyfill only stands in for functions that PHP itself has.
            if !name.contains("polyfill") {
                let files = autoload.files.iter();
                self.always_loaded.extend(files.filter_map(|file| disk.resolve(&folder, file)));
            }
        }
        let import_names = vec![name.clone()];
        self.packages
            .insert(folder.clone(), InstalledPackage { name, version, import_names, folder });
    }
}

fn add_folders(known: &mut FoldersByPrefix, listed: Mappings, disk: &Disk, package_folder: &str) {
    let Lenient::Valid(listed) = listed else { return };
    for (prefix, paths) in listed {
        let paths = match paths {
            Paths::One(path) => vec![path],
            Paths::Several(paths) => paths,
        };
        // Composer takes even a path that starts with a slash to lie in the package.
        let in_package = |path: &String| disk.resolve(package_folder, path.trim_start_matches('/'));
        known.entry(prefix).or_default().extend(paths.iter().filter_map(in_package));
    }
}

/// The real path of a project's `vendor` folder, if Composer has installed anything there.
fn folder_of_project(disk: &Disk, project: &str) -> Option<String> {
    let project = disk.of_repository(project);
    let manifest = disk.text(&child(&project, "composer.json"))?;
    let manifest = serde_json::from_str::<ProjectManifest>(&manifest).ok();
    let chosen = manifest.and_then(|manifest| manifest.config?.vendor_dir);
    let folder = disk.real_path(&disk.resolve(&project, chosen.as_deref().unwrap_or("vendor"))?)?;
    if disk.has_file(&child(&folder, PACKAGE_LIST)) { Some(folder) } else { None }
}

fn listed_packages(disk: &Disk, vendor: &str) -> Vec<ListedPackage> {
    let Some(text) = disk.text(&child(vendor, PACKAGE_LIST)) else { return Vec::new() };
    match serde_json::from_str(&text) {
        Ok(PackageList::Version2 { packages } | PackageList::Version1(packages)) => packages,
        Err(_) => Vec::new(),
    }
}

#[derive(Deserialize)]
struct ProjectManifest {
    config: Option<ProjectConfig>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct ProjectConfig {
    vendor_dir: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum PackageList {
    Version2 { packages: Vec<ListedPackage> },
    Version1(Vec<ListedPackage>),
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct ListedPackage {
    name: String,
    version: Option<String>,
    /// The path from the `composer` folder. Composer 1 does not write it.
    install_path: Option<String>,
    #[serde(default)]
    autoload: Lenient<Autoload>,
}

#[derive(Deserialize)]
struct Autoload {
    #[serde(default, rename = "psr-4")]
    psr_4: Mappings,
    #[serde(default, rename = "psr-0")]
    psr_0: Mappings,
    #[serde(default)]
    files: Vec<String>,
}

type Mappings = Lenient<BTreeMap<String, Paths>>;

#[derive(Deserialize)]
#[serde(untagged)]
enum Paths {
    One(String),
    Several(Vec<String>),
}

/// A part of the list that may have another shape, since PHP writes an empty object as `[]`.
#[derive(Deserialize)]
#[serde(untagged)]
enum Lenient<T> {
    Valid(T),
    Other(serde::de::IgnoredAny),
}

impl<T> Default for Lenient<T> {
    fn default() -> Self {
        Self::Other(serde::de::IgnoredAny)
    }
}
