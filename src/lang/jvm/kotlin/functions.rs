//! Functions, secondary constructors and lambdas.

use super::arguments::arguments;
use super::declarations::binding_pattern;
use super::headers::{annotations, has_modifier, symbol_header};
use super::types::{last_type, receiver_type, type_parameters};
use crate::facts::{ParameterKind, SymbolKind};
use crate::lang::class_based::{CONSTRUCTOR, Construct, DefinedName, Function, Parameter};
use crate::lang::syntax::Node;

pub fn function(node: Node) -> Function {
    let is_constructor = node.is("secondary_constructor");
    let name = node
        .child_of_kind("simple_identifier")
        .or_else(|| node.all_children().find(|part| part.is("constructor")));
    let body = node.child_of_kind("function_body").or(node.child_of_kind("statements"));
    let result = match last_type(node) {
        Some(declared) => Some(declared),
        None if body.is_some_and(is_expression_body) => None,
        None => Some(Construct::Null),
    };
    let has_code = is_constructor || body.is_some();
    Function {
        header: name.map(|name| symbol_header(node, name, SymbolKind::Function, body)),
        member: if is_constructor { Some(CONSTRUCTOR.into()) } else { None },
        generics: type_parameters(node),
        receiver: receiver_type(node),
        parameters: parameters(node),
        result,
        body: if has_code { Some(function_code(node, body)) } else { None },
        ..Function::default()
    }
}

/// Whether a body is `= value`, whose type is inferred, and not a block.
fn is_expression_body(body: Node) -> bool {
    body.has_token("=")
}

fn function_code<'t>(function: Node<'t>, body: Option<Node<'t>>) -> Construct<'t> {
    let mut steps = vec![annotations(function)];
    if let Some(call) = function.child_of_kind("constructor_delegation_call") {
        steps.push(constructor_delegation(call));
    }
    if let Some(body) = body {
        let code = Construct::Children(body);
        steps.push(if is_expression_body(body) { code.returned() } else { code });
    }
    Construct::Sequence(steps)
}

/// `: this(…)` or `: super(…)`
fn constructor_delegation(call: Node) -> Construct {
    let class =
        if call.has_token("this") { Construct::EnclosingClass } else { Construct::BaseClass };
    let keyword = call.all_children().next().map(DefinedName::from);
    class.instantiate(keyword, arguments(call))
}

/// The grammar puts a parameter's modifiers before it in the list, and its default after it.
fn parameters(function: Node) -> Vec<Parameter> {
    let mut parameters: Vec<Parameter> = Vec::new();
    let mut next_is_vararg = false;
    for part in function.children_inside("function_value_parameters") {
        match part.kind() {
            "parameter_modifiers" => next_is_vararg = part.text().contains("vararg"),
            "parameter" => {
                parameters.push(parameter(part, None).rest_if(next_is_vararg));
                next_is_vararg = false;
            }
            _ => {
                if let Some(previous) = parameters.pop() {
                    parameters.push(previous.with_default(Some(part)));
                }
            }
        }
    }
    // An override inherits the defaults of what it overrides, so any parameter may have one.
    if has_modifier(function, "override") {
        for parameter in &mut parameters {
            if parameter.kind == ParameterKind::Required {
                parameter.kind = ParameterKind::Optional;
                parameter.default = Some(Construct::Unknown);
            }
        }
    }
    parameters
}

pub fn parameter<'t>(node: Node<'t>, default: Option<Node<'t>>) -> Parameter<'t> {
    Parameter::new(node.child_of_kind("simple_identifier"), last_type(node))
        .declared_by(node)
        .with_default(default)
        .rest_if(has_modifier(node, "vararg"))
}

/// `{ item -> … }`, or `{ … }`, whose parameter is `it`.
pub fn lambda(node: Node) -> Construct {
    let parameters = match node.child_of_kind("lambda_parameters") {
        Some(list) => list
            .children()
            .filter(|part| part.kind().ends_with("variable_declaration"))
            .map(|part| Parameter { pattern: binding_pattern(part), ..Parameter::new(None, None) })
            .collect(),
        None => vec![Parameter::implicit("it", node.line())],
    };
    let body = Some(Construct::from(node.child_of_kind("statements")).returned());
    Construct::Lambda(Box::new(Function { parameters, body, ..Function::default() }))
}
