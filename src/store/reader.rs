//! What an update needs to know of the index that it replaces.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use rusqlite::{Connection, OptionalExtension};

use super::blobs::{Packed, has_any_key};
use super::opening::connect;
use super::{PATIENCE, Store};
use crate::error::Result;
use crate::facts::{Facts, Key};
use crate::lang::{Language, Manifest};
use crate::resolve::FileId;

#[derive(Clone)]
pub struct KnownFile {
    pub id: FileId,
    pub path: String,
    pub stamp: Option<i64>,
    pub digest: Option<i64>,
    /// What it was parsed as.
    pub language: Option<&'static Language>,
}

#[derive(Clone, PartialEq)]
pub struct KnownFolder {
    pub path: String,
    pub stamp: i64,
    pub ignore_stamp: Option<i64>,
    pub rules: i64,
    pub skipped: Option<String>,
}

impl Store {
    /// Every file, ordered by path.
    pub fn files(&self) -> Result<Vec<KnownFile>> {
        let mut statement = self.connection.prepare("SELECT id, path, stamp, digest, grammar FROM file")?;
        let rows = statement.query_map([], |row| {
            let language = row.get_ref(4)?.as_str().ok().and_then(Language::by_key);
            Ok(KnownFile {
                id: FileId(row.get(0)?),
                path: row.get(1)?,
                stamp: row.get(2)?,
                digest: row.get(3)?,
                language,
            })
        })?;
        let mut files = rows.collect::<Result<Vec<_>, _>>()?;
        // Ids were given in this order, but for files added since, so this has little to do.
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    /// Every folder, ordered by path.
    pub fn folders(&self) -> Result<Vec<KnownFolder>> {
        let mut statement = self
            .connection
            .prepare("SELECT path, stamp, ignore_stamp, rules, skipped FROM folder ORDER BY path")?;
        let rows = statement.query_map([], |row| {
            let (path, stamp, ignore_stamp, rules, skipped) = row.try_into()?;
            Ok(KnownFolder { path, stamp, ignore_stamp, rules, skipped })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    pub fn parsed_paths(&self) -> Result<Vec<String>> {
        let mut statement = self
            .connection
            .prepare_cached("SELECT path FROM file WHERE grammar IS NOT NULL ORDER BY path")?;
        Ok(statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub fn is_parsed(&self, path: &str) -> Result<bool> {
        Ok(self
            .connection
            .prepare_cached("SELECT 1 FROM file WHERE path = ? AND grammar IS NOT NULL")?
            .exists([path])?)
    }

    pub fn manifests(&self) -> Result<BTreeMap<String, Manifest>> {
        let mut statement = self
            .connection
            .prepare("SELECT path, summary FROM manifest CROSS JOIN file ON file.id = file_id")?;
        statement.query_and_then([], |row| Ok((row.get(0)?, Packed(row.get(1)?).unpack()?)))?.collect()
    }

    /// The files whose resolution read any of `keys`, which are sorted.
    pub fn readers_of(&self, keys: &[Key]) -> Result<Vec<FileId>> {
        let mut readers = Vec::new();
        if keys.is_empty() {
            return Ok(readers);
        }
        let mut statement = self.connection.prepare("SELECT file_id, keys FROM file_reads")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            if has_any_key(row.get_ref(1)?.as_blob().unwrap_or_default(), keys) {
                readers.push(FileId(row.get(0)?));
            }
        }
        Ok(readers)
    }

    /// The paths of `files`, and of all that import one of them, however indirectly.
    pub fn importers_of(&self, files: &[FileId]) -> Result<Vec<String>> {
        let ids = serde_json::Value::from_iter(files.iter().map(|file| file.0)).to_string();
        let mut statement = self.connection.prepare(super::query!("importers"))?;
        Ok(statement.query_map([ids], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
    }

    pub fn each_embedding(&self, model: &str, mut each: impl FnMut(i64, &[u8])) -> Result<()> {
        let mut statement =
            self.connection.prepare_cached("SELECT digest, vector FROM embedding WHERE model = ?")?;
        let mut rows = statement.query([model])?;
        while let Some(row) = rows.next()? {
            each(row.get(0)?, row.get_ref(1)?.as_blob().unwrap_or_default());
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
    connection: Mutex<Option<Connection>>,
}

impl FactsReader {
    fn with<T>(&self, read: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let mut slot = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let connection = match &mut *slot {
            Some(connection) => connection,
            None => slot.insert(connect(&self.path, PATIENCE)?),
        };
        Ok(read(connection)?)
    }

    pub fn facts(&self, file: FileId) -> Result<Option<Facts>> {
        let sql = "SELECT facts FROM file_facts WHERE file_id = ?";
        let blob = self.with(|connection| {
            connection.prepare_cached(sql)?.query_row([file.0], |row| row.get(0)).optional()
        })?;
        blob.map(|blob| Packed(blob).unpack()).transpose()
    }

    /// The files that provide something under `key`.
    pub fn providers(&self, key: Key) -> Result<Vec<FileId>> {
        let sql = "SELECT file_id FROM provider WHERE key = ?";
        self.with(|connection| {
            connection.prepare_cached(sql)?.query_map([key.0], |row| row.get(0).map(FileId))?.collect()
        })
    }
}
