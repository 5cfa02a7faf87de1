//! Clauses that announce a rule: "House style for SQL:", or "Our policy is…".

use super::lexicon::{ALL_PROJECTS, DEFINITE, LABELS, LATER, PROJECT, TROUBLE, WORK_PRODUCTS};
use super::phrases::Phrases;
use super::sentence::Clause;

/// With one of these, a label is about the way of working, and not a rule of the product.
const CUSTOMS: Phrases =
    Phrases("house, ground, team, standing, general, style, convention, conventions, thumb, here");
const TOPIC_OPENERS: Phrases = Phrases("for, on, in, about, around, when, while, before, from");
const WORK_TOPICS: Phrases = Phrases("you, working, this|our app|frontend|backend|service|api");

/// Whether the clause announces a rule, as "House rule:" and "Our policy is" do.
pub fn is_label(clause: &Clause) -> bool {
    let core = clause.core();
    if Phrases("our style|practice|standard|rule|policy is").start(core) {
        return !TROUBLE.occur_in(core);
    }
    let Some(after_label) = LABELS.strip(core) else { return false };
    let after_scope = PROJECT.strip(after_label).or(LATER.strip(after_label));
    let rest = after_scope.unwrap_or(after_label);
    let is_about_work = after_scope.is_some() || CUSTOMS.occur_in(core);
    if clause.ends_with_colon && TOPIC_OPENERS.start(rest) {
        return is_about_work || is_work_topic(rest);
    }
    rest.is_empty()
        || Phrases("is to|that|we|no|never|always, for you, to remember").start(rest)
        || (is_about_work && Phrases("is").start(rest))
}

/// Whatever follows "Team rule:" is a rule for the work. After "New rule:" it may be a feature.
pub fn introduces_custom(clause: &Clause) -> bool {
    clause.ends_with_colon && is_label(clause) && CUSTOMS.occur_in(&clause.words)
}

/// "One thing for all our scripts:" is a label in other words.
pub fn is_note_for_project(clause: &Clause) -> bool {
    let is_note = Phrases("thing, note, request, reminder").occur_in(&clause.words);
    let has_scope = PROJECT.occur_in(&clause.words) || ALL_PROJECTS.occur_in(&clause.words);
    clause.ends_with_colon && is_note && has_scope
}

/// "Rules for tests" are about work. "Rules for the discount" may not be.
fn is_work_topic(topic: &[String]) -> bool {
    let is_kind_of_work = WORK_PRODUCTS.occur_in(topic) && !DEFINITE.occur_in(topic);
    is_kind_of_work || WORK_TOPICS.occur_in(topic) || PROJECT.occur_in(topic)
}
