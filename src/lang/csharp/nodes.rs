//! Says which `Construct` each kind of C# node is.

use super::names::{AWAITED, identifier};
use super::types::{lower_type, type_in_field};
use super::{calls, declarations, expressions, functions, patterns, statements};
use crate::facts::SymbolKind;
use crate::lang::class_based::{Construct, NameUse, builtin, to_constructs};
use crate::lang::syntax::Node;

pub fn read(node: Node) -> Construct {
    let field = |name| Construct::from(node.field(name));
    match node.kind() {
        // Declarations
        "namespace_declaration" | "file_scoped_namespace_declaration" => {
            declarations::namespace(node)
        }
        "using_directive" => declarations::using_directive(node),
        "class_declaration" | "record_declaration" => declarations::class(node, SymbolKind::Class),
        "struct_declaration" => declarations::class(node, SymbolKind::Struct),
        "interface_declaration" => declarations::class(node, SymbolKind::Interface),
        "enum_declaration" => declarations::class(node, SymbolKind::Enum),
        "enum_member_declaration" => declarations::enum_member(node),
        "delegate_declaration" => declarations::delegate(node),
        "method_declaration"
        | "constructor_declaration"
        | "destructor_declaration"
        | "operator_declaration"
        | "conversion_operator_declaration"
        | "indexer_declaration"
        | "local_function_statement" => functions::function(node).into(),
        "property_declaration" | "event_declaration" => declarations::property(node),
        "field_declaration" | "event_field_declaration" => declarations::fields(node),
        "variable_declaration" => declarations::variables(node, node),
        "attribute" => calls::attribute(node),
        kind if kind.starts_with("preproc_") => Construct::Unknown,

        // Statements, query clauses and patterns
        "global_statement" => Construct::LocalCode(Box::new(Construct::Children(node))),
        "block" | "for_statement" | "using_statement" | "fixed_statement" | "catch_clause"
        | "query_expression" => Construct::block(node),
        "foreach_statement" => statements::foreach(node),
        "from_clause" | "join_clause" => statements::query_source(node),
        "let_clause" => statements::query_variable(node),
        "catch_declaration" | "declaration_pattern" | "declaration_expression" | "var_pattern" => {
            statements::declaration_pattern(node)
        }
        "recursive_pattern" => statements::recursive_pattern(node),
        "property_pattern_clause" => {
            Construct::Entries(node.children().map(patterns::property_subpattern).collect())
        }
        "subpattern" => Construct::Unknown.expecting(node.children().last()),
        "and_pattern" | "or_pattern" => Construct::Entries(to_constructs(node.children())),
        "switch_statement" => patterns::switch_statement(node),
        "switch_section" | "switch_expression_arm" => patterns::switch_case(node),
        "type_pattern" => type_in_field(node, "type"),
        "assignment_expression" => statements::assignment(node),
        "return_statement" => Construct::from(node.first_child()).returned(),

        // Expressions
        "identifier" => Construct::value_name(identifier(node)),
        "this" => Construct::This,
        "member_access_expression" | "member_binding_expression" => {
            expressions::member_access(node, NameUse::Type)
        }
        "conditional_access_expression" => expressions::conditional_access(node),
        "element_binding_expression" => expressions::conditional_element_access(node),
        "element_access_expression" => expressions::element_access(node),
        "invocation_expression" => calls::invocation(node),
        "object_creation_expression" => calls::object_creation(node),
        "implicit_object_creation_expression" => calls::implicit_object_creation(node),
        "array_creation_expression" => calls::array_creation(node),
        "implicit_array_creation_expression" => {
            let items = node.children().flat_map(Node::children);
            Construct::ListLiteral(to_constructs(items))
        }
        "initializer_expression" | "collection_expression" => calls::initializer(node),
        "anonymous_object_creation_expression" => calls::anonymous_object(node),
        "lambda_expression" | "anonymous_method_expression" => functions::lambda(node),
        "cast_expression" => type_in_field(node, "type").expecting(field("value")),
        "as_expression" => field("left").followed_by(type_in_field(node, "right")),
        "is_pattern_expression" => {
            let test = field("expression").expecting(field("pattern"));
            test.followed_by(builtin("Boolean"))
        }
        "is_expression" => {
            let test = field("left").followed_by(type_in_field(node, "right"));
            test.followed_by(builtin("Boolean"))
        }
        "conditional_expression" => {
            let branches = vec![field("consequence"), field("alternative")];
            field("condition").followed_by(Construct::Branches(branches))
        }
        "switch_expression" => patterns::switch_expression(node),
        "with_expression" => calls::with_expression(node),
        "await_expression" => Construct::from(node.first_child()).via_member(AWAITED),
        "throw_expression" => Construct::children_then(node, Construct::Null),
        "binary_expression" => expressions::binary(node),
        "tuple_expression" => {
            let values = node.children().filter_map(|item| item.children().last());
            Construct::Tuple(to_constructs(values))
        }
        "default_expression" => type_in_field(node, "type").or_if_unknown(Construct::Expected),
        "typeof_expression" => type_in_field(node, "type").followed_by(builtin("Type")),

        // Literals
        "null_literal" => Construct::Null,
        "string_literal"
        | "verbatim_string_literal"
        | "raw_string_literal"
        | "interpolated_string_expression" => Construct::children_then(node, builtin("String")),
        "character_literal" => builtin("Char"),
        "boolean_literal" => builtin("Boolean"),
        "integer_literal" if node.text().ends_with(['l', 'L']) => builtin("Int64"),
        "integer_literal" => builtin("Int32"),
        "real_literal" => match node.text().chars().last() {
            Some('f' | 'F') => builtin("Single"),
            Some('m' | 'M') => builtin("Decimal"),
            _ => builtin("Double"),
        },

        // A type that stands where a value could, as in `List<int>.Empty`
        "generic_name" | "predefined_type" | "qualified_name" | "alias_qualified_name" => {
            lower_type(node).into_class()
        }
        _ => Construct::Children(node),
    }
}
