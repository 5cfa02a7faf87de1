//! What a pattern has captured from code that is not resolved yet.

use crate::facts::{Expr, ExprId, Facts, Value};
use crate::frameworks::{Captures, Rendered, RuleText, Step, View};

#[derive(Debug, Clone)]
pub enum Written {
    Text(String),
    Expr(ExprId),
    List(Vec<Written>),
    Record(Vec<(Written, ExprId)>),
    /// The class around the match, by its qualified name.
    EnclosingClass(String),
}

/// Each capture's name with its value. Of two with one name, the later counts.
pub type Bindings = Vec<(String, Written)>;

pub struct WrittenCaptures<'c> {
    pub facts: &'c Facts,
    pub bindings: &'c Bindings,
}

impl Written {
    /// A literal list or record is taken apart.
    pub fn of(facts: &Facts, expr: ExprId) -> Self {
        match facts.value(expr) {
            Some(Value::List(items)) => Self::List(items.iter().copied().map(Self::Expr).collect()),
            Some(Value::Record(entries)) => {
                Self::Record(entries.iter().map(|it| (Self::Expr(it.key), it.value)).collect())
            }
            _ => Self::Expr(expr),
        }
    }

    /// The items of a list. Anything else counts as a list of one.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            only => std::slice::from_ref(only),
        }
    }

    /// Its text, if it is a literal.
    pub fn literal<'w>(&'w self, facts: &'w Facts) -> Option<&'w str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Expr(expr) => facts.text_of(*expr),
            _ => None,
        }
    }
}

impl WrittenCaptures<'_> {
    pub fn get(&self, step: &Step) -> Option<&Written> {
        let Step::Member(wanted) = step else { return None };
        self.bindings.iter().rev().find(|(name, _)| name == wanted).map(|(_, value)| value)
    }

    /// What a text stands for. It is `None` if that is absent.
    pub fn render(&self, text: &RuleText) -> Option<Written> {
        let rendered = text.render(self);
        if let Rendered::Value(path) = &rendered
            && let [only] = path.as_slice()
        {
            return self.get(only).cloned();
        }
        let mut texts: Vec<Written> =
            rendered.into_texts(self).into_iter().map(Written::Text).collect();
        if texts.len() > 1 { Some(Written::List(texts)) } else { texts.pop() }
    }

    /// The captured literal that reads `text`, if there is one.
    pub fn literal_reading(&self, text: &str) -> Option<ExprId> {
        let mut values = self.bindings.iter().flat_map(|(_, value)| value.items());
        values.find_map(|value| match *value {
            Written::Expr(expr) if self.facts.text_of(expr) == Some(text) => Some(expr),
            _ => None,
        })
    }
}

impl Captures for WrittenCaptures<'_> {
    fn texts(&self, path: &[Step]) -> Option<Vec<String>> {
        let (first, steps) = path.split_first()?;
        let texts: Vec<&str> = match (self.get(first)?, steps) {
            (Written::EnclosingClass(name), []) => vec![name.rsplit('.').next()?],
            (Written::EnclosingClass(name), [Step::View(View::Qualified)]) => vec![name],
            (&Written::Expr(expr), []) if let Some((name, _)) = last_name(self.facts, expr) => {
                vec![name]
            }
            (value, []) => value.items().iter().filter_map(|it| it.literal(self.facts)).collect(),
            _ => return None,
        };
        Some(texts.into_iter().map(str::to_owned).collect())
    }

    fn is_present(&self, path: &[Step]) -> bool {
        path.first().is_some_and(|first| self.get(first).is_some())
    }
}

/// The last name of a path such as `models.ForeignKey`, and whether anything stands before it.
pub fn last_name(facts: &Facts, expr: ExprId) -> Option<(&str, Qualifier)> {
    match *facts.expr(expr) {
        Expr::Free { name, .. } => Some((facts.names.text(name), Qualifier::None)),
        Expr::Member { name, .. } => Some((facts.names.text(name), Qualifier::Written)),
        Expr::Extended { member: inner, .. } | Expr::Specialized { base: inner, .. } => {
            last_name(facts, inner)
        }
        // A bare name that may be a method of the receiver is lowered to both readings.
        Expr::FirstFound(first, _) => Some((last_name(facts, first)?.0, Qualifier::None)),
        _ => None,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Qualifier {
    None,
    Written,
}
