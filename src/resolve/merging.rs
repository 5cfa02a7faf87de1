//! Declarations that merge because they have the same name in the same place, as TypeScript's
//! interfaces, namespaces and modules do, even across files and packages.
//!
//! The first of them stands for the whole. The others are looked for only once it lacks a member.

use smallvec::SmallVec;

use super::ambient::{AmbientPlace, AmbientQuery};
use super::library::is_library_path;
use super::lookup::{MemberLookup, Miss, NameQuery, SearchResult};
use super::resolver::Resolver;
use super::types::{Bindings, Def, Meaning, Meanings, Members, Ty, Types};
use super::unit::Unit;
use crate::facts::{
    DeclId, DeclKind, Expr, ExprId, Flags, Key, ScopeId, ScopeKind, Spaces, WHOLE_NAMESPACE,
};

type Defs<'a> = SmallVec<[Def<'a>; 2]>;

/// A search for a member goes through at most this many classes and their other parts.
const MAX_SEARCHED_PARTS: usize = 200;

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
        Some(self.type_of(block.unit, link_target(block)?))
    }

    /// What any part of a namespace or a module declares under a name.
    pub(super) fn added_members(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
    ) -> Meanings<'a> {
        if !self.dialect.merges_declarations || unit == self.stub {
            return Meanings::new();
        }
        let shared = self.whole_namespace(unit, scope);
        let whole = shared.unwrap_or(Ty::Module(unit, scope));
        let mut members = Members::new();
        for def in self.additions_near(unit, shared.is_some(), query) {
            if self.whole_namespace(def.unit, def.decl().scope) == Some(whole) {
                members.push(def.as_member());
            }
        }
        self.meanings_of_members(members, query.spaces)
    }

    /// What a bare name means inside `scope`, through the other parts of that namespace.
    pub(super) fn name_in_whole_namespace(
        &mut self,
        unit: &'a Unit,
        scope: ScopeId,
        query: NameQuery<'a>,
    ) -> Meanings<'a> {
        let Some(whole @ Ty::Module(..)) = self.whole_namespace(unit, scope) else {
            return Meanings::new();
        };
        let mut meanings = self.member(whole, query);
        meanings.retain(|meaning| !meaning.is_unknown_or_external());
        meanings
    }

    /// What `base.name` means in the namespace that `base` names besides a function, a class or a
    /// variable. `None` if there is no such namespace, or it lacks the name.
    pub(super) fn member_of_merged_namespace(
        &mut self,
        unit: &'a Unit,
        base: ExprId,
        query: NameQuery<'a>,
    ) -> Option<Meanings<'a>> {
        if !self.dialect.merges_declarations || !may_name_namespace(unit, base) {
            return None;
        }
        let base_meanings = self.meanings(unit, base, Spaces::all());
        if base_meanings.len() < 2 {
            return None;
        }
        self.member_of_namespace_among(&base_meanings, query)
    }

    /// What the first namespace among `meanings` declares under a name, if it declares anything.
    pub(super) fn member_of_namespace_among(
        &mut self,
        meanings: &[Meaning<'a>],
        query: NameQuery<'a>,
    ) -> Option<Meanings<'a>> {
        let namespace = meanings.iter().find_map(|&meaning| as_namespace(meaning))?;
        let members = self.member(namespace, query);
        if is_vague(&members) { None } else { Some(members) }
    }

    /// Leaves, of the meanings that merge into one, the one that gives the whole its type.
    pub(super) fn without_merged_parts(&self, meanings: &[Meaning<'a>]) -> Meanings<'a> {
        let mut kept = Meanings::from_slice(meanings);
        if kept.len() < 2 || !self.dialect.merges_declarations {
            return kept;
        }
        kept.retain(|meaning| as_namespace(*meaning).is_none());
        if kept.is_empty() {
            return meanings.iter().copied().take(1).collect();
        }
        let class_of = |meaning: &Meaning<'a>| match meaning {
            Meaning::Declared(member) if member.def.is_class() => Some(member.def),
            _ => None,
        };
        let is_interface = |class: Def| class.has_flag(Flags::STRUCTURAL);
        let main = kept.iter().filter_map(class_of).min_by_key(|&class| is_interface(class));
        kept.retain(|meaning| {
            class_of(meaning).is_none_or(|class| !is_interface(class) || Some(class) == main)
        });
        kept
    }

    /// Searches a class, and then the interfaces that merge with it or with an ancestor.
    pub(super) fn search_with_merged_parts(
        &mut self,
        class: Def<'a>,
        bindings: Bindings<'a>,
        lookup: MemberLookup<'a>,
    ) -> SearchResult<'a> {
        let mut miss = match self.search_hierarchy(class, bindings, lookup, None) {
            Err(miss) if self.dialect.merges_declarations => miss,
            result => return result,
        };
        let mut searched = vec![(class, bindings)];
        let mut next = 0;
        while let Some(&(class, bindings)) = searched.get(next) {
            if searched.len() > MAX_SEARCHED_PARTS {
                return Err(Miss::Unsure);
            }
            next += 1;
            for (part, part_bindings) in self.other_parts_in_hierarchy(class, bindings, lookup) {
                if searched.iter().any(|&(known, _)| known == part) {
                    continue;
                }
                searched.push((part, part_bindings));
                match self.search_hierarchy(part, part_bindings, lookup, None) {
                    Ok(meanings) => return Ok(meanings),
                    Err(part_miss) => miss = miss.max(part_miss),
                }
            }
        }
        Err(miss)
    }

    /// The other parts of a class and of each ancestor, with their type arguments.
    fn other_parts_in_hierarchy(
        &mut self,
        class: Def<'a>,
        bindings: Bindings<'a>,
        lookup: MemberLookup<'a>,
    ) -> Vec<(Def<'a>, Bindings<'a>)> {
        // loom asks every value for members such as `()`, which other files hardly ever add.
        let is_written_name = lookup.query.text.starts_with(char::is_alphabetic)
            && lookup.query.text != self.dialect.constructor
            || lookup.query.text.starts_with('$');
        let mut parts = Vec::new();
        let ancestors = self.ancestors(class).iter().copied();
        for ty in [Ty::Instance(class, &[])].into_iter().chain(ancestors) {
            let Ty::Instance(owner, owner_bindings) = ty else { continue };
            let mut others = self.parts_in_same_scope(owner);
            if is_written_name {
                others.extend_from_slice(self.parts_elsewhere(owner));
            }
            for other in others {
                let known = if owner == class {
                    bindings
                } else {
                    self.compose_bindings(owner_bindings, bindings)
                };
                let arguments: Types = known.iter().map(|&(_, argument)| argument).collect();
                let other_bindings = self.bind_type_parameters(other, &arguments);
                parts.push((other, self.alloc_slice(&other_bindings)));
            }
        }
        parts
    }

    fn parts_in_same_scope(&mut self, class: Def<'a>) -> Defs<'a> {
        if class.name_text().is_empty() {
            return Defs::new();
        }
        let query = NameQuery::name_of(class, Spaces::TYPE);
        let members = self.declared_in(class.unit, class.decl().scope, query);
        let is_interface = |def: Def| def.has_flag(Flags::STRUCTURAL);
        let merges = |def: &Def<'a>| *def != class && (is_interface(*def) || is_interface(class));
        let is_among_them = members.iter().any(|member| member.def == class);
        let others = members.iter().map(|member| member.def).filter(|def| def.is_class());
        others.filter(|def| is_among_them && merges(def)).collect()
    }

    fn parts_elsewhere(&mut self, class: Def<'a>) -> &'a [Def<'a>] {
        if class.name_text().is_empty() {
            return &[];
        }
        if let Some(known) = self.memo.merged_parts.get(&class) {
            return known;
        }
        // Finding the parts may ask for a member of the class again.
        self.memo.merged_parts.insert(class, &[]);
        let cutoffs_before = self.cutoffs;
        let mut parts = self.find_parts_elsewhere(class);
        parts.retain(|part| *part != class && part.is_class());
        let parts = self.alloc_slice(&parts);
        if cutoffs_before == self.cutoffs {
            self.memo.merged_parts.insert(class, parts);
        } else {
            self.memo.merged_parts.remove(&class);
        }
        parts
    }

    fn find_parts_elsewhere(&mut self, class: Def<'a>) -> Defs<'a> {
        let query = NameQuery::name_of(class, Spaces::TYPE);
        let global_key = Key::global(query.name);
        if class.unit == self.stub {
            return self.provided_as(global_key, query);
        }
        if class.unit.facts.provided_under(global_key).any(|id| id == class.id) {
            let mut parts = self.provided_as(global_key, query);
            parts.extend(self.globals_of_libraries(class.unit, query));
            return parts;
        }
        let is_shared = self.whole_namespace(class.unit, class.decl().scope).is_some();
        let mut candidates = self.additions_near(class.unit, is_shared, query);
        if candidates.is_empty() {
            return candidates;
        }
        let first = self.first_part(class);
        candidates.retain(|candidate| self.first_part(*candidate) == first);
        candidates.push(first);
        candidates
    }

    /// The declaration that is found under the name of `part` from outside its namespace.
    fn first_part(&mut self, part: Def<'a>) -> Def<'a> {
        let query = NameQuery::name_of(part, Spaces::TYPE);
        let whole = self.whole_namespace(part.unit, part.decl().scope);
        let meanings =
            self.member(whole.unwrap_or(Ty::Module(part.unit, part.decl().scope)), query);
        let mut defs = meanings.iter().flat_map(Meaning::members).map(|member| member.def);
        defs.find(|def| def.is_class()).unwrap_or(part)
    }

    /// What `scope` is a part of. `None` if no other file can add to it.
    fn whole_namespace(&mut self, unit: &'a Unit, scope: ScopeId) -> Option<Ty<'a>> {
        if !self.dialect.merges_declarations || unit.facts.scope(scope).kind != ScopeKind::Namespace
        {
            return None;
        }
        let links = self.declared_in(unit, scope, NameQuery::new(WHOLE_NAMESPACE, Spaces::all()));
        let meanings = self.meanings_of_members(links, Spaces::VALUE_OR_TYPE);
        meanings.iter().find_map(|&meaning| match meaning {
            Meaning::Value(module @ Ty::Module(..)) => Some(module),
            _ => None,
        })
    }

    /// The declarations of a name that may add to something in `unit`. Libraries can add only to
    /// another library, or to a namespace that `is_shared`.
    fn additions_near(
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
    fn provided_as(&mut self, key: Key, query: NameQuery<'a>) -> Defs<'a> {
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
        let mut starts = vec![None];
        starts.extend(self.sources_of_globals().iter().copied().map(Some));
        if near.library.is_some() {
            starts.push(Some(&near.path));
        }
        if near.library.is_some() && place == AmbientPlace::Global {
            starts.extend(self.packages_imported_by(near).into_iter().map(Some));
        }
        let mut files = Vec::new();
        for start in starts {
            let subject = AmbientQuery { place, name: query.text, start }.to_subject();
            for file in
                self.world.library_providers(self.dialect, &self.current.path, &subject, key)
            {
                if !files.contains(&file) {
                    files.push(file);
                }
            }
        }
        let defs = self.provided_by(files, key);
        defs.filter(|&def| def.unit != self.stub && answers(def, query)).collect()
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

/// Whether an expression is an import, a global or a namespace, or a member of one. This spares
/// most member accesses a second lookup of their base.
fn may_name_namespace(unit: &Unit, expr: ExprId) -> bool {
    let is_link = |&id: &DeclId| link_target(Def { unit, id }).is_some();
    let start = match *unit.facts.expr(expr) {
        Expr::Member { base, .. } => base,
        _ => expr,
    };
    match unit.facts.expr(start) {
        Expr::Free { .. } | Expr::Module(_) => true,
        Expr::Local { decl, .. } => is_link(decl),
        Expr::Locals { decls, .. } => decls.iter().any(is_link),
        _ => false,
    }
}

fn answers(def: Def, query: NameQuery) -> bool {
    def.name() == query.name && def.decl().spaces.intersects(query.spaces)
}

fn link_target(def: Def) -> Option<ExprId> {
    match def.decl().kind {
        DeclKind::Link(target) => Some(target),
        _ => None,
    }
}

fn as_namespace(meaning: Meaning) -> Option<Ty> {
    let Meaning::Value(module @ Ty::Module(unit, scope)) = meaning else { return None };
    if unit.facts.scope(scope).kind == ScopeKind::Namespace { Some(module) } else { None }
}

fn is_vague(meanings: &[Meaning]) -> bool {
    meanings.iter().all(|meaning| meaning.is_unknown_or_external())
}
