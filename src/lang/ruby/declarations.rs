//! Classes, modules, methods, aliases and blocks.

use crate::facts::{Flags, ParameterKind, SymbolKind};
use crate::lang::class_based::{
    Class, Construct, DefinedName, Extension, Function, Import, ImportedNames, NameUse, Parameter,
    Pattern, SymbolHeader,
};
use crate::lang::syntax::Node;

/// The names that a block without a list of parameters has for its arguments.
const IMPLICIT_PARAMETERS: [&str; 3] = ["it", "_1", "_2"];

/// `class Shop::Cart < Base … end` or `module Shop … end`
pub fn class(node: Node) -> Construct {
    let Some(path) = node.field("name") else { return Construct::Unknown };
    let name = path.field("name").unwrap_or(path);
    let kind = if node.is("module") { SymbolKind::Module } else { SymbolKind::Class };
    // Any class may be reopened, so each declaration is only a part of it.
    let header = symbol_header(node, name, kind).with_flag_if(Flags::PARTIAL, true);
    let bases = node.field_children("superclass").map(|base| Construct::from(base).instance());
    let class = Class {
        header: Some(header),
        generics: Vec::new(),
        bases: bases.collect(),
        body: vec![node.field("body").into()],
    };
    match path.field("scope") {
        Some(owner) => add_to_class(owner, class.into()),
        None => class.into(),
    }
}

/// The signature ends at the body or, if there is none, at `end`.
fn symbol_header<'t>(declaration: Node<'t>, name: Node<'t>, kind: SymbolKind) -> SymbolHeader<'t> {
    let after_signature = declaration.field("body").or_else(|| declaration.all_children().last());
    SymbolHeader::new(name, kind, declaration, after_signature)
}

/// Puts a member into the class or module that `owner` names.
fn add_to_class<'t>(owner: Node<'t>, member: Construct<'t>) -> Construct<'t> {
    let constants = owner.descendants().filter(|part| part.is("constant"));
    let extension = Extension {
        path: constants.map(DefinedName::from).collect(),
        generics: Vec::new(),
        target: Construct::from(owner).instance(),
        bases: Vec::new(),
        body: vec![member],
    };
    extension.into()
}

/// `def total`, `def self.build` or `def Cart.build`
pub fn method(node: Node) -> Construct {
    let Some(name) = node.field("name") else { return Construct::Unknown };
    let takes_keywords = node
        .field_children("parameters")
        .any(|parameter| matches!(parameter.kind(), "keyword_parameter" | "hash_splat_parameter"));
    let header = symbol_header(node, name, SymbolKind::Function)
        .with_flag_if(Flags::STATIC, node.is("singleton_method"))
        .with_flag_if(Flags::PACKS_KEYWORDS, !takes_keywords);
    let function = Function {
        header: Some(header),
        parameters: node.field_children("parameters").map(parameter).collect(),
        body: Some(Construct::from(node.field("body")).returned()),
        ..Function::default()
    };
    match node.field("object") {
        Some(owner) if matches!(owner.kind(), "constant" | "scope_resolution") => {
            add_to_class(owner, function.into())
        }
        _ => function.into(),
    }
}

/// `alias size length`
pub fn alias_statement(node: Node) -> Construct {
    let Some(name) = node.field("name") else { return Construct::Unknown };
    let Some(original) = node.field("alias") else { return Construct::Unknown };
    alias(name, original)
}

/// Another name for a method. It is lowered as an import that names no module.
pub fn alias<'t>(name: Node<'t>, original: Node<'t>) -> Construct<'t> {
    let target = Construct::EnclosingClass.instance().member(unquoted(original), NameUse::Callee);
    let names = ImportedNames::Name(unquoted(name).text, NameUse::Callee);
    Import::new(name.line(), "", target, names).into()
}

/// The name in `:name` or `"name"`.
pub fn unquoted(node: Node) -> DefinedName {
    DefinedName { text: node.text().trim_matches([':', '"', '\'']), line: node.line() }
}

/// `{ |item| … }`, `do |item| … end` or `->(item) { … }`
pub fn block<'t>(parameter_list: Option<Node<'t>>, body: Option<Node<'t>>) -> Construct<'t> {
    let parameters = match parameter_list {
        Some(list) => list.children().map(parameter).collect(),
        None => {
            let line = body.map_or(0, Node::line);
            IMPLICIT_PARAMETERS.iter().map(|name| Parameter::implicit(name, line)).collect()
        }
    };
    let body = Some(Construct::from(body).returned());
    Construct::Lambda(Box::new(Function { parameters, body, ..Function::default() }))
}

fn parameter(node: Node) -> Parameter {
    let mut parameter = Parameter::new(node.field("name"), None).with_default(node.field("value"));
    match node.kind() {
        // `item` or `(key, value)`
        "identifier" | "destructured_parameter" => parameter.pattern = binding_pattern(node),
        // `*items` or `...`
        "splat_parameter" | "forward_parameter" => parameter.kind = ParameterKind::Rest,
        // `**options`
        "hash_splat_parameter" => parameter.kind = ParameterKind::RestNamed,
        // `&block`
        "block_parameter" => {
            parameter.kind = ParameterKind::Optional;
            parameter.default = Some(Construct::Unknown);
        }
        _ => {}
    }
    parameter
}

/// The local variables that a parameter, or the left side of an assignment, declares.
pub fn binding_pattern(node: Node) -> Pattern {
    match node.kind() {
        "identifier" => node.into(),
        // The names in `cart.size, rest = …` declare nothing.
        "call" => Pattern::Tuple(Vec::new()),
        _ => Pattern::Tuple(node.children().map(binding_pattern).collect()),
    }
}
