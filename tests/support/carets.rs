//! Checks the caret comments in fixtures. `docs/languages.md` describes their claims.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Deserialize;

use crate::support::project::{Project, sections};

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

/// The same for what the rules of frameworks find. Each of these is about a whole line.
const TRUE_LINK_CLAIMS: &str = "
    WITH place AS (
        SELECT symbol.id, path || ' ' || qualified_name AS text
        FROM symbol JOIN file ON file.id = file_id
    )
    SELECT path, line, '',
           'route ' || method || ' ' || route
           || coalesce(' -> ' || (SELECT text FROM place WHERE id = handler_id), '')
    FROM routes
    UNION
    SELECT path, line, '', 'guards ' || method || ' ' || route || ': ' || coalesce(guards, 'none')
    FROM routes
    UNION
    SELECT path, line, '', 'declares ' || kind || ' ' || name FROM names WHERE kind != 'route'
    UNION
    SELECT path, line, '', 'declares ' || kind || ' ' || name || ' -> ' || text
    FROM names JOIN place ON place.id = handler_id WHERE kind != 'route'
    UNION
    SELECT path, line, '', 'means ' || kind || ' ' || name || ' -> ' || text
    FROM names JOIN place ON place.id = symbol_id WHERE symbol_id != names.id
    UNION
    SELECT path, use.line, '',
           CASE link.is_possible WHEN 0 THEN 'uses ' WHEN 1 THEN 'may use ' ELSE 'dangles ' END
           || use.kind || ' ' || coalesce(name.key, use.key)
    FROM app_use AS use
    JOIN file ON file.id = use.file_id
    LEFT JOIN app_link AS link ON link.file_id = use.file_id AND link.use_seq = use.seq
    LEFT JOIN app_name AS name ON name.id = link.name_id
    UNION
    SELECT path, edge.line, '',
           iif(edge_kind.name = 'entry', 'entry ' || source.qualified_name,
               iif(is_possible, 'may link ', 'links ') || text)
    FROM edge
    JOIN edge_kind ON edge_kind.id = edge.kind
    JOIN file ON file.id = edge.file_id
    LEFT JOIN symbol AS source ON source.id = edge.source_id
    LEFT JOIN place ON place.id = edge.target_id
    WHERE edge_kind.name IN ('linked_reference', 'linked_call', 'entry')";

const COMMENT_MARKERS: [&str; 10] = ["#", "//", "--", ";", "%", "<%#", "{#", "<!--", "{{/*", "{/*"];
const COMMENT_ENDS: [&str; 5] = ["%>", "#}", "-->", "*/}}", "*/}"];
/// What a rule has found on a line gives a claim that starts with one of these.
const LINK_VERBS: [&str; 10] = [
    "route ",
    "guards ",
    "declares ",
    "means ",
    "uses ",
    "may use ",
    "dangles ",
    "links ",
    "may link ",
    "entry ",
];
/// Claims with these verbs are about a whole line, wherever the caret points.
const LINE_VERBS: [&str; 4] = ["runs", "may", "imports", "nothing"];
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

/// Checks the carets of each fixture, and that building it file by file gives the same index.
/// `FIXTURE=text` leaves out those whose path lacks the text.
pub fn check_fixtures(mut fixtures: Vec<PathBuf>) {
    let wanted = std::env::var("FIXTURE").unwrap_or_default();
    assert!(!fixtures.is_empty());
    fixtures.retain(|path| path.to_string_lossy().contains(&wanted));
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

/// A message for each caret in `files` that does not hold.
pub fn false_claims(project: &Project, files: &[(String, String)]) -> Vec<String> {
    let claims: Vec<Claim> = files.iter().flat_map(|(path, text)| claims_in(path, text)).collect();
    if claims.is_empty() {
        return vec!["it has no caret".to_owned()];
    }
    let true_claims = true_claims_by_target(project);
    let mut failures = unclaimed_routes(&claims, &true_claims);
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
        } else if text == "nothing" {
            !actual.iter().any(|claim| is_link_claim(claim))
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

/// A fixture that claims any route must claim them all, so that no decoy can become one unseen.
fn unclaimed_routes(
    claims: &[Claim],
    true_claims: &BTreeMap<CaretTarget, BTreeSet<String>>,
) -> Vec<String> {
    let mut failures = Vec::new();
    if claims.iter().all(|claim| verb_of(&claim.text) != "route") {
        return failures;
    }
    for (target, texts) in true_claims {
        for text in texts.iter().filter(|text| verb_of(text) == "route") {
            if !claims.iter().any(|claim| claim.target == *target && claim.text == *text) {
                failures.push(format!("{}:{}: no caret claims `{text}`", target.path, target.line));
            }
        }
    }
    failures
}

fn is_link_claim(claim: &str) -> bool {
    LINK_VERBS.iter().any(|verb| claim.starts_with(verb))
}

fn true_claims_by_target(project: &Project) -> BTreeMap<CaretTarget, BTreeSet<String>> {
    let mut claims: BTreeMap<CaretTarget, BTreeSet<String>> = BTreeMap::new();
    for row in project.sql(TRUE_CLAIMS).into_iter().chain(project.sql(TRUE_LINK_CLAIMS)) {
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
        let without_end = COMMENT_ENDS.iter().find_map(|end| claim_list.strip_suffix(end));
        for claim in without_end.unwrap_or(claim_list).trim().split("; ") {
            let name = if LINE_VERBS.contains(&verb_of(claim)) || is_link_claim(claim) {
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
