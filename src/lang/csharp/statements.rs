//! The statements, query clauses and patterns that declare local variables.

use super::names::identifier;
use super::types::{declared_type, lower_type};
use crate::lang::class_based::{Construct, ELEMENT, Pattern, Variable, to_constructs};
use crate::lang::syntax::Node;

/// `foreach (var item in items) …`
pub fn foreach(node: Node) -> Construct {
    let pattern = node.field("left").map_or(Pattern::Ignored, binding_pattern);
    let element = Construct::from(node.field("right")).via_member(ELEMENT);
    let item = Variable::local(pattern, declared_type(node), Some(element));
    item.followed_by(node.field("body")).scoped()
}

/// `from item in items` or `join item in items on a equals b`
pub fn query_source(node: Node) -> Construct {
    let mut expressions = node.children().filter(|child| child.field_name().is_empty());
    let element = Construct::from(expressions.next()).via_member(ELEMENT);
    let declared = node.field("type").map(lower_type);
    let join_keys: Construct = expressions.collect();
    Variable::local(node.field("name"), declared, Some(element)).followed_by(join_keys)
}

/// `let total = …`
pub fn query_variable(node: Node) -> Construct {
    let value = Construct::from(node.children().last());
    Variable::local(node.field("name"), None, Some(value))
}

/// `Cart cart` or `var cart`, after `is`, `case`, `out` or `catch`.
pub fn declaration_pattern(node: Node) -> Construct {
    Variable::local(binding_pattern(node), declared_type(node), Some(Construct::Expected))
}

/// `Cart { Size: > 0 } cart`
pub fn recursive_pattern(node: Node) -> Construct {
    let matched = node.field("type").map_or(Construct::Expected, lower_type);
    let clauses = node.children().filter(|child| child.kind().ends_with("_clause"));
    let tested = matched.expecting(Construct::Entries(to_constructs(clauses)));
    Variable::local(node.field("name"), None, Some(tested))
}

/// `target = value`, or `var (a, b) = value`, which declares variables.
pub fn assignment(node: Node) -> Construct {
    let value = Construct::from(node.field("right"));
    match node.field("left") {
        Some(target) if declares_variables(target) => {
            Variable::local(binding_pattern(target), None, Some(value))
        }
        target => Construct::from(target).expecting(value),
    }
}

fn declares_variables(target: Node) -> bool {
    match target.kind() {
        "declaration_expression" => true,
        "tuple_expression" => target.descendants().any(|part| part.is("declaration_expression")),
        _ => false,
    }
}

/// The variables that a node declares.
fn binding_pattern(node: Node) -> Pattern {
    if node.is("identifier") {
        return Pattern::Name(identifier(node));
    }
    if matches!(node.kind(), "parenthesized_variable_designation" | "tuple_expression") {
        return Pattern::Tuple(node.children().map(binding_pattern).collect());
    }
    if let Some(name) = node.field("name") {
        return Pattern::Name(identifier(name));
    }
    match node.children().last() {
        Some(inner) if inner.field_name() != "type" => binding_pattern(inner),
        _ => Pattern::Ignored,
    }
}
