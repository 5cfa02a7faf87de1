//! The results of evaluation.

use super::operand::Operand;
use crate::facts::Position;
use crate::resolve::{Definition, Module};

/// What an expression is worth. The items of a list or a record are not evaluated yet.
#[derive(Debug, Clone, PartialEq)]
pub enum Datum<'a> {
    /// Null, or an argument that was left out.
    Absent,
    Unknown,
    Text(Text<'a>),
    List(Vec<Operand<'a>>),
    Record(Vec<(String, Operand<'a>)>),
    /// Any one of several, none of which is itself a choice.
    Choice(Vec<Datum<'a>>),
    /// A function or a class of the repository.
    Symbol(Definition<'a>),
    Module(Module<'a>),
    /// What this call has made.
    Object(Operand<'a>),
    /// A name outside the repository.
    External,
    /// Something that only a caller knows: this parameter, a part of it, or a field of the
    /// receiver.
    Parameter(Definition<'a>),
}

impl Datum<'_> {
    /// The options of a choice, or the datum alone.
    pub fn into_options(self) -> Vec<Self> {
        if let Self::Choice(options) = self { options } else { vec![self] }
    }

    pub(super) fn one_of(mut options: Vec<Self>) -> Self {
        match options.len() {
            0 => Self::Unknown,
            1 => options.remove(0),
            _ => Self::Choice(options),
        }
    }
}

/// A text of which parts may be unknown.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Text<'a> {
    /// No two neighbours are both known.
    pub parts: Vec<Part<'a>>,
    /// Where its first literal starts, if that is in the current file.
    pub place: Option<Position>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Part<'a> {
    Known(String),
    Hole,
    /// A hole that a caller may fill, through this parameter or field.
    Parameter(Definition<'a>),
}

impl<'a> Text<'a> {
    pub fn known(text: &str) -> Self {
        let mut known = Self::default();
        known.push_str(text);
        known
    }

    pub fn hole() -> Self {
        Self { parts: vec![Part::Hole], place: None }
    }

    /// The whole text, if it has no holes.
    pub fn as_known(&self) -> Option<&str> {
        match &self.parts[..] {
            [] => Some(""),
            [Part::Known(text)] => Some(text),
            _ => None,
        }
    }

    /// Whether a known part has the character.
    pub fn contains(&self, character: char) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Known(text) if text.contains(character)))
    }

    pub(super) fn parameters(&self) -> impl Iterator<Item = Definition<'a>> {
        self.parts.iter().filter_map(|part| match *part {
            Part::Parameter(parameter) => Some(parameter),
            _ => None,
        })
    }

    /// How many bytes of it are known.
    pub fn known_len(&self) -> usize {
        self.parts
            .iter()
            .map(|part| if let Part::Known(text) = part { text.len() } else { 0 })
            .sum()
    }

    pub fn push_str(&mut self, text: &str) {
        match self.parts.last_mut() {
            Some(Part::Known(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.parts.push(Part::Known(text.to_owned())),
        }
    }

    pub fn push(&mut self, part: Part<'a>) {
        match (self.parts.last_mut(), part) {
            (_, Part::Known(text)) => self.push_str(&text),
            (Some(Part::Hole), Part::Hole) => {}
            (_, hole) => self.parts.push(hole),
        }
    }

    pub fn append(&mut self, other: Self) {
        self.place = self.place.or(other.place);
        for part in other.parts {
            self.push(part);
        }
    }

    /// The text with each known part changed. It no longer reads as it is written.
    pub fn map_known(&self, change: impl Fn(&str) -> String) -> Self {
        let mut changed = Self::default();
        for part in &self.parts {
            match part {
                Part::Known(text) => changed.push_str(&change(text)),
                hole => changed.push(hole.clone()),
            }
        }
        changed
    }
}
