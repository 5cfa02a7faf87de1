//! Gathering what each part of the surface has to say.

use super::report::Surface;
use super::revision::Revisions;
use super::route_changes::RouteChanges;
use super::{dependencies, guard_concerns, migrations, models, routes, variables};
use crate::change::compare::Change;
use crate::change::dismissals::Dismissals;
use crate::change::files::FileRole;
use crate::change::verify::{Comparison, LinkComparison, with_comparison};
use crate::error::Result;
use crate::index::Index;

/// Compares the surface at the two ends of a change. Dismissed concerns are left out.
pub fn of(index: Index, change: &Change) -> Result<Surface> {
    if may_change_links(change) {
        with_comparison(index, change, of_comparison)
    } else {
        gather(index, change, None)
    }
}

/// The same as [`of`], for a caller that has already resolved the two ends.
pub(in crate::change) fn of_comparison(comparison: &Comparison) -> Result<Surface> {
    gather(comparison.index, comparison.change, Some(comparison))
}

fn may_change_links(change: &Change) -> bool {
    change.files.iter().any(|file| matches!(file.role(), FileRole::Code | FileRole::Other))
}

fn gather(index: Index, change: &Change, comparison: Option<&Comparison>) -> Result<Surface> {
    let mut surface = Surface::default();
    surface.facts.extend(dependencies::facts(index, change));
    surface.facts.extend(migrations::facts(change));
    surface.concerns.extend(migrations::edited(change));
    if let Some(comparison) = comparison
        && may_change_links(change)
    {
        add_linked(&mut surface, comparison)?;
    }
    surface.facts.sort_by_key(|fact| fact.kind);
    surface.concerns.sort_by_key(|concern| concern.kind);

    let mut dismissals = Dismissals::new(|path| change.file(path)?.new.as_ref()?.text.clone());
    surface.concerns.retain(|concern| !dismissals.is_dismissed(&concern.path, concern.line));
    Ok(surface)
}

/// Adds what takes the links of both revisions to see.
fn add_linked(surface: &mut Surface, comparison: &Comparison) -> Result<()> {
    // What a syntax error hides would seem to be gone. `verify` stops such a change.
    if comparison.breaks_syntax() {
        return Ok(());
    }
    let links = LinkComparison::new(comparison)?;
    let revisions = Revisions::new(comparison, &links);

    let old_routes = routes::of(&revisions.before)?;
    let new_routes = routes::of(&revisions.after)?;
    let route_changes = RouteChanges::between(&old_routes, &new_routes);
    surface.facts.extend(route_changes.facts());
    surface.concerns.extend(guard_concerns::find(&revisions, &route_changes)?);

    if links.changed_kinds().contains(variables::KIND) {
        variables::add_new(surface, &revisions)?;
    }
    surface.concerns.extend(models::without_migration(&revisions)?);
    surface.concerns.extend(migrations::missing_from_schema(&revisions.after));
    Ok(())
}
