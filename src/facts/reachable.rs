//! Hashes all that can be reached from some facts, in a way that does not depend on their places.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::decl::DeclKind;
use super::file::Facts;
use super::ids::{DeclId, ExprId, NameId, ScopeId, SymbolId, TaggedId, TextId};
use super::key::Key;

/// After visiting this many facts of one file, its remaining keys simply count as changed.
const MAX_VISITED_FACTS: usize = 2_000_000;

/// The fingerprint of each key of a file. A key with `None` always counts as changed.
pub(super) type Fingerprints = FxHashMap<Key, Option<u64>>;

/// What a reader can see of the declarations and expressions that it reaches.
pub(super) trait View {
    fn hash_decl(&self, id: DeclId, hasher: &mut ReachableHasher);
    fn hash_expr(&self, id: ExprId, hasher: &mut ReachableHasher);
}

/// The resolver's view, which has no values in it.
pub(super) struct TypesOnly;

impl View for TypesOnly {
    fn hash_decl(&self, id: DeclId, hasher: &mut ReachableHasher) {
        hasher.facts.decl(id).hash(hasher);
    }

    fn hash_expr(&self, id: ExprId, hasher: &mut ReachableHasher) {
        hasher.facts.expr(id).hash(hasher);
    }
}

/// Hashes a value together with all the facts that its ids lead to.
///
/// Ids shift with every edit, so each is hashed as the order in which the walk first met it.
pub(super) struct ReachableHasher<'f> {
    facts: &'f Facts,
    view: &'f dyn View,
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
    pub fn new(facts: &'f Facts, view: &'f dyn View) -> Self {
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
            view,
            classes_by_scope,
            visit_order: FxHashMap::default(),
            pending: Vec::new(),
            bytes: Vec::new(),
            num_visited: 0,
        }
    }

    /// Returns `None` once the file has cost too much.
    pub fn fingerprint(&mut self, root: &impl Hash) -> Option<u64> {
        if self.num_visited > MAX_VISITED_FACTS {
            return None;
        }
        self.visit_order.clear();
        self.bytes.clear();
        root.hash(self);
        let view = self.view;
        while let Some(id) = self.pending.pop() {
            self.num_visited += 1;
            match id.tag() {
                DeclId::TAG => view.hash_decl(DeclId::at(id.index()), self),
                ExprId::TAG => view.hash_expr(ExprId::at(id.index()), self),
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
