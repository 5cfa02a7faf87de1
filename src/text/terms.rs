//! The terms by which code is searched: each identifier whole and in parts, in lower case, stemmed.

use std::cell::RefCell;
use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::body::is_word;
use super::unspaced::{Run, Segment, is_unspaced, is_word_character, normalize, segments};
use super::words::{is_common, parts};

/// A longer word is encoded data.
const MAX_WORD_BYTES: usize = 48;
/// A name such as `giftCart` is also indexed as one word, unless it has more pieces than this.
/// Nobody searches for those, and generated code has millions.
const MAX_JOINED_PIECES: usize = 6;
/// BM25 gains next to nothing from more repeats of one term.
const MAX_REPEATS: u8 = 12;
/// A thread's cache of terms is emptied once it holds more identifiers than this.
const MAX_CACHED_IDENTIFIERS: usize = 100_000;

/// The runs of letters, digits and underscores that are longer than one byte.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    let runs = std::iter::from_fn(move || {
        let start = rest.bytes().position(is_word)?;
        let (identifier, after) = split_identifier(&rest[start..]);
        rest = after;
        Some(identifier)
    });
    runs.filter(|identifier| identifier.len() > 1)
}

/// Splits a text into the identifier that it starts with, and what remains to be read.
#[inline]
fn split_identifier(text: &str) -> (&str, &str) {
    // Most text is ASCII, which is cut much faster by its bytes.
    let ascii_end = text.bytes().position(|byte| !is_word(byte) || !byte.is_ascii());
    let (identifier, after) = text.split_at(ascii_end.unwrap_or(text.len()));
    let continues_outside_ascii = after.bytes().next().is_some_and(is_word);
    if !continues_outside_ascii {
        return (identifier, after);
    }
    text.split_once(|c: char| !is_word_character(c) && c != '_').unwrap_or((text, ""))
}

/// Splits `utf8_decodeURL` into `utf`, `8`, `decode` and `URL`.
fn pieces(identifier: &str) -> SmallVec<[&str; 8]> {
    let mut pieces = SmallVec::new();
    for part in identifier.split('_').filter(|part| !part.is_empty()).flat_map(parts) {
        let letters = part.trim_end_matches(|c: char| c.is_ascii_digit());
        let digits = &part[letters.len()..];
        if !letters.is_empty() {
            pieces.push(letters);
        }
        if !digits.is_empty() {
            pieces.push(digits);
        }
    }
    pieces
}

fn is_searchable(word: &str) -> bool {
    (2..=MAX_WORD_BYTES).contains(&word.len()) && !is_common(word)
}

fn is_encoded_data(identifier: &str) -> bool {
    identifier.len() > MAX_WORD_BYTES
        && identifier.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && identifier.contains(|c: char| c.is_ascii_digit())
}

/// Calls `visit(word, is_joined)` with each searchable piece of an identifier in lower case, and
/// then with all the pieces joined. Only that last call has `is_joined` set. The pieces of text
/// without spaces are the n-grams by which it is indexed.
pub fn each_word(identifier: &str, visit: impl FnMut(&str, bool)) {
    split_into_words(identifier, |run| run.indexed_ngrams(), visit);
}

/// The same as [`each_word`], but with only the n-grams that a query looks for.
pub fn each_query_word(identifier: &str, visit: impl FnMut(&str, bool)) {
    split_into_words(identifier, |run| run.query_ngrams(), visit);
}

fn split_into_words(
    identifier: &str,
    split_run: impl Fn(Run<'_>) -> Vec<&str>,
    mut visit: impl FnMut(&str, bool),
) {
    if identifier.is_ascii() {
        return each_spaced_word(identifier, &mut visit);
    }
    // Normalizing may bring punctuation, as it makes `(1)` of `⑴`.
    for segment in identifiers(&normalize(identifier)).flat_map(segments) {
        match segment {
            Segment::Spaced(word) => each_spaced_word(word, &mut visit),
            Segment::Unspaced(run) => {
                for ngram in split_run(run) {
                    visit(ngram, false);
                }
            }
        }
    }
}

fn each_spaced_word(identifier: &str, visit: &mut impl FnMut(&str, bool)) {
    if identifier.bytes().all(|byte| byte.is_ascii_lowercase()) {
        if is_searchable(identifier) {
            visit(identifier, false);
        }
        return;
    }
    if is_encoded_data(identifier) {
        return;
    }
    let pieces = pieces(identifier);
    let mut joined = String::with_capacity(identifier.len());
    for piece in &pieces {
        let start = joined.len();
        if piece.is_ascii() {
            joined.push_str(piece);
            joined[start..].make_ascii_lowercase();
        } else {
            joined.push_str(&piece.to_lowercase());
        }
        if is_searchable(&joined[start..]) {
            visit(&joined[start..], false);
        }
    }
    let is_compound = (2..=MAX_JOINED_PIECES).contains(&pieces.len());
    if is_compound && is_searchable(&joined) {
        visit(&joined, true);
    }
}

/// The English stem of a word in lower case.
pub fn stem(word: &str) -> String {
    // No ending that the stemmer knows has a digit, or is in a script without spaces.
    if word.ends_with(|c: char| c.is_ascii_digit() || is_unspaced(c)) {
        return word.to_owned();
    }
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// The stems of the pieces of a text's identifiers, in order.
pub fn stems(text: &str) -> Vec<String> {
    split_into_stems(text, |run| run.query_ngrams())
}

/// The same as [`stems`], but with about one stem to a word in text without spaces, where n-grams
/// would overlap. It serves to count the words that a text shares with the `known` stems.
pub fn word_stems(text: &str, known: &FxHashSet<String>) -> Vec<String> {
    split_into_stems(text, |run| run.words(|ngram| known.contains(ngram)))
}

fn split_into_stems(text: &str, split_run: impl Fn(Run<'_>) -> Vec<&str>) -> Vec<String> {
    let mut stems = Vec::new();
    for identifier in identifiers(text) {
        split_into_words(identifier, &split_run, |word, is_joined| {
            if !is_joined {
                stems.push(stem(word));
            }
        });
    }
    stems
}

/// A bag of words: the terms of some text, and how often each occurs.
#[derive(Serialize, Deserialize)]
pub struct Bag {
    /// The terms in the order of their first use, each followed by a space.
    terms: String,
    counts: Vec<u8>,
}

impl Bag {
    pub fn of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        TERM_CACHE.with_borrow_mut(|cache| {
            if cache.range_by_identifier.len() > MAX_CACHED_IDENTIFIERS {
                *cache = TermCache::default();
            }
            cache.count_terms(texts.into_iter().flat_map(identifiers))
        })
    }

    /// A text that repeats each term as often as it occurs, for FTS5 to count.
    pub fn to_repeated_terms(&self) -> String {
        let mut text = String::with_capacity(3 * self.terms.len());
        for (term, &count) in self.terms.split_ascii_whitespace().zip(&self.counts) {
            for _ in 0..count {
                text.push_str(term);
                text.push(' ');
            }
        }
        text
    }
}

thread_local! {
    static TERM_CACHE: RefCell<TermCache> = RefCell::default();
}

/// The terms of the identifiers that one thread has seen, since most identifiers come again.
/// Each map has the hash of a text as its key.
#[derive(Default)]
struct TermCache {
    /// Where each identifier's terms are in `term_ids`.
    range_by_identifier: FxHashMap<u64, Range<u32>>,
    term_ids: Vec<u32>,
    /// The term of each word, which saves stemming the word again.
    id_by_word: FxHashMap<u64, u32>,
    table: TermTable,
}

/// The distinct terms. A term's id is its index in `stems` and `counts`.
#[derive(Default)]
struct TermTable {
    id_by_stem: FxHashMap<u64, u32>,
    stems: Vec<String>,
    /// How often each term occurs in the bag that is being built. All are zero between two bags.
    counts: Vec<u8>,
}

impl TermTable {
    fn intern_stem_of(&mut self, word: &str) -> u32 {
        let stem = stem(word);
        *self.id_by_stem.entry(xxh3_64(stem.as_bytes())).or_insert_with(|| {
            self.stems.push(stem);
            self.counts.push(0);
            self.stems.len() as u32 - 1
        })
    }
}

impl TermCache {
    /// The range of `term_ids` that holds an identifier's terms.
    fn terms_of(&mut self, identifier: &str) -> Range<u32> {
        let entry = self.range_by_identifier.entry(xxh3_64(identifier.as_bytes()));
        let range = entry.or_insert_with(|| {
            let start = self.term_ids.len() as u32;
            each_word(identifier, |word, is_joined| {
                // Few identifiers share a joined word, so those are not worth caching.
                let id = if is_joined {
                    self.table.intern_stem_of(word)
                } else {
                    let entry = self.id_by_word.entry(xxh3_64(word.as_bytes()));
                    *entry.or_insert_with(|| self.table.intern_stem_of(word))
                };
                self.term_ids.push(id);
            });
            start..self.term_ids.len() as u32
        });
        range.clone()
    }

    fn count_terms<'t>(&mut self, identifiers: impl Iterator<Item = &'t str>) -> Bag {
        let mut used_ids = Vec::new();
        for identifier in identifiers {
            for index in self.terms_of(identifier) {
                let id = self.term_ids[index as usize] as usize;
                let count = &mut self.table.counts[id];
                if *count == 0 {
                    used_ids.push(id);
                }
                *count = MAX_REPEATS.min(*count + 1);
            }
        }
        let mut bag = Bag { terms: String::new(), counts: Vec::with_capacity(used_ids.len()) };
        for id in used_ids {
            bag.terms.push_str(&self.table.stems[id]);
            bag.terms.push(' ');
            bag.counts.push(std::mem::take(&mut self.table.counts[id]));
        }
        bag
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_count_whole_and_in_parts() {
        let terms = |text| Bag::of([text]).to_repeated_terms();
        assert_eq!(terms("the parseDates(parse_date)"), "pars pars date date parsed parsed ");
        assert_eq!(terms("sqlite3 Größe—“数据库”"), "sqlite sqlite3 größe 数 据 库 数据 据库 ");
    }
}
