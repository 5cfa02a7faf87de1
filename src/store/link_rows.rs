//! Writing a file's matches, and the names, uses and edges that linking makes of them.

use rusqlite::params;
use xxhash_rust::xxh3::xxh3_64;

use super::blobs::Packed;
use super::link_reader::StoredName;
use super::writer::Writer;
use crate::error::Result;
use crate::facts::{FIRST_NAME_ROW, MAX_ROWS_PER_FILE, Marks};
use crate::link::{
    Declaration, Link, LinkEdge, Matches, NamedFile, NumberedName, Use, is_plain_key, used_keys,
};
use crate::resolve::{CallForm, EdgeKind, FileId};

/// The `seq` of a file's first edge that a rule made. The resolver's edges all lie below it.
const FIRST_LINK_SEQ: i64 = 1 << 32;

/// A use of a name, and where it leads.
pub struct UseRow<'u> {
    pub used: &'u Use,
    pub link: Link<'u>,
    /// The names that the link's positions stand for.
    pub candidates: &'u [StoredName],
}

impl Writer<'_> {
    /// `shared` is the part of the matches that bears on other files.
    pub fn replace_matches(
        &self,
        file: FileId,
        path: &str,
        matches: &Matches,
        shared: Option<&Matches>,
    ) -> Result<()> {
        self.run("DELETE FROM file_matches WHERE file_id = ?", [file.0])?;
        self.run("DELETE FROM shared_matches WHERE path = ?", [path])?;
        if !matches.is_empty() {
            self.run(
                "INSERT INTO file_matches VALUES (?, ?)",
                params![file.0, Packed::new(matches).0],
            )?;
        }
        if let Some(shared) = shared {
            self.run(
                "INSERT INTO shared_matches VALUES (?, ?)",
                params![path, Packed::new(shared).0],
            )?;
        }
        Ok(())
    }

    /// Replaces a file's names, with their symbols, and its guards.
    pub fn replace_names(&self, file: &NamedFile) -> Result<()> {
        let range = [file.id.row(FIRST_NAME_ROW), file.id.row(MAX_ROWS_PER_FILE - 1)];
        self.run("DELETE FROM app_name WHERE id BETWEEN ? AND ?", range)?;
        self.run("DELETE FROM symbol WHERE id BETWEEN ? AND ?", range)?;
        self.run("DELETE FROM app_guard WHERE file_id = ?", [file.id.0])?;
        for (seq, name) in (0..).zip(&file.names) {
            self.add_name(file.id, seq, name)?;
            if name.symbol_id() == name.id {
                self.add_symbol_of_name(file.id, name)?;
            }
        }
        for (seq, (guarded, guard, ..)) in (0_u32..).zip(file.guards()) {
            let row = params![file.id.0, seq, guarded, guard.symbol, guard.written];
            self.run("INSERT INTO app_guard VALUES (?, ?, ?, ?, ?)", row)?;
        }
        Ok(())
    }

    fn add_name(&self, file: FileId, seq: u32, name: &NumberedName) -> Result<()> {
        let Declaration { kind, group, runs, visible, may_repeat, source, place, rule, .. } =
            name.declaration;
        let visible_lines = visible.as_ref().and_then(|visible| visible.lines);
        let handler = runs.as_ref().map(|handler| &handler.written);
        let row = params![
            name.id,
            file.0,
            seq,
            name.symbol_id(),
            kind,
            name.key.as_str(),
            name.key.has_holes(),
            group.is_some(),
            may_repeat,
            visible.as_ref().map(|visible| &visible.path),
            visible_lines.map(|lines| lines.first),
            visible_lines.map(|lines| lines.last),
            place.line,
            place.column,
            source,
            name.declaration.handler(),
            handler.filter(|written| !written.is_empty()),
            rule.to_string()
        ];
        self.run(
            "INSERT INTO app_name VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            row,
        )
    }

    fn add_symbol_of_name(&self, file: FileId, name: &NumberedName) -> Result<()> {
        let Declaration { kind, body, place, .. } = name.declaration;
        let sql = "INSERT INTO symbol (id, file_id, name, kind, line, end_line,
                                       signature, body, branches, marks, column)
                   SELECT ?1, ?2, ?3, 'name', ?4, max(?4, min(?5, coalesce(lines, 1))),
                          ?6, ?7, 0, ?8, ?9
                   FROM file WHERE id = ?2";
        let row = params![
            name.id,
            file.0,
            name.key.as_str(),
            place.line,
            body.map_or(place.line, |body| body.last),
            kind,
            xxh3_64(name.key.as_str().as_bytes()) as i64,
            Marks::UNLISTED.bits(),
            place.column
        ];
        self.run(sql, row)
    }

    /// Replaces a file's uses of names, and all its edges that rules made.
    pub fn replace_links(&self, file: &NamedFile, uses: &[UseRow]) -> Result<()> {
        self.remove_rows(file.id, &["app_use", "app_link"])?;
        let sql = "DELETE FROM edge WHERE file_id = ? AND seq >= ?";
        self.run(sql, params![file.id.0, FIRST_LINK_SEQ])?;

        let mut edges = file.edges_to_symbols();
        for (seq, row) in (0_u32..).zip(uses) {
            let UseRow { used, link, candidates } = row;
            let source = file.source_of(used);
            self.add_use(file.id, seq, source, row)?;
            for name in link.names.iter().map(|&position| &candidates[position]) {
                let row = params![file.id.0, seq, name.id, !link.is_certain];
                self.run("INSERT INTO app_link VALUES (?, ?, ?, ?)", row)?;
                edges.push(LinkEdge {
                    kind: EdgeKind::UsesName,
                    place: used.place,
                    written: link.key.as_str(),
                    source,
                    target: Some(name.symbol_id),
                    rule: &used.rule,
                    is_certain: link.is_certain,
                });
            }
        }
        for (seq, edge) in (FIRST_LINK_SEQ..).zip(edges) {
            self.add_link_edge(file.id, seq, &edge)?;
        }
        Ok(())
    }

    fn add_use(&self, file: FileId, seq: u32, source: Option<i64>, row: &UseRow) -> Result<()> {
        let UseRow { used, link, .. } = row;
        let Some((kind, keys)) = used_keys(used) else { return Ok(()) };
        let has_alternatives = keys.len() > 1;
        let row = params![
            file.0,
            seq,
            kind,
            link.key.as_str(),
            link.key.has_holes(),
            has_alternatives,
            !has_alternatives && is_plain_key(kind, link.key),
            used.is_optional,
            used.is_certain,
            used.place.line,
            used.place.column,
            source,
            used.rule.to_string()
        ];
        self.run("INSERT INTO app_use VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    }

    fn add_link_edge(&self, file: FileId, seq: i64, edge: &LinkEdge) -> Result<()> {
        let row = params![
            file.0,
            seq,
            edge.kind as u8,
            edge.place.line,
            edge.written,
            edge.source,
            edge.target,
            CallForm::Qualified as u8,
            edge.place.column,
            edge.rule.to_string(),
            !edge.is_certain
        ];
        self.run("INSERT INTO edge VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?, ?, NULL, ?, ?)", row)
    }
}
