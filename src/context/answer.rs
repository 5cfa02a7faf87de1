//! Answering a question without a model, by quoting the code and the memories that fit it best.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::excerpt::{first_line_of, first_sentence, shown_line};
use super::memory_row::MemoryRow;
use super::prompts;
use super::search::{self, Hit, NearSymbol};
use super::source::source_of;
use crate::error::Result;
use crate::index::Index;
use crate::repo::Repo;
use crate::text::body::Lines;
use crate::text::{printable, terms, words};

const MAX_CITATIONS: usize = 4;
const MAX_DOC_BYTES: usize = 240;
/// Code that has no more than this share of a question's words answers some other question.
const MIN_COVERAGE: f64 = 0.3;
/// A longer question counts as having this many words, since much of it will not be in any code.
const MAX_COUNTED_WORDS: usize = 9;
/// In a question of more words than this, one shared word is not enough.
const MAX_SHORT_QUESTION_WORDS: usize = 2;
// By what share of its score the best file must lead the next. docs/benchmarks.md says how often
// each confidence is right.
const HIGH_CONFIDENCE_LEAD: f64 = 0.2;
const MEDIUM_CONFIDENCE_LEAD: f64 = 0.08;

#[derive(Serialize)]
pub struct QuotedAnswer {
    confidence: Confidence,
    citations: Vec<Citation>,
    memories: Vec<MemoryRow>,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum Confidence {
    High,
    Medium,
    Low,
    None,
}

#[derive(Serialize)]
struct Citation {
    path: String,
    line: u32,
    #[serde(skip)]
    kind: String,
    name: String,
    doc: Option<String>,
    quote: String,
    quote_line: u32,
}

/// `near` has the symbols that are nearest in meaning, and is empty without hybrid search.
pub fn quote(
    index: Index,
    question: &str,
    session: &str,
    near: Vec<NearSymbol>,
) -> Result<QuotedAnswer> {
    let is_hybrid = !near.is_empty();
    let request = search::Request { text: question, near, ..search::Request::default() };
    let hits = search::run(index, &request)?.hits;
    let mut cited_hits: Vec<&Hit> = hits.iter().take(MAX_CITATIONS).collect();
    // A hit by meaning need not share any words with the question.
    if !is_hybrid {
        let question_stems: FxHashSet<String> =
            words::keywords(question).iter().flat_map(|word| terms::stems(word)).collect();
        cited_hits.retain(|hit| covers_question(index.repo, hit, &question_stems));
    }
    let named_symbols = prompts::named_symbols(index, question)?;
    let memories =
        prompts::relevant_memories(index, question, &named_symbols, session, &Default::default())?;
    let confidence = match cited_hits.first() {
        Some(best) => Confidence::of_hit(best, &hits),
        None if memories.is_empty() => Confidence::None,
        None => Confidence::Low,
    };
    let citations: Vec<Citation> =
        cited_hits.iter().map(|hit| Citation::new(index, hit)).collect::<Result<_>>()?;

    let mut text: String = citations.iter().map(Citation::text).collect();
    for memory in &memories {
        text += &format!("{}\n", printable(&memory.line()));
    }
    text += &confidence.closing_line();
    let memories = memories.iter().map(MemoryRow::from).collect();
    Ok(QuotedAnswer { confidence, citations, memories, text })
}

/// Whether a hit's code, path and name have enough of the question's words.
fn covers_question(repo: &Repo, hit: &Hit, question_stems: &FxHashSet<String>) -> bool {
    let symbol = &hit.symbol;
    // A file that has just been deleted can still match by its names.
    let text = source_of(repo, &symbol.path).unwrap_or_default();
    let lines: Vec<&str> = text.lines().collect();
    let last_line = symbol.end_line.max(hit.match_line);
    let code = Lines::new(&text).span(first_line_of(symbol, &lines), last_line);
    let hit_stems: FxHashSet<String> =
        [code, &symbol.path, &symbol.qualified_name].into_iter().flat_map(terms::stems).collect();

    let mut threshold = MIN_COVERAGE * question_stems.len().min(MAX_COUNTED_WORDS) as f64;
    if question_stems.len() > MAX_SHORT_QUESTION_WORDS {
        threshold += 0.5;
    }
    question_stems.intersection(&hit_stems).count() as f64 > threshold
}

impl Confidence {
    /// The confidence grows with the lead of the best hit over the best one in any other file.
    fn of_hit(best: &Hit, all_hits: &[Hit]) -> Self {
        let rival = all_hits.iter().find(|hit| hit.symbol.path != best.symbol.path);
        let lead = 1.0 - rival.map_or(0.0, |rival| rival.score / best.score);
        if lead >= HIGH_CONFIDENCE_LEAD {
            Self::High
        } else if lead >= MEDIUM_CONFIDENCE_LEAD {
            Self::Medium
        } else {
            Self::Low
        }
    }

    fn closing_line(self) -> String {
        if self == Self::None {
            let line = "nothing in the code or the memories answers that; \
                        `loom search` lists weaker matches\n";
            return line.to_owned();
        }
        format!("confidence: {self}. These are quotations; --model gives an explanation.\n")
    }
}

impl Citation {
    fn new(index: Index, hit: &Hit) -> Result<Self> {
        let symbol = hit.full_symbol(index)?;
        Ok(Self {
            path: symbol.path,
            line: symbol.line,
            kind: symbol.kind,
            name: symbol.qualified_name,
            doc: symbol.doc.map(|doc| first_sentence(&doc, MAX_DOC_BYTES)),
            quote: hit.match_text.clone(),
            quote_line: hit.match_line,
        })
    }

    fn text(&self) -> String {
        let mut heading = format!("{}:{} {} {}", self.path, self.line, self.kind, self.name);
        if let Some(doc) = &self.doc {
            heading += &format!(": {doc}");
        }
        let heading = printable(heading.trim_end());
        format!("{heading}\n  {} {}\n", self.quote_line, shown_line(&self.quote))
    }
}
