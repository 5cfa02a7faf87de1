//! Go's module cache, and the `vendor` folders that git ignores.

mod module_cache;
mod vendor;

use std::sync::Arc;

use super::disk::Disk;
use super::ecosystem::{Ecosystem, InstalledPackage, LibraryFile, Search};
use crate::lang::go::{self, BuildList};
use crate::lang::{Files, ModuleLocation};
use crate::resolve::{Package, is_library_path};
use crate::text::paths::{child, file_name, folder_of};

pub struct Go;

impl Ecosystem for Go {
    fn name(&self) -> &'static str {
        "go"
    }

    fn dialect(&self) -> &'static str {
        "go"
    }

    fn locate(
        &self,
        search: Search,
        module: &str,
        importer: &str,
        _repository: &mut dyn Files,
    ) -> Option<ModuleLocation> {
        // The program that uses a library chooses the versions of that library's own imports. So
        // these are only named here, and are found when a file of the repository looks into them.
        if is_library_path(importer) {
            let package = ModuleLocation::Package(go::installed_package(module));
            let is_standard = go::is_standard_import(module);
            return Some(if is_standard { ModuleLocation::External } else { package });
        }
        let folder = folder_of_package(search, module, importer)?;
        let (_, import_path) = owner_and_import_path(search.disk, &folder)?;
        Some(ModuleLocation::Package(go::installed_package(&import_path)))
    }

    fn describe(&self, search: Search, path: &str) -> Option<LibraryFile> {
        let (module, import_path) = owner_and_import_path(search.disk, folder_of(path))?;
        Some(LibraryFile {
            package: Package { ecosystem: self.name(), name: module.name, version: module.version },
            lowered_as: Some(go::path_of_installed_file(&import_path, file_name(path))),
            import_path,
        })
    }

    /// A group is the folder of a package.
    fn provider_group(&self, search: Search, importer: &str, subject: &str) -> Option<String> {
        let (package, _) = subject.rsplit_once('.')?;
        folder_of_package(search, &go::import_of_installed_package(package)?, importer)
    }

    fn files_of_group(&self, search: Search, folder: &str) -> Vec<String> {
        imported_files(search.disk, folder).iter().map(|name| child(folder, name)).collect()
    }

    fn environments(&self, search: Search, importer: &str) -> Vec<String> {
        let Some(build_list) = BuildList::of(importer, search.layout) else { return Vec::new() };
        match vendor::folder_of_build(search.disk, &build_list) {
            Some(vendor) => vec![vendor],
            None => module_cache::folders(search.disk).to_vec(),
        }
    }

    /// A cache serves every project of its user, so only what this one requires is listed.
    fn installed(&self, search: Search, environment: &str) -> Vec<InstalledPackage> {
        if !module_cache::folders(search.disk).iter().any(|cache| cache == environment) {
            return vendor::modules(search.disk, environment);
        }
        let mut installed: Vec<InstalledPackage> = Vec::new();
        for dependency in go::all_dependencies(search.layout) {
            let folder = module_cache::folder_of_module(environment, dependency.source);
            if search.disk.has_folder(&folder) {
                installed.push(InstalledPackage {
                    name: dependency.path.to_owned(),
                    version: Some(dependency.source.version.clone()),
                    import_names: vec![dependency.path.to_owned()],
                    folder,
                });
            }
        }
        installed.sort_by(|left, right| left.folder.cmp(&right.folder));
        installed.dedup_by(|left, right| left.folder == right.folder);
        installed
    }
}

/// The folder of the package `import` in the build that a file of the repository belongs to.
fn folder_of_package(search: Search, import: &str, importer: &str) -> Option<String> {
    let disk = search.disk;
    let build_list = BuildList::of(importer, search.layout)?;
    let dependencies = build_list.providing(import);
    if dependencies.is_empty() && go::is_standard_import(import) {
        return None;
    }
    let mut folders = Vec::new();
    if let Some(vendor) = vendor::folder_of_build(disk, &build_list) {
        folders.push(child(&vendor, import));
    }
    for dependency in dependencies {
        for cache in module_cache::folders(disk).iter() {
            let module_folder = module_cache::folder_of_module(cache, dependency.source);
            folders.push(module_folder + &import[dependency.path.len()..]);
        }
    }
    folders.into_iter().find(|folder| !imported_files(disk, folder).is_empty())
}

/// The names of the files that make up the package in a folder.
fn imported_files(disk: &Disk, folder: &str) -> Arc<Vec<String>> {
    disk.memo(folder, || {
        let mut names = disk.list(folder, ".go");
        names.retain(|name| go::is_imported_file(name));
        names
    })
}

/// The module that a package's folder belongs to, and the path by which the package is imported.
fn owner_and_import_path(disk: &Disk, folder: &str) -> Option<(InstalledPackage, String)> {
    let module = module_cache::module_holding(disk, folder)
        .or_else(|| vendor::module_holding(disk, folder))?;
    let import_path = [&module.name, folder.strip_prefix(&module.folder)?].concat();
    Some((module, import_path))
}
