//! The sources that Cargo has unpacked from a registry.

mod item_index;
mod registry;

use super::ecosystem::{Ecosystem, InstalledPackage, LibraryFile, Search};
use crate::lang::cargo::Requirement;
use crate::lang::{Files, ModuleLocation};
use crate::resolve::{Package, is_library_path};
use crate::text::paths::{below, child, folder_of, folders_above, is_within};
use item_index::ItemIndex;
use registry::InstalledCrate;

/// In the name of a group, this stands between a file and the subject. No path has it.
const SUBJECT_SEPARATOR: char = '\n';

pub struct Cargo;

impl Ecosystem for Cargo {
    fn name(&self) -> &'static str {
        "cargo"
    }

    fn dialect(&self) -> &'static str {
        "rust"
    }

    fn locate(
        &self,
        search: Search,
        module: &str,
        importer: &str,
        _repository: &mut dyn Files,
    ) -> Option<ModuleLocation> {
        let installed = if is_library_path(importer) {
            InstalledCrate::holding(search.disk, importer)?.dependency(search, module)?
        } else {
            let wanted = Requirement::in_repository(module, importer, search.layout)?;
            let lock_file = registry::lock_file_above(search.disk, importer)?;
            InstalledCrate::locked(search.disk, lock_file.package_for(&wanted)?)?
        };
        Some(ModuleLocation::File(installed.root_file.clone()))
    }

    fn describe(&self, search: Search, path: &str) -> Option<LibraryFile> {
        let installed = InstalledCrate::holding(search.disk, path)?;
        let package = Package {
            ecosystem: self.name(),
            name: installed.library_name.clone(),
            version: Some(installed.version.clone()),
        };
        Some(LibraryFile { package, import_path: import_path(&installed, path), lowered_as: None })
    }

    /// The `subject` is the name of a type or a macro in the crate of `importer`. An empty one asks
    /// for the files that may declare `importer` as a module.
    fn provider_group(&self, search: Search, importer: &str, subject: &str) -> Option<String> {
        let installed = InstalledCrate::holding(search.disk, importer)?;
        let file = if subject.is_empty() { importer } else { &installed.root_file };
        Some(format!("{file}{SUBJECT_SEPARATOR}{subject}"))
    }

    fn files_of_group(&self, search: Search, group: &str) -> Vec<String> {
        let Some((file, subject)) = group.rsplit_once(SUBJECT_SEPARATOR) else { return Vec::new() };
        let Some(installed) = InstalledCrate::holding(search.disk, file) else { return Vec::new() };
        if subject.is_empty() {
            return possible_parents(&installed, file);
        }
        let sources = folder_of(&installed.root_file);
        search.disk.memo(sources, || ItemIndex::of(search.disk, sources)).files_about(subject)
    }

    fn environments(&self, search: Search, importer: &str) -> Vec<String> {
        if registry::lock_file_above(search.disk, importer).is_none() {
            return Vec::new();
        }
        registry::source_folders(search.disk).to_vec()
    }

    /// A registry's folder serves every project of its user, so only what is locked is listed.
    fn installed(&self, search: Search, environment: &str) -> Vec<InstalledPackage> {
        let mut packages = Vec::new();
        for lock_file in registry::all_lock_files(search).iter() {
            for locked in lock_file.registry_packages() {
                if let Some(installed) = InstalledCrate::locked(search.disk, locked)
                    && is_within(&installed.folder, environment)
                {
                    packages.push(InstalledPackage {
                        name: locked.name.clone(),
                        version: Some(locked.version.clone()),
                        import_names: vec![installed.library_name.clone()],
                        folder: installed.folder.clone(),
                    });
                }
            }
        }
        packages.sort_by(|left, right| left.folder.cmp(&right.folder));
        packages.dedup_by(|left, right| left.folder == right.folder);
        packages
    }
}

/// The path of a file's module, judged by where the file is: `src/sync/mod.rs` is `tokio.sync`.
fn import_path(installed: &InstalledCrate, file: &str) -> String {
    let mut parts = vec![installed.library_name.as_str()];
    if file != installed.root_file
        && let Some(relative) = below(file, folder_of(&installed.root_file))
    {
        parts.extend(relative.trim_end_matches(".rs").split('/').filter(|part| *part != "mod"));
    }
    parts.join(".")
}

/// The files of the modules above a file, under both of their possible names.
fn possible_parents(installed: &InstalledCrate, file: &str) -> Vec<String> {
    let sources = folder_of(&installed.root_file);
    let mut parents = Vec::new();
    for folder in folders_above(file).take_while(|folder| below(folder, sources).is_some()) {
        parents.push(child(folder, "mod.rs"));
        parents.push(format!("{folder}.rs"));
    }
    parents.push(installed.root_file.clone());
    parents
}
