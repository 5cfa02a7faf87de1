//! The two ends of a change, with the names in the affected files resolved at each.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::syntax;
use crate::change::compare::Change;
use crate::change::files::{self, FileChange, WantedVersion};
use crate::change::text_refs::ReplacedFiles;
use crate::context::source_of;
use crate::error::Result;
use crate::facts::Marks;
use crate::index::{FileVersion, Index, Overlay, with_deep_stack};
use crate::repo::Revision;
use crate::resolve::Mention;
use crate::store::{Json, named_params, query};
use crate::text::body::Lines;

/// The paths of the files with a new syntax error. What they defined only seems to be gone.
pub type UnparsedFiles<'p> = FxHashSet<&'p str>;

pub struct Comparison<'c> {
    pub index: Index<'c>,
    pub change: &'c Change,
    pub before: &'c Overlay<'c>,
    pub after: &'c Overlay<'c>,
    /// The files that may differ, after the change, from those of the working tree.
    pub replaced: &'c ReplacedFiles<'c>,
    /// The files whose names may resolve differently at the two ends, sorted by path.
    pub files: Vec<AffectedFile<'c>>,
}

/// A file, and where its calls, references and imports lead before and after the change.
pub struct AffectedFile<'c> {
    pub path: &'c str,
    pub old_path: &'c str,
    pub before: Vec<Mention<'c>>,
    pub after: Vec<Mention<'c>>,
}

/// A function that a call reaches after the change.
#[derive(Deserialize)]
pub struct Callee {
    pub path: String,
    pub line: u32,
    pub qualified_name: String,
    pub signature: String,
    /// The key of its language.
    pub grammar: String,
    marks: u8,
}

/// Resolves both ends of a change, and lends the result to `work`.
pub fn with_comparison<T>(
    index: Index,
    change: &Change,
    work: impl FnOnce(&Comparison) -> Result<T>,
) -> Result<T> {
    let reader = &change.reader;
    // The index describes the working tree, which may differ from both ends.
    let later_differences = match &change.range.head {
        Revision::WorkingTree => Vec::new(),
        head => files::differences(index.repo, reader, head, &Revision::WorkingTree)?,
    };
    let wanted: Vec<WantedVersion> = later_differences
        .iter()
        .map(|difference| WantedVersion { path: &difference.path, stored: difference.old.as_ref() })
        .collect();
    let head_versions = files::read_versions(index.repo, reader, &wanted)?;
    let mut at_head = ReplacedFiles::new();
    for (wanted, version) in wanted.iter().zip(&head_versions) {
        at_head.insert(wanted.path, version.as_ref());
    }

    let replaced_before = with_changed_files(at_head.clone(), change, |file| file.old.as_ref());
    let replaced_after = with_changed_files(at_head, change, |file| file.new.as_ref());
    let before = &Overlay::new(index.store, reader, &Vec::from_iter(replaced_before))?;
    let after = &Overlay::new(index.store, reader, &Vec::from_iter(replaced_after.clone()))?;
    let files = affected_files(change, before, after)?;
    let result =
        work(&Comparison { index, change, before, after, replaced: &replaced_after, files })?;
    before.check()?;
    after.check()?;
    Ok(result)
}

/// Adds to `replaced` the version that one end of the change has of each changed file.
fn with_changed_files<'c>(
    mut replaced: ReplacedFiles<'c>,
    change: &'c Change,
    version_at_end: fn(&FileChange) -> Option<&FileVersion>,
) -> ReplacedFiles<'c> {
    // A version that cannot be read proves nothing, so the working tree's stands for both ends.
    for file in change.files.iter().filter(|file| !file.is_of_unknown_size()) {
        // A renamed file has two paths, and each end lacks one of them.
        for version in file.versions() {
            replaced.insert(&version.path, None);
        }
        if let Some(version) = version_at_end(file) {
            replaced.insert(&version.path, Some(version));
        }
    }
    replaced
}

fn affected_files<'c>(
    change: &'c Change,
    before: &'c Overlay<'c>,
    after: &'c Overlay<'c>,
) -> Result<Vec<AffectedFile<'c>>> {
    let stale: BTreeSet<&str> =
        before.stale.iter().chain(&after.stale).map(String::as_str).collect();
    let paths: Vec<&str> =
        stale.into_iter().filter(|path| after.language(path).is_some()).collect();
    let resolve = |&path: &&'c str| {
        let old_path = change.former_path(path);
        let (before, after) = rayon::join(|| before.mentions(old_path), || after.mentions(path));
        AffectedFile { path, old_path, before, after }
    };
    with_deep_stack(|| paths.par_iter().map(resolve).collect())
}

impl<'c> Comparison<'c> {
    pub fn affected_paths(&self) -> Vec<&'c str> {
        self.files.iter().map(|file| file.path).collect()
    }

    /// Whether the change brings a syntax error into a source file.
    pub fn breaks_syntax(&self) -> bool {
        let is_source = |file: &&FileChange| self.after.language(file.path()).is_some();
        self.change.files.iter().filter(is_source).any(|file| syntax::new_error(file).is_some())
    }

    /// A file's text as the change leaves it.
    pub fn text_after(&self, path: &str) -> Option<String> {
        match self.replaced.get(path) {
            Some(version) => (*version)?.text.clone(),
            None => source_of(self.index.repo, path),
        }
    }

    /// The text of one line as the change leaves it. It is empty if there is no such line.
    pub fn line_after(&self, path: &str, line: u32) -> String {
        let text = self.text_after(path).unwrap_or_default();
        Lines::new(&text).span(line, line).to_owned()
    }

    /// Whether files that the change does not affect call a library's function of this name.
    pub fn is_library_name(&self, name: &str) -> Result<bool> {
        let parameters = named_params! { ":name": name, ":paths": Json(self.affected_paths()) };
        Ok(self.index.store.row(query!("change/is_library_name"), parameters)? == Some(true))
    }

    /// Whether a line is in a class that others extend.
    pub fn is_in_base_class(&self, path: &str, line: u32) -> Result<bool> {
        let parameters = named_params! { ":path": path, ":line": line };
        Ok(self.index.store.row(query!("change/has_subclass"), parameters)? == Some(true))
    }

    /// The function that has this row after the change.
    pub fn callee(&self, row: i64) -> Result<Option<Callee>> {
        let Some((version, position)) = self.after.symbol(row) else {
            return self.index.store.row(query!("change/callee"), named_params! { ":id": row });
        };
        let Some((language, extracted)) = &version.parsed else { return Ok(None) };
        let symbol = &extracted.outline[position];
        Ok(Some(Callee {
            path: version.path.clone(),
            line: symbol.line,
            qualified_name: symbol.qualified_name.clone(),
            signature: symbol.signature.clone(),
            grammar: language.key().to_owned(),
            marks: symbol.marks.bits(),
        }))
    }
}

impl Callee {
    pub fn has(&self, mark: Marks) -> bool {
        Marks::from_bits_truncate(self.marks).contains(mark)
    }
}
