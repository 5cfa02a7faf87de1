//! The `vendor` folder that Composer fills. Its classes are found as its autoloader finds them.

mod autoload;
mod vendor;

use super::ecosystem::{Ecosystem, InstalledPackage, LibraryFile, Search};
use crate::lang::{Files, ModuleLocation};
use crate::resolve::Package;
use crate::text::paths::file_name;
use vendor::Vendor;

pub struct Composer;

impl Ecosystem for Composer {
    fn name(&self) -> &'static str {
        "composer"
    }

    fn dialect(&self) -> &'static str {
        "php"
    }

    /// PHP imports names, and never a library's file.
    fn locate(&self, _: Search, _: &str, _: &str, _: &mut dyn Files) -> Option<ModuleLocation> {
        None
    }

    fn describe(&self, search: Search, path: &str) -> Option<LibraryFile> {
        let vendor = Vendor::holding(search.disk, path)?;
        let owner = vendor.package_holding(path)?;
        let package = Package {
            ecosystem: self.name(),
            name: owner.name.clone(),
            version: owner.version.clone(),
        };
        // A file declares its own namespaces, so it has no import path.
        let lowered_as = Some(file_name(path).to_owned());
        Some(LibraryFile { package, import_path: String::new(), lowered_as })
    }

    /// A group is the file of one class, or else a `vendor` folder, which stands for the files that
    /// are always loaded.
    fn provider_group(&self, search: Search, importer: &str, subject: &str) -> Option<String> {
        let vendor = Vendor::of_importer(search.disk, importer)?;
        let class = subject.trim_start_matches('.').replace('.', "\\");
        let names_class = !subject.ends_with('.');
        if names_class && let Some(file) = autoload::file_of_class(search.disk, &vendor, &class) {
            return Some(file);
        }
        Some(vendor.folder.clone())
    }

    fn files_of_group(&self, search: Search, group: &str) -> Vec<String> {
        if search.disk.has_file(group) {
            return vec![group.to_owned()];
        }
        Vendor::at(search.disk, group).always_loaded.clone()
    }

    fn environments(&self, search: Search, importer: &str) -> Vec<String> {
        Vendor::of_importer(search.disk, importer)
            .iter()
            .map(|vendor| vendor.folder.clone())
            .collect()
    }

    fn installed(&self, search: Search, environment: &str) -> Vec<InstalledPackage> {
        Vendor::at(search.disk, environment).packages.values().cloned().collect()
    }
}
