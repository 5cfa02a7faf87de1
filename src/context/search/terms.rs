//! Turning the words of a query into weighted terms, with guesses for those that are misspelt or
//! half typed.

use itertools::Itertools;
use serde::Deserialize;

use crate::error::Result;
use crate::store::{Json, Store, named_params, query};
use crate::text::terms::{each_query_word, identifiers, stem};

/// A set of terms is kept in the bits of a `u64`.
const MAX_TERMS: usize = 64;
/// A very long query is cut to this many words from each end, since a traceback has its error at
/// one end.
const MAX_WORDS_AT_EACH_END: usize = 2 * MAX_TERMS;
const MAX_GUESSED_WORDS: usize = 3;
const MIN_GUESSED_WORD_BYTES: usize = 3;
/// A query of up to this many words may be only half typed, so even its known words are completed,
/// as `car` is to `cart`.
const MAX_HALF_TYPED_WORDS: usize = 3;
/// Saying a word again stresses it, but less each time.
const REPETITION_EXPONENT: f64 = 0.4;
/// The weight of the term that two adjacent words make together, as "query set" makes `queryset`.
const JOINED_FACTOR: f64 = 0.7;

/// For a word that no file has, a guess is probably what was meant.
const UNKNOWN_WORD: Guessing = Guessing { factor: 0.7, min_half_bytes: 3, corrects_spelling: true };
const KNOWN_WORD: Guessing = Guessing { factor: 0.4, min_half_bytes: 4, corrects_spelling: false };

pub struct Term {
    pub stem: String,
    /// Its rarity, times how much the query stresses it.
    pub weight: f64,
    /// How many files contain it.
    pub num_files: u32,
}

/// A word of the query, before the index has been asked about it.
pub struct Word {
    text: String,
    pub stem: String,
    emphasis: f64,
    /// Whether it is a whole identifier, whose parts are words of the query too.
    pub is_compound: bool,
}

/// A stem that becomes a term if some file contains it.
struct Candidate {
    stem: String,
    emphasis: f64,
}

struct Guessing {
    /// The weight of a guess, as a share of the weight of the word that was typed.
    factor: f64,
    /// The shortest half into which a word may be split.
    min_half_bytes: usize,
    corrects_spelling: bool,
}

#[derive(Deserialize)]
struct IndexedTerm {
    term: String,
    files: u32,
}

/// The words of some lines, each of which comes with its emphasis.
pub fn words<'a>(lines: impl Iterator<Item = (&'a str, f64)>) -> Vec<Word> {
    let mut words = Vec::new();
    for (line, emphasis) in lines {
        for identifier in identifiers(line) {
            each_query_word(identifier, |word, is_compound| {
                words.push(Word { text: word.to_owned(), stem: stem(word), emphasis, is_compound });
            });
        }
    }
    if words.len() > 2 * MAX_WORDS_AT_EACH_END {
        words.drain(MAX_WORDS_AT_EACH_END..words.len() - MAX_WORDS_AT_EACH_END);
    }
    words
}

/// The terms of a query, the heaviest first. `total_files` is the number of files in the index.
pub fn weigh(store: &Store, words: &[Word], total_files: f64) -> Result<Vec<Term>> {
    let simple_words: Vec<&Word> = words.iter().filter(|word| !word.is_compound).collect();
    let mut candidates = Vec::new();
    for word in words {
        candidates.push(Candidate { stem: word.stem.clone(), emphasis: word.emphasis });
    }
    // Prose writes "query set" for `QuerySet`.
    for (left, right) in simple_words.iter().tuple_windows() {
        let joined = stem(&format!("{}{}", left.text, right.text));
        if candidates.iter().all(|candidate| candidate.stem != joined) {
            candidates.push(Candidate { stem: joined, emphasis: left.emphasis * JOINED_FACTOR });
        }
    }
    let mut terms = known_terms(store, &candidates)?;
    let guesses = guess_all(store, &simple_words, &terms)?;
    terms.extend(known_terms(store, &guesses)?);

    for term in &mut terms {
        term.weight *= inverse_document_frequency(f64::from(term.num_files), total_files);
    }
    terms.sort_by(|left, right| {
        right.weight.total_cmp(&left.weight).then_with(|| left.stem.cmp(&right.stem))
    });
    terms.truncate(MAX_TERMS);
    Ok(terms)
}

/// BM25's measure of how rare a term is.
fn inverse_document_frequency(files_with_term: f64, total_files: f64) -> f64 {
    (1.0 + (total_files - files_with_term + 0.5) / (files_with_term + 0.5)).ln()
}

/// The candidates that some file contains, each weighed by its emphasis alone.
fn known_terms(store: &Store, candidates: &[Candidate]) -> Result<Vec<Term>> {
    let stems: Vec<&str> = candidates.iter().map(|candidate| candidate.stem.as_str()).collect();
    let mut terms = Vec::new();
    for indexed in look_up(store, &stems)? {
        let mut max_emphasis = 0.0_f64;
        let mut total_emphasis = 0.0;
        for candidate in candidates.iter().filter(|candidate| candidate.stem == indexed.term) {
            max_emphasis = max_emphasis.max(candidate.emphasis);
            total_emphasis += candidate.emphasis;
        }
        let weight = max_emphasis * (total_emphasis / max_emphasis).powf(REPETITION_EXPONENT);
        terms.push(Term { stem: indexed.term, weight, num_files: indexed.files });
    }
    Ok(terms)
}

fn look_up(store: &Store, stems: &[&str]) -> Result<Vec<IndexedTerm>> {
    store.rows(query!("search/term_counts"), named_params! {":terms": Json(stems)})
}

/// Guesses for the first few doubtful words, without those that are terms already.
fn guess_all(store: &Store, words: &[&Word], terms: &[Term]) -> Result<Vec<Candidate>> {
    let is_term = |stem: &str| terms.iter().any(|term| term.stem == stem);
    let may_be_half_typed = words.len() <= MAX_HALF_TYPED_WORDS;
    let doubtful_words = words
        .iter()
        .filter(|word| may_be_half_typed || !is_term(&word.stem))
        .filter(|word| word.text.len() >= MIN_GUESSED_WORD_BYTES)
        .filter(|word| word.text.bytes().all(|byte| byte.is_ascii_lowercase()));

    let mut guesses = Vec::new();
    for word in doubtful_words.take(MAX_GUESSED_WORDS) {
        let guessing = if is_term(&word.stem) { KNOWN_WORD } else { UNKNOWN_WORD };
        for stem in guessing.stems_for(store, word)? {
            if !is_term(&stem) {
                guesses.push(Candidate { stem, emphasis: word.emphasis * guessing.factor });
            }
        }
    }
    Ok(guesses)
}

impl Guessing {
    /// What an ASCII word may have been meant as: a longer word, another spelling, or two words.
    fn stems_for(&self, store: &Store, word: &Word) -> Result<Vec<String>> {
        let parameters = named_params! {":start": word.text};
        let mut stems: Vec<String> = store.rows(query!("search/completions"), parameters)?;
        if self.corrects_spelling {
            let parameters = named_params! {":stem": word.stem, ":word": word.text};
            stems.extend(store.rows::<String>(query!("search/spellings"), parameters)?);
        }
        if let Some(halves) = self.best_split(store, &word.text)? {
            stems.extend(halves);
        }
        Ok(stems)
    }

    /// The stems of the two halves of a word, split where the rarer half is in the most files.
    fn best_split(&self, store: &Store, word: &str) -> Result<Option<[String; 2]>> {
        let mut splits = Vec::new();
        for middle in self.min_half_bytes..=word.len().saturating_sub(self.min_half_bytes) {
            let (left, right) = word.split_at(middle);
            splits.push([stem(left), stem(right)]);
        }
        let stems: Vec<&str> = splits.iter().flatten().map(String::as_str).collect();
        let indexed = look_up(store, &stems)?;
        let num_files =
            |stem: &str| indexed.iter().find(|row| row.term == stem).map_or(0, |row| row.files);
        let files_with_rarer_half =
            |[left, right]: &[String; 2]| num_files(left).min(num_files(right));
        splits.retain(|halves| files_with_rarer_half(halves) > 0);
        Ok(splits.into_iter().max_by_key(files_with_rarer_half))
    }
}
