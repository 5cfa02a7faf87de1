//! A command's typed result, and the form in which front ends receive it.

use serde::Serialize;
use serde_json::{Map, Value};

use super::text::Text;
use crate::error::{Error, Kind, Result};
use crate::text::{printable, secrets};

/// The result of a command. Its fields are what `--json` prints.
pub trait Output: Serialize + Sized {
    /// Writes what is printed without `--json`.
    fn write(&self, text: &mut Text);

    fn status(&self) -> Status {
        Status::Success
    }

    fn text_kind(&self) -> TextKind {
        TextKind::Report
    }

    /// Lines for standard error that only repeat some of the fields, so `--json` leaves them out.
    fn remarks(&self) -> Vec<String> {
        Vec::new()
    }

    /// The size of what an agent without loom would have read in its place, for `loom usage`. It is
    /// given only if one plain command does the same job, and never rests on a guess.
    fn alternative_bytes(&self) -> Option<usize> {
        None
    }

    /// Adds things that the user should know, such as a part of the work that was left out.
    fn with_notices(self, notices: impl IntoIterator<Item = String>) -> WithNotices<Self> {
        WithNotices { output: self, notices: notices.into_iter().collect() }
    }
}

pub struct WithNotices<T> {
    output: T,
    notices: Vec<String>,
}

/// What the exit status of the command line says.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Status {
    Success,
    /// A gate, such as `verify` or `check`, found what it is there to find.
    GateFailed,
    /// Only a part of what was asked for could be given, and a notice says what is missing.
    Incomplete,
}

/// What the text is for, which decides where notices are printed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TextKind {
    /// It is read at once, and notices follow it.
    Report,
    /// It may be saved, as a map or a brief is. The command's own notices follow it, but a notice
    /// about the database sends all of them to standard error.
    Document,
    /// A program reads it, so notices go to standard error.
    Data,
}

/// The result of any command, as JSON and as text.
#[derive(Debug)]
pub struct Answer {
    json: Map<String, Value>,
    text: String,
    text_kind: TextKind,
    notices: Vec<String>,
    remarks: Vec<String>,
    pub alternative_bytes: Option<usize>,
    pub status: Status,
}

/// What a command's function may return.
pub trait IntoAnswer {
    fn into_answer(self) -> Result<Answer>;
}

impl<T: Output> IntoAnswer for T {
    fn into_answer(self) -> Result<Answer> {
        let Ok(Value::Object(json)) = serde_json::to_value(&self) else {
            return Err(Error::new(Kind::Invalid, "the result cannot be written as a JSON object")
                .with_hint("this is a bug in loom; please report it"));
        };
        let mut text = Text::default();
        self.write(&mut text);
        Ok(Answer {
            json,
            text: text.into_string(),
            text_kind: self.text_kind(),
            notices: Vec::new(),
            remarks: self.remarks(),
            alternative_bytes: self.alternative_bytes(),
            status: self.status(),
        })
    }
}

/// This serves a command that has several types of result.
impl IntoAnswer for Answer {
    fn into_answer(self) -> Result<Answer> {
        Ok(self)
    }
}

impl<T: Output> IntoAnswer for WithNotices<T> {
    fn into_answer(self) -> Result<Answer> {
        let mut answer = self.output.into_answer()?;
        answer.add_notices(self.notices);
        Ok(answer)
    }
}

impl Answer {
    /// What `--json` prints.
    pub fn json(&self) -> &Map<String, Value> {
        &self.json
    }

    /// What is printed on standard output without `--json`.
    pub fn text(&self) -> String {
        match self.text_kind {
            TextKind::Data => self.text.clone(),
            TextKind::Report | TextKind::Document => self.text.clone() + &notes(&self.notices),
        }
    }

    /// What is printed on standard error without `--json`.
    pub fn side_text(&self) -> String {
        let remarks = notes(&self.remarks);
        match self.text_kind {
            TextKind::Data => remarks + &notes(&self.notices),
            TextKind::Report | TextKind::Document => remarks,
        }
    }

    pub(super) fn add_notices(&mut self, notices: Vec<String>) {
        if !notices.is_empty() {
            self.notices.extend(notices);
            self.json.insert("notices".to_owned(), self.notices.clone().into());
        }
    }

    /// Adds notices about the database or the journals, which do not belong in a document.
    pub(super) fn add_storage_notices(&mut self, notices: Vec<String>) {
        if !notices.is_empty() && self.text_kind == TextKind::Document {
            self.text_kind = TextKind::Data;
        }
        self.add_notices(notices);
    }

    /// Takes the credentials out of everything that may be shown.
    pub(super) fn redact(&mut self) {
        self.json.values_mut().for_each(secrets::redact_outgoing_json);
        secrets::redact_outgoing(&mut self.text);
        self.notices.iter_mut().chain(&mut self.remarks).for_each(secrets::redact_outgoing);
    }
}

fn notes(notices: &[String]) -> String {
    notices.iter().map(|notice| format!("note: {}\n", printable(notice))).collect()
}
