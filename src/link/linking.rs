//! The rows that linking gives for one file: its names, its uses, and its edges.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::matches::{
    Declaration, Guarded, Matches, Place, RuleName, SymbolUseKind, Target, Use, UseTarget,
};
use super::name_index::Candidate;
use super::name_key::NameKey;
use super::wiring::FullName;
use crate::facts::{FIRST_NAME_ROW, MAX_ROWS_PER_FILE};
use crate::resolve::{EdgeKind, FileId};

/// The body that holds a use is sought among this many that start before it.
const MAX_BODIES_SEARCHED: usize = 256;

/// A name's row, as far as other files depend on it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct NameIdentity {
    pub id: i64,
    pub symbol_id: i64,
    pub handler_id: Option<i64>,
    pub kind: String,
    pub key: NameKey,
    pub may_repeat: bool,
    pub visible_path: Option<String>,
}

/// A name with its row.
pub struct NumberedName<'m> {
    pub id: i64,
    pub key: NameKey,
    pub guards: Vec<Target>,
    pub declaration: &'m Declaration,
}

impl NumberedName<'_> {
    /// Where its uses lead.
    pub fn symbol_id(&self) -> i64 {
        self.declaration.meant_symbol().unwrap_or(self.id)
    }

    pub fn identity(&self) -> NameIdentity {
        let Declaration { kind, may_repeat, visible, .. } = self.declaration;
        NameIdentity {
            id: self.id,
            symbol_id: self.symbol_id(),
            handler_id: self.declaration.handler(),
            kind: kind.clone(),
            key: self.key.clone(),
            may_repeat: *may_repeat,
            visible_path: visible.as_ref().map(|visible| visible.path.clone()),
        }
    }
}

impl Declaration {
    pub fn meant_symbol(&self) -> Option<i64> {
        self.means.as_ref()?.symbol
    }

    pub fn handler(&self) -> Option<i64> {
        self.runs.as_ref()?.symbol
    }

    /// What linking needs to know of the name that this gives under a full key.
    pub fn candidate(&self, path: &str, key: &NameKey) -> Candidate {
        Candidate {
            key: key.clone(),
            path: path.to_owned(),
            visible: self.visible.clone(),
            may_repeat: self.may_repeat,
            means: self.meant_symbol(),
            handler: self.handler(),
        }
    }
}

/// One file's matches, and the names that they give.
pub struct NamedFile<'m> {
    pub id: FileId,
    pub path: &'m str,
    pub matches: &'m Matches,
    /// They are sorted by their places.
    pub names: Vec<NumberedName<'m>>,
    /// The positions of the names that have a body.
    with_bodies: Vec<usize>,
}

/// An edge that a rule makes.
pub struct LinkEdge<'m> {
    pub kind: EdgeKind,
    pub place: Place,
    pub written: &'m str,
    pub source: Option<i64>,
    pub target: Option<i64>,
    pub rule: &'m RuleName,
    pub is_certain: bool,
}

impl<'m> NamedFile<'m> {
    /// Each name keeps the id of the old one with its kind and key, so that other files' edges stay
    /// valid. Where there are several, they are paired in the order of the file.
    pub fn new(
        id: FileId,
        path: &'m str,
        matches: &'m Matches,
        mut full_names: Vec<FullName>,
        old_names: &[NameIdentity],
    ) -> Self {
        full_names.truncate((MAX_ROWS_PER_FILE - FIRST_NAME_ROW) as usize);
        full_names.sort_by_key(|name| matches.declarations[name.declaration].place);

        // Each list is in reverse, so that `pop` gives the earliest.
        let mut old_ids: FxHashMap<(&str, &NameKey), Vec<i64>> = FxHashMap::default();
        for name in old_names.iter().rev() {
            old_ids.entry((&name.kind, &name.key)).or_default().push(name.id);
        }
        let mut kept_ids = Vec::with_capacity(full_names.len());
        for name in &full_names {
            let kind = matches.declarations[name.declaration].kind.as_str();
            kept_ids.push(old_ids.get_mut(&(kind, &name.key)).and_then(Vec::pop));
        }
        let taken: FxHashSet<i64> = kept_ids.iter().flatten().copied().collect();
        let mut free_ids = (id.row(FIRST_NAME_ROW)..).filter(|row| !taken.contains(row));

        let mut names = Vec::with_capacity(full_names.len());
        for (FullName { declaration, key, guards }, kept_id) in full_names.into_iter().zip(kept_ids)
        {
            let Some(id) = kept_id.or_else(|| free_ids.next()) else { break };
            names.push(NumberedName {
                id,
                key,
                guards,
                declaration: &matches.declarations[declaration],
            });
        }
        let with_bodies = names.iter().positions(|name| name.declaration.body.is_some()).collect();
        Self { id, path, matches, names, with_bodies }
    }

    /// The symbol that holds a use: the innermost name whose body it lies in, or else its own.
    pub fn source_of(&self, used: &Use) -> Option<i64> {
        let started = self.with_bodies.partition_point(|&position| {
            self.names[position].declaration.place.line <= used.place.line
        });
        let nearest = self.with_bodies[..started].iter().rev().take(MAX_BODIES_SEARCHED);
        let holds_use = |name: &&NumberedName| {
            let Declaration { body, source, .. } = name.declaration;
            *source == used.source && body.is_some_and(|body| body.contains(used.place.line))
        };
        let holder = nearest.map(|&position| &self.names[position]).find(holds_use);
        holder.map(NumberedName::symbol_id).or(used.source)
    }

    /// Each guard of a name or a symbol, with the id of what it guards.
    pub fn guards(&self) -> impl Iterator<Item = (i64, &Target, Place, &RuleName)> {
        let of_names = self.names.iter().flat_map(|name| {
            let Declaration { place, rule, .. } = name.declaration;
            name.guards.iter().map(move |guard| (name.symbol_id(), guard, *place, rule))
        });
        let of_symbols = self.matches.guards.iter().filter_map(|guard| match guard.guarded {
            Guarded::Symbol(symbol) => Some((symbol, &guard.by, guard.place, &guard.rule)),
            Guarded::Group { .. } => None,
        });
        of_names.chain(of_symbols)
    }

    /// The edges that depend on no name of another file. They all lead to symbols, but for entries.
    pub fn edges_to_symbols(&self) -> Vec<LinkEdge<'_>> {
        let mut edges = Vec::new();
        for name in &self.names {
            let Declaration { runs, place, rule, .. } = name.declaration;
            if let Some(handler) = runs {
                let place = Place::on_line(place.line);
                edges.extend(LinkEdge::to(
                    handler,
                    EdgeKind::Runs,
                    Some(name.symbol_id()),
                    place,
                    rule,
                ));
            }
        }
        for (guarded, guard, place, rule) in self.guards() {
            let place = Place::on_line(place.line);
            edges.extend(LinkEdge::to(guard, EdgeKind::GuardedBy, Some(guarded), place, rule));
        }
        for used in &self.matches.uses {
            let UseTarget::Symbol { target, kind } = &used.target else { continue };
            let kind = match kind {
                SymbolUseKind::Reference => EdgeKind::LinkedReference,
                SymbolUseKind::Call { .. } => EdgeKind::LinkedCall,
            };
            let edge = LinkEdge::to(target, kind, self.source_of(used), used.place, &used.rule);
            edges.extend(edge.map(|edge| LinkEdge { is_certain: used.is_certain, ..edge }));
        }
        for entry in &self.matches.entries {
            edges.push(LinkEdge {
                kind: EdgeKind::Entry,
                place: entry.place,
                written: "",
                source: Some(entry.symbol),
                target: None,
                rule: &entry.rule,
                is_certain: true,
            });
        }
        edges
    }
}

impl<'m> LinkEdge<'m> {
    /// It is `None` if the target is no symbol of the repository.
    fn to(
        target: &'m Target,
        kind: EdgeKind,
        source: Option<i64>,
        place: Place,
        rule: &'m RuleName,
    ) -> Option<Self> {
        let written = &target.written;
        Some(Self {
            kind,
            place,
            written,
            source,
            target: Some(target.symbol?),
            rule,
            is_certain: true,
        })
    }
}
