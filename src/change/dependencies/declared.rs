//! The dependencies that all the manifests of one revision declare, and which files each serves.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lang::dependencies::{
    DeclaredDependency, DependencyList, DependencyRole, ManifestFormat, PackageManager,
    read_requirements,
};
use crate::text::paths::{folder_of, folders_above, is_within, join};

/// One entry of a manifest.
#[derive(Clone)]
pub struct Dependency {
    pub manager: PackageManager,
    /// The name, normalized.
    pub key: String,
    /// The path of the file that it is written in.
    pub manifest: String,
    /// The folder whose code may import it.
    pub folder: String,
    pub declared: DeclaredDependency,
}

/// What the manifests of one package manager in one folder declare together.
#[derive(Default)]
struct Project {
    dependencies: Vec<Dependency>,
    /// Whether a manifest did not parse, so that it may declare anything.
    has_unread_manifest: bool,
}

#[derive(Default)]
pub struct Declarations {
    /// The projects of each package manager, by their folders.
    projects: FxHashMap<PackageManager, FxHashMap<String, Project>>,
    /// The normalized names of the packages that the manifests themselves describe.
    own_packages: FxHashSet<(PackageManager, String)>,
}

impl Declarations {
    /// Reads the manifests among `paths`. `text_of` gives `None` for a file that is not there.
    pub fn read<'p>(
        paths: impl IntoIterator<Item = &'p str>,
        text_of: impl Fn(&str) -> Option<String>,
    ) -> Self {
        let mut declarations = Self::default();
        for path in paths {
            let Some(ManifestFormat { manager, read }) = ManifestFormat::of(path) else { continue };
            let Some(text) = text_of(path) else { continue };
            let folder = ManifestFormat::covered_folder(path);
            let projects = declarations.projects.entry(manager).or_default();
            let project = projects.entry(folder.to_owned()).or_default();
            let Ok(list) = read(&text) else {
                project.has_unread_manifest = true;
                continue;
            };
            if let Some(name) = &list.own_name {
                declarations.own_packages.insert((manager, manager.normalize(name)));
            }
            for (manifest, list) in with_includes(path, list, &text_of) {
                // A file that another includes may be a manifest in its own right.
                if project.dependencies.iter().any(|known| known.manifest == manifest) {
                    continue;
                }
                project.dependencies.extend(list.dependencies.into_iter().map(|declared| {
                    Dependency {
                        manager,
                        key: manager.normalize(&declared.name),
                        manifest: manifest.clone(),
                        folder: folder.to_owned(),
                        declared,
                    }
                }));
            }
        }
        declarations
    }

    /// Every dependency, sorted by where it is written.
    pub fn all(&self) -> Vec<&Dependency> {
        let projects = self.projects.values().flat_map(FxHashMap::values);
        let mut all: Vec<&Dependency> =
            projects.flat_map(|project| &project.dependencies).collect();
        all.sort_by_key(|entry| (&entry.manifest, entry.declared.line, &entry.key, &entry.folder));
        all
    }

    /// The dependencies that the file at `path` may import, those of the nearest manifest first.
    pub fn available_to<'d>(
        &'d self,
        manager: PackageManager,
        path: &'d str,
    ) -> impl Iterator<Item = &'d Dependency> {
        let declared = self.projects_above(manager, path).flat_map(|project| &project.dependencies);
        declared.filter(|dependency| dependency.declared.role != DependencyRole::Shared)
    }

    /// Whether a dependency is declared for the file at `path`.
    pub fn serves(&self, dependency: &Dependency, path: &str) -> bool {
        let Dependency { manager, folder, declared, .. } = dependency;
        if !is_within(path, folder) {
            return false;
        }
        if manager.inherits_dependencies() || declared.role == DependencyRole::Shared {
            return true;
        }
        folders_above(path).find(|above| self.project(*manager, above).is_some()) == Some(folder)
    }

    /// The entries with the name of another revision's dependency, in the same project.
    pub fn counterparts<'d>(&'d self, of: &'d Dependency) -> impl Iterator<Item = &'d Dependency> {
        let project = self.project(of.manager, &of.folder);
        let declared = project.into_iter().flat_map(|project| &project.dependencies);
        declared.filter(|dependency| dependency.key == of.key)
    }

    pub fn has_manifest_above(&self, manager: PackageManager, path: &str) -> bool {
        self.projects_above(manager, path).next().is_some()
    }

    pub fn has_unread_manifest_above(&self, manager: PackageManager, path: &str) -> bool {
        self.projects_above(manager, path).any(|project| project.has_unread_manifest)
    }

    /// Whether a manifest of the repository describes a package of this name.
    pub fn is_own_package(&self, manager: PackageManager, name: &str) -> bool {
        self.own_packages.contains(&(manager, manager.normalize(name)))
    }

    fn project(&self, manager: PackageManager, folder: &str) -> Option<&Project> {
        self.projects.get(&manager)?.get(folder)
    }

    fn projects_above<'d>(
        &'d self,
        manager: PackageManager,
        path: &'d str,
    ) -> impl Iterator<Item = &'d Project> {
        let max_projects = if manager.inherits_dependencies() { usize::MAX } else { 1 };
        folders_above(path)
            .filter_map(move |folder| self.project(manager, folder))
            .take(max_projects)
    }
}

/// A manifest and each file that it includes, however indirectly, after their paths.
fn with_includes(
    path: &str,
    list: DependencyList,
    text_of: impl Fn(&str) -> Option<String>,
) -> Vec<(String, DependencyList)> {
    let mut seen = FxHashSet::from_iter([path.to_owned()]);
    let mut pending = vec![(path.to_owned(), list)];
    let mut lists = Vec::new();
    while let Some((path, list)) = pending.pop() {
        for included in list.includes.iter().filter_map(|name| join(folder_of(&path), name)) {
            if seen.insert(included.clone())
                && let Some(text) = text_of(&included)
            {
                pending.push((included, read_requirements(&text)));
            }
        }
        lists.push((path, list));
    }
    lists
}
