//! A file's row in the search index.

use rusqlite::{OptionalExtension, params};

use super::{Packed, Writer};
use crate::error::Result;
use crate::facts::Outline;
use crate::resolve::FileId;
use crate::text::terms::Bag;

/// A file's terms, ready to be written.
pub struct Searchable {
    columns: [String; 4],
    packed: Packed,
}

impl Searchable {
    pub fn new(path: &str, text: &str, outline: &Outline) -> Self {
        let bags = [
            Bag::of([path.rsplit_once('.').map_or(path, |(stem, _)| stem)]),
            Bag::of(outline.iter().map(|symbol| symbol.name.as_str())),
            Bag::of(outline.iter().filter_map(|symbol| symbol.doc.as_deref())),
            Bag::of([text]),
        ];
        Self { packed: Packed::new(&bags), columns: bags.each_ref().map(Bag::spelled_out) }
    }
}

impl Writer<'_> {
    pub fn add_terms(
        &self,
        id: FileId,
        Searchable { columns: [path, names, docs, body], packed }: &Searchable,
    ) -> Result<()> {
        self.run("INSERT INTO file_terms VALUES (?, ?)", params![id.0, packed.0])?;
        self.run(
            "INSERT INTO code_words (rowid, path, names, docs, body) VALUES (?, ?, ?, ?, ?)",
            params![id.0, path, names, docs, body],
        )
    }

    pub(super) fn remove_terms(&self, id: FileId) -> Result<()> {
        let mut remove =
            self.transaction.prepare_cached("DELETE FROM file_terms WHERE file_id = ? RETURNING terms")?;
        let Some(packed) = remove.query_row([id.0], |row| row.get(0)).optional()? else { return Ok(()) };
        let [path, names, docs, body] = Packed(packed).unpack::<[Bag; 4]>()?.each_ref().map(Bag::spelled_out);
        self.run(
            "INSERT INTO code_words (code_words, rowid, path, names, docs, body) VALUES ('delete', ?, ?, ?, ?, ?)",
            params![id.0, path, names, docs, body],
        )
    }
}
