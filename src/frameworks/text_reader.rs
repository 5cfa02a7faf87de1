//! Reads the texts of effects, with their placeholders and filters.

use strum::VariantNames;

use super::captures::Step;
use super::filters::TextFilter;
use super::lazy_regex::LazyRegex;
use super::placeholder::{Filter, Operand, WrittenStep};
use super::rule_text::{Part, RuleText};
use super::scanner::{Scanner, SyntaxResult, quoted};
use super::views::{ChainView, CodeView, View};
use crate::text::closest_name;

/// Each view works out all those before it again, so a longer chain would be slow.
const MAX_FILTERS: usize = 32;

const OTHER_FILTERS: [&str; 11] = [
    "before_actions",
    "or",
    "if",
    "unless",
    "among",
    "not_among",
    "match",
    "sub",
    "join",
    "first",
    "last",
];

impl RuleText {
    /// Reads a text. `on_capture` is given each capture that it mentions, with the member that is
    /// taken of it, and may refuse it.
    pub(super) fn parse(
        text: &str,
        on_capture: &mut dyn FnMut(&str, Option<&str>) -> SyntaxResult<()>,
    ) -> SyntaxResult<Self> {
        let mut reader = TextReader { scanner: Scanner { rest: text }, on_capture };
        let mut parts = Vec::new();
        while !reader.scanner.rest.is_empty() {
            parts.push(reader.part()?);
        }
        Ok(Self { parts })
    }
}

struct TextReader<'t, 'c> {
    scanner: Scanner<'t>,
    on_capture: &'c mut dyn FnMut(&str, Option<&str>) -> SyntaxResult<()>,
}

impl TextReader<'_, '_> {
    fn part(&mut self) -> SyntaxResult<Part> {
        for (doubled, brace) in [("{{", "{"), ("}}", "}")] {
            if let Some(rest) = self.scanner.rest.strip_prefix(doubled) {
                self.scanner.rest = rest;
                return Ok(Part::Literal(brace.to_owned()));
            }
        }
        let literal = self.scanner.take_while(|character| !matches!(character, '{' | '}'));
        if !literal.is_empty() {
            return Ok(Part::Literal(literal.to_owned()));
        }
        if !self.scanner.eat("{") {
            return Err("a `}` closes nothing; write `}}` for the brace itself".to_owned());
        }
        let operand = self.operand()?;
        let mut filters = Vec::new();
        while self.scanner.eat("|") {
            if filters.len() == MAX_FILTERS {
                return Err(format!("a capture has more than {MAX_FILTERS} filters"));
            }
            filters.push(self.filter()?);
        }
        self.scanner.expect("}")?;
        Ok(Part::Placeholder(operand, filters))
    }

    fn operand(&mut self) -> SyntaxResult<Operand> {
        if let Some(literal) = self.scanner.string()? {
            return Ok(Operand::Literal(literal.to_owned()));
        }
        let capture = self.scanner.word()?;
        let mut steps = Vec::new();
        loop {
            if self.scanner.eat(".") {
                steps.push(WrittenStep::Member(self.scanner.word()?.to_owned()));
            } else if self.scanner.eat("[") {
                let key = self.scanner.word()?;
                (self.on_capture)(key, None)?;
                self.scanner.expect("]")?;
                steps.push(WrittenStep::Computed(key.to_owned()));
            } else {
                break;
            }
        }
        let member = match steps.first() {
            Some(WrittenStep::Member(member)) => Some(member.as_str()),
            _ => None,
        };
        (self.on_capture)(capture, member)?;
        Ok(Operand::Path { capture: capture.to_owned(), steps })
    }

    fn filter(&mut self) -> SyntaxResult<Filter> {
        let name = self.scanner.word()?;
        let mut operands = Vec::new();
        if self.scanner.eat(":") {
            operands.push(self.operand()?);
            while self.scanner.eat(",") {
                operands.push(self.operand()?);
            }
        }
        filter_named(name, operands)
    }
}

fn filter_named(name: &str, operands: Vec<Operand>) -> SyntaxResult<Filter> {
    if let Ok(filter) = name.parse::<TextFilter>()
        && filter.argument_count() == operands.len()
    {
        return Ok(Filter::Text(filter, operands));
    }
    if let Ok(view) = name.parse()
        && operands.is_empty()
    {
        return Ok(Filter::View(Step::View(view)));
    }
    if let Ok(view) = name.parse()
        && operands.is_empty()
    {
        return Ok(Filter::View(Step::CodeView(view)));
    }
    if let Ok(view) = name.parse()
        && let [names] = operands.as_slice()
    {
        return Ok(Filter::ChainView(view, names.clone()));
    }
    Ok(match (name, operands.as_slice()) {
        ("or", [other]) => Filter::Or(other.clone()),
        ("before_actions", [action]) => Filter::BeforeActions(action.clone()),
        ("if", [condition]) => Filter::If(condition.clone()),
        ("unless", [condition]) => Filter::Unless(condition.clone()),
        ("among", [_, ..]) => Filter::Among(operands),
        ("not_among", [_, ..]) => Filter::NotAmong(operands),
        ("match", [Operand::Literal(regex)]) => Filter::Match(LazyRegex::new(regex)),
        ("sub", [Operand::Literal(regex), replacement]) => {
            Filter::Substitute(LazyRegex::new(regex), replacement.clone())
        }
        ("join", [separator]) => Filter::Join(separator.clone()),
        ("first", []) => Filter::First,
        ("last", []) => Filter::Last,
        _ => return Err(unknown_filter(name)),
    })
}

fn unknown_filter(name: &str) -> String {
    let known = OTHER_FILTERS.iter().chain(TextFilter::VARIANTS).chain(View::VARIANTS);
    let known = known.chain(CodeView::VARIANTS).chain(ChainView::VARIANTS);
    match closest_name(name, known.copied()) {
        Some(closest) if closest == name => format!("the filter `{name}` takes other arguments"),
        Some(closest) => format!("there is no filter {}, but there is `{closest}`", quoted(name)),
        None => format!("there is no filter {}", quoted(name)),
    }
}
