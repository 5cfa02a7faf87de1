//! The fingerprints of what the rules of frameworks read in other files: values and bodies.
//!
//! A reader records a key for each member whose value it follows. So a walk stops at the next
//! member, and takes only that member's type along. Editing a string then makes stale only the
//! files that read that string, and all the walks together cover the file about once.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use super::decl::DeclKind;
use super::expr::Expr;
use super::file::Facts;
use super::identities::Identities;
use super::ids::{DeclId, ExprId, NameId, SymbolId};
use super::key::Key;
use super::names::Name;
use super::reachable::{Fingerprints, ReachableHasher, View};
use super::sites::SiteKind;
use super::values::Write;

/// `types` are the fingerprints of the file's other keys.
pub(super) fn value_fingerprints(
    path: Name,
    facts: Option<&Facts>,
    types: &Fingerprints,
) -> Fingerprints {
    let mut fingerprints = Fingerprints::default();
    let Some(facts) = facts else { return fingerprints };
    let view = WithValues::new(path, facts, types);
    let mut hasher = ReachableHasher::new(facts, &view);
    let mut add = |key: Key, root: Root| {
        let fingerprint = hasher.fingerprint(&root);
        // A collision of two keys must not hide a change to either.
        fingerprints.entry(key).and_modify(|colliding| *colliding = None).or_insert(fingerprint);
    };

    let mut decls_by_name: FxHashMap<NameId, Vec<DeclId>> = FxHashMap::default();
    for (id, decl) in facts.decl_ids().zip(&facts.decls) {
        if view.is_member[id.index()] || decl.symbol.is_some() {
            decls_by_name.entry(decl.name).or_default().push(id);
        }
    }
    for (&name, decls) in &decls_by_name {
        let name = facts.names.name(name);
        add(Key::value(path, name), Root { view: &view, decls, with_bodies: false });
        let has_body = |&decl| facts.body_of(decl).is_some() || !view.calls_in(decl).is_empty();
        if decls.iter().any(has_body) {
            add(Key::body(path, name), Root { view: &view, decls, with_bodies: true });
        }
    }
    let all_decls: Vec<DeclId> = facts.decl_ids().collect();
    add(Key::all_values(path), Root { view: &view, decls: &all_decls, with_bodies: false });

    // A member's type that could not be hashed may hide a change to any value that mentions it.
    if types.values().any(Option::is_none) {
        fingerprints.values_mut().for_each(|fingerprint| *fingerprint = None);
    }
    fingerprints
}

/// The declarations that a key asks about.
struct Root<'v> {
    view: &'v WithValues<'v>,
    decls: &'v [DeclId],
    with_bodies: bool,
}

impl Hash for Root<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for &decl in self.decls {
            self.view.hash_whole_decl(decl, hasher);
            if self.with_bodies {
                self.view.hash_sites(decl, hasher);
                self.view.calls_in(decl).hash(hasher);
            }
        }
    }
}

/// The view of one who evaluates expressions.
struct WithValues<'f> {
    path: Name,
    facts: &'f Facts,
    types: &'f Fingerprints,
    identities: Identities,
    /// Indexed by `DeclId`.
    is_member: Vec<bool>,
    annotations: FxHashMap<DeclId, Vec<ExprId>>,
    /// The later assignments, by the name that they assign to.
    writes: FxHashMap<NameId, Vec<&'f Write>>,
    /// How many sites the block of each call has, and where they start.
    blocks: FxHashMap<ExprId, (usize, u32)>,
    /// The calls that stand directly in the body of each class.
    calls_in_classes: FxHashMap<SymbolId, Vec<ExprId>>,
}

impl<'f> WithValues<'f> {
    fn new(path: Name, facts: &'f Facts, types: &'f Fingerprints) -> Self {
        let mut is_member = vec![false; facts.decls.len()];
        for &(_, member) in facts.scopes.iter().flat_map(|scope| &scope.members) {
            is_member[member.index()] = true;
        }
        let mut annotations: FxHashMap<DeclId, Vec<ExprId>> = FxHashMap::default();
        for annotation in &facts.values.annotations {
            annotations.entry(annotation.subject).or_default().push(annotation.expr);
        }
        let mut writes: FxHashMap<NameId, Vec<&Write>> = FxHashMap::default();
        for write in &facts.values.writes {
            if let Some(name) = facts.name_assigned_by(write) {
                writes.entry(name).or_default().push(write);
            }
        }
        let blocks = facts.values.blocks.iter();
        let blocks = blocks.map(|block| (block.call, (block.sites.len(), block.sites.start)));
        let identities = Identities::of(facts);
        let blocks = blocks.collect();
        let classes = facts.decls.iter().filter(|decl| matches!(decl.kind, DeclKind::Class(_)));
        let mut calls_in_classes: FxHashMap<SymbolId, Vec<ExprId>> =
            classes.filter_map(|class| Some((class.symbol?, Vec::new()))).collect();
        for site in facts.sites.iter().filter(|site| site.kind == SiteKind::Call) {
            if let Some(calls) = site.owner.and_then(|owner| calls_in_classes.get_mut(&owner)) {
                calls.push(site.expr);
            }
        }
        Self {
            path,
            facts,
            types,
            identities,
            is_member,
            annotations,
            writes,
            blocks,
            calls_in_classes,
        }
    }

    fn calls_in(&self, class: DeclId) -> &[ExprId] {
        let symbol = self.facts.decl(class).symbol;
        symbol.and_then(|symbol| self.calls_in_classes.get(&symbol)).map_or(&[], Vec::as_slice)
    }

    fn hash_whole_decl(&self, id: DeclId, hasher: &mut impl Hasher) {
        let decl = self.facts.decl(id);
        (id, decl, self.annotations.get(&id)).hash(hasher);
        hash_number(self.identities.of_decl(id), hasher);
        if let Some(body) = self.facts.body_of(id) {
            (&body.parameters, &body.returns).hash(hasher);
        }
        for write in self.writes.get(&decl.name).into_iter().flatten() {
            let is_to_other_local =
                matches!(*self.facts.expr(write.target), Expr::Local { decl, .. } if decl != id);
            if !is_to_other_local {
                (write.target, write.value).hash(hasher);
            }
        }
    }

    fn hash_sites(&self, function: DeclId, hasher: &mut impl Hasher) {
        let Some(body) = self.facts.body_of(function) else { return };
        for site in &self.facts.sites[body.sites.start as usize..body.sites.end as usize] {
            (site.kind as u8, site.expr, site.name, site.owner).hash(hasher);
            if let Some(&(num_sites, start)) = self.blocks.get(&site.expr) {
                (num_sites, start.wrapping_sub(body.sites.start)).hash(hasher);
            }
        }
    }
}

impl View for WithValues<'_> {
    fn hash_decl(&self, id: DeclId, hasher: &mut ReachableHasher) {
        if !self.is_member[id.index()] {
            return self.hash_whole_decl(id, hasher);
        }
        let decl = self.facts.decl(id);
        let name = self.facts.names.name(decl.name);
        let position = self.facts.members_named(decl.scope, name).position(|other| other == id);
        (decl.name, position).hash(hasher);
        hash_number(self.identities.of_decl(id), hasher);
        if let Some(&Some(of_type)) = self.types.get(&Key::member(self.path, name)) {
            hash_number(of_type, hasher);
        }
    }

    fn hash_expr(&self, id: ExprId, hasher: &mut ReachableHasher) {
        (self.facts.expr(id), self.facts.value(id)).hash(hasher);
        if let Some(identity) = self.identities.of_call(id) {
            hash_number(identity, hasher);
        }
    }
}

/// The hasher takes a `u64` for an id, so any other goes in as bytes.
fn hash_number(number: u64, hasher: &mut impl Hasher) {
    hasher.write(&number.to_le_bytes());
}
