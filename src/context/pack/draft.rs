//! A brief that grows within its budget.

use serde::{Serialize, Serializer};
use strum::VariantArray;

use super::item::{Item, Section};
use super::targets::{self, Target};
use crate::context::budget::allowance;
use crate::error::Result;
use crate::text::secrets::redact;
use crate::text::{clip, collapse_whitespace, printable, tokens};

const MIN_BUDGET_TOKENS: usize = 150;
/// A larger budget counts as this one, so that no sum can overflow.
const MAX_BUDGET_TOKENS: usize = 1 << 24;
const MAX_TASK_BYTES: usize = 200;

/// Items are offered in the order of their importance, and each stays only if it fits.
pub struct Draft<Row> {
    target: Target,
    task: String,
    items: Vec<Item<Row>>,
    max_tokens: usize,
    spent_tokens: usize,
    is_cut: bool,
}

#[derive(Serialize)]
#[serde(bound = "Row: Serialize")]
pub struct Brief<Row> {
    task: String,
    target: Target,
    pub tokens: usize,
    is_cut: bool,
    #[serde(flatten, serialize_with = "rows_by_section")]
    items: Vec<Item<Row>>,
    pub text: String,
}

impl<Row: PartialEq> Draft<Row> {
    pub fn new(target: Target, task: &str, budget: usize) -> Result<Self> {
        let max_tokens = allowance(budget.min(MAX_BUDGET_TOKENS), MIN_BUDGET_TOKENS, "budget")?;
        let mut task = printable(&clip(&collapse_whitespace(&redact(task)), MAX_TASK_BYTES));
        // The task itself gets no more than a quarter of the budget.
        while tokens::estimate(&task) > max_tokens / 4 {
            task = clip(&task, task.len() / 2);
        }
        // Reserve room for the line that says that something was cut, in case it is needed.
        let frame = targets::render::<Row>(target, &task, &[], Some(targets::CUT_NOTE));
        let spent_tokens = tokens::estimate(&frame);
        Ok(Self { target, task, items: Vec::new(), max_tokens, spent_tokens, is_cut: false })
    }

    pub fn items(&self) -> &[Item<Row>] {
        &self.items
    }

    pub fn max_tokens(&self) -> usize {
        self.max_tokens
    }

    pub fn remaining_tokens(&self) -> usize {
        self.max_tokens.saturating_sub(self.spent_tokens)
    }

    /// Makes the brief say that there is more than it shows.
    pub fn mark_as_cut(&mut self) {
        self.is_cut = true;
    }

    /// Adds those of `items` that are new and that fit in what is left of the budget.
    pub fn add(&mut self, items: impl IntoIterator<Item = Item<Row>>) {
        self.add_within(100, items);
    }

    /// The same as [`Draft::add`], but the items get at most about `percent` of the whole budget.
    pub fn add_within(&mut self, percent: usize, items: impl IntoIterator<Item = Item<Row>>) {
        let one_percent = self.max_tokens / 100 + 1;
        let limit = self.max_tokens.min(self.spent_tokens + percent * one_percent);
        for item in items {
            if self.section(item.section).any(|other| other.row == item.row) {
                continue;
            }
            let cost = self.cost(&item);
            if self.spent_tokens + cost <= limit {
                self.spent_tokens += cost;
                self.items.push(item);
            } else {
                self.is_cut = true;
            }
        }
    }

    pub fn finish(self) -> Brief<Row> {
        let Self { target, task, items, is_cut, .. } = self;
        let note = if is_cut { Some(targets::CUT_NOTE) } else { None };
        let text = targets::render(target, &task, &Vec::from_iter(&items), note);
        Brief { task, target, tokens: tokens::estimate(&text), is_cut, items, text }
    }

    fn section(&self, section: Section) -> impl Iterator<Item = &Item<Row>> {
        self.items.iter().filter(move |item| item.section == section)
    }

    /// The first item of a section pays for the heading. The cost of a later one is what a second
    /// copy of it adds, which leaves the heading out. One token more covers the rounding of the
    /// estimates.
    fn cost(&self, item: &Item<Row>) -> usize {
        let size =
            |items: &[&Item<Row>]| tokens::estimate(&targets::render(self.target, "", items, None));
        let growth = if self.section(item.section).next().is_none() {
            size(&[item]) - size(&[])
        } else {
            size(&[item, item]) - size(&[item])
        };
        growth + 1
    }
}

/// Every section is a field, even if it is empty.
fn rows_by_section<Row: Serialize, S: Serializer>(
    items: &[Item<Row>],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(Section::VARIANTS.iter().map(|&section| {
        let in_section = items.iter().filter(|item| item.section == section);
        let rows: Vec<&Row> = in_section.filter_map(|item| item.row.as_ref()).collect();
        (section.name(), rows)
    }))
}
