//! Finds the column at which each symbol, site and import is written.
//!
//! A lowering passes names as slices of the text that it reads. So a name's address says where it
//! is written, and no lowering has to count. A name that is no such slice, such as the `default`
//! of an anonymous export, is not written anywhere and gets no column.

use super::state::Builder;
use crate::facts::addresses::{NameAddress, Row, UnlocatedName};

impl Builder {
    /// Gives a column to each name so far that is a slice of `text`. That is the file's text, or a
    /// copy of it in which every name keeps its line and its column.
    pub fn locate_names(&mut self, text: &str) {
        let mut names = std::mem::take(&mut self.unlocated_names);
        // In this order one pass over the text finds them all, however long its lines are.
        names.sort_by_key(|name| name.address);
        let mut cursor = Cursor { offset: 0, line: 1, column: 1 };
        for name in names {
            let Some(offset) = name.address.offset_in(text) else {
                self.unlocated_names.push(name);
                continue;
            };
            cursor.advance_to(offset, text);
            let (line, column) = self.position_mut(name.row);
            if line == cursor.line {
                *column = Some(cursor.column);
            }
        }
    }

    /// The line of a row, and its column for writing.
    fn position_mut(&mut self, row: Row) -> (u32, &mut Option<u32>) {
        match row {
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
        }
    }

    pub(super) fn locate_later(&mut self, address: NameAddress, row: Row) {
        self.unlocated_names.push(UnlocatedName { address, row });
    }
}

/// A place in a text, which only moves forward.
struct Cursor {
    offset: usize,
    line: u32,
    column: u32,
}

impl Cursor {
    fn advance_to(&mut self, offset: usize, text: &str) {
        let mut passed = &text[self.offset..offset];
        if let Some((earlier_lines, last_line)) = passed.rsplit_once('\n') {
            self.line += 1 + memchr::memchr_iter(b'\n', earlier_lines.as_bytes()).count() as u32;
            self.column = 1;
            passed = last_line;
        }
        self.column += passed.chars().count() as u32;
        self.offset = offset;
    }
}
