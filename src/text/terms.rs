//! The terms by which code is searched: each identifier whole and in parts, in lower case, stemmed.

use std::cell::RefCell;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::words::{is_common, parts};

/// Anything longer is encoded data.
const LONGEST_WORD: usize = 48;
/// BM25 gains next to nothing from more of one term.
const MOST_REPEATS: u32 = 12;
const MOST_REMEMBERED_STEMS: usize = 50_000;

/// Runs of letters, digits and underscores.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.len() > 1)
}

/// Chinese and Japanese have no spaces between words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// `utf8_decodeURL` is `utf`, `8`, `decode` and `URL`. Text without spaces is its pairs of characters.
fn pieces(identifier: &str) -> SmallVec<[&str; 8]> {
    let mut pieces = SmallVec::new();
    for part in identifier.split('_').filter(|part| !part.is_empty()).flat_map(parts) {
        if !part.is_ascii() && part.contains(is_unspaced) {
            let starts: Vec<usize> = part.char_indices().map(|(at, _)| at).chain([part.len()]).collect();
            pieces.extend(starts.windows(3.min(starts.len())).map(|run| &part[run[0]..run[run.len() - 1]]));
        } else {
            let (letters, digits) = part.split_at(part.trim_end_matches(|c: char| c.is_ascii_digit()).len());
            pieces.extend([letters, digits].into_iter().filter(|piece| !piece.is_empty()));
        }
    }
    pieces
}

/// Gives `each` an identifier's telling words in lower case, and says of each whether it is several joined.
pub fn each_word(identifier: &str, mut each: impl FnMut(&str, bool)) {
    let is_telling = |word: &str| (2..=LONGEST_WORD).contains(&word.len()) && !is_common(word);
    if identifier.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return if is_telling(identifier) {
            each(identifier, false)
        };
    }
    if identifier.len() > LONGEST_WORD
        && identifier.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && identifier.contains(|c: char| c.is_ascii_digit())
    {
        return;
    }
    let (pieces, mut joined) = (pieces(identifier), String::with_capacity(identifier.len()));
    for piece in &pieces {
        let start = joined.len();
        if piece.is_ascii() {
            joined.push_str(piece);
            joined[start..].make_ascii_lowercase();
        } else {
            joined.push_str(&piece.to_lowercase());
        }
        if is_telling(&joined[start..]) {
            each(&joined[start..], false);
        }
    }
    if pieces.len() > 1 && is_telling(&joined) && !identifier.contains(is_unspaced) {
        each(&joined, true);
    }
}

pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// The stems of a text's words, without the joined ones, in order.
pub fn stems(text: &str) -> Vec<String> {
    let mut stems = Vec::new();
    for identifier in identifiers(text) {
        each_word(identifier, |word, is_joined| stems.extend((!is_joined).then(|| stem(word))));
    }
    stems
}

/// Some text's terms, and how often each occurs.
#[derive(Serialize, Deserialize)]
pub struct Bag {
    /// Sorted, each followed by a space.
    terms: String,
    counts: Vec<u8>,
}

thread_local! {
    static STEMS: RefCell<FxHashMap<Box<str>, Box<str>>> = RefCell::default();
}

impl Bag {
    pub fn of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        let mut written: FxHashMap<&str, u32> = FxHashMap::default();
        texts.into_iter().flat_map(identifiers).for_each(|word| *written.entry(word).or_default() += 1);
        let (mut all, mut spans) = (String::new(), Vec::with_capacity(2 * written.len()));
        STEMS.with_borrow_mut(|stems| {
            if stems.len() > MOST_REMEMBERED_STEMS {
                stems.clear();
            }
            for (identifier, count) in written {
                each_word(identifier, |word, _| {
                    let start = all.len();
                    match stems.get(word) {
                        Some(known) => all.push_str(known),
                        None => all.push_str(stems.entry(word.into()).or_insert(stem(word).into())),
                    }
                    spans.push((start..all.len(), count));
                });
            }
        });
        let mut counted: Vec<(&str, u32)> =
            spans.into_iter().map(|(span, count)| (&all[span], count)).collect();
        counted.sort_unstable();
        let mut bag = Self { terms: String::new(), counts: Vec::new() };
        for same in counted.chunk_by(|a, b| a.0 == b.0) {
            bag.terms.extend([same[0].0, " "]);
            bag.counts.push(same.iter().map(|(_, count)| count).sum::<u32>().min(MOST_REPEATS) as u8);
        }
        bag
    }

    /// As a text for FTS5 to count.
    pub fn spelled_out(&self) -> String {
        let repeated = |(term, &count)| std::iter::repeat_n(term, usize::from(count));
        self.terms.split_inclusive(' ').zip(&self.counts).flat_map(repeated).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_count_whole_and_in_parts() {
        let terms = |text| Bag::of([text]).spelled_out();
        assert_eq!(terms("the parseDates(parse_date)"), "date date pars pars parsed parsed ");
        assert_eq!(terms("sqlite3 Größe 数据库"), "größe sqlite sqlite3 据库 数据 ");
    }
}
