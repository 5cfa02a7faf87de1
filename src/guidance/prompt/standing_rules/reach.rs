//! How long, where and on which occasions a clause holds.

use super::labels::{is_label, is_note_for_project};
use super::lexicon::{
    ALL_PROJECTS, CIRCUMSTANCES, CONVENIENCE, DEFINITE, LATER, ONE_OFF, PRACTICE_VERBS, PROJECT,
    RECURRING, REMINDERS, SCREEN_VERBS, SPECIFIC, UNIVERSAL,
};
use super::phrases::Phrases;
use super::predicate::is_gerund_of;
use super::sentence::Clause;
use super::strength::{Strength, stated_if};

/// Enough for "every new database migration you write".
const MAX_WORDS_TO_RELATIVE_VERB: usize = 6;
const FINISHING_ANYTHING: Phrases = Phrases("you are? finish|complete|done with? a|any|each|every");

/// What the rest of a sentence, or the heading of a list, says about a clause's reach.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    /// "From now on", or "House rule:".
    pub is_lasting: bool,
    /// "In the future".
    pub is_later: bool,
    /// "In this repository", or "Remember:".
    pub is_project_wide: bool,
    /// "…here", which may be the project or a place in the code.
    pub is_here: bool,
    /// "…, not npm".
    pub has_contrast: bool,
    /// "For now".
    pub is_one_off: bool,
    /// How much "whenever you…" or "before committing" makes a rule of an instruction.
    pub occasion: Strength,
}

impl Reach {
    /// Adds what a clause says. A lasting word ends the reach of an earlier "for now".
    pub fn with(mut self, clause: &Clause) -> Self {
        let opening = clause.without_lead_ins();
        self.is_later |= LATER.start(opening);
        self.has_contrast |= Phrases("not, never, no").start(opening);
        if clause.is_reason() {
            return self;
        }
        let is_lasting = clause.says_lasting() || is_label(clause);
        let says_one_off = ONE_OFF.occur_in(opening) && !FINISHING_ANYTHING.occur_in(opening);
        self.is_one_off = !is_lasting && (self.is_one_off || says_one_off);
        self.is_lasting |= is_lasting || is_note_for_project(clause);
        self.is_later |= LATER.occur_in(opening);
        self.is_here |= Phrases("here").occur_in(opening) && !Phrases("here is|are").start(opening);
        self.is_project_wide |= PROJECT.occur_in(opening)
            || ALL_PROJECTS.occur_in(opening)
            || (REMINDERS.start(opening) && clause.core().len() < opening.len());
        for start in 0..opening.len() {
            self.occasion = self.occasion.max(occasion(&opening[start..]));
        }
        self
    }
}

/// How surely `words` open a clause about something that the agent will do again.
fn occasion(words: &[String]) -> Strength {
    if let Some(rest) = RECURRING.strip(words) {
        let is_work = |action: &[String]| !SCREEN_VERBS.start(action) && !action.is_empty();
        let is_agents = Phrases("you|we").strip(rest).is_some_and(is_work)
            || Phrases(
                "i ask|say|tell|request|mention|paste|give|report|share, possible, in doubt",
            )
            .start(rest)
            || Phrases("commit|push|pr|change|edit|merge|release|task|new").start(rest)
            || is_gerund_of(PRACTICE_VERBS, rest)
            || Phrases("if you|we ever").start(words);
        return stated_if(is_agents && !CONVENIENCE.start(rest));
    }
    if UNIVERSAL.start(words) || Phrases("anything, everything, whatever").start(words) {
        let relative_clause = Phrases("you|we write|add|create|generate|touch|open|ship|commit");
        return stated_if(
            relative_clause.occur_in(&words[..words.len().min(MAX_WORDS_TO_RELATIVE_VERB)]),
        );
    }
    let Some(rest) = CIRCUMSTANCES.strip(words) else { return Strength::None };
    if Phrases("in doubt, i say, unsure, you are? unsure").start(rest)
        || FINISHING_ANYTHING.start(rest)
    {
        return Strength::Stated;
    }
    let action = Phrases("you|we are?").strip(rest);
    let is_practice = action.is_some_and(|action| PRACTICE_VERBS.start(action))
        || is_gerund_of(PRACTICE_VERBS, action.unwrap_or(rest));
    let object = action.unwrap_or(rest).get(1..).unwrap_or_default();
    if !is_practice || SPECIFIC.start(object) {
        Strength::None
    } else if UNIVERSAL.start(object)
        || (words[0] == "when" && !object.is_empty() && !DEFINITE.start(object))
    {
        Strength::Stated
    } else {
        Strength::Implied
    }
}
