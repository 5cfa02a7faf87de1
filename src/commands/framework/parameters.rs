//! What a command takes, and checking a caller's arguments against that.

use serde_json::{Map, Value};

use crate::error::{Error, Kind, Result};
use crate::memory::sessions;
use crate::memory::vocabulary::MemoryType;
use crate::text::{MAX_QUOTED_BYTES, clip};

/// Longer than any name or path, and than any statement that a person writes.
const MAX_TEXT_BYTES: usize = 100_000;
/// The largest integer that SQLite takes.
pub const MAX_COUNT: i64 = i64::MAX;

/// Arguments by name, as they arrive from any front end.
pub type Arguments = Map<String, Value>;

/// A command's help and parameters. The command line, the MCP schemas and the reference are all
/// generated from it.
#[derive(Default)]
pub struct Signature {
    pub summary: String,
    pub details: String,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub kind: ParameterType,
    pub presence: Presence,
    pub help: String,
    /// The only values that it takes. It is empty if any value will do.
    pub choices: Vec<String>,
    /// The largest value that it takes, if it is a count.
    pub max_count: i64,
    /// Whether it reaches outside the repository, so that agents are not offered it.
    pub is_command_line_only: bool,
}

/// The names are those of a query file's header, and of `format` in a struct's schema.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum ParameterType {
    Text,
    TextList,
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
    /// A session's id. A query gets the `viewer` of `in_force` for it.
    Session,
    MemoryType,
    /// A file to read, which may lie anywhere, or `-` for standard input.
    InputFile,
    /// A file to write, or `-` for standard output.
    OutputFile,
}

#[derive(Clone, PartialEq)]
pub enum Presence {
    /// It is given by its position.
    Required,
    /// It is given by its position, or not at all.
    Optional,
    /// It is given by its name. The default is null if there is none.
    Named { default: Value },
}

/// An error in the arguments of a command. MCP replaces its hint with the list of parameters.
pub(super) fn wrong_arguments(command: &str, message: impl Into<String>) -> Error {
    Error::new(Kind::Arguments, message).with_hint(format!("see `loom {command} --help`"))
}

impl Signature {
    /// Returns a value for every parameter, or else the first thing that is wrong with `given`.
    pub fn check(&self, command: &str, mut given: Arguments) -> Result<Arguments> {
        let mut checked = Arguments::new();
        for parameter in &self.parameters {
            let name = &parameter.name;
            let value = match (given.shift_remove(name), &parameter.presence) {
                (Some(value), _) if parameter.accepts(&value) => parameter.normalise(value)?,
                (None | Some(Value::Null), Presence::Named { default }) => default.clone(),
                (None | Some(Value::Null), Presence::Optional) => Value::Null,
                (None | Some(Value::Null), Presence::Required) => {
                    return Err(wrong_arguments(command, format!("`{name}` is missing")));
                }
                (Some(_), _) => {
                    let message = format!("`{name}` must be {}", parameter.expectation());
                    return Err(wrong_arguments(command, message));
                }
            };
            checked.insert(name.clone(), value);
        }
        if let Some(unknown) = given.keys().next() {
            return Err(wrong_arguments(command, format!("`{command}` takes no `{unknown}`")));
        }
        Ok(checked)
    }
}

impl Parameter {
    /// The name of its flag, without the dashes in front.
    pub fn long_name(&self) -> String {
        self.name.replace('_', "-")
    }

    pub fn accepts(&self, value: &Value) -> bool {
        match self.kind {
            ParameterType::Count => {
                value.as_i64().is_some_and(|count| (0..=self.max_count).contains(&count))
            }
            ParameterType::Flag => value.is_boolean(),
            ParameterType::TextList => {
                value.as_array().is_some_and(|items| items.iter().all(Value::is_string))
            }
            _ => value.as_str().is_some_and(|text| text.len() <= MAX_TEXT_BYTES),
        }
    }

    /// What it accepts, in the words that follow "must be".
    pub fn expectation(&self) -> String {
        match self.kind {
            ParameterType::Count if self.max_count < MAX_COUNT => {
                format!("a whole number from 0 to {}", self.max_count)
            }
            ParameterType::Count => "a whole number".to_owned(),
            ParameterType::Flag => "true or false".to_owned(),
            ParameterType::TextList => "a list of strings".to_owned(),
            _ => format!("a string of at most {MAX_TEXT_BYTES} bytes"),
        }
    }

    /// Gives a choice, a memory's type or a session's id its one spelling.
    fn normalise(&self, value: Value) -> Result<Value> {
        Ok(match (value, self.kind) {
            (Value::Array(items), _) => {
                items.into_iter().map(|item| self.normalise(item)).collect::<Result<_>>()?
            }
            (Value::String(id), ParameterType::Session) => sessions::normalise_id(&id).into(),
            (Value::String(name), ParameterType::MemoryType) => {
                MemoryType::parse(&name)?.as_str().into()
            }
            (Value::String(text), _) if !self.choices.is_empty() => self.choice(&text)?.into(),
            (value, _) => value,
        })
    }

    fn choice(&self, text: &str) -> Result<&str> {
        let choice = self.choices.iter().find(|choice| choice.eq_ignore_ascii_case(text));
        choice.map(String::as_str).ok_or_else(|| {
            let text = clip(text, MAX_QUOTED_BYTES);
            Error::new(Kind::Usage, format!("`{text}` is not a valid `{}`", self.name))
                .with_hint(format!("use one of: {}", self.choices.join(", ")))
        })
    }
}
