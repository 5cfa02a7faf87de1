//! Finds packages in `node_modules`, and the declaration file that an import leads to.
//!
//! Every path that is returned is free of links. pnpm keeps a package's dependencies beside its
//! real folder, so that is where the search from its files must start.

use std::sync::Arc;

use crate::lang::npm::{
    ExportConditions, InstalledManifest, MAIN_SUBPATH, PackageSpecifier, declarations_at,
    is_node_module, is_relative,
};
use crate::libraries::disk::Disk;
use crate::text::paths::{child, file_name, folder_of, folders_above, join};

pub const NODE_MODULES: &str = "node_modules";

/// A library path, as a package's folder and the rest.
pub struct PathInPackage<'p> {
    pub folder: &'p str,
    /// The folder's name in `node_modules`, with its scope.
    pub name: &'p str,
    pub inside: &'p str,
}

impl<'p> PathInPackage<'p> {
    /// `None` unless the path is in a package in some `node_modules`. A link may lead to one
    /// outside the repository, which must have a manifest to show that it is real.
    pub fn of(disk: &Disk, path: &'p str) -> Option<Self> {
        let in_repository = disk.in_repository(path);
        let (_, below) = path.rsplit_once("/node_modules/")?;
        let name = PackageSpecifier::parse(below).name;
        let (folder, inside) = path.split_at(path.len() - below.len() + name.len());
        let is_installed = match in_repository {
            // The repository itself may lie in a `node_modules`.
            Some(from_root) => from_root.len() > below.len(),
            None => disk.has_file(&child(folder, "package.json")),
        };
        if !is_installed {
            return None;
        }
        Some(Self { folder, name, inside: inside.trim_start_matches('/') })
    }
}

/// The `node_modules` folders in which the file at a library path finds packages, nearest first.
pub fn environments_of(disk: &Disk, path: &str) -> Arc<Vec<String>> {
    disk.memo(folder_of(path), || {
        let holders =
            searched_folders(disk, path).filter(|folder| file_name(folder) != NODE_MODULES);
        let environments = holders.map(|folder| child(folder, NODE_MODULES));
        environments.filter(|environment| disk.has_folder(environment)).collect()
    })
}

/// The folders above a file, as far as the repository's root or the top of the installation that
/// holds it. Those further up may belong to anyone.
pub fn searched_folders<'p>(disk: &Disk, path: &'p str) -> impl Iterator<Item = &'p str> + use<'p> {
    let top_length = match disk.in_repository(path) {
        Some(_) => disk.of_repository("").len(),
        None => path.find("/node_modules/").unwrap_or(path.len()),
    };
    folders_above(path).take_while(move |folder| folder.len() >= top_length)
}

/// The names of the packages in a `node_modules`, sorted.
pub fn package_names(disk: &Disk, environment: &str) -> Vec<String> {
    let mut names = Vec::new();
    for name in disk.list(environment, "") {
        if name.starts_with('@') {
            let in_scope = disk.list(&child(environment, &name), "");
            names.extend(in_scope.iter().map(|package| child(&name, package)));
        } else if !name.starts_with('.') {
            names.push(name);
        }
    }
    names
}

pub fn manifest_in(disk: &Disk, folder: &str) -> Arc<InstalledManifest> {
    disk.memo(folder, || match disk.text(&child(folder, "package.json")) {
        Some(text) => InstalledManifest::read(&text),
        None => InstalledManifest::default(),
    })
}

/// The name of the package that `@types/…` describes. Any other name stays as it is.
pub fn described_name(name: &str) -> String {
    let Some(described) = name.strip_prefix("@types/") else { return name.to_owned() };
    match described.split_once("__") {
        Some((scope, package)) => format!("@{scope}/{package}"),
        None => described.to_owned(),
    }
}

fn types_package_name(name: &str) -> String {
    format!("@types/{}", name.trim_start_matches('@').replace('/', "__"))
}

/// What an import finds in `node_modules`.
pub enum Found {
    /// The library path of a declaration file.
    Declarations(String),
    /// A package that is a link to this folder of the repository.
    Linked(String),
}

pub struct PackageSearch<'s> {
    pub disk: &'s Disk,
    /// The library path of the importing file.
    pub from: &'s str,
    pub conditions: ExportConditions,
}

impl PackageSearch<'_> {
    /// `None` if nothing that is installed declares the module's types.
    pub fn find(&self, module: &str) -> Option<Found> {
        if is_relative(module) {
            return self.at_path(&join(folder_of(self.from), module)?);
        }
        if module.starts_with('#') {
            return self.through_imports_field(module);
        }
        // The runtime's own module wins over a package of the same name.
        if is_node_module(module) {
            return None;
        }
        self.in_environments(module)
    }

    fn at_path(&self, path: &str) -> Option<Found> {
        let file = declarations_at(path, &mut self.disk.files());
        self.real_file(&file.or_else(|| self.declarations_in(path, MAIN_SUBPATH))?)
    }

    fn through_imports_field(&self, module: &str) -> Option<Found> {
        let folder = PathInPackage::of(self.disk, self.from)?.folder;
        let targets = manifest_in(self.disk, folder).import_targets(module, &self.conditions);
        targets.iter().find_map(|target| {
            if is_relative(target) {
                self.at_path(&join(folder, target)?)
            } else {
                self.in_environments(target)
            }
        })
    }

    fn in_environments(&self, module: &str) -> Option<Found> {
        let PackageSpecifier { name, subpath } = PackageSpecifier::parse(module);
        for environment in environments_of(self.disk, self.from).iter() {
            for name in [name, &types_package_name(name)] {
                let Some(folder) = self.disk.real_path(&child(environment, name)) else { continue };
                if let Some(in_repository) = self.disk.in_repository(&folder)
                    && PathInPackage::of(self.disk, &folder).is_none()
                {
                    return Some(Found::Linked(in_repository.to_owned()));
                }
                if let Some(found) = self.in_package(&folder, &subpath) {
                    return Some(found);
                }
            }
        }
        None
    }

    fn in_package(&self, folder: &str, subpath: &str) -> Option<Found> {
        // This keeps a link from making loom read a manifest elsewhere.
        PathInPackage::of(self.disk, folder)?;
        if let Some(file) = self.declarations_in(folder, subpath) {
            return self.real_file(&file);
        }
        // Before `exports`, a subpath was a folder with a manifest of its own.
        self.real_file(&self.declarations_in(&join(folder, subpath)?, MAIN_SUBPATH)?)
    }

    fn declarations_in(&self, folder: &str, subpath: &str) -> Option<String> {
        PathInPackage::of(self.disk, folder)?;
        let manifest = manifest_in(self.disk, folder);
        manifest.declarations(folder, subpath, &self.conditions, &mut self.disk.files())
    }

    fn real_file(&self, path: &str) -> Option<Found> {
        let real_path = self.disk.real_path(path)?;
        PathInPackage::of(self.disk, &real_path)?;
        Some(Found::Declarations(real_path))
    }
}
