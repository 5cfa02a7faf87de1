//! Says which `Construct` each kind of Java node is.

use super::types::{lower_optional_type, lower_type};
use super::{declarations, expressions, statements};
use crate::facts::SymbolKind;
use crate::lang::class_based::{Construct, ELEMENT, NameUse, builtin, to_constructs};
use crate::lang::jvm::shared::number_literal;
use crate::lang::syntax::Node;

pub fn read(node: Node) -> Construct {
    let field = |name| Construct::from(node.field(name));
    match node.kind() {
        // Declarations
        "package_declaration" => declarations::package(node),
        "import_declaration" => declarations::import(node),
        "module_declaration" => Construct::Unknown,
        "class_declaration" | "record_declaration" => declarations::class(node, SymbolKind::Class),
        "interface_declaration" | "annotation_type_declaration" => {
            declarations::class(node, SymbolKind::Interface)
        }
        "enum_declaration" => declarations::class(node, SymbolKind::Enum),
        "enum_constant" => declarations::enum_constant(node),
        "method_declaration"
        | "annotation_type_element_declaration"
        | "constructor_declaration"
        | "compact_constructor_declaration" => declarations::method(node),
        "field_declaration" | "constant_declaration" | "local_variable_declaration" => {
            declarations::variables(node)
        }
        "resource" if node.field("name").is_some() => declarations::variable(node, node),
        "annotation" | "marker_annotation" => {
            let elements = Construct::Entries(to_constructs(node.field_children("arguments")));
            lower_optional_type(node.field("name")).expecting(elements)
        }
        "element_value_pair" if let Some(key) = node.field("key") => {
            Construct::Expected.member(key, NameUse::Any).expecting(field("value"))
        }

        // Statements and patterns
        "block"
        | "for_statement"
        | "catch_clause"
        | "try_with_resources_statement"
        | "switch_rule"
        | "static_initializer" => Construct::block(node),
        "enhanced_for_statement" => statements::for_each(node),
        "catch_formal_parameter" => statements::catch_parameter(node),
        "type_pattern" | "record_pattern_component" => statements::type_pattern(node),
        "instanceof_expression" => statements::instance_test(node),
        "switch_expression" => {
            let cases = Construct::Branches(to_constructs(node.field_children("body")));
            field("condition").followed_by(cases.scoped())
        }
        // A label is an identifier to the grammar, but it refers to nothing.
        "labeled_statement" => node.children().skip(1).collect(),
        "break_statement" | "continue_statement" => Construct::Unknown,
        "return_statement" => Construct::from(node.first_child()).returned(),

        // Expressions
        "identifier" => Construct::value_name(node),
        "this" => Construct::This,
        "super" => Construct::Super,
        "field_access" => expressions::field_access(node),
        "method_invocation" => expressions::invocation(node),
        "object_creation_expression" => expressions::object_creation(node),
        "explicit_constructor_invocation" => expressions::constructor_invocation(node),
        "method_reference" => expressions::method_reference(node),
        "lambda_expression" => declarations::lambda(node),
        "assignment_expression" => field("left").expecting(field("right")),
        "cast_expression" => {
            let types = node.fields("type").map(lower_type).collect();
            Construct::Intersection(types).expecting(field("value"))
        }
        "ternary_expression" => {
            let branches = vec![field("consequence"), field("alternative")];
            field("condition").followed_by(Construct::Branches(branches))
        }
        "array_access" => field("index").followed_by(field("array").via_member(ELEMENT)),
        "array_creation_expression" => expressions::array_creation(node),
        "binary_expression" => expressions::binary(node),

        // Literals
        "null_literal" => Construct::Null,
        "class_literal" => lower_optional_type(node.first_child()).wrapped_in("Class"),
        "string_literal" => builtin("String"),
        "character_literal" => builtin("Char"),
        "true" | "false" => builtin("Boolean"),
        kind if kind.ends_with("_literal") => number_literal(node.text()),

        // A type that stands where a value could, as in `List<Item>::size`
        "type_identifier" | "generic_type" | "scoped_type_identifier" | "array_type" => {
            lower_type(node).into_class()
        }
        _ => Construct::Children(node),
    }
}
