//! A place in a file that some rule may match.

use crate::facts::ExprId;
use crate::frameworks::{MatcherKind, Rule};
use crate::link::evaluation::Operand;
use crate::link::matches::Place;
use crate::resolve::Definition;

#[derive(Clone)]
pub struct Candidate<'a> {
    pub kind: MatcherKind,
    /// The last part of its name, as it is written. For a file it is the path.
    pub name: String,
    pub place: Place,
    /// The row of the symbol that holds it.
    pub source: Option<i64>,
    /// The function or the class that holds it.
    pub owner: Option<Definition<'a>>,
    /// Its index among the file's sites, if it is one.
    pub site: Option<usize>,
    /// The call, the annotation or the read.
    pub expr: Option<ExprId>,
    /// The call that an annotation stands for, if a function of the repository returns that.
    pub returned: Option<Operand<'a>>,
    /// What is defined or annotated here.
    pub subject: Option<Definition<'a>>,
    /// The value of a field, a variable or a key, or the default of a parameter.
    pub value: Option<Operand<'a>>,
    /// The end of a key's name that is written at its place.
    pub written_key: Option<&'a str>,
}

impl Candidate<'_> {
    pub fn new(kind: MatcherKind, name: &str, place: Place) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            place,
            source: None,
            owner: None,
            site: None,
            expr: None,
            returned: None,
            subject: None,
            value: None,
            written_key: None,
        }
    }
}

/// A candidate, with the rules of one framework that its name leaves in question, in their order.
pub struct Attempt<'r, 'a> {
    pub candidate: Candidate<'a>,
    pub rules: Vec<&'r Rule>,
}

impl Attempt<'_, '_> {
    pub fn may_affect_nested_calls(&self) -> bool {
        self.rules.iter().any(|rule| rule.affects_nested_calls())
    }
}
