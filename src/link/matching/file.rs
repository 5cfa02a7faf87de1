//! The entry point: resolving a file and matching it in one go.

use itertools::Itertools;
use serde::Serialize;

use super::candidate::{Attempt, Candidate};
use super::matcher::Matcher;
use super::receiving::remove_explained_edges;
use super::search::{Search, filter_for};
use crate::facts::Facts;
use crate::frameworks::{Framework, MatcherKind, Rule, RuleFilter};
use crate::lang::data::DATA;
use crate::lang::{Dialect, Origin, origin};
use crate::link::evaluation::Evaluator;
use crate::link::finding::Finding;
use crate::link::matches::{Matches, Place};
use crate::link::shared::Inputs;
use crate::resolve::{Edge, Inquiry, Resolved, Unit, World, resolve, resolve_then};

/// The folders whose files a web server hands to the browser as they are.
const SERVED_FOLDERS: [&str; 3] = ["static", "public", "assets"];

/// Stands in for the dialect of a file that is only listed, which `file` rules still match.
static UNREAD: Dialect = Dialect::plain("");

/// Resolves a file, and finds what the rules say of it. What they read is added to its reads.
pub fn match_file<'u>(
    world: &'u dyn World,
    unit: &'u Unit,
    inputs: &Inputs,
) -> (Resolved<'u>, Matches) {
    match_and_record(world, unit, inputs, &mut None)
}

/// The matches of a file, and how each rule that was tried there has fared.
pub fn explain_file(world: &dyn World, unit: &Unit, inputs: &Inputs) -> (Matches, Vec<Finding>) {
    let mut trials = Some(Vec::new());
    let (_, matches) = match_and_record(world, unit, inputs, &mut trials);
    (matches, trials.unwrap_or_default())
}

fn match_and_record<'u>(
    world: &'u dyn World,
    unit: &'u Unit,
    inputs: &Inputs,
    trials: &mut Option<Vec<Finding>>,
) -> (Resolved<'u>, Matches) {
    let rules = &*world.layout().rules;
    let file_rules = rules.for_path(&unit.path);
    let filter = filter_for(rules, unit);
    if file_rules.is_empty() && filter.is_empty() {
        return (resolve(world, unit), Matches::default());
    }
    let mut run = |inquiry: &mut Inquiry, edges: &[Edge]| {
        find_matches(Evaluator::new(inquiry, inputs), edges, &filter, &file_rules, trials)
    };
    let Some(stand_in) = stand_in_for(world, unit) else {
        let (mut resolved, matches) =
            resolve_then(world, unit, |inquiry, edges| run(inquiry, edges));
        let matches = matches.unwrap_or_default();
        if unit.facts.is_template {
            remove_explained_edges(&mut resolved, &matches);
        }
        return (resolved, matches);
    };
    let (Resolved { reads, .. }, matches) =
        resolve_then(world, &stand_in, |inquiry, edges| run(inquiry, edges));
    (Resolved { reads, ..Resolved::default() }, matches.unwrap_or_default())
}

/// The unit to match in place of one whose own dialect can look nothing up.
fn stand_in_for(world: &dyn World, unit: &Unit) -> Option<Unit> {
    let (dialect, facts) = match unit.dialect {
        None => (&UNREAD, Facts::empty()),
        // A manifest names code as the language of its project does.
        Some(dialect) if dialect.is(DATA.dialect) => {
            (world.layout().manifest_at(&unit.path)?.dialect(), unit.facts.clone())
        }
        Some(_) => return None,
    };
    Some(Unit::new(unit.id, unit.path.clone(), Some(dialect), facts))
}

/// Whether a file is a copy of a library for the browser, which is no part of the application and
/// is slow to follow. A folder called `vendor` is not enough, since a shop has vendors.
fn is_served_library(path: &str) -> bool {
    path.ends_with(".js")
        && origin(path, "") == Origin::Vendored
        && path.split('/').any(|folder| SERVED_FOLDERS.contains(&folder))
}

fn find_matches(
    mut evaluator: Evaluator,
    edges: &[Edge],
    filter: &RuleFilter,
    file_rules: &[(&Framework, Vec<&Rule>)],
    trials: &mut Option<Vec<Finding>>,
) -> Matches {
    let unit = evaluator.inquiry.current();
    let mut matcher = Matcher::new(&mut evaluator, unit);
    matcher.trials = trials.take();
    for (framework, rules) in file_rules {
        let candidate = Candidate::new(MatcherKind::File, &unit.path, Place::on_line(1));
        matcher.match_framework(framework, &[Attempt { candidate, rules: rules.clone() }]);
    }
    if is_served_library(&unit.path) {
        *trials = matcher.trials;
        return matcher.matches;
    }
    let mut search = Search::new(filter);
    matcher.find_candidates(&mut search);
    matcher.allow_for_places(search.attempts.iter().map(Vec::len).sum());
    matcher.match_attempts(&search);
    *trials = matcher.trials.take();
    matcher.follow_wrappers(edges);
    matcher.report_wrappers();
    matcher.follow_callbacks(edges);
    if unit.facts.is_template {
        matcher.receive(edges);
    }
    in_order(matcher.matches)
}

fn in_order(mut matches: Matches) -> Matches {
    matches.offers.sort_unstable();
    matches.offers.dedup();
    // A place that is matched several times, as a loop's body is, may say the same each time.
    matches.declarations = without_repeats(matches.declarations, |name| name.place.line);
    matches.uses = without_repeats(matches.uses, |used| used.place.line);
    matches.mounts.sort_by_key(|mount| mount.place.line);
    matches.guards.sort_by_key(|guard| guard.place.line);
    matches.entries.sort_by_key(|entry| entry.place.line);
    matches
}

/// The items in the order of their lines, each once.
fn without_repeats<T: Serialize>(mut items: Vec<T>, line_of: impl Fn(&T) -> u32) -> Vec<T> {
    items.sort_by_key(line_of);
    items.into_iter().unique_by(|item| postcard::to_stdvec(item).ok()).collect()
}
