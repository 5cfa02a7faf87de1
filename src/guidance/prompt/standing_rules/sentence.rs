//! A sentence as a row of clauses.

use std::ops::Range;

use super::lexicon::{
    ALL_PROJECTS, EXASPERATION, LASTING, LATER, LEAD_INS, PROJECT, QUESTION_WORDS, REASONS,
    REMINDERS, REQUESTS, WORK_PRODUCTS,
};
use super::phrases::Phrases;
use super::tokens::{Token, tokens};

const CONJUNCTIONS: Phrases = Phrases("and, but, so, because, since, which, otherwise, unless");
const FOR_FUTURE: Phrases = Phrases("for|in|on|with all|any|every? future");
/// "Going forward with the plan" and "remember to" have a meaning of their own.
const FALSE_OPENERS: Phrases =
    Phrases("going|moving forward with, remember to|when|how, do not forget to, look at|into|for");

pub struct Sentence<'p> {
    paragraph: &'p str,
    pub clauses: Vec<Clause>,
    /// Where it ends in the paragraph, after its last mark.
    end: usize,
    has_question_mark: bool,
}

pub struct Clause {
    pub words: Vec<String>,
    /// Where it is in the paragraph, without lead-ins such as "oh and".
    span: Range<usize>,
    pub ends_with_colon: bool,
}

pub fn sentences(paragraph: &str) -> Vec<Sentence<'_>> {
    let tokens = tokens(paragraph);
    let all = tokens.split_inclusive(Token::ends_sentence);
    all.filter_map(|tokens| Sentence::new(paragraph, tokens)).collect()
}

impl<'p> Sentence<'p> {
    fn new(paragraph: &'p str, tokens: &[Token]) -> Option<Self> {
        let last = tokens.last()?;
        let starts_clause = |token: &Token| CONJUNCTIONS.start(std::slice::from_ref(&token.text));
        let groups = tokens.chunk_by(|left, right| !left.is_punctuation() && !starts_clause(right));
        let clauses: Vec<Clause> = groups.filter_map(Clause::new).collect();
        if clauses.is_empty() {
            return None;
        }
        Some(Self { paragraph, clauses, end: last.span.end, has_question_mark: last.text == "?" })
    }

    /// The text of some of its clauses, as the user wrote it.
    pub fn text(&self, clauses: Range<usize>) -> &'p str {
        let start = self.clauses[clauses.start].span.start;
        let is_to_the_end = clauses.end == self.clauses.len();
        let end = if is_to_the_end { self.end } else { self.clauses[clauses.end - 1].span.end };
        &self.paragraph[start..end]
    }

    pub fn whole_text(&self) -> &'p str {
        self.text(0..self.clauses.len())
    }

    /// Whether it asks for an answer. "Can you always…?" asks for something else.
    pub fn is_question(&self) -> bool {
        let is_rhetorical =
            |clause: &Clause| REQUESTS.start(clause.core()) || clause.is_exasperated();
        if self.clauses.iter().any(is_rhetorical) {
            return false;
        }
        let is_tag = |clause: &Clause| clause.words == ["ok"] || clause.words == ["okay"];
        let mut cores = self.clauses.iter().map(Clause::core).filter(|core| !core.is_empty());
        let ends_by_asking = |clause: &Clause| {
            Phrases("why|how|what is|are|do|does|did|should|would").start(clause.core())
                || (self.has_question_mark && !is_tag(clause))
        };
        self.clauses.last().is_some_and(ends_by_asking)
            || cores.next().is_some_and(|core| {
                QUESTION_WORDS.start(core) || Phrases("do|can|will|would i|we|you").start(core)
            })
    }

    /// Whether it says only when or where, as "Every time." does.
    pub fn is_only_adverbs(&self) -> bool {
        self.clauses.iter().all(|clause| clause.core().is_empty() && !clause.ends_with_colon)
    }

    pub fn has(&self, phrases: Phrases) -> bool {
        self.clauses.iter().any(|clause| phrases.occur_in(&clause.words))
    }
}

impl Clause {
    fn new(tokens: &[Token]) -> Option<Self> {
        let ends_with_colon = tokens.last()?.text == ":";
        let tokens: Vec<&Token> = tokens.iter().filter(|token| !token.is_punctuation()).collect();
        let words: Vec<String> = tokens.iter().map(|token| token.text.clone()).collect();
        let num_lead_ins = words.len() - strip_all(&words, &[LEAD_INS]).len();
        let first = tokens.get(num_lead_ins).or(tokens.first())?;
        Some(Self { span: first.span.start..tokens.last()?.span.end, words, ends_with_colon })
    }

    /// The words from the subject or the verb on.
    pub fn core(&self) -> &[String] {
        strip_all(&self.words, &[LEAD_INS, REMINDERS, LASTING, LATER, PROJECT, ALL_PROJECTS])
    }

    pub fn without_lead_ins(&self) -> &[String] {
        strip_all(&self.words, &[LEAD_INS])
    }

    pub fn is_reason(&self) -> bool {
        let is_result = Phrases("so that|we|i|it|they|the").start(&self.words);
        REASONS.start(self.core()) || (is_result && !self.core().is_empty())
    }

    pub fn says_lasting(&self) -> bool {
        let opening = self.without_lead_ins();
        // In "Add a note for future reference", it is the note that lasts.
        let is_purpose = Phrases("for future reference").occur_in(self.core());
        let has_lasting_words =
            LASTING.occur_in(opening) && !FALSE_OPENERS.start(opening) && !is_purpose;
        opening == ["always"]
            || has_lasting_words
            || is_for_future_work(opening)
            || self.is_exasperated()
    }

    /// "How many times do I have to say it", but not "How many times do I have to retry".
    pub fn is_exasperated(&self) -> bool {
        let is_about_speech = Phrases("say, said, tell, told, ask, asked, repeat, remind");
        EXASPERATION.occur_in(&self.words)
            && (!Phrases("how").occur_in(&self.words) || is_about_speech.occur_in(&self.words))
    }
}

/// "For future migrations", but not "for future use".
fn is_for_future_work(words: &[String]) -> bool {
    let mut kinds = (0..words.len()).filter_map(|index| FOR_FUTURE.strip(&words[index..]));
    kinds.any(|kind| {
        WORK_PRODUCTS.start(kind)
            && !Phrases("features, dates, timestamps, access, releases").start(kind)
    })
}

fn strip_all<'w>(mut words: &'w [String], openers: &[Phrases]) -> &'w [String] {
    while !FALSE_OPENERS.start(words)
        && let Some(rest) = openers.iter().find_map(|opener| opener.strip(words))
    {
        words = rest;
    }
    words
}
