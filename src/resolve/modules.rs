//! Which module an import leads to, and what a module offers under a name.

use std::sync::{Arc, PoisonError};

use super::library::is_library_path;
use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Def, Meaning, Meanings, Ty, Types};
use super::unit::{FileId, ImportLocation, Unit};
use super::world::World;
use crate::facts::{Flags, Key, Name, NameId, ScopeId, Spaces};
use crate::lang::{Files, Layout, ModuleLocation};

/// The export that an import without braces takes.
pub const DEFAULT_EXPORT: &str = "default";

/// Answers a language's questions about paths, and records a key for each.
struct RecordingFiles<'w> {
    world: &'w dyn World,
    reads: Vec<Key>,
}

impl Files for RecordingFiles<'_> {
    fn has_file(&mut self, path: &str) -> bool {
        self.reads.push(Key::path(path));
        self.world.has_file(path)
    }

    fn has_folder(&mut self, path: &str) -> bool {
        self.reads.push(Key::path(path));
        self.world.has_folder(path)
    }

    fn named(&mut self, name: &str) -> Vec<&str> {
        self.reads.push(Key::file_named(name));
        self.world.paths_named(name)
    }

    fn under(&mut self, folder: &str) -> Vec<&str> {
        self.reads.push(Key::files_under(folder));
        self.world.paths_under(folder)
    }
}

/// What a library's file sees when its language searches for a module: nothing of the repository.
struct LibraryFiles<'w>(&'w dyn World);

impl Files for LibraryFiles<'_> {
    fn has_file(&mut self, path: &str) -> bool {
        is_library_path(path) && self.0.has_file(path)
    }

    fn has_folder(&mut self, path: &str) -> bool {
        is_library_path(path) && self.0.has_folder(path)
    }

    fn named(&mut self, _name: &str) -> Vec<&str> {
        Vec::new()
    }

    fn under(&mut self, _folder: &str) -> Vec<&str> {
        Vec::new()
    }
}

/// Which items of a module a lookup can see.
#[derive(Clone, Copy, PartialEq)]
enum Visibility {
    PublicOnly,
    PrivateToo,
}

impl Visibility {
    /// What a glob import with these flags sees of its source.
    fn of_glob(flags: Flags) -> Self {
        if flags.contains(Flags::SEES_PRIVATE) { Self::PrivateToo } else { Self::PublicOnly }
    }

    fn sees(self, flags: Flags) -> bool {
        self == Self::PrivateToo || !flags.contains(Flags::PRIVATE)
    }
}

/// The scopes whose globs a lookup has searched, so that a circle of globs ends.
type VisitedScopes = Vec<(FileId, ScopeId)>;

impl<'a> Resolver<'a> {
    /// The module that `unit` imports as `text`.
    pub(super) fn imported_module(&mut self, unit: &'a Unit, text: &'a str) -> Ty<'a> {
        let location = self.import_location(unit, text);
        self.reads.extend(&location.reads);
        self.module_at(unit, &location.located, text)
    }

    /// Where `unit`'s import of `text` leads. The caller must record the location's reads.
    pub(super) fn import_location(&self, unit: &Unit, text: &str) -> Arc<ImportLocation> {
        let lock_cache = || unit.import_locations.lock().unwrap_or_else(PoisonError::into_inner);
        let name = Name::of(text);
        if let Some(known) = lock_cache().get(&name) {
            return Arc::clone(known);
        }
        let mut files = RecordingFiles { world: self.world, reads: Vec::new() };
        // The stub is shared by every repository, so it can import from none.
        let located = if unit == self.stub {
            ModuleLocation::Missing
        } else {
            self.locate(unit, text, &mut files)
        };
        let location = Arc::new(ImportLocation { located, reads: files.reads });
        Arc::clone(lock_cache().entry(name).or_insert(location))
    }

    fn locate(&self, unit: &Unit, text: &str, files: &mut RecordingFiles) -> ModuleLocation {
        let Self { world, dialect, .. } = *self;
        if unit.library.is_some() {
            return world.locate_library(dialect, text, &unit.path, files).unwrap_or_else(|| {
                (dialect.locate)(text, &unit.path, &Layout::default(), &mut LibraryFiles(world))
            });
        }
        match self.locate_in_repository(unit, text, files) {
            ModuleLocation::External => {
                let installed = world.locate_library(dialect, text, &unit.path, files);
                installed.unwrap_or(ModuleLocation::External)
            }
            // The stub stands in for a package only as long as that is not installed.
            stub @ ModuleLocation::Stub(Some(_)) if dialect.merges_declarations => {
                world.locate_library(dialect, text, &unit.path, files).unwrap_or(stub)
            }
            // An installed module wins over a plain folder that merely has its name.
            folder @ ModuleLocation::Folder(_) if !text.starts_with('.') => {
                match world.locate_library(dialect, text, &unit.path, files) {
                    Some(file @ ModuleLocation::File(_)) => file,
                    _ => folder,
                }
            }
            located => located,
        }
    }

    /// A framework's aliases count only where the project's own settings lead to no file.
    fn locate_in_repository(
        &self,
        unit: &Unit,
        text: &str,
        files: &mut RecordingFiles,
    ) -> ModuleLocation {
        let layout = self.world.layout();
        let located = (self.dialect.locate)(text, &unit.path, layout, files);
        if !matches!(located, ModuleLocation::External | ModuleLocation::Missing) {
            return located;
        }
        for relative in self.imports_behind_alias(unit, text, &mut files.reads) {
            let aliased = (self.dialect.locate)(&relative, &unit.path, layout, files);
            if !aliased.files().is_empty() {
                return aliased;
            }
        }
        located
    }

    fn module_at(&mut self, from: &'a Unit, located: &ModuleLocation, text: &'a str) -> Ty<'a> {
        match located {
            ModuleLocation::File(path) => match self.module_in_file(path) {
                Some(module) => module,
                None if is_library_path(path) => Ty::ExternalName(self.external_module(text)),
                None => Ty::Unknown,
            },
            ModuleLocation::Variants(paths) => {
                let modules = paths.iter().filter_map(|path| self.module_in_file(path));
                let modules: Types = modules.collect();
                self.union(&modules)
            }
            ModuleLocation::Assets(_) => Ty::ANY_EXTERNAL,
            ModuleLocation::Folder(path) => Ty::Folder(self.arena.alloc_str(path)),
            ModuleLocation::Package(name) => Ty::Package(from, self.arena.alloc_str(name)),
            ModuleLocation::Stub(None) => Ty::Module(self.stub, ScopeId::ROOT),
            ModuleLocation::Stub(Some(name)) => {
                let query = NameQuery::new(self.arena.alloc_str(name), Spaces::TYPE);
                let meanings = self.module_member(self.stub, ScopeId::ROOT, query);
                self.type_of_meanings(&meanings)
            }
            ModuleLocation::External => match self.declared_module(from, text) {
                Some(module) => module,
                None => Ty::ExternalName(self.external_module(text)),
            },
            ModuleLocation::Missing => Ty::Unknown,
        }
    }

    pub(super) fn module_in_file(&mut self, path: &str) -> Option<Ty<'a>> {
        // A change to any library resolves the whole dialect again, so it needs no keys.
        if is_library_path(path) {
            return self.world.unit(path).map(|unit| Ty::Module(unit, unit.facts.exports));
        }
        self.reads.insert(Key::path(path));
        let unit = self.world.unit(path)?;
        self.reads.insert(Key::globs(unit.path_name));
        Some(Ty::Module(unit, unit.facts.exports))
    }

    /// The module in the first of `paths` that exists. The paths are written in `unit`.
    pub(super) fn module_in_first_file(&mut self, unit: &'a Unit, paths: &[NameId]) -> Ty<'a> {
        paths
            .iter()
            .find_map(|&path| self.module_in_file(unit.facts.names.text(path)))
            .unwrap_or(Ty::Unknown)
    }

    /// What `module.name` means.
    pub(super) fn module_member(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
    ) -> Meanings<'a> {
        let meanings = self.offered_by_module(unit, scope, query);
        match &unit.library {
            Some(_) if meanings.is_empty() && self.is_in_other_namespace(unit, scope, query) => {
                meanings
            }
            // A library may make the name on demand, or in compiled code.
            Some(library) if meanings.iter().all(|&meaning| meaning == Meaning::UNKNOWN) => {
                Meaning::Value(self.external_name(&library.import_path, query.text)).alone()
            }
            // A `declare module` block often describes only a part of its package.
            None if meanings.is_empty()
                && let Some(text) = unit.facts.declared_module(scope) =>
            {
                let package = Ty::ExternalName(self.external_module(text));
                self.member(package, query)
            }
            _ => meanings,
        }
    }

    /// `pub use parse::parse` brings in a function, and must not make a type of that name too.
    fn is_in_other_namespace(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
    ) -> bool {
        let in_any_namespace = NameQuery { spaces: Spaces::all(), ..query };
        self.dialect.declares_modules
            && !self.links_in_progress.is_empty()
            && !self.declared_in(unit, scope, in_any_namespace).is_empty()
    }

    fn offered_by_module(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
    ) -> Meanings<'a> {
        let exported = self.exported(unit, scope, query, Visibility::PrivateToo, &mut Vec::new());
        if !exported.is_empty() {
            return exported;
        }
        let whole_module = Meaning::Value(Ty::Module(unit, scope));
        if unit == self.stub {
            if self.is_default_export(query) {
                return whole_module.alone();
            }
            return Meaning::Value(self.external_name("", query.text)).alone();
        }
        if query.spaces.contains(Spaces::MACRO) && scope == ScopeId::ROOT {
            return self.global_name(unit, NameQuery { spaces: Spaces::MACRO, ..query });
        }
        if self.dialect.module_value.is_none() {
            return self.child_module(&unit.path, query);
        }
        // `module.exports = value` makes the value the default export, and its members exports.
        let module_value = self.module_value(unit, scope);
        if self.is_default_export(query) {
            return if module_value.is_empty() { whole_module.alone() } else { module_value };
        }
        if let Some(members) = self.member_of_namespace_among(&module_value, query) {
            return members;
        }
        let added = self.added_members(unit, scope, query);
        if module_value.is_empty() || !added.is_empty() {
            return added;
        }
        let value_type = self.type_of_meanings(&module_value);
        self.member(value_type, query)
    }

    fn is_default_export(&self, query: NameQuery) -> bool {
        self.dialect.has_default_exports && query.text == DEFAULT_EXPORT
    }

    /// What a module is when it is called, constructed or extended.
    pub(super) fn module_value(&mut self, unit: &'a Unit, scope: ScopeId) -> Meanings<'a> {
        let Some(name) = self.dialect.module_value else { return Meanings::new() };
        let members = self.declared_in(unit, scope, NameQuery::new(name, Spaces::VALUE_OR_TYPE));
        self.meanings_of_members(members, Spaces::VALUE_OR_TYPE)
    }

    pub(super) fn type_of_module_value(&mut self, unit: &'a Unit, scope: ScopeId) -> Ty<'a> {
        let meanings = self.module_value(unit, scope);
        self.type_of_meanings(&meanings)
    }

    /// The submodule of the module at `parent_path`, where submodules need no declaration.
    pub(super) fn child_module(&mut self, parent_path: &str, query: NameQuery<'a>) -> Meanings<'a> {
        let Some(locate_child) = self.dialect.locate_child else { return Meanings::new() };
        let mut files = RecordingFiles { world: self.world, reads: Vec::new() };
        let located = if is_library_path(parent_path) {
            self.world.locate_library_child(parent_path, query.text, &mut files).unwrap_or_else(
                || locate_child(parent_path, query.text, &mut LibraryFiles(self.world)),
            )
        } else {
            locate_child(parent_path, query.text, &mut files)
        };
        self.reads.extend(files.reads);
        match self.module_at(self.current, &located, query.text) {
            Ty::Unknown => Meanings::new(),
            // The child's own name is not the text of an import.
            Ty::ExternalName(_) => Meaning::Value(self.external_name("", query.text)).alone(),
            child => Meaning::Value(child).alone(),
        }
    }

    /// What a module declares or re-exports under a name.
    fn exported(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
        visibility: Visibility,
        visited: &mut VisitedScopes,
    ) -> Meanings<'a> {
        let mut members = self.declared_in(unit, scope, query);
        members.retain(|member| visibility.sees(member.def.decl().flags));
        let has_active = members.iter().any(|member| !member.def.has_flag(Flags::INACTIVE));
        let declared = self.meanings_of_members(members, query.spaces);
        if has_active && !declared.is_empty() {
            return declared;
        }
        let reexported = self.search_globs(unit, scope, query, visibility, visited);
        if reexported.is_empty() { declared } else { reexported }
    }

    /// What a name that is written inside `scope` means through that scope's glob imports.
    pub(super) fn name_through_globs(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
    ) -> Meanings<'a> {
        self.search_globs(unit, scope, query, Visibility::PrivateToo, &mut Vec::new())
    }

    fn search_globs(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
        visibility: Visibility,
        visited: &mut VisitedScopes,
    ) -> Meanings<'a> {
        let globs = &unit.facts.scope(scope).globs;
        if globs.is_empty() || self.is_default_export(query) || visited.contains(&(unit.id, scope))
        {
            return Meanings::new();
        }
        visited.push((unit.id, scope));
        // A later glob hides an earlier one, and an active one hides the others.
        let visible = globs.iter().rev().filter(|glob| visibility.sees(glob.flags));
        let (active, mut inactive): (Vec<_>, Vec<_>) =
            visible.partition(|glob| self.is_enabled(unit, glob.flags, glob.wrappers));
        // A library may have hundreds of files for other platforms, which are not worth reading.
        if unit.library.is_some() {
            inactive.clear();
        }
        for glob in active.into_iter().chain(inactive) {
            for &source in self.type_of(unit, glob.source).options() {
                let meanings = self.step(Meanings::new(), |this| match source {
                    Ty::Module(module, scope) => this.exported(
                        module,
                        scope,
                        query,
                        Visibility::of_glob(glob.flags),
                        visited,
                    ),
                    Ty::Class(&Ty::Instance(enumeration, _)) => this.variant(enumeration, query),
                    _ => Meanings::new(),
                });
                if !meanings.is_empty() {
                    return meanings;
                }
            }
        }
        Meanings::new()
    }

    /// What `use Enum::*` brings in under a name.
    fn variant(&mut self, enumeration: Def<'a>, query: NameQuery<'a>) -> Meanings<'a> {
        let Some(class) = enumeration.class() else { return Meanings::new() };
        let members = self.declared_in(enumeration.unit, class.members, query);
        self.meanings_of_members(members, query.spaces)
    }
}
