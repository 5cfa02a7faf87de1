//! Says what each kind of Java node is worth, and finds a declaration's annotations.

use crate::lang::class_based::{ValueRules, Written, WrittenArgument};
use crate::lang::syntax::Node;

pub static VALUES: ValueRules = ValueRules { read, annotations };

fn read(node: Node) -> Written {
    let field = |name| node.field(name);
    match node.kind() {
        "string_literal" => Written::string(node),
        "decimal_integer_literal" | "true" | "false" => Written::spelling(node),
        "array_initializer" | "element_value_array_initializer" => Written::list(node.children()),
        "array_creation_expression" => field("value").into(),
        "array_access" => Written::subscript(field("array"), field("index")),
        "ternary_expression" => Written::either(field("consequence"), field("alternative")),
        "binary_expression" if node.field_text("operator") == "+" => {
            Written::sum(field("left"), field("right"))
        }
        "annotation" => {
            Written::Construction(node.field_children("arguments").map(element).collect())
        }
        "assignment_expression" => Written::assignment_in_fields(node),
        _ => Written::Itself,
    }
}

/// `value` or `name = value`, in an annotation.
fn element(node: Node) -> WrittenArgument {
    if node.is("element_value_pair") {
        WrittenArgument { label: node.field("key"), value: node.field("value").into() }
    } else {
        WrittenArgument { label: None, value: node.into() }
    }
}

fn annotations(declaration: Node) -> Vec<Node> {
    declaration.children_inside("modifiers").collect()
}
