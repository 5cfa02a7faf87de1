//! What the builder holds, and how it starts and finishes.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::addresses::UnlocatedName;
use crate::facts::binding::{Binder, may_lead_to_symbol};
use crate::facts::file::Facts;
use crate::facts::flags::{Flags, Spaces};
use crate::facts::flow::FlowId;
use crate::facts::ids::{ExprId, NameId, ScopeId, SymbolId};
use crate::facts::names::Name;
use crate::facts::outline::Outline;
use crate::facts::unstored::{Assignment, Position, UnstoredNames};
use crate::facts::values::Body;

/// The public fields say where in the file the walk is. A lowering sets them as it goes.
pub struct Builder {
    pub(super) facts: Facts,
    pub(super) outline: Outline,
    pub(super) binder: Binder,
    name_ids: FxHashMap<Name, NameId>,
    pub(super) shared_exprs: FxHashMap<SharedExpr, ExprId>,
    pub(super) unlocated_names: Vec<UnlocatedName>,
    /// See `UnstoredNames::declarations`.
    pub(super) declaration_positions: Vec<Option<Position>>,
    /// The indexes of the sites that only repeat a name, and so make no edge.
    repeating_sites: FxHashSet<usize>,
    assignments: Vec<Assignment>,
    /// The functions that the walk is inside, outermost first.
    pub(super) open_bodies: Vec<Body>,
    /// The scope that names are now used and declared in.
    pub scope: ScopeId,
    /// The point that control has reached.
    pub flow: FlowId,
    /// The symbol that new sites and symbols belong to.
    pub owner: Option<SymbolId>,
    /// What the qualified names of new symbols start with.
    pub name_prefix: String,
    pub decl_defaults: DeclDefaults,
}

/// What every new declaration and glob import receives from the code around it.
#[derive(Clone, Copy, Default)]
pub struct DeclDefaults {
    pub flags: Flags,
    /// See `Decl::wrappers`.
    pub wrappers: Option<ExprId>,
}

/// An expression that means the same wherever it is written, and so is made only once.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum SharedExpr {
    Builtin(NameId),
    Literal(ExprId, NameId),
    Global(NameId, Spaces),
    Instance(ExprId),
    Member(ExprId, NameId, Spaces),
    Call(ExprId),
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            facts: Facts::empty(),
            outline: Outline::new(),
            binder: Binder::new(),
            name_ids: FxHashMap::from_iter([(Name::of(""), NameId::EMPTY)]),
            shared_exprs: FxHashMap::default(),
            unlocated_names: Vec::new(),
            declaration_positions: Vec::new(),
            repeating_sites: FxHashSet::default(),
            assignments: Vec::new(),
            open_bodies: Vec::new(),
            scope: ScopeId::ROOT,
            flow: FlowId::START,
            owner: None,
            name_prefix: String::new(),
            decl_defaults: DeclDefaults::default(),
        }
    }
}

impl Builder {
    /// Binds the file's names, and returns what the index stores.
    pub fn finish(self) -> (Facts, Outline) {
        let (facts, outline, _) = self.finish_with_unstored_names();
        (facts, outline)
    }

    /// Binds the file's names, and returns all that was collected.
    pub fn finish_with_unstored_names(self) -> (Facts, Outline, UnstoredNames) {
        let Self { mut facts, outline, mut binder, flow, .. } = self;
        binder.scope_ends.insert(ScopeId::ROOT, flow);
        binder.bind_all(&mut facts);
        let mut unstored = UnstoredNames {
            declarations: self.declaration_positions,
            sites: Vec::new(),
            assignments: self.assignments,
        };
        let mut removed_sites = Vec::new();
        for (index, site) in std::mem::take(&mut facts.sites).into_iter().enumerate() {
            if may_lead_to_symbol(&facts, &site) && !self.repeating_sites.contains(&index) {
                facts.sites.push(site);
            } else {
                unstored.sites.push(site);
                removed_sites.push(index as u32);
            }
        }
        facts.values.finish(&removed_sites);
        for (slot, symbol) in facts.slots.iter_mut().zip(&outline) {
            slot.line = symbol.line;
            slot.end_line = symbol.end_line;
        }
        facts.provided.sort_unstable();
        facts.provided.dedup();
        // The facts of many files are held in memory at once.
        facts.exprs.shrink_to_fit();
        facts.decls.shrink_to_fit();
        facts.sites.shrink_to_fit();
        facts.scopes.shrink_to_fit();
        (facts, outline, unstored)
    }

    /// Notes `target = value`, by which a rename knows two types that fit by their shape.
    pub fn note_assignment(&mut self, target: ExprId, value: ExprId) {
        self.assignments.push(Assignment { target, value });
    }

    /// Makes the sites from this index on count only for a rename.
    pub fn mark_sites_as_repeats(&mut self, first_index: usize) {
        self.repeating_sites.extend(first_index..self.facts.sites.len());
    }

    /// The facts so far. No name in them is bound yet.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// The id of a name, which is added if it is new.
    pub fn intern(&mut self, text: &str) -> NameId {
        let hash = Name::of(text);
        *self.name_ids.entry(hash).or_insert_with(|| self.facts.names.push(text, hash))
    }

    /// The id of a name, if the file has had that name so far.
    pub(super) fn find_name(&self, text: &str) -> Option<NameId> {
        self.name_ids.get(&Name::of(text)).copied()
    }
}
