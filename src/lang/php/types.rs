//! Types, as the code writes them and as doc comments do.

use super::names::{ARRAY, SCALAR, lower_path};
use crate::lang::class_based::{Construct, DefinedName, NameUse, builtin};
use crate::lang::syntax::Node;

/// Types that a comment nests more deeply than this say nothing about a call.
const MAX_TYPE_DEPTH: u32 = 6;

/// A value of the type that `node` spells.
pub fn lower_type(node: Node) -> Construct {
    match node.kind() {
        "named_type" | "optional_type" => node.first_child().map_or(Construct::Unknown, lower_type),
        "union_type" | "type_list" | "disjunctive_normal_form_type" => {
            Construct::Union(node.children().map(lower_type).collect())
        }
        "intersection_type" => Construct::Intersection(node.children().map(lower_type).collect()),
        _ => named_type(node.into(), Vec::new()),
    }
}

/// A value of the type that a doc comment spells, such as `array<int, Item>|null`.
pub fn lower_documented_type(text: &str, line: u32) -> Construct<'_> {
    parse_type(text, line, 0)
}

fn parse_type(text: &str, line: u32, depth: u32) -> Construct<'_> {
    if depth >= MAX_TYPE_DEPTH {
        return Construct::Unknown;
    }
    let text = text.trim().trim_start_matches('?');
    let parse_inner = |inner| parse_type(inner, line, depth + 1);
    let parse_list = |list, separator| -> Vec<Construct> {
        split_outside_brackets(list, separator).map(parse_inner).collect()
    };
    let is_list = |separator| split_outside_brackets(text, separator).nth(1).is_some();
    if let Some(branches) = branches_of_conditional(text) {
        return Construct::Union(parse_list(branches, ':'));
    }
    if is_list('|') {
        // In `string|class-string<T>`, only the class can tell what `T` is.
        let is_informative = |option: &&str| !matches!(option.trim(), "string" | "null");
        let informative: Vec<&str> =
            split_outside_brackets(text, '|').filter(is_informative).collect();
        return match informative[..] {
            [only] if only.trim().starts_with("class-string<") => parse_inner(only),
            _ => Construct::Union(parse_list(text, '|')),
        };
    }
    if is_list('&') {
        return Construct::Intersection(parse_list(text, '&'));
    }
    if let Some(element) = text.strip_suffix("[]") {
        return parse_inner(element.trim_matches(['(', ')'])).wrapped_in(ARRAY);
    }
    if let Some(inner) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        return parse_inner(inner);
    }
    let Some((name, rest)) = text.split_once('<') else {
        return documented_class(DefinedName { text, line }, Vec::new());
    };
    let type_arguments = parse_list(rest.strip_suffix('>').unwrap_or(rest), ',');
    documented_class(DefinedName { text: name, line }, type_arguments)
}

/// The `A : B` of `$value is Test ? A : B`.
fn branches_of_conditional(text: &str) -> Option<&str> {
    let condition = split_outside_brackets(text, '?').next()?;
    let is_condition = split_outside_brackets(condition, ' ').any(|word| word == "is");
    if is_condition { text.get(condition.len() + 1..) } else { None }
}

/// Like `named_type`, with the generic types that only comments have.
fn documented_class<'t>(
    name: DefinedName<'t>,
    mut type_arguments: Vec<Construct<'t>>,
) -> Construct<'t> {
    match name.text.trim_start_matches('\\').trim_start_matches("non-empty-") {
        "array" | "list" | "iterable" | "Generator" | "Iterator" | "Traversable" => {
            let element = type_arguments.pop().unwrap_or(Construct::Unknown);
            element.wrapped_in(ARRAY)
        }
        "class-string" => type_arguments.pop().unwrap_or(Construct::Unknown).type_of(),
        _ => named_type(name, type_arguments),
    }
}

/// A value of the type with this name.
fn named_type<'t>(name: DefinedName<'t>, type_arguments: Vec<Construct<'t>>) -> Construct<'t> {
    match name.text {
        // `false` marks a failure as `null` does, and neither has members.
        "null" | "void" | "never" | "false" => Construct::Null,
        "string" | "int" | "float" | "bool" | "true" => builtin(SCALAR),
        "array" | "iterable" => builtin(ARRAY),
        "self" | "static" | "$this" => Construct::EnclosingClass.instance(),
        "mixed" | "object" | "callable" | "resource" | "" => Construct::Unknown,
        text if is_class_path(text) => {
            lower_path(name, NameUse::Type).specialized(type_arguments).instance()
        }
        _ => Construct::Unknown,
    }
}

fn is_class_path(text: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '\\')
}

pub fn split_outside_brackets(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |c| {
        match c {
            '<' | '(' | '{' => depth += 1,
            '>' | ')' | '}' => depth -= 1,
            _ => {}
        }
        c == separator && depth == 0
    })
}
