//! Member access, calls, `new`, `include` and operators.

use super::names::{SCALAR, lower_path};
use crate::lang::class_based::{
    Argument, Construct, INDEX, Import, ImportedNames, NameUse, builtin,
};
use crate::lang::syntax::Node;

/// `$object->name`
pub fn instance_member(node: Node) -> Construct {
    member(node.field("object").into(), node.field("name"))
}

/// `Cart::$name`
pub fn static_property(node: Node) -> Construct {
    let name_without_dollar = node.field("name").and_then(Node::first_child);
    member(class_reference(node.field("scope")), name_without_dollar)
}

/// `Cart::NAME`, or `Cart::class`, which stands for the class itself.
pub fn class_constant(node: Node) -> Construct {
    let class = class_reference(node.first_child());
    match node.children().nth(1) {
        Some(name) if name.text() != "class" => member(class, Some(name)),
        _ => class,
    }
}

/// A member whose name is computed, as in `$object->$name`, is unknown.
fn member<'t>(owner: Construct<'t>, name: Option<Node<'t>>) -> Construct<'t> {
    match name {
        Some(name) if name.is("name") => owner.member(name, NameUse::Value),
        computed_name => owner.followed_by(computed_name).followed_by(Construct::Unknown),
    }
}

/// The class before `::`, or after `new` or `instanceof`. It may also be any expression.
fn class_reference(node: Option<Node>) -> Construct {
    let Some(node) = node else { return Construct::Unknown };
    if node.text() == "parent" {
        return Construct::Super;
    }
    match node.kind() {
        "name" | "qualified_name" | "relative_scope" => lower_path(node.into(), NameUse::Type),
        _ => node.into(),
    }
}

/// `name(…)`
pub fn function_call(node: Node) -> Construct {
    Construct::from(node.field("function")).call(arguments(node))
}

/// `$object->name(…)`
pub fn method_call(node: Node) -> Construct {
    instance_member(node).call(arguments(node))
}

/// `Cart::name(…)`
pub fn static_call(node: Node) -> Construct {
    member(class_reference(node.field("scope")), node.field("name")).call(arguments(node))
}

/// `new Cart(…)`, `new static(…)` or `new class { … }`
pub fn object_creation(node: Node) -> Construct {
    let Some(class) = node.first_child() else { return Construct::Unknown };
    if class.is("anonymous_class") {
        return class.into();
    }
    // These keywords are lowered without a name, so the call needs one to be listed under.
    let is_keyword = matches!(class.text(), "self" | "static");
    let site_name = if is_keyword { Some(class.into()) } else { None };
    class_reference(Some(class)).instantiate(site_name, arguments(node))
}

/// `#[Route("/cart")]`
pub fn attribute(node: Node) -> Construct {
    class_reference(node.first_child()).instantiate(None, arguments(node))
}

fn arguments(call: Node) -> Vec<Argument> {
    call.children_inside("arguments").map(argument).collect()
}

/// `$value`, `name: $value`, `...$values`, or the bare `...` that makes a closure.
fn argument(node: Node) -> Argument {
    match node.children().last() {
        Some(value) if !value.is("variadic_unpacking") => {
            Argument::labelled(node.field("name"), value)
        }
        spread => Argument::unknown_spread(spread),
    }
}

/// `$items[$key]`
pub fn subscript(node: Node) -> Construct {
    let mut parts = node.children();
    let item = Construct::from(parts.next()).via_member(INDEX);
    parts.map(Construct::from).chain([item]).collect()
}

/// `$condition ? $a : $b` or `$a ?: $b`
pub fn conditional(node: Node) -> Construct {
    let condition = Construct::from(node.field("condition"));
    let alternative = Construct::from(node.field("alternative"));
    match node.field("body") {
        Some(consequence) => {
            Construct::Branches(vec![condition.followed_by(consequence).scoped(), alternative])
        }
        None => Construct::Union(vec![condition, alternative]),
    }
}

pub fn binary(node: Node) -> Construct {
    match node.field_text("operator") {
        "??" => Construct::Union(vec![node.field("left").into(), node.field("right").into()]),
        "instanceof" => instance_test(node),
        _ => Construct::children_then(node, builtin(SCALAR)),
    }
}

/// `$value instanceof Type`, after which a variable has that type's members too.
fn instance_test(node: Node) -> Construct {
    let class = class_reference(node.field("right"));
    match node.field("left") {
        Some(variable) if variable.is("variable_name") && variable.text() != "$this" => {
            Construct::Narrow(variable.into(), Box::new(class.instance()))
        }
        subject => Construct::from(subject).followed_by(class).followed_by(Construct::Unknown),
    }
}

/// `require 'cart.php'` and `require __DIR__ . '/cart.php'` are imports. Other paths are unknown.
pub fn include(node: Node) -> Construct {
    let parts: Vec<Node> = node
        .descendants()
        .filter(|part| matches!(part.kind(), "string_content" | "variable_name" | "name"))
        .collect();
    let relative_parts = match parts.split_first() {
        Some((first, rest)) if first.text() == "__DIR__" && !rest.is_empty() => rest,
        _ => &parts,
    };
    if let [path] = relative_parts
        && path.is("string_content")
    {
        let target = Construct::Module(path.text().into());
        return Import::new(node.line(), path.text(), target, ImportedNames::Nothing).into();
    }
    Construct::children_then(node, Construct::Unknown)
}
