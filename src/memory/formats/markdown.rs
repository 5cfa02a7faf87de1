//! Memories as Markdown, for people to read.

use itertools::Itertools;
use strum::VariantArray;

use crate::memory::record::{Anchor, Memory, provenance};
use crate::memory::vocabulary::{MemoryType, Status};
use crate::text::{collapse_whitespace, markdown_text};

const EXPORT_HEADING: &str = "# Memory\n";

/// A list of memories, under a heading for each type.
pub(super) fn document(memories: &[Memory]) -> String {
    let mut text = String::from(EXPORT_HEADING);
    for &memory_type in MemoryType::VARIANTS {
        let of_type = memories.iter().filter(|memory| memory.memory_type == memory_type);
        let items: String = of_type.map(list_item).collect();
        if !items.is_empty() {
            text += &format!("\n## {memory_type}\n\n{items}");
        }
    }
    text
}

/// Whether [`document`] wrote this text.
pub(super) fn is_export(text: &str) -> bool {
    let starts_section = |memory_type| text.contains(&format!("\n## {memory_type}\n\n- **"));
    text.starts_with(EXPORT_HEADING) && MemoryType::VARIANTS.iter().any(starts_section)
}

fn list_item(memory: &Memory) -> String {
    let mut text = format!("- **{}**{}", memory.handle, mark_suffix(memory));
    if let Some(outcome) = &memory.outcome {
        text += &format!(" ({})", escaped_line(outcome));
    }
    text += &format!(": {}\n", escaped_line(&memory.title));
    let details = [("", &memory.body), ("Why: ", &memory.reason), ("Code: ", &code_list(memory))];
    for (label, detail) in details {
        if !detail.is_empty() {
            text += &format!("  - {label}{}\n", escaped_line(detail));
        }
    }
    text
}

/// One memory as an architecture decision record.
pub fn decision_record(memory: &Memory, status: Status) -> String {
    let status = match status {
        Status::Active => memory.outcome.as_deref().unwrap_or("accepted"),
        other => other.as_str(),
    };
    let (date, _) = memory.at.split_once('T').unwrap_or((&memory.at, ""));
    let title = escaped_line(&memory.title);
    let mut text = format!("# {}{}: {title}\n\nDate: {date}\n", memory.handle, mark_suffix(memory));
    let decision = if memory.body.is_empty() { &memory.title } else { &memory.body };
    let sections = [
        ("Status", status),
        ("Context", &memory.reason),
        ("Decision", decision),
        ("Code", &code_list(memory)),
    ];
    for (heading, body) in sections {
        if !body.is_empty() {
            let paragraphs = body.split("\n\n").map(escaped_line).join("\n\n");
            text += &format!("\n## {heading}\n\n{paragraphs}\n");
        }
    }
    text
}

fn mark_suffix(memory: &Memory) -> String {
    match provenance::mark(memory.origin) {
        None if memory.mined => provenance::suffix(Some("mined")),
        mark => provenance::suffix(mark),
    }
}

/// The code that a memory is tied to, each piece as `path::name`.
fn code_list(memory: &Memory) -> String {
    let describe = |anchor: &Anchor| anchor.pattern().iter().chain(&anchor.name).join("::");
    memory.anchors.iter().map(describe).join(", ")
}

fn escaped_line(text: &str) -> String {
    markdown_text(&collapse_whitespace(text))
}
