//! How surely a correcting sentence is about one memory.

use super::cues::Cue;
use super::substitution::Substitution;
use crate::text::words::{is_common, words};

/// These words say nothing about a memory's subject.
const FILLER_WORDS: [&str; 9] =
    ["use", "uses", "using", "now", "must", "always", "never", "only", "instead"];
/// How many characters two forms of one word share at least. A Korean character is a syllable.
const MIN_ASCII_STEM_CHARS: usize = 4;
const MIN_OTHER_STEM_CHARS: usize = 2;
const MAX_ENDING_CHARS: usize = 3;
const MIN_SHARE_OF_REPLACED_TITLE: f64 = 0.33;

/// From 0 to 1: how surely `sentence` corrects what `title` says.
pub fn score(sentence: &str, cue: Cue, title: &str) -> f64 {
    let mut sentence_words = subject_words(sentence);
    sentence_words.retain(|word| !cue.phrase.split(' ').any(|part| part == word));
    let title_words = subject_words(title);
    let is_in_title = |word: &str| title_words.iter().any(|other| are_same_word(other, word));
    let num_shared = sentence_words.iter().filter(|word| is_in_title(word)).count();
    let num_possible = sentence_words.len().min(title_words.len()).max(1);
    let overlap = (num_shared as f64 / num_possible as f64).min(1.0);

    if let Some(Substitution { old, new }) = Substitution::of(sentence) {
        let title_names = |thing: &str| words(thing).all(|word| is_in_title(&word.to_lowercase()));
        return if title_names(old) && !title_names(new) { 0.5 + overlap / 2.0 } else { 0.0 };
    }
    let only_repeats_title = num_shared == sentence_words.len();
    if cue.phrase == "actually" && only_repeats_title {
        return 0.0;
    }
    // The sentence would replace the whole title, so it must be about much of it.
    let share_of_title = num_shared as f64 / title_words.len().max(1) as f64;
    if cue.may_open_new_rule() && share_of_title < MIN_SHARE_OF_REPLACED_TITLE {
        return 0.0;
    }
    if cue.is_weak {
        let changes_number = title_words.iter().any(|word| is_number(word))
            && sentence_words.iter().any(|word| is_number(word) && !is_in_title(word));
        let changes_one_word = num_shared >= 2 && sentence_words.len() == num_shared + 1;
        if !changes_number && !changes_one_word {
            return 0.0;
        }
    }
    overlap
}

/// The words of a text that say what it is about, in lower case.
fn subject_words(text: &str) -> Vec<String> {
    let lowercase = words(text).map(str::to_lowercase);
    lowercase.filter(|word| !is_common(word) && !FILLER_WORDS.contains(&word.as_str())).collect()
}

fn is_number(word: &str) -> bool {
    word.starts_with(|character: char| character.is_ascii_digit())
}

/// Whether two words differ only in an ending, such as a plural or a Korean particle.
fn are_same_word(first: &str, second: &str) -> bool {
    if first.trim_end_matches('s') == second.trim_end_matches('s') {
        return true;
    }
    if first.contains(|character: char| character.is_ascii_digit()) {
        return false;
    }
    let stem_chars = first.chars().zip(second.chars()).take_while(|(left, right)| left == right);
    let stem_chars = stem_chars.count();
    let ending_chars = first.chars().count().max(second.chars().count()) - stem_chars;
    let min_stem_chars = if first.is_ascii() { MIN_ASCII_STEM_CHARS } else { MIN_OTHER_STEM_CHARS };
    stem_chars >= min_stem_chars && ending_chars <= MAX_ENDING_CHARS
}
