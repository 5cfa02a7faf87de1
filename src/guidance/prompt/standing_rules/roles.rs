//! What a clause does in a prompt, other than state a rule.

use super::labels::is_label;
use super::lexicon::{
    ALL_PROJECTS, DEFINITE, EXTENSIONS, LASTING, LATER, PRODUCT_PARTS, PROJECT, RATIFICATIONS,
    REPORTS, TASK_VERBS, UNIVERSAL, WORK_PRODUCTS,
};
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
const PROTESTS: Phrases = Phrases(
    "stop|quit doing? that|it|this?, do not do? that|it|this?, we do not do that|this here?, that \
     is not how we do it|things here?, cut it|that out, knock it off",
);

/// "Fix the invoice."
pub fn is_task(clause: &Clause) -> bool {
    let predicate = Predicate::of(clause.core());
    let is_request = predicate.is_instruction() && !predicate.is_negative;
    let is_about_one_thing = is_known_verb(predicate.action) && DEFINITE.start(predicate.object());
    let asks_for_work = TASK_VERBS.start(predicate.action) || is_about_one_thing;
    (is_request && asks_for_work) || WANTS.start(clause.core())
}

/// "The build fails", or "We use Redis".
pub fn is_statement(clause: &Clause) -> bool {
    Phrases("the, it, this, my, our, we").start(clause.core())
}

/// Whether the clause only says when, where or what not, as "for now" does.
pub fn is_adverbial(clause: &Clause) -> bool {
    let core = clause.core();
    core.is_empty()
        || is_rest_of_list(clause)
        || core == ["always"]
        || core == ["here"]
        || ADVERBIAL_OPENERS.start(core)
        || LATER.start(clause.without_lead_ins())
}

/// "…and a date here", which has no verb of its own.
fn is_rest_of_list(clause: &Clause) -> bool {
    let predicate = Predicate::of(clause.core());
    let has_no_verb = matches!(predicate.subject, Subject::Other(_)) && predicate.action.is_empty();
    has_no_verb && Phrases("and").start(&clause.words) && !Phrases("the").start(clause.core())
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
        && !clause.is_exasperated()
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
    let core = clause.core();
    let is_repeated = Phrases("you").start(core) && Phrases("again").occur_in(&clause.words);
    is_repeated || Phrases("you keep|always|constantly, you are still").start(core)
}

/// "Stop that", or "Please don't".
pub fn is_protest(clause: &Clause) -> bool {
    PROTESTS.strip(clause.core()).is_some_and(|rest| rest.is_empty() || rest == ["please"])
}

/// Whether the clause makes a rule of what came before it: "That goes for anything you write".
pub fn is_generalization(clause: &Clause) -> bool {
    let opening = clause.without_lead_ins();
    if let Some(rest) = RATIFICATIONS.strip(opening) {
        return rest.is_empty() || Phrases("here, for, in, on, from, going, now").start(rest);
    }
    let Some(extent) = EXTENSIONS.strip(opening) else { return false };
    let is_all_work = UNIVERSAL.occur_in(extent) && WORK_PRODUCTS.occur_in(extent);
    let is_wide = [LASTING, LATER, PROJECT, ALL_PROJECTS].iter().any(|wide| wide.occur_in(opening))
        || Phrases("future, whenever you, you write|add|touch|create|make|do").occur_in(opening)
        || Phrases("the whole|entire repo|project|codebase").occur_in(extent);
    (is_all_work || is_wide) && !PRODUCT_PARTS.occur_in(extent)
}

/// "House rule." and "How many times must I say it?" say that the next sentence is a rule.
pub fn is_announcement(clause: &Clause) -> bool {
    is_label(clause)
        || clause.is_exasperated()
        || (clause.says_lasting() && clause.core().is_empty())
}

/// Whether the clause makes sense only with the sentence before it, as "Never edit it" does.
pub fn refers_back(clause: &Clause) -> bool {
    let object = Predicate::of(clause.core()).object();
    is_protest(clause)
        || is_generalization(clause)
        || Phrases("it, them, that, those, so").start(object)
}
