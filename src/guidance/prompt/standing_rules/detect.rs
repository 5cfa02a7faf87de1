//! Finding the standing rules in a whole prompt.

use std::ops::Range;

use super::judgement::judge;
use super::labels::{introduces_custom, is_label};
use super::lexicon::{LASTING, TROUBLE};
use super::phrases::Phrases;
use super::prose::paragraphs;
use super::reach::Reach;
use super::roles;
use super::rule::StatedRule;
use super::sentence::{Sentence, sentences};
use super::strength::Strength;

/// A longer sentence is not one rule, and costs more to read than a hook can spend.
const MAX_SENTENCE_WORDS: usize = 120;
const MAX_AFTERTHOUGHTS: usize = 3;
/// A sentence that goes on like this tells what happens: "We use Redis and it times out".
const NARRATION: Phrases = Phrases("and|but it|they|i");
/// With one of these, a task after a rule is no part of it.
const CHANGES_OF_SUBJECT: Phrases = Phrases("now, anyway, can|could you");

/// What a line that ends with a colon says about the lines below it.
#[derive(Clone, Copy)]
enum Heading {
    Reach(Reach),
    /// They are quoted, or are the text or the specification that a task is about.
    Material,
}

/// What has been read of a prompt so far.
#[derive(Default)]
struct Reader<'p> {
    rules: Vec<(Strength, StatedRule)>,
    /// Whether the prompt asks for some work or an answer, or reports a fault.
    has_task: bool,
    has_complaint: bool,
    previous_sentence: &'p str,
    /// Whether the previous sentence only said that a rule comes next.
    is_rule_announced: bool,
}

pub fn find(prompt: &str) -> Vec<StatedRule> {
    let paragraphs = paragraphs(prompt);
    let mut reader = Reader::default();
    let mut heading = None;
    let mut is_after_heading = false;
    for paragraph in &paragraphs {
        if !paragraph.is_list_item && !is_after_heading {
            heading = None;
        }
        let sentences = sentences(&paragraph.text);
        for (index, sentence) in sentences.iter().enumerate() {
            let reach = match heading {
                Some(Heading::Material) if !sentence.has(LASTING) => continue,
                Some(Heading::Reach(reach)) => reach,
                _ => Reach::default(),
            };
            // An afterthought may be a sentence of its own: "Run the linter. Every time."
            let afterthought = sentences.get(index + 1).filter(|next| next.is_only_adverbs());
            let clauses = afterthought.iter().flat_map(|next| &next.clauses);
            reader.read(sentence, clauses.fold(reach, Reach::with));
        }
        let new_heading = sentences.last().and_then(Heading::of);
        is_after_heading = new_heading.is_some();
        heading = new_heading.or(heading);
    }
    let needed = if reader.has_task { Strength::Stated } else { Strength::Implied };
    let rules = reader.rules.into_iter().filter(|(strength, _)| *strength >= needed);
    rules.map(|(_, rule)| rule).collect()
}

impl Heading {
    fn of(sentence: &Sentence) -> Option<Self> {
        let last = sentence.clauses.last().filter(|clause| clause.ends_with_colon)?;
        let reach = sentence.clauses.iter().fold(Reach::default(), Reach::with);
        if !reach.is_lasting && roles::introduces_material(last) {
            return Some(Self::Material);
        }
        Some(Self::Reach(reach))
    }
}

impl<'p> Reader<'p> {
    fn read(&mut self, sentence: &Sentence<'p>, mut reach: Reach) {
        reach.is_lasting |= std::mem::take(&mut self.is_rule_announced);
        let num_words: usize = sentence.clauses.iter().map(|clause| clause.words.len()).sum();
        let is_attributed = sentence.clauses.last().is_some_and(roles::is_attribution);
        if num_words > MAX_SENTENCE_WORDS || sentence.is_question() || is_attributed {
            self.has_task = true;
            return;
        }
        let strengths = self.judge_clauses(sentence, reach);
        let mut tasks = Vec::new();
        for (index, clause) in sentence.clauses.iter().enumerate() {
            if strengths[index] == Strength::None && roles::is_task(clause) {
                tasks.push(index);
            }
        }
        let strongest = strengths.iter().copied().max().unwrap_or_default();
        let reports_fault =
            strongest < Strength::Stated && (sentence.has(TROUBLE) || sentence.has(NARRATION));
        self.has_task |= !tasks.is_empty() || reports_fault;

        if strongest > Strength::None
            && let Some(main) = strengths.iter().position(|&strength| strength == strongest)
        {
            let clauses = clauses_of_rule(sentence, main, &tasks);
            let needs_previous =
                clauses.start == main && roles::refers_back(&sentence.clauses[main]);
            let previous = if needs_previous { self.previous_sentence } else { "" };
            let text = format!("{previous} {}", sentence.text(clauses));
            self.rules.push((strongest, StatedRule::new(&text)));
        }
        self.is_rule_announced = strongest == Strength::None
            && sentence.clauses.last().is_some_and(roles::is_announcement);
        self.previous_sentence = sentence.whole_text();
    }

    fn judge_clauses(&mut self, sentence: &Sentence, mut reach: Reach) -> Vec<Strength> {
        let mut strengths = vec![Strength::None; sentence.clauses.len()];
        let is_labelled = sentence.clauses.iter().any(is_label);
        let mut describes_program = false;
        // "From now on the page refreshes itself, so update the help" announces, and then asks.
        let mut announces_change = false;
        for (index, clause) in sentence.clauses.iter().enumerate() {
            let earlier_reach = reach;
            reach = reach.with(clause);
            if clause.says_lasting() || Phrases("please").occur_in(&clause.words) {
                describes_program = false;
            }
            let is_excluded = describes_program || (announces_change && roles::is_task(clause));
            let is_protest = self.has_complaint && roles::is_protest(clause);
            let is_generalization = !reach.is_one_off && roles::is_generalization(clause);
            let follows_label = sentence.clauses[..index].last().is_some_and(introduces_custom);
            if is_protest || is_generalization || follows_label {
                strengths[index] = Strength::Stated;
            } else if !is_excluded {
                // An afterthought reaches back, as in "Use tabs, from now on".
                let following = sentence.clauses[index + 1..].iter().take(MAX_AFTERTHOUGHTS);
                let afterthoughts = following.take_while(|next| roles::is_adverbial(next));
                strengths[index] = judge(clause, afterthoughts.fold(reach, Reach::with));
            }
            // In "It fails on every commit, find out why", the time belongs to the statement alone.
            if roles::is_statement(clause) {
                reach.is_later = earlier_reach.is_later;
                reach.occasion = earlier_reach.occasion;
                // "We use Redis in this app and it times out" only sets the scene.
                let next = sentence.clauses.get(index + 1);
                if !reach.is_lasting && next.is_some_and(|next| NARRATION.start(&next.words)) {
                    strengths[index] = strengths[index].min(Strength::Implied);
                }
            }
            if strengths[index] > Strength::None {
                continue;
            }
            if roles::is_report(clause) || (!reach.is_lasting && roles::introduces_material(clause))
            {
                break;
            }
            self.has_complaint |= roles::is_complaint(clause);
            describes_program |= !is_labelled && roles::is_about_program(clause);
            announces_change |= reach.is_lasting
                && !clause.is_exasperated()
                && Phrases("the, it, i").start(clause.core());
        }
        strengths
    }
}

/// The clauses around the `main` one, without the tasks in "Fix the test, and never skip one".
fn clauses_of_rule(sentence: &Sentence, main: usize, tasks: &[usize]) -> Range<usize> {
    let clauses = &sentence.clauses;
    let after_tasks = tasks.iter().rfind(|&&task| task < main).map_or(0, |task| task + 1);
    let after_tasks = if roles::is_generalization(&clauses[main]) { 0 } else { after_tasks };
    let start = (after_tasks..main).find(|&index| !clauses[index].without_lead_ins().is_empty());
    let mut later_tasks = tasks.iter().copied().filter(|&task| task > main);
    let end = later_tasks.find(|&task| CHANGES_OF_SUBJECT.occur_in(&clauses[task].words));
    start.unwrap_or(main)..end.unwrap_or(clauses.len())
}

#[cfg(test)]
mod tests {
    use super::find;

    #[test]
    fn rules_are_told_from_other_prompts() {
        let fixture = include_str!("../../../../fixtures/standing-rules.tsv");
        for line in fixture.lines().filter(|line| !line.starts_with('#')) {
            let (label, prompt) = line.split_once('\t').unwrap();
            let rules = find(&prompt.replace("\\n", "\n"));
            assert_eq!(!rules.is_empty(), label == "rule", "{line}");
        }
    }
}
