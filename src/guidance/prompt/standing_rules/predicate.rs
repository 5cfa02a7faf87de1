//! The parts of a clause: who it speaks of, in which mood, and what is done.

use super::lexicon::{
    BANS, DEFINITE, FRAMES, FUNCTION_WORDS, IRREGULAR_PASTS, LASTING, PLACEMENTS, PRACTICE_VERBS,
    REFUSALS, REQUESTS, RUNTIME_VERBS, SCREEN_VERBS, SPECIFIC, TASK_VERBS,
};
use super::phrases::Phrases;

const MAX_SUBJECT_WORDS: usize = 8;
const AUXILIARIES: Phrases = Phrases(
    "should, must, shall, is, are, will, can, always, never, has|have|need|needs to, does|do not",
);
const FILLERS: Phrases =
    Phrases("please, also, just, really, all, still, only, strictly, absolutely, now");

#[derive(Clone, Copy, PartialEq)]
pub enum Subject<'w> {
    /// The clause is an imperative, or a request of another form.
    Implicit,
    You,
    We,
    I,
    Other(&'w [String]),
}

pub struct Predicate<'w> {
    pub subject: Subject<'w>,
    /// It has "should", "must" or the like.
    pub is_obligation: bool,
    /// It has "always" or "never".
    pub is_habitual: bool,
    pub is_negative: bool,
    /// It has "remember to" or "don't forget to".
    pub is_reminder: bool,
    /// The main verb and all that follows it.
    pub action: &'w [String],
}

impl<'w> Predicate<'w> {
    pub fn of(core: &'w [String]) -> Self {
        let refusal = REFUSALS.strip(core);
        let (subject, action) = match refusal.or_else(|| REQUESTS.strip(core)) {
            Some(action) => (Subject::Implicit, action),
            None => split_subject(core),
        };
        let opening = &core[..core.len() - action.len()];
        let mut predicate = Self {
            subject,
            is_obligation: false,
            is_habitual: Phrases("always, never, ever, allowed, permitted, forbidden")
                .occur_in(opening),
            is_negative: refusal.is_some(),
            is_reminder: false,
            action,
        };
        while let Some(rest) = predicate.read_auxiliary() {
            predicate.action = rest;
        }
        predicate
    }

    /// Notes what the next words before the verb mean, and returns what follows them.
    fn read_auxiliary(&mut self) -> Option<&'w [String]> {
        let words = self.action;
        if let Some(rest) = Phrases("remember to, do not forget to").strip(words) {
            self.is_reminder = true;
            Some(rest)
        } else if let Some(rest) = Phrases("never ever? to?, do? not ever").strip(words) {
            self.is_habitual = true;
            self.is_negative = true;
            Some(rest)
        } else if let Some(rest) = Phrases("always, ever").strip(words) {
            self.is_habitual = true;
            Some(rest)
        } else if let Some(rest) = Phrases("do|does? not to?, no longer").strip(words) {
            self.is_negative = true;
            Some(rest)
        } else if let Some(rest) = FRAMES.strip(words).or(Phrases("has|needs to").strip(words)) {
            self.is_obligation = true;
            Some(rest)
        } else {
            FILLERS.strip(words).or_else(|| LASTING.strip(words))
        }
    }

    pub fn object(&self) -> &'w [String] {
        self.action.get(1..).unwrap_or_default()
    }

    /// Whether it tells the agent to do something, as opposed to saying what is done.
    pub fn is_instruction(&self) -> bool {
        match self.subject {
            Subject::Implicit => is_base_form(self.action),
            Subject::You | Subject::We => self.is_obligation && is_base_form(self.action),
            Subject::I | Subject::Other(_) => false,
        }
    }

    /// Whether it is about things of a kind, as in "add comments", and not "add the comment".
    pub fn is_generic(&self) -> bool {
        let object = self.object();
        let has_number = object.iter().any(|word| word.len() > 1 && word.parse::<u32>().is_ok());
        !object.is_empty() && !DEFINITE.occur_in(object) && !has_number
    }

    /// Whether what is acted on is something that the prompt points at, as in "use this one".
    pub fn points_at_something(&self) -> bool {
        SPECIFIC.start(self.object())
    }
}

fn split_subject(core: &[String]) -> (Subject<'_>, &[String]) {
    let Some((first, rest)) = core.split_first() else { return (Subject::Implicit, core) };
    match first.as_str() {
        "you" => return (Subject::You, rest),
        "we" => return (Subject::We, rest),
        "i" => return (Subject::I, rest),
        _ => {}
    }
    let opens_imperative = Phrases("always, never, do, please, remember, stop, quit, only, not");
    // A word such as "commit" is a noun if an auxiliary comes soon: "commit messages must…".
    let has_early_auxiliary =
        Phrases("should, must, shall, are").occur_in(&core[..core.len().min(3)]);
    let is_compound_noun = Phrases("commit|branch|test|log messages|names|titles").start(core);
    let starts_with_verb = is_known_verb(core) && !has_early_auxiliary && !is_compound_noun;
    if opens_imperative.start(core) || FRAMES.start(core) || starts_with_verb {
        return (Subject::Implicit, core);
    }
    let is_verb_at = |index: &usize| {
        [AUXILIARIES, BANS, PLACEMENTS].iter().any(|verbs| verbs.start(&core[*index..]))
    };
    let length = (1..core.len().min(MAX_SUBJECT_WORDS + 1)).find(is_verb_at).unwrap_or(core.len());
    // A word that no list has is a verb if an object follows it: "vendor the library".
    if length == core.len() && is_base_form(core) && Phrases("the, a, an, all, me").start(rest) {
        return (Subject::Implicit, core);
    }
    (Subject::Other(&core[..length]), &core[length..])
}

pub fn is_known_verb(words: &[String]) -> bool {
    let Some(word) = words.first() else { return false };
    // "Rerun" and "double-check" are known by their last parts.
    let last_part = word.rsplit('-').next().unwrap_or(word);
    let forms = [word, last_part, last_part.strip_prefix("re").unwrap_or(word)].map(str::to_owned);
    let classes = [PRACTICE_VERBS, TASK_VERBS, RUNTIME_VERBS, SCREEN_VERBS];
    classes.iter().any(|verbs| verbs.occur_in(&forms))
}

/// Whether the first word can be the verb of an instruction: "use", but not "uses" or "used".
pub fn is_base_form(words: &[String]) -> bool {
    let Some(word) = words.first() else { return false };
    let is_inflected = (word.ends_with('s') && !word.ends_with("ss"))
        || (word.ends_with("ed") && !word.ends_with("eed") && word != "embed")
        || (word.ends_with("ing") && word.len() > "bring".len());
    let is_other_word = FUNCTION_WORDS.start(words) || IRREGULAR_PASTS.start(words);
    is_known_verb(words) || !(is_inflected || is_other_word)
}

/// Whether the first word is the "-ing" form of one of `verbs`.
pub fn is_gerund_of(verbs: Phrases, words: &[String]) -> bool {
    let Some(stem) = words.first().and_then(|word| word.strip_suffix("ing")) else { return false };
    let mut undoubled = stem.to_owned();
    undoubled.pop();
    [stem.to_owned(), format!("{stem}e"), undoubled].into_iter().any(|verb| verbs.start(&[verb]))
}
