//! One brief for a task, within a budget. The same ledger and tree give the same bytes.

mod source;
mod targets;

use serde_json::{Map, Value, json};

use super::card::{Related, Shown};
use super::search::{Found, Hit, Search};
use super::{Code, Symbol, Within, allowance};
use crate::error::Result;
use crate::memory::resume::{RULES, line_of};
use crate::memory::search::any_of;
use crate::store::text;
use crate::text::secrets::redact;
use crate::text::{clip, printable, squeezed, terms, tokens, words};
use source::Room;
pub use targets::TARGETS;

const LEAST_BUDGET: usize = 150;
/// A hit that scores less than this share of the best is only noise in a brief.
const LEAST_SHARE: f64 = 0.55;
const MOST_PLACES: usize = 24;
const TOKENS_PER_PLACE: usize = 250;
/// Less shows too little of a symbol to be worth its heading.
const LEAST_EXCERPT: usize = 120;
/// Impact, tests and neighbours are given for so many of the first symbols.
const MOST_STUDIED: usize = 3;
const LONGEST_TASK: usize = 200;
const LONGEST_LINE: usize = 400;
const LONGEST_SIGNATURE: usize = 140;

pub struct Request<'r> {
    pub task: &'r str,
    pub budget: usize,
    pub target: &'r str,
    pub session: &'r str,
    pub within: Within,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Constraints,
    Memories,
    Retired,
    ReadingOrder,
    Source,
    Neighbours,
    Impact,
    Tests,
}

/// A line of the brief, which starts with `path` if it is about a place.
struct Item {
    section: Section,
    path: String,
    line: String,
    source: Option<String>,
    data: Value,
}

impl Item {
    fn of_memory(section: Section, memory: &Map<String, Value>) -> Self {
        let line = clip(&squeezed(&line_of(memory)), LONGEST_LINE);
        let data = json!({ "id": memory["id"], "handle": memory["handle"], "title": memory["title"], "marks": memory["marks"] });
        Self { section, path: String::new(), line, source: None, data }
    }

    fn of_symbol(section: Section, symbol: &Symbol, words: &str) -> Self {
        let words = redact(words);
        let place = if matches!(section, Section::ReadingOrder | Section::Source) {
            symbol.span()
        } else {
            symbol.place()
        };
        let data = json!({
            "path": symbol.path, "line": symbol.line, "end_line": symbol.end_line, "qualified_name": symbol.qualified_name, "text": words,
        });
        let line = format!("{} {words}", &place[symbol.path.len()..]).trim_end().to_owned();
        Self { section, path: symbol.path.clone(), line, source: None, data }
    }
}

/// The brief so far. Items come in the order of their worth, and each stays only if it fits.
struct Draft<'d> {
    target: &'d str,
    task: String,
    items: Vec<Item>,
    most: usize,
    spent: usize,
    is_cut: bool,
}

impl Draft<'_> {
    /// Adds those of `items` that fit in `percent` of the budget.
    fn add(&mut self, percent: usize, items: impl IntoIterator<Item = Item>) {
        let limit = self.most.min(self.spent + self.most / 100 * percent + percent);
        for item in items {
            if self.items.iter().any(|other| other.section == item.section && other.data == item.data) {
                continue;
            }
            // What an item adds does not depend on the other sections, or on more than one of its own.
            let mut own: Vec<Item> =
                Vec::from_iter(self.items.iter().position(|other| other.section == item.section).map(|_| {
                    Item { path: String::new(), line: "-".into(), source: None, data: Value::Null, ..item }
                }));
            let size = |items: &[Item]| tokens::estimate(&targets::render(self.target, "", items, false));
            let before = size(&own);
            own.push(item);
            let cost = size(&own) - before + 1;
            if self.spent + cost <= limit {
                self.spent += cost;
                self.items.extend(own.pop());
            } else {
                self.is_cut = true;
            }
        }
    }

    fn left(&self) -> usize {
        self.most.saturating_sub(self.spent)
    }

    fn finish(self) -> Shown {
        let text = targets::render(self.target, &self.task, &self.items, self.is_cut);
        let mut data = json!({ "task": self.task, "target": self.target, "tokens": tokens::estimate(&text), "is_cut": self.is_cut });
        for (section, field, _) in targets::SECTIONS {
            data[field] = self
                .items
                .iter()
                .filter(|item| item.section == section)
                .map(|item| item.data.clone())
                .collect();
        }
        Shown { data, text }
    }
}

impl Code<'_> {
    pub fn pack(&self, request: Request) -> Result<Shown> {
        let Request { task, budget, target, session, within } = request;
        let most = allowance(budget.min(1 << 24), LEAST_BUDGET, "budget")?;
        let found = self.search(&Search { text: task, kinds: Vec::new(), within })?;
        let hits = leading(&found, (most / TOKENS_PER_PLACE).clamp(2, MOST_PLACES));
        let symbols: Vec<Symbol> = hits.iter().map(|hit| self.describe(hit)).collect::<Result<_>>()?;

        let mut title = printable(&clip(&squeezed(&redact(task)), LONGEST_TASK));
        while tokens::estimate(&title) > most / 4 {
            title = clip(&title, title.len() / 2);
        }
        let spent = tokens::estimate(&targets::render(target, &title, &[], true));
        let mut draft = Draft { target, task: title, items: Vec::new(), most, spent, is_cut: false };
        self.add_memories(&mut draft, task, &symbols, session)?;
        draft.add(
            25,
            symbols
                .iter()
                .map(|symbol| Item::of_symbol(Section::ReadingOrder, symbol, &symbol.qualified_name)),
        );
        if symbols.is_empty() {
            let line = "no code matches the task".into();
            draft.add(
                100,
                [Item {
                    section: Section::ReadingOrder,
                    path: String::new(),
                    line,
                    source: None,
                    data: Value::Null,
                }],
            );
            let mut shown = draft.finish();
            shown.data["reading_order"] = json!([]);
            return Ok(shown);
        }

        let studied = || symbols.iter().filter(|symbol| symbol.id.is_some()).take(MOST_STUDIED);
        let related: Vec<Vec<Related>> =
            studied().map(|symbol| self.related(symbol)).collect::<Result<_>>()?;
        // Each symbol's first, then each one's second, and so on.
        let in_turns = |relations: &[&str]| {
            let mut all: Vec<(usize, &Symbol)> = Vec::new();
            for own in related.iter().flat_map(|own| own.chunk_by(|a, b| a.relation == b.relation)) {
                all.extend(
                    own.iter()
                        .filter(|other| relations.contains(&other.relation.as_str()))
                        .map(|other| &other.symbol)
                        .enumerate(),
                );
            }
            all.sort_by_key(|(turn, _)| *turn);
            all.into_iter()
                .map(|(_, symbol)| symbol)
                .filter(|other| symbols.iter().all(|symbol| symbol.id != other.id))
                .collect::<Vec<_>>()
        };
        for symbol in studied() {
            let words = self.usage(symbol)?.and_then(|usage| usage.in_words());
            let item = |words| Item {
                path: String::new(),
                line: format!("{}: {words}", symbol.qualified_name),
                ..Item::of_symbol(Section::Impact, symbol, words)
            };
            draft.add(3, words.as_deref().map(item));
        }
        draft.add(
            6,
            in_turns(&["test"])
                .into_iter()
                .map(|test| Item::of_symbol(Section::Tests, test, &test.qualified_name)),
        );

        let neighbours = in_turns(&["callee", "caller", "base"]);
        let reserve = (25 * neighbours.len()).min(draft.left() / 6);
        for (position, (symbol, hit)) in symbols.iter().zip(&hits).enumerate() {
            let room = draft.left().saturating_sub(reserve);
            let is_last = position + 1 == symbols.len() || room < 3 * LEAST_EXCERPT;
            let share = if is_last { room } else { room * 2 / 5 };
            let holds_another = symbols.iter().any(|other| other.id != symbol.id && other.lies_in(symbol));
            let room = Room { most: share, least: LEAST_EXCERPT.min(most / 8), holds_another };
            let (item, is_whole) = self.excerpt(symbol, hit, &found, room)?;
            draft.is_cut |= !is_whole;
            draft.add(100, item);
        }
        let signature = |other: &Symbol| clip(&other.signature, LONGEST_SIGNATURE);
        draft.add(
            100,
            neighbours
                .into_iter()
                .map(|other| Item::of_symbol(Section::Neighbours, other, &signature(other))),
        );
        Ok(draft.finish())
    }

    fn add_memories(&self, draft: &mut Draft, task: &str, symbols: &[Symbol], session: &str) -> Result<()> {
        const MOST_KEYWORDS: usize = 24;
        let keywords: Vec<String> = words::keywords(task).into_iter().take(MOST_KEYWORDS).collect();
        let mut stems = terms::stems(task);
        stems.sort_unstable();
        stems.dedup();
        // One shared word is chance, unless the task has hardly more.
        let is_relevant = |memory: &Map<String, Value>| {
            let own = terms::stems(
                &["title", "body", "reason", "code"].map(|column| text(memory, column)).join(" "),
            );
            memory["is_tied"] == 1
                || stems.iter().filter(|stem| own.contains(stem)).count() > usize::from(stems.len() > 3)
        };
        let mut relevant = self.memories(symbols, &any_of(&keywords, ""), session)?;
        relevant.retain(is_relevant);
        let (retired, relevant): (Vec<_>, Vec<_>) =
            relevant.into_iter().partition(|memory| memory["is_retired"] == 1);
        let is_rule = |memory: &&Map<String, Value>| {
            RULES.contains(&text(memory, "type"))
                && memory["is_mined"] == 0
                && memory["outcome"] != "rejected"
        };
        let standing = self.ledger().foremost(session, &RULES, draft.most / 40 + 1)?;
        let rules = relevant.iter().filter(is_rule).chain(&standing);
        draft.add(20, rules.map(|memory| Item::of_memory(Section::Constraints, memory)));
        draft.add(
            15,
            relevant
                .iter()
                .filter(|memory| !is_rule(memory))
                .map(|memory| Item::of_memory(Section::Memories, memory)),
        );
        draft.add(6, retired.iter().map(|memory| Item::of_memory(Section::Retired, memory)));
        Ok(())
    }
}

/// The best hits that are worth reading.
fn leading(found: &Found, most: usize) -> Vec<&Hit> {
    let least = found.hits.first().map_or(0.0, |best| best.score * LEAST_SHARE);
    let mut hits: Vec<&Hit> = Vec::new();
    for hit in found.hits.iter().take_while(|hit| hit.score >= least) {
        // A function is shown with what is nested in it.
        let is_inside = |inner: &Symbol, outer: &Symbol| {
            matches!(outer.kind.as_str(), "function" | "method") && inner.lies_in(outer)
        };
        if hits.len() < most
            && !hits
                .iter()
                .any(|other| is_inside(&hit.symbol, &other.symbol) || is_inside(&other.symbol, &hit.symbol))
        {
            hits.push(hit);
        }
    }
    hits
}
