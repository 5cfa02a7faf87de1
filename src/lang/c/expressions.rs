//! Says which construct each kind of node is, and reads statements and expressions.

use super::construction::{Indirection, arguments, construction};
use super::declarations::{binding_pattern, declaration};
use super::declarators::{
    Declarator, extend_path, parameters, path, path_segments, segment_name, trailing_return_type,
    type_descriptor, type_specifier,
};
use super::initializers::initializer_list;
use super::namespaces::{namespace, using};
use super::standard_types::{BOOL, CHAR, DOUBLE, FLOAT, INT, LONG, POINTEE, POINTER};
use super::tokens::Tokens;
use super::unparsed::name_uses;
use crate::lang::class_based::{
    Argument, Construct, ELEMENT, Function, NameUse, Pattern, Variable, builtin,
};
use crate::lang::naming::looks_like_type;
use crate::lang::syntax::Node;

/// Reads a node of C. Types matter only for finding fields, so pointers and arrays are erased.
pub fn read_c(node: Node) -> Construct {
    match node.kind() {
        "field_expression" => field_of_struct(node),
        "pointer_expression" => Construct::Children(node),
        "subscript_expression" => node.children().skip(1).chain(node.first_child()).collect(),
        "call_expression" => call_through_field(node).unwrap_or_else(|| call(node)),
        "binary_expression"
        | "assignment_expression"
        | "conditional_expression"
        | "return_statement" => Construct::children_then(node, Construct::Unknown),
        "string_literal" | "number_literal" | "char_literal" => Construct::Unknown,
        // The fast parser makes this of a macro's arguments that are not expressions.
        "preproc_arg" => {
            let tokens: Vec<_> = Tokens::of_code(node.text(), node.line()).collect();
            Construct::Sequence(name_uses(&tokens, &[]))
        }
        // These need no scope, since few blocks declare anything and a condition never does.
        "compound_statement" | "for_statement" if !has_declaration(node) => {
            Construct::LocalCode(Box::new(Construct::Children(node)))
        }
        "if_statement" | "while_statement" | "switch_statement" => {
            Construct::LocalCode(Box::new(Construct::Children(node)))
        }
        _ => read(node),
    }
}

/// `object.name` or `pointer->name` in C.
fn field_of_struct(node: Node) -> Construct {
    let object = Construct::from(node.field("argument"));
    match node.field("field") {
        Some(name) => object.member(name, NameUse::Value),
        None => object,
    }
}

/// `object->callback(…)` in C, where the callee is never known.
fn call_through_field(call: Node) -> Option<Construct> {
    let callee = call.field("function")?;
    if !callee.is("field_expression") {
        return None;
    }
    let object = field_of_struct(callee).followed_by(Construct::Unknown);
    Some(object.member(callee.field("field")?, NameUse::Value).call(arguments_of(call)))
}

fn has_declaration(block: Node) -> bool {
    block.children().any(|item| match item.kind() {
        "case_statement" | "labeled_statement" => has_declaration(item),
        kind => !kind.ends_with("_statement") && !kind.ends_with("_expression"),
    })
}

/// Reads a node of C++, or a node of C that means the same in both.
pub fn read(node: Node) -> Construct {
    let field = |name| Construct::from(node.field(name));
    match node.kind() {
        // Declarations
        "function_definition"
        | "declaration"
        | "field_declaration"
        | "type_definition"
        | "template_declaration"
        | "friend_declaration"
        | "alias_declaration"
        | "struct_specifier"
        | "class_specifier"
        | "union_specifier"
        | "enum_specifier" => declaration(node),
        "namespace_definition" => namespace(node),
        "using_declaration" | "namespace_alias_definition" => using(node),
        "template_instantiation"
        | "attribute_declaration"
        | "concept_definition"
        | "function_declarator"
        | "parameter_list" => Construct::Unknown,
        "field_initializer" => field_initializer(node),

        // Statements
        "compound_statement" | "if_statement" | "for_statement" | "while_statement"
        | "switch_statement" => Construct::block(node),
        "for_range_loop" => range_loop(node),
        "catch_clause" => catch_clause(node),
        "return_statement" => Construct::from(node.first_child()).returned(),

        // Names. `macro_uses` makes one name of a macro's argument that is not an expression.
        "identifier" if node.text().contains([' ', '*', '(']) => Construct::Unknown,
        "identifier" => Construct::value_name(node),
        "qualified_identifier" | "template_function" => path(node, NameUse::Value),
        "this" => Construct::This.wrapped_in(POINTER),
        "field_expression" => member_access(node),

        // Other expressions
        "call_expression" => call(node),
        "new_expression" => new_expression(node),
        "compound_literal_expression" => compound_literal(node),
        "lambda_expression" => lambda(node),
        "cast_expression" => {
            let target_type = node.field("type").map_or(Construct::Unknown, type_descriptor);
            target_type.expecting(field("value"))
        }
        "type_descriptor" => type_descriptor(node),
        "pointer_expression" if node.field_text("operator") == "&" => {
            field("argument").wrapped_in(POINTER)
        }
        "pointer_expression" => field("argument").via_member_or_self("operator*"),
        "subscript_expression" => field("indices")
            .followed_by(field("index"))
            .followed_by(field("argument").via_member("operator[]")),
        "assignment_expression" => field("left").expecting(field("right")),
        "conditional_expression" => field("condition")
            .followed_by(Construct::Branches(vec![field("consequence"), field("alternative")])),
        "binary_expression" => match node.field_text("operator") {
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => {
                Construct::children_then(node, builtin(BOOL))
            }
            _ => field("left").or_if_unknown(field("right")),
        },
        "unary_expression" if node.field_text("operator") == "!" => {
            Construct::children_then(node, builtin(BOOL))
        }
        "sizeof_expression" => Construct::children_then(node, builtin(LONG)),
        "initializer_list" => initializer_list(node),
        "delete_expression" => Construct::children_then(node, Construct::Unknown),

        // Literals
        "null" => Construct::Null,
        "string_literal" | "raw_string_literal" | "concatenated_string" => {
            builtin(CHAR).wrapped_in(POINTER)
        }
        "char_literal" => builtin(CHAR),
        "true" | "false" => builtin(BOOL),
        "number_literal" => builtin(type_of_number(node.text())),
        _ => Construct::Children(node),
    }
}

fn type_of_number(literal: &str) -> &'static str {
    if literal.contains('.') {
        if literal.ends_with(['f', 'F']) { FLOAT } else { DOUBLE }
    } else if literal.contains(['l', 'L']) {
        LONG
    } else {
        INT
    }
}

/// `for (auto& item : items) …`
fn range_loop(node: Node) -> Construct {
    let declarator = Declarator::from_fields(node);
    let pattern = declarator.name.map_or(Pattern::Ignored, binding_pattern);
    let element = Construct::from(node.field("right")).via_member(ELEMENT);
    let item = Variable::local(pattern, declarator.value_type, Some(element));
    Construct::Sequence(vec![node.field("initializer").into(), item, node.field("body").into()])
        .scoped()
}

/// `catch (const Error& error) { … }`
fn catch_clause(node: Node) -> Construct {
    let variables = parameters(node)
        .into_iter()
        .map(|parameter| Variable::local(parameter.pattern, parameter.declared, None));
    let clause: Construct = variables.chain([node.field("body").into()]).collect();
    clause.scoped()
}

/// `object.name` or `pointer->name`
fn member_access(node: Node) -> Construct {
    let Some(name) = node.field("field") else { return Construct::Children(node) };
    let mut object = Construct::from(node.field("argument"));
    if node.field_text("operator") == "->" {
        object = object.via_member_or_self("operator->").via_member_or_self(POINTEE);
    }
    // `object.Base::name` says itself which class it means.
    if name.is("qualified_identifier") {
        return object.followed_by(path(name, NameUse::Value));
    }
    extend_path(Some(object), &[name], NameUse::Value)
}

fn call(node: Node) -> Construct {
    let Some(mut callee) = node.field("function") else { return Construct::Children(node) };
    while callee.is("parenthesized_expression")
        && let Some(inner) = callee.first_child()
    {
        callee = inner;
    }
    // `int(value)`
    if callee.is("primitive_type") {
        let target_type = type_specifier(callee).unwrap_or(Construct::Unknown);
        return target_type.expecting(node.field("arguments"));
    }
    cast_or_factory_call(node, callee)
        .unwrap_or_else(|| Construct::from(callee).call(arguments_of(node)))
}

/// `static_cast<Type>(value)`, or a standard function that constructs the type that it is given.
fn cast_or_factory_call<'t>(call: Node<'t>, callee: Node<'t>) -> Option<Construct<'t>> {
    let name = path_segments(callee).pop()?;
    let type_argument = name.field_children("arguments").next()?;
    let smart_pointer = match segment_name(name).text {
        "static_cast" | "dynamic_cast" | "reinterpret_cast" | "const_cast" => {
            return Some(type_descriptor(type_argument).expecting(call.field("arguments")));
        }
        "make_unique" => "unique_ptr",
        "make_shared" => "shared_ptr",
        _ => return None,
    };
    if !type_argument.is("type_descriptor") {
        return None;
    }
    let object_type = type_descriptor(type_argument);
    let object = construction(object_type, arguments_of(call), Indirection::Direct);
    Some(object.wrapped_in(smart_pointer))
}

fn arguments_of(node: Node) -> Vec<Argument> {
    node.field("arguments").map(arguments).unwrap_or_default()
}

/// `new (place) Type(arguments)` or `new Type[count]`
fn new_expression(node: Node) -> Construct {
    let object_type = node.field("type").and_then(type_specifier).unwrap_or(Construct::Unknown);
    let array_size = node.field("declarator");
    let indirection = match array_size {
        Some(_) => Indirection::Indirect,
        None => Indirection::Direct,
    };
    let object = construction(object_type, arguments_of(node), indirection);
    Construct::from(node.field("placement"))
        .followed_by(array_size)
        .followed_by(object.wrapped_in(POINTER))
}

/// C's `(Type){…}`, or C++'s `Type{…}`, which calls a constructor.
fn compound_literal(node: Node) -> Construct {
    let type_node = node.field("type");
    let values = node.field("value");
    if let Some(type_node) = type_node
        && type_node.is("type_descriptor")
    {
        return type_descriptor(type_node).expecting(values);
    }
    let object_type = type_node.and_then(type_specifier).unwrap_or(Construct::Unknown);
    construction(object_type, values.map(arguments).unwrap_or_default(), Indirection::Direct)
}

/// `Base(x)` or `count_(0)`, before a constructor's body.
fn field_initializer(node: Node) -> Construct {
    let (Some(name), Some(values)) = (node.first_child(), node.children().last()) else {
        return Construct::Unknown;
    };
    let as_base = || path(name, NameUse::Type).instantiate(None, arguments(values));
    if !name.is("field_identifier") {
        return as_base();
    }
    let field = Construct::This.member(name, NameUse::Value);
    // Some projects capitalise their fields as they do their classes.
    if looks_like_type(name.text()) {
        field.followed_by(as_base())
    } else {
        field.expecting(values)
    }
}

/// `[name = value](parameters) -> Result { … }`
fn lambda(node: Node) -> Construct {
    let mut body = Vec::new();
    for capture in node.field_children("captures") {
        if capture.is("lambda_capture_initializer") {
            let value = capture.field("right").into();
            body.push(Variable::local(capture.field("left"), None, Some(value)));
        }
    }
    body.extend(node.field("body").map(Construct::Children));

    let signature = node.field("declarator");
    Construct::Lambda(Box::new(Function {
        parameters: signature.map(parameters).unwrap_or_default(),
        result: signature.and_then(trailing_return_type),
        body: Some(Construct::Sequence(body)),
        ..Function::default()
    }))
}
