//! Reading a report of findings: JSON or Markdown as workmem takes them, or a run that it stored.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::context::compress::without_colour;
use crate::error::{Error, Kind, Result};
use crate::memory::record::{Finding, Run, derived_id, time};
use crate::text::{clip, squeezed};

/// The least first.
pub const SEVERITIES: [&str; 4] = ["low", "medium", "important", "critical"];
const MOST_FINDINGS: usize = 2000;
const LONGEST_TITLE: usize = 500;
const LONGEST_TEXT: usize = 5000;
const LISTS: [&str; 6] = ["findings", "issues", "comments", "observations", "problems", "warnings"];
const HEADINGS: [&str; 5] = ["findings", "issues", "problems", "warnings", "concerns"];

fn refused(message: impl Into<String>) -> Error {
    Error::new(Kind::Invalid, message).with_hint(
        r###"give JSON such as {"findings": [{"file": "a.py", "line": 3, "title": "…"}]}, or Markdown with a list under "## Findings""###,
    )
}

/// A run with an id and a time only if it was stored before.
pub fn read(name: &str, text: &str) -> Result<Run> {
    let plain = without_colour(text);
    // A model often puts its JSON in a fence.
    let fenced = plain.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    let text = fenced.map_or(&*plain, |(_, inside)| inside);
    let is_json = name.to_lowercase().ends_with(".json") || text.trim_start().starts_with(['{', '[']);
    let run = match is_json {
        true => from_json(
            &serde_json::from_str(text)
                .map_err(|cause| refused(format!("the report is no JSON: {cause}")))?,
        )?,
        false if text.trim().is_empty() => return Err(refused("the report is empty")),
        false => from_markdown(text)?,
    };
    if run.findings.len() > MOST_FINDINGS {
        return Err(Error::new(Kind::Limit, format!("a report may have {MOST_FINDINGS} findings"))
            .with_hint("split it"));
    }
    Ok(run)
}

fn field<'v>(object: &'v Value, name: &str) -> Option<&'v Value> {
    object.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

/// The first of some fields that says anything.
fn first(object: &Value, names: &[&str]) -> Option<String> {
    let said = |value: &Value| match value {
        Value::String(text) => Some(clip(text.trim(), LONGEST_TEXT)).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    names.iter().find_map(|name| said(field(object, name)?))
}

fn severity(word: &str) -> Option<&'static str> {
    Some(match word.to_lowercase().as_str() {
        "critical" | "p0" => "critical",
        "important" | "high" | "error" | "blocker" | "p1" => "important",
        "medium" | "warn" | "warning" | "normal" | "p2" => "medium",
        "low" | "nit" | "minor" | "info" | "p3" => "low",
        _ => return None,
    })
}

fn from_json(report: &Value) -> Result<Run> {
    let list = report.as_array().or_else(|| LISTS.iter().find_map(|name| field(report, name)?.as_array()));
    let summary = first(report, &["summary", "overview", "message", "verdict"]);
    if list.is_none() && summary.is_none() {
        return Err(refused("the report has neither `findings` nor a `summary`"));
    }
    let stored =
        first(report, &["id"]).zip(first(report, &["createdAt"])).filter(|(id, _)| id.starts_with("run_"));
    let (id, at) = stored
        .map(|(id, at)| {
            Ok::<_, Error>((if id.contains(':') { derived_id("run", &[&id]) } else { id }, time(&at)?))
        })
        .transpose()?
        .unwrap_or_default();
    Ok(Run {
        branch: first(report, &["branch"]).filter(|_| !id.is_empty()).unwrap_or_default(),
        commit: first(report, &["commit"]).filter(|commit| !id.is_empty() && commit != "UNBORN"),
        id,
        at,
        r#type: first(report, &["kind", "type"]).unwrap_or_else(|| "review".into()),
        source: first(report, &["source", "agent"]).unwrap_or_else(|| "generic".into()),
        task: first(report, &["task", "title"]),
        summary: summary.unwrap_or_default(),
        findings: list.into_iter().flatten().map(finding).collect::<Result<_>>()?,
    })
}

fn finding(item: &Value) -> Result<Finding> {
    match item {
        Value::String(line) => return Ok(from_item(line)),
        Value::Object(_) => {}
        _ => return Err(refused("each finding must be an object or a text")),
    }
    let (located, location_line) =
        first(item, &["location"]).and_then(|location| Some(locate(&location)?.1)).unwrap_or_default();
    let line = first(item, &["line", "startLine", "lineNumber"])
        .and_then(|line| line.split(['-', '.']).next()?.parse().ok());
    let said = |names: &[&str]| first(item, names).unwrap_or_default();
    let title =
        first(item, &["title", "name", "summary", "message"]).unwrap_or_else(|| "Untitled finding".into());
    Ok(Finding {
        path: first(item, &["file", "path"]).unwrap_or(located).replace('\\', "/"),
        line: line.unwrap_or(location_line).max(1),
        severity: first(item, &["severity", "level", "priority"])
            .map_or("medium", |word| severity(&word).unwrap_or("low"))
            .into(),
        title: clip(&squeezed(&title), LONGEST_TITLE),
        confidence: match said(&["confidence", "certainty"]).to_lowercase().as_str() {
            "high" | "4" | "5" => "high",
            "medium" | "2" | "3" | "" => "medium",
            _ => "low",
        }
        .into(),
        evidence: said(&["evidence", "explanation", "message"]),
        impact: said(&["impact"]),
        explanation: said(&["explanation"]),
        verification: said(&["verification"]),
        fix: said(&["fixDirection", "fix_direction"]),
        ..Finding::default()
    })
}

fn from_markdown(text: &str) -> Result<Run> {
    static ITEM: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"^(\s*)(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?(.*)").ok());
    let (mut findings, mut indent) = (Vec::<Finding>::new(), None);
    // The level of the heading that the findings stand under.
    let (mut under, mut has_heading, mut in_fence) = (None, false, false);
    let lines = text.lines().map(|line| line.replace('\u{a0}', " "));
    for line in lines.filter(|line| !line.trim().is_empty()) {
        let (start, item) = (line.trim_start(), ITEM.as_ref().and_then(|item| item.captures(&line)));
        in_fence ^= start.starts_with("```");
        let (level, words) = (
            start.len() - start.trim_start_matches('#').len(),
            start.trim_matches(['#', '*', ' ', ':']).to_lowercase(),
        );
        match item {
            _ if in_fence => {}
            None if HEADINGS.contains(&words.as_str())
                || level > 0 && HEADINGS.iter().any(|heading| words.starts_with(heading)) =>
            {
                (under, has_heading, indent) =
                    (Some(if level == 0 { usize::MAX } else { level }), true, None);
            }
            None if level > 0 => under = under.filter(|&own| level > own),
            Some(item) if under.is_some() && item[1].len() <= *indent.get_or_insert(item[1].len()) => {
                let is_none = item[2].trim_matches(['.', ' ']).eq_ignore_ascii_case("none");
                findings.extend((!is_none).then(|| from_item(&item[2])));
            }
            // What is indented under an item explains it.
            _ if under.is_some() && line.starts_with([' ', '\t']) => {
                findings.last_mut().into_iter().for_each(|last| {
                    last.evidence = clip(format!("{} {start}", last.evidence).trim(), LONGEST_TEXT)
                });
            }
            _ => {}
        }
    }
    if !has_heading && text.lines().any(|line| ITEM.as_ref().is_some_and(|item| item.is_match(line))) {
        return Err(refused("the report has a list, but no heading such as `Findings` above it"));
    }
    let summary = text
        .lines()
        .map(|line| line.trim_matches(['#', ' ', '\t']))
        .find(|line| !line.is_empty())
        .unwrap_or_default();
    Ok(Run {
        r#type: "review".into(),
        source: "generic".into(),
        summary: clip(&squeezed(summary), LONGEST_TITLE),
        findings,
        ..Run::default()
    })
}

/// `[severity] path:line Title`, in which each part but the title may be missing.
fn from_item(item: &str) -> Finding {
    let plain = item.trim_start_matches(['[', '*', '(']);
    let (word, after) = plain.split_at(plain.find(|c: char| !c.is_alphanumeric()).unwrap_or(plain.len()));
    // "Error handling is missing" starts with no severity.
    let is_marked = after.starts_with([']', '*', ')', ':'])
        || after.starts_with(' ')
            && (!word.eq_ignore_ascii_case("error")
                || locate(after).is_some_and(|(span, _)| span.start <= 2));
    let level = severity(word).filter(|_| is_marked);
    let rest = if level.is_some() { after.trim_start_matches([']', '*', ')', ':']) } else { item };
    let (span, (path, line)) = locate(rest).unwrap_or_default();
    let title = squeezed(&[&rest[..span.start], &rest[span.end..]].join(" "));
    let title = title.trim_matches([' ', '-', '–', '—', ':', ',']);
    let title = clip(if title.is_empty() { "Untitled finding" } else { title }, LONGEST_TITLE);
    Finding {
        path,
        line: line.max(1),
        severity: level.unwrap_or("medium").into(),
        title,
        confidence: "medium".into(),
        ..Finding::default()
    }
}

/// The first `path:line` in a text, or else the first path: where it stands, the path, and the line or 0.
fn locate(text: &str) -> Option<(std::ops::Range<usize>, (String, u32))> {
    static PLACE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(
            r"[`(]?([\w@.~/\\-]*(?:\.[A-Za-z]\w{0,9}|file))(?:(?::|#L)(\d{1,9})(?:[-:]L?\d+)?)?\b[`)]?",
        )
        .ok()
    });
    let all: Vec<_> = PLACE.as_ref()?.captures_iter(text).collect();
    // "e.g" and `cart.total()` are no files.
    let is_path = |found: &&regex::Captures| {
        let (stem, _) = found[1].rsplit_once('.').unwrap_or_default();
        (stem.len() > 1 || stem.contains('/')) && !text[found.get_match().end()..].starts_with('(')
    };
    let found = all.iter().find(|found| found.get(2).is_some()).or_else(|| all.iter().find(is_path))?;
    let line = found.get(2).and_then(|line| line.as_str().parse().ok()).unwrap_or_default();
    Some((found.get_match().range(), (found[1].replace('\\', "/"), line)))
}
