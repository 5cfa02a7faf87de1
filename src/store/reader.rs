//! Reading what an update needs to know of the index that it replaces.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use rusqlite::{Connection, OptionalExtension, Row};

use super::blobs::Packed;
use super::connection::{BUSY_TIMEOUT, connect};
use super::database::Store;
use super::queries::query;
use super::rows::Json;
use crate::error::Result;
use crate::facts::{Facts, Key};
use crate::lang::{Language, Manifest};
use crate::resolve::FileId;

const FILES_PER_BATCH: usize = 256;

/// A file as the index last saw it. `schema/derived.sql` explains the columns.
#[derive(Clone)]
pub struct KnownFile {
    pub id: FileId,
    pub path: String,
    pub stamp: Option<i64>,
    pub digest: Option<i64>,
    /// The language that the file was parsed as. It is `None` if the file was not parsed.
    pub language: Option<&'static Language>,
}

impl KnownFile {
    /// Joins batches of files into one list that is sorted by path.
    pub fn sorted_by_path(mut batches: Vec<Vec<Self>>) -> Vec<Self> {
        // A full build gives ids in the order of paths. So once the batches are in the order of
        // their ids, only the files that were added since are out of place.
        batches.sort_unstable_by_key(|batch| batch.first().map(|file| file.id.0));
        let mut files = Vec::with_capacity(batches.iter().map(Vec::len).sum());
        for batch in batches {
            files.extend(batch);
        }
        files.sort_by(|left, right| left.path.cmp(&right.path));
        files
    }

    /// Every command reads every file's row, so this takes the columns by position.
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: FileId(row.get(0)?),
            path: row.get(1)?,
            stamp: row.get(2)?,
            digest: row.get(3)?,
            language: row.get_ref(4)?.as_str().ok().and_then(Language::by_key),
        })
    }
}

/// A folder as the index last saw it. `schema/derived.sql` explains the columns.
#[derive(Clone, PartialEq)]
pub struct KnownFolder {
    pub path: String,
    pub stamp: i64,
    pub ignore_stamp: Option<i64>,
    pub rules: i64,
    pub skipped: Option<String>,
}

impl Store {
    /// Every file, sorted by path.
    pub fn files(&self) -> Result<Vec<KnownFile>> {
        let mut batches = Vec::new();
        self.for_each_file_batch(|batch| batches.push(batch))?;
        Ok(KnownFile::sorted_by_path(batches))
    }

    /// Hands over every file in batches, so that work on them can start while the rest are read.
    pub fn for_each_file_batch(&self, mut take_batch: impl FnMut(Vec<KnownFile>)) -> Result<()> {
        let sql = "SELECT id, path, stamp, digest, coalesce(grammar, dialect) FROM file";
        let mut statement = self.connection.prepare(sql)?;
        let mut files = statement.query_map([], KnownFile::from_row)?;
        loop {
            let mut batch = Vec::with_capacity(FILES_PER_BATCH);
            for file in files.by_ref().take(FILES_PER_BATCH) {
                batch.push(file?);
            }
            let is_last = batch.len() < FILES_PER_BATCH;
            take_batch(batch);
            if is_last {
                return Ok(());
            }
        }
    }

    /// Every folder, sorted by path.
    pub fn folders(&self) -> Result<Vec<KnownFolder>> {
        let sql = "SELECT path, stamp, ignore_stamp, rules, skipped FROM folder ORDER BY path";
        let mut statement = self.connection.prepare(sql)?;
        let folders = statement.query_map([], |row| {
            let (path, stamp, ignore_stamp, rules, skipped) = row.try_into()?;
            Ok(KnownFolder { path, stamp, ignore_stamp, rules, skipped })
        })?;
        Ok(folders.collect::<rusqlite::Result<_>>()?)
    }

    /// The paths of the files that were parsed, sorted.
    pub fn parsed_paths(&self) -> Result<Vec<String>> {
        self.rows("SELECT path FROM file WHERE grammar IS NOT NULL ORDER BY path", [])
    }

    pub fn is_parsed(&self, path: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM file WHERE path = ? AND grammar IS NOT NULL";
        Ok(self.connection.prepare_cached(sql)?.exists([path])?)
    }

    /// Every manifest, by its path.
    pub fn manifests(&self) -> Result<BTreeMap<String, Manifest>> {
        let sql = "SELECT path, summary FROM manifest CROSS JOIN file ON file.id = file_id";
        let mut statement = self.connection.prepare(sql)?;
        let mut rows = statement.query([])?;
        let mut manifests = BTreeMap::new();
        while let Some(row) = rows.next()? {
            manifests.insert(row.get(0)?, Packed(row.get(1)?).unpack()?);
        }
        Ok(manifests)
    }

    /// The paths of `files`, and of every file that imports one of them, however indirectly.
    pub fn importers_of(&self, files: &[FileId]) -> Result<Vec<String>> {
        let ids: Vec<u32> = files.iter().map(|file| file.0).collect();
        self.rows(query!("importers"), [Json(ids)])
    }

    /// Calls `visit` with the digest and the vector of each text that a model has embedded.
    pub fn for_each_embedding(&self, model: &str, mut visit: impl FnMut(i64, &[u8])) -> Result<()> {
        let sql = "SELECT digest, vector FROM embedding WHERE model = ?";
        let mut statement = self.connection.prepare_cached(sql)?;
        let mut rows = statement.query([model])?;
        while let Some(row) = rows.next()? {
            let vector = row.get_ref(1)?.as_blob().map_err(rusqlite::Error::from)?;
            visit(row.get(0)?, vector);
        }
        Ok(())
    }

    pub fn facts_reader(&self) -> FactsReader {
        FactsReader { path: self.path.clone(), connection: Mutex::new(None) }
    }
}

/// Reads the committed index from any thread, while an update is being written.
pub struct FactsReader {
    path: PathBuf,
    /// It is opened on first use, since many updates need none.
    connection: Mutex<Option<Connection>>,
}

impl FactsReader {
    /// The facts of a file, if it was parsed.
    pub fn facts(&self, file: FileId) -> Result<Option<Facts>> {
        let sql = "SELECT facts FROM file_facts WHERE file_id = ?";
        let blob = self.with_connection(|connection| {
            connection.prepare_cached(sql)?.query_row([file.0], |row| row.get(0)).optional()
        })?;
        blob.map(|blob| Packed(blob).unpack()).transpose()
    }

    /// The files that provide something under `key`.
    pub fn providers(&self, key: Key) -> Result<Vec<FileId>> {
        let sql = "SELECT file_id FROM provider WHERE key = ?";
        self.with_connection(|connection| {
            let mut statement = connection.prepare_cached(sql)?;
            statement.query_map([key.0], |row| row.get(0).map(FileId))?.collect()
        })
    }

    /// Whether `is_wanted` accepts any of the files that provide something under a key.
    pub fn has_provider(&self, key: Key, is_wanted: impl Fn(FileId) -> bool) -> Result<bool> {
        let sql = "SELECT file_id FROM provider WHERE key = ?";
        self.with_connection(|connection| {
            let mut statement = connection.prepare_cached(sql)?;
            for id in statement.query_map([key.0], |row| row.get(0).map(FileId))? {
                if is_wanted(id?) {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    fn with_connection<T>(
        &self,
        read: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let mut slot = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let connection = match &mut *slot {
            Some(connection) => connection,
            None => slot.insert(connect(&self.path, BUSY_TIMEOUT)?),
        };
        Ok(read(connection)?)
    }
}
