//! Finding memories by their words. What a user types is never read as FTS5 syntax.

use jiff::Timestamp;
use jiff::tz::Offset;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::ledger::Ledger;
use super::summary::MemorySummary;
use super::vocabulary::MemoryType;
use crate::error::{Error, Kind, Result};
use crate::store::{Json, named_params, query};
use crate::text::dates::time_patterns;
use crate::text::unspaced::normalize;
use crate::text::words::{first_keywords, terms};

const MAX_KEYWORDS: usize = 64;
/// A word that occurs in more memories than this costs more to rank than it tells.
const MAX_MEMORIES_PER_WORD: i64 = 4000;
/// More rows than any ledger has, and few enough that SQL can compute with the number.
const MAX_ROWS: usize = 1 << 40;
/// This many of the best hits are ranked again by their context. It is the same for every page, so
/// that pages neither repeat a hit nor skip one.
const MAX_RERANKED: usize = 200;
/// In reciprocal rank fusion, how slowly the weight of a rank falls.
const RANK_DAMPING: f64 = 10.0;
/// Fusion takes as many hits by words as the page needs, but within these bounds.
const MIN_FUSED_BY_WORDS: usize = 50;
const MAX_FUSED_BY_WORDS: usize = 200;
/// Fusion takes at least this many of the memories that are nearest in meaning.
const MIN_FUSED_BY_MEANING: usize = 10;

#[derive(Clone, Copy, Default)]
pub struct Search<'a> {
    pub text: &'a str,
    /// The session whose overlay is searched too. It is empty for none.
    pub session: &'a str,
    pub memory_type: Option<MemoryType>,
    /// Whether only the whole text matches, in any letter case.
    pub is_literal: bool,
    pub offset: usize,
    pub limit: usize,
}

/// How a hit matches the text that was searched for.
#[derive(Clone, Copy, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum MatchKind {
    /// It has the whole text, or all of its keywords.
    Exact,
    Fuzzy,
    /// Only its embedding is near.
    Meaning,
}

#[derive(Serialize)]
pub struct MemoryHit {
    #[serde(flatten)]
    pub memory: MemorySummary,
    /// A literal search gives no score.
    pub score: Option<f64>,
    #[serde(rename = "match")]
    pub match_kind: MatchKind,
}

/// One page of a search's hits.
pub struct HitPage<T> {
    pub hits: Vec<T>,
    /// The number of hits on all pages.
    pub total: usize,
}

#[derive(Deserialize)]
struct HitRow {
    #[serde(flatten)]
    memory: MemorySummary,
    score: Option<f64>,
    total: usize,
}

/// The best hits of a search, and the FTS5 phrases that found them. A literal search has none.
struct Matches {
    rows: Vec<HitRow>,
    phrases: Vec<String>,
}

/// What a hit's context says about it.
#[derive(Deserialize)]
struct ContextRow {
    id: String,
    /// What its score is multiplied by. It is at least 1.
    factor: f64,
    num_missing_words: usize,
}

/// An FTS5 pattern for any of the words, which must consist of letters and digits. With the suffix
/// `*` it matches their beginnings.
pub fn any_of(words: &[String], suffix: &str) -> String {
    phrases(words, suffix).join(" OR ")
}

fn phrases(words: &[String], suffix: &str) -> Vec<String> {
    words.iter().map(|word| format!("\"{word}\"{suffix}")).collect()
}

impl Search<'_> {
    /// The words to look for. It is an error if the text is blank.
    pub(super) fn keywords(&self) -> Result<Vec<String>> {
        if self.text.trim().is_empty() {
            return Err(Error::new(Kind::Usage, "there is nothing to search for")
                .with_hint("`loom memory list` shows everything"));
        }
        Ok(first_keywords(self.text, MAX_KEYWORDS))
    }

    /// Cuts the page that was asked for from all the hits.
    pub(super) fn page_of<T>(&self, all_hits: Vec<T>) -> HitPage<T> {
        let total = all_hits.len();
        HitPage { hits: all_hits.into_iter().skip(self.offset).take(self.limit).collect(), total }
    }

    fn page_of_rows(&self, rows: Vec<HitRow>, keywords: &[String]) -> HitPage<MemoryHit> {
        let total = rows.first().map_or(0, |row| row.total);
        let mut hits = Vec::new();
        for HitRow { memory, score, .. } in self.page_of(rows).hits {
            let match_kind = match_kind(&memory, self.text, keywords);
            hits.push(MemoryHit { memory, score: score.map(round_score), match_kind });
        }
        HitPage { hits, total }
    }

    fn end_of_page(&self) -> usize {
        self.offset.saturating_add(self.limit)
    }
}

impl Ledger<'_> {
    /// The memories in force that match, each ranked by its own words alone. This suits a caller
    /// that acts on the hits unasked.
    pub fn search(&self, search: &Search) -> Result<HitPage<MemoryHit>> {
        let keywords = search.keywords()?;
        let matches = self.best_matches(search, &keywords, &[], search.end_of_page())?;
        Ok(search.page_of_rows(matches.rows, &keywords))
    }

    /// The same memories as [`Self::search`] finds, but also ranked by the dates that the text
    /// names and by the hits that they are related to.
    pub fn search_in_context(&self, search: &Search) -> Result<HitPage<MemoryHit>> {
        let keywords = search.keywords()?;
        let today = Offset::UTC.to_datetime(Timestamp::now()).date();
        let times = time_patterns(search.text, today);
        let limit = search.end_of_page().max(MAX_RERANKED);
        let Matches { mut rows, phrases } = self.best_matches(search, &keywords, &times, limit)?;
        // With one word, no hit lacks what another has.
        if phrases.len() > 1 {
            let num_reranked = rows.len().min(MAX_RERANKED);
            self.rerank(&mut rows[..num_reranked], &phrases)?;
        }
        Ok(search.page_of_rows(rows, &keywords))
    }

    /// Merges the hits by words with the memories that are `nearest` in meaning, the nearest first.
    pub fn search_with_nearest(
        &self,
        search: &Search,
        mut nearest: Vec<MemorySummary>,
    ) -> Result<HitPage<MemoryHit>> {
        let limit = search.end_of_page().clamp(MIN_FUSED_BY_WORDS, MAX_FUSED_BY_WORDS);
        let by_words = self.search_in_context(&Search { offset: 0, limit, ..*search })?.hits;
        nearest.truncate(by_words.len().max(MIN_FUSED_BY_MEANING));
        Ok(search.page_of(fuse(by_words, nearest)))
    }

    /// Tries ever looser matches until one finds something: the rare words, all the words, their
    /// beginnings, and last the literal text.
    fn best_matches(
        &self,
        search: &Search,
        keywords: &[String],
        times: &[String],
        limit: usize,
    ) -> Result<Matches> {
        let viewer = self.viewer(search.session)?;
        let memory_type = search.memory_type.map(MemoryType::as_str);
        let limit = limit.clamp(1, MAX_ROWS) as i64;
        if !search.is_literal && !keywords.is_empty() {
            let rare_words = self.rare_words(keywords)?;
            for phrases in [phrases(&rare_words, ""), phrases(keywords, ""), phrases(keywords, "*")]
            {
                let parameters = named_params! {
                    ":pattern": phrases.join(" OR "),
                    ":times": Json(times),
                    ":viewer": viewer,
                    ":type": memory_type,
                    ":limit": limit,
                };
                let rows: Vec<HitRow> = self.store.rows(query!("memory/search"), parameters)?;
                if !rows.is_empty() {
                    return Ok(Matches { rows, phrases });
                }
            }
        }
        let parameters = named_params! {
            ":pattern": search.text.trim(),
            ":viewer": viewer,
            ":type": memory_type,
            ":limit": limit,
        };
        let rows = self.store.rows(query!("memory/search_literally"), parameters)?;
        Ok(Matches { rows, phrases: Vec::new() })
    }

    /// Raises each hit's score by its context, and sorts the hits again. Those that have every word
    /// come first, so that no hit passes them on borrowed words.
    fn rerank(&self, rows: &mut [HitRow], phrases: &[String]) -> Result<()> {
        let ids: Vec<&str> = rows.iter().map(|row| row.memory.id.as_str()).collect();
        let parameters = named_params! {":ids": Json(ids), ":phrases": Json(phrases)};
        let contexts: Vec<ContextRow> =
            self.store.rows(query!("memory/search_context"), parameters)?;
        let context_by_id: FxHashMap<&str, &ContextRow> =
            contexts.iter().map(|context| (context.id.as_str(), context)).collect();
        let context_of = |row: &HitRow| context_by_id.get(row.memory.id.as_str());

        for row in rows.iter_mut() {
            let factor = context_of(row).map_or(1.0, |context| context.factor);
            row.score = row.score.map(|score| score * factor);
        }
        // Both sorts are stable, so importance still breaks ties.
        rows.sort_by(|left, right| {
            right.score.unwrap_or(0.0).total_cmp(&left.score.unwrap_or(0.0))
        });
        rows.sort_by_key(|row| {
            let lacks_words = context_of(row).is_none_or(|context| context.num_missing_words > 0);
            (row.memory.is_mined, lacks_words)
        });
        Ok(())
    }

    /// The words that occur in few enough memories, or else the rarest that occurs at all.
    fn rare_words(&self, words: &[String]) -> Result<Vec<String>> {
        let sql = "SELECT count(*) FROM memory_words WHERE memory_words MATCH ?";
        let mut counts = Vec::new();
        for word in words {
            counts.push(self.store.value::<i64>(sql, [format!("\"{word}\"")])?.unwrap_or(0));
        }
        let lowest_count = counts.iter().copied().filter(|&count| count > 0).min().unwrap_or(0);
        let max_count = lowest_count.max(MAX_MEMORIES_PER_WORD);
        let rare = words.iter().zip(counts).filter(|&(_, count)| count <= max_count);
        Ok(rare.map(|(word, _)| word.clone()).collect())
    }
}

fn match_kind(memory: &MemorySummary, search_text: &str, keywords: &[String]) -> MatchKind {
    let text = format!("{} {} {}", memory.title, memory.body, memory.reason).to_lowercase();
    let terms: Vec<String> = terms(&text);
    let has_whole_text = normalize(&text).contains(&normalize(search_text.trim()).to_lowercase());
    if has_whole_text || keywords.iter().all(|keyword| terms.contains(keyword)) {
        MatchKind::Exact
    } else {
        MatchKind::Fuzzy
    }
}

fn round_score(score: f64) -> f64 {
    (score * 1000.0).round() / 1000.0
}

/// Reciprocal rank fusion: a memory scores by its ranks in the two lists.
fn fuse(by_words: Vec<MemoryHit>, nearest: Vec<MemorySummary>) -> Vec<MemoryHit> {
    let weight_of = |rank: usize| 1.0 / (RANK_DAMPING + rank as f64);
    let mut weighted: Vec<(f64, MemoryHit)> =
        by_words.into_iter().enumerate().map(|(rank, hit)| (weight_of(rank), hit)).collect();
    for (rank, memory) in nearest.into_iter().enumerate() {
        match weighted.iter_mut().find(|(_, hit)| hit.memory.id == memory.id) {
            Some((weight, _)) => *weight += weight_of(rank),
            None => {
                let hit = MemoryHit { memory, score: None, match_kind: MatchKind::Meaning };
                weighted.push((weight_of(rank), hit));
            }
        }
    }
    weighted.sort_by(|(left, _), (right, _)| right.total_cmp(left));
    let with_rounded_score =
        |(weight, hit): (f64, MemoryHit)| MemoryHit { score: Some(round_score(weight)), ..hit };
    weighted.into_iter().map(with_rounded_score).collect()
}
