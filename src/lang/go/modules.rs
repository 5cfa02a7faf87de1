//! Finds the folder that an import path means, and the modules that are built together.

use std::iter::once;

use super::manifests::{MODULE_FILE, Module, Replacement, WORKSPACE_FILE, Workspace};
use super::names::DIALECT_NAME;
use crate::lang::modules::{Files, Layout, ModuleLocation};
use crate::lang::projects::{Project, Reference};
use crate::text::paths::{child, folders_above, join};

/// The internal name of a folder's package. It has no dots, because a dot would nest it.
pub fn package_of_folder(folder: &str) -> String {
    format!("/{}", folder.replace('.', "\\"))
}

/// The name of a package whose files cannot be read, as Go's own tools assume it. For example,
/// `example.com/go-yaml/v3` is `yaml`.
pub fn assumed_package_name(import: &str) -> &str {
    let last_part = import.rsplit('/').find(|part| !is_major_version(part)).unwrap_or(import);
    last_part.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(last_part)
}

/// Whether a part of a path is `v2` or later. The first version has no such part.
fn is_major_version(part: &str) -> bool {
    let Some(number) = part.strip_prefix('v') else { return false };
    number.parse::<u32>().is_ok_and(|number| number > 1)
}

pub fn locate(
    import: &str,
    importer: &str,
    layout: &Layout,
    files: &mut dyn Files,
) -> ModuleLocation {
    let main_module = MainModule::containing(importer, layout);
    // An import starts with the path of a module, and the longest such path wins.
    for module_path in once(import).chain(folders_above(import)) {
        let module_folder = match &main_module {
            Some(main_module) => main_module.folder_of_module(module_path),
            // A file outside every module has no list of what it may import.
            None => folders_of_modules_named(module_path, importer, layout).next(),
        };
        let Some(module_folder) = module_folder else { continue };
        let path_in_module = import[module_path.len()..].trim_start_matches('/');
        let Some(folder) = join(module_folder, path_in_module) else { continue };
        if !is_in_nested_module(&folder, module_folder, layout) && files.has_folder(&folder) {
            return ModuleLocation::Package(package_of_folder(&folder));
        }
    }

    let main_folder = main_module.map_or("", |main_module| main_module.folder);
    let vendored_folder = child(main_folder, &child("vendor", import));
    if files.has_folder(&vendored_folder) {
        ModuleLocation::Package(package_of_folder(&vendored_folder))
    } else {
        ModuleLocation::External
    }
}

/// Whether another `go.mod` takes `folder` out of the module at `module_folder`.
fn is_in_nested_module(folder: &str, module_folder: &str, layout: &Layout) -> bool {
    let manifest = child(folder, MODULE_FILE);
    let nearest_module = layout.above::<Module>(&manifest, MODULE_FILE).next();
    nearest_module.is_some_and(|(nearest_folder, _)| nearest_folder.len() > module_folder.len())
}

/// The folders of the modules with this path, those closest to the file `from` first.
fn folders_of_modules_named<'l>(
    module_path: &str,
    from: &str,
    layout: &'l Layout,
) -> impl Iterator<Item = &'l str> {
    layout.named::<Module>(module_path, from).map(|(folder, _)| folder)
}

/// One project for each module, and one that joins the members of each workspace.
pub fn projects(layout: &Layout) -> Vec<Project> {
    let mut projects = Vec::new();
    for (path, manifest) in layout.manifests() {
        if let Some(workspace) = manifest.content::<Workspace>() {
            let references = workspace.members.iter().map(|folder| reference_to(folder)).collect();
            projects.push(Project { manifest: path.to_owned(), references, ..Project::default() });
        } else if manifest.content::<Module>().is_some()
            && let Some(module) = MainModule::containing(path, layout)
        {
            projects.push(Project {
                manifest: path.to_owned(),
                dialect: Some(DIALECT_NAME),
                references: module.references(),
                ..Project::default()
            });
        }
    }
    projects
}

fn reference_to(module_folder: &str) -> Reference {
    Reference { manifest: child(module_folder, MODULE_FILE), is_private: false }
}

/// The module that is being built, with the workspace that it is built in.
pub(super) struct MainModule<'l> {
    layout: &'l Layout,
    pub folder: &'l str,
    pub module: &'l Module,
    /// The workspace, after its folder.
    pub workspace: Option<(&'l str, &'l Workspace)>,
}

impl<'l> MainModule<'l> {
    pub fn containing(file_path: &'l str, layout: &'l Layout) -> Option<Self> {
        let (folder, module) = layout.above::<Module>(file_path, MODULE_FILE).next()?;
        let workspace = layout
            .above::<Workspace>(file_path, WORKSPACE_FILE)
            .find(|(_, workspace)| workspace.has_member(folder));
        Some(Self { layout, folder, module, workspace })
    }

    /// The folder of a module, if it is in the repository and this module can import it.
    fn folder_of_module(&self, module_path: &str) -> Option<&'l str> {
        if module_path == self.module.path {
            return Some(self.folder);
        }
        let manifest = child(self.folder, MODULE_FILE);
        let candidates: Vec<&str> =
            folders_of_modules_named(module_path, &manifest, self.layout).collect();
        if let Some((_, workspace)) = self.workspace
            && let Some(member) = candidates.iter().find(|folder| workspace.has_member(folder))
        {
            return Some(member);
        }
        for replacement in self.replacements() {
            if replacement.module == module_path {
                return replacement.folder.as_deref();
            }
        }
        if self.module.requires(module_path) { candidates.first().copied() } else { None }
    }

    /// A workspace's replacements come first, since they override the module's.
    pub fn replacements(&self) -> impl Iterator<Item = &'l Replacement> + use<'l> {
        let of_workspace = self.workspace.map_or(&[][..], |(_, workspace)| &workspace.replacements);
        of_workspace.iter().chain(&self.module.replacements)
    }

    /// The modules of the repository that this one requires or replaces.
    fn references(&self) -> Vec<Reference> {
        let replaced = self.replacements().map(|replacement| &replacement.module);
        let module_paths =
            self.module.required.iter().map(|required| &required.path).chain(replaced);
        module_paths.filter_map(|path| self.folder_of_module(path)).map(reference_to).collect()
    }
}
