//! A sentence together with the afterthoughts that lean on it, such as "That is our convention".

use super::clause::Clause;
use super::lexicon::{BACK_REFERENCES, EXASPERATION, LABELS, QUESTION_WORDS, REQUESTS};
use super::phrases::Phrases;
use super::tokens::{Token, tokens};

/// A longer sentence is not one rule, and costs more to read than a hook can spend.
const MAX_SENTENCE_TOKENS: usize = 120;
const MAX_CLAUSES_BEFORE_AFTERTHOUGHT: usize = 8;
/// A sentence as short as "Ever." or "House rule." says nothing by itself.
const MAX_FRAGMENT_WORDS: usize = 2;
const CONJUNCTIONS: Phrases = Phrases("and, but, so, because, since, which, otherwise, unless");
/// With one of these, a task after a rule is no part of it.
const CHANGES_OF_SUBJECT: Phrases = Phrases("now, anyway, can|could you");

pub struct Passage<'p> {
    paragraph: &'p str,
    /// There is at least one.
    pub clauses: Vec<Clause>,
    /// Where it ends in the paragraph, after its last mark.
    end: usize,
}

pub fn passages(paragraph: &str) -> Vec<Passage<'_>> {
    let mut passages: Vec<Passage> = Vec::new();
    for tokens in tokens(paragraph).split_inclusive(Token::ends_sentence) {
        let Some(sentence) = Passage::of_sentence(paragraph, tokens) else { continue };
        match passages.last_mut() {
            Some(last) if last.is_continued_by(&sentence) => {
                last.clauses.extend(sentence.clauses);
                last.end = sentence.end;
            }
            _ => passages.push(sentence),
        }
    }
    passages
}

impl<'p> Passage<'p> {
    fn of_sentence(paragraph: &'p str, tokens: &[Token]) -> Option<Self> {
        let starts_clause = |token: &Token| CONJUNCTIONS.start(std::slice::from_ref(&token.text));
        let groups = tokens.chunk_by(|left, right| !left.is_punctuation() && !starts_clause(right));
        let clauses: Vec<Clause> = groups.filter_map(Clause::new).collect();
        if clauses.is_empty() || tokens.len() > MAX_SENTENCE_TOKENS {
            return None;
        }
        Some(Self { paragraph, clauses, end: tokens.last()?.span.end })
    }

    fn is_continued_by(&self, next: &Self) -> bool {
        if next.is_question() || self.clauses.len() > MAX_CLAUSES_BEFORE_AFTERTHOUGHT {
            return false;
        }
        let is_afterthought = next.is_fragment() || next.clauses[0].has(BACK_REFERENCES);
        self.is_announcement() || (is_afterthought && !next.clauses[0].is_task())
    }

    fn is_fragment(&self) -> bool {
        let num_words: usize = self.clauses.iter().map(|clause| clause.core().len()).sum();
        num_words <= MAX_FRAGMENT_WORDS && !self.is_heading()
    }

    /// "House rule." and "How many times must I say it?" say that a rule comes next.
    fn is_announcement(&self) -> bool {
        let [clause] = self.clauses.as_slice() else { return false };
        clause.has(EXASPERATION) || (self.is_fragment() && clause.has(LABELS))
    }

    /// Whether it asks for an answer. "Can you always…?" asks for something else.
    pub fn is_question(&self) -> bool {
        let is_rhetorical = |clause: &Clause| clause.has(REQUESTS) || clause.has(EXASPERATION);
        let has_mark = |clause: &Clause| clause.mark == "?" && !clause.is_only_openers();
        let opens_question = QUESTION_WORDS.start(self.clauses[0].core());
        let asks = self.clauses.last().is_some_and(has_mark)
            || (opens_question && !self.clauses.iter().any(has_mark));
        asks && !self.clauses.iter().any(is_rhetorical)
    }

    pub fn is_heading(&self) -> bool {
        self.clauses.last().is_some_and(|clause| clause.mark == ":")
    }

    /// The user's own words, without the task in "Fix the test, and never skip one".
    pub fn text_without_tasks(&self) -> &'p str {
        let is_filler = |clause: &Clause| clause.is_only_openers() && !clause.says_lasting();
        let opens_rule = |clause: &Clause| clause.says_lasting() || clause.commands_a_habit();
        let mut clauses = self.clauses.as_slice();
        while let [first, rest @ ..] = clauses
            && (first.is_task() || is_filler(first))
            && rest.iter().any(|later| opens_rule(later) && !later.has(BACK_REFERENCES))
            && rest.iter().any(|later| !later.is_only_openers())
        {
            clauses = rest;
        }
        let is_new_task = |clause: &Clause| clause.is_task() && clause.has(CHANGES_OF_SUBJECT);
        let last_of_rule = clauses.windows(2).find(|pair| is_new_task(&pair[1]));
        let end = last_of_rule.map_or(self.end, |pair| pair[0].span.end);
        &self.paragraph[clauses[0].span.start..end]
    }
}
