//! Which files of libraries declare a name that needs no import, or add to another module.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::packages::{Found, PackageSearch, environments_of};
use super::scan::ambient_names;
use crate::lang::npm::{ExportConditions, Reference, TypedProject};
use crate::libraries::disk::Disk;
use crate::libraries::ecosystem::Search;
use crate::resolve::{AmbientPlace, AmbientQuery};
use crate::text::paths::child;

/// References are followed until an index has this many files.
const MAX_FILES: usize = 3000;

/// What one file adds to a project.
#[derive(Default)]
struct FileSummary {
    names: Vec<(AmbientPlace, String)>,
    /// The library paths of the files that it refers to.
    references: Vec<String>,
}

/// The library paths of the files that declare each name.
#[derive(Default)]
struct AmbientIndex(FxHashMap<(AmbientPlace, String), Vec<String>>);

/// The files that may answer `query` for the repository's file `importer`, in a fixed order.
pub fn declaring_files(search: Search, importer: &str, query: AmbientQuery) -> Vec<String> {
    let disk = search.disk;
    let index = match query.start {
        Some(start) => disk.memo(start, || index_from(disk, vec![start.to_owned()])),
        None if environments_of(disk, &disk.of_repository(importer)).is_empty() => {
            return Vec::new();
        }
        None => index_of_project(search, importer, query.place),
    };
    index.0.get(&(query.place, query.name.to_owned())).cloned().unwrap_or_default()
}

fn index_of_project(search: Search, importer: &str, place: AmbientPlace) -> Arc<AmbientIndex> {
    let disk = search.disk;
    let project = TypedProject::of(importer, search.layout);
    // A dependency's additions show as soon as any file imports it. Its globals are left out, since
    // those of a tool such as Cypress are meant only for some files.
    let with_dependencies = place == AmbientPlace::Augmentation;
    let key = format!("{}\n{:?}\n{with_dependencies}", project.folder, project.types);
    disk.memo(&key, || {
        let from = disk.of_repository(&child(&project.folder, "package.json"));
        let mut modules = project.types.clone().unwrap_or_else(|| types_packages(disk, &from));
        // Nearly every tool's types refer to these, so they are there whatever `types` lists.
        modules.push("@types/node".to_owned());
        if with_dependencies {
            modules.extend(project.dependencies(search.layout));
        }
        let files = modules.iter().filter_map(|module| declarations_of(disk, &from, module));
        index_from(disk, files.collect())
    })
}

fn types_packages(disk: &Disk, from: &str) -> Vec<String> {
    let mut packages = Vec::new();
    for environment in environments_of(disk, from).iter() {
        let names = disk.list(&child(environment, "@types"), "");
        packages.extend(names.iter().map(|name| child("@types", name)));
    }
    packages
}

/// Indexes some files, and all that they refer to.
fn index_from(disk: &Disk, mut pending: Vec<String>) -> AmbientIndex {
    let mut index = AmbientIndex::default();
    let mut visited = FxHashSet::default();
    pending.reverse();
    while let Some(path) = pending.pop() {
        if visited.len() == MAX_FILES || !visited.insert(path.clone()) {
            continue;
        }
        let summary = disk.memo(&path, || summarize(disk, &path));
        for name in &summary.names {
            let files = index.0.entry(name.clone()).or_default();
            if files.last() != Some(&path) {
                files.push(path.clone());
            }
        }
        pending.extend(summary.references.iter().rev().cloned());
    }
    index
}

fn summarize(disk: &Disk, path: &str) -> FileSummary {
    // Nothing of the text is ever shown from here, so it need not be searched for credentials.
    let Some(content) = disk.content(path) else { return FileSummary::default() };
    let Ok(text) = content.text() else { return FileSummary::default() };
    let mut references = Vec::new();
    for reference in text.lines().filter_map(Reference::in_line) {
        references.extend(match reference {
            Reference::Path(file) => declarations_of(disk, path, &format!("./{file}")),
            Reference::Module(module) => declarations_of(disk, path, module),
        });
    }
    FileSummary { names: ambient_names(&text), references }
}

fn declarations_of(disk: &Disk, from: &str, module: &str) -> Option<String> {
    let search = PackageSearch { disk, from, conditions: ExportConditions::default() };
    match search.find(module)? {
        Found::Declarations(path) => Some(path),
        Found::Linked(_) => None,
    }
}
