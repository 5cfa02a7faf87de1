//! Says which `Construct` each kind of PHP node is.

use super::names::{SCALAR, lower_path};
use super::{declarations, expressions, statements};
use crate::facts::SymbolKind;
use crate::lang::class_based::{Construct, NameUse, builtin, to_constructs};
use crate::lang::syntax::Node;

pub fn read(node: Node) -> Construct {
    let field = |name| Construct::from(node.field(name));
    match node.kind() {
        // Declarations
        "namespace_definition" => declarations::namespace(node),
        "namespace_use_declaration" => declarations::imports(node),
        "class_declaration" | "anonymous_class" => {
            // Only `new class(…) { … }` has arguments.
            let arguments = Construct::from(node.child_of_kind("arguments"));
            arguments.followed_by(declarations::class(node, SymbolKind::Class))
        }
        "interface_declaration" => declarations::class(node, SymbolKind::Interface),
        "trait_declaration" => declarations::class(node, SymbolKind::Trait),
        "enum_declaration" => declarations::class(node, SymbolKind::Enum),
        "enum_case" => declarations::enum_case(node),
        "use_declaration" => declarations::used_traits(node),
        "function_definition" => declarations::function(node).into(),
        "method_declaration" => declarations::method(node),
        "property_declaration" | "const_declaration" => declarations::properties(node),
        "attribute" => expressions::attribute(node),

        // Statements
        "expression_statement" => statements::expression_statement(node),
        "assignment_expression" | "reference_assignment_expression" => statements::assignment(node),
        "augmented_assignment_expression" if node.field_text("operator") == "??=" => {
            statements::assignment(node)
        }
        "if_statement" => statements::if_statement(node),
        "switch_statement" => {
            let cases = to_constructs(node.field_children("body"));
            field("condition").followed_by(Construct::Branches(cases))
        }
        "foreach_statement" => statements::foreach(node),
        "catch_clause" => statements::catch_clause(node),
        "return_statement" => Construct::from(node.first_child()).returned(),
        // The names in these refer to no definition.
        "named_label_statement" | "goto_statement" | "declare_statement" => Construct::Unknown,

        // Expressions
        "variable_name" if node.text() == "$this" => Construct::This,
        "variable_name" => Construct::LocalOr(node.into(), Box::new(Construct::Unknown)),
        "name" | "qualified_name" => lower_path(node.into(), NameUse::Value),
        "member_access_expression" | "nullsafe_member_access_expression" => {
            expressions::instance_member(node)
        }
        "member_call_expression" | "nullsafe_member_call_expression" => {
            expressions::method_call(node)
        }
        "scoped_call_expression" => expressions::static_call(node),
        "scoped_property_access_expression" => expressions::static_property(node),
        "class_constant_access_expression" => expressions::class_constant(node),
        "function_call_expression" => expressions::function_call(node),
        "object_creation_expression" => expressions::object_creation(node),
        "anonymous_function" | "arrow_function" => {
            Construct::Lambda(Box::new(declarations::function(node)))
        }
        "subscript_expression" => expressions::subscript(node),
        "conditional_expression" => expressions::conditional(node),
        "match_expression" => {
            let arms = node.field_children("body").map(Construct::block).collect();
            field("condition").followed_by(Construct::Branches(arms))
        }
        "binary_expression" => expressions::binary(node),
        "throw_expression" => Construct::children_then(node, Construct::Null),
        "require_expression"
        | "require_once_expression"
        | "include_expression"
        | "include_once_expression" => expressions::include(node),

        // Literals, and operators whose results have no members
        "null" => Construct::Null,
        "array_creation_expression" => Construct::ListLiteral(to_constructs(node.children())),
        "string"
        | "encapsed_string"
        | "heredoc"
        | "integer"
        | "float"
        | "boolean"
        | "cast_expression"
        | "unary_op_expression" => Construct::children_then(node, builtin(SCALAR)),
        _ => Construct::Children(node),
    }
}
