//! Calls, references and imports that no longer lead where they did.

mod kept_lines;
mod new_lines;

use rustc_hash::FxHashMap;

use super::comparison::AffectedFile;
use super::problem::{Problem, ProblemKind};
use super::removals::Removals;
use super::signatures;
use crate::error::Result;
use crate::resolve::Mention;

pub fn find(removals: &Removals) -> Result<Vec<Problem>> {
    let Removals { comparison, unparsed, .. } = removals;
    let mut problems = Vec::new();
    for file in comparison.files.iter().filter(|file| !unparsed.contains(file.path)) {
        problems.extend(check_file(removals, file)?);
    }
    Ok(problems)
}

fn check_file(removals: &Removals, file: &AffectedFile) -> Result<Vec<Problem>> {
    // A line may mention a name twice, as in `f(f(x))`. Each list is stored backwards, so that
    // `pop` gives the first old mention to the first new one.
    let mut old_mentions: FxHashMap<_, Vec<&Mention>> = FxHashMap::default();
    for old in file.before.iter().rev() {
        old_mentions.entry((old.line, old.kind, old.name)).or_default().push(old);
    }
    let changed_file = removals.comparison.change.file(file.path);
    let mut problems = Vec::new();
    for new in &file.after {
        let old_line = match changed_file {
            Some(changed_file) => changed_file.hunks.old_line(new.line),
            None => Some(new.line),
        };
        let old =
            old_line.and_then(|line| old_mentions.get_mut(&(line, new.kind, new.name))?.pop());
        problems.extend(check_mention(removals, file, old, new)?);
    }
    problems.sort_by_key(|problem| problem.line);
    Ok(problems)
}

/// `old` is the same mention before the change, if its line is unchanged.
fn check_mention(
    removals: &Removals,
    file: &AffectedFile,
    old: Option<&Mention>,
    new: &Mention,
) -> Result<Option<Problem>> {
    if let Some(call) = signatures::check_call(removals.comparison, file, old, new)? {
        if removals.unparsed.contains(call.callee_path.as_str()) {
            return Ok(None);
        }
        return Ok(Some(call.fault.at(ProblemKind::Signature, file.path, new.line)));
    }
    let fault = match old {
        Some(old) => kept_lines::check(removals, file, old, new)?,
        None => new_lines::check(removals, file, new)?,
    };
    Ok(fault.map(|fault| fault.at(ProblemKind::Dangling, file.path, new.line)))
}
