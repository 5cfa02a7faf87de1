//! The text by which an application knows something, of which parts may be unknown.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The kind of name whose keys are a path, perhaps after a verb: `GET /orders/{id}`.
pub const ROUTE_KIND: &str = "route";
/// The kind of name whose keys are the paths of a front end's router.
pub const PAGE_KIND: &str = "page";
/// The kind of name whose uses can pass variables.
pub const TEMPLATE_KIND: &str = "template";

/// How a part that is only known at run time is shown.
pub const HOLE: char = '…';

/// Whether the keys of a kind are paths with parameters, which match segment by segment.
pub fn is_path_kind(kind: &str) -> bool {
    kind == ROUTE_KIND || kind == PAGE_KIND
}

/// A name's text, such as `shop/cart.html` or `shop/….html`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NameKey {
    text: String,
    /// Without it, a [`HOLE`] in the text is an ordinary character, as in the message `Loading…`.
    has_holes: bool,
}

impl NameKey {
    pub fn known(text: impl Into<String>) -> Self {
        Self { text: text.into(), has_holes: false }
    }

    /// A key of which nothing is known.
    pub fn unknown() -> Self {
        Self { text: HOLE.to_string(), has_holes: true }
    }

    /// The key that is shown as `text`.
    pub fn from_shown(text: impl Into<String>, has_holes: bool) -> Self {
        Self { text: text.into(), has_holes }
    }

    pub fn push_str(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn push_hole(&mut self) {
        if !self.text.ends_with(HOLE) {
            self.text.push(HOLE);
        }
        self.has_holes = true;
    }

    pub fn append(&mut self, other: &Self) {
        for (position, part) in other.known_parts().enumerate() {
            if position > 0 {
                self.push_hole();
            }
            self.push_str(part);
        }
    }

    /// The key as it is shown.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn has_holes(&self) -> bool {
        self.has_holes
    }

    /// The texts before, between and after the holes. The first and the last may be empty.
    pub fn known_parts(&self) -> impl Iterator<Item = &str> {
        self.text.split(|character| self.has_holes && character == HOLE)
    }
}

impl fmt::Display for NameKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// Whether two texts can be the same. Each is given as the parts around its holes.
pub fn may_be_equal(left: &[&str], right: &[&str]) -> bool {
    match (left, right) {
        ([left], [right]) => left == right,
        ([text], [first, middle @ .., last]) | ([first, middle @ .., last], [text]) => {
            let between = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
            let Some(mut rest) = between else { return false };
            for part in middle {
                let Some((_, after)) = rest.split_once(part) else { return false };
                rest = after;
            }
            true
        }
        // Each side's holes can take up the other's middle.
        ([left_first, .., left_last], [right_first, .., right_last]) => {
            (left_first.starts_with(right_first) || right_first.starts_with(left_first))
                && (left_last.ends_with(right_last) || right_last.ends_with(left_last))
        }
        _ => false,
    }
}
