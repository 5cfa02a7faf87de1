//! The SQLite file: opening and migrating it, writing the index, and running questions.
//!
//! Every change is one transaction, so a reader sees the old index or the new one, never half.

mod blobs;
mod functions;
mod questions;
mod reader;
mod search;
mod writer;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Transaction, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use crate::error::{Error, Kind, Result};
pub use blobs::Packed;
pub use questions::{Limits, Trust, text};
pub use reader::{FactsReader, KnownFile, KnownFolder};
pub use rusqlite::params;
pub use search::Searchable;
pub use writer::{FileRow, Writer};

/// The text of a statement in `queries/internal/`.
macro_rules! query {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/queries/internal/", $name, ".sql"))
    };
}
pub(crate) use query;

const MIGRATIONS: [&str; 5] = [
    include_str!("../../schema/migrations/001_audit.sql"),
    include_str!("../../schema/migrations/002_ledger.sql"),
    include_str!("../../schema/migrations/003_agents.sql"),
    include_str!("../../schema/migrations/004_traces.sql"),
    include_str!("../../schema/migrations/005_embeddings.sql"),
];
/// "loom", so that another program's database is never taken for one.
const APPLICATION_ID: i32 = 0x6c6f_6f6d;
/// Long enough to wait out another process's first index of a very large repository.
const PATIENCE: Duration = Duration::from_secs(600);
const MAX_WAL_BYTES: i64 = 16 << 20;
/// A process reads few pages twice, so mapping them is much cheaper than caching them.
const MAPPED_BYTES: i64 = 2 << 30;

const SET_ASIDE: &str = "the database is damaged: move it aside, and the next command builds a new one, with the memories from the journal";

pub struct Store {
    connection: Connection,
    confinement: questions::Confinement,
    path: PathBuf,
}

impl Store {
    /// Opens the database at `path`, creating or migrating it as needed.
    pub fn open(path: &Path) -> Result<Self> {
        let mut connection = connect(path)?;
        let confinement = questions::Confinement::install(&mut connection)?;
        let mut store = Self { connection, confinement, path: path.to_owned() };
        if store.format()? < MIGRATIONS.len() {
            store.migrate()?;
        }
        store.connection.pragma_update(None, "synchronous", "NORMAL")?;
        store.connection.pragma_update(None, "journal_size_limit", MAX_WAL_BYTES)?;
        store.connection.pragma_update(None, "mmap_size", MAPPED_BYTES)?;
        functions::register(&store.connection)?;
        Ok(store)
    }

    /// An empty index in memory, into which the journals can be read while the real one is being built.
    pub fn scratch() -> Result<Self> {
        let store = Self::open(Path::new(":memory:"))?;
        let writer = store.writer()?;
        writer.start_over().and_then(|()| writer.add_indexes())?;
        writer.commit().map(|()| store)
    }

    /// How long to wait for another writer.
    pub fn set_patience(&self, patience: Duration) -> Result<()> {
        Ok(self.connection.busy_timeout(patience)?)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How many migrations the file has had. Refuses one that is not this loom's to change.
    fn format(&self) -> Result<usize> {
        let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                   FROM pragma_application_id, pragma_user_version";
        let (application, format, objects): (i32, u32, u32) = self
            .connection
            .query_row(sql, [], |row| row.try_into())
            .map_err(|error| at(&self.path, error))?;
        if application != APPLICATION_ID && objects > 0 {
            return Err(Error::new(
                Kind::Database,
                format!("{} is another program's database", self.path.display()),
            )
            .with_hint("move it away, or set LOOM_DB to another file"));
        }
        if format as usize > MIGRATIONS.len() {
            let (path, known) = (self.path.display(), MIGRATIONS.len());
            return Err(Error::new(
                Kind::Database,
                format!("{path} is from a newer loom (format {format}; this one reads up to {known})"),
            )
            .with_hint("upgrade loom, or set LOOM_DB to another file; nothing was changed"));
        }
        Ok(format as usize)
    }

    /// Several processes may meet a new file at once. Whichever loses a race looks again.
    fn migrate(&mut self) -> Result<()> {
        let steps = MIGRATIONS.map(|sql| {
            M::up_with_hook(sql, |transaction| {
                Ok(transaction.pragma_update(None, "application_id", APPLICATION_ID)?)
            })
        });
        let deadline = Instant::now() + Duration::from_secs(10);
        loop {
            let attempt = match self.connection.pragma_update(None, "journal_mode", "WAL") {
                Ok(()) => Migrations::from_slice(&steps).to_latest(&mut self.connection),
                Err(error) => Err(error.into()),
            };
            match attempt {
                Ok(()) => return Ok(()),
                Err(_) if self.format()? == MIGRATIONS.len() => return Ok(()),
                Err(rusqlite_migration::Error::RusqliteError { err, .. })
                    if !is_busy(&err) || Instant::now() > deadline =>
                {
                    return Err(at(&self.path, err));
                }
                Err(rusqlite_migration::Error::RusqliteError { .. }) => {
                    std::thread::sleep(Duration::from_millis(5))
                }
                Err(other) => {
                    return Err(Error::new(
                        Kind::Database,
                        format!("cannot migrate {}: {other}", self.path.display()),
                    ));
                }
            }
        }
    }

    /// Holds one state of the database until it is dropped.
    pub fn snapshot(&self) -> Result<Transaction<'_>> {
        Ok(self.connection.unchecked_transaction()?)
    }

    /// Waits for any other writer, and starts the one transaction of an update.
    pub fn writer(&self) -> Result<Writer<'_>> {
        Ok(Writer::new(Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?))
    }

    /// Differs between two calls if another process has committed in between.
    pub fn generation(&self) -> Result<i64> {
        Ok(self.connection.pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    pub fn state(&self, name: &str) -> Result<Option<String>> {
        self.value("SELECT value FROM state WHERE name = ?", [name])
    }

    /// The first column of a statement's first row.
    pub fn value<T: rusqlite::types::FromSql>(
        &self,
        sql: &str,
        parameters: impl rusqlite::Params,
    ) -> Result<Option<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_row(parameters, |row| row.get(0)).optional()?)
    }

    /// Writes the file anew, without what deleted rows left in it.
    pub fn vacuum(&self) -> Result<()> {
        Ok(self.connection.execute_batch("VACUUM")?)
    }

    /// Moves the log into the file and empties it, unless a reader needs it for more than a moment.
    pub fn empty_log(&self) -> Result<bool> {
        self.connection.busy_timeout(Duration::from_millis(500))?;
        let is_busy = self.value::<bool>("PRAGMA wal_checkpoint(TRUNCATE)", []);
        self.connection.busy_timeout(PATIENCE)?;
        Ok(is_busy? == Some(false))
    }

    pub fn check_integrity(&self) -> Result<()> {
        match self.value::<String>("PRAGMA integrity_check(1)", [])? {
            Some(fault) if fault != "ok" => {
                Err(Error::new(Kind::Database, fault).about(self.path.display()).with_hint(SET_ASIDE))
            }
            _ => Ok(()),
        }
    }
}

fn connect(path: &Path) -> Result<Connection> {
    let connection = Connection::open(path).map_err(|error| at(path, error))?;
    connection.busy_timeout(PATIENCE)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    connection.set_prepared_statement_cache_capacity(96);
    Ok(connection)
}

fn is_busy(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked))
}

fn at(path: &Path, error: rusqlite::Error) -> Error {
    Error::from(error).about(path.display())
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let (kind, hint) = match error.sqlite_error_code() {
            _ if is_busy(&error) => {
                (Kind::Busy, "another process has been writing for a long time; try again when it ends")
            }
            Some(ErrorCode::DiskFull) => {
                (Kind::Io, "free some space, or set LOOM_DB to a file on another disk; nothing was changed")
            }
            Some(
                ErrorCode::CannotOpen
                | ErrorCode::ReadOnly
                | ErrorCode::PermissionDenied
                | ErrorCode::SystemIoFailure,
            ) => (Kind::Io, "set LOOM_DB to a file on a local disk that you can write to"),
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => (Kind::Database, SET_ASIDE),
            _ => (Kind::Database, "`loom index --full` builds the index again"),
        };
        Error::new(kind, error.to_string()).with_hint(hint)
    }
}
