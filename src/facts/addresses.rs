//! Where a name lies in memory while its file is lowered. `builder/columns.rs` makes a column of it.

/// The address of a name's first byte. It is only ever compared, and is never stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NameAddress(usize);

impl NameAddress {
    pub fn of(name: &str) -> Self {
        // An empty name is not written anywhere, even if it was cut out of the text.
        Self(if name.is_empty() { 0 } else { name.as_ptr().addr() })
    }

    /// The name's offset in `text`, if it is a slice of that.
    pub(super) fn offset_in(self, text: &str) -> Option<usize> {
        let offset = self.0.checked_sub(text.as_ptr().addr())?;
        if offset < text.len() && text.is_char_boundary(offset) { Some(offset) } else { None }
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
}
