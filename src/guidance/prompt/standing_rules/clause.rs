//! The words between two commas or conjunctions, and what their form shows.

use std::ops::Range;

use super::lexicon::{
    AUXILIARIES, CONVENIENCE, DEFINITE, FUNCTION_WORDS, IRREGULAR_PASTS, LASTING, LATER, LEAD_INS,
    NORMS, PLACEMENTS, PRACTICE_VERBS, PROJECT, RECURRING, REMINDERS, REQUESTS, TASK_VERBS,
    UNIVERSAL, WORK_PRODUCTS,
};
use super::phrases::Phrases;
use super::tokens::Token;

const MAX_SUBJECT_WORDS: usize = 6;
/// Enough for "every new database migration".
const MAX_NOUN_PHRASE_WORDS: usize = 4;
/// "Going forward with the plan" and "remember to" have a meaning of their own.
const FALSE_OPENERS: Phrases =
    Phrases("going|moving forward with, remember to|when|how, do not forget to, look at|into|for");

pub struct Clause {
    pub words: Vec<String>,
    /// Where it is in the paragraph, without lead-ins such as "oh and".
    pub span: Range<usize>,
    /// The punctuation after it, if any.
    pub mark: String,
    /// How many words come before the subject or the verb.
    num_openers: usize,
}

impl Clause {
    pub fn new(tokens: &[Token]) -> Option<Self> {
        let mark = tokens.last().filter(|token| token.is_punctuation());
        let mark = mark.map_or_else(String::new, |token| token.text.clone());
        let tokens: Vec<&Token> = tokens.iter().filter(|token| !token.is_punctuation()).collect();
        let words: Vec<String> = tokens.iter().map(|token| token.text.clone()).collect();
        let first = tokens.get(count_openers(&words, &[LEAD_INS])).or(tokens.first())?;
        let span = first.span.start..tokens.last()?.span.end;
        let openers = [LEAD_INS, REMINDERS, LASTING, LATER, PROJECT, REQUESTS];
        let num_openers = count_openers(&words, &openers);
        Some(Self { words, span, mark, num_openers })
    }

    /// The words from the subject or the verb on.
    pub fn core(&self) -> &[String] {
        &self.words[self.num_openers..]
    }

    pub fn has(&self, phrases: Phrases) -> bool {
        phrases.occur_in(&self.words)
    }

    pub fn says_lasting(&self) -> bool {
        self.has(LASTING) && !self.has(Phrases("going|moving forward with|to"))
    }

    /// "From now on" or "every time", with nothing else.
    pub fn is_only_openers(&self) -> bool {
        self.core().is_empty()
    }

    /// "Fix the invoice", but not "Test names are short" or "Add a test from now on".
    pub fn is_task(&self) -> bool {
        let is_general = [LASTING, LATER, RECURRING].iter().any(|wide| self.has(*wide));
        self.opens_with_task_verb() && !is_general
    }

    pub fn opens_with_task_verb(&self) -> bool {
        let core = self.core();
        let has_one_object = DEFINITE.start(core.get(1..).unwrap_or_default());
        let is_verb = TASK_VERBS.start(core) || (has_one_object && PRACTICE_VERBS.start(core));
        is_verb && !self.has_generic_subject() && !self.has(NORMS)
    }

    /// The subject of "Migrations are…" or "Server state belongs…", which is no one thing.
    fn generic_subject(&self) -> Option<&[String]> {
        let core = self.core();
        let is_verb_at =
            |index: &usize| AUXILIARIES.start(&core[*index..]) || PLACEMENTS.start(&core[*index..]);
        let subject = &core[..(1..core.len().min(MAX_SUBJECT_WORDS + 1)).find(is_verb_at)?];
        let is_specific = FUNCTION_WORDS.start(subject)
            || Phrases("the, a, an, this, that, it, i, you, we, to").occur_in(subject)
            || Phrases("do, never, always, why, what, how, which, where, who").start(subject);
        if is_specific { None } else { Some(subject) }
    }

    pub fn has_generic_subject(&self) -> bool {
        self.generic_subject().is_some()
    }

    /// "Every new endpoint".
    pub fn covers_all_work(&self) -> bool {
        self.after_each(UNIVERSAL).any(|rest| {
            let noun_phrase = &rest[..rest.len().min(MAX_NOUN_PHRASE_WORDS)];
            WORK_PRODUCTS.occur_in(noun_phrase) && !DEFINITE.start(rest)
        })
    }

    /// "Any chart you make".
    pub fn covers_all_the_agent_does(&self) -> bool {
        let universals = Phrases("all, every, each, any, anything, everything, whatever");
        self.after_each(universals).any(|rest| {
            Phrases("you, we, yours").occur_in(&rest[..rest.len().min(MAX_NOUN_PHRASE_WORDS)])
        })
    }

    /// "Whenever you add a route", but not "whenever you are ready".
    pub fn names_recurring_work(&self) -> bool {
        self.after_each(RECURRING).any(|rest| {
            let is_work = Phrases("you, we, i ask|say|tell|paste|give, possible").start(rest);
            (is_work || WORK_PRODUCTS.start(rest)) && !CONVENIENCE.start(rest)
        })
    }

    /// "I tried" or "it was".
    pub fn is_past_tense(&self) -> bool {
        self.has(Phrases("was, were, did, yesterday, ago, used to"))
            || self.after_each(Phrases("i|we|it|they have? just|never|always?")).any(is_past)
    }

    /// "Never loads" or "is always empty", which say what happens.
    pub fn describes_behaviour(&self) -> bool {
        let is_inflected =
            |verb: &[String]| verb.first().is_some_and(|word| has_s_ending(word)) || is_past(verb);
        self.has(Phrases("is|i|it|they always|never, keeps"))
            || self.after_each(Phrases("always, never")).any(is_inflected)
    }

    /// "Never edit" or "always run".
    pub fn commands_a_habit(&self) -> bool {
        let habit = Phrases("always, never, you|we should|must? always|never, do not ever");
        let not_verbs = Phrases("mind, get, see, seen, the, a");
        let opens_habit = |rest: &[String]| !rest.is_empty() && !not_verbs.start(rest);
        habit.strip(self.core()).is_some_and(opens_habit) && !self.describes_behaviour()
    }

    /// "Stop adding comments", but not "Stop the server".
    pub fn stops_a_habit(&self) -> bool {
        let activity = Phrases("stop, quit, you keep").strip(self.core());
        activity.and_then(<[String]>::first).is_some_and(|word| word.ends_with("ing"))
    }

    /// "Avoid inline styles", but not "Use the helper".
    pub fn gives_general_advice(&self) -> bool {
        let advice = Phrases("use, prefer, favor, favour, avoid, stick, follow, keep, do not _");
        let object = advice.strip(self.core());
        object.is_some_and(|object| !object.is_empty() && !DEFINITE.occur_in(object))
    }

    pub fn points_at_something(&self) -> bool {
        self.has(Phrases("this, these, that, it")) && !self.has(PROJECT) && !self.commands_a_habit()
    }

    pub fn has_number(&self) -> bool {
        self.words.iter().any(|word| word.starts_with(|first: char| first.is_ascii_digit()))
    }

    /// What follows each occurrence of one of the phrases.
    fn after_each(&self, phrases: Phrases) -> impl Iterator<Item = &[String]> {
        (0..self.words.len()).filter_map(move |index| phrases.strip(&self.words[index..]))
    }
}

fn has_s_ending(word: &str) -> bool {
    word.ends_with('s') && !word.ends_with("ss")
}

fn is_past(words: &[String]) -> bool {
    let is_regular = |word: &String| word.ends_with("ed") && !word.ends_with("eed");
    words.first().is_some_and(is_regular) || IRREGULAR_PASTS.start(words)
}

fn count_openers(words: &[String], openers: &[Phrases]) -> usize {
    let mut rest = words;
    while !FALSE_OPENERS.start(rest)
        && let Some(shorter) = openers.iter().find_map(|opener| opener.strip(rest))
    {
        rest = shorter;
    }
    words.len() - rest.len()
}
