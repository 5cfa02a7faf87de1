//! Runs every `fixtures/resolve/<language>/*.txt`. `docs/languages.md` describes the carets.
//! `FIXTURE=text` runs only those whose path holds the text.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Deserialize;

use crate::support::project::{Project, assert_has, listing, sections, source_path};

/// Every true claim, except those about types: the path, line and name of its place, and its text.
const TRUE_CLAIMS: &str = "
    SELECT path, line, name,
           iif(resolution = 'resolved', 'calls ' || callee_path || ' ' || callee, resolution)
    FROM calls
    UNION
    SELECT path, line, name, 'at ' || callee_line FROM calls WHERE resolution = 'resolved'
    UNION
    SELECT r.path, r.line, r.name, 'refers ' || s.path || ' ' || s.qualified_name
    FROM refs AS r JOIN symbols AS s ON s.id = r.target_id
    UNION
    SELECT c.path, c.line, '',
           iif(certainty = 'certain', 'runs ', 'may ') || s.path || ' ' || s.qualified_name
    FROM callers AS c JOIN symbols AS s ON s.id = c.symbol_id
    UNION
    SELECT path, line, '', 'imports ' || coalesce(target_path, 'nothing') FROM imports
    UNION
    SELECT path, line, name, 'defines ' || kind || ' ' || qualified_name FROM symbols
    UNION
    SELECT child.path, child.line, child.name,
           i.kind || ' ' || parent.path || ' ' || parent.qualified_name
    FROM inheritance AS i
    JOIN symbols AS child ON child.id = i.child_id
    JOIN symbols AS parent ON parent.id = i.parent_id";

const COMMENT_MARKERS: [&str; 5] = ["#", "//", "--", ";", "%"];
/// Claims with these verbs are about a whole line, wherever the caret points.
const LINE_VERBS: [&str; 3] = ["runs", "may", "imports"];
/// Every call has a claim with one of these verbs.
const CALL_VERBS: [&str; 3] = ["calls", "unknown", "external"];

/// What a caret points at.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CaretTarget {
    path: String,
    line: usize,
    /// Empty for the whole line.
    name: String,
}

struct Claim {
    target: CaretTarget,
    text: String,
}

#[test]
fn every_caret_holds_however_the_files_arrive() {
    let wanted = std::env::var("FIXTURE").unwrap_or_default();
    let languages = listing(source_path("fixtures/resolve"));
    let mut fixtures: Vec<_> = languages.into_iter().flat_map(listing).collect();
    fixtures.retain(|path| path.to_string_lossy().contains(&wanted));
    assert!(!fixtures.is_empty());
    let failures: Vec<String> = fixtures
        .par_iter()
        .flat_map_iter(|path| {
            let files = sections(&std::fs::read_to_string(path).unwrap());
            let project = Project::with(&files);
            let mut failures = false_claims(&project, &files);
            failures.extend(differences_when_built_file_by_file(&project, &files));
            failures.into_iter().map(move |failure| format!("{}: {failure}", path.display()))
        })
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn a_wrong_type_caret_fails() {
    let failures_for = |claim: &str| {
        let source =
            format!("class Cart: ...\ndef f(cart: Cart):\n  print(cart)\n#       ^ {claim}\n");
        let files = [("app.py".to_owned(), source)];
        false_claims(&Project::with(&files), &files).join("\n")
    };
    assert_eq!(failures_for("type Cart"), "");
    assert_has(&failures_for("type Till"), r#"expected `type Till`, found {"type Cart"}"#);
    assert_has(&failures_for("type unknown"), "expected `type unknown`");
}

/// A message for each caret in `files` that does not hold.
fn false_claims(project: &Project, files: &[(String, String)]) -> Vec<String> {
    let claims: Vec<Claim> = files.iter().flat_map(|(path, text)| claims_in(path, text)).collect();
    if claims.is_empty() {
        return vec!["it has no caret".to_owned()];
    }
    let true_claims = true_claims_by_target(project);
    let mut failures = Vec::new();
    for Claim { target, text } in claims {
        let actual = if verb_of(&text) == "type" {
            true_type_claims(project, &target)
        } else {
            true_claims.get(&target).cloned().unwrap_or_default()
        };
        let holds = if text == "no call" {
            !actual.iter().any(|claim| CALL_VERBS.contains(&verb_of(claim)))
        } else if text == "no reference" {
            !actual.iter().any(|claim| verb_of(claim) == "refers")
        } else {
            actual.contains(&text)
        };
        if !holds {
            let CaretTarget { path, line, name } = target;
            failures.push(format!("{path}:{line} `{name}`: expected `{text}`, found {actual:?}"));
        }
    }
    failures
}

fn true_claims_by_target(project: &Project) -> BTreeMap<CaretTarget, BTreeSet<String>> {
    let mut claims: BTreeMap<CaretTarget, BTreeSet<String>> = BTreeMap::new();
    for row in project.sql(TRUE_CLAIMS) {
        let columns: Vec<&str> = row.splitn(4, '|').collect();
        let [path, line, name, claim] = columns[..] else { panic!("{row} lacks a column") };
        let target =
            CaretTarget { path: path.into(), line: line.parse().unwrap(), name: name.into() };
        claims.entry(target).or_default().insert(claim.into());
    }
    claims
}

/// The parts of the answer of `loom debug why` that give types.
#[derive(Deserialize)]
struct ExplainedLine {
    sites: Vec<ExplainedSite>,
}

#[derive(Deserialize)]
struct ExplainedSite {
    name: String,
    returns: Option<String>,
    steps: Vec<ExplainedStep>,
    arguments: Vec<ExplainedStep>,
}

#[derive(Deserialize)]
struct ExplainedStep {
    name: Option<String>,
    #[serde(rename = "type")]
    type_text: String,
}

/// The type of what a called name returns, or else the type of the name itself.
/// The index stores no types, so they come from `loom debug why`.
fn true_type_claims(project: &Project, target: &CaretTarget) -> BTreeSet<String> {
    let answer = project.json(&["debug", "why", &format!("{}:{}", target.path, target.line)]);
    let ExplainedLine { sites } = serde_json::from_value(answer).unwrap();
    let named_sites = sites.iter().filter(|site| site.name == target.name);
    let mut types: Vec<&String> = named_sites.filter_map(|site| site.returns.as_ref()).collect();
    if types.is_empty() {
        let steps = sites.iter().flat_map(|site| site.steps.iter().chain(&site.arguments));
        let named_steps = steps.filter(|step| step.name.as_ref() == Some(&target.name));
        types = named_steps.map(|step| &step.type_text).collect();
    }
    types.into_iter().map(|ty| format!("type {ty}")).collect()
}

/// Files that arrive one by one must end in the index that a full build gives.
fn differences_when_built_file_by_file(full: &Project, files: &[(String, String)]) -> Vec<String> {
    let grown = Project::empty();
    for (path, text) in files.iter().rev() {
        grown.write(path, text);
        grown.text(&["index"]);
    }
    let grown_rows = BTreeSet::from_iter(grown.dump());
    let full_rows = BTreeSet::from_iter(full.dump());
    let differences = grown_rows.symmetric_difference(&full_rows);
    differences.map(|row| format!("differs when built file by file: {row}")).collect()
}

fn verb_of(claim: &str) -> &str {
    claim.split_once(' ').map_or(claim, |(verb, _)| verb)
}

/// A caret stands in a comment of its own, under the name that it speaks of.
fn claims_in(path: &str, text: &str) -> Vec<Claim> {
    let mut claims = Vec::new();
    let mut code = "";
    let mut code_line = 0;
    for (number, line) in (1..).zip(text.lines()) {
        let caret =
            line.split_once("^ ").filter(|(lead, _)| COMMENT_MARKERS.contains(&lead.trim()));
        let Some((lead, claim_list)) = caret else {
            code = line;
            code_line = number;
            continue;
        };
        for claim in claim_list.split("; ") {
            let name = if LINE_VERBS.contains(&verb_of(claim)) {
                String::new()
            } else {
                word_at(code, lead.chars().count())
            };
            let target = CaretTarget { path: path.to_owned(), line: code_line, name };
            claims.push(Claim { target, text: claim.trim().to_owned() });
        }
    }
    claims
}

/// The name around `column`, which counts characters from 0.
fn word_at(line: &str, column: usize) -> String {
    // The names in markup may have hyphens.
    let signs = if line.trim_start().starts_with('<') { "_$#-" } else { "_$#" };
    let is_in_name = |character: &&char| character.is_alphanumeric() || signs.contains(**character);
    let characters: Vec<char> = line.chars().collect();
    let before = &characters[..column.min(characters.len())];
    let start = before.len() - before.iter().rev().take_while(is_in_name).count();
    characters[start..].iter().take_while(is_in_name).collect()
}
