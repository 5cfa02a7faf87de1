//! A repository that exists only in memory, for tests. It needs no database and no disk, and has
//! no libraries installed.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::inspect::{ParsedSource, SiteExplanation, explain_line};
use super::unit::{FileId, Include, Unit};
use super::world::World;
use crate::facts::{Facts, Key};
use crate::lang::{
    self, Dialect, ExtractedFile, FileClass, Files, Layout, Manifest, Manifests, ModuleLocation,
    ProjectId, Projects, classify,
};
use crate::text::paths::{child, file_name, folder_of};

pub(super) struct MemoryWorld {
    /// Sorted by path. A file's id is its index.
    files: Vec<MemoryFile>,
    layout: Layout,
    projects: Projects,
}

struct MemoryFile {
    text: String,
    unit: Unit,
    includes: OnceLock<Box<[Include]>>,
    projects: Vec<ProjectId>,
}

impl MemoryWorld {
    /// Parses files that are given as a path and a text. Manifests are read too.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let texts: BTreeMap<&str, &str> = files.iter().copied().collect();
        let mut manifests = Manifests::new();
        for (&path, &text) in &texts {
            if let Some(read) = Manifest::reader(path) {
                let manifest = read(folder_of(path), text).expect("a test's manifest is valid");
                manifests.insert(path.to_owned(), manifest);
            }
        }
        let layout = Layout::new(manifests, Arc::default());
        let projects = lang::projects(&layout);
        let numbered = (0..).zip(texts);
        let files =
            numbered.map(|(id, (path, text))| MemoryFile::new(FileId(id), path, text, &projects));
        Self { files: files.collect(), layout, projects }
    }

    /// Explains the calls and references on one line of a file.
    pub fn explain(&self, path: &str, line: u32) -> Vec<SiteExplanation> {
        let unit = self.unit(path).expect("the test has a file at this path");
        let read_source = |path: &str| {
            let text = self.file(path)?.text.clone();
            Some(ParsedSource { extracted: extract(path, &text)?, text })
        };
        explain_line(self, unit, line, &read_source)
    }

    fn file(&self, path: &str) -> Option<&MemoryFile> {
        self.files.iter().find(|file| file.unit.path == path)
    }

    fn file_by_id(&self, id: FileId) -> Option<&MemoryFile> {
        self.files.get(id.0 as usize)
    }

    fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.unit.path.as_str())
    }
}

impl MemoryFile {
    fn new(id: FileId, path: &str, text: &str, projects: &Projects) -> Self {
        let dialect = match classify(path) {
            FileClass::Source(language) => Some(language.dialect),
            _ => None,
        };
        let facts = extract(path, text).map_or_else(Facts::empty, |extracted| extracted.facts);
        Self {
            text: text.to_owned(),
            unit: Unit::new(id, path.to_owned(), dialect, facts),
            includes: OnceLock::new(),
            projects: dialect
                .map_or_else(Vec::new, |dialect| projects.compiling(path, dialect.name)),
        }
    }
}

/// `None` for a file that is not source code.
fn extract(path: &str, text: &str) -> Option<ExtractedFile> {
    let FileClass::Source(language) = classify(path) else { return None };
    Some(language.extract(path, text).expect("a test's source can be parsed"))
}

impl World for MemoryWorld {
    fn has_file(&self, path: &str) -> bool {
        self.file(path).is_some()
    }

    fn has_folder(&self, path: &str) -> bool {
        let prefix = child(path, "");
        self.paths().any(|path| path.starts_with(&prefix))
    }

    fn unit(&self, path: &str) -> Option<&Unit> {
        Some(&self.file(path)?.unit)
    }

    fn id_of(&self, path: &str) -> Option<FileId> {
        Some(self.unit(path)?.id)
    }

    fn unit_by_id(&self, id: FileId) -> Option<&Unit> {
        Some(&self.file_by_id(id)?.unit)
    }

    fn paths_named(&self, name: &str) -> Vec<&str> {
        self.paths().filter(|path| file_name(path) == name).collect()
    }

    fn paths_under(&self, folder: &str) -> Vec<&str> {
        let prefix = child(folder, "");
        self.paths().filter(|path| path.starts_with(&prefix)).collect()
    }

    fn providers(&self, key: Key) -> Box<dyn Iterator<Item = FileId> + '_> {
        let units = self.files.iter().map(|file| &file.unit);
        let providing = units.filter(move |unit| unit.facts.provided_under(key).next().is_some());
        Box::new(providing.map(|unit| unit.id))
    }

    fn includes(&self, id: FileId) -> Option<&OnceLock<Box<[Include]>>> {
        Some(&self.file_by_id(id)?.includes)
    }

    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn projects(&self) -> &Projects {
        &self.projects
    }

    fn projects_of(&self, id: FileId) -> &[ProjectId] {
        self.file_by_id(id).map_or(&[], |file| &file.projects)
    }

    fn locate_library(
        &self,
        _: &Dialect,
        _: &str,
        _: &str,
        _: &mut dyn Files,
    ) -> Option<ModuleLocation> {
        None
    }

    fn locate_library_child(&self, _: &str, _: &str, _: &mut dyn Files) -> Option<ModuleLocation> {
        None
    }

    fn library_providers(&self, _: &Dialect, _: &str, _: &str, _: Key) -> Vec<FileId> {
        Vec::new()
    }
}
