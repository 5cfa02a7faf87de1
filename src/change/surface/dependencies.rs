//! The packages that a change adds, updates or removes.

use super::report::{Fact, FactKind};
use crate::change::compare::Change;
use crate::change::dependencies::{Dependency, DependencyChanges};
use crate::index::Index;
use crate::lang::dependencies::DependencyRole;
use crate::lang::is_test;

pub fn facts(index: Index, change: &Change) -> Vec<Fact> {
    let Some(changes) = DependencyChanges::of(index, change) else { return Vec::new() };
    let mut facts = Vec::new();
    for dependency in changes.added() {
        let requirement = &dependency.declared.requirement;
        let detail = if requirement.is_empty() { None } else { Some(requirement.clone()) };
        facts.extend(fact(FactKind::DependencyAdded, dependency, detail));
    }
    for upgrade in changes.upgrades() {
        let mut detail = format!("{} to {}", or_any(upgrade.old), or_any(upgrade.new));
        if upgrade.is_major() {
            detail += ", a major version";
        }
        facts.extend(fact(FactKind::DependencyUpdated, upgrade.dependency, Some(detail)));
    }
    for dependency in changes.removed() {
        facts.extend(fact(FactKind::DependencyRemoved, dependency, None));
    }
    facts
}

/// Returns `None` for a package that the application did not choose, or that is its own.
fn fact(kind: FactKind, dependency: &Dependency, detail: Option<String>) -> Option<Fact> {
    let Dependency { declared, manifest, .. } = dependency;
    if matches!(declared.role, DependencyRole::Local | DependencyRole::Indirect)
        || is_test(manifest)
    {
        return None;
    }
    let name = declared.name.clone();
    Some(Fact { kind, name, detail, path: manifest.clone(), line: declared.line })
}

fn or_any(requirement: &str) -> &str {
    if requirement.is_empty() { "any version" } else { requirement }
}
