//! Declarations of packages, imports, types, methods and variables, and lambdas.

use super::expressions::arguments;
use super::types::{declared_type, lower_type, type_parameters, with_dimensions};
use crate::facts::{Flags, SymbolKind};
use crate::lang::class_based::{
    CONSTRUCTOR, Class, Construct, Function, NameUse, Parameter, Pattern, SymbolHeader, Variable,
};
use crate::lang::jvm::shared::{self, ImportKind};
use crate::lang::syntax::Node;

/// `package com.example.shop;`
pub fn package(node: Node) -> Construct {
    let name = node.children().last().map_or("", Node::text);
    Construct::Package(name.split_whitespace().collect(), None)
}

/// `import shop.Cart;`, `import shop.*;` or `import static shop.Prices.total;`
pub fn import(node: Node) -> Construct {
    let path: Vec<Node> = node.descendants().filter(|part| part.is("identifier")).collect();
    let kind = if node.child_of_kind("asterisk").is_some() {
        ImportKind::Wildcard
    } else {
        let name_use = if node.has_token("static") { NameUse::Any } else { NameUse::Type };
        ImportKind::Single { alias: None, name_use }
    };
    shared::import(node, &path, kind)
}

fn has_modifier(declaration: Node, modifier: &str) -> bool {
    declaration.child_of_kind("modifiers").is_some_and(|modifiers| modifiers.has_token(modifier))
}

/// A declaration's annotations, which the grammar puts among its modifiers.
fn annotations(declaration: Node) -> Construct {
    declaration.child_of_kind("modifiers").into()
}

/// A class, record, interface, annotation type or enum.
pub fn class(node: Node, kind: SymbolKind) -> Construct {
    let header = SymbolHeader::from_fields(node, kind)
        .map(|header| header.with_flag_if(Flags::INTERFACE, kind == SymbolKind::Interface));
    let mut bases = declared_bases(node);
    if kind == SymbolKind::Enum
        && let Some(header) = header
    {
        bases.push(shared::enum_base(header.name));
    }
    let mut body = vec![annotations(node)];
    for component in node.field_children("parameters") {
        add_record_component(&mut body, node, component);
    }
    if let Some(members) = node.field("body") {
        body.push(Construct::Children(members));
    }
    Class { header, generics: type_parameters(node), bases, body }.into()
}

/// The types after `extends` and `implements`.
fn declared_bases(class: Node) -> Vec<Construct> {
    let mut bases: Vec<Construct> = class.field_children("superclass").map(lower_type).collect();
    if let Some(clause) = class.field("interfaces").or(class.child_of_kind("extends_interfaces")) {
        let interfaces = clause.children().flat_map(Node::children);
        bases.extend(interfaces.map(lower_type));
    }
    bases
}

/// The `x` of `record Point(int x)` is a field, and also a method unless the record writes one.
fn add_record_component<'t>(
    members: &mut Vec<Construct<'t>>,
    record: Node<'t>,
    component: Node<'t>,
) {
    let Parameter { pattern: Pattern::Name(name), declared, .. } = parameter(component) else {
        return;
    };
    let has_explicit_accessor = record.field_children("body").any(|member| {
        member.field_text("name") == name.text
            && member.field_children("parameters").next().is_none()
    });
    if has_explicit_accessor {
        let header = SymbolHeader::new(name, SymbolKind::Field, component, None);
        members.push(Variable::named(header, declared, None).into());
    } else {
        let accessor = Function {
            header: Some(SymbolHeader::new(name, SymbolKind::Method, component, None)),
            result: declared,
            is_also_field: true,
            body: Some(Construct::Unknown),
            ..Function::default()
        };
        members.push(accessor.into());
    }
}

/// `RED` or `RED(255) { … }`
pub fn enum_constant(node: Node) -> Construct {
    let Some(name) = node.field("name") else { return Construct::Unknown };
    // The constructor's call is listed only where the source shows one.
    let has_arguments = node.field("arguments").is_some();
    let site_name = if has_arguments { Some(name.into()) } else { None };
    let constructor_call = Construct::EnclosingClass.instantiate(site_name, arguments(node));
    shared::enum_constant(name, node, constructor_call, node.field("body"))
}

/// A method, a constructor, or an element of an annotation type.
pub fn method(node: Node) -> Construct {
    let is_constructor = node.kind().ends_with("constructor_declaration");
    let header = SymbolHeader::from_fields(node, SymbolKind::Function)
        .map(|header| header.with_flag_if(Flags::STATIC, has_modifier(node, "static")));
    // Callers pass no argument for `Cart this`.
    let parameter_nodes =
        node.field_children("parameters").filter(|parameter| !parameter.is("receiver_parameter"));
    let function = Function {
        header,
        member: if is_constructor { Some(CONSTRUCTOR.into()) } else { None },
        generics: type_parameters(node),
        parameters: parameter_nodes.map(parameter).collect(),
        result: Some(node.field("type").map_or(Construct::Null, lower_type)),
        body: node.field("body").map(|block| method_body(node, block)),
        ..Function::default()
    };
    let mut steps: Vec<Construct> = node.field_children("parameters").map(annotations).collect();
    if function.body.is_none() {
        steps.push(annotations(node));
    }
    steps.push(function.into());
    Construct::Sequence(steps)
}

/// The thrown types and the annotations are lowered with the block, so that the method is what
/// refers to them.
fn method_body<'t>(method: Node<'t>, block: Node<'t>) -> Construct<'t> {
    let thrown_types = method.children_inside("throws").map(lower_type);
    thrown_types.chain([annotations(method), Construct::Children(block)]).collect()
}

/// `item -> …` or `(a, b) -> { … }`
pub fn lambda(node: Node) -> Construct {
    let parameters = match node.field("parameters") {
        Some(name) if name.is("identifier") => vec![parameter(name)],
        _ => node.field_children("parameters").map(parameter).collect(),
    };
    let body = node.field("body").map(|body| {
        if body.is("block") { Construct::Children(body) } else { Construct::from(body).returned() }
    });
    Construct::Lambda(Box::new(Function { parameters, body, ..Function::default() }))
}

fn parameter(node: Node) -> Parameter {
    match node.kind() {
        "identifier" => Parameter::new(Some(node), None),
        // `Item... items`
        "spread_parameter" => {
            let declarator = node.child_of_kind("variable_declarator");
            let name = declarator.and_then(|declarator| declarator.field("name"));
            let type_node = node.children().find(|child| !child.is("modifiers"));
            Parameter::new(name, type_node.map(lower_type)).rest_if(true).declared_by(node)
        }
        _ => Parameter::new(node.field("name"), variable_type(node, node)).declared_by(node),
    }
}

/// `int a = 1, b;`
pub fn variables(declaration: Node) -> Construct {
    let mut steps = vec![annotations(declaration)];
    for declarator in declaration.fields("declarator") {
        steps.push(variable(declaration, declarator));
    }
    Construct::Sequence(steps)
}

/// The `declaration` has the modifiers and the type, and the `declarator` the name and the value.
pub fn variable<'t>(declaration: Node<'t>, declarator: Node<'t>) -> Construct<'t> {
    let Some(name) = declarator.field("name") else { return Construct::Unknown };
    // A field of an interface is static and final without saying so.
    let is_interface_field = declaration.is("constant_declaration");
    let is_static = is_interface_field || has_modifier(declaration, "static");
    let is_constant = is_interface_field || (is_static && has_modifier(declaration, "final"));
    let kind = if is_constant { SymbolKind::Constant } else { SymbolKind::Variable };
    let header =
        SymbolHeader::new(name, kind, declaration, None).with_flag_if(Flags::STATIC, is_static);
    let value = declarator.field("value").map(Construct::from);
    Variable::named(header, variable_type(declaration, declarator), value).into()
}

/// Brackets may also follow the name, as in `int sizes[]`.
fn variable_type<'t>(declaration: Node<'t>, declarator: Node<'t>) -> Option<Construct<'t>> {
    let element = declared_type(declaration.field("type")?)?;
    Some(with_dimensions(element, declarator))
}
