//! Patterns, which test the value that is expected of them and may name its properties.

use super::names::identifier;
use crate::lang::class_based::{Construct, DefinedName, NameUse, Pattern, Variable, to_constructs};
use crate::lang::syntax::Node;

/// `Size: > 0` or `Owner.Name: "Ann"`, inside braces.
pub fn property_subpattern(node: Node) -> Construct {
    let mut parts = node.children();
    match (parts.next(), parts.next()) {
        (Some(path), Some(pattern)) => property_path(path).expecting(pattern),
        (pattern, _) => Construct::Unknown.expecting(pattern),
    }
}

fn property_path(path: Node) -> Construct {
    match (path.field("expression"), path.field("name")) {
        (Some(owner), Some(name)) => property_path(owner).member(identifier(name), NameUse::Value),
        _ => Construct::Expected.member(identifier(path), NameUse::Value),
    }
}

/// `subject switch { … }`
pub fn switch_expression(node: Node) -> Construct {
    let arms = Construct::Branches(to_constructs(node.children().skip(1)));
    declare_subject(node, node.first_child()).followed_by(arms)
}

/// `switch (subject) { … }`
pub fn switch_statement(node: Node) -> Construct {
    declare_subject(node, node.field("value")).followed_by(node.field("body"))
}

/// One arm or section of a `switch`.
pub fn switch_case(node: Node) -> Construct {
    let mut steps = Vec::new();
    for part in node.children() {
        if part.kind().ends_with("_pattern") {
            steps.push(Construct::value_name(subject_name(node)).expecting(part));
        } else {
            steps.push(part.into());
        }
    }
    Construct::Sequence(steps).scoped()
}

fn declare_subject<'t>(switch: Node<'t>, subject: Option<Node<'t>>) -> Construct<'t> {
    Variable::local(Pattern::Name(subject_name(switch)), None, Some(subject.into()))
}

/// The hidden variable, named by a keyword, that holds the subject of a `switch`.
fn subject_name(node: Node) -> DefinedName {
    DefinedName { text: "switch", line: node.line() }
}
