//! coverage.py's data file, which is a SQLite database, and its report in JSON.

use std::collections::BTreeMap;
use std::io::Write;

use indexmap::IndexSet;
use rusqlite::{Connection, OpenFlags};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::Deserialize;

use crate::change::coverage::report::{Format, Report, ReportedFile};
use crate::error::{Error, Kind, Result};

/// coverage.py has written this version since its release 5.0.
const SCHEMA_VERSION: i64 = 7;
/// One bit of a data file stands for a line in a context, so a small file could fill the memory.
const MAX_RECORDED_LINES: usize = 200_000_000;

#[derive(Deserialize)]
struct JsonReport {
    files: BTreeMap<String, JsonFile>,
}

#[derive(Deserialize)]
struct JsonFile {
    executed_lines: Vec<u32>,
    missing_lines: Vec<u32>,
    /// `--show-contexts` adds the contexts of each line.
    #[serde(default)]
    contexts: BTreeMap<u32, Vec<String>>,
}

pub fn read_json(text: &str) -> Result<Report> {
    let json: JsonReport = serde_json::from_str(text).map_err(|cause| {
        let error = Format::CoveragePyJson.damaged(&cause);
        if cause.is_data() {
            return error.with_hint("if another tool wrote it, have that tool write LCOV");
        }
        error
    })?;
    let mut report = Report::new(Format::CoveragePyJson);
    let mut contexts = IndexSet::<String, FxBuildHasher>::default();
    for (path, json_file) in json.files {
        let file = report.file(&path);
        json_file.executed_lines.iter().for_each(|&line| file.add_line(line, true));
        json_file.missing_lines.iter().for_each(|&line| file.add_line(line, false));
        for (line, names) in json_file.contexts {
            for name in names {
                file.lines_by_context.entry(contexts.insert_full(name).0).or_default().push(line);
            }
        }
    }
    report.contexts = contexts.into_iter().collect();
    Ok(report)
}

/// The data has only the lines that ran, and not those that could have.
pub fn read_data(bytes: &[u8]) -> Result<Report> {
    // A copy can come from standard input too, and SQLite leaves no files beside the user's.
    let copy = tempfile::NamedTempFile::new().and_then(|mut copy| {
        copy.write_all(bytes)?;
        Ok(copy)
    });
    let copy = copy.map_err(|cause| {
        Error::io("copy the report", cause)
            .with_hint("set TMPDIR to a folder that you can write to")
    })?;
    let damaged = |cause: rusqlite::Error| Format::CoveragePyData.damaged(cause);
    let connection = Connection::open_with_flags(copy.path(), OpenFlags::SQLITE_OPEN_READ_ONLY)
        .map_err(damaged)?;
    if !has_known_schema(&connection).map_err(damaged)? {
        return Err(Error::new(
            Kind::Invalid,
            "this database is not the data of coverage.py 5 to 7",
        )
        .with_hint("run `coverage json`, and import what it writes"));
    }
    let report = read_tables(&connection).map_err(damaged)?;
    report.ok_or_else(|| {
        Error::new(Kind::Limit, format!("it records more than {MAX_RECORDED_LINES} lines"))
            .with_hint("run `coverage json`, and import what it writes")
    })
}

/// A view or a computed column in place of the real ones could take any time to read.
fn has_known_schema(connection: &Connection) -> rusqlite::Result<bool> {
    let sql = "SELECT count(*) FROM pragma_table_list AS own
               WHERE type = 'table'
                 AND name IN ('coverage_schema', 'file', 'context', 'line_bits', 'arc')
                 AND NOT EXISTS (SELECT 1 FROM pragma_table_xinfo(own.name) WHERE hidden)";
    if connection.query_row(sql, [], |row| row.get::<_, i64>(0))? != 5 {
        return Ok(false);
    }
    let sql = "SELECT version FROM coverage_schema";
    Ok(connection.query_row(sql, [], |row| row.get::<_, i64>(0))? == SCHEMA_VERSION)
}

/// It is `None` if the data has more than [`MAX_RECORDED_LINES`].
fn read_tables(connection: &Connection) -> rusqlite::Result<Option<Report>> {
    let mut report = Report::new(Format::CoveragePyData);
    let mut context_positions = FxHashMap::default();
    for (id, name) in names_by_id(connection, "SELECT id, context FROM context")? {
        context_positions.insert(id, report.contexts.len());
        report.contexts.push(name);
    }

    let mut files: FxHashMap<i64, ReportedFile> = FxHashMap::default();
    let mut num_lines = 0;
    // With branches, the data has jumps between lines. A negative line is a function's edge.
    let sql = "SELECT file_id, context_id, numbits, 0, 0 FROM line_bits
               UNION ALL SELECT file_id, context_id, x'', max(fromno, 0), max(tono, 0) FROM arc";
    let mut statement = connection.prepare(sql)?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let bits: Vec<u8> = row.get(2)?;
        num_lines += bits.iter().map(|byte| byte.count_ones() as usize).sum::<usize>();
        if num_lines > MAX_RECORDED_LINES {
            return Ok(None);
        }
        let context = context_positions.get(&row.get::<_, i64>(1)?);
        let context = *context.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
        let file = files.entry(row.get(0)?).or_default();
        let lines = file.lines_by_context.entry(context).or_default();
        lines.extend(set_bits(&bits).chain([row.get(3)?, row.get(4)?]).filter(|&line| line > 0));
    }

    for (id, path) in names_by_id(connection, "SELECT id, path FROM file")? {
        let mut file = files.remove(&id).unwrap_or_default();
        let lines = file.lines_by_context.values().flatten().copied();
        for line in lines.collect::<FxHashSet<u32>>() {
            file.add_line(line, true);
        }
        *report.file(&path) = file;
    }
    Ok(Some(report))
}

fn names_by_id(connection: &Connection, sql: &str) -> rusqlite::Result<Vec<(i64, String)>> {
    connection.prepare(sql)?.query_map([], |row| row.try_into())?.collect()
}

/// The positions of the bits that are set, counting from the lowest bit of the first byte.
fn set_bits(bytes: &[u8]) -> impl Iterator<Item = u32> {
    (0..).zip(bytes).flat_map(|(position, byte): (u32, _)| {
        (0..8).filter(move |bit| byte >> bit & 1 == 1).map(move |bit| position * 8 + bit)
    })
}
