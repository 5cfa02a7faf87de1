//! Member access, calls, and the other syntax that the grammar reads as a call.

use super::headers::identifier;
use super::types::lower_type;
use crate::lang::class_based::{
    Argument, Construct, INDEX, Label, NameUse, call_after_operators, call_before_trailing_lambda,
};
use crate::lang::syntax::Node;

/// `value.name`, `pair.0` or `Cart.self`
pub fn member_access(node: Node) -> Construct {
    let target = Construct::from(node.field("target"));
    let Some(name) = node.field_children("suffix").next() else {
        return target.followed_by(Construct::Unknown);
    };
    if name.text() == "self" {
        return target;
    }
    if !name.is("integer_literal") {
        return target.member(identifier(name), NameUse::Value);
    }
    match name.text().parse() {
        Ok(index) => Construct::TupleElement(Box::new(target), index),
        Err(_) => target.followed_by(Construct::Unknown),
    }
}

/// Whether a node is `.name`, which the grammar reads as a prefix operator.
pub fn is_implicit_member(node: Node) -> bool {
    node.is("prefix_expression") && node.text().starts_with('.')
}

/// `.name` is a static member of the type that its place asks for.
pub fn implicit_member(node: Node) -> Construct {
    let Some(name) = node.first_child() else { return Construct::Unknown };
    Construct::Expected.type_of().member(identifier(name), NameUse::Value)
}

/// `Set<Item>(…)`
pub fn generic_construction(node: Node) -> Construct {
    let class = node.field("constructed_type").map_or(Construct::Unknown, lower_type).into_class();
    let arguments = node.child_of_kind("constructor_suffix").map_or_else(Vec::new, arguments);
    class.instantiate(None, arguments)
}

/// `callee(…) { … }` or `items[index]`. `read` says what a node is, and is used to look into the
/// callee.
pub fn call<'t>(node: Node<'t>, read: fn(Node<'t>) -> Construct<'t>) -> Construct<'t> {
    let Some(mut callee) = node.first_child() else { return Construct::Children(node) };
    let Some(suffix) = node.child_of_kind("call_suffix") else { return Construct::Children(node) };
    let mut all_arguments = arguments(suffix);
    if let Some((function, parenthesized_suffix)) = call_before_trailing_lambda(callee, suffix) {
        all_arguments.splice(0..0, arguments(parenthesized_suffix));
        callee = function;
    }
    let is_subscript = suffix.text().starts_with('[');
    call_after_operators(callee, is_operator, |callee| {
        if is_subscript {
            let item = read(callee).via_member(INDEX);
            argument_values(all_arguments).chain([item]).collect()
        } else {
            call_of(read(callee), callee, all_arguments)
        }
    })
}

fn call_of<'t>(
    callee: Construct<'t>,
    callee_node: Node<'t>,
    arguments: Vec<Argument<'t>>,
) -> Construct<'t> {
    match callee {
        // `self.init(…)`, `super.init(…)` or `Cart.init(…)`
        Construct::Member(owner, name, _) if name.text == "init" => {
            let class = match callee_node.field_text("target") {
                "self" => Construct::EnclosingClass,
                "super" => Construct::BaseClass,
                _ => *owner,
            };
            class.instantiate(Some(name), arguments)
        }
        // `defer { … }` is a statement.
        _ if callee_node.text() == "defer" => argument_values(arguments).collect(),
        // `Self(…)`
        Construct::EnclosingClass => callee.instantiate(Some(callee_node.into()), arguments),
        // `[Item]()`
        _ if callee_node.is("array_literal") => {
            Construct::from(callee_node.first_child()).instance().wrapped_in("Array")
        }
        _ => callee.call(arguments),
    }
}

/// Whether a node is an operator that the grammar wrongly binds more tightly than a call.
fn is_operator(node: Node) -> bool {
    match node.kind().trim_end_matches("_expression") {
        "try" | "await" | "additive" | "multiplicative" | "nil_coalescing" | "comparison"
        | "equality" | "conjunction" | "disjunction" | "infix" | "range" | "ternary" => true,
        "prefix" => !is_implicit_member(node),
        _ => false,
    }
}

/// The arguments in the parentheses, and then the closures that follow them.
fn arguments(suffix: Node) -> Vec<Argument> {
    let parenthesized = suffix.children_inside("value_arguments").map(argument);
    let closures = suffix.children_of_kind("lambda_literal").map(trailing_closure);
    parenthesized.chain(closures).collect()
}

fn argument(node: Node) -> Argument {
    match node.field("value") {
        Some(value) => Argument::labelled(node.child_of_kind("value_argument_label"), value),
        // `move(to:)` has labels without values, and only names a function.
        None => Argument::unknown_spread(Construct::Unknown),
    }
}

/// The first trailing closure has no label, and each further one does.
fn trailing_closure(closure: Node) -> Argument {
    let label = match closure.preceding_siblings().next() {
        Some(name) if name.is("simple_identifier") => Label::Named(name.into()),
        _ => Label::Trailing,
    };
    Argument { label, value: closure.into() }
}

fn argument_values(arguments: Vec<Argument<'_>>) -> impl Iterator<Item = Construct<'_>> {
    arguments.into_iter().map(|argument| argument.value)
}
