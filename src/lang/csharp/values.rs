//! Says what each kind of C# node is worth, and finds a declaration's attributes.

use std::borrow::Cow;

use crate::lang::class_based::{ValueRules, Written, WrittenArgument};
use crate::lang::escapes::{StrayBackslash, decode_escapes};
use crate::lang::syntax::Node;

pub static VALUES: ValueRules = ValueRules { read, annotations };

fn read(node: Node) -> Written {
    let field = |name| node.field(name);
    match node.kind() {
        "string_literal" => Written::string(node),
        "raw_string_literal" => Written::raw_string(node),
        "verbatim_string_literal" => verbatim_string(node),
        "interpolated_string_expression" => Written::string_with(node, unescape_interpolated),
        "integer_literal" | "boolean_literal" => Written::spelling(node),
        "invocation_expression" if node.field_text("function") == "nameof" => name_of(node),

        "array_creation_expression" | "implicit_array_creation_expression"
            if let Some(initializer) = node.child_of_kind("initializer_expression") =>
        {
            Written::list(initializer.children())
        }
        "collection_expression" => Written::List(node.children().map(element).collect()),
        "anonymous_object_creation_expression" => anonymous_object(node),
        "element_access_expression" => {
            let key = node.field_children("subscript").next().and_then(Node::first_child);
            Written::subscript(field("expression"), key)
        }
        "conditional_expression" => Written::either(field("consequence"), field("alternative")),
        "binary_expression" => match node.field_text("operator") {
            "+" => Written::sum(field("left"), field("right")),
            "??" => Written::either(field("left"), field("right")),
            _ => Written::Itself,
        },
        "attribute" => {
            let arguments = node.children_inside("attribute_argument_list");
            Written::Construction(arguments.map(attribute_argument).collect())
        }
        "assignment_expression" => Written::assignment_in_fields(node),
        _ => Written::Itself,
    }
}

/// In `$"text"`, a brace is written twice.
fn unescape_interpolated(written: &str) -> Cow<'_, str> {
    if written.contains(['{', '}']) {
        written.replace("{{", "{").replace("}}", "}").into()
    } else {
        decode_escapes(written, StrayBackslash::Dropped)
    }
}

/// `@"text"`, in which a quote is written twice.
fn verbatim_string(node: Node) -> Written {
    let inside = node.text().strip_prefix("@\"").and_then(|rest| rest.strip_suffix('"'));
    match inside {
        Some(text) if text.contains('"') => {
            Written::Text(text.replace("\"\"", "\"").into(), node.line())
        }
        Some(text) => Written::Text(text.into(), node.line()),
        None => Written::Itself,
    }
}

/// `nameof(Cart.Total)` is the text `Total`.
fn name_of(call: Node) -> Written {
    let last_name = call.descendants().filter(|part| part.is("identifier")).last();
    last_name.map_or(Written::Itself, Written::spelling)
}

/// `value` or `..values`
fn element(node: Node) -> Written {
    match node.first_child() {
        Some(spread) if spread.is("spread_element") => Written::spread(spread.first_child()),
        _ => node.into(),
    }
}

/// `new { Size = 1, cart.Owner }`
fn anonymous_object(node: Node) -> Written {
    let mut entries = Vec::new();
    let mut name = None;
    for part in node.children() {
        let next = part.following_siblings().find(|next| !next.is_comment());
        if next.is_some_and(|next| next.is("=")) {
            name = Some(part);
        } else {
            let key = name.take().or(part.field("name")).unwrap_or(part);
            entries.push([Written::spelling(key), part.into()]);
        }
    }
    Written::Record(entries)
}

/// `value`, `name: value` or `Name = value`
fn attribute_argument(node: Node) -> WrittenArgument {
    let has_label = node.children().nth(1).is_some();
    let label = if has_label { node.first_child() } else { None };
    WrittenArgument { label, value: node.children().last().into() }
}

fn annotations(declaration: Node) -> Vec<Node> {
    let lists = declaration.children_of_kind("attribute_list");
    lists.flat_map(|list| list.children_of_kind("attribute")).collect()
}
