//! Finds the keys whose answers an edit changed.
//!
//! Another file reaches this one's facts only through a key: a member's name, the globs, or
//! something provided. So a key's fingerprint is the hash of all that can be reached from it. The
//! walk uses the derived `Hash` of the facts themselves, so no field can be forgotten. Line numbers
//! and the bodies of functions with a declared result cannot be reached, so editing them makes
//! nothing stale. Values have keys of their own, in `value_fingerprint`.

use rustc_hash::FxHashMap;

use super::decl::DeclKind;
use super::file::Facts;
use super::flags::Flags;
use super::ids::{DeclId, NameId, ScopeId, SymbolId};
use super::key::Key;
use super::names::Name;
use super::reachable::{Fingerprints, ReachableHasher, TypesOnly};
use super::value_fingerprint::value_fingerprints;

impl Facts {
    /// The keys whose answers differ between two versions of the file at `path`.
    /// A version is `None` if the file does not exist. `keep_slots_of` must have been called.
    pub fn changed_keys(path: &str, old: Option<&Facts>, new: Option<&Facts>) -> Vec<Key> {
        let path = Name::of(path);
        let old_types = fingerprints(path, old);
        let new_types = fingerprints(path, new);
        let old_values = value_fingerprints(path, old, &old_types);
        let new_values = value_fingerprints(path, new, &new_types);
        let mut changed = differing_keys(&old_types, &new_types);
        changed.extend(differing_keys(&old_values, &new_values));
        changed
    }
}

fn differing_keys(old: &Fingerprints, new: &Fingerprints) -> Vec<Key> {
    let has_changed = |key: &Key| match (old.get(key), new.get(key)) {
        (Some(Some(before)), Some(Some(after))) => before != after,
        _ => true,
    };
    old.keys().chain(new.keys()).copied().filter(has_changed).collect()
}

fn fingerprints(path: Name, facts: Option<&Facts>) -> Fingerprints {
    let Some(facts) = facts else { return Fingerprints::default() };
    let mut hasher = ReachableHasher::new(facts, &TypesOnly);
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
