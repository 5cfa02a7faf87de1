//! Code that imports a dependency which was removed, or which has another major version.

use itertools::Itertools;

use super::comparison::Comparison;
use super::guards::is_import_guarded;
use super::invented::InventedNames;
use super::problem::{Fault, Level, Problem, ProblemKind, short_list};
use crate::change::dependencies::{
    Dependency, DependencyChanges, Installations, LibraryUse, LibraryUses, Upgrade,
    is_declared_elsewhere,
};
use crate::context::source_of;
use crate::error::Result;
use crate::lang::dependencies::PackageManager;
use crate::repo::Revision;
use crate::resolve::{Mention, Target};
use crate::text::counted;

struct DependencyCheck<'c> {
    comparison: &'c Comparison<'c>,
    changes: &'c DependencyChanges,
    installations: Installations<'c>,
    uses: LibraryUses,
}

pub fn find(comparison: &Comparison, invented: &InventedNames) -> Result<Vec<Problem>> {
    let Some(changes) = &DependencyChanges::of(comparison.index, comparison.change) else {
        return Ok(Vec::new());
    };
    let removed = changes.removed();
    let upgrades = changes.upgrades();
    if removed.is_empty() && upgrades.is_empty() {
        return Ok(Vec::new());
    }
    let installations = Installations::new(comparison.after);
    let uses = LibraryUses::load(comparison.index)?;
    let check = DependencyCheck { comparison, changes, installations, uses };

    let mut problems = Vec::new();
    for dependency in removed {
        problems.extend(match dependency.manager {
            PackageManager::Cargo => check.removed_crate(dependency),
            _ => check.removal(dependency),
        });
    }
    for upgrade in &upgrades {
        let names = check.installations.import_names(upgrade.dependency);
        let uses = check.uses.of(&changes.after, upgrade.dependency, &names);
        let first_uses = check.first_in_each_file(uses);
        let paths: Vec<&str> = first_uses.iter().map(|used| used.path.as_str()).collect();
        problems.extend(invented.after_upgrade(upgrade, &names, &paths)?);
        if upgrade.is_major() && !names.has_only_types && !first_uses.is_empty() {
            problems.push(major_upgrade(upgrade, &first_uses));
        }
    }
    Ok(problems)
}

impl DependencyCheck<'_> {
    /// One problem for each file that still imports a dependency.
    fn removal(&self, dependency: &Dependency) -> Vec<Problem> {
        let names = self.installations.import_names(dependency);
        if names.has_only_types {
            return Vec::new();
        }
        let mut uses = self.uses.of(&self.changes.before, dependency, &names);
        // PHP can name a library without an import.
        uses.retain(|used| used.is_import() || dependency.manager == PackageManager::Composer);

        let mut problems = Vec::new();
        for (_, in_file) in &uses.into_iter().chunk_by(|used| &used.path) {
            let mut in_file = in_file.filter(|used| !self.is_still_declared(dependency, used));
            let Some(used) = in_file.next().filter(|used| self.is_as_indexed(&used.path)) else {
                continue;
            };
            let fault = match self.doubt_about_removal(dependency, used) {
                Some(doubt) => {
                    removal_fault(Level::Check, dependency).followed_by(&format!("; {doubt}"))
                }
                None => removal_fault(Level::Stop, dependency),
            };
            problems.push(fault.at(ProblemKind::Dependency, &used.path, used.line));
        }
        problems
    }

    /// A crate's name is external only while a manifest lists it, so its uses now lead nowhere.
    fn removed_crate(&self, dependency: &Dependency) -> Vec<Problem> {
        let names = self.installations.import_names(dependency);
        let is_lost = |mention: &&Mention| match mention.target {
            Target::Missing { name, .. } => names.modules().contains(&name),
            _ => false,
        };
        let mut problems = Vec::new();
        for file in &self.comparison.files {
            if self.changes.before.serves(dependency, file.path)
                && !self.changes.after.has_unread_manifest_above(dependency.manager, file.path)
                && self.changes.after.has_manifest_above(dependency.manager, file.path)
                && !file.before.iter().any(|mention| is_lost(&mention))
                && let Some(line) = file.after.iter().filter(is_lost).map(|lost| lost.line).min()
            {
                let fault = removal_fault(Level::Stop, dependency);
                problems.push(fault.at(ProblemKind::Dependency, file.path, line));
            }
        }
        problems
    }

    fn is_still_declared(&self, removed: &Dependency, used: &LibraryUse) -> bool {
        let manager = removed.manager;
        let after = &self.changes.after;
        let offers_it = |dependency: &Dependency| {
            let names = self.installations.import_names(dependency);
            used.is_offered_by(&names) && !(names.has_only_types && used.is_eager_import)
        };
        let names = [removed.declared.name.as_str()];
        after.has_unread_manifest_above(manager, &used.path)
            || after.available_to(manager, &used.path).any(|other| other.key == removed.key)
            || after.available_to(manager, &used.path).any(offers_it)
            || is_declared_elsewhere(self.comparison.index.repo, manager, &used.path, &names)
    }

    /// Why the import may go on working.
    fn doubt_about_removal(&self, removed: &Dependency, used: &LibraryUse) -> Option<String> {
        if !self.changes.after.has_manifest_above(removed.manager, &used.path) {
            return Some("no manifest that loom reads is left for this file".to_owned());
        }
        if self.changes.is_still_locked(removed) {
            return Some("the lock file still has it for another package".to_owned());
        }
        let may_replace_it = |added: &&Dependency| {
            let names = self.installations.import_names(added);
            let is_new_name = added.key != removed.key && names.is_guess;
            let has_other_uses = !self.uses.of(&self.changes.after, added, &names).is_empty();
            // Python's projects often share one environment.
            let has_moved = added.key == removed.key && added.manager == PackageManager::Python;
            added.manager == removed.manager && (has_moved || (is_new_name && !has_other_uses))
        };
        if let Some(added) = self.changes.added().into_iter().find(may_replace_it) {
            return Some(format!("{} in {} may offer it", added.declared.name, added.manifest));
        }
        let text = self.comparison.text_after(&used.path)?;
        let is_optional = match removed.manager {
            PackageManager::Python => is_import_guarded(&text, used.line),
            _ => removed.declared.section == "optionalDependencies",
        };
        if is_optional { Some("the import may be optional".to_owned()) } else { None }
    }

    fn first_in_each_file<'u>(&self, uses: Vec<&'u LibraryUse>) -> Vec<&'u LibraryUse> {
        let first_uses = uses.into_iter().dedup_by(|left, right| left.path == right.path);
        first_uses.filter(|used| self.is_as_indexed(&used.path)).collect()
    }

    /// The uses are those of the working tree, which may differ from the end of the change.
    fn is_as_indexed(&self, path: &str) -> bool {
        let Comparison { index, change, replaced, .. } = self.comparison;
        matches!(change.range.head, Revision::WorkingTree)
            || !replaced.contains_key(path)
            || self.comparison.text_after(path) == source_of(index.repo, path)
    }
}

fn removal_fault(level: Level, dependency: &Dependency) -> Fault {
    let Dependency { manifest, declared, .. } = dependency;
    let message = format!("uses {}, which was removed from {manifest}", declared.name);
    Fault::new(level, &declared.name, message)
}

fn major_upgrade(upgrade: &Upgrade, first_uses: &[&LibraryUse]) -> Problem {
    let Upgrade { dependency: Dependency { manifest, declared, .. }, old, new } = upgrade;
    let places: Vec<String> =
        first_uses.iter().map(|used| format!("{}:{}", used.path, used.line)).collect();
    let message = format!(
        "{} went from {old} to {new}, a major change, and is used in {}: {}",
        declared.name,
        counted(places.len(), "file"),
        short_list(&places)
    );
    let fault = Fault::new(Level::Check, &declared.name, message);
    fault.at(ProblemKind::Dependency, manifest, declared.line)
}
