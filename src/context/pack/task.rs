//! The brief for a task: memories, a reading order, source, and what lies around that code.

use super::draft::{Brief, Draft};
use super::item::{Item, Section};
use super::memories::add_memories;
use super::source::{RankedSymbol, add_source};
use super::targets::Target;
use super::task_rows::{TaskItem, TaskRow};
use crate::context::filter::FileFilter;
use crate::context::relations::{self, RelatedSymbol, Relation};
use crate::context::search::{self, Hit};
use crate::error::{Error, Kind, Result};
use crate::index::Index;
use crate::index::symbols::Symbol;
use crate::text::clip;

/// A hit that scores less than this share of the best is only noise in a brief.
const MIN_SCORE_SHARE: f64 = 0.55;
/// The budget divided by this is the number of symbols in the reading order.
const TOKENS_PER_SYMBOL: usize = 250;
const MIN_SYMBOLS: usize = 2;
const MAX_SYMBOLS: usize = 24;
/// How many of the best symbols have their impact, tests and neighbours listed.
const MAX_MAIN_SYMBOLS: usize = 3;
const MAX_SIGNATURE_BYTES: usize = 140;

const READING_ORDER_PERCENT: usize = 25;
const IMPACT_PERCENT_PER_SYMBOL: usize = 3;
const TESTS_PERCENT: usize = 6;
/// The tokens that are kept free of source code for each neighbour's line. In all, at most a sixth
/// of the remaining budget is kept free.
const TOKENS_PER_NEIGHBOUR: usize = 25;

pub struct Request<'a> {
    pub task: &'a str,
    pub budget: usize,
    pub target: Target,
    pub session: &'a str,
    pub filter: FileFilter,
}

pub fn pack(index: Index, request: Request) -> Result<Brief<TaskRow>> {
    let Request { task, budget, target, session, filter } = request;
    if task.trim().is_empty() {
        let hint = "for example: loom pack 'how is a total worked out', or loom pack --diff";
        return Err(Error::new(Kind::Usage, "there is no task to pack for").with_hint(hint));
    }
    let mut draft = Draft::new(target, task, budget)?;
    let search = search::Request { text: task, filter, ..search::Request::default() };
    let results = search::run(index, &search)?;
    let max_symbols = (draft.max_tokens() / TOKENS_PER_SYMBOL).clamp(MIN_SYMBOLS, MAX_SYMBOLS);
    let mut ranked_symbols = Vec::new();
    for hit in hits_worth_reading(&results.hits, max_symbols) {
        ranked_symbols
            .push(RankedSymbol { symbol: hit.full_symbol(index)?, match_line: hit.match_line });
    }
    let symbols: Vec<&Symbol> = ranked_symbols.iter().map(|ranked| &ranked.symbol).collect();

    add_memories(index, &mut draft, task, &symbols, session)?;
    if symbols.is_empty() {
        draft.add([Item::remark(Section::ReadingOrder, "no code matches the task".to_owned())]);
        return Ok(draft.finish());
    }
    draft.add_within(READING_ORDER_PERCENT, named_items(Section::ReadingOrder, &symbols));

    let mut related = Vec::new();
    for symbol in symbols.iter().filter(|symbol| !symbol.is_file()).take(MAX_MAIN_SYMBOLS) {
        if let Some(usage) = relations::usage(index, symbol)?.summary() {
            draft.add_within(IMPACT_PERCENT_PER_SYMBOL, [Item::of_impact(symbol, &usage)]);
        }
        related.push(relations::related_symbols(index, symbol)?);
    }
    let tests = take_in_turns(&related, &[Relation::Test], &symbols);
    draft.add_within(TESTS_PERCENT, named_items(Section::Tests, &tests));

    // No search of the code finds a handler's route or its template, so those come first.
    let mut neighbours = take_in_turns(&related, &[Relation::Trigger, Relation::Linked], &symbols);
    let in_code = [Relation::Callee, Relation::Caller, Relation::Base];
    neighbours.extend(take_in_turns(&related, &in_code, &symbols));
    let reserved_tokens =
        (TOKENS_PER_NEIGHBOUR * neighbours.len()).min(draft.remaining_tokens() / 6);
    add_source(index, &mut draft, &ranked_symbols, &results, reserved_tokens)?;
    for neighbour in neighbours {
        let signature = clip(&neighbour.signature, MAX_SIGNATURE_BYTES);
        draft.add([Item::of_symbol(Section::Neighbours, neighbour, &signature)]);
    }
    Ok(draft.finish())
}

fn named_items(section: Section, symbols: &[&Symbol]) -> Vec<TaskItem> {
    symbols.iter().map(|symbol| Item::of_symbol(section, symbol, &symbol.qualified_name)).collect()
}

fn hits_worth_reading(hits: &[Hit], max_hits: usize) -> Vec<&Hit> {
    let Some(best) = hits.first() else { return Vec::new() };
    // A function is shown with what is nested in it, so only one of the two is needed.
    let nests = |outer: &Hit, inner: &Hit| {
        outer.symbol.is_function() && outer.symbol.contains(&inner.symbol)
    };
    let mut chosen: Vec<&Hit> = Vec::new();
    for hit in hits {
        if chosen.len() == max_hits || hit.score < best.score * MIN_SCORE_SHARE {
            break;
        }
        if !chosen.iter().any(|other| nests(other, hit) || nests(hit, other)) {
            chosen.push(hit);
        }
    }
    chosen
}

/// Takes the first symbol of each of `relations` from each list, then the second, and so on. Those
/// that are `already_shown` are left out.
fn take_in_turns<'a>(
    lists: &'a [Vec<RelatedSymbol>],
    relations: &[Relation],
    already_shown: &[&Symbol],
) -> Vec<&'a Symbol> {
    let mut turns: Vec<(usize, &Symbol)> = Vec::new();
    for list in lists {
        for group in list.chunk_by(|left, right| left.relation == right.relation) {
            if relations.contains(&group[0].relation) {
                turns.extend(group.iter().map(|related| &related.symbol).enumerate());
            }
        }
    }
    turns.retain(|(_, symbol)| already_shown.iter().all(|shown| shown.id != symbol.id));
    turns.sort_by_key(|&(turn, _)| turn);
    turns.into_iter().map(|(_, symbol)| symbol).collect()
}
