//! The routes that lost a guard, and the new ones that lack the guard of their siblings.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::guard_evidence::{
    asks_for_privilege, asks_only_for_identity, count_checks, sounds_like_guard,
};
use super::report::{Concern, ConcernKind, quoted, quoted_list};
use super::revision::Revisions;
use super::route_changes::{KeptRoute, RouteChanges};
use super::routes::Route;
use crate::change::compare::Change;
use crate::change::files::{FileRole, is_statement, text_of};
use crate::error::Result;
use crate::link::HOLE;
use crate::text::pattern::{Pattern, pattern};
use crate::text::{counted, whole_words};

/// A guard is the custom among siblings if this many of each hundred have it.
const MIN_PERCENT_GUARDED: usize = 80;
/// Fewer routes that share only a file show no custom.
const MIN_SIBLINGS_IN_FILE: usize = 3;
/// How far above a handler its annotations are looked for.
const MAX_ANNOTATION_LINES: u32 = 4;

/// How an author says that a route is meant to be open.
static EXEMPTION: Pattern = pattern!(
    r"(?i)@(?:is_?)?public\b|allow_?(?:any|anonymous|unauthenticated)|permit_?all|skip_?auth",
    r"|login_not_required|skip_before_action",
);
/// Middleware that settings apply to every route, so that no route shows it.
static GLOBAL_GUARD: Pattern =
    pattern!(r"(?i)(?:login|auth)\w*required\w*middleware|DEFAULT_PERMISSION_CLASSES");
static ANNOTATION: Pattern = pattern!(r"^\s*@(?:\w+\.)*(\w+)");
static VERSION_OR_API: Pattern = pattern!(r"^(?:api|v\d+)$");

/// A line as the change leaves it.
type Place<'p> = (&'p str, u32);

pub fn find(revisions: &Revisions, changes: &RouteChanges) -> Result<Vec<Concern>> {
    let mut concerns = lost_guards(revisions, changes)?;
    concerns.extend(missing_guards(revisions, changes)?);
    Ok(concerns)
}

/// One concern for each edit, however many routes it opens.
fn lost_guards(revisions: &Revisions, changes: &RouteChanges) -> Result<Vec<Concern>> {
    let mut routes_by_edit: BTreeMap<(Place, Vec<&str>), Vec<&str>> = BTreeMap::new();
    for route in &changes.kept {
        let lost = route.lost_guards();
        if let Some(guard) = lost.first()
            && is_opened(revisions, route)?
        {
            let place = edit_that_removed(revisions.change, route, guard);
            routes_by_edit.entry((place, lost)).or_default().push(route.new.key.as_str());
        }
    }
    if routes_by_edit.is_empty() || adds_global_guard(revisions.change) {
        return Ok(Vec::new());
    }
    let concerns = routes_by_edit.into_iter().map(|(((path, line), guards), routes)| {
        let verb = if routes.len() == 1 { "is" } else { "are" };
        let message = format!(
            "{} {verb} no longer guarded by {}. Restore the guard, unless that is intended.",
            quoted_list(routes),
            quoted_list(guards),
        );
        Concern { kind: ConcernKind::LostGuard, path: path.to_owned(), line, message }
    });
    Ok(concerns.collect())
}

/// Whether nothing takes the place of the guards that a route lost.
fn is_opened(revisions: &Revisions, route: &KeptRoute) -> Result<bool> {
    let KeptRoute { old, new } = route;
    let lost_track_of_handler = old.handler.is_some() && new.handler.is_none();
    let lost_track_of_router = new.key.as_str().contains(HOLE) && !old.key.has_holes();
    if lost_track_of_router || new.is_entrance() || new.lacks_action || is_replaced(route) {
        return Ok(false);
    }
    if has_unknown_guard(revisions.change, new) {
        return Ok(false);
    }
    let old_code = old.handler_code(&revisions.before)?.unwrap_or_default();
    let Some(new_code) = new.handler_code(&revisions.after)? else {
        return Ok(!lost_track_of_handler);
    };
    // The check may have moved into the handler.
    let calls_guard = route.lost_guards().iter().any(|guard| mentions(&new_code, guard));
    Ok(!calls_guard && count_checks(&new_code) <= count_checks(&old_code))
}

/// Whether a route gained a guard, other than a mere login in place of a privilege.
fn is_replaced(route: &KeptRoute) -> bool {
    let lost_privilege = route.lost_guards().into_iter().any(asks_for_privilege);
    route.gained_guards().iter().any(|guard| !lost_privilege || !asks_only_for_identity(guard))
}

/// Whether the change puts an annotation on a handler that no rule takes for a guard, but that
/// sounds like one.
fn has_unknown_guard(change: &Change, route: &Route) -> bool {
    let (path, handler_line) = route.handler_place();
    let Some(file) = change.file(path) else { return false };
    let above_handler = handler_line.saturating_sub(MAX_ANNOTATION_LINES)..handler_line;
    let lines = file.added_lines().into_iter().filter(|(line, _)| above_handler.contains(line));
    let mut annotations = lines.filter_map(|(_, text)| ANNOTATION.captures(text));
    annotations.any(|found| !route.middleware.contains(&found[1]) && sounds_like_guard(&found[1]))
}

fn adds_global_guard(change: &Change) -> bool {
    let code_files = change.files.iter().filter(|file| file.role() == FileRole::Code);
    code_files.flat_map(|file| file.added_lines()).any(|(_, line)| GLOBAL_GUARD.is_match(line))
}

/// The changed line that names a guard and is nearest to the route, or else the route's handler.
fn edit_that_removed<'p>(change: &'p Change, route: &KeptRoute<'p>, guard: &str) -> Place<'p> {
    let guard = guard.split('(').next().unwrap_or(guard);
    let names_guard = |line: &str| is_statement(line) && mentions(line, guard);
    let mut edits: Vec<Place> = Vec::new();
    for file in change.files.iter().filter(|file| file.role() == FileRole::Code) {
        let num_lines = text_of(file.new.as_ref()).lines().count() as u32;
        for (old_line, text) in file.removed_lines() {
            if num_lines > 0 && names_guard(text) {
                let line = file.hunks.new_lines_for(old_line).start;
                edits.push((file.path(), line.clamp(1, num_lines)));
            }
        }
        for (line, text) in file.added_lines() {
            if names_guard(text) && EXEMPTION.is_match(text) {
                edits.push((file.path(), line));
            }
        }
    }
    let own_places = [route.new.handler_place(), (&route.new.path, route.new.line)];
    let distance = |&(path, line): &Place| {
        let in_same_file = own_places.iter().filter(|(own_path, _)| *own_path == path);
        in_same_file.map(|(_, own_line)| own_line.abs_diff(line)).min().unwrap_or(u32::MAX)
    };
    edits.into_iter().min_by_key(distance).unwrap_or(route.new.handler_place())
}

fn missing_guards(revisions: &Revisions, changes: &RouteChanges) -> Result<Vec<Concern>> {
    if changes.added.is_empty() {
        return Ok(Vec::new());
    }
    let established: Vec<&Route> = changes.kept.iter().map(|route| route.new).collect();
    let closed = established.iter().copied().filter(|it| !it.is_normally_open()).collect_vec();
    let mut concerns = Vec::new();
    for &route in changes.added.iter().unique_by(|route| route.handler_place()) {
        // Another path to an existing handler gives no access that there was not before.
        let is_alias = established.iter().any(|old| old.handler_place() == route.handler_place());
        if is_alias || route.is_normally_open() || has_unknown_guard(revisions.change, route) {
            continue;
        }
        let siblings = siblings_of(route, &closed);
        let Some(guard) = customary_guard(route, &siblings, &established) else { continue };
        let Some(code) = route.handler_code(&revisions.after)? else { continue };
        if count_checks(&code) > 0 || mentions(&code, guard) || is_exempt(revisions, route) {
            continue;
        }
        let num_guarded = siblings.iter().filter(|it| it.middleware.contains(guard)).count();
        let message = format!(
            "The new route {} lacks {}, which guards {} beside it. Add the guard, unless the \
             route is meant to be open.",
            quoted(route.key.as_str()),
            quoted(guard),
            counted(num_guarded, "route"),
        );
        let (path, line) = match route.handler_place() {
            (path, line) if revisions.change.wrote_line(path, line) => (path, line),
            _ => (route.path.as_str(), route.line),
        };
        let path = path.to_owned();
        concerns.push(Concern { kind: ConcernKind::MissingGuard, path, line, message });
    }
    Ok(concerns)
}

/// The routes that a new one should be like, one for each handler. If it changes something and is
/// the first of its section, those are the others whose handlers share its file.
fn siblings_of<'r>(route: &Route, others: &[&'r Route]) -> Vec<&'r Route> {
    let among = |is_sibling: &dyn Fn(&Route) -> bool| {
        let siblings = others.iter().copied().filter(|other| is_sibling(other));
        siblings.unique_by(|sibling| sibling.handler_place()).collect_vec()
    };
    let siblings = among(&|other| are_siblings(route, other));
    if !siblings.is_empty() || has_safe_method(route) {
        return siblings;
    }
    let (file, _) = route.handler_place();
    let in_file = among(&|other| other.handler_place().0 == file);
    if in_file.len() < MIN_SIBLINGS_IN_FILE { Vec::new() } else { in_file }
}

fn has_safe_method(route: &Route) -> bool {
    matches!(route.method().as_deref(), None | Some("GET" | "HEAD" | "OPTIONS"))
}

/// Siblings are methods of one class, or are declared in one file under the same first segment.
fn are_siblings(route: &Route, other: &Route) -> bool {
    if let (Some(handler), Some(other)) = (&route.handler, &other.handler)
        && !handler.owner().is_empty()
        && !other.owner().is_empty()
    {
        return handler.path == other.path && handler.owner() == other.owner();
    }
    route.path == other.path && section_of(route) == section_of(other)
}

fn section_of(route: &Route) -> Option<&str> {
    route.fixed_segments().find(|segment| !VERSION_OR_API.is_match(segment))
}

/// A guard that nearly all of a route's siblings have, and for which it has no substitute.
fn customary_guard<'r>(route: &Route, siblings: &[&'r Route], all: &[&Route]) -> Option<&'r str> {
    let min_siblings = if has_safe_method(route) { 2 } else { 1 };
    if siblings.len() < min_siblings {
        return None;
    }
    let count = |routes: &[&Route], guard: &str| {
        routes.iter().filter(|route| route.middleware.contains(guard)).count()
    };
    if route.guards.iter().any(|guard| count(siblings, guard) < siblings.len()) {
        return None;
    }
    // What runs before every route, even the one for logging in, cannot be what closes this one.
    let is_closed = route.guards.iter().any(|guard| count(all, guard) < all.len());
    let guards = siblings.iter().flat_map(|sibling| &sibling.guards).unique();
    guards.map(String::as_str).filter(|guard| !route.middleware.contains(*guard)).find(|guard| {
        let num_guarded = count(siblings, guard);
        if is_closed {
            asks_for_privilege(guard) && num_guarded == siblings.len() && num_guarded > 1
        } else {
            num_guarded * 100 >= siblings.len() * MIN_PERCENT_GUARDED
        }
    })
}

/// Whether the handler's annotations, or a new line that names it, say that it is open.
fn is_exempt(revisions: &Revisions, route: &Route) -> bool {
    let (path, line) = route.handler_place();
    let first_line = line.saturating_sub(MAX_ANNOTATION_LINES).max(1);
    if EXEMPTION.is_match(&revisions.after.code_between(path, first_line, line)) {
        return true;
    }
    let (Some(handler), Some(file)) = (&route.handler, revisions.change.file(path)) else {
        return false;
    };
    let exempts = |text: &str| EXEMPTION.is_match(text) && mentions(text, handler.name());
    file.added_lines().iter().any(|(_, text)| exempts(text))
}

fn mentions(code: &str, name: &str) -> bool {
    whole_words(code, name).next().is_some()
}
