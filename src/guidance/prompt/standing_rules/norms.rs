//! Rules that are stated of the code: "Every new endpoint needs a test".

use super::lexicon::{
    BANS, DEFINITE, EXCLUSIONS, PLACEMENTS, PRACTICE_VERBS, PRODUCT_PARTS, PROJECT, RUNTIME_VERBS,
    SPECIFIC, TROUBLE, UNIVERSAL, UPKEEP_PARTICIPLES, WORK_PRODUCTS,
};
use super::phrases::Phrases;
use super::predicate::Predicate;
use super::reach::Reach;
use super::strength::{Strength, implied_if, stated_if};
use super::tokens::CODE;

const PROJECT_SUBJECT: Phrases = Phrases("this|our repo|repository|project|codebase|team");
const PASSIVE: Phrases = Phrases("be|is|are always|never|not? be?");
/// What says how a project is arranged, after "is" or "are".
const ARRANGEMENTS: Phrases =
    Phrases("stored, kept, done, handled, managed, defined, built, made, run");
/// What things of a kind are by design, after "is" or "are".
const PROPERTIES: Phrases = Phrases(
    "append-only, read-only, immutable, sacred, lowercase, kebab-case, camelcase, pascalcase, \
     table-driven, stateless, pure, required, thin",
);
/// What a task is to bring about, as in "All tests should pass".
const OUTCOMES: Phrases = Phrases("pass, fail, work, compile, be green|passing|fine|done");

/// "Every new endpoint needs a test", but not "The button should always be visible".
pub fn judge_norm(subject: &[String], predicate: &Predicate, mut reach: Reach) -> Strength {
    let action = predicate.action;
    let is_of_project = PROJECT_SUBJECT.start(subject);
    let before_scope = &subject[..PROJECT.position(subject).unwrap_or(subject.len())];
    if PRODUCT_PARTS.occur_in(before_scope) || (SPECIFIC.start(subject) && !is_of_project) {
        return Strength::None;
    }
    // Said of a whole kind of things, "here" is the project and not a place in the code. With a
    // participle it is more often a remark on some code: "Errors are swallowed here".
    let is_kind = !DEFINITE.start(subject) && !Phrases("a, an").start(subject);
    let is_remark = PASSIVE.start(action)
        && !is_passive_of(PROPERTIES, action)
        && !is_passive_of(UPKEEP_PARTICIPLES, action);
    reach.is_project_wide |=
        reach.is_here && is_kind && !is_remark && WORK_PRODUCTS.occur_in(subject);
    if let Some(place) = EXCLUSIONS.strip(action) {
        let is_in_our_work = Phrases("in our").start(place)
            || (Phrases("in").start(place) && WORK_PRODUCTS.occur_in(place));
        let is_wide = reach.is_lasting || reach.is_project_wide || reach.is_here || is_in_our_work;
        return stated_if(is_kind && is_wide);
    }
    let only_developers_can_break =
        is_passive_of(UPKEEP_PARTICIPLES, action) || Phrases("import, depend").start(action);
    if BANS.start(action) || (is_binding(predicate) && only_developers_can_break) {
        return Strength::Stated;
    }
    if is_of_project {
        let stem = action.first().map(|verb| verb.trim_end_matches('s').to_owned());
        let is_practice = PLACEMENTS.start(action) || PRACTICE_VERBS.start(stem.as_slice());
        let is_of_team = Phrases("team").occur_in(subject);
        return stated_if(is_practice && is_of_team).max(implied_if(is_practice));
    }
    if RUNTIME_VERBS.start(action) && !PRACTICE_VERBS.start(action) && !UNIVERSAL.start(subject) {
        Strength::None
    } else if reach.is_lasting {
        judge_lasting_norm(subject, action)
    } else if action.is_empty() {
        judge_fragment(subject, reach)
    } else {
        judge_plain_norm(subject, predicate, reach)
    }
}

/// After "from now on", "the export should…" is about a feature and "exports must…" about work.
fn judge_lasting_norm(subject: &[String], action: &[String]) -> Strength {
    let is_plural = subject.last().is_some_and(|noun| noun.ends_with('s'));
    if DEFINITE.start(subject) && !is_plural && !PASSIVE.start(action) {
        Strength::None
    } else if WORK_PRODUCTS.occur_in(subject) || subject == [CODE] || action.is_empty() {
        Strength::Stated
    } else {
        implied_if(!DEFINITE.start(subject))
    }
}

/// Words without a verb, such as "No default exports in this project".
fn judge_fragment(words: &[String], reach: Reach) -> Strength {
    let after_project = PROJECT.position(words).and_then(|index| PROJECT.strip(&words[index..]));
    let has_unknown_verb = after_project.is_some_and(|rest| !rest.is_empty())
        || words.last().is_some_and(|word| word.ends_with("ed"));
    if !Phrases("no").start(words) || words.len() == 1 || has_unknown_verb {
        Strength::None
    } else if reach.is_later || reach.is_project_wide {
        Strength::Stated
    } else {
        implied_if(Phrases("no more").start(words) && !Phrases("errors").occur_in(words))
    }
}

fn judge_plain_norm(subject: &[String], predicate: &Predicate, reach: Reach) -> Strength {
    let action = predicate.action;
    let is_goal_of_task = OUTCOMES.start(action)
        && !Phrases("before").occur_in(action)
        && !Phrases("every, each").start(subject);
    // "Times are milliseconds, not seconds" chooses, and "Jobs are hanging, not failing" reports.
    let is_ongoing = predicate.object().first().is_some_and(|word| word.ends_with("ing"));
    let is_choice = reach.has_contrast
        && Phrases("are").start(action)
        && !is_ongoing
        && !TROUBLE.occur_in(action);
    let is_norm = predicate.is_obligation
        || PLACEMENTS.start(action)
        || is_passive_of(UPKEEP_PARTICIPLES, action)
        || (reach.is_project_wide && (is_choice || is_arrangement(subject, action)));
    if is_goal_of_task || !is_norm {
        return Strength::None;
    }
    let is_for_any_change =
        Phrases("anything|everything that? touches|touching|changes").start(subject);
    if reach.is_project_wide
        || is_for_any_change
        || (reach.occasion == Strength::Stated && predicate.is_obligation)
    {
        return Strength::Stated;
    }
    if !WORK_PRODUCTS.occur_in(subject) || DEFINITE.start(subject) {
        return Strength::None;
    }
    let is_universal = UNIVERSAL.start(subject);
    let is_for_new_work = is_universal && Phrases("new, future").occur_in(subject);
    let may_be_feature = RUNTIME_VERBS.start(action) && !is_universal;
    if !may_be_feature && (is_for_new_work || is_binding(predicate) || reach.is_later) {
        return Strength::Stated;
    }
    let says_where = Phrases("go, goes, belong, belongs").start(action);
    implied_if(predicate.is_obligation || predicate.is_habitual || is_universal || says_where)
}

/// "Errors are wrapped with context" says how things are done, unlike "Logs are printed twice".
fn is_arrangement(subject: &[String], action: &[String]) -> bool {
    let says_how = |words: &[String]| {
        let Some((verb, manner)) = words.split_first() else { return false };
        verb.ends_with("ed")
            && Phrases("with, by, in, as, through, via, using").start(manner)
            && !TROUBLE.occur_in(words)
    };
    is_passive_of(ARRANGEMENTS, action)
        || is_passive_of(PROPERTIES, action)
        || (!DEFINITE.start(subject) && PASSIVE.strip(action).is_some_and(says_how))
}

/// "Must never", "should always" or "must not".
fn is_binding(predicate: &Predicate) -> bool {
    predicate.is_obligation && (predicate.is_habitual || predicate.is_negative)
}

fn is_passive_of(participles: Phrases, action: &[String]) -> bool {
    PASSIVE.strip(action).is_some_and(|rest| participles.start(rest))
}
