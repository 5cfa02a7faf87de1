//! Declarations of namespaces, types, properties and variables.

use super::calls::arguments;
use super::functions::{function, parameters, value_after_equals};
use super::headers::{attributes, has_modifier, symbol_header};
use super::names::INVOKE;
use super::types::{declared_type, lower_type, type_parameters};
use crate::facts::{Flags, SymbolKind};
use crate::lang::class_based::{
    Class, Construct, DefinedName, Function, Import, ImportedNames, NameUse, SymbolHeader, Variable,
};
use crate::lang::syntax::Node;

/// `namespace Shop { … }` or `namespace Shop;`
pub fn namespace(node: Node) -> Construct {
    let name = node.field_text("name").split_whitespace().collect();
    if let Some(body) = node.field("body") {
        return Construct::Package(name, Some(Box::new(Construct::Children(body))));
    }
    let after_name: Construct = node.children().skip(1).collect();
    Construct::Package(name, None).followed_by(after_name)
}

/// `using Shop;`, `using static Shop.Prices;` or `using Alias = Shop.Cart;`
pub fn using_directive(node: Node) -> Construct {
    let Some(path) = node.children().last() else { return Construct::Unknown };
    let alias = node.field("name").filter(|&name| name != path);
    let target = if alias.is_some() || node.has_token("static") {
        lower_type(path).into_class()
    } else {
        Construct::RelativePackage(path.text().trim_start_matches("global::").to_owned())
    };
    let names = match alias {
        Some(alias) => ImportedNames::Name(alias.text(), NameUse::Type),
        None => ImportedNames::Everything,
    };
    let mut import = Import::new(node.line(), path.text(), target, names);
    import.is_shared = node.has_token("global");
    import.into()
}

/// A class, record, struct, interface or enum.
pub fn class(node: Node, kind: SymbolKind) -> Construct {
    let Some(name) = node.field("name") else { return Construct::Unknown };
    let header = symbol_header(node, name, kind)
        .with_flag_if(Flags::INTERFACE, kind == SymbolKind::Interface)
        .with_flag_if(Flags::PARTIAL, has_modifier(node, "partial"));
    let mut class = Class {
        header: Some(header),
        generics: type_parameters(node),
        bases: Vec::new(),
        body: vec![attributes(node)],
    };
    add_primary_constructor(&mut class, node);
    for base in node.children_inside("base_list") {
        add_base(&mut class, base);
    }
    if let Some(body) = node.field("body") {
        class.body.push(Construct::Children(body));
    }
    class.into()
}

/// `class Cart(int size)`. A record's parameters are properties. Those of any other type are no
/// symbols, though its members see them.
fn add_primary_constructor<'t>(class: &mut Class<'t>, declaration: Node<'t>) {
    let Some(list) = declaration.child_of_kind("parameter_list") else { return };
    let is_record = declaration.is("record_declaration");
    let parameters = parameters(list);
    for (node, parameter) in list.children().zip(&parameters) {
        let mut variable = Variable {
            pattern: parameter.pattern.clone(),
            declared: parameter.declared.clone(),
            ..Variable::default()
        };
        if is_record && let Some(name) = node.field("name") {
            let header = SymbolHeader::new(name, SymbolKind::Property, node, None);
            variable.header = Some(SymbolHeader { flags: Flags::PROMOTED, ..header });
        }
        class.body.push(variable.into());
    }
    class.add_primary_constructor(parameters);
}

/// One entry of the list after `:`. In `Base(size)`, the grammar puts the arguments either inside
/// the entry or in an entry of their own.
fn add_base<'t>(class: &mut Class<'t>, entry: Node<'t>) {
    if let Some(argument_list) = entry.child_of_kind("argument_list") {
        class.bases.push(lower_type(entry.field("type").unwrap_or(entry)));
        add_base_constructor_call(class, argument_list);
    } else if entry.is("argument_list") {
        add_base_constructor_call(class, entry);
    } else {
        class.bases.push(lower_type(entry));
    }
}

fn add_base_constructor_call<'t>(class: &mut Class<'t>, argument_list: Node<'t>) {
    let base_name = class.bases.last().and_then(Construct::last_name);
    class.body.push(Construct::BaseClass.instantiate(base_name, arguments(Some(argument_list))));
}

pub fn enum_member(node: Node) -> Construct {
    let Some(name) = node.field("name") else { return Construct::Unknown };
    Variable::variant(name, node, node.field("value").map(Construct::from))
}

/// `delegate int Price(Item item);` is a class whose one member is `Invoke`.
pub fn delegate(node: Node) -> Construct {
    let invoke = Function {
        header: None,
        member: Some(INVOKE.into()),
        generics: Vec::new(),
        ..function(node)
    };
    let header = node.field("name").map(|name| {
        symbol_header(node, name, SymbolKind::Type).with_flag_if(Flags::STRUCTURAL, true)
    });
    let generics = type_parameters(node);
    Class { header, generics, bases: Vec::new(), body: vec![invoke.into()] }.into()
}

/// A property, or an event that has accessors.
pub fn property(node: Node) -> Construct {
    let Some(name) = node.field("name") else { return Construct::Unknown };
    let value = node.field("value").map(Construct::from);
    let accessors = node.field_children("accessors");
    // Accessors without bodies are a requirement in an interface. In a class, the compiler
    // writes them.
    let has_accessor_body = accessors.clone().any(|accessor| accessor.field("body").is_some());
    let header = symbol_header(node, name, SymbolKind::Property)
        .with_flag_if(Flags::BODILESS, value.is_none() && !has_accessor_body)
        .with_flag_if(Flags::ABSTRACT, has_modifier(node, "abstract"));
    let mut property = Variable::named(header, node.field("type").map(lower_type), value);
    property.accessors.extend(accessors.map(accessor_body));
    property.accessors.push(attributes(node));
    property.into()
}

/// Every accessor except `get` has the implicit parameter `value`.
fn accessor_body(accessor: Node) -> Construct {
    let Some(body) = accessor.field("body") else { return Construct::Unknown };
    if accessor.field_text("name") == "get" {
        return body.into();
    }
    let value = DefinedName { text: "value", line: body.line() };
    Construct::BindExpected(value, Box::new(body.into()))
}

/// `private int width, height;`
pub fn fields(node: Node) -> Construct {
    match node.child_of_kind("variable_declaration") {
        Some(declaration) => variables(node, declaration),
        None => Construct::Unknown,
    }
}

/// `int a = 1, b`. The `statement` holds the declaration and its modifiers.
pub fn variables<'t>(statement: Node<'t>, declaration: Node<'t>) -> Construct<'t> {
    let is_constant = has_modifier(statement, "const");
    let kind = if is_constant { SymbolKind::Constant } else { SymbolKind::Variable };
    let mut variables = Vec::new();
    for declarator in declaration.children_of_kind("variable_declarator") {
        let Some(name) = declarator.field("name") else { continue };
        let header = symbol_header(statement, name, kind);
        let value = value_after_equals(declarator).map(Construct::from);
        variables.push(Variable::named(header, declared_type(declaration), value).into());
    }
    Construct::Sequence(variables)
}
