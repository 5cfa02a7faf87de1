//! Calls and composite literals.

use super::names::RANGE_KEY;
use super::types::{lower_type, type_arguments};
use crate::lang::class_based::{Argument, Construct, DefinedName, INDEX};
use crate::lang::naming::is_capitalised;
use crate::lang::syntax::Node;

pub fn call(node: Node) -> Construct {
    let Some(function) = node.field("function") else { return Construct::Children(node) };
    let mut argument_nodes = node.field_children("arguments");

    // `new(T)` and `make(T, size)` give a value of the type that is their first argument.
    if matches!(function.text(), "new" | "make")
        && let Some(type_node) = argument_nodes.next()
    {
        let sizes = argument_nodes.map(Construct::from);
        return sizes.chain([lower_type(type_node)]).collect();
    }
    // `(*T)(value)` is a conversion.
    if function.is("parenthesized_expression") && function.text().starts_with("(*") {
        return Construct::from(argument_nodes.next()).followed_by(lower_type(function));
    }
    callee(node, function).call(argument_nodes.map(argument).collect())
}

/// The function that is called, with its type arguments.
fn callee<'t>(call: Node<'t>, function: Node<'t>) -> Construct<'t> {
    // The grammar reads `f[T](…)` as an index. Only the capital letter tells it from `fs[i](…)`.
    if let Some(generic_function) = function.field("operand")
        && let Some(index) = function.field("index")
        && index.text().rsplit(['.', '*']).next().is_some_and(is_capitalised)
    {
        return Construct::from(generic_function).specialized(vec![lower_type(index)]);
    }
    Construct::from(function).specialized(type_arguments(call))
}

fn argument(node: Node) -> Argument {
    if node.is("variadic_argument") {
        Argument::unknown_spread(node)
    } else {
        Argument::positional(node)
    }
}

/// `Cart{…}` or `[]Item{…}`. A literal of a named type counts as a call of that type.
pub fn composite_literal(node: Node) -> Construct {
    let Some(type_node) = node.field("type") else { return Construct::Children(node) };
    let Some(body) = node.field("body") else { return Construct::Children(node) };
    let value = match lower_type(type_node) {
        Construct::Instance(class) => class.instantiate(None, Vec::new()),
        unnamed_type => unnamed_type,
    };
    value.expecting(literal_elements(body))
}

/// The `{…}` of a literal, whose type is the one that its place asks for.
pub fn literal_elements(body: Node) -> Construct {
    // A hidden variable holds the literal.
    let literal_name = DefinedName { text: "literal", line: body.line() };
    let elements = body.children().map(|element| literal_element(element, literal_name)).collect();
    Construct::BindExpected(literal_name, Box::new(elements))
}

/// `value` or `key: value`
fn literal_element<'t>(element: Node<'t>, literal_name: DefinedName<'t>) -> Construct<'t> {
    let item_type = Construct::value_name(literal_name).via_member(INDEX);
    let expected_type = match element.field("key").and_then(Node::first_child) {
        // A bare name is a field of a struct, or else a variable that is the key of a map.
        Some(key) if key.is("identifier") => {
            let literal = Box::new(Construct::value_name(literal_name));
            item_type.or_if_unknown(Construct::FieldOrKey(literal, key.into()))
        }
        Some(key) => {
            let key_type = Construct::value_name(literal_name).via_member(RANGE_KEY);
            key_type.expecting(key).followed_by(item_type)
        }
        None => item_type,
    };
    let value = element.field("value").unwrap_or(element).first_child();
    expected_type.expecting(value)
}
