//! One end of a change: its links, its definitions and its code.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::code_text::without_comments;
use crate::change::compare::Change;
use crate::change::files::{FileChange, outline_of};
use crate::change::symbols::bare_name;
use crate::change::verify::{Comparison, LinkComparison, RevisionLinks};
use crate::error::Result;
use crate::facts::Symbol;
use crate::index::{FileVersion, Overlay};
use crate::store::{named_params, query};
use crate::text::body::Lines;

pub struct Revisions<'r> {
    pub change: &'r Change,
    pub before: Revision<'r>,
    pub after: Revision<'r>,
}

pub struct Revision<'r> {
    pub change: &'r Change,
    pub links: &'r RevisionLinks<'r>,
    comparison: &'r Comparison<'r>,
    overlay: &'r Overlay<'r>,
    /// The files that differ from the working tree's. One that the revision lacks is `None`.
    versions: FxHashMap<&'r str, Option<&'r FileVersion>>,
    code_by_path: RefCell<FxHashMap<String, Rc<str>>>,
}

#[derive(Clone, Deserialize)]
pub struct Definition {
    pub path: String,
    pub qualified_name: String,
    pub line: u32,
    pub end_line: u32,
}

impl<'r> Revisions<'r> {
    pub fn new(comparison: &'r Comparison<'r>, links: &'r LinkComparison<'r>) -> Self {
        Self {
            change: comparison.change,
            before: Revision::new(comparison, comparison.before, &links.before, |it| &it.old),
            after: Revision::new(comparison, comparison.after, &links.after, |it| &it.new),
        }
    }
}

impl<'r> Revision<'r> {
    fn new(
        comparison: &'r Comparison<'r>,
        overlay: &'r Overlay<'r>,
        links: &'r RevisionLinks<'r>,
        version_of: fn(&FileChange) -> &Option<FileVersion>,
    ) -> Self {
        let change = comparison.change;
        let mut versions = FxHashMap::default();
        versions.extend(comparison.replaced.iter().map(|(&path, &version)| (path, version)));
        let known_files = || change.files.iter().filter(|file| !file.is_of_unknown_size());
        for version in known_files().flat_map(FileChange::versions) {
            versions.insert(version.path.as_str(), None);
        }
        for version in known_files().flat_map(version_of) {
            versions.insert(version.path.as_str(), Some(version));
        }
        Self { change, links, comparison, overlay, versions, code_by_path: RefCell::default() }
    }

    /// The paths of all the revision's files, whether or not they are parsed.
    pub fn paths(&self) -> impl Iterator<Item = &'r str> {
        let indexed = self.change.reader.files.iter().map(|file| file.path.as_str());
        let unchanged = indexed.filter(|path| !self.versions.contains_key(path));
        unchanged.chain(self.versions.values().flatten().map(|version| version.path.as_str()))
    }

    pub fn text(&self, path: &str) -> Option<String> {
        match self.versions.get(path) {
            Some(version) => (*version)?.text.clone(),
            None => self.comparison.text_after(path),
        }
    }

    /// A file's text without its comments. It is empty if there is no such file.
    pub fn code(&self, path: &str) -> Rc<str> {
        let read = || without_comments(path, &self.text(path).unwrap_or_default()).into();
        Rc::clone(self.code_by_path.borrow_mut().entry(path.to_owned()).or_insert_with(read))
    }

    pub fn code_between(&self, path: &str, first_line: u32, last_line: u32) -> String {
        Lines::new(&self.code(path)).span(first_line, last_line).to_owned()
    }

    pub fn code_of(&self, definition: &Definition) -> String {
        self.code_between(&definition.path, definition.line, definition.end_line)
    }

    /// The symbol that has an id in this revision.
    pub fn definition(&self, id: Option<i64>) -> Result<Option<Definition>> {
        let Some(id) = id else { return Ok(None) };
        let Some((version, position)) = self.overlay.symbol(id) else {
            let store = self.comparison.index.store;
            return store.row(query!("change/definition"), named_params! { ":id": id });
        };
        let symbol = outline_of(Some(version)).get(position);
        Ok(symbol.map(|symbol| Definition::of(&version.path, symbol)))
    }

    pub fn definitions_in(&self, path: &str) -> Result<Vec<Definition>> {
        let Some(&version) = self.versions.get(path) else {
            let store = self.comparison.index.store;
            return store.rows(query!("change/definitions_in"), named_params! { ":path": path });
        };
        Ok(outline_of(version).iter().map(|symbol| Definition::of(path, symbol)).collect())
    }
}

impl Definition {
    fn of(path: &str, symbol: &Symbol) -> Self {
        Self {
            path: path.to_owned(),
            qualified_name: symbol.qualified_name.clone(),
            line: symbol.line,
            end_line: symbol.end_line,
        }
    }

    pub fn name(&self) -> &str {
        bare_name(&self.qualified_name)
    }

    /// The qualified name of what it is a member of. It is empty at the top level.
    pub fn owner(&self) -> &str {
        self.qualified_name.rsplit_once('.').map_or("", |(owner, _)| owner)
    }
}
