//! Links the names in a template to what it is given. `giving` is the other end.

use std::collections::BTreeSet;

use super::giving::{ContextItem, topic};
use super::matcher::Matcher;
use crate::facts::{Expr, Site, SiteKind};
use crate::link::matches::{
    Matches, Place, Received, RuleName, SymbolUseKind, Target, Use, UseTarget, VariableUse,
};
use crate::link::name_key::TEMPLATE_KIND;
use crate::link::shared::{Inputs, MAX_INPUT_DEPTH};
use crate::resolve::{Edge, Given, Outcome, Resolved, TemplateName};

/// A template takes this many offers. Each of its names is looked up in all of them.
const MAX_RECEIVED: usize = 2000;
/// A name that may be more symbols than this is linked only to the first ones.
const MAX_TARGETS: usize = 16;

/// One offer that has reached the template.
struct ReceivedItem {
    /// The name of the context that it is for.
    context: String,
    item: ContextItem,
    depth: u8,
    /// Whether every template gets it, so that none needs to pass it on.
    is_for_all: bool,
}

impl Matcher<'_, '_, '_> {
    /// Works out what the template passes on, and where its names lead.
    pub fn receive(&mut self, edges: &[Edge]) {
        let received = self.received_items();
        let givings = std::mem::take(&mut self.postponed_givings);
        // An offer rests only on those with less depth, so a circle of templates comes to an end.
        for depth in 0..=MAX_INPUT_DEPTH {
            if depth > 0 && received.iter().all(|offer| offer.depth != depth) {
                continue;
            }
            let so_far = received.iter().filter(|offer| offer.depth <= depth);
            self.evaluator.inquiry.give(so_far.clone().filter_map(as_given));
            let own = so_far.filter(|offer| !offer.is_for_all);
            let own: Vec<_> = own.map(|offer| (offer.context.as_str(), &offer.item)).collect();
            for giving in givings.iter().filter(|_| depth < MAX_INPUT_DEPTH) {
                self.evaluator.start_site();
                self.offer(giving, &own, depth + 1);
            }
        }
        if !received.is_empty() {
            self.link_names(&received, edges);
        }
    }

    fn received_items(&mut self) -> Vec<ReceivedItem> {
        let dialect = self.evaluator.inquiry.dialect().name;
        // Each key that offers may be under, with the name of the context that those are for.
        let mut keys = BTreeSet::from([("", "")]);
        for declaration in
            self.matches.declarations.iter().filter(|name| name.kind == TEMPLATE_KIND)
        {
            let key = declaration.key.as_str();
            let context = if declaration.source.is_some() { key } else { "" };
            keys.insert((key, context));
            keys.extend(key.match_indices('/').map(|(slash, _)| (&key[..=slash], context)));
        }
        let mut received = Vec::new();
        for (key, context) in keys {
            let topic = topic(dialect, key);
            self.evaluator.inquiry.read(Inputs::key(&topic));
            for offer in self.evaluator.inputs.offers(&topic) {
                let Ok(item) = serde_json::from_str(&offer.value) else { continue };
                let context = context.to_owned();
                received.push(ReceivedItem {
                    context,
                    item,
                    depth: offer.depth,
                    is_for_all: key.is_empty(),
                });
            }
        }
        received.sort_by_key(|offer| offer.depth);
        received.truncate(MAX_RECEIVED);
        received
    }

    fn link_names(&mut self, given: &[ReceivedItem], edges: &[Edge]) {
        let known_edges = edges.iter().filter(|edge| matches!(edge.outcome, Outcome::Resolved(_)));
        let known_places: BTreeSet<Place> = known_edges.map(place_of).collect();
        let facts = &self.unit.facts;
        let has_objects = given.iter().any(|offer| matches!(offer.item, ContextItem::Object(_)));
        let mut variables = Vec::new();
        for site in facts.code_sites() {
            let name = facts.names.text(site.name);
            let place = Place { line: site.line, column: site.column };
            if known_places.contains(&place) {
                continue;
            }
            let meaning = self.evaluator.inquiry.template_name(site);
            let is_given = matches!(meaning, TemplateName::Variable);
            let has_arguments = match facts.expr(site.expr) {
                Expr::Call { arguments, .. } => !arguments.is_empty(),
                _ => false,
            };
            if matches!(meaning, TemplateName::Variable | TemplateName::NotGiven) && !has_arguments
            {
                variables.push(VariableUse { name: name.to_owned(), place, is_given });
            }
            // A name without a symbol is kept, so that `verify` can tell when it has lost one.
            match meaning {
                TemplateName::Symbols { rows, do_arguments_fit } => {
                    for &row in rows.iter().take(MAX_TARGETS) {
                        let mut used = self.symbol_use(site, Some(row), do_arguments_fit);
                        used.is_certain = rows.len() == 1;
                        self.matches.uses.push(used);
                    }
                }
                TemplateName::Undeclared => self.add_use_without_symbol(site),
                TemplateName::NotGiven if has_objects => self.add_use_without_symbol(site),
                _ => {}
            }
        }
        if given.iter().any(|offer| offer.item == ContextItem::Rendering) {
            let unknown_paths = given.iter().filter_map(|offer| match &offer.item {
                ContextItem::Unknown { path } => Some(path.clone()),
                _ => None,
            });
            self.matches.received =
                Some(Received { variables, paths_passing_unknown: unknown_paths.collect() });
        }
    }

    fn add_use_without_symbol(&mut self, site: &Site) {
        // Without a symbol, there are no parameters that the arguments could fail to fit.
        let do_arguments_fit = true;
        self.matches.uses.push(self.symbol_use(site, None, do_arguments_fit));
    }

    fn symbol_use(&self, site: &Site, symbol: Option<i64>, do_arguments_fit: bool) -> Use {
        let written = self.unit.facts.names.text(site.name);
        let mismatch =
            if do_arguments_fit { None } else { Some("it takes other arguments".to_owned()) };
        let kind = match site.kind {
            SiteKind::Call => SymbolUseKind::Call { mismatch },
            _ => SymbolUseKind::Reference,
        };
        Use {
            target: UseTarget::Symbol {
                target: Target { symbol, written: written.to_owned() },
                kind,
            },
            source: site.owner.map(|owner| self.unit.symbol_row(owner)),
            // An instance variable that nothing sets is nil, which a view may well expect.
            is_optional: written.starts_with('@'),
            is_certain: true,
            place: Place { line: site.line, column: site.column },
            rule: RuleName { framework: "templates".to_owned(), name: "variable".to_owned() },
        }
    }
}

/// Removes the edges of a template that were unknown only for want of what it is given.
pub fn remove_explained_edges(resolved: &mut Resolved, matches: &Matches) {
    let mut explained = BTreeSet::new();
    for used in &matches.uses {
        if let UseTarget::Symbol { target: Target { symbol: Some(_), .. }, .. } = used.target {
            explained.insert(used.place);
        }
    }
    let variables = matches.received.iter().flat_map(|received| &received.variables);
    explained.extend(variables.filter(|variable| variable.is_given).map(|variable| variable.place));
    let is_kept =
        |edge: &Edge| edge.outcome != Outcome::Unknown || !explained.contains(&place_of(edge));
    resolved.edges.retain(is_kept);
    resolved.unknown_references.retain(is_kept);
}

fn place_of(edge: &Edge) -> Place {
    Place { line: edge.line, column: edge.column }
}

fn as_given(received: &ReceivedItem) -> Option<Given<'_>> {
    let context = received.context.as_str();
    let is_for_all = received.is_for_all;
    match &received.item {
        ContextItem::Variable { name, value } => {
            Some(Given { context, variable: Some(name), value, is_for_all })
        }
        ContextItem::Object(value) => Some(Given { context, variable: None, value, is_for_all }),
        ContextItem::Unknown { .. } | ContextItem::Rendering => None,
    }
}
