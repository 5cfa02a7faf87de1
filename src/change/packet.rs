//! A change as a brief for an agent, without what that agent has been sent already.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::compare::Change;
use super::files::{FileChange, FileStatus, FileSummary};
use super::findings::{CheckedFinding, open_findings};
use super::pieces::{DiffPiece, diff_pieces};
use super::test_selection::{self, Reach};
use crate::context::compress::{self, Mode, TextType};
use crate::context::pack::{Brief, Draft, Item, Section, Target};
use crate::context::{MemoryRow, source_of};
use crate::error::Result;
use crate::index::{Index, lookup};
use crate::memory::notes::Note;
use crate::memory::record::provenance;
use crate::memory::{Ledger, about};
use crate::text::paths::{child, folders_above, is_within};
use crate::text::{counted, tokens};

/// The files of instructions that apply to everything in and below their folder.
const RULE_FILES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];
const ROOT_RULE_FILES: [&str; 4] =
    [".github/copilot-instructions.md", ".codex/reviewer.yml", "CONTRIBUTING.md", "README.md"];
/// The budget for rule files is divided by their number, but by no more than this.
const MAX_RULE_SHARES: usize = 3;
const MIN_RULE_FILE_TOKENS: usize = 40;

// The most that each section may take of the budget. The hunks get whatever they leave.
const MEMORIES_PERCENT: usize = 10;
const FINDINGS_PERCENT: usize = 15;
const FILES_PERCENT: usize = 10;
const RULES_PERCENT: usize = 20;
const TESTS_PERCENT: usize = 5;

pub struct Request<'a> {
    /// If it is empty, the task is to review the change.
    pub task: &'a str,
    pub budget: usize,
    pub target: Target,
    /// The key under which sent items are remembered. If it is empty, `target` is the key.
    pub session: &'a str,
    /// Files and folders as the user wrote them. If there are none, all files count.
    pub paths: Vec<&'a str>,
    /// The maximum number of files whose diff is shown.
    pub max_files: usize,
    /// How much the rule files, such as AGENTS.md, are shortened.
    pub mode: Mode,
    pub resends: bool,
}

#[derive(Serialize)]
pub struct ChangeBrief {
    #[serde(flatten)]
    pub brief: Brief<ChangeRow>,
    range: String,
    /// How many items were left out because an earlier brief had them.
    sent_before: usize,
    diff_tokens: usize,
    pub diff_bytes: usize,
    /// How much smaller the brief is than the diff, if there is a diff.
    reduction_percent: Option<f64>,
}

#[derive(PartialEq, Serialize)]
#[serde(untagged)]
pub enum ChangeRow {
    Memory(MemoryRow),
    Finding(FindingRow),
    File(FileSummary),
    Rules { path: String, text: String },
    Test { text: String },
    Hunk(DiffPiece),
}

#[derive(Serialize)]
pub struct FindingRow(Box<CheckedFinding>);

type ChangeItem = Item<ChangeRow>;

/// The digests of what an agent was sent before.
#[derive(Default)]
struct SentItems {
    digests: FxHashSet<String>,
    num_left_out: usize,
}

impl From<MemoryRow> for ChangeRow {
    fn from(memory: MemoryRow) -> Self {
        Self::Memory(memory)
    }
}

impl PartialEq for FindingRow {
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}

impl SentItems {
    fn keep_new(&mut self, mut items: Vec<ChangeItem>) -> Vec<ChangeItem> {
        let num_offered = items.len();
        items.retain(|item| !self.digests.contains(&digest(item)));
        self.num_left_out += num_offered - items.len();
        items
    }
}

/// Makes the brief, and records what is in it as sent. It must not be called inside a snapshot.
pub fn pack(index: Index, change: &Change, request: &Request) -> Result<ChangeBrief> {
    let ledger = Ledger::new(index);
    let agent = if request.session.is_empty() { request.target.into() } else { request.session };
    let snapshot = index.store.snapshot()?;
    let mut sent = SentItems::default();
    if !request.resends {
        sent.digests = ledger.noted(agent, Note::Sent)?;
    }
    let files = chosen_files(index, change, &request.paths)?;
    let hunks_by_file: Vec<Vec<ChangeItem>> = files.iter().map(|file| hunk_items(file)).collect();
    let diffs = hunks_by_file.iter().flatten().filter_map(|item| item.source.as_deref());
    let diff_tokens = diffs.clone().map(tokens::estimate).sum();
    let diff_bytes = diffs.map(str::len).sum();

    let draft = fill_draft(index, change, request, &files, hunks_by_file, &mut sent)?;
    drop(snapshot);
    let included = draft.items().iter().filter(|item| item.row.is_some());
    ledger.note(agent, Note::Sent, &included.map(digest).collect::<Vec<_>>())?;

    let brief = draft.finish();
    let mut reduction_percent = None;
    if diff_tokens > 0 {
        reduction_percent = Some(tokens::reduction_percent(diff_tokens, brief.tokens));
    }
    Ok(ChangeBrief {
        brief,
        range: change.range.label.clone(),
        sent_before: sent.num_left_out,
        diff_tokens,
        diff_bytes,
        reduction_percent,
    })
}

fn fill_draft(
    index: Index,
    change: &Change,
    request: &Request,
    files: &[&FileChange],
    hunks_by_file: Vec<Vec<ChangeItem>>,
    sent: &mut SentItems,
) -> Result<Draft<ChangeRow>> {
    let default_task = format!("Review {}", change.range.label);
    let task = if request.task.is_empty() { &default_task } else { request.task };
    let mut draft = Draft::new(request.target, task, request.budget)?;

    let memories = sent.keep_new(memory_items(index, change, request.session)?);
    let findings = sent.keep_new(finding_items(index)?);
    let listed_files = sent.keep_new(files.iter().map(|file| file_item(file)).collect());
    let rules = sent.keep_new(rule_items(index, files, request.mode, draft.max_tokens())?);
    let tests = sent.keep_new(test_items(index, change)?);
    let mut hunks_by_file: Vec<Vec<ChangeItem>> =
        hunks_by_file.into_iter().map(|hunks| sent.keep_new(hunks)).collect();
    hunks_by_file.retain(|hunks| !hunks.is_empty());
    if hunks_by_file.len() > request.max_files {
        hunks_by_file.truncate(request.max_files);
        draft.mark_as_cut();
    }

    if sent.num_left_out > 0 {
        let items = counted(sent.num_left_out, "item");
        let remark = format!("left out as sent before: {items}; --resend gives all");
        draft.add([Item::remark(Section::ChangedFiles, remark)]);
    } else if files.is_empty() {
        draft.add([Item::remark(Section::ChangedFiles, "nothing has changed".to_owned())]);
    }
    draft.add_within(MEMORIES_PERCENT, memories);
    draft.add_within(FINDINGS_PERCENT, findings);
    draft.add_within(FILES_PERCENT, listed_files);
    draft.add_within(RULES_PERCENT, rules);
    draft.add_within(TESTS_PERCENT, tests);
    draft.add(hunks_by_file.into_iter().flatten());
    Ok(draft)
}

/// The changed files under the paths that the user gave. Code and large changes come first.
fn chosen_files<'a>(
    index: Index,
    change: &'a Change,
    inputs: &[&str],
) -> Result<Vec<&'a FileChange>> {
    let mut paths = Vec::new();
    for input in inputs {
        // A file that the change removes is no longer in the index.
        match index.repo.spellings(input).into_iter().find(|path| change.touches(path)) {
            Some(path) => paths.push(path),
            None => paths.push(lookup::path(index, input)?),
        }
    }
    let mut files: Vec<&FileChange> = change.files.iter().collect();
    if !paths.is_empty() {
        files.retain(|file| paths.iter().any(|path| is_within(file.path(), path)));
    }
    files.sort_by_cached_key(|file| {
        let num_changed_lines = file.hunks.added().count() + file.hunks.removed().count();
        (file.role(), Reverse(num_changed_lines))
    });
    Ok(files)
}

/// Identifies an item between runs. A hunk's digest stays the same when the code moves in its file.
fn digest(item: &ChangeItem) -> String {
    let (symbol, content) = match &item.row {
        Some(ChangeRow::Hunk(piece)) => {
            let changed_lines = piece.diff.lines().filter(|line| line.starts_with(['+', '-']));
            (Some(piece.symbol_names.as_str()), changed_lines.collect())
        }
        _ => (None, item.label.clone() + item.source.as_deref().unwrap_or("")),
    };
    // The symbol is written as JSON, which keeps it apart from the content.
    let key = format!("{} {} {content}", item.path, Value::from(symbol));
    format!("{:016x}", xxh3_64(key.as_bytes()))
}

fn memory_items(index: Index, change: &Change, session: &str) -> Result<Vec<ChangeItem>> {
    let memories = about::tied_to(Ledger::new(index), &change.places(index)?, session)?;
    Ok(memories.iter().map(|memory| Item::of_memory(Section::Memories, memory)).collect())
}

fn finding_items(index: Index) -> Result<Vec<ChangeItem>> {
    let mut items = Vec::new();
    for finding in open_findings(index)? {
        let CheckedFinding { line, severity, title, code, .. } = &finding;
        let origin = provenance::suffix(finding.provenance);
        let label = format!(":{line} {severity}{origin}: {title} (code {code})");
        let path = finding.path.clone();
        let row = ChangeRow::Finding(FindingRow(Box::new(finding)));
        items.push(Item::new(Section::OpenFindings, label, row).with_path(path));
    }
    Ok(items)
}

fn file_item(file: &FileChange) -> ChangeItem {
    let summary = file.summary();
    let mut label = format!(" {}", summary.status);
    if let (FileStatus::Renamed, Some(old_path)) = (summary.status, &summary.old_path) {
        label += &format!(" from {old_path}");
    }
    match (summary.added, summary.removed) {
        (Some(added), Some(removed)) => label += &format!(", +{added} -{removed}"),
        _ => label += ", size unknown",
    }
    let path = summary.path.clone();
    Item::new(Section::ChangedFiles, label, ChangeRow::File(summary)).with_path(path)
}

fn hunk_items(file: &FileChange) -> Vec<ChangeItem> {
    let mut items = Vec::new();
    for piece in diff_pieces(file) {
        let label = format!(":{} {}", piece.line, piece.symbol_names).trim_end().to_owned();
        let item = Item::new(Section::ChangedHunks, label, ChangeRow::Hunk(piece.clone()));
        items.push(item.with_path(piece.path).with_source(piece.diff));
    }
    items
}

fn test_items(index: Index, change: &Change) -> Result<Vec<ChangeItem>> {
    let tests = test_selection::of_change(index, change, Reach::Nearest)?;
    let mut items = Vec::new();
    for text in tests.commands().into_iter().chain(tests.without_runner()).chain(tests.notes()) {
        items.push(Item::new(Section::Tests, text.clone(), ChangeRow::Test { text }));
    }
    Ok(items)
}

/// The rule files that apply to the changed files, each compressed to its share of `budget`.
fn rule_items(
    index: Index,
    files: &[&FileChange],
    mode: Mode,
    budget: usize,
) -> Result<Vec<ChangeItem>> {
    let mut rule_files = Vec::new();
    for path in rule_file_paths(index, files)? {
        if let Some(text) = source_of(index.repo, &path) {
            rule_files.push((path, text));
        }
    }
    // CLAUDE.md is often a copy of AGENTS.md, or a link to it.
    rule_files.dedup_by(|(_, text), (_, previous_text)| text == previous_text);
    let share = budget * RULES_PERCENT / 100 / rule_files.len().clamp(1, MAX_RULE_SHARES);
    let max_tokens = Some(share.max(MIN_RULE_FILE_TOKENS));
    let options = compress::Options { mode, text_type: Some(TextType::Rules), max_tokens };

    let mut items = Vec::new();
    for (path, text) in rule_files.into_iter().filter(|(_, text)| !text.trim().is_empty()) {
        let text = compress::compress(&path, &text, options)?.text;
        let row = ChangeRow::Rules { path: path.clone(), text: text.clone() };
        let item = Item::new(Section::ProjectRules, String::new(), row);
        items.push(item.with_path(path).with_source(text));
    }
    Ok(items)
}

/// The indexed rule files of each folder above a changed file, and then those of the root.
fn rule_file_paths(index: Index, files: &[&FileChange]) -> Result<Vec<String>> {
    let folders: BTreeSet<&str> =
        files.iter().flat_map(|file| folders_above(file.path())).collect();
    let mut paths = Vec::new();
    for folder in folders {
        paths.extend(RULE_FILES.iter().map(|name| child(folder, name)));
    }
    paths.extend(ROOT_RULE_FILES.map(String::from));
    let indexed_files = index.store.files()?;
    paths.retain(|path| indexed_files.binary_search_by(|file| file.path.cmp(path)).is_ok());
    Ok(paths)
}
