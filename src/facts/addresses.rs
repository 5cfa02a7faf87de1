//! Where a name lies in memory while its file is lowered. The builder makes a column of that.

use std::ops::Range;

/// The bytes that a name occupies. They are never read through this, and it is never stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NameAddress {
    start: usize,
    length: usize,
}

impl NameAddress {
    /// The address of a name that is in no text.
    pub(super) const NOWHERE: Self = Self { start: 0, length: 0 };

    pub fn of(name: &str) -> Self {
        // An empty name is not written anywhere, even if it was cut out of the text.
        if name.is_empty() {
            return Self::NOWHERE;
        }
        Self { start: name.as_ptr().addr(), length: name.len() }
    }

    /// The name's range in `text`, if it is a slice of that.
    pub(super) fn range_in(self, text: &str) -> Option<Range<usize>> {
        let start = self.start.checked_sub(text.as_ptr().addr())?;
        let range = start..start + self.length;
        text.get(range.clone()).and(Some(range))
    }
}

/// A name whose column is not known yet.
pub(super) struct UnlocatedName {
    pub address: NameAddress,
    pub row: Row,
}

/// What has the name, with its index among those of its kind.
#[derive(Clone, Copy)]
pub(super) enum Row {
    Symbol(usize),
    Site(usize),
    Import(usize),
    Declaration(usize),
    Text(usize),
}
