//! All that a reviewer wants to know about a change.
//!
//! A review never repeats a line of the change, so it cannot leak a secret.

pub mod annotations;
mod checklist;
pub mod github;
mod left_unused;
pub mod markdown;
mod report;
mod rules;
pub mod sarif;
mod scan;
mod untested;

use itertools::Itertools;

use super::compare::Change;
use super::dismissals::Dismissals;
use super::risk;
use super::surface::{self, Surface};
use super::test_selection::{self, Reach};
use super::verify::{self, Comparison, Problem, ProblemKind, with_comparison};
use crate::error::Result;
use crate::index::Index;
use crate::memory::{Ledger, about};
use crate::store::{Json, named_params, query};
use crate::text::markdown_code;
use crate::text::paths::{folder_of, folders_above, is_within};
use left_unused::UnusedItem;
pub use report::Review;
use report::{FileHealth, TiedMemory};
use rules::{Finding, Rule};

/// What it takes both ends of a change to see.
struct Compared {
    problems: Vec<Problem>,
    findings: Vec<Finding>,
    unused: Vec<UnusedItem>,
    surface: Surface,
}

pub fn run(index: Index, change: &Change) -> Result<Review> {
    let Compared { mut problems, mut findings, unused, surface } =
        with_comparison(index, change, compare)?;
    let verdict = verify::verdict(&problems);
    // Memories count for the verdict, but they have a section of their own.
    problems.retain(|problem| problem.kind != ProblemKind::Memory);
    let memories = about::tied_to(Ledger::new(index), &change.places(index)?, "")?;
    let tests = test_selection::of_change(index, change, Reach::Nearest)?;

    let summary = change.summary();
    let parameters = named_params! {":change": Json(&summary)};
    let symbols = index.store.rows(query!("../changed"), parameters)?;
    let impact = index.store.rows(query!("review/impact"), parameters)?;
    let usual_partners: Vec<String> = index.store.rows(query!("review/partners"), parameters)?;

    let risk = risk::score(index, change, &surface)?;
    findings.extend(surface.concerns.into_iter().map(Finding::from));

    let mut review = Review {
        range: change.range.label.clone(),
        risk,
        verdict,
        files: summary.files,
        findings: standing_findings(change, findings),
        surface: surface.facts,
        problems,
        unused,
        untested: untested::find(index, change)?,
        symbols,
        impact,
        health: health(index, change)?,
        commands: tests.commands(),
        test_notes: tests.notes(),
        tests: tests.all,
        memories: memories.into_iter().map(TiedMemory::from).collect(),
        checklist: Vec::new(),
        advice: advice_on_partners(&usual_partners),
    };
    review.checklist = checklist::of(&review);
    Ok(review)
}

/// The two ends of a change are resolved once for all of this, since that is costly.
fn compare(comparison: &Comparison) -> Result<Compared> {
    let problems = verify::problems_in(comparison)?;
    let mut findings = scan::findings(comparison)?;
    let left_unused = left_unused::find(comparison)?;
    findings.extend(left_unused.findings);
    let surface = surface::of_comparison(comparison)?;
    Ok(Compared { problems, findings, unused: left_unused.items, surface })
}

/// The findings that no comment dismisses, the most serious first.
fn standing_findings(change: &Change, mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut dismissals = Dismissals::new(|path| change.file(path)?.new.as_ref()?.text.clone());
    // A comment that dismisses findings is itself reported, and that finding cannot be dismissed.
    findings.retain(|finding| {
        finding.rule == Rule::Dismissal || !dismissals.is_dismissed(&finding.path, finding.line)
    });
    findings.sort_by(|a, b| (a.priority, &a.path, a.line).cmp(&(b.priority, &b.path, b.line)));
    findings
}

/// The health of the changed files, worst first.
fn health(index: Index, change: &Change) -> Result<Vec<FileHealth>> {
    let parameters = named_params! {":path": common_folder(change), ":tests": false};
    let mut files: Vec<FileHealth> = index.store.rows(query!("../health"), parameters)?;
    files.retain(|file| change.file(&file.path).is_some());
    Ok(files)
}

/// The innermost folder that holds every changed file. Queries are limited to it to save time.
fn common_folder(change: &Change) -> &str {
    let Some(first_file) = change.files.first() else { return "" };
    let holds_all =
        |folder: &&str| change.files.iter().all(|file| is_within(folder_of(file.path()), folder));
    folders_above(first_file.path()).find(holds_all).unwrap_or("")
}

fn advice_on_partners(paths: &[String]) -> Option<String> {
    if paths.is_empty() {
        return None;
    }
    let list = paths.iter().map(|path| markdown_code(path)).join(", ");
    Some(format!("Untouched, although they usually change with these files: {list}."))
}
