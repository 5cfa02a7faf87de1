//! The words of prose and of identifiers.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::unspaced::{Run, Segment, is_unspaced, is_word_character, normalize, segments};

/// The words that say nothing about a text's subject.
const STOP_WORDS: &str = "\
    a about after all also am an and any are as at be been being both but by can could d did do \
    does doing don for from had has have having he her here him his how i if in into is it its \
    just ll m me my no not of on or our please re s she should so some such t than that the \
    their them then there these they this those to too us ve very was we were what when where \
    which while who whom whose why will with would yes yet you your yours yourself yourselves";

/// The [`Phrases`] that mark a commit's subject as a bug fix.
pub const BUG_FIX_PHRASES: [&str; 14] = [
    "fix",
    "fixes",
    "fixed",
    "fixing",
    "bugfix",
    "hotfix",
    "bug",
    "resolve",
    "resolves",
    "resolved",
    "crash*",
    "panic*",
    "segfault*",
    "regression*",
];
/// The [`Phrases`] that mark a commit's subject as one that changes no behaviour.
pub const COSMETIC_PHRASES: [&str; 10] = [
    "typo",
    "typos",
    "spelling",
    "docs",
    "docstring*",
    "comment",
    "comments",
    "whitespace",
    "formatting",
    "lint*",
];

/// The runs of letters and digits in a text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !is_word_character(c)).filter(|word| !word.is_empty())
}

/// Splits a camel-case word: `parseHTTPDate` gives `parse`, `HTTP` and `Date`.
pub fn parts(word: &str) -> impl Iterator<Item = &str> {
    let boundaries = (1..word.len()).filter(|&index| starts_part(word.as_bytes(), index));
    let mut start = 0;
    boundaries.chain([word.len()]).map(move |end| {
        let part = &word[start..end];
        start = end;
        part
    })
}

fn starts_part(word: &[u8], index: usize) -> bool {
    if !word[index].is_ascii_uppercase() {
        return false;
    }
    let follows_capital = word[index - 1].is_ascii_uppercase();
    !follows_capital || word.get(index + 1).is_some_and(u8::is_ascii_lowercase)
}

/// The terms by which a text is indexed: each word in lower case, followed by its parts if it has
/// several, and the n-grams of text without spaces.
pub fn terms(text: &str) -> Vec<String> {
    split_into_terms(text, |run| run.indexed_ngrams())
}

fn split_into_terms(text: &str, ngrams_of: fn(Run<'_>) -> Vec<&str>) -> Vec<String> {
    let mut terms = Vec::new();
    for word in words(text) {
        // Normalizing may bring punctuation, as it makes `(1)` of `⑴`.
        for segment in words(&normalize(word)).flat_map(segments) {
            match segment {
                Segment::Spaced(word) => {
                    terms.push(word.to_lowercase());
                    let shorter_parts = parts(word).filter(|part| part.len() < word.len());
                    terms.extend(shorter_parts.map(str::to_lowercase));
                }
                Segment::Unspaced(run) => {
                    terms.extend(ngrams_of(run).into_iter().map(str::to_owned));
                }
            }
        }
    }
    terms
}

/// Whether a word in lower case is a stop word, such as "the".
pub fn is_common(word: &str) -> bool {
    static SET: LazyLock<FxHashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    SET.contains(word)
}

/// The distinct terms that say what a text is about. Stop words count only if it has no others.
pub fn keywords(text: &str) -> Vec<String> {
    let terms = split_into_terms(text, |run| run.query_ngrams());
    let (stop_words, keywords): (Vec<_>, Vec<_>) =
        terms.into_iter().unique().partition(|term| is_common(term));
    if keywords.is_empty() { stop_words } else { keywords }
}

/// The first [`keywords`] of a text, as many as make `max_words` words. N-grams overlap, so it
/// takes several of them to make a word.
pub fn first_keywords(text: &str, max_words: usize) -> Vec<String> {
    const NGRAMS_PER_WORD: usize = 3;
    let mut size = 0;
    let fitting = keywords(text).into_iter().take_while(|keyword| {
        size += if keyword.contains(is_unspaced) { 1 } else { NGRAMS_PER_WORD };
        size <= max_words * NGRAMS_PER_WORD
    });
    fitting.collect()
}

/// The words of a sentence. Punctuation inside a name or a path is kept, and that around it is not.
pub fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_./:-$".contains(c))
        .map(|run| run.trim_end_matches(['.', ':', '-', '/']).trim_start_matches([':', '-']))
        .filter(|name| name.contains(char::is_alphabetic))
}

/// The [`names`] that look like code: `a_b`, `aB`, `A.b`, `a()`, or anything in backticks.
pub fn code_words(text: &str) -> impl Iterator<Item = &str> {
    names(text).filter(move |name| {
        let start = name.as_ptr().addr() - text.as_ptr().addr();
        let is_camel_case = name
            .bytes()
            .tuple_windows()
            .any(|(left, right)| left.is_ascii_lowercase() && right.is_ascii_uppercase());
        // The length rules out abbreviations such as "e.g.".
        let has_separator = name.contains(['_', '.', '/', ':']) && name.len() > 3;
        let is_in_backticks = text[..start].ends_with('`');
        let is_call = text[start + name.len()..].starts_with('(');
        is_camel_case || has_separator || is_in_backticks || is_call
    })
}

/// A text that is prepared for finding phrases in it as whole words.
pub struct Phrases {
    /// The text's words in lower case, with a space on both sides of each.
    spaced_words: String,
}

impl Phrases {
    pub fn of(text: &str) -> Self {
        let text = text.to_lowercase().replace(['\'', '’'], "");
        Self { spaced_words: format!(" {} ", words(&text).join(" ")) }
    }

    /// The first of `phrases` that the text has. A final `*` in a phrase matches any letters.
    pub fn find<'p>(&self, phrases: &[&'p str]) -> Option<&'p str> {
        phrases.iter().copied().find(|phrase| self.contains(phrase))
    }

    /// Whether the text has any of `phrases`.
    pub fn has(&self, phrases: &[&str]) -> bool {
        self.find(phrases).is_some()
    }

    fn contains(&self, phrase: &str) -> bool {
        // Most phrases are absent, which shows without allocating a pattern.
        if !self.spaced_words.contains(phrase.trim_end_matches('*')) {
            return false;
        }
        let pattern = match phrase.strip_suffix('*') {
            Some(prefix) => format!(" {prefix}"),
            None => format!(" {phrase} "),
        };
        self.spaced_words.contains(&pattern)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_are_found_whole_and_by_their_parts() {
        assert_eq!(
            keywords("the parseHTTPDate of max_age"),
            ["parsehttpdate", "parse", "http", "date", "max", "age"]
        );
    }
}
