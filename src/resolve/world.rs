//! What the resolver may ask about the repository.

use std::sync::OnceLock;

use super::unit::{FileId, Include, Unit};
use crate::facts::Key;
use crate::lang::{Dialect, Files, Layout, ModuleLocation, ProjectId, Projects};

/// The repository, as the resolver sees it. The questions about one path or id also take those
/// of the installed libraries' files.
pub trait World: Sync {
    fn has_file(&self, path: &str) -> bool;
    fn has_folder(&self, path: &str) -> bool;
    fn unit(&self, path: &str) -> Option<&Unit>;
    fn id_of(&self, path: &str) -> Option<FileId>;
    fn unit_by_id(&self, id: FileId) -> Option<&Unit>;
    /// The paths of the files with this name, sorted.
    fn paths_named(&self, name: &str) -> Vec<&str>;
    /// The paths of the files under a folder, at any depth, sorted.
    fn paths_under(&self, folder: &str) -> Vec<&str>;
    /// The files that provide something under `key`, ordered by path.
    fn providers(&self, key: Key) -> Box<dyn Iterator<Item = FileId> + '_>;
    /// The cache for a file's direct includes. It is kept here because it outlives the file's unit.
    fn includes(&self, id: FileId) -> Option<&OnceLock<Box<[Include]>>>;
    fn layout(&self) -> &Layout;
    fn projects(&self) -> &Projects;
    /// The projects that compile a file, starting with the one whose folder holds it.
    fn projects_of(&self, id: FileId) -> &[ProjectId];

    /// Where the module is installed that the file at `importer` imports. An editable install
    /// leads back into the `repository`.
    fn locate_library(
        &self,
        dialect: &Dialect,
        module: &str,
        importer: &str,
        repository: &mut dyn Files,
    ) -> Option<ModuleLocation>;
    /// Where a submodule of a library's file or folder is installed.
    fn locate_library_child(
        &self,
        parent: &str,
        name: &str,
        repository: &mut dyn Files,
    ) -> Option<ModuleLocation>;
    /// The libraries' files that provide something under `key`, among those in which `importer`
    /// may find the `subject`, such as a package or a class.
    fn library_providers(
        &self,
        dialect: &Dialect,
        importer: &str,
        subject: &str,
        key: Key,
    ) -> Vec<FileId>;
}
