//! Finds an imported file by its path, without a build system's list of folders.
//!
//! Each method takes `templates` such as `"lib/{}.ex"`, in which `{}` stands for the imported
//! path, and returns the first file that exists.

use crate::lang::modules::{Files, Layout, ManifestContent};
use crate::text::paths::{folder_of, folders_above, join};

/// A computed folder with one of these words in it is taken to be the script's own, or one above.
const SCRIPT_FOLDER_WORDS: [&str; 4] = ["dir", "root", "source", "here"];

pub struct ModuleSearch<'s> {
    /// The path of the file that has the import.
    pub(super) importer: &'s str,
    pub(super) layout: &'s Layout,
    pub(super) files: &'s mut dyn Files,
}

impl ModuleSearch<'_> {
    /// Looks in the importer's folder.
    pub fn beside(&mut self, path: &str, templates: &[&str]) -> Option<String> {
        self.in_folder(folder_of(self.importer), path, templates)
    }

    /// Looks in the importer's folder, and then in each folder above it unless the path is
    /// explicitly relative.
    pub fn upwards(&mut self, path: &str, templates: &[&str]) -> Option<String> {
        if path.starts_with("./") || path.starts_with("../") {
            return self.beside(path, templates);
        }
        folders_above(self.importer).find_map(|folder| self.in_folder(folder, path, templates))
    }

    /// Like `upwards`, for a module whose dots stand for folders.
    pub fn dotted(&mut self, module: &str, templates: &[&str]) -> Option<String> {
        self.upwards(&module.replace('.', "/"), templates)
    }

    /// Like `upwards`, for a path that may start with a computed folder: `$(dirname "$0")/lib.sh`.
    pub fn computed(&mut self, path: &str, templates: &[&str]) -> Option<String> {
        let Some(last_computed) = path.rfind(['$', ')', '}']) else {
            return self.upwards(path, templates);
        };
        let separator = last_computed + path[last_computed..].find(['/', '\\'])?;
        let computed_folder = path[..separator].to_ascii_lowercase();
        if !SCRIPT_FOLDER_WORDS.iter().any(|word| computed_folder.contains(word)) {
            return None;
        }
        self.upwards(&path[separator + 1..], templates)
    }

    /// Looks in the folder of the nearest package called `package`, whose manifest is a `T`.
    pub fn in_package<T: ManifestContent>(
        &mut self,
        package: &str,
        path: &str,
        templates: &[&str],
    ) -> Option<String> {
        let (folder, _) = self.layout.named::<T>(package, self.importer).next()?;
        self.in_folder(folder, path, templates)
    }

    fn in_folder(&mut self, folder: &str, path: &str, templates: &[&str]) -> Option<String> {
        templates
            .iter()
            .filter_map(|template| join(folder, &template.replace("{}", path)))
            .find(|candidate| candidate != self.importer && self.files.has_file(candidate))
    }
}
