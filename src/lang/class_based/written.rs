//! What a piece of syntax is worth, where its `Construct` says only what type it has.

use std::borrow::Cow;

use crate::facts::MAX_TEXT_BYTES;
use crate::lang::escapes::{StrayBackslash, decode_escapes};
use crate::lang::syntax::Node;

/// How a language writes the values and annotations that the rules of frameworks read.
pub struct ValueRules {
    /// Says what a node is worth. It is asked after the node's construct has been lowered.
    pub read: for<'t> fn(Node<'t>) -> Written<'t>,
    /// Finds the annotations of a declaration.
    pub annotations: for<'t> fn(Node<'t>) -> Vec<Node<'t>>,
}

/// A value in terms of the nodes that it is made of. `facts::Value` explains most of the kinds.
pub enum Written<'t> {
    /// The value that the node's construct has.
    Itself,
    Unknown,
    /// The value of another node. Unless that is a literal, the construct must have lowered it.
    Of(Node<'t>),
    /// A literal, and its line.
    Text(Cow<'t, str>, u32),
    Joined(Vec<Written<'t>>),
    List(Vec<Written<'t>>),
    /// Keys and their values. The key of a spread is unknown.
    Record(Vec<[Written<'t>; 2]>),
    Spread(Box<Written<'t>>),
    Choice(Vec<Written<'t>>),
    /// A base and its key.
    Subscript(Box<[Written<'t>; 2]>),
    /// The arguments of a struct literal or an annotation, whose construct gives only the class.
    Construction(Vec<WrittenArgument<'t>>),

    // Statements
    /// Targets, with the value that each is given.
    Assignments(Vec<(Node<'t>, Written<'t>)>),
    /// A `return` whose construct is no `Construct::Return`.
    Return(Box<Written<'t>>),
}

pub struct WrittenArgument<'t> {
    pub label: Option<Node<'t>>,
    pub value: Written<'t>,
}

impl<'t> From<Node<'t>> for Written<'t> {
    fn from(node: Node<'t>) -> Self {
        Self::Of(node)
    }
}

impl<'t> From<Option<Node<'t>>> for Written<'t> {
    fn from(node: Option<Node<'t>>) -> Self {
        node.map_or(Self::Unknown, Self::Of)
    }
}

impl<'t> Written<'t> {
    /// A number or a word that stands for its own spelling.
    pub fn spelling(node: Node<'t>) -> Self {
        Self::Text(node.text().into(), node.line())
    }

    /// A string whose children are its pieces of text, its escapes and what it interpolates.
    pub fn string(node: Node<'t>) -> Self {
        Self::string_with(node, |text| decode_escapes(text, StrayBackslash::Dropped))
    }

    /// A string in which a backslash is an ordinary character.
    pub fn raw_string(node: Node<'t>) -> Self {
        Self::string_with(node, |text| Cow::Borrowed(text))
    }

    /// Like `string`. `decode` gives what a piece of text or an escape stands for.
    pub fn string_with(node: Node<'t>, decode: fn(&str) -> Cow<'_, str>) -> Self {
        if node.text().len() > MAX_TEXT_BYTES {
            return Self::Itself;
        }
        let line = node.line();
        let mut parts = Vec::new();
        for child in node.children().filter(|&child| !is_delimiter(child)) {
            if is_piece_of_text(child) {
                match parts.last_mut() {
                    Some(Self::Text(text, _)) => text.to_mut().push_str(&decode(child.text())),
                    _ => parts.push(Self::Text(decode(child.text()), line)),
                }
            } else if child.is("interpolation") {
                parts.push(child.children().find(|&part| !is_delimiter(part)).into());
            } else {
                parts.push(child.into());
            }
        }
        match parts[..] {
            [] => Self::Text("".into(), line),
            [Self::Text(..)] => parts.remove(0),
            _ => Self::Joined(parts),
        }
    }

    /// `left + right`. With a number on either side it is taken for arithmetic, and left alone.
    pub fn sum(left: Option<Node<'t>>, right: Option<Node<'t>>) -> Self {
        let is_number = |operand: Node| operand.text().starts_with(|c: char| c.is_ascii_digit());
        if left.is_some_and(is_number) || right.is_some_and(is_number) {
            return Self::Itself;
        }
        Self::Joined(vec![left.into(), right.into()])
    }

    pub fn either(first: Option<Node<'t>>, second: Option<Node<'t>>) -> Self {
        Self::Choice(vec![first.into(), second.into()])
    }

    pub fn list(items: impl Iterator<Item = Node<'t>>) -> Self {
        Self::List(items.map(Self::Of).collect())
    }

    pub fn spread(operand: Option<Node<'t>>) -> Self {
        Self::Spread(Box::new(operand.into()))
    }

    pub fn subscript(base: Option<Node<'t>>, key: Option<Node<'t>>) -> Self {
        Self::Subscript(Box::new([base.into(), key.into()]))
    }

    /// `target = value` or `target += value`. Any other operator computes no name.
    pub fn assignment(target: Option<Node<'t>>, operator: &str, value: Option<Node<'t>>) -> Self {
        let Some(target) = target else { return Self::Itself };
        let value = match operator {
            "=" => value.into(),
            "+=" | ".=" => match Self::sum(Some(target), value) {
                Self::Itself => return Self::Itself,
                sum => sum,
            },
            _ => return Self::Itself,
        };
        Self::Assignments(vec![(target, value)])
    }

    /// Like `assignment`, for a node with the fields `left`, `operator` and `right`.
    pub fn assignment_in_fields(node: Node<'t>) -> Self {
        let operator = node.field("operator").map_or("=", Node::text);
        Self::assignment(node.field("left"), operator, node.field("right"))
    }
}

/// Decodes a string in single quotes, as Ruby and PHP have them.
pub fn unescape_single_quoted(written: &str) -> Cow<'_, str> {
    if written.contains('\\') {
        written.replace("\\'", "'").replace("\\\\", "\\").into()
    } else {
        written.into()
    }
}

fn is_piece_of_text(node: Node) -> bool {
    let kind = node.kind();
    kind.ends_with("_content") || kind.ends_with("_fragment") || kind == "escape_sequence"
}

/// Whether a node only opens or closes a string, or something that is interpolated in it.
fn is_delimiter(node: Node) -> bool {
    ["_start", "_end", "_brace", "_quote"].iter().any(|ending| node.kind().ends_with(ending))
}
