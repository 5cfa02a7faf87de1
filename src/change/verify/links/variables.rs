//! The variables that a template still uses, and that nothing passes to it any more.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::revisions::LinkComparison;
use crate::change::verify::problem::{Fault, Level, Problem, ProblemKind};
use crate::error::Result;

pub fn find(links: &LinkComparison) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for path in links.affected_paths() {
        let old_matches = links.before.matches_of(links.comparison.change.former_path(path))?;
        let Some(before) = &old_matches.received else { continue };
        let new_matches = links.after.matches_of(path)?;
        let Some(after) = &new_matches.received else { continue };
        // The variable may have moved into whatever loom can no longer read.
        if after.paths_passing_unknown.iter().any(|it| !before.paths_passing_unknown.contains(it)) {
            continue;
        }
        let given = before.variables.iter().filter(|old| old.is_given);
        let given_before: FxHashSet<&String> = given.map(|old| &old.name).collect();
        for variable in after.variables.iter().unique_by(|variable| &variable.name) {
            if !variable.is_given && given_before.contains(&variable.name) {
                let name = &variable.name;
                let message =
                    format!("uses the variable `{name}`, which is no longer passed to it");
                // Most template languages take a missing variable for an empty one.
                let fault = Fault::new(Level::Check, name, message);
                problems.push(fault.at(ProblemKind::Dangling, path, variable.place.line));
            }
        }
    }
    Ok(problems)
}
