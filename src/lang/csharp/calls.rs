//! Calls, `new`, and the initializers that may follow it.

use super::expressions::member_access;
use super::names::identifier;
use super::types::{lower_type, simple_name, type_in_field};
use crate::lang::class_based::{Argument, Construct, DefinedName, ELEMENT, NameUse, builtin};
use crate::lang::syntax::Node;

/// `function(…)`
pub fn invocation(node: Node) -> Construct {
    let function = node.field("function");
    let argument_list = node.field("arguments");
    // `nameof` looks like a function, but is an operator.
    if function.is_some_and(|function| function.text() == "nameof") {
        return Construct::from(argument_list).followed_by(builtin("String"));
    }
    function.map_or(Construct::Unknown, callee).call(arguments(argument_list))
}

/// In a callee, a name with type arguments is a method and not a type.
fn callee(node: Node) -> Construct {
    match node.kind() {
        "generic_name" => simple_name(None, node, NameUse::Value),
        "member_access_expression" | "member_binding_expression" => {
            member_access(node, NameUse::Value)
        }
        _ => node.into(),
    }
}

pub fn arguments(list: Option<Node>) -> Vec<Argument> {
    let Some(list) = list else { return Vec::new() };
    list.children().map(argument).collect()
}

fn argument(node: Node) -> Argument {
    // The value may be a token, such as `this`.
    let value = node.all_children().filter(|part| !part.is_comment()).last();
    Argument::labelled(node.field("name"), value)
}

/// `new Cart(…) { … }`
pub fn object_creation(node: Node) -> Construct {
    construction(node, type_in_field(node, "type").into_class(), None)
}

/// `new(…) { … }`, which makes the type that its place asks for.
pub fn implicit_object_creation(node: Node) -> Construct {
    let keyword =
        node.text().get(.."new".len()).map(|text| DefinedName { text, line: node.line() });
    construction(node, Construct::Expected.type_of(), keyword)
}

fn construction<'t>(
    node: Node<'t>,
    class: Construct<'t>,
    site_name: Option<DefinedName<'t>>,
) -> Construct<'t> {
    let object = class.instantiate(site_name, arguments(node.child_of_kind("argument_list")));
    match node.child_of_kind("initializer_expression") {
        Some(initializer) => object.expecting(initializer),
        None => object,
    }
}

/// `new Item[size] { … }`
pub fn array_creation(node: Node) -> Construct {
    let sizes = node.field("type").and_then(|array_type| array_type.field("rank"));
    let items = node.child_of_kind("initializer_expression");
    Construct::from(sizes).followed_by(type_in_field(node, "type").expecting(items))
}

/// `{ Size = 1 }` or `{ first, second }`: the members or items that a new object starts with.
pub fn initializer(node: Node) -> Construct {
    // A hidden variable, named by a keyword, holds the new object.
    let object_name = DefinedName { text: "new", line: node.line() };
    let entries = node.children().map(|entry| initializer_entry(entry, object_name)).collect();
    Construct::BindExpected(object_name, Box::new(entries))
}

fn initializer_entry<'t>(entry: Node<'t>, object_name: DefinedName<'t>) -> Construct<'t> {
    let object = Construct::value_name(object_name);
    if entry.is("assignment_expression")
        && let Some(member) = entry.field("left")
        && member.is("identifier")
    {
        return object.member(member, NameUse::Value).expecting(entry.field("right"));
    }
    object.via_member(ELEMENT).expecting(entry)
}

/// `item with { Size = 1 }`
pub fn with_expression(node: Node) -> Construct {
    let entries = node.children().skip(1).map(|entry| assigned_member(entry.first_child(), entry));
    Construct::from(node.first_child()).expecting(Construct::Entries(entries.collect()))
}

/// `[Route("cart", Name = "x")]`, whose class may also be called `RouteAttribute`.
pub fn attribute(node: Node) -> Construct {
    let class = node.field("name").map_or(Construct::Unknown, lower_type).into_class();
    let class = Construct::Suffixed(Box::new(class.clone()), "Attribute").or_if_unresolved(class);
    let entries = node.children_inside("attribute_argument_list").map(|argument| {
        // The name before a colon is a parameter's.
        let property = argument.first_child().filter(|_| argument.has_token("="));
        assigned_member(property, argument)
    });
    let instance = Construct::Unreferenced(Box::new(class.instance()));
    instance.expecting(Construct::Entries(entries.collect()))
}

/// An entry that ends in a value, and gives it to the member `name` of the expected type.
fn assigned_member<'t>(name: Option<Node<'t>>, entry: Node<'t>) -> Construct<'t> {
    let member = match name {
        Some(name) => Construct::Expected.member(identifier(name), NameUse::Value),
        None => Construct::Unknown,
    };
    member.expecting(entry.children().last())
}

/// `new { Size = 1, cart.Owner }`. The names before `=` are new, and refer to nothing.
pub fn anonymous_object(node: Node) -> Construct {
    let mut values = Vec::new();
    for part in node.children() {
        let next = part.following_siblings().find(|next| !next.is_comment());
        if !next.is_some_and(|next| next.is("=")) {
            values.push(Construct::from(part));
        }
    }
    Construct::Sequence(values).followed_by(Construct::Unknown)
}
