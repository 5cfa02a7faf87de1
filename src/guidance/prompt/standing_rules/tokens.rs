//! A paragraph as words and punctuation, with contractions spelled out and likely typos corrected.

use std::ops::Range;

/// The word that stands for a path, or for anything in backticks.
pub const CODE: &str = "<code>";
/// The word that stands for anything in quotation marks, whose words are not the user's own.
pub const QUOTATION: &str = "<quotation>";

const QUOTES: [(char, char); 5] = [('`', '`'), ('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’')];
const PUNCTUATION: [char; 12] = ['.', '!', '?', ',', ';', ':', '(', ')', '—', '–', '…', '。'];
/// The words that decide most, and so are recognised when misspelled too.
const KEY_WORDS: [&str; 11] = [
    "always", "never", "whenever", "remember", "forward", "future", "please", "should", "prefer",
    "avoid", "going",
];
/// A key word of this length may have two wrong letters.
const LONG_WORD_BYTES: usize = 8;
/// Real words that are close to a key word.
const NEAR_MISSES: [&str; 6] = ["newer", "gong", "plead", "whatever", "wherever", "remembered"];
const SHORT_FORMS: [(&str, &str); 20] = [
    ("thats", "that is"),
    ("arent", "are not"),
    ("ive", "i have"),
    ("dont", "do not"),
    ("doesnt", "does not"),
    ("shouldnt", "should not"),
    ("mustnt", "must not"),
    ("cant", "can not"),
    ("can't", "can not"),
    ("cannot", "can not"),
    ("won't", "will not"),
    ("lets", "let us"),
    ("let's", "let us"),
    ("youre", "you are"),
    ("im", "i am"),
    ("u", "you"),
    ("pls", "please"),
    ("plz", "please"),
    ("fwd", "forward"),
    ("nevermind", "never mind"),
];
const CONTRACTIONS: [(&str, &str); 7] = [
    ("n't", "not"),
    ("'re", "are"),
    ("'ll", "will"),
    ("'ve", "have"),
    ("'d", "would"),
    ("'m", "am"),
    ("'s", "is"),
];

pub struct Token {
    /// A word in lower case, or a mark of punctuation.
    pub text: String,
    /// Where it is in the paragraph.
    pub span: Range<usize>,
}

impl Token {
    pub fn is_punctuation(&self) -> bool {
        self.text.starts_with(PUNCTUATION) || self.text == "-" || self.text == "--"
    }

    pub fn ends_sentence(&self) -> bool {
        self.text.starts_with(['.', '!', '?', '。'])
    }
}

pub fn tokens(paragraph: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut rest = paragraph.trim_start();
    while let Some(first) = rest.chars().next() {
        let (length, text) = if let Some(length) = quotation_length(rest) {
            (length, if first == '`' { CODE } else { QUOTATION }.to_owned())
        } else if let length @ 1.. = word_length(rest) {
            (length, spelled_out(&rest[..length]))
        } else {
            (first.len_utf8(), first.to_string())
        };
        let start = paragraph.len() - rest.len();
        for word in text.split_whitespace() {
            tokens.push(Token { text: word.to_owned(), span: start..start + length });
        }
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The length of the quotation that `text` starts with. An apostrophe within a word closes none.
fn quotation_length(text: &str) -> Option<usize> {
    let (opening, closing) = QUOTES.into_iter().find(|(opening, _)| text.starts_with(*opening))?;
    let inside = &text[opening.len_utf8()..];
    let mut ends = inside.match_indices(closing).map(|(index, mark)| index + mark.len());
    let end = ends.find(|&end| !inside[end..].starts_with(char::is_alphanumeric))?;
    Some(opening.len_utf8() + end)
}

/// Punctuation within a word is part of it, as in `cart.py` and `total()`.
fn word_length(text: &str) -> usize {
    let is_boundary = |character: char| character.is_whitespace() || "—–".contains(character);
    let word = text.split(is_boundary).next().unwrap_or_default();
    if word.starts_with('(') {
        return 0;
    }
    if ["e.g.", "i.e.", "vs."].iter().any(|short| word.eq_ignore_ascii_case(short)) {
        return word.len();
    }
    let length = word.trim_end_matches(PUNCTUATION).len();
    if length > 0 && word[length..].starts_with("()") { length + 2 } else { length }
}

fn spelled_out(written: &str) -> String {
    let word = written.trim_matches(['*', '_']).to_lowercase().replace('’', "'");
    if word.contains(['/', '.', '_', '(']) {
        return CODE.to_owned();
    }
    if let Some((_, long_form)) = SHORT_FORMS.iter().find(|(short, _)| *short == word) {
        return (*long_form).to_owned();
    }
    for (ending, long_form) in CONTRACTIONS {
        if let Some(stem) = word.strip_suffix(ending) {
            return format!("{stem} {long_form}");
        }
    }
    match KEY_WORDS.iter().find(|key_word| is_typo_of(&word, key_word)) {
        Some(key_word) => (*key_word).to_owned(),
        None => word,
    }
}

fn is_typo_of(word: &str, key_word: &str) -> bool {
    let is_inflected = word.strip_prefix(key_word).is_some_and(|end| end == "s" || end == "d");
    let max_errors = if key_word.len() >= LONG_WORD_BYTES { 2 } else { 1 };
    word.bytes().next() == key_word.bytes().next()
        && word.len().abs_diff(key_word.len()) <= max_errors
        && !is_inflected
        && !NEAR_MISSES.contains(&word)
        && strsim::osa_distance(word, key_word) <= max_errors
}
