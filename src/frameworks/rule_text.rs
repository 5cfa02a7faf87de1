//! The texts of effects, such as `"{verb|upper} /{path}"`, and how they are filled in.

use super::captures::{Captures, Rendered, Step};
use super::placeholder::{Filter, MAX_RESULTS, Operand, bounded, render_placeholder};
use super::scanner::SyntaxResult;

#[derive(Debug, Clone)]
pub struct RuleText {
    pub(super) parts: Vec<Part>,
}

#[derive(Debug, Clone)]
pub(super) enum Part {
    Literal(String),
    Placeholder(Operand, Vec<Filter>),
}

impl RuleText {
    /// Fails if one of its regular expressions is faulty.
    pub(super) fn compile_regexes(&self) -> SyntaxResult<()> {
        for part in &self.parts {
            let Part::Placeholder(_, filters) = part else { continue };
            for filter in filters {
                if let Filter::Match(regex) | Filter::Substitute(regex, _) = filter {
                    regex.compiled()?;
                }
            }
        }
        Ok(())
    }

    pub fn render(&self, captures: &dyn Captures) -> Rendered {
        if let [Part::Placeholder(operand, filters)] = self.parts.as_slice() {
            return render_placeholder(operand, filters, captures);
        }
        Rendered::of(Self::concatenate(&self.parts, captures))
    }

    /// For a text such as `{class}.{name}`: the path of the first capture, and the names after the
    /// dot. They are sought in that value itself, and not by its name.
    pub fn members(&self, captures: &dyn Captures) -> Option<(Vec<Step>, Vec<String>)> {
        let [Part::Placeholder(operand, filters), Part::Literal(dot), ..] = self.parts.as_slice()
        else {
            return None;
        };
        if !dot.starts_with('.') {
            return None;
        }
        let Rendered::Value(path) = render_placeholder(operand, filters, captures) else {
            return None;
        };
        let dotted = Self::concatenate(&self.parts[1..], captures);
        let names = dotted.iter().filter_map(|name| name.strip_prefix('.'));
        Some((path, names.map(String::from).collect()))
    }

    fn concatenate(parts: &[Part], captures: &dyn Captures) -> Vec<String> {
        let mut results = vec![String::new()];
        for part in parts {
            let texts = match part {
                Part::Literal(literal) => vec![literal.clone()],
                Part::Placeholder(operand, filters) => {
                    render_placeholder(operand, filters, captures).into_texts(captures)
                }
            };
            let pairs = itertools::iproduct!(&results, &texts).take(MAX_RESULTS);
            results = pairs.map(|(start, text)| bounded(format!("{start}{text}"))).collect();
        }
        results
    }

    /// The results as texts. There are none if a capture is absent.
    pub fn texts(&self, captures: &dyn Captures) -> Vec<String> {
        self.render(captures).into_texts(captures)
    }

    /// The paths of the values that the placeholders start from, in order.
    pub fn sources(&self, captures: &dyn Captures) -> Vec<Vec<Step>> {
        let mut sources = Vec::new();
        for part in &self.parts {
            if let Part::Placeholder(operand, _) = part
                && let Rendered::Value(path) = operand.render(captures)
            {
                sources.push(path);
            }
        }
        sources
    }
}
