//! The places at which a framework's rule names the symbol: in a string, a template or a lookup.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::Deserialize;

use super::subject::Subject;
use crate::error::Result;
use crate::facts::Position;
use crate::index::{Certainty, Index};
use crate::store::{named_params, query};
use crate::text::body::Lines;
use crate::text::whole_words;

/// What joins the names of a path in one word, as in the lookup `author__name`.
const PART_SEPARATOR: &str = "__";

#[derive(Default)]
pub struct LinkedPlaces {
    /// Where the old name is written and certainly means the symbol, by path.
    spelled: BTreeMap<String, BTreeSet<Position>>,
    /// The path and the line of each link that has no such place.
    pub implied: BTreeSet<(String, u32)>,
    /// The same for each link that leads to another symbol of that name, and not to this one.
    pub of_others: BTreeSet<(String, u32)>,
}

#[derive(Deserialize)]
struct LinkRow {
    path: String,
    line: u32,
    column: Option<u32>,
    certainty: Certainty,
    /// The key of the route or other name that runs the symbol.
    key: Option<String>,
}

impl LinkedPlaces {
    pub fn find(index: Index, subject: &Subject) -> Result<Self> {
        let parameters = named_params! {":id": subject.symbol.id};
        let links: Vec<LinkRow> = index.store.rows(query!("rename/links"), parameters)?;
        let mut places = Self::default();
        let parameters = named_params! {":name": subject.symbol.name};
        places.of_others.extend(index.store.rows(query!("rename/links_to_others"), parameters)?);
        for in_file in links.chunk_by(|left, right| left.path == right.path) {
            let text = index.repo.text_of(&in_file[0].path).unwrap_or_default();
            let lines = Lines::new(&text);
            for link in in_file {
                places.of_others.remove(&(link.path.clone(), link.line));
                match link.position_of(&subject.old_name, lines.span(link.line, link.line)) {
                    Some(at) => places.spelled.entry(link.path.clone()).or_default().insert(at),
                    None => places.implied.insert((link.path.clone(), link.line)),
                };
            }
        }
        Ok(places)
    }

    pub fn in_file(&self, path: &str) -> impl Iterator<Item = Position> {
        self.spelled.get(path).into_iter().flatten().copied()
    }

    pub fn has(&self, path: &str, position: Position) -> bool {
        self.spelled.get(path).is_some_and(|positions| positions.contains(&position))
    }
}

impl LinkRow {
    fn position_of(&self, name: &str, line: &str) -> Option<Position> {
        if self.certainty != Certainty::Certain {
            return None;
        }
        let offset = match (&self.key, self.column) {
            (Some(key), _) => offset_of_handler(name, line, key)?,
            (None, Some(column)) => offset_in_path(name, line, column)?,
            (None, None) => whole_words(line, name).exactly_one().ok()?,
        };
        Some(Position { line: self.line, column: line[..offset].chars().count() as u32 + 1 })
    }
}

/// Where a declaration names its handler, as in `"posts#index"` or `"shop.views.index"`. The key
/// that it declares may have the same word, and must keep it.
fn offset_of_handler(name: &str, line: &str, key: &str) -> Option<usize> {
    let after_hash = whole_words(line, name).filter(|&offset| line[..offset].ends_with('#'));
    if let Ok(offset) = after_hash.exactly_one() {
        return Some(offset);
    }
    if whole_words(key, name).next().is_some() {
        return None;
    }
    whole_words(line, name).exactly_one().ok()
}

/// Where the path that starts at a column has the name, if it has it once.
fn offset_in_path(name: &str, line: &str, column: u32) -> Option<usize> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (start, _) = line.char_indices().nth(column.checked_sub(1)? as usize)?;
    let is_in_path = |c: char| is_word(c) || ".:#@-/?!".contains(c);
    let path = line[start..].split(|c| !is_in_path(c)).next()?;
    let is_whole_part = |&offset: &usize| {
        let before = &path[..offset];
        let after = &path[offset + name.len()..];
        (!before.ends_with(is_word) || before.ends_with(PART_SEPARATOR))
            && (!after.starts_with(is_word) || after.starts_with(PART_SEPARATOR))
    };
    let offsets = path.match_indices(name).map(|(offset, _)| offset);
    Some(start + offsets.filter(is_whole_part).exactly_one().ok()?)
}
