//! Running the checks, and merging what they find.

use rustc_hash::FxHashSet;

use super::comparison::{Comparison, UnparsedFiles, with_comparison};
use super::invented::InventedNames;
use super::links::{self, LinkComparison};
use super::problem::{Level, Problem, ProblemKind};
use super::removals::Removals;
use super::unseen::{self, UnindexedFiles};
use super::{
    cycles, dependencies, leftovers, missing_props, names, possible_calls, reminders, syntax,
    unimplemented, unimported_components,
};
use crate::change::compare::Change;
use crate::change::dismissals::Dismissals;
use crate::change::symbols::renames_of_unlisted;
use crate::error::Result;
use crate::index::Index;

#[derive(Default)]
pub struct Verification {
    /// The most serious problems come first.
    pub problems: Vec<Problem>,
    /// How many more problems are on a line with a comment that dismisses them.
    pub dismissed: usize,
}

impl Verification {
    /// How many of the problems have this level.
    pub fn count(&self, level: Level) -> usize {
        self.problems.iter().filter(|problem| problem.level == level).count()
    }
}

#[derive(Clone, Copy)]
enum Checks<'s> {
    /// The checks that parse and resolve the code. Only these can find a STOP.
    Breaks,
    All {
        session: Option<&'s str>,
    },
}

/// Runs every check. With a `session`, the affected files that it has not read are problems too.
pub fn run(index: Index, change: &Change, session: Option<&str>) -> Result<Verification> {
    if change.is_empty() {
        return Ok(Verification::default());
    }
    with_comparison(index, change, |comparison| run_checks(comparison, Checks::All { session }))
}

/// The problems that [`run`] finds, for a caller that has the comparison already.
pub fn problems_in(comparison: &Comparison) -> Result<Vec<Problem>> {
    if comparison.change.is_empty() {
        return Ok(Vec::new());
    }
    Ok(run_checks(comparison, Checks::All { session: None })?.problems)
}

/// The STOPs of a change. This is quicker than [`run`], since it searches no text.
pub fn breaks(index: Index, change: &Change) -> Result<Vec<Problem>> {
    let Verification { mut problems, .. } =
        with_comparison(index, change, |comparison| run_checks(comparison, Checks::Breaks))?;
    problems.retain(|problem| problem.level == Level::Stop);
    Ok(problems)
}

fn run_checks(comparison: &Comparison, checks: Checks) -> Result<Verification> {
    let mut dismissals = Dismissals::new(|path| comparison.text_after(path));
    let mut is_dismissed = |problem: &Problem| {
        problem.line.is_some_and(|line| dismissals.is_dismissed(&problem.path, line))
    };

    let mut problems = Vec::new();
    let mut unparsed = UnparsedFiles::default();
    for file in &comparison.change.files {
        let Some(error) = syntax::new_error(file) else { continue };
        let is_source = comparison.after.language(file.path()).is_some();
        if (is_source || error.level == Level::Stop) && !is_dismissed(&error) {
            unparsed.insert(file.path());
        }
        problems.push(error);
    }
    let unlisted_renames = renames_of_unlisted(&comparison.change.files);
    let removals = Removals::new(comparison, &unparsed, &unlisted_renames);
    let links = LinkComparison::new(comparison)?;
    problems.extend(names::find(&removals)?);
    // The members and the names that a syntax error hides would seem to be missing.
    if unparsed.is_empty() {
        problems.extend(links::find(&links, &removals)?);
        problems.extend(unimplemented::find(comparison)?);
        problems.extend(missing_props::find(comparison)?);
    }
    problems.extend(cycles::find(comparison)?);
    let invented = InventedNames::new(comparison, &unparsed);
    problems.extend(invented.on_new_lines()?);
    problems.extend(dependencies::find(comparison, &invented)?);
    if let Checks::All { session } = checks {
        problems.extend(find_doubts(comparison, &links, &unparsed, session)?);
    }

    keep_worst_of_each_line(&mut problems);
    let num_found = problems.len();
    problems.retain(|problem| !is_dismissed(problem));
    Ok(Verification { dismissed: num_found - problems.len(), problems })
}

/// Runs the checks whose problems are at worst a CHECK, and never a STOP.
fn find_doubts(
    comparison: &Comparison,
    links: &LinkComparison,
    unparsed: &UnparsedFiles,
    session: Option<&str>,
) -> Result<Vec<Problem>> {
    let Comparison { index, change, .. } = *comparison;
    let mut unindexed = UnindexedFiles::of(index.repo, change)?;
    let mut problems = leftovers::find(comparison, links, unparsed, &mut unindexed)?;
    problems.extend(unindexed.problems());
    problems.extend(unseen::uncompared(change));
    if unparsed.is_empty() {
        problems.extend(possible_calls::find(comparison)?);
        problems.extend(unimported_components::find(comparison));
    }
    problems.extend(reminders::memories(index, change, session)?);
    if let Some(session) = session {
        problems.extend(reminders::unread_files(index, change, session)?);
    }
    Ok(problems)
}

/// Sorts problems by level, and keeps only the first of each line. Memories are all kept, since
/// each says something of its own.
fn keep_worst_of_each_line(problems: &mut Vec<Problem>) {
    problems.sort_by_key(|problem| problem.level);
    let mut seen = FxHashSet::default();
    problems.retain(|problem| match problem.line {
        Some(line) if problem.kind != ProblemKind::Memory => {
            seen.insert((problem.path.clone(), line))
        }
        _ => true,
    });
}
