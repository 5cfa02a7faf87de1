//! All that a repository's build files say about where its modules are.

use std::any::{Any, TypeId};
use std::cmp::Reverse;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::manifest::{Manifest, ManifestContent, Manifests};
use crate::frameworks::RuleSet;
use crate::lang::compile_commands::CompileCommands;
use crate::text::paths::{child, folder_of, folders_above, shared_folders};

/// The manifests, the compile commands and the rule files of a repository.
#[derive(Default)]
pub struct Layout {
    manifests: Manifests,
    /// For each package name, the paths of the manifests that declare it.
    paths_by_package_name: FxHashMap<String, Vec<String>>,
    /// The results of `derived`, by their types.
    derived: Mutex<FxHashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
    pub compile_commands: Arc<CompileCommands>,
    pub rules: Arc<RuleSet>,
}

impl Layout {
    pub fn new(manifests: Manifests, compile_commands: Arc<CompileCommands>) -> Self {
        let mut paths_by_package_name: FxHashMap<String, Vec<String>> = FxHashMap::default();
        for (path, manifest) in &manifests {
            if let Some(name) = manifest.package_name() {
                paths_by_package_name.entry(name.to_owned()).or_default().push(path.clone());
            }
        }
        Self { manifests, paths_by_package_name, compile_commands, ..Self::default() }
    }

    /// Puts a repository's rule files in the place of the built-in ones alone.
    pub fn with_rules(self, rules: &Arc<RuleSet>) -> Self {
        Self { rules: Arc::clone(rules), ..self }
    }

    /// Whether a manifest in `folder` declares a dependency on a package.
    pub fn has_dependency(&self, folder: &str, package: &str) -> bool {
        let paths = ["package.json", "go.mod", "Cargo.toml"].map(|name| child(folder, name));
        let mut manifests = paths.iter().filter_map(|path| self.manifests.get(path));
        manifests.any(|manifest| manifest.depends_on(package))
    }

    pub fn has_dependency_anywhere(&self, package: &str) -> bool {
        self.manifests.values().any(|manifest| manifest.depends_on(package))
    }

    pub fn manifest_at(&self, path: &str) -> Option<&Manifest> {
        self.manifests.get(path)
    }

    pub(in crate::lang) fn manifests(&self) -> &Manifests {
        &self.manifests
    }

    /// A value that a language computes from all the manifests together.
    /// `build` runs once for each type `T`, and its result is kept.
    pub(in crate::lang) fn derived<T: Any + Send + Sync>(
        &self,
        build: fn(&Manifests) -> T,
    ) -> Arc<T> {
        let mut derived = self.derived.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(cached) = derived.get(&TypeId::of::<T>())
            && let Ok(cached) = Arc::clone(cached).downcast()
        {
            return cached;
        }
        let built = Arc::new(build(&self.manifests));
        derived.insert(TypeId::of::<T>(), built.clone());
        built
    }

    /// The manifest at `path`, if it is of the kind `T`.
    pub(in crate::lang) fn at<T: ManifestContent>(&self, path: &str) -> Option<&T> {
        self.manifests.get(path).and_then(Manifest::content)
    }

    /// The manifests of the packages called `name`, each with its folder.
    /// Those that are closest to the file `from` come first.
    pub(in crate::lang) fn named<T: ManifestContent>(
        &self,
        name: &str,
        from: &str,
    ) -> impl Iterator<Item = (&str, &T)> {
        let mut paths: Vec<&String> =
            self.paths_by_package_name.get(name).into_iter().flatten().collect();
        paths.sort_by_key(|path| (Reverse(shared_folders(path, from)), path.len()));
        paths.into_iter().filter_map(|path| Some((folder_of(path), self.at(path)?)))
    }

    /// The manifests called `file_name` in the folders above the file `from`, each with its folder.
    /// The nearest comes first.
    pub(in crate::lang) fn above<'l, T: ManifestContent>(
        &'l self,
        from: &'l str,
        file_name: &'l str,
    ) -> impl Iterator<Item = (&'l str, &'l T)> {
        folders_above(from).filter_map(move |folder| {
            let manifest = self.at(&child(folder, file_name))?;
            Some((folder, manifest))
        })
    }
}
