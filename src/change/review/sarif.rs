//! A review as SARIF 2.1.0, the format that code scanning tools read.

use itertools::Itertools;
use serde::Serialize;
use strum::VariantArray;

use super::annotations::{self, Annotation};
use super::report::Review;
use super::rules::{Priority, Rule};
use crate::change::verify::ProblemKind;
use crate::http::percent_encode;

/// The kinds of broken place, which SARIF lists as rules too.
const PROBLEM_RULES: [(ProblemKind, &str); 5] = [
    (ProblemKind::Dangling, "A call, reference, import or name no longer leads anywhere."),
    (ProblemKind::Signature, "A call no longer fits what it calls."),
    (ProblemKind::Unimplemented, "A class lacks a member that its interface or base requires."),
    (ProblemKind::Syntax, "A file has a new syntax error."),
    (ProblemKind::Cycle, "Files now import each other."),
];

// The structs have the names that the specification gives to these objects.

#[derive(Serialize)]
struct SarifLog {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run; 1],
}

#[derive(Serialize)]
struct Run {
    tool: Tool,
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
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SarifResult {
    rule_id: &'static str,
    level: &'static str,
    message: Message,
    locations: [Location; 1],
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
}

pub fn render(review: &Review) -> String {
    let driver = ToolComponent { name: "loom", version: env!("CARGO_PKG_VERSION"), rules: rules() };
    let results = annotations::of(review).iter().map(result).collect();
    let log = SarifLog {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [Run { tool: Tool { driver }, results }],
    };
    serde_json::to_string_pretty(&log).expect("the log has only strings and numbers") + "\n"
}

fn rules() -> Vec<ReportingDescriptor> {
    let describe = |id: &'static str, text: &str| ReportingDescriptor {
        id,
        short_description: Message { text: text.to_owned() },
    };
    let mut rules = Vec::new();
    for &rule in Rule::VARIANTS {
        rules.push(describe(rule.into(), rule.message()));
    }
    for (kind, description) in PROBLEM_RULES {
        rules.push(describe(kind.into(), description));
    }
    rules
}

fn result(annotation: &Annotation) -> SarifResult {
    let uri = annotation.path.split('/').map(percent_encode).join("/");
    let physical_location = PhysicalLocation {
        artifact_location: ArtifactLocation { uri, uri_base_id: "%SRCROOT%" },
        region: Region { start_line: annotation.line },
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
    }
}

/// In a SARIF message, braces mark placeholders and square brackets mark links.
fn escape(message: &str) -> String {
    message.replace('{', "{{").replace('}', "}}").replace('[', r"\[").replace(']', r"\]")
}
