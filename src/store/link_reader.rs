//! Reading the stored matches, names and uses that linking needs.

use std::collections::BTreeSet;

use rusqlite::named_params;
use serde::{Deserialize, Serialize};

use super::blobs::Packed;
use super::database::Store;
use super::queries::query;
use super::rows::Json;
use crate::error::Result;
use crate::facts::{FIRST_NAME_ROW, MAX_ROWS_PER_FILE};
use crate::frameworks::RuleSet;
use crate::link::{
    Candidate, InputChanges, Lines, Matches, NameIdentity, NameKey, SharedMatches, Visibility,
};
use crate::resolve::FileId;

/// The row of `state` that names the frameworks whose rules were left out.
pub(super) const UNUSED_FRAMEWORKS: &str = "unused_frameworks";

/// A name that a use may lead to.
pub struct StoredName {
    pub id: i64,
    pub symbol_id: i64,
    pub candidate: Candidate,
}

/// A use of a name, as far as it tells whether its file must be linked again.
pub struct StoredUse {
    pub file: FileId,
    pub key: NameKey,
    /// Whether it has keys other than `key`.
    pub has_alternatives: bool,
}

/// The keys from `first` to `last`.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct KeyRange(String, String);

impl KeyRange {
    pub fn only(key: &str) -> Self {
        Self(key.to_owned(), key.to_owned())
    }

    pub fn starting_with(prefix: &str) -> Self {
        Self(prefix.to_owned(), format!("{prefix}{}", char::MAX))
    }
}

impl Store {
    /// What the rules found in a file. It is `None` if they found nothing.
    pub fn matches(&self, file: FileId) -> Result<Option<Matches>> {
        let sql = "SELECT matches FROM file_matches WHERE file_id = ?";
        let mut statement = self.connection.prepare_cached(sql)?;
        let mut rows = statement.query([file.0])?;
        rows.next()?.map(|row| Packed(row.get(0)?).unpack()).transpose()
    }

    pub fn has_matches(&self, file: FileId) -> Result<bool> {
        let sql = "SELECT 1 FROM file_matches WHERE file_id = ?";
        Ok(self.connection.prepare_cached(sql)?.exists([file.0])?)
    }

    /// Whether the index was built with the frameworks that are in use in `rules`, and no others.
    pub fn was_built_with(&self, rules: &RuleSet) -> Result<bool> {
        Ok(self.state(UNUSED_FRAMEWORKS)? == Some(rules.unused_frameworks().join(" ")))
    }

    pub fn has_any_matches(&self) -> Result<bool> {
        Ok(self.connection.prepare("SELECT 1 FROM file_matches")?.exists([])?)
    }

    pub fn shared_matches(&self) -> Result<SharedMatches> {
        let mut statement = self.connection.prepare("SELECT path, matches FROM shared_matches")?;
        let rows = statement.query_map([], |row| <(String, Vec<u8>)>::try_from(row))?;
        rows.map(|row| {
            let (path, matches) = row?;
            Ok((path, Packed(matches).unpack()?))
        })
        .collect()
    }

    /// The names that a file declares, in the order of their places.
    pub fn names_in(&self, file: FileId) -> Result<Vec<NameIdentity>> {
        let sql = "SELECT id, symbol_id, handler_id, kind, key, has_holes, may_repeat, visible_path
                   FROM app_name WHERE id BETWEEN ? AND ? ORDER BY seq";
        let range = [file.row(FIRST_NAME_ROW), file.row(MAX_ROWS_PER_FILE - 1)];
        let mut statement = self.connection.prepare_cached(sql)?;
        let names = statement.query_map(range, |row| {
            Ok(NameIdentity {
                id: row.get("id")?,
                symbol_id: row.get("symbol_id")?,
                handler_id: row.get("handler_id")?,
                kind: row.get("kind")?,
                key: NameKey::from_shown(row.get::<_, String>("key")?, row.get("has_holes")?),
                may_repeat: row.get("may_repeat")?,
                visible_path: row.get("visible_path")?,
            })
        })?;
        Ok(names.collect::<rusqlite::Result<_>>()?)
    }

    /// The names of a kind whose keys lie in some ranges, or have holes.
    pub fn candidate_names(&self, kind: &str, ranges: &[KeyRange]) -> Result<Vec<StoredName>> {
        #[derive(Deserialize)]
        struct Row {
            id: i64,
            symbol_id: i64,
            handler_id: Option<i64>,
            key: String,
            has_holes: bool,
            may_repeat: bool,
            path: String,
            visible_path: Option<String>,
            visible_from: Option<u32>,
            visible_to: Option<u32>,
        }
        let parameters = named_params! {":kind": kind, ":ranges": Json(ranges)};
        let rows: Vec<Row> = self.rows(query!("links/candidates"), parameters)?;
        let names = rows.into_iter().map(|row| {
            let lines =
                row.visible_from.zip(row.visible_to).map(|(first, last)| Lines { first, last });
            let candidate = Candidate {
                key: NameKey::from_shown(row.key, row.has_holes),
                path: row.path,
                visible: row.visible_path.map(|path| Visibility { path, lines }),
                may_repeat: row.may_repeat,
                handler: row.handler_id,
                means: Some(row.symbol_id).filter(|&symbol| symbol != row.id),
            };
            StoredName { id: row.id, symbol_id: row.symbol_id, candidate }
        });
        Ok(names.collect())
    }

    /// The uses that may lead to a name of a kind with one of the `keys`, or with any key.
    pub fn uses_near(&self, kind: &str, keys: Option<&[&str]>) -> Result<Vec<StoredUse>> {
        let parameters = named_params! {":kind": kind, ":keys": keys.map(Json)};
        let rows: Vec<(u32, String, bool, bool)> =
            self.rows(query!("links/uses_near"), parameters)?;
        let uses = rows.into_iter().map(|(file, key, has_holes, has_alternatives)| StoredUse {
            file: FileId(file),
            key: NameKey::from_shown(key, has_holes),
            has_alternatives,
        });
        Ok(uses.collect())
    }

    /// The files with a name whose key depends on mounts.
    pub fn files_with_grouped_names(&self) -> Result<Vec<FileId>> {
        self.file_ids("SELECT DISTINCT file_id FROM app_name WHERE is_grouped", [])
    }

    /// The files that declare or use a name of a kind.
    pub fn files_with_kind(&self, kind: &str) -> Result<Vec<FileId>> {
        let sql = "SELECT file_id FROM app_name WHERE kind = ?1
                   UNION SELECT file_id FROM app_use WHERE kind = ?1";
        self.file_ids(sql, [kind])
    }

    /// The files that mention a wrapper that has changed, or asked for offers that have.
    pub fn files_affected_by(&self, changes: &InputChanges) -> Result<BTreeSet<FileId>> {
        let sql = "SELECT DISTINCT file_id FROM edge
                   WHERE target_id IN (SELECT value FROM json_each(?)) AND rule IS NULL";
        let mentioning = self.file_ids(sql, [Json(&changes.wrappers)])?;
        Ok(mentioning.into_iter().chain(self.readers_of(&changes.keys)?).collect())
    }

    fn file_ids(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<Vec<FileId>> {
        Ok(self.rows(sql, parameters)?.into_iter().map(FileId).collect())
    }
}
