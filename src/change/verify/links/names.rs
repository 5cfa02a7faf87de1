//! The uses of routes, templates and other names that no longer lead where they did.

use std::cell::Cell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::known_names::KnownNames;
use super::lost_names::{LostNames, stands_for_file};
use super::requests::computes_only_parameters;
use super::revisions::LinkComparison;
use crate::change::compare::Change;
use crate::change::verify::problem::{Fault, Level, Problem, ProblemKind};
use crate::error::Result;
use crate::frameworks::{Missing, NameKind};
use crate::index::overlay_links::{LinkedKind, LinkedUse, Name};
use crate::lang::is_test;
use crate::lang::purpose::Purpose;
use crate::link::{NameKey, ROUTE_KIND, RouteKey, UseTarget, is_path_kind};
use crate::text::{MAX_QUOTED_BYTES, clip, closest_name};

/// A name that is longer or shorter than this is not taken for a misspelling of another.
const MAX_SLIP_BYTES: usize = 3;
/// Each search for the closest name reads all names, so only this many uses of a kind get one.
const MAX_SUGGESTIONS: usize = 100;

/// One kind of name at both ends of a change.
struct KindComparison<'k> {
    change: &'k Change,
    kind: &'k NameKind,
    before: &'k LinkedKind,
    after: &'k LinkedKind,
    /// A use before the change, for each path and key.
    old_uses: FxHashMap<(&'k str, &'k NameKey), &'k LinkedUse>,
    /// The same for each key, in whichever file. It serves for code that was moved or copied.
    old_uses_anywhere: FxHashMap<&'k NameKey, &'k LinkedUse>,
    lost: LostNames<'k>,
    known: KnownNames<'k>,
    suggestions_left: Cell<usize>,
}

pub fn find(links: &LinkComparison) -> Result<Vec<Problem>> {
    let change = links.comparison.change;
    let mut problems = Vec::new();
    for kind_name in links.changed_kinds() {
        let Some(kind) = change.reader.rules.kind(kind_name) else { continue };
        if kind.missing == Missing::Ignore {
            continue;
        }
        let before = links.before.of_kind(kind_name)?;
        let after = links.after.of_kind(kind_name)?;
        problems.extend(KindComparison::new(change, kind, &before, &after).run());
    }
    Ok(problems)
}

impl<'k> KindComparison<'k> {
    fn new(
        change: &'k Change,
        kind: &'k NameKind,
        before: &'k LinkedKind,
        after: &'k LinkedKind,
    ) -> Self {
        let mut old_uses = FxHashMap::default();
        let mut old_uses_anywhere = FxHashMap::default();
        for old in &before.uses {
            old_uses.entry((old.path.as_str(), first_key(old))).or_insert(old);
            old_uses_anywhere.entry(first_key(old)).or_insert(old);
        }
        let lost = LostNames::new(change, before, after);
        let known = KnownNames::new(before, after);
        let suggestions_left = Cell::new(MAX_SUGGESTIONS);
        Self {
            change,
            kind,
            before,
            after,
            old_uses,
            old_uses_anywhere,
            lost,
            known,
            suggestions_left,
        }
    }

    fn run(&self) -> Vec<Problem> {
        // A place that may use any of several names is sound if one of them exists.
        let linked = self.after.uses.iter().filter(|new| !new.names.is_empty());
        let linked_places: BTreeSet<_> = linked.map(|new| (&new.path, new.used.place)).collect();

        let mut problems = Vec::new();
        for new in &self.after.uses {
            // What a convention only looks for may be absent, unlike a name that someone wrote.
            if new.used.is_optional && new.used.place.column.is_none() {
                continue;
            }
            let old = self.old_use_for(new);
            let fault = match old {
                _ if !new.names.is_empty() => old.and_then(|old| self.check_takeover(old, new)),
                _ if !new.used.is_certain
                    && linked_places.contains(&(&new.path, new.used.place)) =>
                {
                    None
                }
                Some(old) => self.check_lost_link(old, new),
                None => self.check_new_use(new),
            };
            // A migration speaks of the names of its time.
            if let Some(fault) = fault
                && Purpose::of(&new.path, |_| false) != Purpose::Inert
            {
                problems.push(fault.at(ProblemKind::Dangling, &new.path, new.used.place.line));
            }
        }
        problems
    }

    fn old_use_for(&self, new: &'k LinkedUse) -> Option<&'k LinkedUse> {
        let key = first_key(new);
        let in_same_file = self.old_uses.get(&(self.change.former_path(&new.path), key));
        in_same_file.or_else(|| self.old_uses_anywhere.get(key)).copied()
    }

    fn check_lost_link(&self, old: &LinkedUse, new: &LinkedUse) -> Option<Fault> {
        let old_name = &self.before.names[*old.names.first()?];
        let is_same_file = old.path == self.change.former_path(&new.path);
        let was_exact = old.is_certain
            || (self.is_address() && computes_only_parameters(old, self.before, self.after));
        let was_certain = was_exact && (is_same_file || self.lost.is_gone(old_name));
        Some(self.lost_name_fault(new, old_name, was_certain))
    }

    fn check_new_use(&self, new: &LinkedUse) -> Option<Fault> {
        if new.used.is_optional {
            return None;
        }
        if let Some(old_name) = self.lost.old_name(&new.key)
            && self.lost.is_gone(old_name)
        {
            return Some(self.lost_name_fault(new, old_name, !new.key.has_holes()));
        }
        // A test asks for what does not exist on purpose, and sets up names of its own.
        if !new.used.is_certain || is_test(&new.path) || !self.known.would_have(&new.key) {
            return None;
        }
        let mut message = if self.is_address() {
            format!("{}, which no {} serves", self.describe_use(new), self.kind.noun)
        } else {
            format!("{}, which nothing declares", self.describe_use(new))
        };
        // A request is computed in its parameters. Any other computed name may be one of many.
        if new.key.has_holes()
            && !(self.is_address() && RouteKey::parse(&new.key).path.as_str().starts_with('/'))
        {
            return None;
        }
        if let Some(close) = self.suggestion_for(new.key.as_str()) {
            message += &format!("; the closest is `{close}`");
        }
        Some(self.fault(Level::Check, new, message))
    }

    /// The declared name that `key` may be a misspelling of.
    fn suggestion_for(&self, key: &str) -> Option<&str> {
        self.suggestions_left.set(self.suggestions_left.get().checked_sub(1)?);
        let declared = self.after.names.iter().map(|name| name.key.as_str());
        closest_name(key, declared.filter(|name| name.len().abs_diff(key.len()) <= MAX_SLIP_BYTES))
    }

    /// Checks whether a route with parameters, or a catch-all, took over from one that is gone.
    fn check_takeover(&self, old: &LinkedUse, new: &LinkedUse) -> Option<Fault> {
        let old_name = &self.before.names[*old.names.first()?];
        let new_name = &self.after.names[*new.names.first()?];
        let is_looser = if self.is_address() {
            // A request that a more exact route fits was never meant for a catch-all.
            let is_catch_all = |name: &Name| RouteKey::parse(&name.key).is_catch_all();
            !is_catch_all(old_name) || is_catch_all(new_name)
        } else {
            new_name.key.has_holes()
        };
        let are_all_gone = old.names.iter().all(|&old| self.lost.is_gone(&self.before.names[old]));
        // A route that the change brings is meant to take the place of the old one.
        let existed = |&new: &usize| self.lost.old_name(&self.after.names[new].key).is_some();
        if !is_looser || !are_all_gone || !new.names.iter().all(existed) {
            return None;
        }
        let message = format!(
            "{}, which now goes to `{}` ({}), since `{}` is gone (it was {})",
            self.describe_use(new),
            new_name.key,
            location_of(new_name),
            old_name.key,
            location_of(old_name),
        );
        Some(self.fault(Level::Check, new, message))
    }

    fn lost_name_fault(&self, new: &LinkedUse, old_name: &Name, was_certain: bool) -> Fault {
        let successor = self.lost.successor_of(old_name);
        let is_stop = was_certain
            && new.used.is_certain
            && !new.used.is_optional
            && self.kind.missing == Missing::Stop
            && !self.may_still_work(new, old_name, successor.is_some());
        let old_location = location_of(old_name);
        let noun = &self.kind.noun;
        let fate = match successor {
            Some(name) if self.is_address() => {
                format!("no {noun} serves now (it became {}, {})", name.key, location_of(name))
            }
            Some(name) => format!("was renamed to `{}` ({})", name.key, location_of(name)),
            None if self.is_address() => format!("no {noun} serves now (it was {old_location})"),
            None if self.lost.is_gone(old_name) => format!("was removed (it was {old_location})"),
            None => format!("can no longer be found from here (it was {old_location})"),
        };
        let message = format!("{}, which {fate}", self.describe_use(new));
        self.fault(Level::stop_if(is_stop), new, message)
    }

    /// Whether a use may be right although the repository no longer declares its name.
    fn may_still_work(&self, new: &LinkedUse, old_name: &Name, is_renamed: bool) -> bool {
        // A test may expect that its request fails.
        if self.is_address() && is_test(&new.path) {
            return true;
        }
        // A library's file comes back into use when the one that overrode it is removed.
        let may_have_overridden =
            stands_for_file(old_name) && !self.known.has_namespace_of(&new.key);
        let may_have_moved_out = self.after.names.is_empty() || may_have_overridden;
        (may_have_moved_out && !is_renamed) || self.lost.may_be_declared_anew(old_name)
    }

    fn describe_use(&self, linked: &LinkedUse) -> String {
        let key = clip(linked.key.as_str(), MAX_QUOTED_BYTES);
        if self.kind.name == ROUTE_KIND {
            format!("requests {key}")
        } else if self.is_address() {
            format!("links to {key}")
        } else {
            format!("uses the {} `{key}`", self.kind.noun)
        }
    }

    fn fault(&self, level: Level, linked: &LinkedUse, message: String) -> Fault {
        Fault::new(level, format!("{}:{}", self.kind.name, linked.key), message)
    }

    /// Whether the names are routes or pages, which are found by paths with values in them.
    fn is_address(&self) -> bool {
        is_path_kind(&self.kind.name)
    }
}

/// The key that a use tries first. Unlike the key that it is linked by, it does not depend on what
/// is declared.
fn first_key(linked: &LinkedUse) -> &NameKey {
    match &linked.used.target {
        UseTarget::Name { keys, .. } => keys.first().unwrap_or(&linked.key),
        UseTarget::Symbol { .. } => &linked.key,
    }
}

fn location_of(name: &Name) -> String {
    if stands_for_file(name) {
        name.path.clone()
    } else {
        format!("{}:{}", name.path, name.declaration.place.line)
    }
}
