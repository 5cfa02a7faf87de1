//! What a pattern takes out of code, and the names that a rule knows it by.

use std::rc::Rc;

use crate::facts::Position;
use crate::frameworks::HOLE;
use crate::link::evaluation::{Operand, Part, Text};
use crate::link::name_key::NameKey;

#[derive(Clone)]
pub enum Captured<'a> {
    /// A piece of code. It is evaluated only if an effect needs its value.
    Code(Operand<'a>),
    /// A part of a name, or what a rule's text gave.
    Text(String, Option<Position>),
    List(Rc<[Captured<'a>]>),
    Record(Rc<[(String, Captured<'a>)]>),
    /// Something is there, but loom cannot tell what. In a list it stands for any number of items.
    Unknown,
}

impl Captured<'_> {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into(), None)
    }

    pub fn of_texts(mut texts: Vec<String>) -> Self {
        match texts.len() {
            1 => Self::text(texts.remove(0)),
            _ => Self::List(texts.into_iter().map(Self::text).collect()),
        }
    }
}

/// The captures of one match.
#[derive(Clone, Default)]
pub struct Bindings<'a>(Vec<(String, Option<Captured<'a>>)>);

impl<'a> Bindings<'a> {
    pub fn get(&self, name: &str) -> Option<&Captured<'a>> {
        self.0.iter().find(|(bound, _)| bound == name)?.1.as_ref()
    }

    /// Gives a name a value, or makes it absent.
    pub fn set(&mut self, name: &str, value: Option<Captured<'a>>) {
        match self.0.iter_mut().find(|(bound, _)| bound == name) {
            Some((_, old_value)) => *old_value = value,
            None => self.0.push((name.to_owned(), value)),
        }
    }

    /// Like `set`, but leaves alone a name that has been set, even to nothing.
    pub fn set_default(&mut self, name: &str, value: Option<Captured<'a>>) {
        if !self.0.iter().any(|(bound, _)| bound == name) {
            self.0.push((name.to_owned(), value));
        }
    }

    /// A copy for each item, in which `name` is that item. Without items, `name` is absent.
    pub fn for_each_item(mut self, name: &str, items: Vec<Captured<'a>>) -> Vec<Self> {
        if items.is_empty() {
            self.set(name, None);
            return vec![self];
        }
        let with_item = |item| {
            self.set(name, Some(item));
            self.clone()
        };
        items.into_iter().map(with_item).collect()
    }

    /// Like `set`, but an absent value does not replace one that another pattern found.
    pub fn capture(&mut self, name: &str, value: Option<Captured<'a>>) {
        match value {
            Some(_) => self.set(name, value),
            None => self.set_default(name, None),
        }
    }
}

/// An evaluated text as filters see it, with a marker for each part that is not known.
pub fn marked_text(text: &Text) -> String {
    let mut marked = String::new();
    for part in &text.parts {
        match part {
            Part::Known(known) => marked.push_str(known),
            Part::Hole | Part::Parameter(_) if marked.ends_with(HOLE) => {}
            Part::Hole | Part::Parameter(_) => marked.push(HOLE),
        }
    }
    marked
}

pub fn key_of(marked: &str) -> NameKey {
    let mut key = NameKey::default();
    for (position, known) in marked.split(HOLE).enumerate() {
        if position > 0 {
            key.push_hole();
        }
        key.push_str(known);
    }
    key
}
