//! The cues that speak for a standing rule and against one, and what each weighs.
//!
//! The weights are those of a logistic regression on model-labelled prompts, scaled and rounded.
//! A cue counts once, however often it occurs. To mend a miss, prefer adding a word to its class
//! in the lexicon over changing a weight.

use self::Cue::{Any, Has, Main, Opens, Whole};
use super::clause::Clause;
use super::lexicon;
use super::phrases::Phrases;
use super::tokens::QUOTATION;

/// The least score of a rule.
pub const THRESHOLD: i32 = 15;

/// Each cue with its weight.
const CUES: &[(i32, Cue)] = &[
    // It holds for long.
    (15, Any(Clause::says_lasting)),
    (8, Has(lexicon::LATER)),
    (3, Has(lexicon::PERMANENCE)),
    (10, Has(lexicon::EXASPERATION)),
    (8, Has(lexicon::MEMORY)),
    (6, Has(lexicon::EXTENSIONS)),
    (6, Any(Clause::names_recurring_work)),
    (4, Has(Phrases("when|before|after|if you, when|before writing|adding|committing|pushing"))),
    (8, Opens(Phrases("when, whenever, before, after, if"))),
    // It holds widely.
    (3, Has(lexicon::PROJECT)),
    (3, Has(lexicon::ALL_PROJECTS)),
    (5, Has(Phrases("everywhere, anywhere, across, throughout, universally, whole, entire"))),
    (5, Has(Phrases("codebase, repo, repos, project, projects, team, company, org, lab"))),
    (1, Has(Phrases("here"))),
    (3, Has(Phrases("any, anything, whatever, every, whenever, wherever, nobody"))),
    (2, Opens(lexicon::UNIVERSAL)),
    (3, Any(Clause::covers_all_work)),
    (7, Any(Clause::covers_all_the_agent_does)),
    // It is called a rule or a custom.
    (7, Has(lexicon::NORMS)),
    (10, Opens(lexicon::LABELS)),
    (14, Has(lexicon::CUSTOMS)),
    (3, Opens(Phrases("we"))),
    (4, Has(Phrases("we, us"))),
    (3, Has(Phrases("our"))),
    (13, Has(lexicon::TASTES)),
    // It commands or forbids.
    (3, Opens(Phrases("never"))),
    (8, Any(Clause::commands_a_habit)),
    (14, Any(Clause::stops_a_habit)),
    (4, Any(Clause::gives_general_advice)),
    (3, Has(Phrases("always, never"))),
    (8, Has(lexicon::BANS)),
    (2, Has(lexicon::CONTRASTS)),
    (3, Opens(Phrases("no, not, do not, we do not"))),
    // It says how work of some kind is done.
    (5, Any(Clause::has_generic_subject)),
    (5, Has(lexicon::PLACEMENTS)),
    (7, Has(lexicon::WORK_PRODUCTS)),
    (5, Has(lexicon::CONDUCT)),
    (8, Has(Phrases("you, your, yours"))),
    (4, Has(Phrases("only, over"))),
    (4, Has(Phrases("in|for|on|across all|any|every|each|my"))),
    (1, Whole(|evidence| evidence.is_free_of_tasks())),
    // It is about the task at hand.
    (-7, Has(Phrases("any more, anymore, no longer, still, currently, already, seem, seems"))),
    (-9, Has(lexicon::ONE_OFF)),
    (-7, Has(lexicon::CONVENIENCE)),
    (-1, Main(Clause::opens_with_task_verb)),
    (-4, Any(Clause::is_task)),
    (-1, Main(|clause| Phrases("the, this, that, it, my, there").start(clause.core()))),
    (-5, Main(|clause| clause.has(Phrases("the")))),
    (-4, Main(Clause::points_at_something)),
    (-8, Any(Clause::has_number)),
    // It is about what a program does.
    (-4, Has(lexicon::PRODUCT_PARTS)),
    (-2, Has(lexicon::PROGRAM_VERBS)),
    (-7, Has(Phrases("when|whenever|if|time the|a|it|i|someone|they"))),
    (-8, Any(Clause::describes_behaviour)),
    (-8, Has(lexicon::TROUBLE)),
    (-10, Has(Phrases("you click|get|see|tap|press|open|scroll|log, we have|get|see|need"))),
    // It asks, doubts or tells.
    (-4, Has(Phrases("can|could you"))),
    (-12, Whole(|evidence| evidence.is_question)),
    (-10, Has(Phrases("why, what, whether, which, explain, find, figure"))),
    (-5, Has(lexicon::HEDGES)),
    (-4, Has(lexicon::REPORTS)),
    (-6, Has(lexicon::WRITINGS)),
    (-1, Has(Phrases(QUOTATION))),
    (-4, Any(Clause::is_past_tense)),
];

enum Cue {
    /// One of the phrases occurs anywhere.
    Has(Phrases),
    /// A clause opens with one of the phrases.
    Opens(Phrases),
    /// Some clause passes the test.
    Any(fn(&Clause) -> bool),
    /// The main clause passes the test.
    Main(fn(&Clause) -> bool),
    /// The passage as a whole passes the test.
    Whole(fn(&Evidence) -> bool),
}

/// What is known of one passage.
pub struct Evidence<'c> {
    /// Its clauses, after those of its heading.
    pub clauses: Vec<&'c Clause>,
    pub is_question: bool,
    /// Whether the prompt sets a task elsewhere, of which the passage could be a detail.
    pub is_beside_task: bool,
}

impl Evidence<'_> {
    pub fn score(&self) -> i32 {
        CUES.iter().filter(|(_, cue)| self.shows(cue)).map(|(weight, _)| weight).sum()
    }

    fn is_free_of_tasks(&self) -> bool {
        let has_task = self.clauses.iter().any(|clause| clause.is_task());
        !has_task && !self.is_question && !self.is_beside_task
    }

    /// The one with "never" in "The folder is generated. Never edit it", or else the first.
    fn main_clause(&self) -> Option<&Clause> {
        let clauses = || self.clauses.iter().copied();
        let command = clauses().find(|clause| clause.commands_a_habit());
        command.or_else(|| clauses().find(|clause| !clause.is_only_openers()))
    }

    fn shows(&self, cue: &Cue) -> bool {
        let mut clauses = self.clauses.iter().copied();
        match *cue {
            Has(phrases) => clauses.any(|clause| clause.has(phrases)),
            Opens(phrases) => clauses.any(|clause| phrases.start(clause.core())),
            Any(test) => clauses.any(test),
            Main(test) => self.main_clause().is_some_and(test),
            Whole(test) => test(self),
        }
    }
}
