//! What `show` gives: a symbol's card or source, a file's outline, or some of its lines.

mod card;
mod library;
mod lines;
mod name;
mod outline;
mod subject;
mod uses;

use std::ops::RangeInclusive;

use serde::Serialize;

use super::budget::allowance;
use crate::error::{Error, Kind, Result};
use crate::index::Index;
use crate::index::symbols::{self, Symbol};
use crate::text::{counted, tokens};
use card::Card;
use library::LibraryCard;
use lines::{FileLines, SymbolSource};
use name::NameCard;
use outline::Outline;
use subject::Subject;

const MAX_SUBJECTS: usize = 50;
const MIN_BUDGET_TOKENS: usize = 50;

pub struct Request<'a> {
    /// Symbols, paths and ranges of lines, as the user wrote them.
    pub subjects: &'a [String],
    /// Whether to give source in place of cards and outlines.
    pub wants_source: bool,
    pub budget: usize,
    /// Which definitions to show of a name that has several.
    pub offset: usize,
    pub limit: usize,
}

#[derive(Default, Serialize)]
pub struct Views {
    /// It also counts the definitions that `offset` and `limit` leave out.
    total: usize,
    rows: Vec<View>,
    pub text: String,
    #[serde(skip)]
    pub notices: Vec<String>,
    #[serde(skip)]
    remaining_tokens: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
enum View {
    Card(Box<Card>),
    Library(Box<LibraryCard>),
    Name(Box<NameCard>),
    Source(SymbolSource),
    Lines(FileLines),
    Outline(Outline),
}

pub fn run(index: Index, request: &Request) -> Result<Views> {
    let subjects = request.subjects;
    if !(1..=MAX_SUBJECTS).contains(&subjects.len()) {
        let message = format!("`show` takes from 1 to {MAX_SUBJECTS} subjects");
        return Err(Error::new(Kind::Usage, message).with_hint("for example: loom show Cart.total"));
    }
    let remaining_tokens = allowance(request.budget, MIN_BUDGET_TOKENS, "budget")?;
    let mut views = Views { remaining_tokens, ..Views::default() };
    for (position, input) in subjects.iter().enumerate() {
        // What one subject does not use goes to the later ones.
        let max_tokens = views.remaining_tokens / (subjects.len() - position);
        match Subject::resolve(index, input, &mut views.notices)? {
            Subject::Lines { path, range } => {
                views.add(lines(index, path, Some(range), max_tokens)?)
            }
            Subject::File(path) if request.wants_source => {
                views.add(lines(index, path, None, max_tokens)?);
            }
            Subject::File(path) => match Outline::read(index, &path, max_tokens)? {
                Some(outline) => views.add(View::Outline(outline)),
                None => views.add(lines(index, path, None, max_tokens)?),
            },
            Subject::Symbols(ids) => views.add_symbols(index, &ids, request, max_tokens)?,
            Subject::Outside(name) if request.wants_source && !name.declared_at.is_empty() => {
                for source in name::sources_of(index, &name, max_tokens)? {
                    views.add(View::Lines(source));
                }
            }
            Subject::Outside(name) if name.is_name() => {
                views.add(View::Name(Box::new(NameCard::read(index, *name)?)));
            }
            Subject::Outside(subject) => {
                let card = LibraryCard::new(*subject, request.wants_source, max_tokens);
                views.add(View::Library(Box::new(card)));
            }
        }
    }
    Ok(views)
}

fn lines(
    index: Index,
    path: String,
    range: Option<RangeInclusive<u32>>,
    max_tokens: usize,
) -> Result<View> {
    FileLines::read(index.repo, path, range, max_tokens).map(View::Lines)
}

impl Views {
    /// The size of the numbered lines that are shown, unless there is also a card or an outline.
    pub fn source_bytes(&self) -> Option<usize> {
        let bytes_of = |view: &View| match view {
            View::Source(source) => Some(source.excerpt.source.len()),
            View::Lines(lines) => Some(lines.excerpt.source.len()),
            View::Card(_) | View::Library(_) | View::Name(_) | View::Outline(_) => None,
        };
        self.rows.iter().map(bytes_of).sum()
    }

    fn add(&mut self, view: View) {
        let text = match &view {
            View::Card(card) => card.text(),
            View::Library(card) => card.text(),
            View::Name(card) => card.text(),
            View::Source(source) => source.text(),
            View::Lines(lines) => lines.text(),
            View::Outline(outline) => outline.text(),
        };
        self.remaining_tokens = self.remaining_tokens.saturating_sub(tokens::estimate(&text));
        self.text += &text;
        self.total += 1;
        self.rows.push(view);
    }

    /// Adds one page of the definitions of a name.
    fn add_symbols(
        &mut self,
        index: Index,
        ids: &[i64],
        request: &Request,
        max_tokens: usize,
    ) -> Result<()> {
        let all_symbols = symbols::most_used_first(index, ids)?.into_iter();
        let page: Vec<Symbol> = all_symbols.skip(request.offset).take(request.limit).collect();
        let page_size = page.len();
        for symbol in page {
            if request.wants_source {
                self.add(View::Source(SymbolSource::read(
                    index.repo,
                    symbol,
                    max_tokens / page_size,
                )?));
            } else {
                self.add(View::Card(Box::new(Card::read(index, symbol)?)));
            }
        }
        self.total += ids.len() - page_size;
        let num_later = ids.len().saturating_sub(request.offset.saturating_add(page_size));
        if num_later > 0 {
            self.text += &format!(
                "… {} of that name; choose one with Type.name or path::name, or raise --limit\n",
                counted(num_later, "more definition")
            );
        }
        Ok(())
    }
}
