//! The search for the module that one import names.

use super::bundler_aliases::{Replacement, is_alias};
use super::combined::{CombinedManifests, conditions_of_import};
use super::export_targets::ExportConditions;
use super::file_patterns::FilePattern;
use super::mappings::best_match;
use super::package::{package_in, packages_above};
use super::project::Project;
use super::sources::{EntryPoint, file_at, file_or_index_at};
use super::specifiers::{
    MAIN_SUBPATH, PackageSpecifier, is_relative, is_wrapped_by_bundler, without_query,
};
use crate::lang::modules::{Files, Layout, Manifests, ModuleLocation};
use crate::text::paths::{child, folder_of, folders_above, join};

/// The packages that the module `react` in `standard.stub` describes.
const REACT_PACKAGES: [&str; 3] = ["react", "preact/hooks", "preact/compat"];
/// The packages that the module `vue` in `vue.stub` describes.
const VUE_PACKAGES: [&str; 3] = ["vue", "@vue/composition-api", "@nuxtjs/composition-api"];
/// What React Native's bundler allows before a file's extension, as in `haptics.ios.ts`.
const PLATFORMS: [&str; 6] = ["native", "ios", "android", "web", "macos", "windows"];

/// Finds the module that the file `from` imports as `specifier`.
pub fn locate(
    specifier: &str,
    from: &str,
    layout: &Layout,
    files: &mut dyn Files,
) -> ModuleLocation {
    let combined = layout.derived(CombinedManifests::new);
    let manifests = layout.manifests();
    let projects = combined.projects.of_file(from);
    let conditions = conditions_of_import(specifier, from, layout);
    let scope = ImportScope { from, manifests, combined: &combined, projects: &projects };
    if let Some(pattern) = FilePattern::from_specifier(specifier) {
        return ModuleLocation::Assets(pattern.matches(from, files, |folder| scope.folder(folder)));
    }

    match (ModuleSearch { scope, conditions, files }).module(without_query(specifier)) {
        ModuleLocation::File(path) if is_wrapped_by_bundler(specifier) => {
            ModuleLocation::Assets(vec![path])
        }
        location => location,
    }
}

/// Finds `subpath` in the repository's `folder`, to which a package manager has made a link.
pub fn locate_in_linked_package(
    folder: &str,
    subpath: &str,
    from: &str,
    layout: &Layout,
    files: &mut dyn Files,
) -> Option<ModuleLocation> {
    let combined = layout.derived(CombinedManifests::new);
    let scope =
        ImportScope { from, manifests: layout.manifests(), combined: &combined, projects: &[] };
    let conditions = conditions_of_import(subpath, from, layout);
    ModuleSearch { scope, conditions, files }.in_package_at(folder, subpath)
}

/// The importing file, and the manifests that apply to it.
struct ImportScope<'s> {
    from: &'s str,
    manifests: &'s Manifests,
    combined: &'s CombinedManifests,
    projects: &'s [&'s Project],
}

impl ImportScope<'_> {
    fn bundler_replacements(&self, module: &str) -> Vec<Replacement> {
        self.combined.bundler_aliases.replacements(module, self.from, self.manifests)
    }

    /// The path of the folder that a glob starts with. `written` ends with a slash.
    fn folder(&self, written: &str) -> Option<String> {
        if let Some(path) = self.folder_without_alias(written) {
            return Some(path);
        }
        let mut aliases = self.projects.iter().map(|project| &project.aliases);
        if let Some(alias) = aliases.find_map(|aliases| best_match(aliases, written)) {
            return join("", &alias.substitute(alias.target.first()?));
        }
        match self.bundler_replacements(written).into_iter().next()? {
            Replacement::Path(path) => Some(path),
            Replacement::Module(replaced) => self.folder_without_alias(&replaced),
        }
    }

    fn folder_without_alias(&self, written: &str) -> Option<String> {
        if is_relative(written) {
            return join(folder_of(self.from), written);
        }
        let nearest_package = packages_above(self.manifests, self.from).next();
        join(nearest_package.map_or("", |(folder, _)| folder), written.strip_prefix('/')?)
    }
}

struct ModuleSearch<'s> {
    scope: ImportScope<'s>,
    conditions: ExportConditions,
    files: &'s mut dyn Files,
}

impl ModuleSearch<'_> {
    fn module(&mut self, module: &str) -> ModuleLocation {
        if !is_relative(module)
            && let Some(location) = self.through_any_alias(module)
        {
            return location;
        }
        if let Some(location) = self.without_alias(module) {
            return location;
        }
        if REACT_PACKAGES.contains(&module) {
            ModuleLocation::Stub(Some("react".into()))
        } else if VUE_PACKAGES.contains(&module) {
            ModuleLocation::Stub(Some("vue".into()))
        } else if is_relative(module) || is_alias(module) {
            ModuleLocation::Missing
        } else {
            // This includes an absolute path, since a server may map that to anything.
            ModuleLocation::External
        }
    }

    fn without_alias(&mut self, module: &str) -> Option<ModuleLocation> {
        if is_relative(module) {
            return self.at_path(&join(folder_of(self.scope.from), module)?);
        }
        match module.strip_prefix('/') {
            Some(path) => self.under_served_root(path),
            None => self.in_package(module),
        }
    }

    /// The file at `path` or the entry point of the folder there, with its forms for each platform.
    fn at_path(&mut self, path: &str) -> Option<ModuleLocation> {
        let shared = if package_in(self.scope.manifests, path).is_some() {
            file_at(path, self.files).or_else(|| self.in_package_at(path, MAIN_SUBPATH))
        } else {
            file_or_index_at(path, self.files)
        };
        if !self.scope.combined.has_platform_files {
            return shared;
        }
        let mut locations = Vec::from_iter(shared);
        for platform in PLATFORMS {
            let mut location = file_at(&format!("{path}.{platform}"), self.files);
            if location.is_none() && self.files.has_folder(path) {
                location = file_at(&child(path, &format!("index.{platform}")), self.files);
            }
            locations.extend(location);
        }
        if locations.len() <= 1 {
            return locations.pop();
        }
        let paths = locations.iter().flat_map(ModuleLocation::files).cloned();
        Some(ModuleLocation::Variants(paths.collect()))
    }

    fn through_any_alias(&mut self, module: &str) -> Option<ModuleLocation> {
        for project in self.scope.projects {
            if let Some(location) = self.through_alias(module, project) {
                return Some(location);
            }
        }
        let mut replacements = self.scope.bundler_replacements(module).into_iter();
        replacements.find_map(|replacement| match replacement {
            Replacement::Path(path) => self.at_path(&path),
            Replacement::Module(replaced) => self.without_alias(&replaced),
        })
    }

    /// Looks through a project's `paths`, or under its `baseUrl` if none of those patterns fits.
    fn through_alias(&mut self, module: &str, project: &Project) -> Option<ModuleLocation> {
        let Some(alias) = best_match(&project.aliases, module) else {
            let path = join(project.base_url.as_ref()?, module)?;
            return self.at_path(&path);
        };
        alias.target.iter().find_map(|target| {
            // The text for the `*` may hold `..`, which joining resolves.
            let path = join("", &alias.substitute(target))?;
            self.at_path(&path)
        })
    }

    /// Looks for an absolute path. A bundler serves the folder of its page or of its package as
    /// `/`, together with the `public` folder in it.
    fn under_served_root(&mut self, path: &str) -> Option<ModuleLocation> {
        for folder in folders_above(self.scope.from) {
            let is_package = package_in(self.scope.manifests, folder).is_some();
            let is_served = is_package
                || folder.is_empty()
                || self.files.has_file(&child(folder, "index.html"));
            if !is_served {
                continue;
            }
            for root in [folder, &child(folder, "public")] {
                if let Some(location) = file_or_index_at(&join(root, path)?, self.files) {
                    return Some(location);
                }
            }
            if is_package {
                break;
            }
        }
        None
    }

    fn in_package(&mut self, module: &str) -> Option<ModuleLocation> {
        if module.starts_with('#') {
            return self.through_imports_field(module);
        }
        let PackageSpecifier { name, subpath } = PackageSpecifier::parse(module);
        let folder = self.scope.combined.links.folder_of_package(
            name,
            self.scope.from,
            self.scope.manifests,
        )?;
        self.in_package_at(&folder, &subpath)
    }

    /// Looks for `#name`, which the nearest `package.json` maps to a file or to another package.
    fn through_imports_field(&mut self, module: &str) -> Option<ModuleLocation> {
        let (package_folder, package) =
            packages_above(self.scope.manifests, self.scope.from).next()?;
        let outputs = self.scope.combined.projects.outputs_in(package_folder);
        package.import_targets(module, &self.conditions).iter().find_map(|target| {
            let names_package = !target.starts_with(['.', '#']);
            if names_package {
                return Some(self.in_package(target).unwrap_or(ModuleLocation::External));
            }
            let entry_point = EntryPoint { package_folder, subpath: module, target };
            entry_point.locate(&outputs, self.files)
        })
    }

    fn in_package_at(&mut self, package_folder: &str, subpath: &str) -> Option<ModuleLocation> {
        let Some(package) = package_in(self.scope.manifests, package_folder) else {
            // A dependency can be linked to a folder that has no manifest.
            return file_or_index_at(&join(package_folder, subpath)?, self.files);
        };
        let outputs = self.scope.combined.projects.outputs_in(package_folder);
        package.entry_points(subpath, &self.conditions).iter().find_map(|target| {
            let entry_point = EntryPoint { package_folder, subpath, target };
            entry_point.locate(&outputs, self.files)
        })
    }
}
