//! Questions about syntax that need no state.

use crate::lang::symbols::DefinedName;
use crate::lang::syntax::Node;

pub fn is_function_expression(node: Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

pub fn without_parentheses(mut node: Node) -> Node {
    while node.is("parenthesized_expression")
        && let Some(inner) = node.first_child()
    {
        node = inner;
    }
    node
}

/// Whether `node` is a name, `this`, or a chain of members on one of them.
pub fn is_path(mut node: Node) -> bool {
    while node.is("member_expression")
        && let Some(object) = node.field("object")
    {
        node = object;
    }
    matches!(node.kind(), "identifier" | "this" | "shorthand_property_identifier")
}

/// Whether `node` is a string with no `${…}` in it.
pub fn is_plain_string(node: Node) -> bool {
    match node.kind() {
        "string" => true,
        "template_string" => node.child_of_kind("template_substitution").is_none(),
        _ => false,
    }
}

/// Whether `node` is an `import("…")` in a type, which `repair.rs` has turned into an identifier.
pub fn is_repaired_import(node: Node) -> bool {
    node.is("identifier") && node.text().starts_with("import(")
}

/// Whether `node` is `a && b`, `a || b` or `a ?? b`, whose value is that of an operand.
pub fn is_logical(node: Node) -> bool {
    matches!(node.field_text("operator"), "&&" | "||" | "??")
}

/// Whether the type that is expected of an expression can reach a function or a key inside it.
pub fn uses_expected_type(node: Node) -> bool {
    let node = without_parentheses(node);
    match node.kind() {
        "as_expression" | "await_expression" => node.first_child().is_some_and(uses_expected_type),
        "binary_expression" => is_logical(node),
        "call_expression" => node.field_children("arguments").any(is_literal_or_function),
        _ => node.is("ternary_expression") || is_literal_or_function(node),
    }
}

fn is_literal_or_function(node: Node) -> bool {
    is_function_expression(node) || matches!(node.kind(), "object" | "array")
}

/// The text inside a string's quotes, or the whole text of any other node.
pub fn unquoted<'t>(node: Node<'t>) -> &'t str {
    if matches!(node.kind(), "string" | "template_string") {
        node.first_child().map_or("", Node::text)
    } else if is_repaired_import(node) {
        node.text().split(['"', '\'']).nth(1).unwrap_or("")
    } else {
        node.text()
    }
}

/// A name that may be written in quotes.
pub fn property_name(node: Node) -> DefinedName {
    DefinedName { text: unquoted(node), line: node.line() }
}

/// The node that names an object's entry. For a shorthand or a spread, that is the entry itself.
pub fn key_of_entry(entry: Node) -> Node {
    entry.field("key").or(entry.field("name")).unwrap_or(entry)
}

/// The last name of what a call calls, as `memo` is of `React.memo(…)`.
pub fn callee_name<'t>(call: Node<'t>) -> &'t str {
    let callee = call.field_text("function");
    callee.rsplit_once('.').map_or(callee, |(_, name)| name)
}

pub fn first_argument(call: Node) -> Option<Node> {
    call.field_children("arguments").next()
}

/// The expression that a function returns at its end, without any `await`.
pub fn returned_expression(function: Node) -> Option<Node> {
    let mut returned = function.field("body")?;
    if returned.is("statement_block") {
        let last_statement = returned.children().last()?;
        if !last_statement.is("return_statement") {
            return None;
        }
        returned = last_statement.first_child()?;
    }
    let returned = without_parentheses(returned);
    if returned.is("await_expression") { returned.first_child() } else { Some(returned) }
}
