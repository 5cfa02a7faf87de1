//! Arguments, and the making of objects from them, which declarations and expressions both do.

use super::initializers::designated_field;
use crate::lang::class_based::{Argument, Construct};
use crate::lang::syntax::Node;

/// How a variable or an expression holds its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Indirection {
    /// It is the object itself, so a constructor runs.
    Direct,
    /// It is a pointer, a reference or an array.
    Indirect,
}

/// Reads `(a, b)` or `{a, b}`.
pub fn arguments(list: Node) -> Vec<Argument> {
    list.children().map(argument).collect()
}

/// `value`, `values...` or `.field = value`
fn argument(node: Node) -> Argument {
    match node.kind() {
        "parameter_pack_expansion" => Argument::unknown_spread(node),
        "initializer_pair" => {
            Argument::labelled(node.first_child().and_then(designated_field), node.field("value"))
        }
        _ => Argument::positional(node),
    }
}

/// Returns a value of the type `value_type` that is made from `arguments`.
pub fn construction<'t>(
    value_type: Construct<'t>,
    arguments: Vec<Argument<'t>>,
    indirection: Indirection,
) -> Construct<'t> {
    match value_type {
        Construct::Instance(class) if indirection == Indirection::Direct => {
            class.instantiate(None, arguments)
        }
        _ => arguments.into_iter().map(|argument| argument.value).chain([value_type]).collect(),
    }
}
