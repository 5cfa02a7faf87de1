//! A rule that the user has stated: its type, and whether a memory already says it.

use super::lexicon::{ALL_PROJECTS, LASTING, LEAD_INS, PREFERENCES, PROJECT, SECRETS};
use super::phrases::Phrases;
use super::tokens::{CODE, QUOTATION, tokens};
use crate::memory::vocabulary::MemoryType;
use crate::text::{collapse_whitespace, words};

/// Words that a rule can gain or lose and mean the same.
const EMPHASIS: Phrases =
    Phrases("always, ever, do, we, you, should, must, the, a, here, remember to?");

pub struct StatedRule {
    /// The user's own words.
    pub text: String,
    pub memory_type: MemoryType,
    pub is_for_all_projects: bool,
}

impl StatedRule {
    pub(super) fn new(text: &str) -> Self {
        let words: Vec<String> = tokens(text).into_iter().map(|token| token.text).collect();
        let memory_type = if SECRETS.occur_in(&words) {
            MemoryType::SecurityPolicy
        } else if PREFERENCES.occur_in(&words) {
            MemoryType::Preference
        } else {
            MemoryType::Constraint
        };
        let is_for_all_projects = ALL_PROJECTS.occur_in(&words);
        Self { text: collapse_whitespace(text), memory_type, is_for_all_projects }
    }

    /// Whether `title` differs from the rule only in emphasis, such as "please" or "from now on".
    pub fn is_said_by(&self, title: &str) -> bool {
        gist(&self.text) == gist(title)
    }
}

/// The words that carry the meaning. Their order counts, since "tabs, not spaces" has a reverse.
fn gist(text: &str) -> Vec<String> {
    let mut all_words = Vec::new();
    for token in tokens(text) {
        let is_masked = token.text == CODE || token.text == QUOTATION;
        let written = if is_masked { &text[token.span] } else { &token.text };
        all_words.extend(words::words(written).map(str::to_lowercase));
    }
    let mut gist = Vec::new();
    let mut rest = &all_words[..];
    while let Some((word, after_word)) = rest.split_first() {
        let padding = [LASTING, PROJECT, LEAD_INS, EMPHASIS];
        let after_padding = padding.iter().find_map(|phrases| phrases.strip(rest));
        if after_padding.is_none() {
            gist.push(if word == "never" { "not".to_owned() } else { word.clone() });
        }
        rest = after_padding.unwrap_or(after_word);
    }
    gist
}
