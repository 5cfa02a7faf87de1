//! Says which `Construct` each kind of Ruby node is.

use super::{calls, declarations, statements};
use crate::lang::class_based::{Construct, NameUse, builtin, to_constructs};
use crate::lang::syntax::Node;

/// The stub's class for strings, numbers, arrays, hashes and the other literals.
pub const LITERAL_CLASS: &str = "Core__";

pub fn read(node: Node) -> Construct {
    let field = |name| Construct::from(node.field(name));
    match node.kind() {
        // Declarations
        "class" | "module" => declarations::class(node),
        // `class << self`
        "singleton_class" if node.field_text("value") == "self" => {
            Construct::StaticMembers(Box::new(field("body")))
        }
        "singleton_class" => Construct::block(node),
        "method" | "singleton_method" => declarations::method(node),
        "alias" => declarations::alias_statement(node),

        // Statements and control flow
        "body_statement" | "begin" => statements::body(node),
        "assignment" => statements::assignment(node),
        "operator_assignment" if node.field_text("operator") == "||=" => {
            statements::assignment(node)
        }
        "if" | "unless" | "elsif" | "conditional" => {
            let alternative = node.field("alternative").map_or(Construct::Null, Construct::from);
            let branches = vec![field("consequence"), alternative];
            field("condition").followed_by(Construct::Branches(branches))
        }
        "if_modifier" | "unless_modifier" => {
            let branches = vec![field("body"), Construct::Null];
            field("condition").followed_by(Construct::Branches(branches))
        }
        "case" | "case_match" => {
            let clauses = node.children().filter(|part| part.field_name() != "value");
            field("value").followed_by(Construct::Branches(to_constructs(clauses)))
        }
        "in_clause" => statements::in_clause(node),
        "rescue" => statements::rescue_clause(node),
        "for" => statements::for_loop(node),
        "return" => Construct::from(node.first_child()).returned(),

        // Expressions
        "identifier" => calls::variable_or_call(node),
        "constant" => Construct::value_name(node),
        "scope_resolution" => scoped_constant(node),
        "instance_variable" => Construct::This.member(node, NameUse::Value),
        "self" => Construct::This,
        "super" => calls::bare_super(node),
        "call" => calls::call(node),
        "yield" => calls::yield_call(node),
        "element_reference" => {
            let indexes = node.children().skip(1).map(Construct::from);
            indexes.chain([field("object").via_member("[]")]).collect()
        }
        // In `->(x) { … }`, the parameters stand outside the block.
        "lambda" => {
            let body = node.field("body").and_then(|block| block.field("body"));
            declarations::block(node.field("parameters"), body)
        }
        "block" | "do_block" => declarations::block(node.field("parameters"), node.field("body")),
        "binary" => match node.field_text("operator") {
            "||" | "or" => Construct::Union(vec![field("left"), field("right")]),
            "&&" | "and" => Construct::Children(node),
            _ => Construct::children_then(node, Construct::Unknown),
        },
        "unary"
        | "while"
        | "until"
        | "while_modifier"
        | "until_modifier"
        | "operator_assignment" => Construct::children_then(node, Construct::Unknown),

        // Literals
        "nil" => Construct::Null,
        "hash" => {
            node.children().map(Construct::Children).chain([builtin(LITERAL_CLASS)]).collect()
        }
        "string" | "chained_string" | "heredoc_beginning" | "array" | "string_array"
        | "symbol_array" | "regex" | "range" | "simple_symbol" | "delimited_symbol" | "integer"
        | "float" | "true" | "false" => Construct::children_then(node, builtin(LITERAL_CLASS)),
        _ => Construct::Children(node),
    }
}

/// `Shop::Cart` or `::Cart`
fn scoped_constant(node: Node) -> Construct {
    let Some(name) = node.field("name") else { return Construct::Unknown };
    let scope = node.field("scope").map_or(calls::top_level(), Construct::from);
    scope.member(name, NameUse::Value)
}
