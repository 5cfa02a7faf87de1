//! The permanent tables, which are migrated and never dropped.
//!
//! A database's format is the number of migrations that it has had.

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::Connection;
use rusqlite_migration::{M, Migrations};

use super::connection::{PAGE_BYTES, enable_wal, pause_if_busy};
use super::errors::error_in;
use super::seal::Seal;
use crate::error::{Error, Kind, Result};

const MIGRATIONS: [&str; 8] = [
    include_str!("../../schema/migrations/001_audit.sql"),
    include_str!("../../schema/migrations/002_ledger.sql"),
    include_str!("../../schema/migrations/003_agents.sql"),
    include_str!("../../schema/migrations/004_traces.sql"),
    include_str!("../../schema/migrations/005_embeddings.sql"),
    include_str!("../../schema/migrations/006_currency.sql"),
    include_str!("../../schema/migrations/007_usage.sql"),
    include_str!("../../schema/migrations/008_observations.sql"),
];
pub(super) const NEWEST_FORMAT: usize = MIGRATIONS.len();

/// It marks the file as loom's, so that another program's database is never taken for one.
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"loom");

/// The format of the database. It is an error if the file belongs to another program or to a newer
/// loom, since this loom must not change such a file.
pub(super) fn read_format(connection: &Connection, path: &Path) -> Result<usize> {
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_application_id, pragma_user_version";
    let row = connection.query_row(sql, [], |row| row.try_into());
    let (application_id, format, object_count): (i32, u32, u32) =
        row.map_err(|error| error_in(path, error))?;

    let path = path.display();
    if application_id != APPLICATION_ID && object_count > 0 {
        return Err(Error::new(Kind::Database, format!("{path} is another program's database"))
            .with_hint("move it away, or set LOOM_DB to another file"));
    }
    if format as usize > NEWEST_FORMAT {
        let message = format!(
            "{path} is from a newer loom (format {format}; this one reads up to {NEWEST_FORMAT})"
        );
        return Err(Error::new(Kind::Database, message)
            .with_hint("upgrade loom, or set LOOM_DB to another file; nothing was changed"));
    }
    Ok(format as usize)
}

/// Brings the database to the newest format.
///
/// Several processes may meet a new file at once, so one that loses a race tries again. The `seal`
/// is written in the migration's own transaction, so that none of them finds the file without it.
pub(super) fn migrate(
    connection: &mut Connection,
    path: &Path,
    timeout: Duration,
    seal: Option<Seal>,
) -> Result<()> {
    let steps = MIGRATIONS.map(|sql| migration_step(sql, seal.clone()));
    connection.pragma_update(None, "page_size", PAGE_BYTES)?;
    let started = Instant::now();
    loop {
        enable_wal(connection, timeout).map_err(|error| error.about(path.display()))?;
        let Err(failure) = Migrations::from_slice(&steps).to_latest(connection) else {
            return Ok(());
        };
        // Another process may have done the work in the meantime.
        if read_format(connection, path)? == NEWEST_FORMAT {
            return Ok(());
        }
        let rusqlite_migration::Error::RusqliteError { err: cause, .. } = failure else {
            let message = format!("cannot migrate {}: {failure}", path.display());
            return Err(Error::new(Kind::Database, message)
                .with_hint("move it away, or set LOOM_DB to another file"));
        };
        pause_if_busy(cause, started, timeout).map_err(|error| error_in(path, error))?;
    }
}

fn migration_step(sql: &'static str, seal: Option<Seal>) -> M<'static> {
    M::up_with_hook(sql, move |transaction| {
        if let Some(seal) = &seal {
            seal.write(transaction)?;
        }
        Ok(transaction.pragma_update(None, "application_id", APPLICATION_ID)?)
    })
}
