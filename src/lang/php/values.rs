//! Says what each kind of PHP node is worth, and finds a declaration's attributes.

use crate::lang::class_based::{ValueRules, Written, unescape_single_quoted};
use crate::lang::escapes::{StrayBackslash, decode_escapes};
use crate::lang::syntax::Node;

pub static VALUES: ValueRules = ValueRules { read, annotations };

fn read(node: Node) -> Written {
    let field = |name| node.field(name);
    match node.kind() {
        "string" => Written::string_with(node, unescape_single_quoted),
        "encapsed_string" => {
            Written::string_with(node, |text| decode_escapes(text, StrayBackslash::Kept))
        }
        "integer" => Written::spelling(node),
        "boolean" => Written::Text(node.text().to_lowercase().into(), node.line()),
        "array_creation_expression" => array(node),
        "subscript_expression" => Written::subscript(node.first_child(), node.children().nth(1)),
        "conditional_expression" => {
            Written::either(field("body").or(field("condition")), field("alternative"))
        }
        "binary_expression" => match node.field_text("operator") {
            // A dot is punctuation, and so is not in the tree.
            "" => Written::Joined(vec![field("left").into(), field("right").into()]),
            "??" => Written::either(field("left"), field("right")),
            _ => Written::Itself,
        },
        // An assignment to a variable, or to a property of `$this`, declares it and is no write.
        "assignment_expression" | "augmented_assignment_expression" => {
            Written::assignment_in_fields(node)
        }
        _ => Written::Itself,
    }
}

/// An array is a record if any element has a key. An element without one then has the next number.
fn array(node: Node) -> Written {
    if !node.children().any(|element| element.has_token("=>")) {
        return Written::List(node.children().map(element_value).collect());
    }
    let mut entries = Vec::new();
    let mut next_index = 0_usize;
    for element in node.children() {
        let value = element_value(element);
        let key = if element.has_token("=>") {
            element.first_child().into()
        } else if matches!(value, Written::Spread(_)) {
            Written::Unknown
        } else {
            let index = next_index.to_string();
            next_index += 1;
            Written::Text(index.into(), element.line())
        };
        entries.push([key, value]);
    }
    Written::Record(entries)
}

/// The value of `$value`, `$key => $value` or `...$values`.
fn element_value(element: Node) -> Written {
    match element.children().last() {
        Some(spread) if spread.is("variadic_unpacking") => Written::spread(spread.first_child()),
        value => value.into(),
    }
}

fn annotations(declaration: Node) -> Vec<Node> {
    declaration.field_children("attributes").flat_map(Node::children).collect()
}
