//! Running a query: once for each definition of its subject, then counted, paged and completed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::Instant;

use serde_json::Value;

use super::binding::{Binding, Subject, bind};
use super::definition::Query;
use super::result::{NamingFiles, QueryResult, QueryRow, SearchedDefinition};
use super::template::Columns;
use crate::change::text_refs::files_that_name;
use crate::commands::framework::{Arguments, CertaintyCounts, Page, Paging};
use crate::error::Result;
use crate::index::lookup::Definition;
use crate::index::{Certainty, Index, symbols};
use crate::memory::Ledger;
use crate::memory::about::{self, Caution, CodeLocation};
use crate::store::{Limits, Trust};
use crate::text::clip;

const MAX_SOURCE_LINE_BYTES: usize = 160;
const MAX_CAUTIONS: usize = 10;
const MAX_NAMING_FILES: usize = 20;
/// An unresolved call is a possible use of every definition of its name, so the rows for a common
/// name grow as definitions times calls. No further definition is searched once either limit is
/// reached. Neither depends on the page, so every page is cut from the same list.
const MAX_SEARCHED_DEFINITIONS: usize = 100;
const MAX_COUNTED_ROWS: usize = 10_000;
/// A column whose name has this ending holds JSON, and is shown without the ending.
const JSON_SUFFIX: &str = "_json";

/// The rows of one run of the statement.
struct Group {
    definition: Option<Definition>,
    rows: BTreeMap<Certainty, CountedRows>,
}

/// Only the rows that can reach the page are kept, but all are counted.
#[derive(Default)]
struct CountedRows {
    kept: Vec<Columns>,
    count: usize,
}

/// The runs of one query.
struct Runs<'a> {
    index: Index<'a>,
    query: &'a Query,
    limits: Limits,
    groups: Vec<Group>,
    column_names: Vec<String>,
    total: usize,
    is_stopped: bool,
}

pub fn run(index: Index, query: &Query, arguments: Arguments) -> Result<QueryResult> {
    let mut binding = bind(index, query, arguments)?;
    let mut runs = Runs::new(index, query);
    let mut num_unsearched = 0;
    match binding.subject.take() {
        None => runs.run_once(&binding, None)?,
        Some(Subject { parameter, definitions }) => {
            for definition in most_used_first(index, definitions)? {
                if runs.groups.len() == MAX_SEARCHED_DEFINITIONS || runs.total >= MAX_COUNTED_ROWS {
                    num_unsearched += 1;
                    continue;
                }
                binding.set(&parameter, definition.id);
                runs.run_once(&binding, Some(definition))?;
            }
        }
    }

    let mut result = runs.into_result(binding.paging);
    if num_unsearched > 0 {
        result.unsearched_definitions = Some(num_unsearched);
    }
    if query.searches_text {
        result.named_in = naming_files(index, &result, &binding.target_paths)?;
    }
    result.subject = binding.outside_subject;
    if let Some(column) = &query.cautions_column {
        result.memories = cautions(index, &result, column, &binding.target_paths)?;
    }
    result.notices = binding.notices;
    Ok(result)
}

/// Runs a user's statement that has no header, and shows its rows as a table.
pub fn run_statement(index: Index, sql: String, paging: Paging) -> Result<QueryResult> {
    let query = Query::plain(sql, Trust::User);
    let mut runs = Runs::new(index, &query);
    runs.run_once(&Binding::new(Arguments::new(), paging), None)?;
    Ok(runs.into_result(paging))
}

impl<'a> Runs<'a> {
    fn new(index: Index<'a>, query: &'a Query) -> Self {
        let time = index.repo.settings.query_time();
        Self {
            index,
            query,
            limits: Limits { trust: query.trust, started: Instant::now(), time },
            groups: Vec::new(),
            column_names: Vec::new(),
            total: 0,
            is_stopped: false,
        }
    }

    /// In a plain table, `certainty` and the `_json` ending mean nothing special.
    fn has_row_template(&self) -> bool {
        self.query.layout.row.is_some()
    }

    fn run_once(&mut self, binding: &Binding, definition: Option<Definition>) -> Result<()> {
        let max_rows = match self.query.trust {
            Trust::User => self.index.repo.settings.query_rows(),
            Trust::BuiltIn => usize::MAX,
        };
        let max_kept = binding.paging.offset.saturating_add(binding.paging.limit);
        let reads_certainty = self.has_row_template();
        let mut group = Group { definition, rows: BTreeMap::new() };
        let store = self.index.store;
        self.column_names =
            store.run_read_only(&self.query.sql, &binding.values, self.limits, |row| {
                if self.total == max_rows {
                    self.is_stopped = true;
                    return ControlFlow::Break(());
                }
                let certainty = match row.text("certainty").map(str::parse) {
                    Some(Ok(certainty)) if reads_certainty => certainty,
                    _ => Certainty::Certain,
                };
                let rows = group.rows.entry(certainty).or_default();
                if rows.count < max_kept {
                    rows.kept.push(row.to_json());
                }
                rows.count += 1;
                self.total += 1;
                ControlFlow::Continue(())
            })?;
        self.groups.push(group);
        Ok(())
    }

    fn into_result(mut self, paging: Paging) -> QueryResult {
        // The page should not be spent on a definition that nothing uses.
        self.groups.sort_by_cached_key(|group| {
            let position = group.definition.as_ref().map(|found| (found.path.clone(), found.line));
            (Reverse(count_certainties([group]).certain), position)
        });
        let mut rows = self.take_page(paging);
        if self.has_row_template() {
            rows.iter_mut().for_each(|row| parse_json_columns(&mut row.columns));
            self.add_source_lines(&mut rows);
        }

        let has_certainty =
            self.has_row_template() && self.column_names.iter().any(|name| name == "certainty");
        let mut definitions = Vec::new();
        for group in &self.groups {
            let Some(definition) = group.definition.clone() else { continue };
            let total = group.rows.values().map(|rows| rows.count).sum();
            let counts = has_certainty.then(|| count_certainties([group]));
            definitions.push(SearchedDefinition { definition, total, counts });
        }
        QueryResult {
            page: Page { total: self.total, rows, offset: paging.offset },
            counts: has_certainty.then(|| count_certainties(&self.groups)),
            definitions,
            subject: None,
            stopped: self.is_stopped,
            column_names: self.column_names,
            layout: Rc::clone(&self.query.layout),
            named_in: None,
            unsearched_definitions: None,
            memories: Vec::new(),
            notices: Vec::new(),
        }
    }

    /// The certain rows of all groups come first, then the observed ones, and then the possible.
    fn take_page(&mut self, paging: Paging) -> Vec<QueryRow> {
        let mut page = Vec::new();
        let mut num_to_skip = paging.offset;
        for certainty in [Certainty::Certain, Certainty::Observed, Certainty::Possible] {
            for group in &mut self.groups {
                let Some(rows) = group.rows.get_mut(&certainty) else { continue };
                let room = paging.limit - page.len();
                for mut columns in rows.kept.drain(..).skip(num_to_skip).take(room) {
                    if let Some(definition) = &group.definition {
                        columns.insert("definition".to_owned(), definition.location().into());
                        columns.insert("definition_id".to_owned(), definition.id.into());
                    }
                    let definition_id = group.definition.as_ref().map(|definition| definition.id);
                    let layout = Rc::clone(&self.query.layout);
                    page.push(QueryRow { columns, certainty, definition_id, layout });
                }
                num_to_skip = num_to_skip.saturating_sub(rows.count);
            }
        }
        page
    }

    /// Gives each row the text of its `line`, which the database does not store.
    fn add_source_lines(&self, rows: &mut [QueryRow]) {
        let template = self.query.layout.row.as_deref();
        let shows_source = template.is_some_and(|template| template.contains("{source}"));
        if !shows_source {
            return;
        }
        let mut files = HashMap::new();
        for QueryRow { columns, .. } in rows {
            if !columns.contains_key("source") {
                let source = self.source_line(columns, &mut files);
                columns.insert("source".to_owned(), source.into());
            }
        }
    }

    fn source_line(
        &self,
        columns: &Columns,
        files: &mut HashMap<String, Option<String>>,
    ) -> Option<String> {
        let path = columns.get("path")?.as_str()?;
        let line_index = columns.get("line")?.as_u64()?.checked_sub(1)?;
        let text = files.entry(path.to_owned()).or_insert_with(|| self.parsed_text(path));
        let line = text.as_ref()?.lines().nth(line_index as usize)?;
        Some(clip(line.trim(), MAX_SOURCE_LINE_BYTES))
    }

    /// A query may be a stranger's, so it gets the text only of files that were parsed.
    fn parsed_text(&self, path: &str) -> Option<String> {
        let is_parsed = self.index.store.is_parsed(path).ok()?;
        if is_parsed { self.index.repo.text_of(path) } else { None }
    }
}

fn count_certainties<'a>(groups: impl IntoIterator<Item = &'a Group>) -> CertaintyCounts {
    let mut counts = CertaintyCounts::default();
    for (&certainty, rows) in groups.into_iter().flat_map(|group| &group.rows) {
        counts.add(certainty, rows.count);
    }
    counts
}

fn most_used_first(index: Index, mut definitions: Vec<Definition>) -> Result<Vec<Definition>> {
    if definitions.len() > 1 {
        let ids: Vec<i64> = definitions.iter().map(|definition| definition.id).collect();
        let ranked = symbols::most_used_first(index, &ids)?;
        let ranks: HashMap<_, _> = ranked.iter().map(|symbol| symbol.id).zip(0..).collect();
        definitions.sort_by_cached_key(|definition| ranks.get(&Some(definition.id)));
    }
    Ok(definitions)
}

fn parse_json_columns(columns: &mut Columns) {
    let json_columns: Vec<String> =
        columns.keys().filter(|name| name.ends_with(JSON_SUFFIX)).cloned().collect();
    for name in json_columns {
        let Some(value) = columns.shift_remove(&name) else { continue };
        let parsed = value.as_str().and_then(|json| serde_json::from_str(json).ok());
        let shown_name = &name[..name.len() - JSON_SUFFIX.len()];
        columns.insert(shown_name.to_owned(), parsed.unwrap_or(value));
    }
}

fn naming_files(
    index: Index,
    result: &QueryResult,
    target_paths: &[String],
) -> Result<Option<NamingFiles>> {
    let ids: Vec<i64> = result.definitions.iter().map(|searched| searched.definition.id).collect();
    let path = target_paths.first().map(String::as_str);
    let mut files = files_that_name(index, &symbols::by_ids(index, &ids)?, path)?;
    if files.is_empty() {
        return Ok(None);
    }
    let total = files.len();
    files.truncate(MAX_NAMING_FILES);
    Ok(Some(NamingFiles { total, files }))
}

/// The constraints and warnings on the subject, and on the symbols that the rows name in `column`.
fn cautions(
    index: Index,
    result: &QueryResult,
    column: &str,
    target_paths: &[String],
) -> Result<Vec<Caution>> {
    let mut locations = Vec::new();
    for SearchedDefinition { definition, .. } in &result.definitions {
        locations.push(CodeLocation::symbol(&definition.path, &definition.qualified_name));
    }
    for declaration in result.subject.iter().flat_map(|subject| &subject.declared_at) {
        locations.push(CodeLocation::symbol(&declaration.path, &declaration.name));
    }
    for row in &result.page.rows {
        let text_in = |column| row.columns.get(column).and_then(Value::as_str);
        if let Some(path) = text_in("path") {
            // Code at the top level of a file has no name.
            locations.push(CodeLocation::symbol(path, text_in(column).unwrap_or("")));
        }
    }
    locations.extend(target_paths.iter().map(|path| CodeLocation::whole_file(path)));
    let mut cautions = about::cautions(Ledger::new(index), &locations, "")?;
    cautions.truncate(MAX_CAUTIONS);
    Ok(cautions)
}
