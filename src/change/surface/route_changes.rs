//! Which routes came, went or changed.

use std::hash::Hash;

use itertools::Itertools;

use super::report::{Fact, FactKind};
use super::routes::Route;

pub struct RouteChanges<'r> {
    /// The routes that both revisions have, whether or not they changed.
    pub kept: Vec<KeptRoute<'r>>,
    pub added: Vec<&'r Route>,
    removed: Vec<&'r Route>,
}

pub struct KeptRoute<'r> {
    pub old: &'r Route,
    pub new: &'r Route,
}

impl<'r> RouteChanges<'r> {
    pub fn between(old: &'r [Route], new: &'r [Route]) -> Self {
        let mut changes =
            Self { kept: Vec::new(), added: new.iter().collect(), removed: old.iter().collect() };
        let handler_of = |route: &'r Route| {
            route.handler.as_ref().map(|handler| (&handler.path, &handler.qualified_name))
        };
        // The surest signs come first, since several routes may share a key or a handler.
        changes.pair_by(|route| Some((&route.key, &route.path, handler_of(route))));
        changes.pair_by(|route| Some((&route.key, &route.path)));
        changes.pair_by(|route| Some(route.shape()));
        changes.pair_by(|route| Some((handler_of(route)?, route.method())));
        changes.pair_by(handler_of);
        // A handler without a name is known by its place, if only its router's prefix changed.
        changes.pair_by(|route| match route.handler {
            Some(_) => None,
            None => Some((&route.path, route.method(), route.fixed_segments().last()?)),
        });
        changes
    }

    /// Takes an added and a removed route for one, wherever they have the same `identity`.
    fn pair_by<I: Hash + Eq>(&mut self, identity: impl Fn(&'r Route) -> Option<I>) {
        let identified = self.removed.iter().enumerate().rev();
        let mut positions = identified
            .filter_map(|(position, route)| Some((identity(route)?, position)))
            .into_group_map();
        let mut unpaired: Vec<Option<&Route>> = self.removed.drain(..).map(Some).collect();
        self.added.retain(|&new| {
            let position = identity(new).and_then(|identity| positions.get_mut(&identity)?.pop());
            let old = position.and_then(|position| unpaired[position].take());
            self.kept.extend(old.map(|old| KeptRoute { old, new }));
            old.is_none()
        });
        self.removed.extend(unpaired.into_iter().flatten());
    }

    pub fn facts(&self) -> Vec<Fact> {
        let mut facts = Vec::new();
        for route in &self.removed {
            facts.push(fact(FactKind::RouteRemoved, route, None));
        }
        for kept in &self.kept {
            let differences = kept.differences();
            if !differences.is_empty() {
                facts.push(fact(FactKind::RouteChanged, kept.new, Some(differences.join("; "))));
            }
        }
        for route in &self.added {
            let detail = match route.guards.as_slice() {
                [] => None,
                guards => Some(format!("guarded by {}", guards.join(", "))),
            };
            facts.push(fact(FactKind::RouteAdded, route, detail));
        }
        facts
    }
}

impl KeptRoute<'_> {
    pub fn lost_guards(&self) -> Vec<&str> {
        guards_only_on(self.old, self.new)
    }

    pub fn gained_guards(&self) -> Vec<&str> {
        guards_only_on(self.new, self.old)
    }

    fn differences(&self) -> Vec<String> {
        let mut differences = Vec::new();
        if self.old.shape() != self.new.shape() {
            differences.push(format!("was {}", self.old.key));
        }
        for (verb, guards) in [("lost", self.lost_guards()), ("gained", self.gained_guards())] {
            if !guards.is_empty() {
                differences.push(format!("{verb} {}", guards.join(", ")));
            }
        }
        differences
    }
}

fn guards_only_on<'r>(route: &'r Route, other: &Route) -> Vec<&'r str> {
    let guards = route.guards.iter().map(String::as_str);
    guards.filter(|guard| !other.middleware.contains(*guard)).collect()
}

fn fact(kind: FactKind, route: &Route, detail: Option<String>) -> Fact {
    Fact { kind, name: route.key.to_string(), detail, path: route.path.clone(), line: route.line }
}
