//! The one transaction in which a change is written.

use std::cell::RefCell;

use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Params, Transaction, TransactionBehavior};

use super::connection::try_disable_wal;
use super::database::Store;
use super::library_symbols::LibrarySymbols;
use super::reads::PendingReads;
use super::terms::PendingTerms;
use crate::error::Result;

/// Inserting this many rows in a statement takes half the time of one row in each.
pub(super) const ROWS_PER_INSERT: usize = 16;

/// An open transaction. Dropping it without [`Writer::commit`] changes nothing.
pub struct Writer<'s> {
    pub(super) transaction: Transaction<'s>,
    pub(super) pending_terms: RefCell<PendingTerms>,
    pub(super) pending_reads: RefCell<PendingReads>,
    pub(super) library_symbols: RefCell<LibrarySymbols>,
}

impl Store {
    /// Waits for any other writer, and starts a transaction.
    pub fn writer(&self) -> Result<Writer<'_>> {
        self.start_logging()?;
        self.begin_writing()
    }

    /// A writer for the first index, or `None` if there is an index by now. Call
    /// [`Store::start_logging`] after its commit.
    ///
    /// It works without the write-ahead log. The log would write every page twice for the sake of
    /// readers, who have nothing to read yet.
    pub fn first_index_writer(&self) -> Result<Option<Writer<'_>>> {
        if self.state("index")?.is_some() {
            return Ok(None);
        }
        try_disable_wal(&self.connection, self.timeout)?;
        let writer = self.begin_writing()?;
        // Another process may have built the index while this one waited for the lock.
        if self.state("index")?.is_some() {
            return Ok(None);
        }
        Ok(Some(writer))
    }

    fn begin_writing(&self) -> Result<Writer<'_>> {
        let behavior = TransactionBehavior::Immediate;
        Ok(Writer {
            transaction: Transaction::new_unchecked(&self.connection, behavior)?,
            pending_terms: RefCell::default(),
            pending_reads: RefCell::default(),
            library_symbols: RefCell::default(),
        })
    }
}

impl Writer<'_> {
    /// Runs a statement that returns no rows.
    pub fn run(&self, sql: &str, parameters: impl Params) -> Result<()> {
        self.run_and_count(sql, parameters)?;
        Ok(())
    }

    /// Runs a statement, and returns how many rows it changed.
    pub fn run_and_count(&self, sql: &str, parameters: impl Params) -> Result<usize> {
        Ok(self.transaction.prepare_cached(sql)?.execute(parameters)?)
    }

    /// The rowid of the row that was inserted last.
    pub fn last_rowid(&self) -> i64 {
        self.transaction.last_insert_rowid()
    }

    /// Sets the value that [`Store::state`] returns for a name.
    pub fn set_state(&self, name: &str, value: &str) -> Result<()> {
        self.run("INSERT OR REPLACE INTO state (name, value) VALUES (?, ?)", [name, value])
    }

    /// Writes the keys that files have read so far, so that [`Store::readers_of`] sees them.
    pub fn flush_reads(&self) -> Result<()> {
        self.pending_reads.take().write(&self.transaction)
    }

    pub fn commit(self) -> Result<()> {
        self.flush_reads()?;
        self.library_symbols.take().remove_unused(&self.transaction)?;
        Ok(self.transaction.commit()?)
    }

    /// Inserts `rows`, with `batch_size` of them in each statement. Those that are left over are
    /// inserted one at a time.
    pub(super) fn insert_rows<'v, const COLUMNS: usize>(
        &self,
        table: &str,
        batch_size: usize,
        mut rows: impl ExactSizeIterator<Item = [ValueRef<'v>; COLUMNS]>,
    ) -> Result<()> {
        for row_count in [batch_size, 1] {
            if rows.len() < row_count {
                continue;
            }
            let sql = insert_statement(table, COLUMNS, row_count);
            let mut insert = self.transaction.prepare_cached(&sql)?;
            while rows.len() >= row_count {
                let values = rows.by_ref().take(row_count).flatten();
                for (parameter, value) in (1..).zip(values) {
                    insert.raw_bind_parameter(parameter, ToSqlOutput::Borrowed(value))?;
                }
                insert.raw_execute()?;
            }
        }
        Ok(())
    }
}

fn insert_statement(table: &str, column_count: usize, row_count: usize) -> String {
    let row = format!("(?{}),", ",?".repeat(column_count - 1));
    let rows = row.repeat(row_count);
    // Without OR FAIL, each statement would keep a journal of its own.
    format!("INSERT OR FAIL INTO {table} VALUES {}", rows.trim_end_matches(','))
}

pub(super) fn integer(value: impl Into<i64>) -> ValueRef<'static> {
    ValueRef::Integer(value.into())
}

pub(super) fn integer_or_null(value: Option<impl Into<i64>>) -> ValueRef<'static> {
    value.map_or(ValueRef::Null, integer)
}
