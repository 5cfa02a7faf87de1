//! Everything that an index holds, as lines that two equal indexes have in common.
//!
//! The tables and columns come from the database's own schema, so a new one is compared unless it
//! is named here. Each line is a JSON array of the table's name and the row's values.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};
use serde_json::{Value, json};

use crate::support::sources::{listing, source_path};

/// The derived tables that are not compared, each with the reason.
const LEFT_OUT_TABLES: [(&str, &str); 14] = [
    ("library_observation", "an update keeps the questions that earlier ones asked of the disk"),
    ("ancestor", "history is read only on demand; tests/index/history.rs compares it"),
    ("ancestor_file", "as for `ancestor`"),
    ("ancestry", "as for `ancestor`"),
    ("touched_file", "it lists what changed since memories were last tied to the code"),
    ("new_symbol", "as for `touched_file`"),
    ("shared_retirement", "it comes from the ledger, which a second database does not share"),
    ("shared_folder", "as for `shared_retirement`"),
    ("source_selection", "as for `shared_retirement`"),
    ("unread_file", "as for `shared_retirement`"),
    ("source_file", "as for `shared_retirement`"),
    ("source_place", "as for `shared_retirement`"),
    ("source_name", "as for `shared_retirement`"),
    ("code_vocabulary", "it only sums up `code_words`, which is compared term by term"),
];

/// How the values of a column are shown.
#[derive(Clone, Copy)]
enum Display {
    AsStored,
    /// The id of a file, shown as its path.
    File,
    /// The id of a symbol, shown as its place and name.
    Symbol,
    /// The id of a library symbol, shown as its package and path.
    LibrarySymbol,
    /// The value rightly differs between equal indexes, so only whether there is one is shown.
    Presence,
}

fn display_of(table: &str, column: &str) -> Display {
    match (table, column) {
        (_, "file_id") | ("file", "id") | ("import", "target_id") => Display::File,
        ("symbol", "id" | "parent_id") | ("edge", "target_id") => Display::Symbol,
        (_, "source_id") | ("app_guard", "guarded_id" | "guard_id") => Display::Symbol,
        ("app_name", "id" | "symbol_id" | "handler_id") | (_, "name_id") => Display::Symbol,
        (_, "library_symbol_id") | ("library_symbol", "id") => Display::LibrarySymbol,
        ("edge_kind" | "call_form", "id") => Display::AsStored,
        // A stamp holds times and an inode, and is 0 while the file is too recent to trust.
        (_, "stamp" | "ignore_stamp") => Display::Presence,
        // This is an absolute path, and two equal projects may be in different folders.
        ("compile_database", "source") => Display::Presence,
        // It is a hash of rows that hold ids, and those rows are compared themselves.
        ("link_digest", "digest") => Display::Presence,
        // Facts hold the numbers of their symbols, which an update keeps and a build gives anew.
        ("file_facts", "facts") => Display::Presence,
        // So do matches. The rows that linking makes of them are compared.
        (_, "matches") => Display::Presence,
        _ if column == "id" || column.ends_with("_id") => {
            panic!("say in `display_of` what {table}.{column} is the id of")
        }
        _ => Display::AsStored,
    }
}

/// The sorted rows of all the derived tables. It does not run loom, so it repairs nothing.
pub fn dump_database(path: &Path) -> Vec<String> {
    let flags = OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE;
    let connection = Connection::open_with_flags(path, flags).unwrap();
    let _snapshot = connection.unchecked_transaction().unwrap();
    let tables = derived_tables(&connection);
    if tables.is_empty() {
        return Vec::new();
    }
    for (table, _reason) in LEFT_OUT_TABLES {
        assert!(tables.contains(table), "`{table}` is left out, but there is no such table");
    }

    let dumper = Dumper::new(&connection);
    let mut rows = Vec::new();
    for table in &tables {
        if LEFT_OUT_TABLES.iter().any(|(left_out, _reason)| left_out == table) {
            continue;
        }
        rows.extend(match table.as_str() {
            "code_words" => dumper.term_rows(),
            "file_reads" => dumper.read_rows(),
            _ => dumper.table_rows(table),
        });
    }
    let mut lines: Vec<String> = rows.iter().map(Value::to_string).collect();
    lines.sort_unstable();
    lines
}

/// The tables that no migration makes.
fn derived_tables(connection: &Connection) -> BTreeSet<String> {
    let migrated = Connection::open_in_memory().unwrap();
    for migration in listing(source_path("schema/migrations")) {
        migrated.execute_batch(&fs::read_to_string(migration).unwrap()).unwrap();
    }
    &table_names(connection) - &table_names(&migrated)
}

/// The shadow tables in which FTS5 keeps its segments are not among them.
fn table_names(connection: &Connection) -> BTreeSet<String> {
    let sql = "SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual')";
    select(connection, sql, |row| row.get(0))
}

fn select<Row, Rows: FromIterator<Row>>(
    connection: &Connection,
    sql: &str,
    read_row: impl FnMut(&rusqlite::Row) -> rusqlite::Result<Row>,
) -> Rows {
    let mut statement = connection.prepare(sql).unwrap();
    statement.query_map([], read_row).unwrap().map(Result::unwrap).collect()
}

struct Dumper<'c> {
    connection: &'c Connection,
    file_names: HashMap<i64, String>,
    symbol_names: HashMap<i64, String>,
    library_symbol_names: HashMap<i64, String>,
}

impl<'c> Dumper<'c> {
    fn new(connection: &'c Connection) -> Self {
        let names = |sql| select(connection, sql, |row| <(i64, String)>::try_from(row));
        Self {
            connection,
            file_names: names("SELECT id, path FROM file"),
            library_symbol_names: names(
                "SELECT id, format('%s %s %s', dialect, package, path) FROM library_symbol",
            ),
            symbol_names: names(
                "SELECT symbol.id, format('%s:%d %s %s', path, line, kind, qualified_name)
                 FROM symbol JOIN file ON file.id = file_id
                 UNION ALL
                 SELECT id, format('%s:%d %s %s', path, line, kind, name) FROM names",
            ),
        }
    }

    fn table_rows(&self, table: &str) -> Vec<Value> {
        select(self.connection, &format!("SELECT * FROM {table}"), |row| {
            let mut values = vec![json!(table)];
            for (position, column) in row.as_ref().column_names().enumerate() {
                values.push(self.show(row.get_ref(position)?, display_of(table, column)));
            }
            Ok(Value::Array(values))
        })
    }

    fn show(&self, value: ValueRef, display: Display) -> Value {
        match (value, display) {
            (ValueRef::Null, _) => Value::Null,
            (_, Display::Presence) => json!("present"),
            (ValueRef::Integer(id), Display::File) => name_of(id, &self.file_names),
            (ValueRef::Integer(id), Display::Symbol) => name_of(id, &self.symbol_names),
            (ValueRef::Integer(id), Display::LibrarySymbol) => {
                name_of(id, &self.library_symbol_names)
            }
            (ValueRef::Integer(number), _) => json!(number),
            (ValueRef::Real(number), _) => json!(number),
            (ValueRef::Text(text), _) => json!(String::from_utf8_lossy(text)),
            (ValueRef::Blob(bytes), _) => json!(xxhash_rust::xxh3::xxh3_64(bytes)),
        }
    }

    /// `code_words` keeps no text, so this counts each term in each column of each file.
    fn term_rows(&self) -> Vec<Value> {
        let create = "CREATE VIRTUAL TABLE temp.term USING fts5vocab (main, code_words, instance)";
        self.connection.execute_batch(create).unwrap();
        let sql = "SELECT doc, col, term, count(*) FROM temp.term GROUP BY doc, col, term";
        select(self.connection, sql, |row| {
            let (file, column, term, count): (i64, String, String, i64) = row.try_into()?;
            Ok(json!(["code_words", name_of(file, &self.file_names), column, term, count]))
        })
    }

    /// `file_reads` packs files and keys together, as schema/derived.sql describes. This gives one
    /// row for each file and key.
    fn read_rows(&self) -> Vec<Value> {
        let sql = "SELECT id, entries FROM file_reads";
        let stored: Vec<(i64, Vec<u8>)> = select(self.connection, sql, |row| row.try_into());
        let mut rows = Vec::new();
        for (id, entries) in stored {
            let first_key_byte = id as u8;
            let first_file = id - i64::from(first_key_byte);
            for &[file_offset, second, third, fourth] in entries.as_chunks().0 {
                let file = name_of(first_file + i64::from(file_offset), &self.file_names);
                let key = u32::from_be_bytes([first_key_byte, second, third, fourth]);
                rows.push(json!(["file_reads", file, key]));
            }
        }
        rows
    }
}

fn name_of(id: i64, names: &HashMap<i64, String>) -> Value {
    match names.get(&id) {
        Some(name) => json!(name),
        None => json!(format!("no row has the id {id}")),
    }
}
