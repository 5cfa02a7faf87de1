//! How a text asks for the captures of a match, whoever holds them.

use super::views::{ChainView, CodeView, View};

/// The values that a match has captured.
pub trait Captures {
    /// The texts of the value at `path`: one for each item of a list or a choice, with `HOLE` for
    /// what is unknown. It is `None` if the value is absent. A path starts with a capture's name.
    fn texts(&self, path: &[Step]) -> Option<Vec<String>>;

    fn is_present(&self, path: &[Step]) -> bool {
        self.texts(path).is_some()
    }
}

/// One step from a captured value to another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    Member(String),
    View(View),
    /// The callbacks that a Rails controller runs before this action.
    BeforeActions(String),
    CodeView(CodeView),
    /// The text has the names of some methods.
    ChainView(ChainView, String),
}

/// What a text stands for in one match.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Rendered {
    Absent,
    /// The text is one capture and no filter changed it, so it stands for the value at this path.
    Value(Vec<Step>),
    /// There is at least one.
    Texts(Vec<String>),
}

impl Rendered {
    /// The value one step after `path`.
    pub(super) fn at(mut path: Vec<Step>, step: Step, captures: &dyn Captures) -> Self {
        path.push(step);
        if captures.is_present(&path) { Self::Value(path) } else { Self::Absent }
    }

    pub(super) fn of(texts: Vec<String>) -> Self {
        if texts.is_empty() { Self::Absent } else { Self::Texts(texts) }
    }

    pub fn into_texts(self, captures: &dyn Captures) -> Vec<String> {
        match self {
            Self::Absent => Vec::new(),
            Self::Value(path) => captures.texts(&path).unwrap_or_default(),
            Self::Texts(texts) => texts,
        }
    }
}
