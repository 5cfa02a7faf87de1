//! What a search for a module may ask, and what it finds.

/// The repository's listing. Each question is recorded, so that a search is repeated when an answer
/// to it changes.
pub trait Files {
    fn has_file(&mut self, path: &str) -> bool;
    fn has_folder(&mut self, path: &str) -> bool;
    /// The paths of the files with this name, sorted.
    fn named(&mut self, name: &str) -> Vec<&str>;
    /// The paths of the files under a folder, at any depth, sorted.
    fn under(&mut self, folder: &str) -> Vec<&str>;
}

/// Where an imported module is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ModuleLocation {
    File(String),
    /// A module that has one file for each platform.
    Variants(Vec<String>),
    /// A module that a bundler makes of any number of files. It has none of their exports.
    Assets(Vec<String>),
    /// A package that is only a folder.
    Folder(String),
    /// A package that many files add to, by its full name.
    Package(String),
    /// The dialect's stub, or the module of this name inside it.
    Stub(Option<String>),
    /// The module belongs to a dependency or to the standard library.
    External,
    /// The module ought to be in the repository, and is not.
    Missing,
}

impl ModuleLocation {
    /// The files that the location names one by one.
    pub fn files(&self) -> &[String] {
        match self {
            Self::File(path) => std::slice::from_ref(path),
            Self::Variants(paths) | Self::Assets(paths) => paths,
            _ => &[],
        }
    }
}
