//! Says what each kind of Kotlin node is worth, and finds a declaration's annotations.

use crate::lang::class_based::{ValueRules, Written};
use crate::lang::syntax::Node;

pub static VALUES: ValueRules = ValueRules { read, annotations };

fn read(node: Node) -> Written {
    let last = || node.children().last();
    match node.kind() {
        "string_literal" if node.text().starts_with(r#"""""#) => Written::raw_string(node),
        "string_literal" => Written::string(node),
        "integer_literal" | "boolean_literal" => Written::spelling(node),
        "collection_literal" => Written::list(node.children()),
        "indexing_expression" => {
            Written::subscript(node.first_child(), last().and_then(Node::first_child))
        }
        "additive_expression" if node.has_token("+") => Written::sum(node.first_child(), last()),
        "elvis_expression" => Written::either(node.first_child(), last()),
        "if_expression" if let Some(alternative) = node.field("alternative") => {
            Written::either(node.field("consequence"), Some(alternative))
        }
        "call_expression" if let Some(callee) = node.first_child() => call(callee),
        "assignment" => {
            let operator = node.all_children().nth(1).map_or("", Node::text);
            Written::assignment(node.first_child(), operator, last())
        }
        // `return@label` leaves a lambda, and a bare `return` the function around it.
        "jump_expression" if node.has_token("return") && last().is_some() => {
            Written::Return(Box::new(last().into()))
        }
        _ => Written::Itself,
    }
}

/// The grammar reads `a + f(x)` as a call of `a + f`, and the construct's value is that of `f(x)`.
fn call(callee: Node) -> Written {
    let operands = || vec![callee.first_child().into(), Written::Itself];
    match callee.kind() {
        "additive_expression" if callee.has_token("+") => Written::Joined(operands()),
        "elvis_expression" => Written::Choice(operands()),
        _ => Written::Itself,
    }
}

fn annotations(declaration: Node) -> Vec<Node> {
    // The modifiers of a function's parameter stand before it in the list.
    let modifiers = if declaration.is("parameter") {
        let previous = declaration.preceding_siblings().find(|node| !node.is_comment());
        previous.filter(|node| node.is("parameter_modifiers"))
    } else {
        declaration.child_of_kind("modifiers")
    };
    let Some(modifiers) = modifiers else { return Vec::new() };
    // `@field:[First Second(1)]` is one node that holds two annotations.
    let parts = modifiers.children_of_kind("annotation").flat_map(Node::children);
    parts.filter(|part| !part.is("use_site_target")).collect()
}
