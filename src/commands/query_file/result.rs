//! What a query gives, and how that reads as text.

use std::rc::Rc;

use itertools::Itertools;
use serde::Serialize;

use super::definition::Layout;
use super::template::{Columns, display, fill};
use crate::change::text_refs::NamingFile;
use crate::commands::framework::{CertaintyCounts, Output, Page, Row, Text, write_rows};
use crate::index::Certainty;
use crate::index::lookup::Definition;
use crate::index::subjects::OutsideSubject;
use crate::memory::about::Caution;
use crate::text::counted;

/// Definitions with no row on the page are still named, up to this many.
const MAX_DEFINITIONS_WITHOUT_ROWS: usize = 10;
const MAX_LINES_OF_NAMING_FILE: usize = 5;
const HOW_TO_CHOOSE: &str = "choose one with Type.name or path::name";

#[derive(Serialize)]
pub struct QueryResult {
    #[serde(flatten)]
    pub page: Page<QueryRow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub named_in: Option<NamingFiles>,
    /// It is `None` unless the query has a `certainty` column.
    #[serde(flatten)]
    pub counts: Option<CertaintyCounts>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub definitions: Vec<SearchedDefinition>,
    /// What the query is about, if that is not the repository's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<OutsideSubject>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsearched_definitions: Option<usize>,
    /// Whether a user's statement was stopped at the limit on rows.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stopped: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub memories: Vec<Caution>,
    #[serde(skip)]
    pub column_names: Vec<String>,
    #[serde(skip)]
    pub layout: Rc<Layout>,
    #[serde(skip)]
    pub notices: Vec<String>,
}

#[derive(Clone, Serialize)]
#[serde(transparent)]
pub struct QueryRow {
    pub columns: Columns,
    #[serde(skip)]
    pub certainty: Certainty,
    /// The definition of the subject that the row is about.
    #[serde(skip)]
    pub definition_id: Option<i64>,
    #[serde(skip)]
    pub layout: Rc<Layout>,
}

/// A definition of the subject, and how many rows it has on all pages.
#[derive(Serialize)]
pub struct SearchedDefinition {
    #[serde(flatten)]
    pub definition: Definition,
    pub total: usize,
    #[serde(flatten)]
    pub counts: Option<CertaintyCounts>,
}

/// The files that have the subject's name where the graph cannot see it.
#[derive(Serialize)]
pub struct NamingFiles {
    pub total: usize,
    pub files: Vec<NamingFile>,
}

impl Row for QueryRow {
    fn write(&self, text: &mut Text) {
        if let Some(template) = &self.layout.row {
            text.line(fill(template, &self.columns));
        }
    }

    fn headings(&self) -> Vec<String> {
        self.layout.group.iter().map(|template| fill(template, &self.columns)).collect()
    }

    fn certainty(&self) -> Certainty {
        self.certainty
    }
}

impl Output for QueryResult {
    fn write(&self, text: &mut Text) {
        if let Some(subject) = &self.subject {
            match self.summary(self.page.total, self.counts) {
                _ if subject.uses.is_empty() => {
                    text.line(format!("{}: nothing here uses it", subject.heading()));
                }
                Some(summary) => text.line(format!("{}: {summary}", subject.heading())),
                None => text.line(subject.heading()),
            }
            self.write_rows(&self.page.rows, text);
        } else if self.definitions.is_empty() {
            let summary = self.summary(self.page.total, self.counts);
            if let Some(summary) = summary.filter(|summary| !summary.is_empty()) {
                text.line(summary);
            }
            self.write_rows(&self.page.rows, text);
        } else {
            self.write_by_definition(text);
        }
        self.page.write_remainder(text);
        if self.stopped {
            let total = self.page.total;
            text.line(format!("… stopped after {total} rows; LOOM_QUERY_ROWS allows more"));
        }
        if let Some(count) = self.unsearched_definitions {
            let more = counted(count, "more definition");
            text.line(format!(
                "… not searched, and in no count above: {more} of that name; {HOW_TO_CHOOSE}"
            ));
        }
        if let Some(naming_files) = &self.named_in {
            naming_files.write(text);
        }
        for Caution { handle, marks, code, title, .. } in &self.memories {
            match marks {
                Some(marks) => text.line(format!("{handle} ({marks}) on {code}: {title}")),
                None => text.line(format!("{handle} on {code}: {title}")),
            }
        }
    }
}

impl QueryResult {
    fn write_by_definition(&self, text: &mut Text) {
        let mut num_without_rows = 0;
        for searched in &self.definitions {
            let Definition { id, kind, qualified_name, .. } = &searched.definition;
            let is_about_it = |row: &&QueryRow| row.definition_id == Some(*id);
            let rows: Vec<QueryRow> = self.page.rows.iter().filter(is_about_it).cloned().collect();
            if rows.is_empty() {
                num_without_rows += 1;
                if num_without_rows > MAX_DEFINITIONS_WITHOUT_ROWS {
                    continue;
                }
            }
            let heading = format!("{kind} {qualified_name} {}", searched.definition.location());
            match self.summary(searched.total, searched.counts) {
                Some(summary) => text.line(format!("{heading}: {summary}")),
                None => text.line(heading),
            }
            self.write_rows(&rows, text);
        }
        if num_without_rows > MAX_DEFINITIONS_WITHOUT_ROWS {
            let more = counted(num_without_rows - MAX_DEFINITIONS_WITHOUT_ROWS, "more definition");
            text.line(format!("… {more} of that name; {HOW_TO_CHOOSE}"));
        }
    }

    /// What is said before a list: its counts, or that it is empty.
    fn summary(&self, total: usize, counts: Option<CertaintyCounts>) -> Option<String> {
        match counts {
            Some(counts) => Some(counts.to_string()),
            None if total == 0 => {
                Some(self.layout.when_empty.as_deref().unwrap_or("no rows").into())
            }
            None => None,
        }
    }

    fn write_rows(&self, rows: &[QueryRow], text: &mut Text) {
        if self.layout.row.is_some() {
            write_rows(rows, text);
        } else if !rows.is_empty() {
            let mut table = vec![self.column_names.clone()];
            for row in rows {
                let values = self.column_names.iter().filter_map(|name| row.columns.get(name));
                table.push(values.map(display).collect());
            }
            text.table(table);
        }
    }
}

impl NamingFiles {
    fn write(&self, text: &mut Text) {
        let files = counted(self.total, "file");
        text.line(format!("also named in {files}, in text that loom cannot resolve:"));
        for NamingFile { path, lines } in &self.files {
            let first_lines = lines.iter().take(MAX_LINES_OF_NAMING_FILE).join(", ");
            let ellipsis = if lines.len() > MAX_LINES_OF_NAMING_FILE { ", …" } else { "" };
            text.line(format!("  {path}:{first_lines}{ellipsis}"));
        }
        if self.total > self.files.len() {
            let more = self.total - self.files.len();
            text.line(format!("  … {more} more; `loom grep --word` lists every line"));
        }
    }
}
