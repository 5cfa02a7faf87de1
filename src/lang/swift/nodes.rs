//! Says which `Construct` each kind of Swift node is.

use super::headers::identifier;
use super::types::{is_type, last_type_or_unknown, lower_type};
use super::{declarations, expressions, functions, statements};
use crate::lang::class_based::{Construct, builtin, to_constructs};
use crate::lang::syntax::Node;

pub fn read(node: Node) -> Construct {
    let field = |name| Construct::from(node.field(name));
    let first = || Construct::from(node.first_child());
    let last = || Construct::from(node.children().last());
    match node.kind() {
        // Declarations
        "import_declaration" => declarations::import(node),
        "class_declaration" | "protocol_declaration" => declarations::type_or_extension(node),
        "enum_entry" => declarations::enum_cases(node),
        "typealias_declaration" | "associatedtype_declaration" => declarations::type_alias(node),
        "function_declaration"
        | "protocol_function_declaration"
        | "init_declaration"
        | "deinit_declaration"
        | "subscript_declaration" => functions::function(node),
        "property_declaration" | "protocol_property_declaration" => declarations::properties(node),
        // The names in these are not looked up.
        "modifiers"
        | "attribute"
        | "directive"
        | "value_argument_label"
        | "operator_declaration"
        | "precedence_group_declaration" => Construct::Unknown,

        // Statements
        "guard_statement" => statements::guard(node),
        "if_statement" | "while_statement" => statements::if_or_while(node),
        "for_statement" => statements::for_loop(node),
        "switch_statement" => statements::switch(node),
        "catch_block" => statements::catch_block(node),
        "do_statement" | "repeat_while_statement" => Construct::block(node),
        "control_transfer_statement" if node.has_token("return") => field("result").returned(),
        "assignment" => field("target").expecting(field("result")),

        // Expressions
        "simple_identifier" if node.text() == "Self" => Construct::EnclosingClass,
        "simple_identifier" => Construct::value_name(identifier(node)),
        "self_expression" => Construct::This,
        "super_expression" => Construct::Super,
        // The members after `\Cart` are those of an instance.
        "key_path_expression" => match node.child_of_kind("type_identifier") {
            Some(root) => Construct::type_name(root).instance(),
            None => Construct::Unknown,
        },
        "navigation_expression" => expressions::member_access(node),
        "prefix_expression" if expressions::is_implicit_member(node) => {
            expressions::implicit_member(node)
        }
        // `value!` has the type of `value`.
        "postfix_expression" => field("target"),
        "call_expression" => expressions::call(node, read),
        "constructor_expression" => expressions::generic_construction(node),
        "lambda_literal" => functions::closure(node),
        "as_expression" => last_type_or_unknown(node).expecting(first()),
        "check_expression" => {
            first().followed_by(last_type_or_unknown(node)).followed_by(builtin("Bool"))
        }
        "ternary_expression" => {
            let branches = vec![field("if_true"), field("if_false")];
            field("condition").followed_by(Construct::Branches(branches))
        }
        "nil_coalescing_expression" | "additive_expression" | "multiplicative_expression" => {
            first().or_if_unknown(last())
        }
        // In `colour == .red`, the left side tells the type of the right.
        "equality_expression" => first().expecting(last()).followed_by(builtin("Bool")),
        "comparison_expression" | "conjunction_expression" | "disjunction_expression" => {
            Construct::children_then(node, builtin("Bool"))
        }
        "infix_expression" | "range_expression" | "dictionary_literal" => {
            Construct::children_then(node, Construct::Unknown)
        }

        // Literals
        "nil_literal" => Construct::Null,
        "tuple_expression" if node.fields("value").count() > 1 => {
            Construct::Tuple(to_constructs(node.fields("value")))
        }
        "array_literal" => Construct::ListLiteral(to_constructs(node.children())),
        "line_string_literal" | "multi_line_string_literal" | "raw_string_literal" => {
            Construct::children_then(node, builtin("String"))
        }
        "integer_literal" | "hex_literal" => builtin("Int"),
        "real_literal" => builtin("Double"),
        "boolean_literal" => builtin("Bool"),

        // A type that stands where a value could, as in `Set<Item>.self`
        _ if is_type(&node) => lower_type(node).into_class(),
        _ => Construct::Children(node),
    }
}
