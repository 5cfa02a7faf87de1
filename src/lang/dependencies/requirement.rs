//! Versions, and whether one meets a requirement.
//!
//! The package managers share most operators, so one reader serves them all. It compares only the
//! numbers of a release, and takes a pre-release for the release that follows it.

use std::cmp::Ordering;

use super::manager::PackageManager;
use crate::text::pattern::{Pattern, pattern};

static NUMBERS: Pattern = pattern!(r"[0-9]+(?:\.[0-9]+)*");
/// An operator and a version, whose last part may be a wildcard or name a pre-release.
static COMPARISON: Pattern = pattern!(
    r"^[\s,]*(===?|!=|~=|>=|<=|[=<>^~])?\s*v?([0-9]+(?:\.[0-9]+)*)(\.[*xX])?[\w.+*@-]*[\s,]*"
);
/// A first number above this is a year, which says nothing about compatibility.
const MAX_MAJOR_NUMBER: u64 = 1900;

/// The numbers of a release.
#[derive(Debug, Clone)]
pub struct Version(Vec<u64>);

impl Version {
    /// The first version in a text, which for a requirement is usually the lowest that it allows.
    pub fn first_in(text: &str) -> Option<Self> {
        let numbers = NUMBERS.find(text)?.as_str().split('.');
        numbers.map(|number| number.parse().ok()).collect::<Option<_>>().map(Self)
    }

    /// The lowest version that a requirement allows, if it sets one.
    pub fn lowest_of(requirement: &str) -> Option<Self> {
        // An alias, such as `npm:other@^2`, ends in its requirement.
        let requirement = match requirement.strip_prefix("npm:") {
            Some(alias) => alias.rsplit('@').next()?,
            None => requirement,
        };
        let mut comparisons = requirement.split(',').filter_map(|part| COMPARISON.captures(part));
        let lower_bound = comparisons.find(|comparison| {
            !comparison.get(1).is_some_and(|operator| operator.as_str().starts_with(['<', '!']))
        })?;
        Self::first_in(&lower_bound[2])
    }

    /// Whether semantic versioning lets one of the two break the users of the other.
    pub fn is_incompatible_with(&self, other: &Self) -> bool {
        match (self.number(0), other.number(0)) {
            (0, 0) => self.number(1) != other.number(1),
            (major, other_major) => {
                major != other_major && major.min(other_major) < MAX_MAJOR_NUMBER
            }
        }
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        self.compare_first(self.0.len().max(other.0.len()), other)
    }

    fn compare_first(&self, count: usize, other: &Self) -> Ordering {
        (0..count).map(|at| self.number(at)).cmp((0..count).map(|at| other.number(at)))
    }

    fn number(&self, position: usize) -> u64 {
        self.0.get(position).copied().unwrap_or(0)
    }
}

/// Whether a version meets a requirement. It is `None` if the requirement is not about versions,
/// as a URL or a tag is not.
pub fn allows(manager: PackageManager, requirement: &str, version: &str) -> Option<bool> {
    let version = Version::first_in(version)?;
    if matches!(requirement.trim(), "" | "*") {
        return Some(true);
    }
    let mut is_allowed = false;
    for alternative in requirement.split('|').filter(|part| !part.is_empty()) {
        let comparisons = match alternative.split_once(" - ") {
            Some((lowest, highest)) => format!(">={lowest} <={highest}"),
            None => alternative.to_owned(),
        };
        is_allowed |= meets_all(manager, &comparisons, &version)?;
    }
    Some(is_allowed)
}

fn meets_all(manager: PackageManager, mut comparisons: &str, version: &Version) -> Option<bool> {
    let mut is_allowed = true;
    while !comparisons.is_empty() {
        let comparison = COMPARISON.captures(comparisons)?;
        let has_wildcard = comparison.get(3).is_some();
        let operator = match (comparison.get(1), manager) {
            (Some(operator), _) => operator.as_str(),
            (None, PackageManager::Cargo) if !has_wildcard => "^",
            (None, PackageManager::Go) => ">=",
            (None, _) => "=",
        };
        let bound = Version::first_in(&comparison[2])?;
        // npm and Cargo read `1.2` as any `1.2.x`, and the others as `1.2.0`.
        let is_prefix =
            has_wildcard || matches!(manager, PackageManager::Npm | PackageManager::Cargo);
        let length = bound.0.len();
        let order =
            if is_prefix { version.compare_first(length, &bound) } else { version.compare(&bound) };
        let shares = |count: usize| order.is_ge() && version.compare_first(count, &bound).is_eq();
        is_allowed &= match operator {
            ">=" => order.is_ge(),
            ">" => order.is_gt(),
            "<=" => order.is_le(),
            "<" => order.is_lt(),
            "!=" => order.is_ne(),
            "^" => {
                shares(bound.0.iter().position(|&number| number > 0).map_or(length, |at| at + 1))
            }
            "~" if manager != PackageManager::Composer => shares(length.min(2)),
            "~" | "~=" => shares((length - 1).max(1)),
            _ => order.is_eq(),
        };
        comparisons = &comparisons[comparison[0].len()..];
    }
    Some(is_allowed)
}

#[cfg(test)]
mod tests {
    use super::PackageManager::{Cargo, Composer, Go, Npm, Python};
    use super::*;

    #[test]
    fn each_manager_has_its_own_reading_of_a_requirement() {
        // Each row has a version that is allowed, and one that is not.
        let examples = [
            (Npm, "^1.2.3", "1.9.0", "2.0.0"),
            (Npm, "^0.2.3", "0.2.9", "0.3.0"),
            (Npm, "~1.2", "1.2.7", "1.3.0"),
            (Npm, "1.x || >=3 <4", "3.1.0", "2.0.0"),
            (Npm, "1.0 - 1.4", "1.4.9", "1.5.0"),
            (Python, ">=1.4, !=1.5.*, <2", "1.6", "1.5.2"),
            (Python, "~=1.4", "1.9", "2.0"),
            (Python, "==1.4", "1.4.0", "1.4.1"),
            (Cargo, "1.2", "1.8.0", "1.1.0"),
            (Composer, "~1.2|^3.0", "1.9.0", "2.0.0"),
            (Go, "v1.2.0", "v1.3.0", "v1.1.9"),
        ];
        for (manager, requirement, inside, outside) in examples {
            assert_eq!(allows(manager, requirement, inside), Some(true), "{requirement}");
            assert_eq!(allows(manager, requirement, outside), Some(false), "{requirement}");
        }
        assert_eq!(allows(Npm, "github:owner/name#v1", "1.0.0"), None);
    }
}
