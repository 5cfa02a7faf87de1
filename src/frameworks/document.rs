//! The TOML of a rule file, read so that every fault is reported with its line.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::scanner::{SyntaxResult, quoted};
use crate::text::closest_name;

/// A longer string is refused. It bounds the work that one pattern or text can cause.
const MAX_STRING_BYTES: usize = 2000;
const HINT: &str = "correct that line, or remove the file; docs/rule-files.md describes the format";

/// Something that is wrong in a rule file.
#[derive(Debug)]
pub struct Fault {
    /// Where it is, in bytes from the start of the file.
    pub offset: usize,
    pub message: String,
    pub hint: String,
}

pub type ReadResult<T> = Result<T, Fault>;

pub fn parse(text: &str) -> ReadResult<Spanned<DeValue<'_>>> {
    match DeTable::parse(text) {
        Ok(table) => Ok(Spanned::new(0..0, DeValue::Table(table.into_inner()))),
        Err(error) => Err(Fault {
            offset: error.span().map_or(0, |span| span.start),
            message: format!("this is not valid TOML: {}", error.message()),
            hint: HINT.to_owned(),
        }),
    }
}

/// A value, with the key that it stands under.
#[derive(Clone, Copy)]
pub struct Node<'d> {
    pub key: &'d str,
    pub offset: usize,
    value: &'d DeValue<'d>,
}

impl<'d> Node<'d> {
    pub fn root(document: &'d Spanned<DeValue<'d>>) -> Self {
        Self { key: "", offset: 0, value: document.get_ref() }
    }

    pub fn fault(self, message: impl Into<String>) -> Fault {
        Fault { offset: self.offset, message: message.into(), hint: HINT.to_owned() }
    }

    fn wrong_type(self, wanted: &str) -> Fault {
        self.fault(format!("{} must be {wanted}", quoted(self.key)))
    }

    pub fn string(self) -> ReadResult<&'d str> {
        match self.value {
            DeValue::String(text) if text.len() <= MAX_STRING_BYTES => Ok(text),
            DeValue::String(_) => Err(self.wrong_type(&format!("under {MAX_STRING_BYTES} bytes"))),
            _ => Err(self.wrong_type("a string")),
        }
    }

    /// Reads a string that is written in one of the small notations.
    pub fn parsed<T>(self, parse: impl FnOnce(&'d str) -> SyntaxResult<T>) -> ReadResult<T> {
        parse(self.string()?).map_err(|why| self.fault(format!("in {}, {why}", quoted(self.key))))
    }

    pub fn boolean(self) -> ReadResult<bool> {
        self.value.as_bool().ok_or_else(|| self.wrong_type("true or false"))
    }

    pub fn is_table(self) -> bool {
        self.value.is_table()
    }

    pub fn table(self) -> ReadResult<Table<'d>> {
        let DeValue::Table(table) = self.value else { return Err(self.wrong_type("a table")) };
        let mut unread = Vec::new();
        for (key, value) in table {
            unread.push(Node {
                key: key.get_ref(),
                offset: key.span().start,
                value: value.get_ref(),
            });
        }
        unread.sort_by_key(|node| node.offset);
        Ok(Table { node: self, unread, known_keys: Vec::new() })
    }

    /// The items of a list. Any other value counts as a list of one.
    pub fn items(self) -> Vec<Self> {
        let DeValue::Array(items) = self.value else { return vec![self] };
        let node_of = |item: &'d Spanned<DeValue<'d>>| Self {
            key: self.key,
            offset: item.span().start,
            value: item.get_ref(),
        };
        items.iter().map(node_of).collect()
    }
}

/// A table whose fields are taken one by one. What nobody takes is an unknown field.
pub struct Table<'d> {
    pub node: Node<'d>,
    unread: Vec<Node<'d>>,
    known_keys: Vec<String>,
}

impl<'d> Table<'d> {
    pub fn take(&mut self, key: &str) -> Option<Node<'d>> {
        self.known_keys.push(key.to_owned());
        let index = self.unread.iter().position(|node| node.key == key)?;
        Some(self.unread.remove(index))
    }

    pub fn optional<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(Node<'d>) -> ReadResult<T>,
    ) -> ReadResult<Option<T>> {
        self.take(key).map(read).transpose()
    }

    pub fn required<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(Node<'d>) -> ReadResult<T>,
    ) -> ReadResult<T> {
        let value = self.optional(key, read)?;
        value.ok_or_else(|| self.node.fault(format!("{} needs `{key}`", quoted(self.node.key))))
    }

    /// Reads a field that holds one item, a list of them, or is not there.
    pub fn list<T>(
        &mut self,
        key: &str,
        read: impl FnMut(Node<'d>) -> ReadResult<T>,
    ) -> ReadResult<Vec<T>> {
        self.take(key).into_iter().flat_map(Node::items).map(read).collect()
    }

    pub fn strings(&mut self, key: &str) -> ReadResult<Vec<String>> {
        self.list(key, |node| Ok(node.string()?.to_owned()))
    }

    pub fn flag(&mut self, key: &str) -> ReadResult<bool> {
        Ok(self.optional(key, Node::boolean)? == Some(true))
    }

    /// The fields that have not been taken, in the order of the file.
    pub fn into_fields(self) -> Vec<Node<'d>> {
        self.unread
    }

    /// Fails if a field is left.
    pub fn finish(self) -> ReadResult<()> {
        let Some(unknown) = self.unread.first() else { return Ok(()) };
        let known = self.known_keys.iter().map(String::as_str);
        let hint = match closest_name(unknown.key, known) {
            Some(closest) => format!("did you mean `{closest}`?"),
            None => format!("the fields here are {}", self.known_keys.join(", ")),
        };
        Err(Fault { hint, ..unknown.fault(format!("{} is not a field", quoted(unknown.key))) })
    }
}
