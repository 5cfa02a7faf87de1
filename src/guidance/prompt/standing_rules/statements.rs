//! Rules that users state of themselves: a custom of the team, or a wish.

use super::lexicon::{
    CONTRASTS, DEFINITE, INVOLUNTARY_VERBS, PRACTICE_VERBS, PRODUCT_PARTS, SCREEN_VERBS, UNIVERSAL,
    WORK_PRODUCTS,
};
use super::phrases::Phrases;
use super::predicate::{Predicate, is_base_form};
use super::reach::Reach;
use super::strength::{Strength, implied_if};

/// "We always use pnpm here."
pub fn judge_custom(predicate: &Predicate, reach: Reach) -> Strength {
    let action = predicate.action;
    if reach.is_lasting {
        return Strength::Stated;
    }
    let is_here = reach.is_project_wide || reach.is_here;
    let is_practice =
        PRACTICE_VERBS.start(action) && (is_here || !Phrases("call, pass, log").start(action));
    let is_voluntary = is_base_form(action) && !INVOLUNTARY_VERBS.start(action);
    if predicate.points_at_something() || !is_voluntary || SCREEN_VERBS.start(action) {
        return Strength::None;
    }
    let is_emphatic = predicate.is_habitual
        || predicate.is_negative
        || reach.has_contrast
        || CONTRASTS.occur_in(action);
    let is_general = !DEFINITE.start(predicate.object());
    let is_way_of_working = is_practice || Phrases("accept, permit, tolerate").start(action);
    // "We don't use it any more" is more often a reason to delete something.
    let is_given_up = reach.is_later && predicate.is_negative && !Phrases("use").start(action);
    if (reach.is_project_wide && (is_practice || is_emphatic || is_general))
        || (is_way_of_working && is_given_up && is_general)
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
    let Some(object) =
        Phrases("prefer|rather|want|like|expect|hate|dislike to? see|have?").strip(action)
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
    let is_taste = Phrases("prefer, rather, hate, dislike").start(action) || predicate.is_negative;
    if (is_taste || WORK_PRODUCTS.occur_in(object)) && (reach.is_project_wide || reach.is_later) {
        return Strength::Stated;
    }
    let is_universal = UNIVERSAL.start(object) && WORK_PRODUCTS.occur_in(object);
    implied_if(is_taste || is_universal || (!is_conditional && Phrases("like").start(action)))
}
