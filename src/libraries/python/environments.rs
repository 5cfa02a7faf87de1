//! Which environment a Python file of the repository runs in.
//!
//! `VIRTUAL_ENV` and `CONDA_PREFIX` are not read. They differ between a shell, a hook and a server,
//! and the index that those share would flip with them.

use sha2::{Digest, Sha256};

use super::site_packages::{ENVIRONMENT_MARKERS, is_environment, site_packages_of};
use crate::lang::is_python_project;
use crate::libraries::disk::Disk;
use crate::libraries::ecosystem::Search;
use crate::libraries::paths::to_system;
use crate::text::paths::{child, file_name, folder_of, folders_above};

/// Of several environments in one folder, these are preferred, in this order.
const USUAL_NAMES: [&str; 4] = [".venv", "venv", "env", ".pixi/envs/default"];
/// Below this depth, only a folder with a manifest is taken for a project.
const MAX_DEPTH_WITHOUT_MANIFEST: usize = 2;

/// Where Poetry keeps environments, below the home folder, on Linux, macOS and Windows.
const POETRY_FOLDERS: [&str; 3] = [
    ".cache/pypoetry/virtualenvs",
    "Library/Caches/pypoetry/virtualenvs",
    "AppData/Local/pypoetry/Cache/virtualenvs",
];
const PIPENV_FOLDERS: [&str; 2] = [".local/share/virtualenvs", ".virtualenvs"];

struct EnvironmentOfFolder(Option<String>);

/// The environment of the nearest folder above `importer` that has one.
pub fn environment_of(search: Search, importer: &str) -> Option<String> {
    folders_above(importer).find_map(|folder| {
        let found = search.disk.memo(folder, || EnvironmentOfFolder(find(search, folder)));
        found.0.clone()
    })
}

/// The environment of one folder of the repository, whatever the folders above it have.
fn find(search: Search, folder: &str) -> Option<String> {
    let disk = search.disk;
    let project = disk.of_repository(folder);
    let first_usable = |candidates: Vec<String>| {
        candidates.into_iter().find(|candidate| {
            is_environment(disk, candidate) && site_packages_of(disk, candidate).is_some()
        })
    };
    if let Some(chosen) = first_usable(chosen_for(disk, &project)) {
        return Some(chosen);
    }
    if !may_be_project(search, folder) {
        return None;
    }
    let finders = [with_usual_names, of_poetry, of_pipenv, of_conda, with_other_names];
    finders.into_iter().find_map(|finder| first_usable(finder(disk, &project)))
}

/// Every command looks at these folders again, so they must be few even in a large repository.
fn may_be_project(search: Search, folder: &str) -> bool {
    if folder.is_empty() || is_python_project(folder, search.layout) {
        return true;
    }
    let has = |name| search.disk.has_file(&search.disk.of_repository(&child(folder, name)));
    let has_requirements =
        || ["requirements.txt", "Pipfile", "environment.yml"].into_iter().any(has);
    match folder.split('/').count() {
        1 => !has("__init__.py") || has_requirements(),
        depth => depth <= MAX_DEPTH_WITHOUT_MANIFEST && has_requirements(),
    }
}

fn chosen_for(disk: &Disk, project: &str) -> Vec<String> {
    let mut chosen = disk.chosen_environments();
    chosen.retain(|(folder, _)| disk.real_path(folder).as_deref() == Some(project));
    chosen.into_iter().map(|(_, environment)| environment).collect()
}

fn with_usual_names(_disk: &Disk, project: &str) -> Vec<String> {
    USUAL_NAMES.iter().map(|name| child(project, name)).collect()
}

fn with_other_names(disk: &Disk, project: &str) -> Vec<String> {
    let names = ENVIRONMENT_MARKERS.map(|marker| disk.folders_holding(project, marker));
    names.iter().flatten().map(|name| child(project, name)).collect()
}

/// Poetry names an environment `NAME-HASH-py3.12`, with a hash of the project's folder.
fn of_poetry(disk: &Disk, project: &str) -> Vec<String> {
    if !disk.has_file(&child(project, "pyproject.toml")) {
        return Vec::new();
    }
    let path = to_system(project).to_string_lossy().into_owned();
    let hash = short_hash(&if cfg!(windows) { path.to_lowercase() } else { path });
    let mut environments = environments_with_hash(disk, &POETRY_FOLDERS, &hash);
    // The one that `poetry env use` chose comes first, and then the newest Python.
    environments.sort_by_key(|path| (is_active_in_poetry(disk, path), path.len()));
    environments.reverse();
    environments
}

fn is_active_in_poetry(disk: &Disk, environment: &str) -> bool {
    let Some((name, version)) = file_name(environment).rsplit_once("-py") else { return false };
    let text = disk.text(&child(folder_of(environment), "envs.toml"));
    let Some(Ok(choices)) = text.map(|text| text.parse::<toml::Table>()) else { return false };
    choices.get(name).and_then(|choice| choice.get("minor")?.as_str()) == Some(version)
}

/// Pipenv names an environment `NAME-HASH`, with a hash of the path of the `Pipfile`.
fn of_pipenv(disk: &Disk, project: &str) -> Vec<String> {
    let pipfile = child(project, "Pipfile");
    if !disk.has_file(&pipfile) {
        return Vec::new();
    }
    let hash = short_hash(&to_system(&pipfile).to_string_lossy());
    environments_with_hash(disk, &PIPENV_FOLDERS, &hash)
}

fn environments_with_hash(disk: &Disk, in_home: &[&str], hash: &str) -> Vec<String> {
    let usual = in_home.iter().filter_map(|folder| disk.in_home(folder));
    let mut environments = Vec::new();
    for folder in disk.library_folders().into_iter().chain(usual) {
        let names = disk.list(&folder, "").into_iter().filter(|name| name.contains(hash));
        environments.extend(names.map(|name| child(&folder, &name)));
    }
    environments
}

/// The first six bytes of a path's SHA-256, in the Base64 of URLs.
fn short_hash(path: &str) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    let hash = Sha256::digest(path);
    let bits = hash[..6].iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    (0..8).rev().map(|place| char::from(DIGITS[(bits >> (place * 6) & 63) as usize])).collect()
}

/// The environments with the name that `environment.yml` gives. conda lists all that it has made.
fn of_conda(disk: &Disk, project: &str) -> Vec<String> {
    let files = ["environment.yml", "environment.yaml"];
    let manifest = files.iter().find_map(|file| disk.text(&child(project, file)));
    let Some(name) = manifest.as_deref().and_then(conda_name) else { return Vec::new() };
    let mut environments: Vec<String> =
        disk.library_folders().iter().map(|folder| child(folder, name)).collect();
    if let Some(listed) = disk.in_home(".conda/environments.txt").and_then(|file| disk.text(&file))
    {
        environments.extend(listed.lines().filter_map(|line| disk.of_system(line.as_ref())));
    }
    environments.retain(|environment| file_name(environment) == name);
    environments
}

fn conda_name(manifest: &str) -> Option<&str> {
    let value = manifest.lines().find_map(|line| line.strip_prefix("name:"))?;
    Some(value.split_whitespace().next()?.trim_matches(['"', '\'']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_the_one_that_poetry_and_pipenv_compute() {
        assert_eq!(short_hash("/home/ada/shop"), "_woB1T2D");
    }
}
