//! Matching a list of phrases against the words of a clause.

/// Phrases with commas between them. In a phrase, `a|b` is either word, `a?` may be left out, and
/// `_` is any word after the first.
#[derive(Clone, Copy)]
pub struct Phrases(pub &'static str);

impl Phrases {
    /// What follows the longest of the phrases that `words` start with.
    pub fn strip(self, words: &[String]) -> Option<&[String]> {
        // Most words are in none of the phrases, which this finds out without splitting them.
        if !self.0.contains(words.first()?.as_str()) {
            return None;
        }
        let remainders = self.0.split(',').filter_map(|phrase| strip_phrase(phrase, words));
        remainders.min_by_key(|remainder| remainder.len())
    }

    pub fn start(self, words: &[String]) -> bool {
        self.strip(words).is_some()
    }

    /// The index of the first word at which one of the phrases starts.
    pub fn position(self, words: &[String]) -> Option<usize> {
        (0..words.len()).find(|&index| self.start(&words[index..]))
    }

    pub fn occur_in(self, words: &[String]) -> bool {
        self.position(words).is_some()
    }
}

fn strip_phrase<'w>(phrase: &str, mut words: &'w [String]) -> Option<&'w [String]> {
    for slot in phrase.split_ascii_whitespace() {
        let is_choice = |word: &str| slot.trim_end_matches('?').split('|').any(|own| own == word);
        match words {
            [word, rest @ ..] if slot == "_" || is_choice(word) => words = rest,
            _ if slot.ends_with('?') => {}
            _ => return None,
        }
    }
    Some(words)
}
