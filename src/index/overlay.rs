//! Another revision of the repository, in memory: the index, with other facts for the files that
//! differ. Nothing of it is stored.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::invalidation::Invalidation;
use super::named_manifests::{NamedManifests, sync_named_manifests};
use super::overlay_links::Links;
use super::versions::{FileVersion, VersionReader};
use super::world::{IndexWorld, WorldFile};
use crate::error::Result;
use crate::facts::{DeclKind, Facts, Name, NameId};
use crate::lang::{Language, Layout, Manifest, Manifests};
use crate::libraries::Libraries;
use crate::resolve::{
    AbsentName, FileId, Mention, Occurrence, Omission, Resolved, Shortfall, Unit, World,
    absent_names, has_requirements, inherited_occurrences, mentions, occurrences, omissions,
    resolve, shortfalls, structural_partners,
};
use crate::store::{FactsReader, Store};
use crate::text::paths::folder_of;

/// For the id of each symbol of a replaced file, its version and its position in the outline.
type ReplacedSymbols<'v> = FxHashMap<i64, (&'v FileVersion, usize)>;

/// The methods that resolve, such as `mentions`, `occurrences` and `shortfalls`, must be called
/// inside `with_deep_stack`.
pub struct Overlay<'v> {
    world: IndexWorld,
    /// The paths of the files that may resolve differently than in the index.
    pub stale: Vec<String>,
    /// The positions of those, and of the listed files that may match differently.
    stale_positions: Vec<usize>,
    /// The files of the index that the revision lacks.
    removed: Vec<(FileId, String)>,
    replaced_symbols: ReplacedSymbols<'v>,
}

impl<'v> Overlay<'v> {
    /// `replaced` has each path that differs from the index once. Its version is `None` if the
    /// revision has no such file.
    pub fn new(
        store: &Store,
        reader: &VersionReader,
        replaced: &[(&str, Option<&'v FileVersion>)],
    ) -> Result<Self> {
        let mut builder = OverlayBuilder {
            reader,
            stored_facts: store.facts_reader(),
            versions: replaced.iter().copied().collect(),
            last_id: reader.files.iter().map(|file| file.id.0).max().unwrap_or(0),
            manifests: store.manifests()?,
            fresh: Vec::new(),
            replaced_symbols: ReplacedSymbols::default(),
            invalidation: Invalidation::default(),
        };
        let named_in_index = Manifest::named_by(&builder.manifests);
        for &(path, version) in replaced {
            if !version.is_some_and(|version| version.is_excluded) {
                builder.replace_manifest(path, version);
                builder.replace_facts(path, version)?;
            }
        }
        builder.update_named_manifests(named_in_index)?;
        builder.finish(store)
    }

    /// The revision's names and their uses. This matches the stale files again.
    pub fn links(&self, store: &Store) -> Result<Links<'_>> {
        Links::new(store, &self.world, &self.stale_positions, &self.removed)
    }

    /// The names and uses that the index has, with nothing matched again.
    pub fn indexed_links(&self, store: &Store) -> Result<Links<'_>> {
        Links::new(store, &self.world, &[], &[])
    }

    /// The edges that the index would hold for a file.
    pub fn resolved(&self, path: &str) -> Option<Resolved<'_>> {
        Some(resolve(&self.world, self.unit(path)?))
    }

    /// A file's imports, and all its mentions of names.
    pub fn mentions(&self, path: &str) -> Vec<Mention<'_>> {
        self.mentions_of(path, |_| true)
    }

    /// A file's imports, and its mentions of the names that `is_wanted` accepts.
    pub fn mentions_of(&self, path: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Mention<'_>> {
        self.unit(path).map_or_else(Vec::new, |unit| mentions(&self.world, unit, is_wanted))
    }

    /// The declarations and uses of the names that `is_wanted` accepts, in a replaced file.
    pub fn occurrences(
        &self,
        version: &FileVersion,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<Occurrence> {
        match (self.unit(&version.path), &version.parsed) {
            (Some(unit), Some((_, file))) => occurrences(&self.world, unit, file, is_wanted),
            _ => Vec::new(),
        }
    }

    /// The members called `name` that each class of a file inherits from several bases.
    pub fn inherited_occurrences(&self, path: &str, name: &str) -> Vec<Occurrence> {
        self.unit(path).map_or_else(Vec::new, |unit| inherited_occurrences(&self.world, unit, name))
    }

    /// The members called `name` that belong together by how a file passes values on.
    pub fn structural_partners(&self, version: &FileVersion, name: &str) -> Vec<Occurrence> {
        match (self.unit(&version.path), &version.parsed) {
            (Some(unit), Some((_, file))) => {
                structural_partners(&self.world, unit, &file.unstored, name)
            }
            _ => Vec::new(),
        }
    }

    /// The names that a file uses, and that an installed library does not declare.
    pub fn absent_names(&self, path: &str) -> Vec<AbsentName> {
        self.unit(path).map_or_else(Vec::new, |unit| absent_names(&self.world, unit))
    }

    /// The members that a file's types must implement, and do not.
    pub fn shortfalls(&self, path: &str) -> Vec<Shortfall<'_>> {
        self.unit(path).map_or_else(Vec::new, |unit| shortfalls(&self.world, unit))
    }

    /// The required props that a file's elements do not pass.
    pub fn omissions(&self, path: &str) -> Vec<Omission<'_>> {
        self.unit(path).map_or_else(Vec::new, |unit| omissions(&self.world, unit))
    }

    /// Whether any type of a file requires a member of its subtypes, or must implement one.
    pub fn has_requirements(&self, path: &str) -> bool {
        self.unit(path).is_some_and(|unit| has_requirements(&self.world, unit))
    }

    /// Whether a file declares a name in any scope.
    pub fn declares(&self, path: &str, name: &str) -> bool {
        let Some(Unit { facts, .. }) = self.unit(path) else { return false };
        let name = Name::of(name);
        facts.decls.iter().any(|declaration| facts.names.name(declaration.name) == name)
    }

    /// Whether a file declares a name as a member of a named type.
    pub fn declares_member(&self, path: &str, name: &str) -> bool {
        let Some(Unit { facts, .. }) = self.unit(path) else { return false };
        facts.decls.iter().any(|declaration| match &declaration.kind {
            DeclKind::Class(class) if declaration.name != NameId::EMPTY => {
                facts.members_named(class.members, Name::of(name)).next().is_some()
            }
            _ => false,
        })
    }

    pub(super) fn world(&self) -> &dyn World {
        &self.world
    }

    pub fn libraries(&self) -> &Libraries {
        &self.world.libraries
    }

    pub fn layout(&self) -> &Layout {
        self.world.layout()
    }

    pub fn unit(&self, path: &str) -> Option<&Unit> {
        self.world.unit(path)
    }

    /// The path of every file of the revision, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.world.files.iter().map(|file| file.path.as_str())
    }

    /// The language that a file was parsed as.
    pub fn language(&self, path: &str) -> Option<&'static Language> {
        self.world.file(path)?.language
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.world.has_file(path)
    }

    /// It is empty if the revision has no file with this id.
    pub fn path_of(&self, id: FileId) -> &str {
        self.world.file_by_id(id).map_or("", |file| &file.path)
    }

    /// The version that holds a symbol, and the symbol's position in its outline. It is `None`
    /// unless the symbol's file was replaced.
    pub fn symbol(&self, id: i64) -> Option<(&'v FileVersion, usize)> {
        self.replaced_symbols.get(&id).copied()
    }

    /// Fails if any stored facts could not be read.
    pub fn check(&self) -> Result<()> {
        self.world.check()
    }
}

struct OverlayBuilder<'b, 'v> {
    reader: &'b VersionReader,
    stored_facts: FactsReader,
    /// The version of each replaced path.
    versions: FxHashMap<&'b str, Option<&'v FileVersion>>,
    /// The highest file id that is taken.
    last_id: u32,
    manifests: Manifests,
    fresh: Vec<WorldFile>,
    replaced_symbols: ReplacedSymbols<'v>,
    invalidation: Invalidation,
}

impl<'v> OverlayBuilder<'_, 'v> {
    fn replace_manifest(&mut self, path: &str, version: Option<&FileVersion>) {
        let old = self.manifests.remove(path);
        let new = version.and_then(|version| version.manifest()?.ok());
        self.invalidation.compare_manifests(old.as_ref(), new.as_ref());
        if let Some(manifest) = new {
            self.manifests.insert(path.to_owned(), manifest);
        }
    }

    fn replace_facts(&mut self, path: &str, version: Option<&'v FileVersion>) -> Result<()> {
        let indexed_id = self.reader.indexed_file(path).map(|file| file.id);
        if indexed_id.is_some() != version.is_some() {
            self.invalidation.note_added_or_removed(path, &self.reader.files);
        }

        let old_facts = match indexed_id {
            Some(id) => self.stored_facts.facts(id)?,
            None => None,
        };
        let mut new_facts = version.and_then(FileVersion::facts).map(|(_, facts)| facts.clone());
        if let (Some(new_facts), Some(old_facts)) = (&mut new_facts, &old_facts) {
            new_facts.keep_slots_of(old_facts);
        }
        let changed_keys = Facts::changed_keys(path, old_facts.as_ref(), new_facts.as_ref());
        self.invalidation.note_changed_keys(changed_keys);

        if let Some(version) = version {
            self.last_id += 1;
            let id = indexed_id.unwrap_or(FileId(self.last_id));
            self.add_file(id, path, version, new_facts.unwrap_or_else(Facts::empty));
        }
        Ok(())
    }

    fn add_file(&mut self, id: FileId, path: &str, version: &'v FileVersion, facts: Facts) {
        for (position, slot) in facts.slots.iter().enumerate() {
            self.replaced_symbols.insert(id.row(slot.number), (version, position));
        }
        let language = version.facts().map(|(language, _)| language);
        let dialect = language.map(|language| language.dialect);
        let mut file = WorldFile::fresh(id, path.to_owned(), language);
        file.provided_keys = facts.provided_keys();
        file.unit = Box::new(Unit::new(id, path.to_owned(), dialect, facts)).into();
        self.fresh.push(file);
    }

    /// Reads the files that the revision's manifests name, unless the index has them as they are.
    fn update_named_manifests(&mut self, mut already_read: NamedManifests) -> Result<()> {
        let Self { reader, versions, manifests, invalidation, .. } = self;
        already_read.retain(|path, _| !versions.contains_key(path.as_str()));
        sync_named_manifests(manifests, already_read, |path, manifest_reader| {
            let Some(read) = manifest_reader else { return Ok(None) };
            let text = match versions.get(path) {
                Some(Some(version)) if !version.is_excluded => version.text.clone(),
                // The file is the same in both, but the index has not read it, since only this
                // revision names it.
                None if reader.indexed_file(path).is_some() => reader.repo.text_of(path),
                _ => None,
            };
            let manifest = text.and_then(|text| read(folder_of(path), &text).ok());
            invalidation.compare_manifests(None, manifest.as_ref());
            Ok(manifest)
        })
    }

    fn finish(self, store: &Store) -> Result<Overlay<'v>> {
        let indexed_files = self.reader.files.iter();
        let unchanged =
            indexed_files.filter(|file| !self.versions.contains_key(file.path.as_str()));
        let layout = Layout::new(self.manifests, Arc::clone(&self.reader.compile_commands))
            .with_rules(&self.reader.rules);
        let libraries = Libraries::new(&self.reader.repo);
        let stored_facts = Some(self.stored_facts);
        let world =
            IndexWorld::new(unchanged.cloned(), self.fresh, layout, libraries, stored_facts);
        let stale_positions = self.invalidation.stale_files(&world, store)?;
        let stale_files = stale_positions.iter().map(|&position| &world.files[position]);
        let parsed = stale_files.filter(|file| file.language.is_some());
        let stale = parsed.map(|file| file.path.clone()).collect();
        let replaced = self.versions.keys().filter_map(|path| self.reader.indexed_file(path));
        let removed = replaced.filter(|file| !world.has_file(&file.path));
        let removed = removed.map(|file| (file.id, file.path.clone())).collect();
        let replaced_symbols = self.replaced_symbols;
        Ok(Overlay { world, stale, stale_positions, removed, replaced_symbols })
    }
}
