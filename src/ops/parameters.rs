//! An operation's parameters, and checking arguments against them.

use serde_json::Value;

use super::{Object, Operation};
use crate::error::{Error, Kind, Result};

/// Longer than any name or path, and than any statement that a person writes.
const MAX_TEXT_BYTES: usize = 100_000;
pub const DEFAULT_LIMIT: u64 = 50;

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub kind: Type,
    pub presence: Presence,
    pub help: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Text,
    Texts,
    Count,
    Flag,
    /// An indexed file or folder. A query gets its path from the root.
    Path,
    /// A query runs once for each definition that matches, and gets its id.
    Symbol,
    /// A query runs once, and gets the ids of all matches as a JSON array.
    Symbols,
    /// A path if there is one of that name, and otherwise a symbol.
    Target,
}

#[derive(Clone, PartialEq)]
pub enum Presence {
    Required,
    /// Given by its position, or not at all.
    Optional,
    /// Given by its name, or else this value.
    Named(Value),
}

impl Parameter {
    pub fn new(name: &str, kind: Type, presence: Presence, help: &str) -> Self {
        Self { name: name.into(), kind, presence, help: help.into() }
    }

    pub fn flag(name: &str, help: &str) -> Self {
        Self::new(name, Type::Flag, Presence::Named(false.into()), help)
    }

    /// What every operation that gives a list takes.
    pub fn paging(default_limit: u64) -> [Self; 2] {
        [
            Self::new("limit", Type::Count, Presence::Named(default_limit.into()), "The most rows to show."),
            Self::new("offset", Type::Count, Presence::Named(0.into()), "How many rows to pass over first."),
        ]
    }

    /// `SYMBOL`, `[TEXT]` or `--depth N`.
    pub fn usage(&self) -> String {
        let placeholder = self.name.to_uppercase();
        match (&self.presence, self.kind) {
            (Presence::Required, _) => placeholder,
            (Presence::Optional, Type::Texts) => format!("[{placeholder}...]"),
            (Presence::Optional, _) => format!("[{placeholder}]"),
            (Presence::Named(_), Type::Flag) => format!("--{}", self.long_name()),
            (Presence::Named(_), Type::Count) => format!("--{} N", self.long_name()),
            (Presence::Named(_), _) => format!("--{} {placeholder}", self.long_name()),
        }
    }

    pub fn long_name(&self) -> String {
        self.name.replace('_', "-")
    }

    /// What the value must be, if it is not.
    fn lacks(&self, value: &Value) -> Option<String> {
        let (fits, wanted) = match self.kind {
            Type::Count => (value.as_i64().is_some_and(|count| count >= 0), "a whole number".into()),
            Type::Flag => (value.is_boolean(), "true or false".into()),
            Type::Texts => (
                value.as_array().is_some_and(|items| items.iter().all(Value::is_string)),
                "a list of texts".into(),
            ),
            _ => (
                value.as_str().is_some_and(|text| text.len() <= MAX_TEXT_BYTES),
                format!("text of at most {MAX_TEXT_BYTES} bytes"),
            ),
        };
        (!fits).then_some(wanted)
    }
}

/// The arguments with every parameter present, or the first thing that is wrong with them.
pub fn check(operation: &Operation, mut given: Object) -> Result<Object> {
    let wrong = |message: String| {
        Error::new(Kind::Usage, message).with_hint(format!("see `loom {} --help`", operation.name))
    };
    let mut arguments = Object::new();
    for parameter in &operation.parameters {
        let value =
            match (given.shift_remove(&parameter.name).filter(|value| !value.is_null()), &parameter.presence)
            {
                (Some(value), _) => match parameter.lacks(&value) {
                    Some(wanted) => return Err(wrong(format!("`{}` must be {wanted}", parameter.name))),
                    None => value,
                },
                (None, Presence::Required) => return Err(wrong(format!("`{}` is missing", parameter.name))),
                (None, Presence::Optional) => Value::Null,
                (None, Presence::Named(default)) => default.clone(),
            };
        arguments.insert(parameter.name.clone(), value);
    }
    match given.keys().next() {
        Some(unknown) => Err(wrong(format!("`{}` takes no `{unknown}`", operation.name))),
        None => Ok(arguments),
    }
}
