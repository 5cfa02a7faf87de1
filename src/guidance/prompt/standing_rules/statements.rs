//! Rules in the form of a statement: a custom of the team, a wish, or a norm for the code.

use super::lexicon::{
    BANS, CONTRASTS, DEFINITE, INVOLUNTARY_VERBS, PLACEMENTS, PRACTICE_VERBS, PRODUCT_PARTS,
    PROJECT, RUNTIME_VERBS, SCREEN_VERBS, SPECIFIC, UNIVERSAL, UPKEEP_PARTICIPLES, WORK_PRODUCTS,
};
use super::phrases::Phrases;
use super::predicate::{Predicate, is_base_form};
use super::reach::Reach;
use super::strength::{Strength, implied_if};
use super::tokens::CODE;

const PROJECT_SUBJECT: Phrases = Phrases("this|our repo|repository|project|codebase|team");
const PASSIVE: Phrases = Phrases("be|is|are always|never|not? be?");
/// What says how a project is arranged, after "is" or "are".
const ARRANGEMENTS: Phrases =
    Phrases("stored, kept, done, handled, managed, defined, append-only, read-only");
/// What a task is to bring about, as in "All tests should pass".
const OUTCOMES: Phrases = Phrases("pass, fail, work, compile, be green|passing|fine|done");

/// "We always use pnpm here."
pub fn judge_custom(predicate: &Predicate, reach: Reach) -> Strength {
    let action = predicate.action;
    if reach.is_lasting {
        return Strength::Stated;
    }
    let is_here = reach.is_project_wide || Phrases("here").occur_in(action);
    let is_practice =
        PRACTICE_VERBS.start(action) && (is_here || !Phrases("call, pass, log").start(action));
    let is_voluntary = is_base_form(action) && !INVOLUNTARY_VERBS.start(action);
    if predicate.points_at_something() || !is_voluntary || SCREEN_VERBS.start(action) {
        return Strength::None;
    }
    let is_emphatic = predicate.is_habitual || predicate.is_negative || CONTRASTS.occur_in(action);
    let is_general = !DEFINITE.start(predicate.object());
    if (reach.is_project_wide && (is_practice || is_emphatic))
        || (is_practice && is_here && is_emphatic)
        || (is_practice && predicate.is_habitual && is_general)
    {
        return Strength::Stated;
    }
    implied_if(is_practice || reach.is_project_wide || (predicate.is_habitual && is_general))
}

/// "I prefer small commits."
pub fn judge_wish(predicate: &Predicate, reach: Reach) -> Strength {
    let is_conditional = Phrases("would").start(predicate.action);
    let action = &predicate.action[usize::from(is_conditional)..];
    let Some(object) = Phrases("prefer|want|like|expect|hate|dislike to? see?").strip(action)
    else {
        return Strength::None;
    };
    if PRODUCT_PARTS.occur_in(object)
        || Phrases("option, approach, know, understand").occur_in(object)
    {
        return Strength::None;
    }
    if reach.is_lasting || predicate.is_habitual || reach.occasion == Strength::Stated {
        return Strength::Stated;
    }
    if DEFINITE.start(object) || Phrases("a, an, how, what").start(object) {
        return Strength::None;
    }
    let is_taste = Phrases("prefer, hate, dislike").start(action) || predicate.is_negative;
    if (is_taste || WORK_PRODUCTS.occur_in(object)) && (reach.is_project_wide || reach.is_later) {
        return Strength::Stated;
    }
    let is_universal = UNIVERSAL.start(object) && WORK_PRODUCTS.occur_in(object);
    implied_if(is_taste || is_universal || (!is_conditional && Phrases("like").start(action)))
}

/// "Every new endpoint needs a test", but not "The button should always be visible".
pub fn judge_norm(subject: &[String], predicate: &Predicate, reach: Reach) -> Strength {
    let action = predicate.action;
    let is_of_project = PROJECT_SUBJECT.start(subject);
    if PRODUCT_PARTS.occur_in(subject) || (SPECIFIC.start(subject) && !is_of_project) {
        return Strength::None;
    }
    let only_developers_can_break =
        is_passive_of(UPKEEP_PARTICIPLES, action) || Phrases("import, depend").start(action);
    if BANS.start(action) || (is_binding(predicate) && only_developers_can_break) {
        return Strength::Stated;
    }
    if is_of_project {
        let stem = action.first().map(|verb| verb.trim_end_matches('s').to_owned());
        return implied_if(PLACEMENTS.start(action) || PRACTICE_VERBS.start(stem.as_slice()));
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
    let is_norm = predicate.is_obligation
        || PLACEMENTS.start(action)
        || is_passive_of(UPKEEP_PARTICIPLES, action)
        || (reach.is_project_wide && is_passive_of(ARRANGEMENTS, action));
    if is_goal_of_task || !is_norm {
        return Strength::None;
    }
    if reach.is_project_wide {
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

/// "Must never", "should always" or "must not".
fn is_binding(predicate: &Predicate) -> bool {
    predicate.is_obligation && (predicate.is_habitual || predicate.is_negative)
}

fn is_passive_of(participles: Phrases, action: &[String]) -> bool {
    PASSIVE.strip(action).is_some_and(|rest| participles.start(rest))
}
