//! Finds the column at which each name is written.
//!
//! A lowering passes names as slices of the text that it reads. So a name's address says where it
//! is written, and no lowering has to count. A name that is only implied, such as the `Companion`
//! of an anonymous companion object, gets no column.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::state::Builder;
use crate::facts::addresses::{NameAddress, Row, UnlocatedName};
use crate::facts::unstored::Position;
use crate::text::body::Lines;
use crate::text::whole_words;

/// A longer line is not searched for a name, since it may have to be searched for thousands.
const MAX_SEARCHED_LINE_BYTES: usize = 2000;

/// How many names a builder had at some point, so that those after it can be told apart.
#[derive(Clone, Copy)]
pub struct NameCount(usize);

impl Builder {
    /// Gives a column to each name so far that is a slice of `text`. That is the file's text, or a
    /// copy of it in which every name keeps its line and its column.
    pub fn locate_names(&mut self, text: &str) {
        let mut names = std::mem::take(&mut self.unlocated_names);
        // In this order one pass over the text finds them all, however long its lines are.
        names.sort_by_key(|name| name.address);
        let mut position = Position::START;
        let mut counted = 0;
        for name in names {
            if let Some(range) = name.address.range_in(text) {
                position = position.after(&text[counted..range.start]);
                counted = range.start;
                if self.set_position(name.row, position) {
                    continue;
                }
            }
            self.unlocated_names.push(name);
        }
    }

    /// Gives a column to each remaining name that its line has exactly once. Such a name was
    /// copied before it was lowered, as the body of a macro is for each expansion.
    pub fn search_for_remaining_names(&mut self, lines: &Lines) {
        for UnlocatedName { row, .. } in std::mem::take(&mut self.unlocated_names) {
            let Some((line, name)) = self.line_and_name(row) else { continue };
            let text = lines.span(line, line);
            if text.len() > MAX_SEARCHED_LINE_BYTES {
                continue;
            }
            let Ok(offset) = whole_words(text, name).exactly_one() else { continue };
            self.set_position(row, Position { line, column: 1 }.after(&text[..offset]));
        }
    }

    pub fn name_count(&self) -> NameCount {
        NameCount(self.unlocated_names.len())
    }

    /// Makes the names that were added since `start`, as slices of `copy`, slices of `original`.
    /// The copy may have words and punctuation added or removed, but its names keep their order.
    pub fn trace_names_to_original(&mut self, start: NameCount, copy: &str, original: &str) {
        let Some(names) = self.unlocated_names.get_mut(start.0..) else { return };
        if names.is_empty() {
            return;
        }
        let verbatim_start = copy.find(original);
        let mut offsets_by_word = None;
        for name in names {
            let Some(range) = name.address.range_in(copy) else { continue };
            let offset = match verbatim_start {
                Some(start) => range.start.checked_sub(start),
                None => {
                    let offsets = offsets_by_word.get_or_insert_with(|| pair_words(copy, original));
                    offsets.get(&range.start).copied()
                }
            };
            let slice = offset.and_then(|offset| original.get(offset..offset + range.len()));
            name.address = match slice {
                Some(slice) if slice == &copy[range] => NameAddress::of(slice),
                _ => NameAddress::NOWHERE,
            };
        }
    }

    pub(super) fn locate_later(&mut self, address: NameAddress, row: Row) {
        self.unlocated_names.push(UnlocatedName { address, row });
    }

    /// It is `None` for a declaration, which has no line of its own, and for a literal.
    fn line_and_name(&self, row: Row) -> Option<(u32, &str)> {
        let names = &self.facts.names;
        match row {
            Row::Symbol(index) => Some((self.outline[index].line, &self.outline[index].name)),
            Row::Site(index) => {
                let site = &self.facts.sites[index];
                Some((site.line, names.text(site.name)))
            }
            Row::Import(index) => {
                let import = &self.facts.imports[index];
                Some((import.line, names.text(import.module)))
            }
            Row::Declaration(_) | Row::Text(_) => None,
        }
    }

    /// Returns false, and changes nothing, if the row is said to be on another line.
    fn set_position(&mut self, row: Row, position: Position) -> bool {
        let (line, column) = match row {
            Row::Symbol(index) => {
                let symbol = &mut self.outline[index];
                (symbol.line, &mut symbol.column)
            }
            Row::Site(index) => {
                let site = &mut self.facts.sites[index];
                (site.line, &mut site.column)
            }
            Row::Import(index) => {
                let import = &mut self.facts.imports[index];
                (import.line, &mut import.column)
            }
            Row::Text(index) => {
                let text = &mut self.facts.values.texts[index];
                (text.line, &mut text.column)
            }
            Row::Declaration(index) => {
                self.declaration_positions.resize(self.facts.decls.len(), None);
                self.declaration_positions[index] = Some(position);
                return true;
            }
        };
        if line == position.line {
            *column = Some(position.column);
        }
        line == position.line
    }
}

/// For the offset of each word in `copy`, the offset of that word in `original`. A word that the
/// two have a different number of times is left out.
fn pair_words(copy: &str, original: &str) -> FxHashMap<usize, usize> {
    let in_original = offsets_by_word(original);
    let mut pairs = FxHashMap::default();
    for (word, offsets) in offsets_by_word(copy) {
        if let Some(original_offsets) = in_original.get(word)
            && original_offsets.len() == offsets.len()
        {
            pairs.extend(offsets.into_iter().zip(original_offsets.iter().copied()));
        }
    }
    pairs
}

fn offsets_by_word(text: &str) -> FxHashMap<&str, Vec<usize>> {
    let is_separator = |character: char| !character.is_alphanumeric() && !"_$".contains(character);
    let mut offsets: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for word in text.split(is_separator) {
        if let Some(range) = NameAddress::of(word).range_in(text) {
            offsets.entry(word).or_default().push(range.start);
        }
    }
    offsets
}
