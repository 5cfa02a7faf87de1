//! A change as a brief for an agent, without what that agent has been sent already.

use rustc_hash::FxHashSet;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use super::Change;
use super::files::{FileChange, outline_of, text_of};
use super::symbols::owners;
use super::tests::Reach;
use crate::context::compress::compress;
use crate::context::excerpt::shown_line;
use crate::context::pack::{Draft, Item, Section};
use crate::context::{Code, Shown};
use crate::error::Result;
use crate::lang::{child, folders_above, is_within};
use crate::memory::notes::Note;
use crate::store::query;
use crate::text::{counted, secrets, tokens};

const RULE_FILES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];
const ROOT_RULE_FILES: [&str; 4] =
    [".github/copilot-instructions.md", ".codex/reviewer.yml", "CONTRIBUTING.md", "README.md"];
const CONTEXT_LINES: u32 = 2;
/// A longer hunk is sent in pieces, so that each can fit.
const LONGEST_PIECE: usize = 40;

pub struct Request<'r> {
    pub task: &'r str,
    pub budget: usize,
    pub target: &'r str,
    pub session: &'r str,
    /// Files and folders. Empty for all.
    pub paths: Vec<String>,
    pub most_files: usize,
    pub mode: &'r str,
    pub resends: bool,
}

/// A line of a diff, with the qualified name of the symbol that it lies in.
struct Line<'l> {
    sign: char,
    /// In the new version. For a removed line, that of the next.
    number: u32,
    text: &'l str,
    symbol: &'l str,
}

impl Item {
    /// The same wherever in its file the code stands.
    fn digest(&self) -> String {
        let said = match (self.section, &self.source) {
            (Section::Hunks, Some(source)) => {
                source.lines().filter(|line| line.starts_with(['+', '-'])).collect()
            }
            (_, source) => format!("{}{}", self.line, source.as_deref().unwrap_or_default()),
        };
        format!("{:016x}", xxh3_64(format!("{} {} {said}", self.path, self.data["symbol"]).as_bytes()))
    }
}

impl Code<'_> {
    pub fn pack_change(&self, change: &Change, request: &Request) -> Result<Shown> {
        let (ledger, agent) =
            (self.ledger(), if request.session.is_empty() { request.target } else { request.session });
        let one_state = self.store.snapshot()?;
        let sent = if request.resends { FxHashSet::default() } else { ledger.noted(agent, Note::Sent)? };
        let mut files: Vec<&FileChange> = change.files.iter().collect();
        files.retain(|file| {
            request.paths.is_empty() || request.paths.iter().any(|path| is_within(file.path(), path))
        });
        let rank = |file: &&FileChange| {
            let role = ["code", "test", "other", "document"].iter().position(|role| *role == file.role());
            (
                role.unwrap_or(usize::MAX),
                std::cmp::Reverse(file.hunks.added().count() + file.hunks.removed().count()),
            )
        };
        files.sort_by_cached_key(rank);
        let hunks: Vec<Vec<Item>> = files.iter().map(|file| hunks_of(file)).collect();
        let diffs = || hunks.iter().flatten().filter_map(|item| item.source.as_deref());
        let (diff_tokens, diff_bytes): (usize, usize) =
            (diffs().map(tokens::estimate).sum(), diffs().map(str::len).sum());

        let task = if request.task.is_empty() {
            format!("Review {}", change.range.label)
        } else {
            request.task.to_owned()
        };
        let (mut draft, mut repeated) = (Draft::new(request.target, &task, request.budget)?, 0);
        let mut new = |items: Vec<Item>| -> Vec<Item> {
            let (old, new): (Vec<_>, _) = items.into_iter().partition(|item| sent.contains(&item.digest()));
            repeated += old.len();
            new
        };
        let about =
            json!({ "places": change.places(), "pattern": "", "viewer": ledger.viewer(request.session)? });
        let memories = self.store.rows(query!("context/memories"), about)?;
        let memories = memories
            .iter()
            .filter(|memory| memory["is_retired"] == 0)
            .map(|memory| Item::of_memory(Section::Memories, memory));
        let (memories, findings) = (new(memories.collect()), new(self.finding_items()?));
        let (listed, rules) = (
            new(files.iter().map(|file| file_item(file)).collect()),
            new(self.rule_items(&files, request.mode, draft.most)?),
        );
        let commands = self.tests_of_change(change, Reach::Nearest)?.commands().into_iter();
        let tests = new(commands
            .map(|command| Item::plain(Section::Tests, command.clone(), json!({ "text": command })))
            .collect());
        let mut hunks: Vec<Vec<Item>> =
            hunks.into_iter().map(&mut new).filter(|own| !own.is_empty()).collect();
        draft.is_cut = hunks.len() > request.most_files;
        hunks.truncate(request.most_files);

        let said = match (files.is_empty(), repeated) {
            (true, 0) => Some("nothing has changed".to_owned()),
            (_, 0) => None,
            _ => Some(format!("left out as sent before: {}; --resend gives all", counted(repeated, "item"))),
        };
        draft.add(100, said.map(|line| Item::plain(Section::Files, line, json!(null))));
        for (percent, items) in [(10, memories), (15, findings), (10, listed), (20, rules), (5, tests)] {
            draft.add(percent, items);
        }
        draft.add(100, hunks.into_iter().flatten());
        drop(one_state);
        let digests: Vec<String> =
            draft.items.iter().filter(|item| !item.data.is_null()).map(Item::digest).collect();
        ledger.note(agent, Note::Sent, &digests)?;

        let mut shown = draft.finish();
        shown.data["changed_files"]
            .as_array_mut()
            .into_iter()
            .for_each(|files| files.retain(|file| !file.is_null()));
        let reduction =
            (diff_tokens > 0).then(|| tokens::reduction_percent(diff_tokens, tokens::estimate(&shown.text)));
        shown.data.as_object_mut().into_iter().for_each(|data| {
            data.extend(
                [
                    ("range", json!(change.range.label)),
                    ("sent_before", json!(repeated)),
                    ("diff_tokens", json!(diff_tokens)),
                    ("diff_bytes", json!(diff_bytes)),
                    ("reduction_percent", json!(reduction)),
                ]
                .map(|(field, value)| (field.into(), value)),
            )
        });
        Ok(shown)
    }

    fn finding_items(&self) -> Result<Vec<Item>> {
        let item = |own: super::findings::Checked| Item {
            path: own.path.clone(),
            ..Item::plain(
                Section::Findings,
                format!(":{} {}: {} (code {})", own.line, own.severity, own.title, own.code),
                json!(own),
            )
        };
        Ok(self.open_findings()?.into_iter().map(item).collect())
    }

    /// The rule files of the root, and of each folder above a changed file.
    fn rule_items(&self, files: &[&FileChange], mode: &str, budget: usize) -> Result<Vec<Item>> {
        let folders: std::collections::BTreeSet<&str> =
            files.iter().flat_map(|file| folders_above(file.path())).collect();
        let paths = folders
            .into_iter()
            .flat_map(|folder| RULE_FILES.map(|name| child(folder, name)))
            .chain(ROOT_RULE_FILES.map(String::from));
        let mut texts: Vec<(String, String)> =
            paths.filter_map(|path| Some((crate::context::source_of(self.repo, &path)?, path))).collect();
        texts.dedup_by(|a, b| a.0 == b.0);
        let most = (budget / 5 / texts.len().clamp(1, 3)).max(40);
        let item = |(text, path): (String, String)| {
            let text =
                secrets::redact(&compress(&path, &text, Some("rules"), mode, Some(most))?.text).into_owned();
            Ok(Item {
                data: json!({ "path": path, "text": text }),
                section: Section::Rules,
                path,
                line: String::new(),
                source: Some(text),
            })
        };
        texts.into_iter().filter(|(text, _)| !text.trim().is_empty()).map(item).collect()
    }
}

fn file_item(file: &FileChange) -> Item {
    let (data, from) = (
        file.to_json(),
        file.old_path().filter(|_| file.status() == "renamed").map(|old| format!(" from {old}")),
    );
    let size = if file.is_of_unknown_size() {
        "size unknown".into()
    } else {
        format!("+{} -{}", data["added"], data["removed"])
    };
    Item {
        path: file.path().into(),
        ..Item::plain(Section::Files, format!(" {}{}, {size}", file.status(), from.unwrap_or_default()), data)
    }
}

/// Of a file that is gone, generated or full of credentials, only the name is of use.
fn hunks_of(file: &FileChange) -> Vec<Item> {
    if file.new.is_none()
        || file.is_excluded()
        || file.role() == "generated"
        || file.path().ends_with(".lock")
        || file.path().contains("-lock.")
    {
        return Vec::new();
    }
    let [old, new] = [&file.old, &file.new].map(|version| {
        (
            secrets::without_private_keys(text_of(version).into()),
            owners(version),
            outline_of(version.as_ref()),
        )
    });
    let (old_lines, new_lines): (Vec<&str>, Vec<&str>) = (old.0.lines().collect(), new.0.lines().collect());
    let line = |sign, own: u32, number| {
        let (lines, (_, owners, outline)) = if sign == '-' { (&old_lines, &old) } else { (&new_lines, &new) };
        let symbol = owners.get(own as usize)?.map_or("", |index| &outline[index].qualified_name);
        Some(Line { sign, number, text: lines.get(own as usize - 1)?, symbol })
    };
    let (mut lines, mut next) = (Vec::new(), 1);
    for (index, hunk) in file.hunks.0.iter().enumerate() {
        let kept = |numbers: std::ops::Range<u32>| numbers.filter_map(|number| line(' ', number, number));
        lines.extend(kept(hunk.new.start.saturating_sub(CONTEXT_LINES).max(next)..hunk.new.start));
        lines.extend(hunk.old.clone().filter_map(|number| line('-', number, hunk.new.start)));
        lines.extend(hunk.new.clone().filter_map(|number| line('+', number, number)));
        next = (hunk.new.end + CONTEXT_LINES)
            .min(file.hunks.0.get(index + 1).map_or(u32::MAX, |later| later.new.start));
        lines.extend(kept(hunk.new.end..next));
    }
    // A piece ends at a gap, or where the changed lines pass to another symbol.
    let (mut pieces, mut symbol): (Vec<Vec<Line>>, Option<&str>) = (Vec::new(), None);
    for line in lines {
        let is_telling = line.sign != ' ' && !line.text.trim().is_empty();
        let goes_on = pieces.last().is_some_and(|piece| {
            let last = &piece[piece.len() - 1];
            let replaces = last.sign == '-' && line.sign == '+';
            piece.len() < LONGEST_PIECE
                && line.number <= last.number + 1
                && (!is_telling || replaces || piece.len() < 6 || symbol.is_none_or(|own| own == line.symbol))
        });
        symbol = if is_telling { Some(line.symbol) } else { symbol.filter(|_| goes_on) };
        match pieces.last_mut().filter(|_| goes_on) {
            Some(piece) => piece.push(line),
            None => pieces.push(vec![line]),
        }
    }
    let item = |piece: Vec<Line>| {
        let mut symbols: Vec<&str> = piece
            .iter()
            .filter(|line| line.sign != ' ' && !line.symbol.is_empty())
            .map(|line| line.symbol)
            .collect();
        symbols.dedup();
        let (symbol, number) = (symbols.join(", "), piece[0].number);
        let diff: String = piece
            .iter()
            .map(|line| format!("{}{}\n", line.sign, secrets::redact(&shown_line(line.text))))
            .collect();
        let data = json!({ "path": file.path(), "line": number, "symbol": symbol, "diff": diff });
        Item {
            section: Section::Hunks,
            path: file.path().into(),
            line: format!(":{number} {symbol}").trim_end().into(),
            source: Some(diff),
            data,
        }
    };
    pieces.into_iter().filter(|piece| piece.iter().any(|line| line.sign != ' ')).map(item).collect()
}
