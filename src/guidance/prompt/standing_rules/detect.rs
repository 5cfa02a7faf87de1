//! Finding the standing rules in a whole prompt.

use super::clause::Clause;
use super::cues::{Evidence, THRESHOLD};
use super::lexicon::TROUBLE;
use super::passage::{Passage, passages};
use super::prose::paragraphs;
use super::rule::StatedRule;

pub fn find(prompt: &str) -> Vec<StatedRule> {
    let paragraphs = paragraphs(prompt);
    let passages: Vec<_> = paragraphs.iter().map(|paragraph| passages(&paragraph.text)).collect();
    let num_tasks = passages.iter().flatten().filter(|passage| sets_task(passage)).count();

    let mut rules = Vec::new();
    // A line that ends with a colon counts towards the line or the list below it.
    let mut heading: &[Clause] = &[];
    let mut is_after_heading = false;
    for (paragraph, passages) in paragraphs.iter().zip(&passages) {
        if !paragraph.is_list_item && !is_after_heading {
            heading = &[];
        }
        for passage in passages {
            is_after_heading = passage.is_heading();
            if is_after_heading {
                heading = &passage.clauses;
                continue;
            }
            let evidence = Evidence {
                clauses: heading.iter().chain(&passage.clauses).collect(),
                is_question: passage.is_question(),
                is_beside_task: num_tasks > usize::from(sets_task(passage)),
            };
            if evidence.score() >= THRESHOLD {
                rules.push(StatedRule::new(passage.text_without_tasks()));
            }
        }
    }
    rules
}

/// Whether the passage asks for some work or an answer, or reports a fault.
fn sets_task(passage: &Passage) -> bool {
    passage.is_question()
        || passage.clauses.iter().any(|clause| clause.is_task() || clause.has(TROUBLE))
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
