//! Words in scripts where spaces do not show their ends: Chinese, Japanese, Thai and the like, and
//! Korean, which attaches its particles.
//!
//! There is no dictionary. A text is indexed by all its *n-grams*, which are the overlapping
//! sequences of up to two or three characters, and a query looks for the longest of its own.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Chinese particles and question words, at which a sentence can be cut.
const CHINESE_STOP_WORDS: [&str; 11] =
    ["为什么", "為什麼", "怎么", "怎麼", "什么", "什麼", "如何", "的", "吗", "嗎", "呢"];
/// Korean particles and verb endings, the longest first. Those that also end many nouns, as 이 ends
/// 길이, are left out.
const KOREAN_ENDINGS: [&str; 19] = [
    "합니다",
    "됩니다",
    "습니다",
    "입니다",
    "하세요",
    "에서",
    "으로",
    "한다",
    "된다",
    "하는",
    "하기",
    "하고",
    "해야",
    "해줘",
    "을",
    "를",
    "은",
    "는",
    "에",
];

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Han,
    Hiragana,
    Katakana,
    Hangul,
    /// Thai, Lao, Burmese and Khmer.
    SoutheastAsian,
}

/// A part of a word that is all in one script.
pub enum Segment<'a> {
    Spaced(&'a str),
    Unspaced(Run<'a>),
}

/// Some text in one script without spaces.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    text: &'a str,
    script: Script,
    /// Whether it is all of its word, with no other script before or after it.
    stands_alone: bool,
}

impl Script {
    fn of(character: char) -> Option<Self> {
        match character {
            '\u{0e00}'..='\u{0eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' => {
                Some(Self::SoutheastAsian)
            }
            '\u{3040}'..='\u{309f}' => Some(Self::Hiragana),
            '\u{30a0}'..='\u{30ff}' => Some(Self::Katakana),
            '\u{ac00}'..='\u{d7af}' => Some(Self::Hangul),
            '\u{3005}'..='\u{3007}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' => {
                Some(Self::Han)
            }
            _ => None,
        }
    }

    /// A character that stands only for a sound says little, so it takes three to tell words apart.
    fn max_ngram_length(self) -> usize {
        match self {
            Self::Han | Self::Hangul => 2,
            Self::Hiragana | Self::Katakana | Self::SoutheastAsian => 3,
        }
    }
}

pub fn is_unspaced(character: char) -> bool {
    Script::of(character).is_some()
}

/// Whether a character is a letter, a digit, or a mark that belongs inside a word of these scripts,
/// such as a Thai tone mark.
pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || (is_unspaced(character) && is_combining_mark(character))
}

/// Gives full-width, half-width and decomposed characters their usual form (Unicode's NFKC).
pub fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { Cow::Borrowed(text) } else { Cow::Owned(text.nfkc().collect()) }
}

/// Cuts a normalized word wherever its script changes: `调用parseDate` has two segments.
pub fn segments(word: &str) -> impl Iterator<Item = Segment<'_>> {
    let mut rest = word;
    std::iter::from_fn(move || {
        let script = Script::of(rest.chars().next()?);
        let end = rest.find(|character| Script::of(character) != script).unwrap_or(rest.len());
        let (text, after) = rest.split_at(end);
        rest = after;
        let stands_alone = text.len() == word.len();
        Some(match script {
            Some(script) => Segment::Unspaced(Run { text, script, stands_alone }),
            None => Segment::Spaced(text),
        })
    })
}

impl<'a> Run<'a> {
    /// The n-grams of every length, so that a word of any length is found inside the run.
    pub fn indexed_ngrams(self) -> Vec<&'a str> {
        let lengths = 1..=self.script.max_ngram_length();
        lengths.flat_map(|length| ngrams(self.text, length)).collect()
    }

    /// The n-grams that a query looks for. All are among the indexed ones of a text with this run.
    pub fn query_ngrams(self) -> Vec<&'a str> {
        self.phrases().into_iter().flat_map(|phrase| self.longest_ngrams(phrase)).collect()
    }

    /// Cuts the run into pieces of about one word that do not overlap, so that they can be counted.
    /// A piece starts wherever a known n-gram does.
    pub fn words(self, is_known: impl Fn(&str) -> bool) -> Vec<&'a str> {
        let max_length = self.script.max_ngram_length();
        let mut words = Vec::new();
        for phrase in self.phrases() {
            // In these scripts a phrase is one word, and its start stands for it.
            if !matches!(self.script, Script::Han | Script::SoutheastAsian) {
                words.push(prefix(phrase, max_length));
                continue;
            }
            let known_prefix = |text: &'a str| {
                let prefixes = (1..=max_length).rev().map(|length| prefix(text, length));
                prefixes.into_iter().find(|prefix| is_known(prefix))
            };
            let mut rest = phrase;
            while !rest.is_empty() {
                let word = known_prefix(rest).unwrap_or_else(|| {
                    let mut starts = boundaries(rest).take(max_length);
                    let next_known = starts.find(|&start| known_prefix(&rest[start..]).is_some());
                    next_known.map_or(prefix(rest, max_length), |start| &rest[..start])
                });
                words.push(word);
                rest = &rest[word.len()..];
            }
        }
        words
    }

    fn longest_ngrams(self, phrase: &'a str) -> Vec<&'a str> {
        let longest = ngrams(phrase, self.script.max_ngram_length());
        if longest.is_empty() { vec![phrase] } else { longest }
    }

    /// What is left of the run without its grammar. None of the phrases is empty.
    fn phrases(self) -> Vec<&'a str> {
        let mut phrases = vec![self.text];
        match self.script {
            // Next to another script, hiragana spells particles and endings.
            Script::Hiragana if !self.stands_alone => phrases.clear(),
            Script::Hangul => {
                let stem = KOREAN_ENDINGS.iter().find_map(|ending| self.text.strip_suffix(ending));
                phrases = vec![stem.unwrap_or(self.text)];
            }
            // Two characters are likely one word, as 目的 is.
            Script::Han if self.text.chars().count() > 2 => {
                for stop_word in CHINESE_STOP_WORDS {
                    phrases = phrases.iter().flat_map(|phrase| phrase.split(stop_word)).collect();
                }
            }
            _ => {}
        }
        phrases.retain(|phrase| !phrase.is_empty());
        phrases
    }
}

/// Where each character starts, and where the text ends. A mark counts with the letter before it.
fn boundaries(text: &str) -> impl Iterator<Item = usize> {
    let letters = text.char_indices().filter(|&(start, c)| start == 0 || !is_combining_mark(c));
    letters.map(|(start, _)| start).chain([text.len()])
}

/// The first `length` characters of a text, or all of a shorter one.
fn prefix(text: &str, length: usize) -> &str {
    &text[..boundaries(text).nth(length).unwrap_or(text.len())]
}

fn ngrams(text: &str, length: usize) -> Vec<&str> {
    let boundaries: Vec<usize> = boundaries(text).collect();
    boundaries.windows(length + 1).map(|window| &text[window[0]..window[length]]).collect()
}
