//! Methods, constructors, operators, indexers, local functions and lambdas.

use super::calls::arguments;
use super::headers::{attributes, has_modifier, symbol_header};
use super::types::{declared_type, lower_type, type_parameters};
use crate::facts::{Flags, SymbolKind};
use crate::lang::class_based::{
    CONSTRUCTOR, Construct, DefinedName, ELEMENT, Function, INDEX, Parameter,
};
use crate::lang::syntax::Node;

/// The member name of a function that code cannot call by name, such as an operator.
const UNNAMED_MEMBER: &str = "";

pub fn function(node: Node) -> Function {
    let parameters = node.field("parameters").map_or_else(Vec::new, parameters);
    let first_parameter = node.field_children("parameters").next();
    let is_extension = first_parameter.is_some_and(|first| has_modifier(first, "this"));
    let body = node.field("body").or(node.field("value")).or(node.field("accessors"));

    // A partial method's signature stands for the part that has the body.
    let is_prototype = body.is_none() && has_modifier(node, "partial");
    let kind = if is_prototype { SymbolKind::Prototype } else { SymbolKind::Function };
    let header = function_name(node).map(|name| {
        symbol_header(node, name, kind)
            .with_flag_if(Flags::TAKES_RECEIVER, is_extension)
            .with_flag_if(Flags::PROTOTYPE, is_prototype)
    });
    let result_type = node.field("returns").or(node.field("type"));
    Function {
        header,
        member: special_member_name(node).map(Into::into),
        generics: type_parameters(node),
        receiver: if is_extension { extended_type(&parameters) } else { None },
        parameters,
        result: Some(result_type.map_or(Construct::Null, lower_type)),
        body: body.map(|body| function_body(node, body)),
        ..Function::default()
    }
}

/// An operator is named by its sign, an indexer `this`, and a conversion `operator`.
fn function_name(function: Node) -> Option<Node> {
    let name = function.field("name").or(function.field("operator"));
    name.or_else(|| function.all_children().find(|part| part.is("this") || part.is("operator")))
}

/// The member that a function is filed under, if that is not its name.
fn special_member_name(function: Node) -> Option<&'static str> {
    match function.kind() {
        "method_declaration" | "local_function_statement" => None,
        "constructor_declaration" if !has_modifier(function, "static") => Some(CONSTRUCTOR),
        "indexer_declaration" => Some(INDEX),
        _ => Some(UNNAMED_MEMBER),
    }
}

/// The `Cart` of `Total(this Cart cart)`. The parameter already counts as a reference to it.
fn extended_type<'t>(parameters: &[Parameter<'t>]) -> Option<Construct<'t>> {
    let declared = parameters.first()?.declared.clone()?;
    Some(Construct::Unreferenced(Box::new(declared)))
}

fn function_body<'t>(function: Node<'t>, body: Node<'t>) -> Construct<'t> {
    let mut steps = vec![attributes(function)];
    if let Some(initializer) = function.child_of_kind("constructor_initializer") {
        steps.push(constructor_initializer(initializer));
    }
    steps.push(block_or_returned_value(body));
    Construct::Sequence(steps)
}

/// `: this(…)` or `: base(…)`
fn constructor_initializer(node: Node) -> Construct {
    let class =
        if node.has_token("this") { Construct::EnclosingClass } else { Construct::BaseClass };
    let keyword = node.all_children().next().map(DefinedName::from);
    class.instantiate(keyword, arguments(node.child_of_kind("argument_list")))
}

/// `{ … }` or `=> value`
fn block_or_returned_value(body: Node) -> Construct {
    match body.kind() {
        "block" | "accessor_list" => Construct::Children(body),
        _ => Construct::from(body).returned(),
    }
}

/// `item => …`, `(a, b) => …` or `delegate (int a) { … }`
pub fn lambda(node: Node) -> Construct {
    let parameters = match node.child_of_kind("implicit_parameter") {
        Some(name) => vec![Parameter::new(Some(name), None)],
        None => node.child_of_kind("parameter_list").map_or_else(Vec::new, parameters),
    };
    let body = node.field("body").or(node.child_of_kind("block")).map(block_or_returned_value);
    Construct::Lambda(Box::new(Function { parameters, body, ..Function::default() }))
}

pub fn parameters(list: Node) -> Vec<Parameter> {
    let mut parameters = Vec::new();
    for node in list.children() {
        match node.kind() {
            "parameter" => {
                let parameter = Parameter::new(node.field("name"), declared_type(node));
                parameters.push(parameter.declared_by(node).with_default(value_after_equals(node)));
            }
            // The grammar puts the parts of `params T[] name` directly in the list.
            "identifier" if node.field_name() == "name" => {
                let array = list.field("type").map(lower_type);
                let element = array.map(|array| array.via_member(ELEMENT));
                parameters.push(Parameter::new(Some(node), element).rest_if(true));
            }
            _ => {}
        }
    }
    parameters
}

/// The initial value of a variable, or the default of a parameter.
pub fn value_after_equals(node: Node) -> Option<Node> {
    if node.has_token("=") { node.children().last() } else { None }
}
