//! Says what each kind of Ruby node is worth.

use crate::lang::class_based::{ValueRules, Written, unescape_single_quoted};
use crate::lang::syntax::Node;

pub static VALUES: ValueRules = ValueRules { read, annotations: |_| Vec::new() };

fn read(node: Node) -> Written {
    let field = |name| node.field(name);
    match node.kind() {
        "string" if node.text().starts_with('\'') => {
            Written::string_with(node, unescape_single_quoted)
        }
        "string" | "delimited_symbol" | "bare_string" | "bare_symbol" => Written::string(node),
        "regex" => Written::raw_string(node),
        "chained_string" => Written::Joined(node.children().map(Written::Of).collect()),
        "simple_symbol" => Written::Text(node.text().trim_start_matches(':').into(), node.line()),
        "hash_key_symbol" | "integer" | "float" | "true" | "false" => Written::spelling(node),

        "array" | "string_array" | "symbol_array" => {
            Written::List(node.children().map(item).collect())
        }
        "hash" => Written::Record(node.children().map(entry).collect()),
        "element_reference" => Written::subscript(field("object"), node.children().nth(1)),
        "call" if node.field_text("method") == "freeze" => field("receiver").into(),
        "conditional" => Written::either(field("consequence"), field("alternative")),
        "binary" => match node.field_text("operator") {
            "+" => Written::sum(field("left"), field("right")),
            "||" | "or" => Written::either(field("left"), field("right")),
            _ => Written::Itself,
        },
        // The argument `"key" => value`. A hash does not lower its pairs as nodes.
        "pair" => Written::Record(vec![entry(node)]),

        // Any other assignment declares a variable or calls a method.
        "assignment" if field("left").is_some_and(|target| target.is("element_reference")) => {
            Written::assignment_in_fields(node)
        }
        "operator_assignment" => Written::assignment_in_fields(node),
        _ => Written::Itself,
    }
}

/// `value` or `*values`
fn item(node: Node) -> Written {
    if node.is("splat_argument") { Written::spread(node.first_child()) } else { node.into() }
}

/// `key: value`, `key => value` or `**others`
fn entry(node: Node) -> [Written; 2] {
    if node.is("pair") {
        [node.field("key").into(), node.field("value").into()]
    } else {
        [Written::Unknown, Written::spread(node.first_child())]
    }
}
