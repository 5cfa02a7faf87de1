//! Taking in a coverage report. Nothing is written until all of it has been read and checked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::contexts;
use super::measured_file::MeasuredFile;
use super::paths::KnownPaths;
use super::readers::{self, MAX_REPORT_BYTES};
use super::report::{Format, Report};
use crate::change::observations::{self, EarlierRuns, Outline, Outlines, Run, Source};
use crate::error::{Error, Kind, Result};
use crate::index::Index;
use crate::store::{Json, Writer, json_column, params};
use crate::text::counted;

/// A report may also measure installed libraries, which are never the repository's files.
const LIBRARY_FOLDERS: [&str; 3] = ["site-packages", "dist-packages", "node_modules"];

#[derive(Default, Serialize)]
pub struct ImportSummary {
    /// It is `None` if no report was read.
    pub format: Option<Format>,
    pub files: usize,
    /// The number of lines that could have run.
    pub lines: usize,
    pub lines_run: usize,
    /// The number of tests whose own lines the report has.
    pub tests: usize,
    /// The files that were left out because they have changed since the report was made.
    pub outdated: Vec<String>,
    /// The paths of the report that mean no file of the repository, or several.
    pub unmatched: Vec<String>,
}

/// A file of the report that is current.
struct ImportedFile<'r> {
    reported_path: &'r str,
    path: &'r str,
    digest: i64,
    measured: MeasuredFile<'r>,
}

#[derive(Default, Deserialize)]
struct StoredLines {
    #[serde(deserialize_with = "json_column")]
    ran: BTreeSet<u32>,
    #[serde(deserialize_with = "json_column")]
    missed: BTreeSet<u32>,
}

/// Imports the report in the file `name`, or on standard input for `-`.
pub fn import(index: Index, name: &str, earlier_runs: EarlierRuns) -> Result<ImportSummary> {
    let content = index.repo.input(name, MAX_REPORT_BYTES)?;
    let shown_name = if name == "-" { "standard input" } else { name };
    let mut report = readers::read(&content).map_err(|error| error.about(shown_name))?;
    report.files.retain(|path, _| !path.split('/').any(|part| LIBRARY_FOLDERS.contains(&part)));

    let location = index.repo.resolve_user_path(name);
    let paths: Vec<String> = index.store.rows("SELECT path FROM file", [])?;
    let known = KnownPaths::new(&paths);
    let report_path = index.repo.relative(&location).unwrap_or_default();
    let mut matches = known.match_report(index.repo, &report, &report_path);
    let outlines = Outline::read_all(index, matches.values().map(String::as_str))?;
    matches.retain(|_, path| outlines.contains_key(path));
    check_matches(&report, &matches).map_err(|error| error.about(shown_name))?;

    let mut summary = ImportSummary { format: Some(report.format), ..ImportSummary::default() };
    summary.unmatched = unmatched_paths(&report, &matches).cloned().collect();
    let written_at = modified_at(&location);
    let mut files = Vec::new();
    let mut first_fault = None;
    for (&reported_path, path) in &matches {
        let outline = &outlines[path];
        let mut measured = MeasuredFile::new(report.format, &report.files[reported_path], outline);
        if written_at.is_some() && modified_at(&index.repo.root.join(path)) > written_at {
            measured = measured.and(Err("was written after the report".to_owned()));
        }
        match measured {
            Ok(measured) => {
                files.push(ImportedFile { reported_path, path, digest: outline.digest, measured });
            }
            Err(fault) => {
                first_fault.get_or_insert(format!("{path} {fault}"));
                summary.outdated.push(path.clone());
            }
        }
    }
    if let Some(fault) = first_fault
        && summary.outdated.len() >= files.len()
    {
        let message = format!("{shown_name} is outdated, or from another checkout: {fault}");
        return Err(Error::new(Kind::Invalid, message).with_hint(
            "run the tests with coverage again; if only the files' times differ, touch the report",
        ));
    }

    let run = run_of(&report, &files, &known, &outlines);
    summary.tests = run.num_tests();
    store(index, &files, &run, earlier_runs, summary)
}

/// Forgets all imported reports.
pub fn clear(index: Index) -> Result<ImportSummary> {
    let outlines = Outlines::new();
    let empty_run = Run::new(Source::Coverage, &outlines);
    store(index, &[], &empty_run, EarlierRuns::Forget, ImportSummary::default())
}

fn unmatched_paths<'r>(
    report: &'r Report,
    matches: &BTreeMap<&str, String>,
) -> impl Iterator<Item = &'r String> {
    report.files.keys().filter(|path| !matches.contains_key(path.as_str()))
}

fn check_matches(report: &Report, matches: &BTreeMap<&str, String>) -> Result<()> {
    if report.files.is_empty() {
        return Err(Error::new(Kind::Invalid, "the report measures no file")
            .with_hint("check that the tests ran, and which files the coverage tool includes"));
    }
    if let Some(example) = unmatched_paths(report, matches).next()
        && matches.len() * 2 < report.files.len()
    {
        let message = format!(
            "the report seems to be of another checkout: {} of its {} cannot be found here, such \
             as {example}",
            report.files.len() - matches.len(),
            counted(report.files.len(), "file")
        );
        return Err(Error::new(Kind::Invalid, message)
            .with_hint("import it in the repository that it was made for"));
    }
    Ok(())
}

fn modified_at(path: &Path) -> Option<SystemTime> {
    path.metadata().ok().filter(|metadata| metadata.is_file())?.modified().ok()
}

/// A report does not say what a fixture or a cache ran for an earlier test, so no test is complete.
fn run_of<'r>(
    report: &Report,
    files: &[ImportedFile<'r>],
    known: &KnownPaths,
    outlines: &'r Outlines,
) -> Run<'r> {
    let tests: Vec<_> = report.contexts.iter().map(|name| contexts::test_of(name, known)).collect();
    let mut run = Run::new(Source::Coverage, outlines);
    for file in files {
        for (&context, lines) in &report.files[file.reported_path].lines_by_context {
            if let Some(test) = &tests[context] {
                let functions = file.measured.functions_of(lines.iter().copied());
                run.add_test(test.path, test.qualified_name.clone(), &functions, false);
            }
        }
        let functions = file.measured.functions_of(file.measured.ran.iter().copied());
        run.add_remaining(functions.into_iter());
    }
    run
}

fn store(
    index: Index,
    files: &[ImportedFile],
    run: &Run,
    earlier_runs: EarlierRuns,
    mut summary: ImportSummary,
) -> Result<ImportSummary> {
    let writer = index.store.writer()?;
    if earlier_runs == EarlierRuns::Forget {
        writer.run("DELETE FROM covered_file", [])?;
        observations::forget(&writer, Source::Coverage)?;
    }
    for file in files {
        store_lines(index, &writer, file)?;
        summary.files += 1;
        summary.lines += file.measured.ran.len() + file.measured.missed.len();
        summary.lines_run += file.measured.ran.len();
    }
    run.store(index, &writer)?;
    writer.audit("coverage", None, &format!(r#"{{"files":{}}}"#, summary.files))?;
    writer.commit()?;
    Ok(summary)
}

/// Reports of the same content add up, as those of a suite that was run in parts do.
fn store_lines(index: Index, writer: &Writer, file: &ImportedFile) -> Result<()> {
    let sql = "SELECT ran, missed FROM covered_file WHERE path = ? AND digest = ?";
    let earlier = index.store.row::<StoredLines>(sql, params![file.path, file.digest])?;
    let StoredLines { mut ran, mut missed } = earlier.unwrap_or_default();
    ran.extend(&file.measured.ran);
    missed.extend(&file.measured.missed);
    missed.retain(|line| !ran.contains(line));
    let row = params![file.path, file.digest, Json(ran), Json(missed)];
    writer.run("INSERT OR REPLACE INTO covered_file VALUES (?, ?, ?, ?)", row)
}
