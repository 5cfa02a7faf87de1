//! Import cycles that a change closes.

use petgraph::algo::{astar, has_path_connecting};
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::comparison::Comparison;
use super::problem::{Fault, Level, Problem, ProblemKind};
use crate::change::compare::Change;
use crate::error::Result;
use crate::index::Overlay;
use crate::lang::ImportCycles;
use crate::resolve::{Mention, MentionKind, Target};
use crate::store::{Json, named_params, query};
use crate::text::paths::{file_name, folder_of, is_within};

/// An edge from `a.py` to `b.py` means that loading `a.py` loads `b.py` too.
type ImportGraph<'g> = DiGraphMap<&'g str, ()>;

/// The imports at both ends of a change. Both graphs know each file by its new path.
#[derive(Default)]
struct ImportGraphs<'g> {
    old: ImportGraph<'g>,
    new: ImportGraph<'g>,
    /// The first import for each edge that only the new graph has.
    added: Vec<Import<'g>>,
}

struct Import<'i> {
    path: &'i str,
    line: u32,
    target: &'i str,
}

#[derive(Deserialize)]
struct IndexedImport {
    path: String,
    target_path: String,
}

pub fn find(comparison: &Comparison) -> Result<Vec<Problem>> {
    let ImportGraphs { mut old, mut new, added } = graphs_of_affected_files(comparison);
    if added.is_empty() {
        return Ok(Vec::new());
    }
    // The remaining files have the same imports before and after the change.
    let indexed: Vec<IndexedImport> =
        comparison.index.store.rows(query!("change/eager_imports"), [])?;
    let affected: FxHashSet<&str> = comparison.affected_paths().into_iter().collect();
    for IndexedImport { path, target_path } in &indexed {
        if !affected.contains(path.as_str()) && comparison.after.has_file(path) {
            old.add_edge(path, target_path, ());
            new.add_edge(path, target_path, ());
        }
    }

    let mut problems = Vec::new();
    let mut reported_files = FxHashSet::default();
    for Import { path, line, target } in added {
        let Some(cycle) = shortest_route(&new, target, path) else { continue };
        let is_reported = cycle.iter().all(|file| reported_files.contains(file));
        if is_reported || was_cycle(&old, comparison.change, &cycle) {
            continue;
        }
        if is_package_loading_its_parts(comparison, &cycle)? {
            continue;
        }
        reported_files.extend(cycle.iter().copied());
        let level = Level::stop_if(can_fail(comparison, path, &cycle)?);
        let message = format!("a new import cycle: {path} -> {}", cycle.join(" -> "));
        problems.push(Fault::new(level, target, message).at(ProblemKind::Cycle, path, line));
    }
    Ok(problems)
}

fn graphs_of_affected_files<'c>(comparison: &Comparison<'c>) -> ImportGraphs<'c> {
    let new_paths: FxHashMap<&str, &str> =
        comparison.files.iter().map(|file| (file.old_path, file.path)).collect();
    let mut graphs = ImportGraphs::default();
    for file in &comparison.files {
        for import in eager_imports(comparison.before, file.path, &file.before) {
            let target = new_paths.get(import.target).copied().unwrap_or(import.target);
            graphs.old.add_edge(file.path, target, ());
        }
        for import in eager_imports(comparison.after, file.path, &file.after) {
            let is_first = graphs.new.add_edge(file.path, import.target, ()).is_none();
            let is_new = !graphs.old.contains_edge(file.path, import.target);
            if is_first && is_new && import.target != file.path {
                graphs.added.push(import);
            }
        }
    }
    graphs
}

/// The imports that run when the file at `path` is loaded.
fn eager_imports<'o>(overlay: &'o Overlay, path: &'o str, mentions: &[Mention]) -> Vec<Import<'o>> {
    let mut imports = Vec::new();
    for mention in mentions {
        if let (MentionKind::Import { is_eager: true }, Target::File(id)) =
            (mention.kind, mention.target)
        {
            imports.push(Import { path, line: mention.line, target: overlay.path_of(id) });
        }
    }
    imports
}

/// The files on the shortest chain of imports from one file to another, including both.
fn shortest_route<'g>(graph: &ImportGraph<'g>, from: &'g str, to: &str) -> Option<Vec<&'g str>> {
    let (_, route) = astar(graph, from, |file| file == to, |_| 1, |_| 0)?;
    Some(route)
}

/// Whether the files of a cycle that existed before the change were in a cycle then. A file that
/// is split off from a cycle only makes that cycle longer.
fn was_cycle<'g>(old_graph: &ImportGraph<'g>, change: &Change, cycle: &[&'g str]) -> bool {
    let existed = |path: &&str| change.file(path).is_none_or(|file| file.old.is_some());
    let old_files: Vec<&str> = cycle.iter().copied().filter(existed).collect();
    let reaches = |from, to| {
        old_graph.contains_node(from)
            && old_graph.contains_node(to)
            && has_path_connecting(old_graph, from, to, None)
    };
    match old_files.split_first() {
        Some((&first, others)) if !others.is_empty() => {
            others.iter().all(|&other| reaches(first, other) && reaches(other, first))
        }
        _ => false,
    }
}

/// Whether a Python package defines what its modules need, and then imports them, as one does with
/// a Flask blueprint. Python always loads the package first, so that cannot fail.
fn is_package_loading_its_parts(comparison: &Comparison, cycle: &[&str]) -> Result<bool> {
    let holds_all = |path: &str| cycle.iter().all(|file| is_within(file, folder_of(path)));
    let package = cycle.iter().find(|path| file_name(path) == "__init__.py" && holds_all(path));
    let Some(&path) = package else { return Ok(false) };
    let parameters =
        named_params! {":path": path, ":folder": folder_of(path), ":paths": Json(cycle)};
    let query = query!("change/is_defined_before_import");
    Ok(comparison.index.store.row(query, parameters)? == Some(true))
}

/// Whether the files of a cycle, of which `path` is one, can fail to load or to build.
fn can_fail(comparison: &Comparison, path: &str, cycle: &[&str]) -> Result<bool> {
    let Some(language) = comparison.after.language(path) else { return Ok(false) };
    match language.dialect.import_cycles {
        ImportCycles::Harmless => Ok(false),
        ImportCycles::CanFail => Ok(true),
        ImportCycles::FailIfUsedWhileLoading => is_used_while_loading(comparison, cycle),
    }
}

fn is_used_while_loading(comparison: &Comparison, cycle: &[&str]) -> Result<bool> {
    let parameters = named_params! { ":paths": Json(cycle) };
    if comparison.index.store.row(query!("change/used_while_loading"), parameters)? == Some(true) {
        return Ok(true);
    }
    // `require` copies what a module has exported so far.
    let calls_require =
        |path: &&str| comparison.text_after(path).is_some_and(|text| text.contains("require("));
    Ok(cycle.iter().any(calls_require))
}
