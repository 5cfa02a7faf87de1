//! Elements that lack a prop which their component requires, and did not lack it before.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::comparison::Comparison;
use super::problem::{Fault, Level, Problem, ProblemKind, short_list};
use crate::change::files::FileChange;
use crate::error::Result;
use crate::facts::{Flags, Name};
use crate::index::{FileVersion, Overlay, with_deep_stack};
use crate::lang::Language;
use crate::resolve::Omission;
use crate::store::{Json, named_params, query};

pub fn find(comparison: &Comparison) -> Result<Vec<Problem>> {
    let paths = paths_to_check(comparison)?;
    let Comparison { change, before, after, .. } = *comparison;
    let check = |path: &String| check_file(before, change.former_path(path), after, path);
    with_deep_stack(|| paths.par_iter().flat_map_iter(check).collect())
}

/// The files that the change affects, and those that may use a component with a new required prop.
fn paths_to_check(comparison: &Comparison) -> Result<BTreeSet<String>> {
    let has_elements = |language: &Language| language.dialect.has_jsx;
    let mut paths: BTreeSet<String> =
        comparison.affected_paths().into_iter().map(str::to_owned).collect();
    paths.extend(comparison.change.files.iter().map(|file| file.path().to_owned()));
    paths.retain(|path| comparison.after.language(path).is_some_and(has_elements));

    let changed_files = comparison.change.files.iter();
    let declaring_paths: Vec<&str> = changed_files
        .filter(|file| file.language().is_some_and(has_elements) && requires_more(file))
        .map(FileChange::path)
        .collect();
    if !declaring_paths.is_empty() {
        let parameters = named_params! { ":paths": Json(declaring_paths) };
        let store = comparison.index.store;
        paths.extend(store.rows::<String>(query!("change/component_users"), parameters)?);
    }
    Ok(paths)
}

/// Whether a file has a required member that it did not have before.
fn requires_more(file: &FileChange) -> bool {
    let mut old_members = required_members(file.old.as_ref());
    old_members.sort_unstable();
    let mut new_members = required_members(file.new.as_ref());
    new_members.sort_unstable();
    let mut old_members = old_members.into_iter();
    file.old.is_some() && !new_members.into_iter().all(|new| old_members.any(|old| old == new))
}

/// The qualified name of each required member, or its bare name if it has no symbol.
fn required_members(version: Option<&FileVersion>) -> Vec<Name> {
    let Some((_, extracted)) = version.and_then(|version| version.parsed.as_ref()) else {
        return Vec::new();
    };
    let required = extracted.facts.decls.iter().filter(|decl| decl.flags.contains(Flags::ABSTRACT));
    let names = required.map(|decl| match decl.symbol {
        Some(symbol) => Name::of(&extracted.outline[symbol.index()].qualified_name),
        None => extracted.facts.names.name(decl.name),
    });
    names.collect()
}

fn check_file(before: &Overlay, old_path: &str, after: &Overlay, path: &str) -> Vec<Problem> {
    let mut omissions = after.omissions(path);
    if omissions.is_empty() {
        return Vec::new();
    }
    let old_omissions = before.omissions(old_path);
    let known: FxHashSet<_> = old_omissions.iter().map(|old| (old.component, &old.prop)).collect();
    omissions.retain(|new| !known.contains(&(new.component, &new.prop)));

    // Without a type checker, the component still runs, and may do without the prop.
    let level = Level::stop_if(after.language(path).is_some_and(Language::counts_arguments));
    let elements = omissions.chunk_by(|a, b| a.line == b.line && a.component == b.component);
    let problem = |element: &[Omission]| {
        describe(level, element).at(ProblemKind::Signature, path, element[0].line)
    };
    elements.map(problem).collect()
}

/// `omissions` are those of one element. There is at least one.
fn describe(level: Level, omissions: &[Omission]) -> Fault {
    let Omission { component, declared_in, .. } = &omissions[0];
    let props: BTreeSet<String> =
        omissions.iter().map(|omission| format!("`{}`", omission.prop)).collect();
    let props = Vec::from_iter(props);
    let message =
        format!("<{component}> lacks {}, which it requires ({declared_in})", short_list(&props));
    Fault::new(level, format!("{component} {}", props.concat()), message)
}
