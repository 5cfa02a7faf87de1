//! One placeholder of a text, such as `{name|singular|or:'item'}`, and what its filters give.

use itertools::Itertools;

use super::captures::{Captures, Rendered, Step};
use super::filters::{HOLE, TextFilter};
use super::lazy_regex::LazyRegex;
use super::views::ChainView;

/// How many results one text may have, since each list in it multiplies them.
pub const MAX_RESULTS: usize = 64;
/// A longer result is unknown, so that a chain of filters cannot grow without end.
const MAX_RESULT_BYTES: usize = 1000;

#[derive(Debug, Clone)]
pub enum Operand {
    Literal(String),
    Path { capture: String, steps: Vec<WrittenStep> },
}

#[derive(Debug, Clone)]
pub enum WrittenStep {
    Member(String),
    /// `[capture]`: the member whose name another capture holds.
    Computed(String),
}

#[derive(Debug, Clone)]
pub enum Filter {
    View(Step),
    ChainView(ChainView, Operand),
    Text(TextFilter, Vec<Operand>),
    BeforeActions(Operand),
    Or(Operand),
    If(Operand),
    Unless(Operand),
    Among(Vec<Operand>),
    NotAmong(Vec<Operand>),
    Match(LazyRegex),
    Substitute(LazyRegex, Operand),
    Join(Operand),
    First,
    Last,
}

pub fn bounded(text: String) -> String {
    if text.len() > MAX_RESULT_BYTES { HOLE.to_string() } else { text }
}

pub fn render_placeholder(
    operand: &Operand,
    filters: &[Filter],
    captures: &dyn Captures,
) -> Rendered {
    let start = operand.render(captures);
    filters.iter().fold(start, |input, filter| filter.apply(input, captures))
}

impl Operand {
    pub fn render(&self, captures: &dyn Captures) -> Rendered {
        let (capture, steps) = match self {
            Self::Literal(text) => return Rendered::Texts(vec![text.clone()]),
            Self::Path { capture, steps } => (capture, steps),
        };
        let mut path = vec![Step::Member(capture.clone())];
        for step in steps {
            let member = match step {
                WrittenStep::Member(name) => Some(name.clone()),
                WrittenStep::Computed(capture) => {
                    let names = captures.texts(&[Step::Member(capture.clone())]);
                    names.and_then(|names| names.into_iter().next())
                }
            };
            let Some(member) = member else { return Rendered::Absent };
            path.push(Step::Member(member));
        }
        if captures.is_present(&path) { Rendered::Value(path) } else { Rendered::Absent }
    }

    fn first_text(&self, captures: &dyn Captures) -> Option<String> {
        self.render(captures).into_texts(captures).into_iter().next().map(bounded)
    }
}

impl Filter {
    fn apply(&self, input: Rendered, captures: &dyn Captures) -> Rendered {
        let is_absent = |operand: &Operand| operand.render(captures) == Rendered::Absent;
        match (self, input) {
            (Self::Or(other), Rendered::Absent) => other.render(captures),
            (_, Rendered::Absent) => Rendered::Absent,
            (Self::If(condition), _) if is_absent(condition) => Rendered::Absent,
            (Self::Unless(condition), _) if !is_absent(condition) => Rendered::Absent,
            (Self::Or(_) | Self::If(_) | Self::Unless(_), input) => input,
            (Self::View(step), Rendered::Value(path)) => Rendered::at(path, step.clone(), captures),
            (Self::ChainView(view, names), Rendered::Value(path)) => {
                let names = names.first_text(captures).unwrap_or_default();
                Rendered::at(path, Step::ChainView(*view, names), captures)
            }
            (Self::BeforeActions(action), Rendered::Value(path)) => {
                let Some(action) = action.first_text(captures) else { return Rendered::Absent };
                Rendered::at(path, Step::BeforeActions(action), captures)
            }
            (_, input) => {
                let texts = self.apply_to_texts(input.into_texts(captures), captures);
                Rendered::of(texts.into_iter().flatten().take(MAX_RESULTS).map(bounded).collect())
            }
        }
    }

    /// It is `None` if an argument is absent.
    fn apply_to_texts(
        &self,
        mut texts: Vec<String>,
        captures: &dyn Captures,
    ) -> Option<Vec<String>> {
        Some(match self {
            Self::Text(filter, operands) => {
                let arguments = operands.iter().map(|operand| operand.first_text(captures));
                let arguments: Vec<String> = arguments.collect::<Option<_>>()?;
                texts.iter().flat_map(|text| filter.apply(text, &arguments)).collect()
            }
            Self::Among(operands) => {
                // A list that is absent, or partly unknown, rules nothing out.
                if let Some(listed) = listed_texts(operands, captures)
                    && !listed.iter().any(|text| text.contains(HOLE))
                {
                    texts.retain(|text| listed.contains(text));
                }
                texts
            }
            Self::NotAmong(operands) => {
                if let Some(listed) = listed_texts(operands, captures) {
                    texts.retain(|text| text.contains(HOLE) || !listed.contains(text));
                }
                texts
            }
            Self::Match(regex) => texts.iter().filter_map(|text| regex.first_match(text)).collect(),
            Self::Substitute(regex, replacement) => {
                let regex = regex.compiled().ok()?;
                let replacement = replacement.first_text(captures)?;
                texts.iter().map(|text| regex.replace_all(text, &replacement).into()).collect()
            }
            Self::Join(separator) => {
                let separator = separator.first_text(captures)?;
                vec![texts.iter().filter(|text| !text.is_empty()).join(&separator)]
            }
            Self::First => texts.into_iter().take(1).collect(),
            Self::Last => texts.pop().into_iter().collect(),
            Self::View(_) | Self::ChainView(..) | Self::BeforeActions(_) => Vec::new(),
            Self::Or(_) | Self::If(_) | Self::Unless(_) => texts,
        })
    }
}

/// The texts of all the operands. It is `None` if every one is absent.
fn listed_texts(operands: &[Operand], captures: &dyn Captures) -> Option<Vec<String>> {
    let mut listed: Option<Vec<String>> = None;
    for operand in operands {
        let rendered = operand.render(captures);
        if rendered != Rendered::Absent {
            listed.get_or_insert_default().extend(rendered.into_texts(captures));
        }
    }
    listed
}
