//! What loom must know of a package manager to read what it has installed.

use super::disk::Disk;
use crate::lang::{Files, Layout, ModuleLocation};
use crate::resolve::Package;

/// What an ecosystem may look at.
#[derive(Clone, Copy)]
pub struct Search<'s> {
    pub disk: &'s Disk,
    /// The repository's manifests.
    pub layout: &'s Layout,
}

/// Whose a library's file is.
pub struct LibraryFile {
    pub package: Package,
    /// How the file's module is imported, such as `httpx._client`.
    pub import_path: String,
    /// The path that the language's reader is given, if not the library path. It is a part of the
    /// cache's key, so a short one lets all environments share the file's facts.
    pub lowered_as: Option<String>,
}

/// A package as its package manager knows it.
#[derive(Clone)]
pub struct InstalledPackage {
    /// The name under which a manifest asks for it, such as `PyYAML`.
    pub name: String,
    pub version: Option<String>,
    /// The names under which code imports it, such as `yaml`.
    pub import_names: Vec<String>,
    /// The library path of the folder with its manifest.
    pub folder: String,
}

/// Where the package managers of one language put things.
///
/// An `importer` is a path in the repository or a library path. Every answer must follow from the
/// arguments and from the disk alone, never from earlier calls or from environment variables: a
/// hook, a server and a shell share one index.
pub trait Ecosystem: Sync {
    /// One word, such as `npm`.
    fn name(&self) -> &'static str;

    /// The name of the dialect that its libraries are written in.
    fn dialect(&self) -> &'static str;

    /// Where the module is that `importer` imports, which may be back in the repository. It is
    /// `None` if no such module is installed, and `External` if one is that cannot be read.
    fn locate(
        &self,
        search: Search,
        module: &str,
        importer: &str,
        repository: &mut dyn Files,
    ) -> Option<ModuleLocation>;

    /// Like `locate`, for a submodule of the library's file or folder `parent`.
    fn locate_child(
        &self,
        _search: Search,
        _parent: &str,
        _name: &str,
        _repository: &mut dyn Files,
    ) -> Option<ModuleLocation> {
        None
    }

    /// Whose the file at a library path is. A file is read only if both its path and its real path
    /// are described, so this must be `None` outside a real environment. That keeps a stranger's
    /// links and manifests from showing other files.
    fn describe(&self, search: Search, path: &str) -> Option<LibraryFile>;

    /// A name for the files in which `importer` may find the `subject` without importing a file:
    /// a Go package, say, or the globals of TypeScript.
    fn provider_group(&self, _search: Search, _importer: &str, _subject: &str) -> Option<String> {
        None
    }

    /// The library paths of the files of such a group, in a fixed order.
    fn files_of_group(&self, _search: Search, _group: &str) -> Vec<String> {
        Vec::new()
    }

    /// The library paths of the folders in which the imports of `importer` are sought.
    fn environments(&self, search: Search, importer: &str) -> Vec<String>;

    /// Why the packages of one of those cannot be read, if they cannot.
    fn why_unread(&self, _environment: &str) -> Option<&'static str> {
        None
    }

    /// The packages in one of those folders.
    fn installed(&self, search: Search, environment: &str) -> Vec<InstalledPackage>;
}
