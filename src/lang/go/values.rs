//! Says what each kind of Go node is worth.

use crate::lang::class_based::{ValueRules, Written, WrittenArgument};
use crate::lang::syntax::Node;

pub static VALUES: ValueRules = ValueRules { read, annotations: |_| Vec::new() };

fn read(node: Node) -> Written {
    let field = |name| node.field(name);
    match node.kind() {
        "interpreted_string_literal" => Written::string(node),
        "raw_string_literal" => Written::raw_string(node),
        "int_literal" | "true" | "false" => Written::spelling(node),
        "composite_literal" => composite_literal(node),
        "literal_value" => collection(node, field_name),
        "index_expression" => Written::subscript(field("operand"), field("index")),
        "binary_expression" if node.field_text("operator") == "+" => {
            Written::sum(field("left"), field("right"))
        }
        "assignment_statement" => assignment(node),
        "return_statement" if let Some(list) = node.first_child() => {
            let has_one_result = list.children().nth(1).is_none();
            let value = if has_one_result {
                list.first_child().into()
            } else {
                Written::list(list.children())
            };
            Written::Return(Box::new(value))
        }
        _ => Written::Itself,
    }
}

/// `Server{Addr: ":80"}` is a call of its type, while `[]string{…}` and `Header{"key": …}` are
/// collections.
fn composite_literal(node: Node) -> Written {
    let Some(body) = node.field("body") else { return Written::Itself };
    match node.field("type").map_or("", Node::kind) {
        "type_identifier" | "qualified_type" | "generic_type" => {}
        _ => return collection(body, Written::Of),
    }
    let mut arguments = Vec::new();
    for element in body.children() {
        let label = key_of(element);
        if label.is_some_and(|label| !label.is("identifier")) {
            return collection(body, Written::Of);
        }
        arguments.push(WrittenArgument { label, value: value_of(element) });
    }
    Written::Construction(arguments)
}

/// The `{…}` of a literal, which is a record if its elements have keys.
fn collection<'t>(body: Node<'t>, read_key: fn(Node<'t>) -> Written<'t>) -> Written<'t> {
    if body.child_of_kind("keyed_element").is_none() {
        return Written::List(body.children().map(value_of).collect());
    }
    let entry = |element| [key_of(element).map_or(Written::Unknown, read_key), value_of(element)];
    Written::Record(body.children().map(entry).collect())
}

/// In a literal without a type, a bare name is taken for a field of a struct.
fn field_name(key: Node) -> Written {
    if key.is("identifier") { Written::spelling(key) } else { key.into() }
}

fn key_of(element: Node) -> Option<Node> {
    element.field("key")?.first_child()
}

fn value_of(element: Node) -> Written {
    element.field("value").unwrap_or(element).first_child().into()
}

/// `a, b = first, second` or `a += more`. The results of one call are not told apart.
fn assignment(node: Node) -> Written {
    let targets = node.field_children("left");
    let values = node.field_children("right");
    match (targets.clone().count(), values.clone().count()) {
        (1, 1) => Written::assignment(targets.last(), node.field_text("operator"), values.last()),
        (num_targets, num_values) if num_targets == num_values => {
            Written::Assignments(targets.zip(values.map(Written::Of)).collect())
        }
        _ => Written::Itself,
    }
}
