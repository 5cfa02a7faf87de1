//! Declarations that are in sight without an import of their file: globals, declared modules, and
//! additions to other modules. They come from the repository or from an installed library.

use itertools::Itertools;
use smallvec::SmallVec;

use super::ambient::{AmbientPlace, AmbientQuery};
use super::library::is_library_path;
use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Def, Ty};
use super::unit::Unit;
use crate::facts::{Expr, Key, Spaces};

pub(super) type Defs<'a> = SmallVec<[Def<'a>; 2]>;

impl<'a> Resolver<'a> {
    /// What the installed libraries declare under a name that `from` uses without an import.
    pub(super) fn globals_of_libraries(
        &mut self,
        from: &'a Unit,
        query: NameQuery<'a>,
    ) -> Defs<'a> {
        // Libraries repeat some of the platform's names, but only to stand in where it is absent.
        if self.stub.is_global(query.name) && !self.dialect.library_globals.contains(&query.text) {
            return Defs::new();
        }
        self.ambient_in_libraries(from, AmbientPlace::Global, query, Key::global(query.name))
    }

    /// The module that a block such as `declare module "fs"` declares.
    pub(super) fn declared_module(&mut self, from: &'a Unit, text: &'a str) -> Option<Ty<'a>> {
        if !self.dialect.merges_declarations {
            return None;
        }
        let query = NameQuery::new(text, Spaces::all());
        let key = Key::declared_module(query.name);
        let mut blocks = self.provided_as(key, query);
        if blocks.is_empty() {
            blocks = self.ambient_in_libraries(from, AmbientPlace::Module, query, key);
        }
        let block = *blocks.first()?;
        Some(self.type_of(block.unit, block.link_target()?))
    }

    /// The declarations of a name that may add to something in `unit`. Libraries can add only to
    /// another library, or to a namespace that `is_shared`.
    pub(super) fn additions_near(
        &mut self,
        unit: &'a Unit,
        is_shared: bool,
        query: NameQuery<'a>,
    ) -> Defs<'a> {
        let key = Key::additions(query.name);
        let mut defs = self.provided_as(key, query);
        if is_shared {
            defs.extend(self.ambient_in_libraries(unit, AmbientPlace::Nested, query, key));
        }
        if is_shared || unit.library.is_some() {
            for def in self.ambient_in_libraries(unit, AmbientPlace::Augmentation, query, key) {
                if !defs.contains(&def) {
                    defs.push(def);
                }
            }
        }
        defs
    }

    /// What the repository provides under `key`, and that is an answer to `query`.
    pub(super) fn provided_as(&mut self, key: Key, query: NameQuery<'a>) -> Defs<'a> {
        let defs = self.provided(key).iter().copied();
        defs.filter(|&def| def.unit != self.stub && answers(def, query)).collect()
    }

    /// The same, for the libraries that the project loads and the files that `near` refers to.
    fn ambient_in_libraries(
        &mut self,
        near: &'a Unit,
        place: AmbientPlace,
        query: NameQuery<'a>,
        key: Key,
    ) -> Defs<'a> {
        let question = (near.id, place, query.name);
        if !self.memo.ambient.contains_key(&question) {
            let defs = self.search_libraries(near, place, query.text, key);
            self.memo.ambient.insert(question, self.alloc_slice(&defs));
        }
        let defs = self.memo.ambient[&question].iter().copied();
        defs.filter(|&def| def.unit != self.stub && answers(def, query)).collect()
    }

    fn search_libraries(
        &mut self,
        near: &'a Unit,
        place: AmbientPlace,
        name: &str,
        key: Key,
    ) -> Defs<'a> {
        let mut starts = self.sources_of_globals().to_vec();
        if near.library.is_some() {
            starts.push(&near.path);
            if place == AmbientPlace::Global {
                starts.extend(self.packages_imported_by(near));
            }
        }
        let importer = &self.current.path;
        let files = [None].into_iter().chain(starts.into_iter().map(Some)).flat_map(|start| {
            let subject = AmbientQuery { place, name, start }.to_subject();
            self.world.library_providers(self.dialect, importer, &subject, key)
        });
        self.provided_by(files.unique(), key).collect()
    }

    /// The paths of the files that a library's file imports from other packages.
    fn packages_imported_by(&self, unit: &'a Unit) -> Vec<&'a str> {
        let mut paths: Vec<&'a str> = Vec::new();
        for import in &unit.facts.imports {
            let Expr::Module(text) = *unit.facts.expr(import.expr) else { continue };
            let text = unit.facts.names.text(text);
            if !text.starts_with('.') {
                let location = self.import_location(unit, text);
                let installed =
                    location.located.files().iter().filter(|path| is_library_path(path));
                paths.extend(installed.map(|path| &*self.arena.alloc_str(path)));
            }
        }
        paths
    }

    /// The files of libraries that the repository loads only for what they add.
    fn sources_of_globals(&mut self) -> &'a [&'a str] {
        if let Some(known) = self.memo.sources_of_globals {
            return known;
        }
        let mut paths: Vec<&'a str> = Vec::new();
        for import in self.provided(Key::sources_of_globals()) {
            let location = self.import_location(import.unit, import.name_text());
            self.reads.extend(&location.reads);
            for path in location.located.files() {
                if is_library_path(path) && !paths.contains(&path.as_str()) {
                    paths.push(self.arena.alloc_str(path));
                }
            }
        }
        let paths = self.alloc_slice(&paths);
        self.memo.sources_of_globals = Some(paths);
        paths
    }
}

fn answers(def: Def, query: NameQuery) -> bool {
    def.name() == query.name && def.decl().spaces.intersects(query.spaces)
}
