//! Writing the search index, `code_words`, which has one row of terms for each parsed file.

use rusqlite::{Connection, OptionalExtension, params};

use super::blobs::Packed;
use crate::error::Result;
use crate::facts::Outline;
use crate::resolve::FileId;
use crate::text::terms::Bag;

const MIN_BATCH_BYTES: usize = 1 << 20;
const MAX_BATCH_BYTES: usize = 16 << 20;

/// How many bytes of terms FTS5 holds in memory before it writes a segment.
const FTS_BUFFER_BYTES: i64 = 64 << 20;
const FTS_SEGMENTS_PER_MERGE: i64 = 12;

/// One value for each column of `code_words`: the path, the names, the docs and the body.
type Columns<T> = [T; 4];

/// A file's terms, ready to be written.
pub struct FileTerms {
    columns: Columns<String>,
    /// The same terms, for `file_terms`. FTS5 must be given them again to remove the row.
    packed: Packed,
}

impl FileTerms {
    pub fn new(path: &str, text: &str, outline: &Outline) -> Self {
        let path_without_extension = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        let listed = outline.iter().filter(|symbol| symbol.is_listed());
        let bags: Columns<Bag> = [
            Bag::of([path_without_extension]),
            Bag::of(listed.clone().map(|symbol| symbol.name.as_str())),
            Bag::of(listed.filter_map(|symbol| symbol.doc.as_deref())),
            Bag::of([text]),
        ];
        Self { packed: Packed::new(&bags), columns: bags.each_ref().map(Bag::to_repeated_terms) }
    }
}

/// The rows that FTS5 has not been given yet.
///
/// FTS5 writes a segment, which it must merge later, whenever a row comes out of order or another
/// table is written in bulk. So it is given many rows at a time, sorted.
#[derive(Default)]
pub(super) struct PendingTerms {
    rows: Vec<(FileId, Columns<String>)>,
    pending_bytes: usize,
    written_bytes: usize,
}

impl PendingTerms {
    pub fn add(&mut self, connection: &Connection, id: FileId, terms: FileTerms) -> Result<()> {
        let mut insert = connection.prepare_cached("INSERT INTO file_terms VALUES (?, ?)")?;
        insert.execute(params![id.0, terms.packed.0])?;
        self.pending_bytes += terms.columns.iter().map(String::len).sum::<usize>();
        self.rows.push((id, terms.columns));

        // Batches grow with the build, so that a small build leaves little work for its end.
        let batch_bytes = (self.written_bytes / 4).clamp(MIN_BATCH_BYTES, MAX_BATCH_BYTES);
        if self.pending_bytes > batch_bytes {
            self.flush(connection)?;
        }
        Ok(())
    }

    pub fn flush(&mut self, connection: &Connection) -> Result<()> {
        let sql = "INSERT INTO code_words (rowid, path, names, docs, body) VALUES (?, ?, ?, ?, ?)";
        self.written_bytes += std::mem::take(&mut self.pending_bytes);
        self.rows.sort_unstable_by_key(|(id, _)| *id);
        for (id, [path, names, docs, body]) in self.rows.drain(..) {
            connection.prepare_cached(sql)?.execute(params![id.0, path, names, docs, body])?;
        }
        Ok(())
    }
}

/// Makes a new `code_words` write fewer and larger segments, which need less merging.
pub(super) fn configure(connection: &Connection) -> Result<()> {
    let set_option = "INSERT INTO code_words (code_words, rank) VALUES (?, ?)";
    connection.execute(set_option, params!["hashsize", FTS_BUFFER_BYTES])?;
    connection.execute(set_option, params!["automerge", FTS_SEGMENTS_PER_MERGE])?;
    Ok(())
}

/// Removes a file from the search index, if it is there.
pub(super) fn remove_terms(connection: &Connection, id: FileId) -> Result<()> {
    let sql = "DELETE FROM file_terms WHERE file_id = ? RETURNING terms";
    let blob = connection.prepare_cached(sql)?.query_row([id.0], |row| row.get(0)).optional()?;
    let Some(blob) = blob else { return Ok(()) };

    let bags: Columns<Bag> = Packed(blob).unpack()?;
    let [path, names, docs, body] = bags.each_ref().map(Bag::to_repeated_terms);
    let sql = "INSERT INTO code_words (code_words, rowid, path, names, docs, body)
               VALUES ('delete', ?, ?, ?, ?, ?)";
    connection.prepare_cached(sql)?.execute(params![id.0, path, names, docs, body])?;
    Ok(())
}
