//! Deciding whether a clause states a standing rule, by its form.

use super::instructions::{judge_instruction, judge_stop};
use super::labels::is_label;
use super::lexicon::{
    CIRCUMSTANCES, DISLIKES, FUNCTION_WORDS, HEDGES, RECURRING, SPECIFIC, UNIVERSAL,
};
use super::norms::judge_norm;
use super::phrases::Phrases;
use super::predicate::{Predicate, Subject, is_known_verb};
use super::reach::Reach;
use super::sentence::Clause;
use super::statements::{judge_custom, judge_wish};
use super::strength::{Strength, stated_if};

/// The verb after this is often in the past tense: "I'd rather you asked".
const WOULD_RATHER: Phrases = Phrases("i would? rather|prefer it? if|that? you");
const INSTRUCTION_OPENERS: Phrases =
    Phrases("always, never, please, also, do not, remember, you|we should|must");
/// A word before one of these is a noun, or ends its clause: "the build is red".
const AFTER_NOUNS: Phrases =
    Phrases("is, are, it? fails|crashes|breaks|hangs|gets, i, you, we, they");

pub fn judge(clause: &Clause, reach: Reach) -> Strength {
    let core = clause.core();
    if core.is_empty() || reach.is_one_off || clause.is_reason() || HEDGES.occur_in(core) {
        return Strength::None;
    }
    if clause.is_exasperated() {
        return stated_if(Phrases("not to, to always|never|use|stop").occur_in(core));
    }
    if is_label(clause) {
        return stated_if(Phrases("is").occur_in(core));
    }
    if DISLIKES.start(core) {
        return Strength::Stated;
    }
    if WOULD_RATHER.start(core) && !SPECIFIC.occur_in(core) {
        return stated_if(reach.is_lasting || reach.is_later).max(Strength::Implied);
    }
    let Some(main_clause) = after_circumstance(core) else { return Strength::None };
    let predicate = Predicate::of(main_clause);
    if let Some(activity) = Phrases("stop, quit").strip(predicate.action)
        && matches!(predicate.subject, Subject::Implicit | Subject::You)
    {
        return judge_stop(activity, reach);
    }
    if predicate.is_instruction() {
        return judge_instruction(&predicate, reach);
    }
    match predicate.subject {
        Subject::We => judge_custom(&predicate, reach),
        Subject::I => judge_wish(&predicate, reach),
        Subject::You => stated_if(reach.is_lasting),
        Subject::Other(subject) => judge_norm(subject, &predicate, reach),
        Subject::Implicit => {
            stated_if(reach.is_lasting && (predicate.is_habitual || predicate.is_negative))
        }
    }
}

/// The main clause, which may follow "whenever you add a route" without a comma.
fn after_circumstance(core: &[String]) -> Option<&[String]> {
    let Some(rest) = RECURRING.strip(core).or_else(|| CIRCUMSTANCES.strip(core)) else {
        return Some(core);
    };
    let after_verb = if Phrases("you, we, i").start(rest) { 2 } else { 1 };
    for index in after_verb..rest.len() {
        let previous = &rest[index - 1..index];
        let words = &rest[index..];
        let is_noun_or_infinitive = FUNCTION_WORDS.start(previous) || UNIVERSAL.start(previous);
        let has_object = words.len() > 1 && !AFTER_NOUNS.start(&words[1..]);
        let opens_instruction =
            INSTRUCTION_OPENERS.start(words) || (is_known_verb(words) && has_object);
        if opens_instruction && !is_noun_or_infinitive {
            return Some(words);
        }
    }
    None
}
