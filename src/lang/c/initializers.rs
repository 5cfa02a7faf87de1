//! Initializers in braces, whose designators name the fields of the type that is expected.

use crate::lang::class_based::{Construct, ELEMENT, NameUse};
use crate::lang::syntax::Node;

/// `{ .size = 1, [2] = first, { … } }`
pub fn initializer_list(list: Node) -> Construct {
    Construct::Entries(list.children().map(entry).collect())
}

fn entry(node: Node) -> Construct {
    match node.kind() {
        "initializer_pair" => designated_entry(node),
        "initializer_list" => Construct::Expected.via_member_or_self(ELEMENT).expecting(node),
        _ => node.into(),
    }
}

/// `.outer.items[index] = value`
fn designated_entry(pair: Node) -> Construct {
    let mut designators: Vec<Node> = pair.children().collect();
    let value = designators.pop();
    let mut target = Construct::Expected;
    let mut steps = Vec::new();
    for designator in designators {
        if let Some(name) = designated_field(designator) {
            target = target.member(name, NameUse::Value);
        } else {
            steps.push(designator.into());
            target = target.via_member_or_self(ELEMENT);
        }
    }
    steps.push(target.expecting(value));
    Construct::Sequence(steps)
}

/// The name in `.name`. Only tree-sitter's grammar puts a node around it.
pub fn designated_field(designator: Node) -> Option<Node> {
    match designator.kind() {
        "field_identifier" => Some(designator),
        "field_designator" => designator.first_child(),
        _ => None,
    }
}
