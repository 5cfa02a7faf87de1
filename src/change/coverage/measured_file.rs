//! Laying what a report says of a file over the file as it is now.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::report::{Format, ReportedFile, Span};
use crate::change::observations::{Function, Outline};
use crate::lang::python_statement_lines;

pub struct MeasuredFile<'o> {
    format: Format,
    outline: &'o Outline,
    /// For each line number, the first line of the Python statement that it is a part of. It is
    /// empty unless the report has raw lines and not statements.
    statement_starts: Vec<Option<u32>>,
    pub ran: BTreeSet<u32>,
    pub missed: BTreeSet<u32>,
}

impl<'o> MeasuredFile<'o> {
    /// The error is the reason why the report must be of another version of the file.
    pub fn new(format: Format, file: &ReportedFile, outline: &'o Outline) -> Result<Self, String> {
        let lines: Vec<&str> = outline.text.lines().collect();
        check_fit(file, &lines)?;
        let mut measured = Self {
            format,
            outline,
            statement_starts: Vec::new(),
            ran: lines_of(&file.ran),
            missed: lines_of(&file.missed),
        };
        if format == Format::CoveragePyData {
            measured.count_statements(lines.len());
        }
        let is_code =
            |line: &u32| lines.get(*line as usize - 1).is_some_and(|text| !is_blank(text));
        measured.ran.retain(is_code);
        measured.missed.retain(|line| is_code(line) && !measured.ran.contains(line));
        Ok(measured)
    }

    fn count_statements(&mut self, num_lines: usize) {
        self.statement_starts = vec![None; num_lines + 1];
        for statement in python_statement_lines(&self.outline.text) {
            let first_line = *statement.start();
            self.missed.insert(first_line);
            for line in statement {
                if let Some(start) = self.statement_starts.get_mut(line as usize) {
                    *start = Some(first_line);
                }
            }
        }
        self.ran = self.ran.iter().filter_map(|&line| self.statement_of(line)).collect();
    }

    fn statement_of(&self, line: u32) -> Option<u32> {
        if self.statement_starts.is_empty() {
            return Some(line);
        }
        *self.statement_starts.get(line as usize)?
    }

    /// The functions that must have run for these lines to run.
    pub fn functions_of(&self, lines: impl IntoIterator<Item = u32>) -> Vec<&'o Function> {
        let mut functions = Vec::new();
        for line in lines.into_iter().filter_map(|line| self.statement_of(line)) {
            if let Some(function) = self.outline.function_at(line)
                && (line != function.line || !self.format.counts_definitions())
            {
                functions.push(function);
            }
        }
        functions.dedup();
        functions
    }
}

/// Reports have no hash of the source, but lines that have moved seldom all land on code.
fn check_fit(file: &ReportedFile, lines: &[&str]) -> Result<(), String> {
    let spans = file.ran.iter().chain(&file.missed);
    let last_line = spans.clone().map(|span| span.last_line).max().unwrap_or(0);
    // Some tools count the emptiness after the last newline as a line, also in an empty file.
    if last_line as usize > lines.len() + 1 {
        return Err(format!("has {} lines, but the report has line {last_line}", lines.len()));
    }
    let first_lines: BTreeSet<u32> = spans.map(|span| span.first_line).collect();
    // Others list every line, whatever it holds.
    if first_lines.len() >= lines.len() {
        return Ok(());
    }
    let has_no_code =
        |&&line: &&u32| lines.get(line as usize - 1).is_none_or(|text| is_blank(text));
    match first_lines.iter().find(has_no_code) {
        Some(line) => Err(format!("has no code on line {line}, where the report has some")),
        None => Ok(()),
    }
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// Each line is visited once, however many spans hold it.
fn lines_of(spans: &[Span]) -> BTreeSet<u32> {
    let mut lines = BTreeSet::new();
    for span in spans.iter().sorted() {
        let first_new_line = lines.last().map_or(0, |last| last + 1).max(span.first_line);
        lines.extend(first_new_line..=span.last_line);
    }
    lines
}
