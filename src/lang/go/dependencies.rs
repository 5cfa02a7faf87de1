//! Which version of which module a build takes for each requirement, and where it may be vendored.

use std::iter::once;

use super::manifests::{MODULE_FILE, Module, Requirement};
use super::modules::MainModule;
use crate::lang::modules::Layout;
use crate::text::paths::{child, folders_above};

/// A module from outside the repository.
pub struct Dependency<'l> {
    /// The path that imports start with.
    pub path: &'l str,
    /// The module that is downloaded for it, which differs from it after a `replace`.
    pub source: &'l Requirement,
}

/// The modules from outside the repository that a file is built with.
pub struct BuildList<'l> {
    main: MainModule<'l>,
    /// The main module, or all the modules of its workspace.
    members: Vec<&'l Module>,
}

impl<'l> BuildList<'l> {
    /// `None` for a file outside every module.
    pub fn of(file_path: &'l str, layout: &'l Layout) -> Option<Self> {
        let main = MainModule::containing(file_path, layout)?;
        let members = match main.workspace {
            Some((_, workspace)) => {
                let manifests = workspace.members.iter().map(|folder| child(folder, MODULE_FILE));
                manifests.filter_map(|manifest| layout.at::<Module>(&manifest)).collect()
            }
            None => vec![main.module],
        };
        Some(Self { main, members })
    }

    /// The folder that `go mod vendor` or `go work vendor` fills.
    pub fn vendor_folder(&self) -> String {
        let owner = self.main.workspace.map_or(self.main.folder, |(folder, _)| folder);
        child(owner, "vendor")
    }

    /// The modules that may hold the package `import`, the likeliest first.
    pub fn providing(&self, import: &str) -> Vec<Dependency<'l>> {
        let mut providers = Vec::new();
        for module_path in once(import).chain(folders_above(import)) {
            providers.extend(self.dependency(module_path));
            // A fork that has a path of its own imports its packages under that one.
            let substitutes = self.main.replacements().filter_map(|line| line.substitute.as_ref());
            for source in substitutes.filter(|source| source.path == module_path) {
                providers.push(Dependency { path: &source.path, source });
            }
        }
        providers
    }

    /// `None` if the module is not required, or is replaced by a folder.
    fn dependency(&self, module_path: &str) -> Option<Dependency<'l>> {
        let requirements = self.members.iter().filter_map(|module| module.requirement(module_path));
        let required = requirements.max_by_key(|required| precedence(&required.version))?;
        let replacement = self.main.replacements().find(|replacement| {
            let version = replacement.version.as_ref();
            replacement.module == module_path
                && version.is_none_or(|version| *version == required.version)
        });
        let source = match replacement {
            Some(replacement) => replacement.substitute.as_ref()?,
            None => required,
        };
        Some(Dependency { path: &required.path, source })
    }
}

/// The dependencies of all the repository's modules.
pub fn all_dependencies(layout: &Layout) -> Vec<Dependency<'_>> {
    let mut dependencies = Vec::new();
    for (path, manifest) in layout.manifests() {
        if let Some(module) = manifest.content::<Module>()
            && let Some(build_list) = BuildList::of(path, layout)
        {
            let required = module.required.iter();
            dependencies
                .extend(required.filter_map(|required| build_list.dependency(&required.path)));
        }
    }
    dependencies
}

/// Orders versions such as `v1.10.0`. A prerelease or a pseudo-version comes before its release.
fn precedence(version: &str) -> (Vec<u64>, bool, &str) {
    let version = version.trim_start_matches('v').trim_end_matches("+incompatible");
    let (release, prerelease) = version.split_once('-').unwrap_or((version, ""));
    let numbers = release.split('.').map_while(|number| number.parse().ok()).collect();
    (numbers, prerelease.is_empty(), prerelease)
}
