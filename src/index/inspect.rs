//! Gives `resolve::inspect` a file of the index, and the repository around it.

use itertools::Itertools;
use serde::Serialize;

use super::handle::Index;
use super::overlay::Overlay;
use super::threads::with_deep_stack;
use super::versions::{FileVersion, VersionReader};
use crate::error::{Error, Kind, Result};
use crate::lang::{ExtractedFile, Language};
use crate::link::matching::explain_file;
use crate::link::{Finding, Inputs, findings};
use crate::repo::Repo;
use crate::resolve::inspect::{
    FactsListing, ParsedSource, SiteExplanation, explain_line, list_facts,
};
use crate::text::counted;

/// What was read from one file.
#[derive(Serialize)]
pub struct FileFacts {
    pub path: String,
    pub language: &'static str,
    /// Why some of the file may be missing from the facts.
    pub partial: Option<String>,
    #[serde(flatten)]
    pub facts: FactsListing,
}

/// How the calls and references on one line are resolved.
#[derive(Serialize)]
pub struct LineExplanation {
    pub path: String,
    pub line: u32,
    /// The line's text, with credentials redacted.
    pub source: String,
    pub sites: Vec<SiteExplanation>,
    /// The rules that were tried on the line, and then what they found.
    pub rules: Vec<Finding>,
}

/// What the rules of frameworks found in one file.
#[derive(Serialize)]
pub struct FileFindings {
    pub path: String,
    pub findings: Vec<Finding>,
}

impl LineExplanation {
    /// Drops the calls and references of other names. It is an error if none has this name.
    pub fn keep_only(&mut self, name: &str) -> Result<()> {
        if self.sites.iter().any(|site| site.name == name) {
            self.sites.retain(|site| site.name == name);
            return Ok(());
        }
        let names = self.sites.iter().map(|site| format!("`{}`", site.name)).unique().join(", ");
        let hint = if names.is_empty() {
            format!("`loom debug facts {}` lists the lines that have some", self.path)
        } else {
            format!("the line has {names}")
        };
        let message = format!("{}:{} has no call or reference of `{name}`", self.path, self.line);
        Err(Error::new(Kind::NotFound, message).with_hint(hint))
    }
}

pub fn facts(index: Index, path: &str) -> Result<FileFacts> {
    let reader = VersionReader::new(index.repo, index.store)?;
    let repo = index.repo;
    with_deep_stack(|| {
        let version = read_version(repo, &reader, path);
        let (language, extracted) = parsed(&version)?;
        Ok(FileFacts {
            path: path.to_owned(),
            language: language.name,
            partial: extracted.partial.clone(),
            facts: list_facts(&extracted.facts, &extracted.outline, language.dialect),
        })
    })?
}

pub fn explain(index: Index, path: &str, line: u32) -> Result<LineExplanation> {
    let reader = VersionReader::new(index.repo, index.store)?;
    let repo = index.repo;
    // With no file replaced, an overlay is the index itself.
    let overlay = Overlay::new(index.store, &reader, &[])?;
    let inputs = index.store.shared_matches()?.inputs();
    let explanation = with_deep_stack(|| {
        let version = read_version(repo, &reader, path);
        parsed(&version)?;
        let source = source_line(&version, line)?.trim().to_owned();
        let read_source = |path: &str| {
            let version = read_version(repo, &reader, path);
            let text = version.text.as_deref()?.to_owned();
            let (_, extracted) = version.parsed?;
            Some(ParsedSource { text, extracted })
        };
        let sites = match overlay.unit(path) {
            Some(unit) => explain_line(overlay.world(), unit, line, &read_source),
            None => Vec::new(),
        };
        let mut rules = findings_in(&overlay, &inputs, path, Trials::Include);
        rules.retain(|finding| finding.line == line);
        Ok(LineExplanation { path: path.to_owned(), line, source, sites, rules })
    })?;
    overlay.check()?;
    explanation
}

/// Whether to list each rule that was tried, beside what was found.
#[derive(Clone, Copy, PartialEq)]
pub enum Trials {
    Include,
    Omit,
}

pub fn rule_findings(index: Index, path: &str, trials: Trials) -> Result<FileFindings> {
    let reader = VersionReader::new(index.repo, index.store)?;
    let overlay = Overlay::new(index.store, &reader, &[])?;
    let inputs = index.store.shared_matches()?.inputs();
    let findings = with_deep_stack(|| findings_in(&overlay, &inputs, path, trials))?;
    overlay.check()?;
    Ok(FileFindings { path: path.to_owned(), findings })
}

/// Matches a file again. It needs a deep stack.
fn findings_in(overlay: &Overlay, inputs: &Inputs, path: &str, trials: Trials) -> Vec<Finding> {
    let Some(unit) = overlay.unit(path) else { return Vec::new() };
    let (matches, mut found) = explain_file(overlay.world(), unit, inputs);
    if trials == Trials::Omit {
        found.clear();
    }
    found.extend(findings(&matches));
    found.sort_by_key(|finding| finding.line);
    found
}

/// Parses a file again, since the index keeps its outline only as rows. It needs a deep stack.
fn read_version(repo: &Repo, reader: &VersionReader, path: &str) -> FileVersion {
    reader.version(path, repo.content_of(path).as_ref())
}

fn parsed(version: &FileVersion) -> Result<&(&'static Language, ExtractedFile)> {
    version.parsed.as_ref().ok_or_else(|| {
        let reason = match &version.skipped {
            Some(reason) => reason,
            None if version.is_missing => "it is too large, holds credentials or cannot be read",
            None => "it is not source code in a language that loom reads",
        };
        Error::new(Kind::Invalid, format!("`{}` is not parsed: {reason}", version.path))
            .with_hint("`loom status` lists the languages in the index, and the skipped files")
    })
}

/// `line` counts from 1.
fn source_line(version: &FileVersion, line: u32) -> Result<&str> {
    let lines = || version.text.iter().flat_map(|text| text.lines());
    let numbered = (1..).zip(lines()).find(|&(number, _)| number == line);
    numbered.map(|(_, text)| text).ok_or_else(|| {
        Error::new(Kind::NotFound, format!("`{}` has no line {line}", version.path))
            .with_hint(format!("the file has {}", counted(lines().count(), "line")))
    })
}
