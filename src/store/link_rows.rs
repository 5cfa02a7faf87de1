//! Writing a file's matches, and the names, uses and edges that linking makes of them.
//!
//! An edit has many files linked again, and most of them end up with the rows that they have. So
//! the rows are hashed first, and written only if that hash is not the stored one.

use bumpalo::Bump;
use rusqlite::params;
use rusqlite::types::ValueRef;
use xxhash_rust::xxh3::xxh3_64;

use super::blobs::Packed;
use super::link_reader::{StoredName, UNUSED_FRAMEWORKS};
use super::writer::{ROWS_PER_INSERT, Writer, integer, integer_or_null};
use crate::error::Result;
use crate::facts::{FIRST_NAME_ROW, MAX_ROWS_PER_FILE, Marks};
use crate::frameworks::RuleSet;
use crate::link::{
    Declaration, Link, LinkEdge, Matches, NamedFile, NumberedName, RuleName, Use, is_plain_key,
    used_keys,
};
use crate::resolve::{CallForm, EdgeKind, FileId};

/// The `seq` of a file's first edge that a rule made. The resolver's edges all lie below it.
pub(super) const FIRST_LINK_SEQ: i64 = 1 << 32;

/// A use of a name, and where it leads.
pub struct UseRow<'u> {
    pub used: &'u Use,
    pub link: Link<'u>,
    /// The names that the link's positions stand for.
    pub candidates: &'u [StoredName],
}

/// The two sets of a file's rows that linking replaces, each as a whole.
#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum RowSet {
    Names,
    Links,
}

impl Writer<'_> {
    /// Stores what `Store::was_built_with` compares with.
    pub fn note_frameworks(&self, rules: &RuleSet) -> Result<()> {
        self.set_state(UNUSED_FRAMEWORKS, &rules.unused_frameworks().join(" "))
    }

    /// `shared` is the part of the matches that bears on other files.
    pub fn replace_matches(
        &self,
        file: FileId,
        path: &str,
        matches: &Matches,
        shared: Option<&Matches>,
    ) -> Result<()> {
        if matches.is_empty() {
            self.remove_rows(file, &["file_matches"])?;
        } else {
            let row = params![file.0, Packed::new(matches).0];
            self.run("INSERT OR REPLACE INTO file_matches VALUES (?, ?)", row)?;
        }
        match shared {
            None => self.run("DELETE FROM shared_matches WHERE path = ?", [path]),
            Some(shared) => {
                let row = params![path, Packed::new(shared).0];
                self.run("INSERT OR REPLACE INTO shared_matches VALUES (?, ?)", row)
            }
        }
    }

    /// Replaces a file's names, with their symbols, and its guards.
    pub fn replace_names(&self, file: &NamedFile) -> Result<()> {
        let texts = Bump::new();
        let line_count = if file.names.is_empty() { 1 } else { self.line_count(file.id)? };
        let mut names = Vec::new();
        let mut symbols = Vec::new();
        for (seq, name) in (0..).zip(&file.names) {
            names.push(name_row(file.id, seq, name, &texts));
            if name.symbol_id() == name.id {
                symbols.push(symbol_row(file.id, name, line_count));
            }
        }
        let mut guards = Vec::new();
        for (seq, (guarded, guard, ..)) in (0_u32..).zip(file.guards()) {
            guards.push([
                integer(file.id.0),
                integer(seq),
                integer(guarded),
                integer_or_null(guard.symbol),
                guard.written.as_str().into(),
            ]);
        }
        let values = [names.as_flattened(), symbols.as_flattened(), guards.as_flattened()];
        if !self.update_digest(file, RowSet::Names, values)? {
            return Ok(());
        }

        let range = [file.id.row(FIRST_NAME_ROW), file.id.row(MAX_ROWS_PER_FILE - 1)];
        self.run("DELETE FROM app_name WHERE id BETWEEN ? AND ?", range)?;
        self.run("DELETE FROM symbol WHERE id BETWEEN ? AND ?", range)?;
        self.remove_rows(file.id, &["app_guard"])?;
        self.insert_rows("app_name", 1, names.into_iter())?;
        self.insert_rows("symbol", 1, symbols.into_iter())?;
        self.insert_rows("app_guard", ROWS_PER_INSERT, guards.into_iter())
    }

    /// Replaces a file's uses of names, and all its edges that rules made.
    pub fn replace_links(&self, file: &NamedFile, use_rows: &[UseRow]) -> Result<()> {
        let texts = Bump::new();
        let mut uses = Vec::new();
        let mut links = Vec::new();
        let mut edges = file.edges_to_symbols();
        for (seq, row) in (0_u32..).zip(use_rows) {
            let UseRow { used, link, candidates } = row;
            let source = file.source_of(used);
            uses.extend(use_row(file.id, seq, source, row, &texts));
            for name in link.names.iter().map(|&position| &candidates[position]) {
                let is_possible = integer(!link.is_certain);
                links.push([integer(file.id.0), integer(seq), integer(name.id), is_possible]);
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
        let numbered = (FIRST_LINK_SEQ..).zip(&edges);
        let edges: Vec<_> =
            numbered.map(|(seq, edge)| edge_row(file.id, seq, edge, &texts)).collect();
        let values = [uses.as_flattened(), links.as_flattened(), edges.as_flattened()];
        if !self.update_digest(file, RowSet::Links, values)? {
            return Ok(());
        }

        self.remove_rows(file.id, &["app_use", "app_link"])?;
        let sql = "DELETE FROM edge WHERE file_id = ? AND seq >= ?";
        self.run(sql, params![file.id.0, FIRST_LINK_SEQ])?;
        self.insert_rows("app_use", ROWS_PER_INSERT, uses.into_iter())?;
        self.insert_rows("app_link", ROWS_PER_INSERT, links.into_iter())?;
        self.insert_rows("edge", ROWS_PER_INSERT, edges.into_iter())
    }

    fn line_count(&self, file: FileId) -> Result<u32> {
        let sql = "SELECT coalesce(lines, 1) FROM file WHERE id = ?";
        Ok(self.transaction.prepare_cached(sql)?.query_row([file.0], |row| row.get(0))?)
    }

    /// Stores the hash of a set of rows, and says whether they must be written.
    fn update_digest(
        &self,
        file: &NamedFile,
        set: RowSet,
        values_by_table: [&[ValueRef]; 3],
    ) -> Result<bool> {
        // Such a file may be gone, and must leave nothing behind.
        if file.matches.is_empty() {
            self.remove_rows(file.id, &["link_digest"])?;
            return Ok(true);
        }
        let sql = "INSERT INTO link_digest VALUES (?, ?, ?)
                   ON CONFLICT DO UPDATE SET digest = ?3 WHERE digest != ?3";
        let set_name: &str = set.into();
        Ok(self.run_and_count(sql, params![file.id.0, set_name, digest(values_by_table)])? > 0)
    }
}

fn digest(values_by_table: [&[ValueRef]; 3]) -> i64 {
    let mut bytes = Vec::new();
    for values in values_by_table {
        bytes.extend(values.len().to_le_bytes());
        for value in values {
            bytes.push(value.data_type() as u8);
            if let ValueRef::Integer(number) = value {
                bytes.extend(number.to_le_bytes());
            } else if let ValueRef::Text(text) = value {
                bytes.extend(text.len().to_le_bytes());
                bytes.extend_from_slice(text);
            }
        }
    }
    xxh3_64(&bytes) as i64
}

fn rule_text<'t>(rule: &RuleName, texts: &'t Bump) -> ValueRef<'t> {
    ValueRef::from(&*texts.alloc_str(&rule.to_string()))
}

fn name_row<'r>(
    file: FileId,
    seq: u32,
    name: &'r NumberedName,
    texts: &'r Bump,
) -> [ValueRef<'r>; 18] {
    let Declaration { kind, group, runs, visible, may_repeat, source, place, rule, .. } =
        name.declaration;
    let visible_lines = visible.as_ref().and_then(|visible| visible.lines);
    let handler = runs.as_ref().map(|handler| handler.written.as_str());
    [
        integer(name.id),
        integer(file.0),
        integer(seq),
        integer(name.symbol_id()),
        kind.as_str().into(),
        name.key.as_str().into(),
        integer(name.key.has_holes()),
        integer(group.is_some()),
        integer(*may_repeat),
        visible.as_ref().map(|visible| visible.path.as_str()).into(),
        integer_or_null(visible_lines.map(|lines| lines.first)),
        integer_or_null(visible_lines.map(|lines| lines.last)),
        integer(place.line),
        integer_or_null(place.column),
        integer_or_null(*source),
        integer_or_null(name.declaration.handler()),
        handler.filter(|written| !written.is_empty()).into(),
        rule_text(rule, texts),
    ]
}

fn symbol_row<'r>(file: FileId, name: &'r NumberedName, line_count: u32) -> [ValueRef<'r>; 14] {
    let Declaration { kind, body, place, .. } = name.declaration;
    let end_line = body.map_or(place.line, |body| body.last.min(line_count).max(place.line));
    let (parent, nested_name, doc) = (ValueRef::Null, ValueRef::Null, ValueRef::Null);
    let branches = integer(0);
    [
        integer(name.id),
        integer(file.0),
        parent,
        name.key.as_str().into(),
        nested_name,
        "name".into(),
        integer(place.line),
        integer(end_line),
        kind.as_str().into(),
        doc,
        integer(xxh3_64(name.key.as_str().as_bytes()) as i64),
        branches,
        integer(Marks::UNLISTED.bits()),
        integer_or_null(place.column),
    ]
}

fn use_row<'r>(
    file: FileId,
    seq: u32,
    source: Option<i64>,
    row: &'r UseRow,
    texts: &'r Bump,
) -> Option<[ValueRef<'r>; 13]> {
    let UseRow { used, link, .. } = row;
    let (kind, keys) = used_keys(used)?;
    let has_alternatives = keys.len() > 1;
    Some([
        integer(file.0),
        integer(seq),
        kind.into(),
        link.key.as_str().into(),
        integer(link.key.has_holes()),
        integer(has_alternatives),
        integer(!has_alternatives && is_plain_key(kind, link.key)),
        integer(used.is_optional),
        integer(used.is_certain),
        integer(used.place.line),
        integer_or_null(used.place.column),
        integer_or_null(source),
        rule_text(&used.rule, texts),
    ])
}

fn edge_row<'r>(
    file: FileId,
    seq: i64,
    edge: &LinkEdge<'r>,
    texts: &'r Bump,
) -> [ValueRef<'r>; 13] {
    let is_unknown = integer(false);
    let library_symbol = ValueRef::Null;
    [
        integer(file.0),
        integer(seq),
        integer(edge.kind as u8),
        integer(edge.place.line),
        edge.written.into(),
        integer_or_null(edge.source),
        integer_or_null(edge.target),
        is_unknown,
        integer(CallForm::Qualified as u8),
        integer_or_null(edge.place.column),
        library_symbol,
        rule_text(edge.rule, texts),
        integer(!edge.is_certain),
    ]
}
