//! `loom memory show`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::commands::framework::{Answer, Command, IntoAnswer, Output, Page, Row, Text, TextKind};
use crate::error::Result;
use crate::index::Index;
use crate::memory::Ledger;
use crate::memory::details::{
    AnchorStatus, Citation, CodeState, EvidenceDetails, HistoryStep, MemoryDetails, MemoryRow,
    PatchRow, RecordDetails,
};
use crate::memory::formats::markdown;
use crate::memory::record::{Record, RecordOrigin, is_followed_id, provenance};
use crate::memory::summary::headline;
use crate::memory::vocabulary::Status;

pub fn command() -> Command {
    Command::reading("memory show", show).serves_memories().example("loom memory show decision-001")
}

/// Show a memory with its history, or a piece of evidence.
///
/// It also shows a memory that has been retired, and any other record by its id.
#[derive(Deserialize, JsonSchema)]
struct ShowArgs {
    /// A memory's handle, such as constraint-001, or a record's id. The id of evidence may be
    /// followed by :START-END.
    id: String,
    /// Show the memory as an architecture decision record, in Markdown.
    adr: bool,
}

/// Some fields, and the text that is printed for them.
#[derive(Serialize)]
struct Document<T> {
    #[serde(flatten)]
    fields: T,
    text: String,
}

/// A record in its stored format.
#[derive(Serialize)]
struct StoredRecord {
    #[serde(flatten)]
    json: serde_json::Value,
    provenance: Option<&'static str>,
}

fn show(index: Index, args: ShowArgs) -> Result<Answer> {
    match Ledger::new(index).details(&args.id)? {
        RecordDetails::Memory(details) => match &details.content {
            Some(content) if args.adr => {
                let text = markdown::decision_record(&content.record, details.row.status);
                Document { fields: details, text }.into_answer()
            }
            _ => details.into_answer(),
        },
        RecordDetails::Evidence(evidence) => {
            let notice = evidence.provenance.map(|mark| format!("this evidence is {mark}"));
            evidence.with_notices(notice).into_answer()
        }
        RecordDetails::Patch(rows) => Page::whole(rows).into_answer(),
        RecordDetails::Other(record) => show_stored_record(&record),
    }
}

fn show_stored_record(record: &Record) -> Result<Answer> {
    let provenance = provenance::mark(record.origin());
    let notice = provenance.map(|mark| format!("this {} is {mark}", record.kind()));
    let json = record.to_json();
    let text = format!("{json:#}\n");
    Document { fields: StoredRecord { json, provenance }, text }.with_notices(notice).into_answer()
}

impl<T: Serialize> Output for Document<T> {
    fn write(&self, text: &mut Text) {
        text.raw(&self.text);
    }

    fn text_kind(&self) -> TextKind {
        TextKind::Document
    }
}

impl Output for EvidenceDetails {
    fn write(&self, text: &mut Text) {
        text.raw(&self.text);
    }

    fn text_kind(&self) -> TextKind {
        TextKind::Document
    }
}

impl Row for PatchRow {
    fn write(&self, text: &mut Text) {
        let mut line = format!("{} {}", self.at, self.operation);
        line += &provenance::suffix(self.provenance.as_deref());
        push_if_set(&mut line, " ", self.target_id.as_deref());
        push_if_set(&mut line, " -> ", self.new_id.as_deref());
        text.line(line);
    }
}

impl Output for MemoryDetails {
    fn write(&self, text: &mut Text) {
        let row = &self.row;
        text.line(headline(&row.handle, row.marks.as_deref(), &row.title));
        for line in row.body.lines() {
            text.indented(1, |text| text.line(line));
        }
        if !row.reason.is_empty() {
            text.line(format!("why: {}", row.reason));
        }
        for anchor in &self.anchors {
            text.line(anchor_line(anchor));
        }
        for citation in self.content.iter().flat_map(|content| &content.citations) {
            text.line(citation_line(citation));
        }
        text.line(status_line(row));
        let commit = self.content.as_ref().and_then(|content| content.commit.as_deref());
        text.line(source_line(row, commit));
        if row.stale == 1 && row.status == Status::Active {
            let command = format!("loom memory patch confirm {}", row.handle);
            text.line(format!("its code has changed; if it still holds: {command}"));
        }
        for step in &self.history {
            text.line(history_line(step));
        }
    }
}

fn anchor_line(anchor: &AnchorStatus) -> String {
    let mut line = String::from("code:");
    push_if_set(&mut line, " ", anchor.name.as_deref());
    push_if_set(&mut line, " ", anchor.path.as_deref());
    if let Some(number) = anchor.line {
        line += &format!(":{number}");
    }
    if anchor.state != CodeState::Current {
        line += &format!(" ({})", anchor.state);
    }
    line
}

fn citation_line(citation: &Citation) -> String {
    let mut line = format!("cites {}{}", citation.span, provenance::suffix(citation.provenance));
    push_if_set(&mut line, ": ", citation.quote.as_deref());
    line
}

fn status_line(row: &MemoryRow) -> String {
    let MemoryRow { id, status, scope, importance, tier, confidence, .. } = row;
    let mut line = format!("{id}: {status}, scope {scope}");
    push_if_set(&mut line, " ", row.session.as_deref());
    push_if_set(&mut line, ", key ", row.key.as_deref());
    // The debug format writes a whole number as `1.0`.
    line += &format!(", importance {importance} ({tier}), confidence {confidence:?}");
    push_if_set(&mut line, ", until ", row.expires_at.as_deref());
    line
}

fn source_line(row: &MemoryRow, commit: Option<&str>) -> String {
    let mut line = format!("source: {}", row.source);
    push_if_set(&mut line, " ", commit);
    if !is_followed_id(&row.id) {
        push_if_set(&mut line, ", by ", row.origin.map(RecordOrigin::as_str));
    }
    push_if_set(&mut line, ", ", Some(&row.at));
    line
}

fn history_line(step: &HistoryStep) -> String {
    let mut line = format!("{} {}", step.id, step.operation);
    line += &provenance::suffix(step.provenance.as_deref());
    push_if_set(&mut line, " ", step.undoes.as_deref());
    push_if_set(&mut line, " ", step.target.as_deref());
    push_if_set(&mut line, ", ", step.target_provenance.as_deref());
    push_title(&mut line, step.target_title.as_deref());
    push_if_set(&mut line, " -> ", step.new.as_deref());
    push_if_set(&mut line, ", ", step.new_provenance.as_deref());
    push_title(&mut line, step.new_title.as_deref());
    push_if_set(&mut line, ": ", Some(&step.reason));
    line
}

/// Adds a separator and a value to a line, unless the value is absent or empty.
fn push_if_set(line: &mut String, separator: &str, value: Option<&str>) {
    if let Some(value) = value
        && !value.is_empty()
    {
        line.push_str(separator);
        line.push_str(value);
    }
}

/// A forgotten memory has an empty title.
fn push_title(line: &mut String, title: Option<&str>) {
    if let Some(title) = title
        && !title.is_empty()
    {
        *line += &format!(" ({title})");
    }
}
