//! Python's virtual environments, and conda's.

mod distributions;
mod editables;
mod environments;
mod modules;
mod site_packages;

use super::ecosystem::{Ecosystem, InstalledPackage, LibraryFile, Search};
use crate::lang::{Files, ModuleLocation};
use crate::resolve::{Package, is_library_path};
use crate::text::paths::file_name;
use site_packages::{InstalledPath, site_packages_of};

pub struct Python;

impl Ecosystem for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn dialect(&self) -> &'static str {
        "python"
    }

    fn locate(
        &self,
        search: Search,
        module: &str,
        importer: &str,
        repository: &mut dyn Files,
    ) -> Option<ModuleLocation> {
        let disk = search.disk;
        if !is_library_path(importer) {
            let environment = environments::environment_of(search, importer)?;
            let site_packages = site_packages_of(disk, &environment)?;
            return modules::locate(disk, &site_packages, module, repository);
        }
        let importer = InstalledPath::parse(disk, importer)?;
        let located = importer
            .absolute_name(module)
            .and_then(|name| modules::locate(disk, importer.site_packages, &name, repository));
        Some(located.unwrap_or(ModuleLocation::External))
    }

    fn locate_child(
        &self,
        search: Search,
        parent: &str,
        name: &str,
        repository: &mut dyn Files,
    ) -> Option<ModuleLocation> {
        let parent = InstalledPath::parse(search.disk, parent)?;
        if !parent.is_package() {
            return None;
        }
        let module = format!("{}.{name}", parent.module_parts().join("."));
        modules::locate(search.disk, parent.site_packages, &module, repository)
    }

    fn describe(&self, search: Search, path: &str) -> Option<LibraryFile> {
        let installed = InstalledPath::parse(search.disk, path)?;
        let parts = installed.module_parts();
        let name = parts.first()?.to_string();
        let version = distributions::version_of(search.disk, installed.site_packages, &name);
        Some(LibraryFile {
            package: Package { ecosystem: self.name(), name, version },
            import_path: parts.join("."),
            lowered_as: Some(file_name(path).to_owned()),
        })
    }

    fn environments(&self, search: Search, importer: &str) -> Vec<String> {
        environments::environment_of(search, importer).into_iter().collect()
    }

    fn installed(&self, search: Search, environment: &str) -> Vec<InstalledPackage> {
        match site_packages_of(search.disk, environment) {
            Some(site_packages) => distributions::installed(search.disk, &site_packages),
            None => Vec::new(),
        }
    }
}
