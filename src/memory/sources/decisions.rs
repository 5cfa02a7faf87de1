//! Architecture decision records, in Nygard's form and in MADR's.

use itertools::Itertools;

use super::document::{Block, BlockKind, Document};
use super::passage::{MAX_BODY_BYTES, MAX_TITLE_BYTES, Passage, PassageKind};
use super::wording::{has_phrase, leading_sentences, plain_words, starts_with_phrase};
use crate::memory::vocabulary::{MemoryType, Status};
use crate::text::clip;
use crate::text::paths::{extension_of, folder_of, stem_of};
use crate::text::words::Phrases;

/// A folder with one of these words in its name holds records.
const FOLDER_WORDS: [&str; 4] = ["adr", "adrs", "decisions", "decision"];
/// A file whose name has only these words, or a placeholder for a number, is no record.
const WORDS_OF_OTHER_FILES: [&str; 4] = ["readme", "index", "template", "adr"];
const DECISION_HEADINGS: &str = "decision outcome|decision|decisions|outcome";
/// These start as the heading of a decision does, but come before it.
const OTHER_HEADINGS: &str = "decision drivers|decision makers|decision date|decision record";
const MAX_REASON_BYTES: usize = 240;

/// What the status of a record makes of it.
enum Standing {
    InForce,
    Retired(Status),
    /// It is proposed or a draft, or has a status that loom does not know.
    Undecided,
}

/// Whether the path is one that a record would have.
pub fn may_be_record(path: &str) -> bool {
    let name = Phrases::of(&stem_of(path).replace('_', " "));
    let folders = Phrases::of(&folder_of(path).replace('_', " "));
    let is_numbered = stem_of(path).contains(|character: char| character.is_ascii_digit());
    let is_other_file = plain_words(&stem_of(path).replace(['-', '_'], " ")).iter().all(|word| {
        WORDS_OF_OTHER_FILES.contains(&word.as_str()) || word.chars().all(|c| "0xn".contains(c))
    });
    ["md", "markdown"].contains(&extension_of(path).to_lowercase().as_str())
        && (folders.has(&FOLDER_WORDS) || (is_numbered && name.has(&["adr"])))
        && !is_other_file
}

/// Whether a document that is kept elsewhere has the parts of a record.
pub fn looks_like_record(document: &Document) -> bool {
    let has_context = !section(document, "context").is_empty();
    !section(document, DECISION_HEADINGS).is_empty()
        && (has_context || status_of(document).is_some())
}

pub fn passage(document: &Document) -> Option<Passage> {
    let decision = text_of(section(document, DECISION_HEADINGS));
    let status = match status_of(document).as_deref().map(standing_of) {
        Some(Standing::Undecided) => return None,
        Some(Standing::Retired(status)) => Some(status),
        Some(Standing::InForce) => None,
        // MADR leaves the status out for a decision that holds.
        None if decision.is_empty() => return None,
        None => None,
    };
    let heading = document.blocks.iter().find(|block| block.kind == BlockKind::Heading(1));
    let title = match heading {
        Some(heading) => heading.text.clone(),
        None => document.values("title").join(", "),
    };
    let title = without_number(&title);
    // The placeholders of a template are in braces or brackets.
    if title.is_empty() || title.starts_with(['{', '[', '<']) {
        return None;
    }
    Some(Passage {
        kind: PassageKind::Adr,
        memory_type: MemoryType::Decision,
        line: heading.map_or(1, |heading| heading.line),
        title: clip(title, MAX_TITLE_BYTES),
        body: leading_sentences(&decision, MAX_BODY_BYTES),
        reason: reason_of(&decision, document),
        status,
        ..Passage::default()
    })
}

/// MADR gives the reason with the chosen option, and Nygard in the context.
fn reason_of(decision: &str, document: &Document) -> String {
    if starts_with_phrase(decision, "chosen option") {
        return leading_sentences(decision, MAX_REASON_BYTES);
    }
    leading_sentences(&text_of(section(document, "context")), MAX_REASON_BYTES)
}

/// The blocks under the first heading that starts with one of `headings`, with its subsections.
fn section<'d>(document: &'d Document, headings: &str) -> &'d [Block] {
    for (index, block) in document.blocks.iter().enumerate() {
        let BlockKind::Heading(level) = block.kind else { continue };
        let name = without_number(&block.text);
        let is_title = index == 0 && level == 1;
        if is_title || !starts_with_phrase(name, headings) || has_phrase(name, OTHER_HEADINGS) {
            continue;
        }
        let rest = &document.blocks[index + 1..];
        let ends_section = |block: &Block| match block.kind {
            BlockKind::Heading(other) => other <= level || has_phrase(&block.text, "consequences"),
            _ => false,
        };
        return &rest[..rest.iter().position(ends_section).unwrap_or(rest.len())];
    }
    &[]
}

fn text_of(blocks: &[Block]) -> String {
    let is_prose = |block: &&Block| matches!(block.kind, BlockKind::Paragraph | BlockKind::Item);
    blocks.iter().filter(is_prose).map(Block::text_with_items).join(" ")
}

/// The status as it is written: in the front matter, in a section, or after a label near the top.
fn status_of(document: &Document) -> Option<String> {
    let in_front_matter = document.values("status");
    if !in_front_matter.is_empty() {
        return Some(in_front_matter.join(" "));
    }
    let in_section = text_of(section(document, "status"));
    if !in_section.is_empty() {
        return Some(in_section);
    }
    let is_past_the_top = |block: &Block| {
        matches!(block.kind, BlockKind::Heading(2..)) && has_phrase(&block.text, "context|decision")
    };
    let top = document.blocks.iter().take_while(|block| !is_past_the_top(block));
    for block in top.flat_map(|block| std::iter::once(block).chain(&block.items)) {
        let text = block.text.to_lowercase();
        let label = if block.kind == BlockKind::TableRow { "status " } else { "status:" };
        if let Some((_, status)) = text.split_once(label) {
            return Some(status.to_owned());
        }
    }
    None
}

fn standing_of(status: &str) -> Standing {
    let status = status.replace('`', "");
    // A record keeps "Accepted" when a later line says what has replaced it.
    if has_phrase(&status, "superseded by|superceded by|replaced by")
        && !has_phrase(&status, "partially|partly|in part")
    {
        return Standing::Retired(Status::Superseded);
    }
    for word in plain_words(&status) {
        return match word.as_str() {
            "accepted" | "approved" | "adopted" | "active" | "decided" | "implemented" | "done"
            | "final" | "amended" | "partially" => Standing::InForce,
            "superseded" | "superceded" | "replaced" => Standing::Retired(Status::Superseded),
            "deprecated" | "obsolete" | "retired" => Standing::Retired(Status::Deprecated),
            "rejected" | "declined" | "withdrawn" => Standing::Retired(Status::Discarded),
            "proposed" | "draft" | "pending" | "not" => Standing::Undecided,
            _ => continue,
        };
    }
    Standing::Undecided
}

/// "2. Use Postgres" and "ADR-002: Use Postgres" both give "Use Postgres".
fn without_number(title: &str) -> &str {
    let is_separator = |character: char| " .:-–—#)]".contains(character);
    let unbracketed = title.trim_start_matches('[');
    let after_label = match unbracketed.get(..3) {
        Some(label) if label.eq_ignore_ascii_case("adr") => &unbracketed[3..],
        _ => unbracketed,
    };
    let number = after_label.trim_start_matches(is_separator);
    let after_number = number.trim_start_matches(|character: char| character.is_ascii_digit());
    if after_number.len() == number.len() || !after_number.starts_with(is_separator) {
        return title;
    }
    after_number.trim_start_matches(is_separator)
}
