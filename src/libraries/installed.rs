//! The installed libraries of all ecosystems, as one update or one command sees them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cache::{Cache, Declarations};
use super::cargo::Cargo;
use super::composer::Composer;
use super::disk::Disk;
use super::ecosystem::{Ecosystem, InstalledPackage, LibraryFile, Search};
use super::go::Go;
use super::npm::Npm;
use super::observations::{Observations, digest};
use super::paths::{ecosystem_of, to_system};
use super::python::Python;
use super::units::UnitTable;
use crate::facts::Key;
use crate::facts::Values;
use crate::lang::{
    Dialect, ExtractedFile, FileClass, Files, Language, Layout, ModuleLocation, classify,
};
use crate::repo::{Content, FileContent, Repo};
use crate::resolve::{FileId, Library, Unit};
use crate::text::paths::{child, file_name, is_within};

/// Each dialect has at most one ecosystem.
static ECOSYSTEMS: &[&dyn Ecosystem] = &[&Cargo, &Composer, &Go, &Npm, &Python];

/// A group with more files than this provides nothing.
const MAX_FILES_OF_GROUP: usize = 2000;
/// Nor does a group whose facts take more memory than this.
const MAX_BYTES_OF_GROUP: usize = 256 << 20;

/// A search of a package's text gives up after this many files and folders.
const MAX_SEARCHED_ENTRIES: usize = 30_000;

/// The name of the dialect whose libraries an ecosystem installs.
pub fn dialect_of_ecosystem(name: &str) -> Option<&'static str> {
    Some(ECOSYSTEMS.iter().find(|ecosystem| ecosystem.name() == name)?.dialect())
}

/// A hash of the settings that decide which libraries are read.
pub fn settings_fingerprint(repo: &Repo) -> u64 {
    let settings = &repo.settings;
    digest((settings.libraries(), settings.library_folders(), settings.environments()))
}

/// A folder in which packages are installed.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Environment {
    pub ecosystem: &'static str,
    /// Its library path.
    pub folder: String,
    /// Why its packages cannot be read, if they cannot.
    pub why_unread: Option<&'static str>,
}

/// A library's file, read for showing.
pub struct LibrarySource {
    pub shown_path: String,
    /// The text, with credentials redacted.
    pub text: String,
    /// Its outline is indexed by the `symbol` of a declaration in the file's unit.
    pub extracted: ExtractedFile,
}

/// An ecosystem, with its view of the disk.
struct Finder {
    ecosystem: &'static dyn Ecosystem,
    disk: Disk,
}

impl Finder {
    fn search<'s>(&'s self, layout: &'s Layout) -> Search<'s> {
        Search { disk: &self.disk, layout }
    }
}

/// The files of a group that provide something under each key.
#[derive(Default)]
struct GroupProviders(FxHashMap<Key, Vec<FileId>>);

pub struct Libraries {
    /// It is empty if the settings turn libraries off.
    finders: Vec<Finder>,
    units: UnitTable,
    cache: Cache,
}

/// What the resolver asks. `World` explains each question.
impl Libraries {
    /// It does not look at the disk until it is asked something.
    pub fn new(repo: &Repo) -> Self {
        let shared_repo = Arc::new(repo.clone());
        let ecosystems = if repo.settings.libraries() { ECOSYSTEMS } else { &[] };
        let mut finders = Vec::new();
        for &ecosystem in ecosystems {
            let disk = Disk::new(Arc::clone(&shared_repo), ecosystem.name());
            finders.push(Finder { ecosystem, disk });
        }
        Self { finders, units: UnitTable::default(), cache: Cache::new(repo) }
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.finder_of_path(path).is_some_and(|finder| finder.disk.has_file(path))
    }

    pub fn has_folder(&self, path: &str) -> bool {
        self.finder_of_path(path).is_some_and(|finder| finder.disk.has_folder(path))
    }

    pub fn id_of(&self, path: &str) -> Option<FileId> {
        if self.has_file(path) { self.units.id_of(path) } else { None }
    }

    /// `None` for a file that is too large, cannot be parsed, or is not a library's source.
    pub fn unit(&self, layout: &Layout, id: FileId) -> Option<&Unit> {
        self.units.unit(id, |path| self.load(layout, id, path))
    }

    pub fn locate(
        &self,
        layout: &Layout,
        dialect: &Dialect,
        module: &str,
        importer: &str,
        repository: &mut dyn Files,
    ) -> Option<ModuleLocation> {
        let finder = self.finder_of_dialect(dialect)?;
        finder.ecosystem.locate(finder.search(layout), module, importer, repository)
    }

    pub fn locate_child(
        &self,
        layout: &Layout,
        parent: &str,
        name: &str,
        repository: &mut dyn Files,
    ) -> Option<ModuleLocation> {
        let finder = self.finder_of_path(parent)?;
        finder.ecosystem.locate_child(finder.search(layout), parent, name, repository)
    }

    pub fn providers(
        &self,
        layout: &Layout,
        dialect: &Dialect,
        importer: &str,
        subject: &str,
        key: Key,
    ) -> Vec<FileId> {
        let Some(finder) = self.finder_of_dialect(dialect) else { return Vec::new() };
        let search = finder.search(layout);
        let Some(group) = finder.ecosystem.provider_group(search, importer, subject) else {
            return Vec::new();
        };
        let providers = finder.disk.memo(&group, || {
            self.read_group(layout, &finder.ecosystem.files_of_group(search, &group))
        });
        providers.0.get(&key).cloned().unwrap_or_default()
    }

    fn read_group(&self, layout: &Layout, paths: &[String]) -> GroupProviders {
        let mut providers = GroupProviders::default();
        if paths.len() > MAX_FILES_OF_GROUP {
            return providers;
        }
        let mut bytes = 0;
        for unit in paths.iter().filter_map(|path| self.unit(layout, self.id_of(path)?)) {
            bytes += unit.facts.bytes();
            if bytes > MAX_BYTES_OF_GROUP {
                return GroupProviders::default();
            }
            for key in unit.facts.provided_keys() {
                providers.0.entry(key).or_default().push(unit.id);
            }
        }
        providers
    }

    fn load(&self, layout: &Layout, id: FileId, path: &str) -> Option<Unit> {
        let SourceFile { language, content, described } = self.read(layout, path)?;
        let LibraryFile { package, import_path, lowered_as } = described;
        let lowered_as = lowered_as.as_deref().unwrap_or(path);
        let key = Cache::key(lowered_as, &content);
        let Declarations { facts, is_whole } = match self.cache.get(&key) {
            Some(cached) => cached,
            None => {
                let (_, extracted) = extract(language, lowered_as, content)?;
                let declarations = declarations_of(extracted);
                self.cache.put(&key, &declarations);
                declarations
            }
        };
        let library = Library { package, import_path, is_whole };
        Some(Unit::of_library(id, path.to_owned(), language.dialect, facts, library))
    }

    /// The only way to the text of a library's source.
    fn read(&self, layout: &Layout, path: &str) -> Option<SourceFile> {
        let finder = self.finder_of_path(path)?;
        let search = finder.search(layout);
        let described = finder.ecosystem.describe(search, path)?;
        let real_path = finder.disk.real_path(path)?;
        if real_path != path {
            finder.ecosystem.describe(search, &real_path)?;
        }
        let FileClass::Source(language) = classify(file_name(&real_path)) else { return None };
        if language.dialect.name != finder.ecosystem.dialect() {
            return None;
        }
        Some(SourceFile { language, content: finder.disk.content(&real_path)?, described })
    }

    fn finder_of_path(&self, path: &str) -> Option<&Finder> {
        self.finder_named(ecosystem_of(path)?)
    }

    fn finder_named(&self, name: &str) -> Option<&Finder> {
        self.finders.iter().find(|finder| finder.ecosystem.name() == name)
    }

    fn finder_of_dialect(&self, dialect: &Dialect) -> Option<&Finder> {
        self.finders.iter().find(|finder| finder.ecosystem.dialect() == dialect.name)
    }
}

/// What an update asks.
impl Libraries {
    /// The size of the facts that are held now.
    pub fn unpacked_bytes(&self) -> usize {
        self.units.unpacked_bytes()
    }

    /// Lets go of all facts. They come back from the cache when they are asked for.
    pub fn evict_all(&mut self) {
        self.units.evict_all();
    }

    /// What each ecosystem has asked of the disk, after its name.
    pub fn take_observations(&self) -> impl Iterator<Item = (&'static str, Observations)> {
        self.finders.iter().map(|finder| (finder.ecosystem.name(), finder.disk.take_observations()))
    }
}

/// What the features ask.
impl Libraries {
    /// Reads a library's file with its outline. Call this only inside `with_deep_stack`.
    pub fn source(&self, layout: &Layout, path: &str) -> Option<LibrarySource> {
        let SourceFile { language, content, described } = self.read(layout, path)?;
        let lowered_as = described.lowered_as.as_deref().unwrap_or(path);
        let (text, extracted) = extract(language, lowered_as, content)?;
        Some(LibrarySource { shown_path: self.shown_path(path), text, extracted })
    }

    /// The environments of all ecosystems that a path in the repository has.
    pub fn environments(&self, layout: &Layout, importer: &str) -> Vec<Environment> {
        let mut environments = Vec::new();
        for finder in &self.finders {
            for folder in finder.ecosystem.environments(finder.search(layout), importer) {
                let why_unread = finder.ecosystem.why_unread(&folder);
                environments.push(Environment {
                    ecosystem: finder.ecosystem.name(),
                    folder,
                    why_unread,
                });
            }
        }
        environments
    }

    pub fn packages_in(&self, layout: &Layout, environment: &Environment) -> Vec<InstalledPackage> {
        let Some(finder) = self.finder_named(environment.ecosystem) else { return Vec::new() };
        finder.ecosystem.installed(finder.search(layout), &environment.folder)
    }

    /// The text of a file beside a package's manifest. It is for finding names, and is not shown.
    pub fn metadata(&self, package: &InstalledPackage, name: &str) -> Option<String> {
        self.finder_of_path(&package.folder)?.disk.text(&child(&package.folder, name))
    }

    /// Whether a source file with this ending under a folder passes a test. It is also true if the
    /// folder or a file is too large to search. Links that lead out of the folder are left out, and
    /// so are the packages that are installed inside it.
    pub fn may_have_source(&self, folder: &str, ending: &str, test: &dyn Fn(&str) -> bool) -> bool {
        let Some(Finder { disk, .. }) = self.finder_of_path(folder) else { return true };
        let Some(folder) = disk.real_path(folder) else { return true };
        let mut pending = vec![folder.clone()];
        for _ in 0..MAX_SEARCHED_ENTRIES {
            let Some(path) = pending.pop() else { return false };
            let name = file_name(&path);
            if !disk.real_path(&path).is_some_and(|real_path| is_within(&real_path, &folder)) {
                continue;
            }
            if disk.has_folder(&path) {
                if !matches!(name, "node_modules" | "__pycache__") {
                    pending.extend(disk.list(&path, "").iter().map(|name| child(&path, name)));
                }
            } else if name.ends_with(ending) && disk.text(&path).is_none_or(|text| test(&text)) {
                return true;
            }
        }
        true
    }

    /// A library path as a user would type it: from the root if it lies there, or else absolute.
    pub fn shown_path(&self, path: &str) -> String {
        match self.finder_of_path(path).and_then(|finder| finder.disk.in_repository(path)) {
            Some(from_root) => from_root.to_owned(),
            None => to_system(path).display().to_string(),
        }
    }
}

struct SourceFile {
    language: &'static Language,
    content: Content,
    described: LibraryFile,
}

/// The redacted text of a file, and what it says.
fn extract(
    language: &'static Language,
    path: &str,
    content: Content,
) -> Option<(String, ExtractedFile)> {
    let text = FileContent::from(content).source(file_name(path)).ok()?.into_owned();
    // A library must not keep a repository from being indexed, even if a parser panics on it.
    let extracted = catch_unwind(AssertUnwindSafe(|| language.extract(path, &text))).ok()?.ok()?;
    Some((text, extracted))
}

/// Nothing in a library is resolved for its own sake, so its sites and values are dropped.
fn declarations_of(extracted: ExtractedFile) -> Declarations {
    let ExtractedFile { mut facts, partial, errors, .. } = extracted;
    facts.sites = Vec::new();
    facts.values = Values::default();
    Declarations { facts, is_whole: partial.is_none() && errors.is_empty() }
}
