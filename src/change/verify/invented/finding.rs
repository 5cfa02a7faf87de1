//! Which of the names that a library lacks are a change's fault.

use itertools::Itertools;

use super::additions::may_be_added;
use super::versions::is_intended_version;
use crate::change::dependencies::{ImportNames, Installations, Upgrade};
use crate::change::verify::comparison::{Comparison, UnparsedFiles};
use crate::change::verify::guards::{is_python_use_guarded, is_typescript_use_guarded};
use crate::change::verify::problem::{Fault, Level, Problem, ProblemKind};
use crate::error::Result;
use crate::index::with_deep_stack;
use crate::lang::dependencies::{PackageManager, allows};
use crate::resolve::{AbsentKind, AbsentName};

pub struct InventedNames<'c> {
    comparison: &'c Comparison<'c>,
    unparsed: &'c UnparsedFiles<'c>,
    installations: Installations<'c>,
}

impl<'c> InventedNames<'c> {
    pub fn new(comparison: &'c Comparison<'c>, unparsed: &'c UnparsedFiles<'c>) -> Self {
        Self { comparison, unparsed, installations: Installations::new(comparison.after) }
    }

    /// The problems on the lines that the change wrote.
    pub fn on_new_lines(&self) -> Result<Vec<Problem>> {
        let Comparison { change, before, .. } = *self.comparison;
        let mut problems = Vec::new();
        for file in change.files.iter().filter(|file| file.hunks.added().next().is_some()) {
            let mut absent = self.absent_in(file.path())?;
            absent.retain(|name| file.hunks.is_added(name.line));
            if !absent.is_empty()
                && let Some(old_path) = file.old_path()
            {
                let earlier = with_deep_stack(|| before.absent_names(old_path))?;
                let is_same = |old: &AbsentName, new: &AbsentName| {
                    old.name == new.name && old.owner == new.owner
                };
                absent.retain(|new| !earlier.iter().any(|old| is_same(old, new)));
            }
            problems.extend(self.confirmed(file.path(), absent));
        }
        Ok(problems)
    }

    /// The problems with an upgraded dependency on any line of the files that use it.
    pub fn after_upgrade(
        &self,
        upgrade: &Upgrade,
        names: &ImportNames,
        paths: &[&str],
    ) -> Result<Vec<Problem>> {
        let dependency = upgrade.dependency;
        let installed = self.installations.of_dependency(dependency);
        let Some(version) = installed.and_then(|package| package.version) else {
            return Ok(Vec::new());
        };
        // If the old version may be the installed one, what it lacks is not the change's doing.
        let old_requirement = upgrade.old.trim_start_matches(['^', '~', '>', '=']);
        if allows(dependency.manager, old_requirement, &version) != Some(false) {
            return Ok(Vec::new());
        }
        let mut problems = Vec::new();
        for path in paths {
            let mut absent = self.absent_in(path)?;
            absent.retain(|name| names.modules().contains(&name.package.name.as_str()));
            problems.extend(self.confirmed(path, absent));
        }
        Ok(problems)
    }

    fn absent_in(&self, path: &str) -> Result<Vec<AbsentName>> {
        let after = self.comparison.after;
        let is_checked =
            after.language(path).is_some_and(|language| language.dialect.closedness.is_some());
        if !is_checked || self.unparsed.contains(path) {
            return Ok(Vec::new());
        }
        let mut absent = with_deep_stack(|| after.absent_names(path))?;
        for argument in absent.iter_mut().filter(|name| name.kind == AbsentKind::NamedArgument) {
            let text = self.comparison.text_after(path);
            let line = text.and_then(|text| line_of_argument(&text, argument));
            argument.line = line.unwrap_or(argument.line);
        }
        Ok(absent)
    }

    fn confirmed(&self, path: &str, absent: Vec<AbsentName>) -> Vec<Problem> {
        let mut problems = Vec::new();
        if absent.is_empty() {
            return problems;
        }
        let language = self.comparison.after.language(path);
        let manager =
            language.and_then(|language| PackageManager::of_dialect(language.dialect.name));
        let (Some(manager), Some(text)) = (manager, self.comparison.text_after(path)) else {
            return problems;
        };
        let is_guarded = match manager {
            PackageManager::Python => is_python_use_guarded,
            _ => is_typescript_use_guarded,
        };
        for name in absent.iter().unique_by(|name| (name.line, &name.name)) {
            if !is_guarded(&text, name.line)
                && is_intended_version(self.comparison, &self.installations, manager, path, name)
                && !may_be_added(self.comparison, &self.installations, manager, path, name)
            {
                problems.push(fault_of(name).at(ProblemKind::Library, path, name.line));
            }
        }
        problems
    }
}

/// The first line from the call's on that passes the argument.
fn line_of_argument(text: &str, argument: &AbsentName) -> Option<u32> {
    let passes_it = |code: &str| {
        let mut before_signs = code.match_indices('=').map(|(at, _)| code[..at].trim_end());
        before_signs.any(|before| {
            before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next() == Some(&argument.name)
        })
    };
    let mut from_call = (1..).zip(text.lines()).skip_while(|&(number, _)| number < argument.line);
    from_call.find(|(_, code)| passes_it(code)).map(|(number, _)| number)
}

fn fault_of(absent: &AbsentName) -> Fault {
    let AbsentName { name, owner, package, .. } = absent;
    let lack = match absent.kind {
        AbsentKind::Export => "has no",
        AbsentKind::Member => "has no member",
        AbsentKind::NamedArgument => "takes no argument",
    };
    // The version is then that of the declarations, and not of the code.
    let has_separate_types =
        absent.sources.get(&package.name).is_some_and(|file| file.contains("/@types/"));
    let scope = if has_separate_types { "@types/" } else { "" };
    let mut message = format!("{owner} {lack} {name} in the installed {scope}{}", package.name);
    if let Some(version) = &package.version {
        message += &format!(" {version}");
    }
    if let Some(close_name) = &absent.close_name {
        message += &format!("; did you mean {close_name}?");
    }
    Fault::new(Level::Stop, format!("{owner}.{name}"), message)
}
