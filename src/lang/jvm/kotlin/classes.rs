//! Classes, interfaces, objects and enums.

use super::arguments::arguments;
use super::declarations::value_after_equals;
use super::functions::parameter;
use super::headers::{annotations, has_modifier, identifier, symbol_header};
use super::types::{last_type, lower_type, type_parameters};
use crate::facts::{Flags, ParameterKind, SymbolKind};
use crate::lang::class_based::{
    COMPONENTS, Class, Construct, DefinedName, Function, Parameter, Pattern, SymbolHeader, Variable,
};
use crate::lang::jvm::shared::{enum_base, enum_constant};
use crate::lang::syntax::Node;

/// `detached_body` has the members of an object literal that the grammar took for a lambda.
pub fn class<'t>(node: Node<'t>, detached_body: Option<Node<'t>>) -> Construct<'t> {
    let kind = class_kind(node);
    let body = node.child_of_kind("class_body").or(node.child_of_kind("enum_class_body"));
    let header = node.child_of_kind("type_identifier").map(|name| {
        symbol_header(node, name, kind, body)
            .with_flag_if(Flags::INTERFACE, kind == SymbolKind::Interface)
            .with_flag_if(Flags::ABSTRACT, may_omit_inherited_members(node))
    });
    let mut class = Class {
        header,
        generics: type_parameters(node),
        bases: Vec::new(),
        body: vec![annotations(node)],
    };
    if let Some(constructor) = node.child_of_kind("primary_constructor") {
        add_primary_constructor(&mut class, node, constructor);
    }
    if has_modifier(node, "data") {
        class.body.push(copy_method());
    }
    for base in node.children_of_kind("delegation_specifier").filter_map(Node::first_child) {
        add_base(&mut class, base);
    }
    if kind == SymbolKind::Enum
        && let Some(header) = header
    {
        class.bases.push(enum_base(header.name));
    }
    if let Some(members) = body.or(detached_body) {
        class.body.push(Construct::Children(members));
    }
    class.into()
}

fn class_kind(node: Node) -> SymbolKind {
    if node.has_token("interface") {
        SymbolKind::Interface
    } else if node.has_token("enum") {
        SymbolKind::Enum
    } else {
        SymbolKind::Class
    }
}

/// Whether a class need not write out the members that its interfaces require.
fn may_omit_inherited_members(node: Node) -> bool {
    let delegates = node.children().any(|part| part.child_of_kind("explicit_delegation").is_some());
    delegates || has_modifier(node, "sealed") || has_modifier(node, "expect")
}

/// `class Cart(val size: Int, label: String)`
fn add_primary_constructor<'t>(
    class: &mut Class<'t>,
    declaration: Node<'t>,
    constructor: Node<'t>,
) {
    let parameter_nodes = || constructor.children_of_kind("class_parameter");
    let parameters = parameter_nodes().map(|node| parameter(node, value_after_equals(node)));
    class.add_primary_constructor(parameters.collect());

    let is_data_class = has_modifier(declaration, "data");
    for (index, node) in parameter_nodes().enumerate() {
        let Some(name) = node.child_of_kind("simple_identifier").map(identifier) else { continue };
        // Without `val` or `var` a parameter is no symbol, but the initializers still see it.
        let mut variable = Variable {
            pattern: Pattern::Name(name),
            declared: property_type(node),
            ..Variable::default()
        };
        if node.child_of_kind("binding_pattern_kind").is_some() {
            let header = SymbolHeader::new(name, SymbolKind::Field, node, None);
            variable.header = Some(SymbolHeader { flags: Flags::PROMOTED, ..header });
        }
        class.body.push(variable.into());
        if is_data_class && let Some(&component) = COMPONENTS.get(index) {
            class.body.push(generated_method(component, property_type(node)).into());
        }
    }
}

/// The type that a constructor's parameter has inside the class. A `vararg` is an array there.
fn property_type(parameter: Node) -> Option<Construct> {
    let declared = last_type(parameter)?;
    Some(if has_modifier(parameter, "vararg") { declared.wrapped_in("Array") } else { declared })
}

/// A data class's `copy`, which is taken to accept any arguments.
fn copy_method<'t>() -> Construct<'t> {
    let parameters = vec![
        Parameter { kind: ParameterKind::Rest, ..Parameter::new(None, None) },
        Parameter { kind: ParameterKind::RestNamed, ..Parameter::new(None, None) },
    ];
    Function { parameters, sets_fields: true, ..generated_method("copy", Some(Construct::This)) }
        .into()
}

/// A method that the compiler writes. It is no symbol.
fn generated_method<'t>(name: &'static str, result: Option<Construct<'t>>) -> Function<'t> {
    Function {
        member: Some(name.into()),
        result,
        body: Some(Construct::Unknown),
        ..Function::default()
    }
}

/// `Interface`, `Base(…)` or `Interface by delegate`
fn add_base<'t>(class: &mut Class<'t>, base: Node<'t>) {
    let base_type = if base.is("user_type") { Some(lower_type(base)) } else { last_type(base) };
    if let Some(mut base_type) = base_type {
        // The constructor's call already counts as a reference to the base.
        if base.is("constructor_invocation") {
            base_type = Construct::Unreferenced(Box::new(base_type));
        }
        class.bases.push(base_type);
    }
    match base.kind() {
        "constructor_invocation" => class.body.push(base.into()),
        "explicit_delegation" => class.body.push(base.children().last().into()),
        _ => {}
    }
}

/// A companion's members are taken as static members of the class, and its name as another name
/// for the class.
pub fn companion_object(node: Node) -> Construct {
    let bases = node.children_of_kind("delegation_specifier");
    let mut members: Vec<Construct> = bases.map(Construct::Children).collect();
    let text = node.child_of_kind("type_identifier").map_or("Companion", Node::text);
    let name = DefinedName { text, line: node.line() };
    members.push(Variable::local(Pattern::Name(name), Some(Construct::EnclosingClass), None));
    if let Some(body) = node.child_of_kind("class_body") {
        members.push(Construct::Children(body));
    }
    Construct::StaticMembers(Box::new(Construct::Sequence(members)))
}

/// `RED` or `RED(255) { … }`
pub fn enum_entry(node: Node) -> Construct {
    let Some(name) = node.child_of_kind("simple_identifier") else { return Construct::Unknown };
    // The constructor's call is listed only where the source shows one.
    let has_arguments = node.child_of_kind("value_arguments").is_some();
    let site_name = if has_arguments { Some(identifier(name)) } else { None };
    let constructor_call = Construct::EnclosingClass.instantiate(site_name, arguments(node));
    enum_constant(name, node, constructor_call, node.child_of_kind("class_body"))
}
