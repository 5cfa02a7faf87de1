//! A review as SARIF 2.1.0, the format that code scanning tools read.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;
use strum::VariantArray;
use xxhash_rust::xxh3::xxh3_64;

use super::annotations::{self, Annotation};
use super::report::Review;
use super::rules::{Priority, Rule};
use crate::change::compare::Change;
use crate::change::files::text_of;
use crate::change::verify::ProblemKind;
use crate::context::source_of;
use crate::http::percent_encode;
use crate::repo::Repo;

/// The kinds of broken place, which SARIF lists as rules too.
const PROBLEM_RULES: [(ProblemKind, &str); 7] = [
    (ProblemKind::Dangling, "A call, reference, import or name no longer leads anywhere."),
    (ProblemKind::Signature, "A call no longer fits what it calls."),
    (ProblemKind::Unimplemented, "A class lacks a member that its interface or base requires."),
    (ProblemKind::Syntax, "A file has a new syntax error."),
    (ProblemKind::Cycle, "Files now import each other."),
    (ProblemKind::Library, "Code uses something that the installed library does not have."),
    (ProblemKind::Dependency, "Code uses a dependency that the project no longer has."),
];
const PROBLEM_REMEDY: &str = "Fix it, and run `loom verify` to see what else the change breaks.";

// The structs have the names that the specification gives to these objects.

#[derive(Serialize)]
struct SarifLog {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    tool: Tool,
    column_kind: &'static str,
    results: Vec<SarifResult>,
}

#[derive(Serialize)]
struct Tool {
    driver: ToolComponent,
}

#[derive(Serialize)]
struct ToolComponent {
    name: &'static str,
    version: &'static str,
    rules: Vec<ReportingDescriptor>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ReportingDescriptor {
    id: &'static str,
    short_description: Message,
    full_description: Message,
    help: Message,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SarifResult {
    rule_id: &'static str,
    level: &'static str,
    message: Message,
    locations: [Location; 1],
    partial_fingerprints: PartialFingerprints,
}

/// GitHub recognises an alert in a later run by this, and reads no other fingerprint.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PartialFingerprints {
    primary_location_line_hash: String,
}

#[derive(Serialize)]
struct Message {
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: ArtifactLocation,
    region: Region,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ArtifactLocation {
    uri: String,
    uri_base_id: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: u32,
    start_column: usize,
    end_line: u32,
    end_column: usize,
}

pub fn render(repo: &Repo, change: &Change, review: &Review) -> String {
    let driver = ToolComponent { name: "loom", version: env!("CARGO_PKG_VERSION"), rules: rules() };
    let results = results(repo, change, review);
    let log = SarifLog {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [Run { tool: Tool { driver }, column_kind: "unicodeCodePoints", results }],
    };
    serde_json::to_string_pretty(&log).expect("the log has only strings and numbers") + "\n"
}

fn rules() -> Vec<ReportingDescriptor> {
    let describe = |id: &'static str, description: &str, remedy: &str| ReportingDescriptor {
        id,
        short_description: Message { text: description.to_owned() },
        full_description: Message { text: format!("{description} {remedy}") },
        help: Message {
            text: format!("{remedy} If the line is right, put `loom: ignore` in a comment on it."),
        },
    };
    let mut rules = Vec::new();
    for &rule in Rule::VARIANTS {
        rules.push(describe(rule.into(), rule.description(), rule.remedy()));
    }
    for (kind, description) in PROBLEM_RULES {
        rules.push(describe(kind.into(), description, PROBLEM_REMEDY));
    }
    rules
}

fn results(repo: &Repo, change: &Change, review: &Review) -> Vec<SarifResult> {
    let mut lines_by_path = FxHashMap::default();
    let mut occurrences: FxHashMap<u64, usize> = FxHashMap::default();
    let mut results = Vec::new();
    for annotation in annotations::of(review) {
        let Annotation { rule, path, line, .. } = annotation;
        let lines = lines_by_path.entry(path).or_insert_with(|| redacted_lines(repo, change, path));
        let text = lines.get((line as usize).saturating_sub(1)).map_or("", String::as_str);
        // The hash leaves out the line's number, so that an alert outlasts edits above it.
        let hash = xxh3_64(format!("{rule} {path} {}", text.trim()).as_bytes());
        let occurrence = occurrences.entry(hash).or_default();
        *occurrence += 1;
        results.push(result(&annotation, text, format!("{hash:x}:{occurrence}")));
    }
    results
}

/// A file's lines without their credentials, which a short hash would help to guess.
fn redacted_lines(repo: &Repo, change: &Change, path: &str) -> Vec<String> {
    let text = match change.file(path) {
        Some(file) => text_of(file.new.as_ref()).to_owned(),
        None => source_of(repo, path).unwrap_or_default(),
    };
    text.lines().map(str::to_owned).collect()
}

fn result(annotation: &Annotation, line_text: &str, fingerprint: String) -> SarifResult {
    let uri = annotation.path.split('/').map(percent_encode).join("/");
    let physical_location = PhysicalLocation {
        artifact_location: ArtifactLocation { uri, uri_base_id: "%SRCROOT%" },
        region: Region {
            start_line: annotation.line,
            start_column: 1,
            end_line: annotation.line,
            end_column: line_text.chars().count() + 1,
        },
    };
    SarifResult {
        rule_id: annotation.rule,
        level: match annotation.priority {
            Priority::P1 => "error",
            Priority::P2 => "warning",
            Priority::P3 => "note",
        },
        message: Message { text: escape(annotation.message) },
        locations: [Location { physical_location }],
        partial_fingerprints: PartialFingerprints { primary_location_line_hash: fingerprint },
    }
}

/// In a SARIF message, braces mark placeholders and square brackets mark links.
fn escape(message: &str) -> String {
    message.replace('{', "{{").replace('}', "}}").replace('[', r"\[").replace(']', r"\]")
}
