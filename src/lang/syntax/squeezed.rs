//! A text without its runs of white space, which tree-sitter takes as long to pass as it does words.

use std::ops::Range;

pub struct Squeezed {
    pub bytes: Vec<u8>,
    /// Where each byte stood, and where the text ended.
    origins: Vec<u32>,
}

impl Squeezed {
    /// Each run becomes one byte, which ends the line if the run did.
    pub fn new(text: &[u8]) -> Self {
        let (mut bytes, mut origins, mut length) = (vec![0; text.len() + 1], vec![0; text.len() + 1], 0);
        let (mut previous, mut is_in_run) = (0, false);
        for (origin, &byte) in (0..).zip(text) {
            // What follows a backslash says whether the line goes on, so it is kept.
            let is_blank = matches!(byte, b' ' | b'\t' | b'\n') && previous != b'\\';
            if byte == b'\n' && is_in_run {
                bytes[length - 1] = byte;
            }
            (bytes[length], origins[length]) = (byte, origin);
            length += usize::from(!(is_blank && is_in_run));
            (previous, is_in_run) = (byte, is_blank);
        }
        origins[length] = text.len() as u32;
        bytes.truncate(length);
        Self { bytes, origins }
    }

    pub fn original(&self, range: Range<u32>) -> Range<u32> {
        let start = self.origins[range.start as usize];
        start..if range.is_empty() { start } else { self.origins[range.end as usize - 1] + 1 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_still_end_and_go_on_where_they_did() {
        let squeezed = Squeezed::new(b"a  \n\n  b \\\n\n c\t\td");
        assert_eq!(squeezed.bytes, b"a\nb \\\n\nc\td");
        assert_eq!(squeezed.original(2..3), 7..8);
        assert_eq!(squeezed.original(10..10), 17..17);
    }
}
