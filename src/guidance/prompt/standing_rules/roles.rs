//! What a clause does in a prompt, other than state a rule.

use super::lexicon::{DEFINITE, LATER, PRODUCT_PARTS, REPORTS, TASK_VERBS};
use super::phrases::Phrases;
use super::predicate::{Predicate, Subject, is_known_verb};
use super::sentence::Clause;
use super::tokens::QUOTATION;

const SPEECH_VERBS: Phrases =
    Phrases("says, said, saying, reads, states, wrote, claims, told me|us, according to");
const WANTS: Phrases = Phrases("i would? need|want|like a|an|to|the");
const ADVERBIAL_OPENERS: Phrases =
    Phrases("for, at, until, unless, whenever, every, before, after, when, not");
const EVENT_OPENERS: Phrases = Phrases("when, whenever, if, every|each time, on");
const PROTESTS: Phrases = Phrases("stop|quit doing? that|it|this?, do not do? that|it|this?");

/// "Fix the invoice."
pub fn is_task(clause: &Clause) -> bool {
    let predicate = Predicate::of(clause.core());
    let is_request = predicate.is_instruction() && !predicate.is_negative;
    let is_about_one_thing = is_known_verb(predicate.action) && DEFINITE.start(predicate.object());
    let asks_for_work = TASK_VERBS.start(predicate.action) || is_about_one_thing;
    (is_request && asks_for_work) || WANTS.start(clause.core())
}

/// Whether the clause only says when, where or what not, as "for now" does.
pub fn is_adverbial(clause: &Clause) -> bool {
    let core = clause.core();
    core.is_empty()
        || core == ["always"]
        || ADVERBIAL_OPENERS.start(core)
        || LATER.start(clause.without_lead_ins())
}

/// "The README says…", where no quotation marks show how far the report goes.
pub fn is_report(clause: &Clause) -> bool {
    SPEECH_VERBS.occur_in(&clause.words)
        && !Phrases("i").occur_in(&clause.words)
        && !clause.words.iter().any(|word| word == QUOTATION)
}

/// "…, they said."
pub fn is_attribution(clause: &Clause) -> bool {
    let last_word = clause.words.last().map(std::slice::from_ref).unwrap_or_default();
    is_report(clause) && SPEECH_VERBS.start(last_word)
}

/// "Translate this:", or "The error is:".
pub fn introduces_material(clause: &Clause) -> bool {
    clause.ends_with_colon
        && (is_task(clause) || REPORTS.occur_in(&clause.words) || is_about_program(clause))
}

/// After such a clause, "and never…" goes on about the program: "It should retry and never hang".
pub fn is_about_program(clause: &Clause) -> bool {
    let core = clause.core();
    let predicate = Predicate::of(core);
    let developers = Phrases("you, we");
    if let Subject::Other(subject) = predicate.subject
        && !developers.occur_in(subject)
        && (predicate.is_obligation || Phrases("will, can").start(predicate.action))
    {
        return true;
    }
    if let Some(event) = EVENT_OPENERS.strip(core) {
        let is_at_work =
            developers.occur_in(event) || Phrases("test, tests, file, function").occur_in(event);
        let is_of_a_thing = PRODUCT_PARTS.occur_in(event) || Phrases("the, a, an, it").start(event);
        return is_of_a_thing && !is_at_work;
    }
    let is_result = !core.is_empty() && Phrases("so that|it|they|the").start(&clause.words);
    is_result || Phrases("make the|it, i want the|it").start(core)
}

/// "You keep adding comments."
pub fn is_complaint(clause: &Clause) -> bool {
    Phrases("you keep|always|constantly").start(clause.core())
}

/// "Stop that", or "Please don't".
pub fn is_protest(clause: &Clause) -> bool {
    PROTESTS.strip(clause.core()).is_some_and(|rest| rest.is_empty() || rest == ["please"])
}

/// Whether the clause makes sense only with the sentence before it, as "Never edit it" does.
pub fn refers_back(clause: &Clause) -> bool {
    let object = Predicate::of(clause.core()).object();
    is_protest(clause) || Phrases("it, them, that, those, so").start(object)
}
