//! Writing and removing the rows that the index has for each file and folder.

use rusqlite::params;
use rusqlite::types::ValueRef;

use super::blobs::Packed;
use super::link_rows::FIRST_LINK_SEQ;
use super::reader::KnownFolder;
use super::terms::{FileTerms, remove_terms};
use super::writer::{ROWS_PER_INSERT, Writer, integer, integer_or_null};
use crate::error::Result;
use crate::facts::{Key, MAX_ROWS_PER_FILE, Outline};
use crate::lang::dependencies::{DeclaredDependency, ManifestFormat};
use crate::lang::purpose::Purpose;
use crate::lang::{Language, is_test};
use crate::resolve::{FileId, LibrarySymbolId, Outcome, Resolved, Unit};

/// What reading a file found out, apart from its facts. `schema/derived.sql` explains the columns.
#[derive(Default)]
pub struct FileRow {
    pub stamp: Option<i64>,
    pub digest: Option<i64>,
    pub parsed_as: Option<&'static Language>,
    /// The name of the language or data format, which a file that was not parsed can have too.
    pub language: Option<&'static str>,
    pub lines: Option<u32>,
    /// Why the file was not read.
    pub skipped: Option<String>,
    /// Why some of the file's definitions may be missing.
    pub partial: Option<String>,
    pub dependencies: Box<[DeclaredDependency]>,
}

impl Writer<'_> {
    /// Adds a folder, or replaces the one with its path.
    pub fn put_folder(&self, folder: &KnownFolder) -> Result<()> {
        let KnownFolder { path, stamp, ignore_stamp, rules, skipped } = folder;
        let row = params![path, stamp, ignore_stamp, rules, skipped];
        self.run("INSERT OR REPLACE INTO folder VALUES (?, ?, ?, ?, ?)", row)
    }

    pub fn remove_folder(&self, path: &str) -> Result<()> {
        self.run("DELETE FROM folder WHERE path = ?", [path])
    }

    pub fn set_file_stamp(&self, id: FileId, stamp: Option<i64>) -> Result<()> {
        self.run("UPDATE file SET stamp = ? WHERE id = ?", params![stamp, id.0])
    }

    /// Removes every row of a file, but for its matches, names and uses, which linking compares
    /// with the new ones. `provider` has no index by file, so the caller names the keys that the
    /// file provided.
    pub fn remove_file(&self, id: FileId, provided_keys: &[Key]) -> Result<()> {
        for key in provided_keys {
            self.run("DELETE FROM provider WHERE key = ? AND file_id = ?", [key.0, id.0])?;
        }
        self.run("DELETE FROM file WHERE id = ?", [id.0])?;
        let symbol_range = [id.row(0), id.row(MAX_ROWS_PER_FILE - 1)];
        self.run("DELETE FROM symbol WHERE id BETWEEN ? AND ?", symbol_range)?;
        self.remove_rows(id, &["file_facts", "manifest", "dependency"])?;
        remove_terms(&self.transaction, id)?;
        self.remove_resolved_edges(id)?;
        self.remove_rows(id, &["edge", "link_digest"])
    }

    /// Removes what [`Self::add_edges`] wrote for a file. The edges that rules made stay.
    pub fn remove_resolved_edges(&self, id: FileId) -> Result<()> {
        self.pending_reads.borrow_mut().set(id, &[]);
        self.library_symbols.borrow_mut().release_uses_in(&self.transaction, id)?;
        self.run("DELETE FROM edge WHERE file_id = ? AND seq < ?", params![id.0, FIRST_LINK_SEQ])?;
        self.remove_rows(id, &["unknown_reference", "import", "file_project"])
    }

    pub(super) fn remove_rows(&self, id: FileId, tables: &[&str]) -> Result<()> {
        for table in tables {
            self.run(&format!("DELETE FROM {table} WHERE file_id = ?"), [id.0])?;
        }
        Ok(())
    }

    pub fn add_file(&self, id: FileId, path: &str, file: &FileRow) -> Result<()> {
        self.add_dependencies(id, path, &file.dependencies)?;
        // A data file has facts, but no command takes it for source.
        let grammar = file.parsed_as.filter(|language| !language.is_data()).map(Language::key);
        let dialect = file.parsed_as.map(|language| language.dialect.name);
        let purpose = if grammar.is_none() { Some(Purpose::stored(path)) } else { None };
        let row = params![
            id.0,
            path,
            file.stamp,
            file.digest,
            grammar,
            dialect,
            file.language,
            file.lines,
            is_test(path),
            purpose,
            file.skipped,
            file.partial
        ];
        self.run("INSERT INTO file VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    }

    fn add_dependencies(
        &self,
        id: FileId,
        path: &str,
        dependencies: &[DeclaredDependency],
    ) -> Result<()> {
        for (seq, dependency) in (0_u32..).zip(dependencies) {
            let DeclaredDependency { name, requirement, section, role, line } = dependency;
            let ecosystem = ManifestFormat::of(path).map(|format| format.manager.name());
            let role: &str = role.into();
            let row = params![id.0, seq, line, ecosystem, name, requirement, section, role];
            self.run("INSERT INTO dependency VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)?;
        }
        Ok(())
    }

    pub fn set_manifest(&self, id: FileId, summary: Option<&Packed>) -> Result<()> {
        match summary {
            Some(summary) => {
                self.run("INSERT OR REPLACE INTO manifest VALUES (?, ?)", params![id.0, summary.0])
            }
            None => self.remove_rows(id, &["manifest"]),
        }
    }

    /// Adds a file's packed facts, and a row of `symbol` for each entry of its outline.
    pub fn add_facts(&self, unit: &Unit, facts: &Packed, outline: &Outline) -> Result<()> {
        let id = unit.id;
        self.run("INSERT INTO file_facts VALUES (?, ?)", params![id.0, facts.0])?;
        let symbols = outline.iter().zip(&unit.facts.slots).map(|(symbol, slot)| {
            let is_nested = symbol.qualified_name != symbol.name;
            let nested_name = if is_nested { Some(symbol.qualified_name.as_str()) } else { None };
            [
                integer(id.row(slot.number)),
                integer(id.0),
                integer_or_null(symbol.parent.map(|parent| unit.symbol_row(parent))),
                symbol.name.as_str().into(),
                nested_name.into(),
                symbol.kind.as_str().into(),
                integer(symbol.line),
                integer(symbol.end_line),
                symbol.signature.as_str().into(),
                symbol.doc.as_deref().into(),
                integer(symbol.body_hash),
                integer(symbol.branches),
                integer(symbol.marks.bits()),
                integer_or_null(symbol.column),
            ]
        });
        // SQLite journals a statement that sets several rowids, which costs more than a batch
        // would save.
        self.insert_rows("symbol", 1, symbols)
    }

    /// Adds a file to the search index. [`Self::flush_terms`] must follow the last call.
    pub fn add_terms(&self, id: FileId, terms: FileTerms) -> Result<()> {
        self.pending_terms.borrow_mut().add(&self.transaction, id, terms)
    }

    pub fn flush_terms(&self) -> Result<()> {
        self.pending_terms.borrow_mut().flush(&self.transaction)
    }

    /// It is quickest if the providers are sorted by key.
    pub fn add_providers(
        &self,
        providers: impl ExactSizeIterator<Item = (Key, FileId)>,
    ) -> Result<()> {
        let rows = providers.map(|(key, file)| [integer(key.0), integer(file.0)]);
        self.insert_rows("provider", ROWS_PER_INSERT, rows)
    }

    /// Adds all that resolving a file gave: its edges, imports and project, and the keys it read.
    pub fn add_edges(&self, id: FileId, resolved: &Resolved) -> Result<()> {
        self.pending_reads.borrow_mut().set(id, &resolved.reads);
        if let Some(project) = resolved.project {
            self.run("INSERT INTO file_project VALUES (?, ?)", params![id.0, project])?;
        }

        let library_rows = self.library_rows(resolved)?;
        let library_row = |symbol: Option<LibrarySymbolId>| {
            integer_or_null(symbol.map(|symbol| library_rows[symbol.index()]))
        };
        let edges = resolved.edges.iter().enumerate().map(|(seq, edge)| {
            let target = match edge.outcome {
                Outcome::Resolved(target) => Some(target),
                Outcome::External(_) | Outcome::Unknown => None,
            };
            [
                integer(id.0),
                integer(seq as u32),
                integer(edge.kind as u8),
                integer(edge.line),
                edge.name.into(),
                integer_or_null(edge.source),
                integer_or_null(target),
                integer(edge.outcome == Outcome::Unknown),
                integer(edge.form as u8),
                integer_or_null(edge.column),
                library_row(edge.outcome.library_symbol()),
                ValueRef::Null,
                integer(false),
            ]
        });
        self.insert_rows("edge", ROWS_PER_INSERT, edges)?;

        let references = resolved.unknown_references.iter().enumerate().map(|(seq, reference)| {
            [
                integer(id.0),
                integer(seq as u32),
                integer(reference.line),
                integer_or_null(reference.column),
                reference.name.into(),
                integer_or_null(reference.source),
            ]
        });
        self.insert_rows("unknown_reference", ROWS_PER_INSERT, references)?;

        let imports = resolved.imports.iter().enumerate().map(|(seq, import)| {
            [
                integer(id.0),
                integer(seq as u32),
                integer(import.line),
                import.module.into(),
                integer_or_null(import.target.map(|target| target.0)),
                integer(import.eager),
                integer(import.is_dynamic),
                integer_or_null(import.column),
                library_row(import.library_symbol),
            ]
        });
        self.insert_rows("import", ROWS_PER_INSERT, imports)
    }

    /// The row of each of a file's library symbols. One that nothing leads to gets none, and is 0.
    fn library_rows(&self, resolved: &Resolved) -> Result<Vec<i64>> {
        let mut rows = vec![0; resolved.library_symbols.len()];
        let mut table = self.library_symbols.borrow_mut();
        let of_edges = resolved.edges.iter().map(|edge| edge.outcome.library_symbol());
        let of_imports = resolved.imports.iter().map(|import| import.library_symbol);
        for used in of_edges.chain(of_imports).flatten() {
            if rows[used.index()] == 0 {
                let symbol = &resolved.library_symbols[used.index()];
                rows[used.index()] = table.id_of(&self.transaction, resolved.dialect, symbol)?;
            }
        }
        Ok(rows)
    }

    /// Notes a changed file and its new symbols, so that the memories about that code are tied to
    /// it again. Nothing is noted while no memory has an anchor or follows a file.
    pub fn note_changed_file(&self, path: &str, new_symbols: &[i64]) -> Result<()> {
        self.run("INSERT OR IGNORE INTO unread_file SELECT ? FROM source_selection", [path])?;
        let sql = "INSERT OR REPLACE INTO touched_file SELECT ? FROM anchor LIMIT 1";
        let has_anchors = self.run_and_count(sql, [path])? > 0;
        if has_anchors {
            for symbol in new_symbols {
                self.run("INSERT OR IGNORE INTO new_symbol VALUES (?)", [symbol])?;
            }
        }
        Ok(())
    }

    /// The same as [`Self::note_changed_file`], for every file.
    pub fn note_all_files_changed(&self) -> Result<()> {
        self.note_changed_file("", &[])
    }
}
