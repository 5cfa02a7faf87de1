//! The texts of effects, such as `"{verb|upper} /{path}"`, and how they are filled in.

use itertools::Itertools;

use super::code_views::{ChainView, CodeView};
use super::filters::{HOLE, TextFilter};
use super::lazy_regex::LazyRegex;
use super::scanner::SyntaxResult;

/// How many results one text may have, since each list in it multiplies them.
const MAX_RESULTS: usize = 64;
/// A longer result is unknown, so that a chain of filters cannot grow without end.
const MAX_RESULT_BYTES: usize = 1000;

/// The values that a match has captured.
pub trait Captures {
    /// The texts of the value at `path`: one for each item of a list or a choice, with `HOLE` for
    /// what is unknown. It is `None` if the value is absent. A path starts with a capture's name.
    fn texts(&self, path: &[Step]) -> Option<Vec<String>>;

    fn is_present(&self, path: &[Step]) -> bool {
        self.texts(path).is_some()
    }
}

/// One step from a captured value to another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    Member(String),
    View(View),
    /// The callbacks that a Rails controller runs before this action.
    BeforeActions(String),
    CodeView(CodeView),
    /// The text has the names of some methods.
    ChainView(ChainView, String),
}

/// A filter that looks at a value itself, and so comes before those that change its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum View {
    /// A symbol's name with those of the classes and namespaces around it, with dots.
    Qualified,
    /// The classes that a value is, is an instance of or holds, or that a text is registered for.
    Model,
    /// The class that a member or a nested class belongs to.
    Owner,
    /// A value, if it is a text.
    Literal,
    /// The path of the file that defines a symbol or a module.
    File,
    /// The class of an object, or the declared type of a parameter or a field.
    Type,
    /// What a method is called on, or what a member is taken of.
    Receiver,
    /// How code is written, without its arguments.
    Written,
    /// The class that a text names, or that the file at a path is named after.
    Class,
    /// The items of a list, each as a value of its own.
    Items,
    /// Those items that are texts, and no functions or records.
    Strings,
    /// The keys of a record.
    Keys,
    /// The values of a record.
    Values,
    /// The methods of a class, with those that it inherits within the repository.
    Methods,
    /// What is in each of FastAPI's `Depends(…)` in a list, a function's parameters or a class.
    Dependencies,
    /// The decorators that run around a Flask view.
    Decorators,
    /// The names of the parameters that pytest fills with fixtures.
    Fixtures,
}

/// What a text stands for in one match.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Rendered {
    Absent,
    /// The text is one capture and no filter changed it, so it stands for the value at this path.
    Value(Vec<Step>),
    /// There is at least one.
    Texts(Vec<String>),
}

#[derive(Debug, Clone)]
pub struct RuleText {
    pub(super) parts: Vec<Part>,
}

#[derive(Debug, Clone)]
pub(super) enum Part {
    Literal(String),
    Placeholder(Operand, Vec<Filter>),
}

#[derive(Debug, Clone)]
pub(super) enum Operand {
    Literal(String),
    Path { capture: String, steps: Vec<WrittenStep> },
}

#[derive(Debug, Clone)]
pub(super) enum WrittenStep {
    Member(String),
    /// `[capture]`: the member whose name another capture holds.
    Computed(String),
}

#[derive(Debug, Clone)]
pub(super) enum Filter {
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
        Some((
            path,
            dotted.iter().filter_map(|name| name.strip_prefix('.')).map(String::from).collect(),
        ))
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

impl Rendered {
    /// The value one step after `path`.
    fn at(mut path: Vec<Step>, step: Step, captures: &dyn Captures) -> Self {
        path.push(step);
        if captures.is_present(&path) { Self::Value(path) } else { Self::Absent }
    }

    fn of(texts: Vec<String>) -> Self {
        if texts.is_empty() { Self::Absent } else { Self::Texts(texts) }
    }

    pub fn into_texts(self, captures: &dyn Captures) -> Vec<String> {
        match self {
            Self::Absent => Vec::new(),
            Self::Value(path) => captures.texts(&path).unwrap_or_default(),
            Self::Texts(texts) => texts,
        }
    }
}

fn bounded(text: String) -> String {
    if text.len() > MAX_RESULT_BYTES { HOLE.to_string() } else { text }
}

fn render_placeholder(operand: &Operand, filters: &[Filter], captures: &dyn Captures) -> Rendered {
    let start = operand.render(captures);
    filters.iter().fold(start, |input, filter| filter.apply(input, captures))
}

impl Operand {
    fn render(&self, captures: &dyn Captures) -> Rendered {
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
        self.render(captures).into_texts(captures).into_iter().next()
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
