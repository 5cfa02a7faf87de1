//! The names that the texts of one rule may mention.

use super::document::{Node, ReadResult, Table};
use super::kinds::NameKind;
use super::rule_text::RuleText;
use super::scanner::{SyntaxResult, quoted};
use crate::text::closest_name;

/// The captures that every rule has. Where one makes no sense for a match, it is absent.
const BUILT_IN_CAPTURES: [&str; 13] = [
    "file", "folder", "root", "module", "class", "function", "subject", "receiver", "result",
    "value", "holder", "scope", "unknown",
];

/// Whose a rule file is. The tests have checked the regular expressions of a built-in one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    BuiltIn,
    Repository,
}

pub struct Vocabulary<'f> {
    pub kinds: &'f [NameKind],
    pub scope_variables: &'f [String],
    pub captures: Vec<String>,
    /// The captures that the texts which were read so far mention.
    pub mentioned: Vec<String>,
    pub origin: Origin,
}

impl<'f> Vocabulary<'f> {
    pub fn new(kinds: &'f [NameKind], scope_variables: &'f [String], origin: Origin) -> Self {
        let captures = BUILT_IN_CAPTURES.map(str::to_owned).to_vec();
        Self { kinds, scope_variables, captures, mentioned: Vec::new(), origin }
    }

    pub fn text(&mut self, node: Node) -> ReadResult<RuleText> {
        node.parsed(|text| self.parse(text))
    }

    /// Reads the name of a capture, as the text that stands for it.
    pub fn capture(&mut self, node: Node) -> ReadResult<RuleText> {
        node.parsed(|name| self.parse(&format!("{{{name}}}")))
    }

    pub fn optional_text(&mut self, table: &mut Table, key: &str) -> ReadResult<Option<RuleText>> {
        table.optional(key, |node| self.text(node))
    }

    pub fn required_text(&mut self, table: &mut Table, key: &str) -> ReadResult<RuleText> {
        table.required(key, |node| self.text(node))
    }

    pub fn texts(&mut self, table: &mut Table, key: &str) -> ReadResult<Vec<RuleText>> {
        table.list(key, |node| self.text(node))
    }

    /// Takes the fields that are named after kinds, each with its texts.
    pub fn texts_by_kind(&mut self, table: &mut Table) -> ReadResult<Vec<(String, Vec<RuleText>)>> {
        let mut found = Vec::new();
        for kind in self.kinds {
            let texts = self.texts(table, &kind.name)?;
            if !texts.is_empty() {
                found.push((kind.name.clone(), texts));
            }
        }
        Ok(found)
    }

    pub fn parse(&mut self, text: &str) -> SyntaxResult<RuleText> {
        let parsed = RuleText::parse(text, &mut |capture, member| {
            self.mentioned.push(capture.to_owned());
            match member {
                Some(variable) if capture == "scope" => {
                    require_known(variable, self.scope_variables, "variable of the scope")
                }
                _ => require_known(capture, &self.captures, "capture"),
            }
        })?;
        if self.origin == Origin::Repository {
            parsed.compile_regexes()?;
        }
        Ok(parsed)
    }
}

fn require_known(name: &str, known: &[String], noun: &str) -> SyntaxResult<()> {
    if known.iter().any(|other| other == name) {
        return Ok(());
    }
    let mut message = format!("{} is no {noun}", quoted(name));
    if let Some(closest) = closest_name(name, known.iter().map(String::as_str)) {
        message.push_str(&format!(", but {} is", quoted(closest)));
    }
    Err(message)
}
