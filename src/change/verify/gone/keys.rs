//! The keys that a change removes from settings, from translations, and from objects in code.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::shared::{DroppedWords, FormerFile, Gone};
use crate::change::files::{FileChange, text_of};
use crate::change::text_refs::{
    Definition, Key, KeyPath, ObjectKey, Subject, keys_in, object_keys,
};
use crate::change::verify::comparison::Comparison;
use crate::index::FileVersion;
use crate::lang::purpose::Purpose;
use crate::text::paths::file_name;

/// The keys of a data file at both ends of a change. A side is `None` if its text gives no keys.
#[derive(Default)]
struct FileKeys {
    old: Option<BTreeSet<KeyPath>>,
    new: Option<BTreeSet<KeyPath>>,
}

pub fn find(comparison: &Comparison, files: &[FormerFile], dropped: &DroppedWords) -> Vec<Gone> {
    let keys_by_path: FxHashMap<&str, FileKeys> = files
        .iter()
        .map(|file| (file.change.path(), FileKeys::of(comparison, file.change)))
        .collect();
    // A key that moves to another file is still there. Finding out means parsing every changed
    // data file, so that waits until some key is missing.
    let added_keys = LazyCell::new(|| added_keys(comparison, &keys_by_path));

    let mut gone = Vec::new();
    for file in files {
        if let FileKeys { old: Some(old), new: Some(new) } = &keys_by_path[file.change.path()] {
            let lost_keys: Vec<&KeyPath> = old
                .difference(new)
                .filter(|key| !is_message(key) && !is_for_tools(file, key))
                .filter(|key| !added_keys.contains(*key))
                .collect();
            gone.extend(gone_data_keys(file, &lost_keys, new));
        } else {
            gone.extend(gone_object_keys(file, dropped));
        }
    }
    gone
}

impl FileKeys {
    fn of(comparison: &Comparison, file: &FileChange) -> Self {
        // The other locales only repeat the keys of the source language.
        let purpose = Purpose::of(file.path(), |path| comparison.after.has_file(path));
        if purpose == Purpose::OtherLocale {
            return Self::default();
        }
        let keys_of = |version: &FileVersion| keys_in(&version.path, version.text.as_deref()?);
        let new = match &file.new {
            Some(version) => keys_of(version),
            None => Some(BTreeSet::new()),
        };
        Self { old: file.old.as_ref().and_then(keys_of), new }
    }

    fn added(&self) -> impl Iterator<Item = &KeyPath> {
        let is_added = |key: &&KeyPath| self.old.as_ref().is_none_or(|old| !old.contains(*key));
        self.new.iter().flatten().filter(is_added)
    }
}

/// The keys that the change adds to any file. `parsed` has those files that are parsed already.
fn added_keys(comparison: &Comparison, parsed: &FxHashMap<&str, FileKeys>) -> BTreeSet<KeyPath> {
    let mut added = BTreeSet::new();
    for file in &comparison.change.files {
        match parsed.get(file.path()) {
            Some(keys) => added.extend(keys.added().cloned()),
            None => added.extend(FileKeys::of(comparison, file).added().cloned()),
        }
    }
    added
}

/// Whether a key is itself the message, like `Add to cart`. Removing its translation breaks
/// nothing, since the key is then shown instead.
fn is_message(key: &KeyPath) -> bool {
    key.iter().any(|part| part.contains(char::is_whitespace))
}

/// Whether only a package manager or a compiler reads a key. Imports of a dependency that is gone
/// have a check of their own.
fn is_for_tools(file: &FormerFile, key: &KeyPath) -> bool {
    match key.first().map(String::as_str) {
        Some("dependencies") => file_name(&file.old.path) == "package.json",
        Some("compilerOptions") => true,
        _ => false,
    }
}

fn gone_data_keys(file: &FormerFile, lost: &[&KeyPath], kept: &BTreeSet<KeyPath>) -> Vec<Gone> {
    if lost.is_empty() {
        return Vec::new();
    }
    let mut kept_by_last_part: FxHashMap<Option<&String>, Vec<KeyPath>> = FxHashMap::default();
    for key in kept {
        kept_by_last_part.entry(key.last()).or_default().push(key.clone());
    }
    let old_path = &file.old.path;
    let mut gone = Vec::new();
    for &path in lost {
        let key = Key {
            path: path.clone(),
            file: old_path.clone(),
            is_translation: file.purpose == Purpose::SourceLocale,
            similar_keys: kept_by_last_part.get(&path.last()).cloned().unwrap_or_default(),
        };
        let description = describe(&path.join("."), old_path);
        gone.push(Gone { subject: Subject::Key(key), description });
    }
    gone
}

/// The keys that are gone from objects in code, such as the variables that it gives to a template.
fn gone_object_keys(file: &FormerFile, dropped: &DroppedWords) -> Vec<Gone> {
    let old_path = file.old.path.as_str();
    let Some((language, extracted)) = &file.old.parsed else { return Vec::new() };
    if !language.is_resolved() {
        return Vec::new();
    }
    let listed = extracted.outline.iter().filter(|symbol| symbol.is_listed());
    let symbol_names: FxHashSet<&str> = listed.map(|symbol| symbol.name.as_str()).collect();
    let new_keys = file.change.new.as_ref().map_or_else(Vec::new, object_keys_of);
    let kept: FxHashSet<_> = new_keys.iter().map(|key| (&key.variable, &key.path)).collect();

    let mut seen_names = FxHashSet::default();
    let mut gone = Vec::new();
    for key in object_keys_of(file.old) {
        let Some(name) = key.path.last() else { continue };
        // Where types are checked, a bare key sets a field that is declared elsewhere.
        let sets_field = language.dialect.is_static && !key.is_quoted;
        // A symbol that is gone is sought as a definition.
        let is_symbol = symbol_names.contains(name.as_str());
        let has_left_file = dropped.files_that_dropped(name).contains(&old_path);
        let has_left_variable =
            key.variable.is_some() && !kept.contains(&(&key.variable, &key.path));
        if sets_field || is_symbol || !(has_left_file || has_left_variable) {
            continue;
        }
        let definition =
            Definition::of_object_key(old_path, key.variable.as_deref(), name, language);
        if seen_names.insert(definition.qualified_name.clone()) {
            let description = describe(&definition.qualified_name, old_path);
            gone.push(Gone { subject: Subject::Definition(definition), description });
        }
    }
    gone
}

fn object_keys_of(version: &FileVersion) -> Vec<ObjectKey> {
    object_keys(&version.path, text_of(Some(version)))
}

fn describe(key: &str, old_path: &str) -> String {
    format!("the key `{key}`, which was removed from {old_path}")
}
