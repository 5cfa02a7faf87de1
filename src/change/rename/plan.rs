//! Working out a rename.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::{FileEdits, Renaming};
use super::links::LinkedPlaces;
use super::of_name;
use super::outcome::Plan;
use super::refusals::{check_built_in, check_meanings, check_overrides, check_visibility};
use super::sources::{Source, candidates, read_sources};
use super::subject::Subject;
use super::survey::Survey;
use super::unproved::{Judge, Unproved, implied_links};
use crate::error::{Error, Kind, Result};
use crate::facts::Position;
use crate::index::subjects::names;
use crate::index::{Index, VersionReader, lookup};
use crate::memory::RenamedSymbol;
use crate::repo::{EditedFile, FileContent};
use crate::store::{named_params, query};

/// Plans to give a new name to what `input` means. It is an error if that is not safe.
pub fn plan(index: Index, input: &str, new_name: &str) -> Result<Plan> {
    let _snapshot = index.store.snapshot()?;
    let reader = VersionReader::new(index.repo, index.store)?;
    let is_no_symbol =
        lookup::definitions(index, input).is_err_and(|error| error.is(Kind::NotFound));
    if is_no_symbol && let Some(name) = names::find(index, input)? {
        return of_name::plan(index, &reader, name, new_name);
    }
    let subject = Subject::find(index, &reader, input, new_name)?;
    let links = LinkedPlaces::find(index, &subject)?;
    let Subject { old_name, new_name, .. } = &subject;
    let candidates = candidates(index, &subject, &links)?;

    let contents: Vec<(&str, &FileContent)> =
        candidates.files.iter().map(|(path, content)| (path.as_str(), content)).collect();
    let sources = read_sources(&reader, &subject, &contents, old_name, &links)?;
    let overrides: Vec<(i64, i64)> = index
        .store
        .rows(query!("rename/overrides"), named_params! {":name": subject.symbol.name})?;
    let mut survey = Survey::new(index, &reader, &subject, &sources, old_name, &overrides)?;
    let family = survey.family_of_symbol(subject.symbol.id).ok_or_else(|| {
        Error::new(Kind::Busy, format!("{} has changed since loom read it", subject.symbol.path))
            .with_hint("run the command again")
    })?;
    survey.add_linked(family, &links);
    let renaming = Renaming { subject: &subject, survey: &survey, family, links: &links };
    check_overrides(renaming, &sources)?;
    check_visibility(renaming)?;
    check_built_in(renaming)?;

    let mut edits: FxHashMap<&str, FileEdits> = FxHashMap::default();
    for source in &sources {
        let file_edits = renaming.edits_of(source)?;
        if !file_edits.replacements.is_empty() {
            edits.insert(source.path(), file_edits);
        }
    }
    let mut files = Vec::new();
    let mut unchanged = Vec::new();
    for (path, content) in candidates.files {
        match edits.get(path.as_str()) {
            Some(edits) => files.push(EditedFile::new(&path, content, &edits.replacements)?),
            None => unchanged.push((path, content)),
        }
    }

    let mut contents: Vec<(&str, &FileContent)> =
        files.iter().map(|file| (file.path.as_str(), &file.new)).collect();
    contents.extend(unchanged.iter().map(|(path, content)| (path.as_str(), content)));
    let new_sources =
        read_sources(&reader, &subject, &contents, new_name, &LinkedPlaces::default())?;
    let new_survey = Survey::new(index, &reader, &subject, &new_sources, new_name, &[])?;
    check_meanings(renaming, &edits, &new_survey)?;

    let judge = Judge::new(renaming, variants_of(index, &subject)?);
    let mut unproved: Vec<Unproved> = candidates.unread.into_iter().map(Unproved::unread).collect();
    for source in &sources {
        unproved.extend(judge.unproved_in(source, edits.get(source.path())));
    }
    unproved.extend(implied_links(index, &links, &edits, &unproved));
    unproved.sort_by_key(|place| place.reason);
    Ok(Plan {
        qualified_name: subject.symbol.qualified_name.clone(),
        new_name: new_name.clone(),
        files,
        num_edits: edits.values().map(|edits| edits.replacements.len()).sum(),
        unproved,
        renamed_symbols: renamed_symbols(&sources, &new_sources),
    })
}

fn variants_of(index: Index, subject: &Subject) -> Result<FxHashSet<(String, Position)>> {
    let parameters = named_params! {":id": subject.symbol.id};
    let rows: Vec<(String, u32, u32)> = index.store.rows(query!("rename/variants"), parameters)?;
    Ok(rows.into_iter().map(|(path, line, column)| (path, Position { line, column })).collect())
}

/// The symbols whose qualified names differ. A rename keeps the order of a file's symbols.
fn renamed_symbols(old_sources: &[Source], new_sources: &[Source]) -> Vec<RenamedSymbol> {
    let new_by_path: FxHashMap<&str, &Source> =
        new_sources.iter().map(|source| (source.path(), source)).collect();
    let mut renamed = Vec::new();
    for source in old_sources {
        let path = source.path();
        let new = new_by_path.get(path).and_then(|source| source.extracted());
        let (Some(old), Some(new)) = (source.extracted(), new) else { continue };
        for (old, new) in old.outline.iter().zip(&new.outline) {
            if old.line == new.line && old.qualified_name != new.qualified_name {
                renamed.push(RenamedSymbol {
                    path: path.to_owned(),
                    old_name: old.qualified_name.clone(),
                    new_name: new.qualified_name.clone(),
                });
            }
        }
    }
    renamed
}
