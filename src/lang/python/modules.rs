//! Where Python finds a module: beside the importer, under a project's source folder, or among
//! the installed packages.

use std::cmp::Reverse;

use itertools::Itertools;

use super::project::{MANIFESTS, Project};
use crate::lang::modules::{Files, Layout, Manifests, ModuleLocation};
use crate::lang::test_files::is_test;
use crate::text::paths::{child, folder_of, folders_above, is_within};

/// The standard modules that `standard.stub` describes, all in one namespace.
const STUBBED_MODULES: [&str; 15] = [
    "abc",
    "asyncio",
    "builtins",
    "collections",
    "collections.abc",
    "contextlib",
    "contextvars",
    "copy",
    "dataclasses",
    "functools",
    "itertools",
    "queue",
    "typing",
    "typing_extensions",
    "weakref",
];

pub fn is_stubbed_module(name: &str) -> bool {
    STUBBED_MODULES.contains(&name)
}

/// Where the manifests of all the repository's projects say that modules are.
#[derive(Default)]
struct RepositoryProjects {
    roots: Vec<String>,
    /// The `pythonpath` of each pytest configuration.
    pytest_roots: Vec<Vec<String>>,
    /// The `packages` of every project.
    packages: Vec<(String, String)>,
}

impl RepositoryProjects {
    fn new(manifests: &Manifests) -> Self {
        let mut all_projects = Self::default();
        for (path, manifest) in manifests {
            // A project that is the data of a test is not installed beside the real ones.
            if let Some(project) = manifest.content::<Project>()
                && !is_test(path)
            {
                all_projects.roots.extend(project.roots.iter().cloned());
                all_projects.pytest_roots.extend(project.pytest_roots.clone());
                all_projects.packages.extend(project.packages.iter().cloned());
            }
        }
        all_projects
    }
}

/// Finds the module that the file `importer` imports under the dotted name `module`.
pub fn locate(
    module: &str,
    importer: &str,
    layout: &Layout,
    files: &mut dyn Files,
) -> ModuleLocation {
    let name = module.trim_start_matches('.');
    let path = name.replace('.', "/");
    let leading_dots = module.len() - name.len();
    if leading_dots > 0 {
        return match folders_above(importer).nth(leading_dots - 1) {
            Some(package) if name.is_empty() => package_or_folder(package, files),
            Some(package) => module_at(&child(package, &path), files),
            None => ModuleLocation::Missing,
        };
    }

    let all_projects = layout.derived(RepositoryProjects::new);
    let enclosing = projects_around(importer, layout);
    let renamed_packages =
        enclosing.iter().flat_map(|project| &project.packages).chain(&all_projects.packages);
    if let Some(located) = module_in_renamed_package(&path, renamed_packages, files) {
        return located;
    }

    // A module or a regular package wins over a plain folder, even one that is earlier on the path.
    let top_level_name = name.split('.').next().unwrap_or(name);
    let mut first_folder = None;
    for root in search_path(importer, &enclosing, &all_projects, files) {
        match module_at(&child(root, top_level_name), files) {
            ModuleLocation::File(_) => return module_at(&child(root, &path), files),
            ModuleLocation::Folder(_) => match module_at(&child(root, &path), files) {
                file @ ModuleLocation::File(_) => return file,
                folder @ ModuleLocation::Folder(_) if first_folder.is_none() => {
                    first_folder = Some(folder)
                }
                _ => {}
            },
            _ => {}
        }
    }
    if is_stubbed_module(name) {
        return ModuleLocation::Stub(None);
    }
    first_folder.unwrap_or(ModuleLocation::External)
}

/// Finds the submodule `name` of `parent`, which is the path of a file or a folder.
pub fn locate_child(parent: &str, name: &str, files: &mut dyn Files) -> ModuleLocation {
    match parent.strip_suffix(".py").or(parent.strip_suffix(".pyi")) {
        Some(stem) if stem.rsplit('/').next() == Some("__init__") => {
            module_at(&child(folder_of(parent), name), files)
        }
        Some(_) => ModuleLocation::Missing,
        None => match module_at(&child(parent, name), files) {
            // The folder may merely have the same name as an installed package.
            ModuleLocation::Missing => ModuleLocation::External,
            located => located,
        },
    }
}

/// Whether a folder has the manifest of a Python project.
pub fn is_project(folder: &str, layout: &Layout) -> bool {
    MANIFESTS.iter().any(|manifest| layout.at::<Project>(&child(folder, manifest.name)).is_some())
}

/// The projects whose folders hold `file`, nearest first.
fn projects_around<'l>(file: &str, layout: &'l Layout) -> Vec<&'l Project> {
    let mut projects = Vec::new();
    for folder in folders_above(file) {
        for manifest in &MANIFESTS {
            if let Some(project) = layout.at::<Project>(&child(folder, manifest.name)) {
                projects.push(project);
            }
        }
    }
    projects
}

/// The folders that `importer` could have on its search path, likeliest first.
fn search_path<'r>(
    importer: &'r str,
    enclosing: &[&'r Project],
    all_projects: &'r RepositoryProjects,
    files: &mut dyn Files,
) -> Vec<&'r str> {
    // No folder inside a package is on the path, unless pytest is told to put it there.
    let folders: Vec<&str> = folders_above(importer).collect();
    let outermost_package = folders
        .iter()
        .rposition(|folder| !folder.is_empty() && package_at(folder, files).is_some());
    let package_depth = outermost_package.map_or(0, |index| index + 1);
    let mut folders_above_package = folders[package_depth..].iter().copied();

    // pytest reads one configuration, and puts its folders right after that of the test.
    let mut roots = Vec::from_iter(folders_above_package.next());
    if let Some(pytest_roots) = enclosing.iter().find_map(|project| project.pytest_roots.as_ref()) {
        roots.extend(pytest_roots.iter().map(String::as_str));
    }
    roots.extend(folders_above_package);

    let enclosing_roots = enclosing.iter().flat_map(|project| &project.roots);
    // The code in one of pytest's folders sees the others too, wherever the configuration stands.
    let holds_importer = |roots: &&Vec<String>| roots.iter().any(|root| is_within(importer, root));
    let sibling_pytest_roots = all_projects.pytest_roots.iter().filter(holds_importer).flatten();
    let declared_roots = enclosing_roots.chain(sibling_pytest_roots).chain(&all_projects.roots);
    for root in declared_roots.map(String::as_str).chain(["src"]).unique() {
        if files.has_folder(root) && package_at(root, files).is_none() {
            roots.push(root);
        }
    }
    roots.into_iter().unique().collect()
}

/// The module at `path`, if `package_dir` gives it or a package above it a folder of another name.
fn module_in_renamed_package<'p>(
    path: &str,
    packages: impl Iterator<Item = &'p (String, String)>,
    files: &mut dyn Files,
) -> Option<ModuleLocation> {
    let containing = packages.filter(|(package, _)| is_within(path, package));
    // The innermost package decides, and of equal ones the first.
    let (package, folder) = containing.min_by_key(|(package, _)| Reverse(package.len()))?;
    if !files.has_folder(folder) {
        return None;
    }
    Some(match path[package.len()..].strip_prefix('/') {
        Some(submodule) => module_at(&child(folder, submodule), files),
        None => package_or_folder(folder, files),
    })
}

/// What a path without an extension names: a package, or else a module, or else a plain folder.
pub fn module_at(path: &str, files: &mut dyn Files) -> ModuleLocation {
    let is_folder = files.has_folder(path);
    if is_folder && let Some(package) = package_at(path, files) {
        return package;
    }
    match source_file_at(path, files) {
        Some(file) => file,
        None if is_folder => ModuleLocation::Folder(path.to_owned()),
        None => ModuleLocation::Missing,
    }
}

fn package_or_folder(folder: &str, files: &mut dyn Files) -> ModuleLocation {
    package_at(folder, files).unwrap_or_else(|| ModuleLocation::Folder(folder.to_owned()))
}

/// The `__init__` file that makes a folder a regular package.
fn package_at(folder: &str, files: &mut dyn Files) -> Option<ModuleLocation> {
    source_file_at(&child(folder, "__init__"), files)
}

fn source_file_at(stem: &str, files: &mut dyn Files) -> Option<ModuleLocation> {
    for extension in [".py", ".pyi"] {
        let path = [stem, extension].concat();
        if files.has_file(&path) {
            return Some(ModuleLocation::File(path));
        }
    }
    None
}
