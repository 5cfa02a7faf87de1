//! Finds the keys whose answers an edit changed.
//!
//! Another file reaches this one's facts only through a key: a member's name, the globs, or
//! something provided. So a key's fingerprint is the hash of all that can be reached from it. The
//! walk uses the derived `Hash` of the facts themselves, so no field can be forgotten. Line numbers
//! and the bodies of functions with a declared result cannot be reached, so editing them makes
//! nothing stale.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::decl::DeclKind;
use super::file::Facts;
use super::flags::Flags;
use super::ids::{DeclId, ExprId, NameId, ScopeId, SymbolId, TaggedId, TextId};
use super::key::Key;
use super::names::Name;

/// After visiting this many facts of one file, its remaining keys simply count as changed.
const MAX_VISITED_FACTS: usize = 2_000_000;

/// The fingerprint of each key of a file. A key with `None` always counts as changed.
type Fingerprints = FxHashMap<Key, Option<u64>>;

impl Facts {
    /// The keys whose answers differ between two versions of the file at `path`.
    /// A version is `None` if the file does not exist. `keep_slots_of` must have been called.
    pub fn changed_keys(path: &str, old: Option<&Facts>, new: Option<&Facts>) -> Vec<Key> {
        let old = fingerprints(path, old);
        let new = fingerprints(path, new);
        let has_changed = |key: &Key| match (old.get(key), new.get(key)) {
            (Some(Some(before)), Some(Some(after))) => before != after,
            _ => true,
        };
        old.keys().chain(new.keys()).copied().filter(has_changed).collect()
    }
}

fn fingerprints(path: &str, facts: Option<&Facts>) -> Fingerprints {
    let Some(facts) = facts else { return Fingerprints::default() };
    let path = Name::of(path);
    let mut hasher = ReachableHasher::new(facts);
    let mut fingerprints: Fingerprints = decls_by_key(path, facts)
        .iter()
        .map(|(&key, decls)| (key, hasher.fingerprint(decls)))
        .collect();

    let of_globs = hasher.fingerprint(&(ScopeId::ROOT, facts.exports));
    let imports: Vec<_> = facts.imports.iter().map(|import| (import.expr, import.eager)).collect();
    let of_includes = hasher.fingerprint(&imports);
    let of_member_names = hasher.fingerprint(&member_names(facts));
    for (key, fingerprint) in [
        (Key::globs(path), of_globs),
        (Key::includes(path), of_includes),
        (Key::member_names(path), of_member_names),
    ] {
        // A collision with a member's key must not hide a change to either.
        fingerprints.entry(key).and_modify(|colliding| *colliding = None).or_insert(fingerprint);
    }
    fingerprints
}

/// The names of the members of each class that has a symbol, in the order of their declarations.
fn member_names(facts: &Facts) -> Vec<(SymbolId, NameId, Flags)> {
    let mut names = Vec::new();
    for decl in &facts.decls {
        let DeclKind::Class(class) = &decl.kind else { continue };
        let Some(symbol) = decl.symbol else { continue };
        let mut members = facts.scope(class.members).members.clone();
        members.sort_unstable_by_key(|&(_, member)| member);
        names
            .extend(members.iter().map(|&(name, member)| (symbol, name, facts.decl(member).flags)));
    }
    names
}

/// The declarations that another file can find under each key.
fn decls_by_key(path: Name, facts: &Facts) -> FxHashMap<Key, Vec<DeclId>> {
    let mut decls: FxHashMap<Key, Vec<DeclId>> = FxHashMap::default();
    for &(name, decl) in facts.scopes.iter().flat_map(|scope| &scope.members) {
        let key = Key::member(path, facts.names.name(name));
        decls.entry(key).or_default().push(decl);
    }
    for &(key, decl) in &facts.provided {
        decls.entry(key).or_default().push(decl);
    }
    decls
}

/// Hashes a value together with all the facts that its ids lead to.
///
/// Ids shift with every edit, so each is hashed as the order in which the walk first met it.
struct ReachableHasher<'f> {
    facts: &'f Facts,
    /// For the members of each class that has a symbol, that class.
    classes_by_scope: FxHashMap<ScopeId, DeclId>,
    visit_order: FxHashMap<TaggedId, u32>,
    /// The ids that were met, and whose facts are not hashed yet.
    pending: Vec<TaggedId>,
    /// All that was written for the current fingerprint.
    bytes: Vec<u8>,
    /// The number of facts visited for all fingerprints so far.
    num_visited: usize,
}

impl<'f> ReachableHasher<'f> {
    fn new(facts: &'f Facts) -> Self {
        let mut classes_by_scope = FxHashMap::default();
        for (index, decl) in facts.decls.iter().enumerate() {
            if let DeclKind::Class(class) = &decl.kind
                && decl.symbol.is_some()
            {
                classes_by_scope.insert(class.members, DeclId::at(index));
            }
        }
        Self {
            facts,
            classes_by_scope,
            visit_order: FxHashMap::default(),
            pending: Vec::new(),
            bytes: Vec::new(),
            num_visited: 0,
        }
    }

    /// Returns `None` once the file has cost too much.
    fn fingerprint(&mut self, root: &impl Hash) -> Option<u64> {
        if self.num_visited > MAX_VISITED_FACTS {
            return None;
        }
        self.visit_order.clear();
        self.bytes.clear();
        root.hash(self);
        let facts = self.facts;
        while let Some(id) = self.pending.pop() {
            self.num_visited += 1;
            match id.tag() {
                DeclId::TAG => facts.decls[id.index()].hash(self),
                ExprId::TAG => facts.exprs[id.index()].hash(self),
                _ => self.hash_scope(ScopeId::at(id.index())),
            }
        }
        Some(self.finish())
    }

    /// Members have keys of their own, so a scope is hashed by what identifies it, if anything
    /// does.
    fn hash_scope(&mut self, id: ScopeId) {
        let scope = self.facts.scope(id);
        let is_exports = id == self.facts.exports;
        (scope.kind, scope.parent, scope.package, &scope.globs, is_exports).hash(self);
        if let Some(&class) = self.classes_by_scope.get(&id) {
            class.hash(self);
        } else if id != ScopeId::ROOT && !is_exports && scope.package.is_none() {
            // Only its members tell one anonymous scope from another.
            scope.members.hash(self);
        }
    }
}

impl Hasher for ReachableHasher<'_> {
    fn write(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Nothing in the facts but an id is hashed as a `u64`.
    fn write_u64(&mut self, value: u64) {
        let id = TaggedId(value);
        let facts = self.facts;
        match id.tag() {
            NameId::TAG => facts.names.text(NameId::at(id.index())).hash(self),
            TextId::TAG => facts.text(TextId::at(id.index())).hash(self),
            SymbolId::TAG => facts.slots[id.index()].number.hash(self),
            _ => {
                let next_number = self.visit_order.len() as u32;
                let number = *self.visit_order.entry(id).or_insert(next_number);
                if number == next_number {
                    self.pending.push(id);
                }
                number.hash(self);
            }
        }
    }

    fn finish(&self) -> u64 {
        xxh3_64(&self.bytes)
    }
}
