//! All that a reviewer wants to know about a change.
//!
//! A review never repeats a line of the change, so it cannot leak a secret.

pub mod annotations;
mod checklist;
pub mod github;
pub mod markdown;
mod report;
mod rules;
pub mod sarif;
mod scan;
mod untested;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::compare::Change;
use super::dismissals::Dismissals;
use super::risk;
use super::surface::{self, Concern};
use super::symbols::SymbolChangeKind;
use super::test_selection::{self, Reach};
use super::unused::{self, Definition, Scope};
use super::verify::{self, ProblemKind};
use crate::error::Result;
use crate::index::{Certainty, Index};
use crate::memory::{Ledger, about};
use crate::store::{Json, named_params, query};
use crate::text::markdown_code;
use crate::text::paths::{folder_of, folders_above, is_within};
pub use report::Review;
use report::{FileHealth, TiedMemory};
use rules::{Finding, Rule};

pub fn run(index: Index, change: &Change) -> Result<Review> {
    let mut problems = verify::run(index, change, None)?.problems;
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

    let surface = surface::of(index, change)?;

    let mut review = Review {
        range: change.range.label.clone(),
        risk: risk::score(index, change, &surface)?,
        verdict,
        files: summary.files,
        findings: findings(index, change, surface.concerns)?,
        surface: surface.facts,
        problems,
        untested: untested::find(index, change)?,
        symbols,
        impact,
        health: health(index, change)?,
        commands: tests.commands(),
        tests: tests.all,
        memories: memories.into_iter().map(TiedMemory::from).collect(),
        checklist: Vec::new(),
        advice: advice_on_partners(&usual_partners),
    };
    review.checklist = checklist::of(&review);
    Ok(review)
}

/// What the rules find in the change, the most serious first.
fn findings(index: Index, change: &Change, concerns: Vec<Concern>) -> Result<Vec<Finding>> {
    let mut findings = scan::findings(index, change)?;
    findings.extend(concerns.into_iter().map(Finding::from));
    findings.extend(unused_new_definitions(index, change)?);

    let mut dismissals = Dismissals::new(|path| change.file(path)?.new.as_ref()?.text.clone());
    // A comment that dismisses findings is itself reported, and that finding cannot be dismissed.
    findings.retain(|finding| {
        finding.rule == Rule::Dismissal || !dismissals.is_dismissed(&finding.path, finding.line)
    });
    findings.sort_by(|a, b| (a.priority, &a.path, a.line).cmp(&(b.priority, &b.path, b.line)));
    Ok(findings)
}

fn unused_new_definitions(index: Index, change: &Change) -> Result<Vec<Finding>> {
    // The lines come from the change, since the index may hold a later version of each file.
    let mut lines_of_new_symbols = FxHashMap::default();
    for symbol in &change.symbols {
        if symbol.change == SymbolChangeKind::Added {
            lines_of_new_symbols.insert((symbol.path.as_str(), symbol.name.as_str()), symbol.line);
        }
    }
    if lines_of_new_symbols.is_empty() {
        return Ok(Vec::new());
    }
    let line_if_new = |definition: &Definition| {
        let key = (definition.path.as_str(), definition.qualified_name.as_str());
        lines_of_new_symbols.get(&key).copied()
    };

    let scope = Scope { path: Some(common_folder(change)), includes_exported: false };
    let mut findings = Vec::new();
    for symbol in unused::find_among(index, &scope, |symbol| line_if_new(symbol).is_some())? {
        if symbol.certainty == Certainty::Certain
            && let Some(line) = line_if_new(&symbol.definition)
        {
            findings.push(Rule::Unused.at(&symbol.definition.path, line));
        }
    }
    Ok(findings)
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
