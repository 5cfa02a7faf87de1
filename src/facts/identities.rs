//! Numbers for a file's declarations and calls that do not depend on where they are written.
//!
//! Two files that refer to one router must call it the same, whichever version each was built from.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::file::Facts;
use super::ids::{DeclId, ExprId, NameId, ScopeId, SymbolId};
use super::names::Name;
use super::sites::SiteKind;
use super::values::Value;

/// Keeps the identities of records apart from those of declarations and calls.
const RECORD_OWNER: u32 = u32::MAX;

#[derive(Debug)]
pub struct Identities {
    /// Indexed by `DeclId`.
    of_decls: Vec<u64>,
    of_calls: FxHashMap<ExprId, u64>,
}

impl Identities {
    pub fn of(facts: &Facts) -> Self {
        Self {
            of_decls: identities_of_decls(facts),
            of_calls: identities_of_calls(facts)
                .into_iter()
                .chain(identities_of_records(facts))
                .collect(),
        }
    }

    /// All the assignments to one variable have the same identity.
    pub fn of_decl(&self, id: DeclId) -> u64 {
        self.of_decls[id.index()]
    }

    /// A record has one too. A call that names nothing, as the second in `make()()`, has none.
    pub fn of_call(&self, call: ExprId) -> Option<u64> {
        self.of_calls.get(&call).copied()
    }
}

/// A symbol is known by its qualified name. Any other declaration is known by its name, and by
/// which of the scopes with that name it is in.
fn identities_of_decls(facts: &Facts) -> Vec<u64> {
    let mut num_scopes: FxHashMap<NameId, u32> = FxHashMap::default();
    let mut ordinals: FxHashMap<(NameId, ScopeId), u32> = FxHashMap::default();
    let mut identities = Vec::with_capacity(facts.decls.len());
    for decl in &facts.decls {
        if decl.symbol.is_some() {
            identities.push(u64::from(identity_of_symbol(facts, decl.symbol)));
            continue;
        }
        let ordinal = ordinals
            .entry((decl.name, decl.scope))
            .or_insert_with(|| next_ordinal(num_scopes.entry(decl.name).or_default()));
        identities.push(identity(0, facts.names.name(decl.name), *ordinal));
    }
    identities
}

/// A call is known by the symbol that it is in, such as the variable that holds its result, and by
/// which call of its name it is there.
fn identities_of_calls(facts: &Facts) -> FxHashMap<ExprId, u64> {
    let mut num_calls: FxHashMap<(u32, NameId), u32> = FxHashMap::default();
    let mut identities = FxHashMap::default();
    for site in &facts.sites {
        if matches!(site.kind, SiteKind::Call | SiteKind::Directive | SiteKind::Markup) {
            let owner = identity_of_symbol(facts, site.owner);
            let ordinal = next_ordinal(num_calls.entry((owner, site.name)).or_default());
            let name = facts.names.name(site.name);
            identities.insert(site.expr, identity(owner, name, ordinal));
        }
    }
    identities
}

/// A record is known by the first text among its values, and by which record with that text it is.
fn identities_of_records(facts: &Facts) -> Vec<(ExprId, u64)> {
    let mut num_records: FxHashMap<&str, u32> = FxHashMap::default();
    let mut identities = Vec::new();
    for (expr, value) in facts.values.iter() {
        let Value::Record(entries) = value else { continue };
        let text = entries.iter().find_map(|entry| facts.text_of(entry.value)).unwrap_or("");
        let ordinal = next_ordinal(num_records.entry(text).or_default());
        identities.push((expr, identity(RECORD_OWNER, Name::of(text), ordinal)));
    }
    identities
}

fn identity(owner: u32, name: Name, ordinal: u32) -> u64 {
    xxh3_64_with_seed(&name.0.to_le_bytes(), u64::from(owner) << u32::BITS | u64::from(ordinal))
}

fn identity_of_symbol(facts: &Facts, symbol: Option<SymbolId>) -> u32 {
    symbol.map_or(0, |symbol| facts.slots[symbol.index()].identity)
}

fn next_ordinal(count: &mut u32) -> u32 {
    *count += 1;
    *count
}
