//! Rules in the form of an instruction: "Never edit generated files", or "Stop adding comments".

use super::lexicon::{
    CONTRASTS, DEFINITE, INVOLUNTARY_VERBS, ONGOING_WORK, PRACTICE_VERBS, PRODUCT_PARTS,
    RUNTIME_VERBS, SCREEN_VERBS, SECRETS, SPECIFIC, VAGUE_VERBS, WORK_PRODUCTS,
};
use super::phrases::Phrases;
use super::predicate::{Predicate, is_gerund_of, is_known_verb};
use super::reach::Reach;
use super::strength::{Strength, implied_if, stated_if};
use super::tokens::CODE;

const ARTICLES: Phrases = Phrases("the, a, an");
/// Verbs that choose between ways of doing something.
const CHOICE_VERBS: Phrases =
    Phrases("use, prefer, favor, favour, avoid, stick, follow, keep, treat, default to");
/// When forbidden, these most often limit one task, as in "Don't touch cart.py".
const SCOPE_VERBS: Phrases =
    Phrases("touch, change, modify, edit, delete, remove, run, commit, push, do, start");
/// With one of these, it is a way of doing something that is forbidden, and not the deed.
const MANNERS: Phrases = Phrases("by hand, manually, directly, without");
const ONE_PLACE: Phrases =
    Phrases("here, this|that function|method|endpoint|call|field|case|value");

pub fn judge_instruction(predicate: &Predicate, reach: Reach) -> Strength {
    let action = predicate.action;
    if specifies_the_program(predicate) || Phrases("mind").start(action) {
        return Strength::None;
    }
    if reach.is_lasting {
        return Strength::Stated;
    }
    if INVOLUNTARY_VERBS.start(action) && !Phrases("get my|approval, forget to").start(action) {
        return Strength::None;
    }
    if predicate.is_habitual {
        return judge_habit(predicate, reach);
    }
    if is_made_to_last(predicate, reach) {
        return Strength::Stated;
    }
    if predicate.points_at_something() {
        return Strength::None;
    }
    let is_routine = reach.occasion == Strength::Implied && PRACTICE_VERBS.start(action);
    implied_if(is_routine || is_general_advice(predicate, reach))
}

/// "Always show the total", or "Never let the user submit twice".
fn specifies_the_program(predicate: &Predicate) -> bool {
    let action = predicate.action;
    let object = predicate.object();
    if Phrases("me").start(object) {
        return false;
    }
    let is_on_screen = SCREEN_VERBS.start(action) && !WORK_PRODUCTS.occur_in(action);
    let acts_on_product = PRODUCT_PARTS.start(ARTICLES.strip(object).unwrap_or(object));
    let causes_behaviour =
        Phrases("make|keep|let the|it|this|that").start(action) && PRODUCT_PARTS.occur_in(action);
    let responds_to_user =
        Phrases("make it, when|if|whenever a|the? user|users|customer").occur_in(action);
    let sets_default = RUNTIME_VERBS.start(action) && Phrases("by default").occur_in(action);
    is_on_screen || sets_default || acts_on_product || causes_behaviour || responds_to_user
}

/// An instruction with "always" or "never" is a rule, unless it may be a detail of a feature.
fn judge_habit(predicate: &Predicate, reach: Reach) -> Strength {
    let action = predicate.action;
    let is_runtime = RUNTIME_VERBS.start(action);
    let is_local = ONE_PLACE.occur_in(predicate.object());
    if is_runtime && is_local {
        return Strength::None;
    }
    let may_be_runtime = is_runtime || VAGUE_VERBS.start(action) || !is_known_verb(action);
    let names_code = WORK_PRODUCTS.occur_in(action) || action.iter().any(|word| word == CODE);
    let is_about_work =
        SECRETS.occur_in(action) || reach.occasion > Strength::None || (names_code && !is_runtime);
    let may_be_detail = is_local || (may_be_runtime && !is_about_work);
    if may_be_detail && !reach.is_project_wide { Strength::Implied } else { Strength::Stated }
}

/// Whether the instruction is one that could be followed again and again.
fn is_policy(predicate: &Predicate) -> bool {
    CHOICE_VERBS.start(predicate.action) || predicate.is_negative || predicate.is_reminder
}

/// Whether the words around a plain instruction carry it beyond the task.
fn is_made_to_last(predicate: &Predicate, reach: Reach) -> bool {
    if reach.occasion == Strength::Stated {
        return true;
    }
    if predicate.points_at_something() && !predicate.is_negative {
        return false;
    }
    let action = predicate.action;
    let is_practice = PRACTICE_VERBS.start(action) || Phrases("me").start(predicate.object());
    // In "Explain why it is slow in general", the time belongs to the object.
    let has_clause_as_object =
        Phrases("make the|it, explain|check|tell me? why|whether|if|how").start(action);
    let is_for_later =
        reach.is_later && (is_policy(predicate) || is_practice) && !has_clause_as_object;
    let is_for_new_work = Phrases("all|any? new|future").start(predicate.object())
        && WORK_PRODUCTS.occur_in(action)
        && CONTRASTS.occur_in(action);
    let is_for_project = reach.is_project_wide && (is_policy(predicate) || predicate.is_obligation);
    let is_routine = predicate.is_reminder && reach.occasion == Strength::Implied;
    let is_never_again = predicate.is_negative && action.last().is_some_and(|word| word == "again");
    is_for_later || is_for_new_work || is_for_project || is_routine || is_never_again
}

/// "Avoid inline styles", but not "Use a set" or "Use Redis".
fn is_general_advice(predicate: &Predicate, reach: Reach) -> bool {
    let action = predicate.action;
    if !predicate.is_generic() || ARTICLES.start(predicate.object()) {
        return false;
    }
    if predicate.is_reminder {
        return true;
    }
    if Phrases("use, keep").start(action) && !predicate.is_negative {
        let has_purpose = Phrases("for, whenever, wherever, where, when").occur_in(action);
        return has_purpose || reach.has_contrast || CONTRASTS.occur_in(action);
    }
    let limits_the_task = (SCOPE_VERBS.start(action) && !MANNERS.occur_in(action))
        || Phrases("until").occur_in(action);
    is_policy(predicate) && is_known_verb(action) && !limits_the_task
}

/// Judges the words after "stop".
pub fn judge_stop(activity: &[String], reach: Reach) -> Strength {
    let is_lasting = reach.is_lasting || reach.occasion == Strength::Stated;
    let is_gerund = activity.first().is_some_and(|word| word.ends_with("ing"));
    if !is_gerund || ONGOING_WORK.start(activity) || is_gerund_of(SCREEN_VERBS, activity) {
        return stated_if(is_lasting);
    }
    let object = &activity[1..];
    if is_lasting || reach.is_project_wide {
        Strength::Stated
    } else if is_gerund_of(RUNTIME_VERBS, activity) || SPECIFIC.start(object) {
        Strength::None
    } else if DEFINITE.start(object) {
        Strength::Implied
    } else {
        Strength::Stated
    }
}
