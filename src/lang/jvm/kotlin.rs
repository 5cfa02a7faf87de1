//! What each kind of Kotlin's nodes is. The grammar names few fields, so parts are found by kind and order.

use super::*;
use crate::facts::{Flags, ParameterKind, SymbolKind};

pub fn read(node: Node) -> Form {
    let (first, last) = (Form::from(node.first()), node.children().last());
    let path = || node.child("identifier").into_iter().flat_map(Node::children).collect::<Vec<_>>();
    match node.kind() {
        "package_header" => Form::Package(dotted(&path()), None),
        "import_header" => import(
            node,
            &path(),
            node.child("import_alias").and_then(Node::first),
            node.child("wildcard_import").is_some(),
            Role::Any,
        ),
        "class_declaration" | "object_declaration" | "object_literal" => class(node, None),
        "companion_object" => companion(node),
        "enum_entry" => entry(node),
        "function_declaration" | "secondary_constructor" => function(node).into(),
        "anonymous_function" => Form::Lambda(Box::new(function(node))),
        "lambda_literal" => lambda(node),
        "property_declaration" => property(node),
        // Those that follow a property on lines of their own are read with it.
        "getter" | "setter" => Form::Unknown,
        "type_alias" => node.child("type_identifier").map_or(Form::Unknown, |name| {
            Form::Alias(
                Header::new(name, SymbolKind::Type, node, None),
                generics(node),
                Box::new(written_type(node).unwrap_or_default()),
            )
        }),

        "control_structure_body" | "anonymous_initializer" | "finally_block" | "do_while_statement" => {
            Form::block(node)
        }
        "for_statement" => {
            let mut parts = node.children().filter(|part| !part.is("annotation"));
            let item = Variable::local(
                parts.next().map(pattern).unwrap_or_default(),
                None,
                Some(Form::from(parts.next()).via(ELEMENT)),
            );
            item.then(parts.next()).scoped()
        }
        "catch_block" => Variable::local(node.child("simple_identifier"), written_type(node), None)
            .then(node.child("statements"))
            .scoped(),
        "try_expression" => Form::Branches(node.children().map(|part| Form::from(part).scoped()).collect()),
        "if_expression" => conditional(node),
        "when_expression" => when(node),
        "check_expression" => tested(node),
        "jump_expression" => {
            node.children().filter(|part| !part.is("label")).map(Form::from).chain([Form::Null]).collect()
        }
        "assignment" => first.expecting(last),

        "simple_identifier" | "interpolated_identifier" => Form::value(name(node)),
        "this_expression" => node
            .first()
            .filter(|label| is_capitalised(label.text()))
            .map_or(Form::This, |class| Form::class(class).instance()),
        "super_expression" => written_type(node).map_or(Form::Super, Form::into_class),
        "null_literal" => Form::Null,
        "navigation_expression" | "directly_assignable_expression" | "indexing_expression" => {
            node.children().skip(1).fold(first, suffixed)
        }
        "call_expression" => call(node),
        "constructor_invocation" => {
            written_type(node).unwrap_or_default().into_class().construct(None, arguments(node))
        }
        "infix_expression" => node.children().nth(1).map_or(Form::Unknown, |function| {
            first.member(name(function), Role::Value).call(vec![Argument::positional(last)])
        }),
        "callable_reference" => reference(node),
        "as_expression" => written_type(node).unwrap_or_default().expecting(first),
        "elvis_expression" | "additive_expression" | "multiplicative_expression" => first.or(last),
        "range_expression" => first.or(last).wrapped("List"),
        "comparison_expression"
        | "equality_expression"
        | "conjunction_expression"
        | "disjunction_expression" => Form::yielding(node, builtin("Boolean")),
        "string_literal" => Form::yielding(node, builtin("String")),
        "character_literal" => builtin("Char"),
        "boolean_literal" => builtin("Boolean"),
        "integer_literal" | "long_literal" | "real_literal" | "hex_literal" | "bin_literal" => {
            number(node.text())
        }
        "user_type" => annotation(node),
        _ => Form::Children(node),
    }
}

fn name(node: Node) -> Named {
    Named { text: node.text().trim_matches('`'), line: node.line() }
}

fn has_modifier(node: Node, modifier: &str) -> bool {
    node.child("modifiers").into_iter().flat_map(Node::children).any(|other| other.text() == modifier)
}

fn header<'t>(node: Node<'t>, named: Node<'t>, kind: SymbolKind, body: Option<Node<'t>>) -> Header<'t> {
    Header::new(name(named), kind, node, body).with(Flags::PRIVATE, has_modifier(node, "private"))
}

/// `members` is a body that the grammar took for a lambda after an object literal.
fn class<'t>(node: Node<'t>, members: Option<Node<'t>>) -> Form<'t> {
    let kind = match () {
        () if node.has_token("interface") => SymbolKind::Interface,
        () if node.has_token("enum") => SymbolKind::Enum,
        () => SymbolKind::Class,
    };
    let written = node.child("class_body").or(node.child("enum_class_body"));
    let header = node.child("type_identifier").map(|named| {
        header(node, named, kind, written).with(Flags::INTERFACE, kind == SymbolKind::Interface)
    });
    let mut class = Class {
        header,
        generics: generics(node),
        body: vec![node.child("modifiers").into()],
        ..Class::default()
    };
    let parameters = || {
        node.child("primary_constructor")
            .into_iter()
            .flat_map(Node::children)
            .filter(|part| part.is("class_parameter"))
    };
    if node.child("primary_constructor").is_some() {
        let parameters = parameters().map(|written| parameter(written, after_equals(written))).collect();
        class.add_primary_constructor(parameters);
    }
    for (index, written) in parameters().enumerate() {
        let Some(named) = written.child("simple_identifier") else { continue };
        let declared = || {
            written_type(written)
                .map(|class| if has_modifier(written, "vararg") { class.wrapped("Array") } else { class })
        };
        // One that is no property is still in sight of the initialisers.
        let header = written
            .child("binding_pattern_kind")
            .map(|_| Header::new(name(named), SymbolKind::Field, written, None));
        class.body.push(
            Variable {
                pattern: Pattern::Name(name(named)),
                header,
                declared: declared(),
                ..Variable::default()
            }
            .into(),
        );
        if let Some(&component) = COMPONENTS.get(index).filter(|_| has_modifier(node, "data")) {
            class.body.push(
                Function {
                    member: Some(component.into()),
                    result: declared(),
                    body: Some(Form::Unknown),
                    ..Function::default()
                }
                .into(),
            );
        }
    }
    if has_modifier(node, "data") {
        let parameters = vec![
            Parameter::new(None, None).rest_if(true),
            Parameter { kind: ParameterKind::RestNamed, ..Parameter::new(None, None) },
        ];
        class.body.push(
            Function {
                member: Some("copy".into()),
                parameters,
                result: Some(Form::This),
                body: Some(Form::Unknown),
                ..Function::default()
            }
            .into(),
        );
    }
    for base in node.children().filter(|part| part.is("delegation_specifier")).filter_map(Node::first) {
        let class_type = if base.is("user_type") { Some(annotation(base)) } else { written_type(base) };
        class.bases.extend(class_type.map(|class| {
            if base.is("constructor_invocation") { Form::Unmentioned(Box::new(class)) } else { class }
        }));
        match base.kind() {
            "constructor_invocation" => class.body.push(base.into()),
            "explicit_delegation" => class.body.push(base.children().last().into()),
            _ => {}
        }
    }
    class.bases.extend(header.filter(|_| kind == SymbolKind::Enum).map(|header| enum_base(header.name)));
    class.body.extend(written.or(members).map(Form::Children));
    class.into()
}

/// A companion's members are taken as the class's own statics.
fn companion(node: Node) -> Form {
    let bases = node.children().filter(|part| part.is("delegation_specifier")).map(Form::Children);
    let itself =
        Named { text: node.child("type_identifier").map_or("Companion", Node::text), line: node.line() };
    let members = node.child("class_body").map(Form::Children);
    Form::Statics(Box::new(
        bases
            .chain([Variable::local(Pattern::Name(itself), Some(Form::OwnClass), None)])
            .chain(members)
            .collect(),
    ))
}

fn entry(node: Node) -> Form {
    let Some(named) = node.child("simple_identifier") else { return Form::Unknown };
    let made = Form::OwnClass.construct(node.child("value_arguments").map(|_| name(named)), arguments(node));
    let special = node.child("class_body").map(|body| Class {
        bases: vec![Form::OwnClass.instance()],
        body: vec![Form::Children(body)],
        ..Class::default()
    });
    Variable::variant(named, node, Some(made.then(special.map_or(Form::Unknown, Form::from))))
}

fn function(node: Node) -> Function {
    let constructs = node.is("secondary_constructor");
    let written = node.child("function_body").or(node.child("statements"));
    let named = node.child("simple_identifier").or_else(|| node.parts().find(|part| part.is("constructor")));
    let mut parameters = Vec::new();
    let mut is_rest = false;
    for part in node.child("function_value_parameters").into_iter().flat_map(Node::children) {
        match part.kind() {
            "parameter_modifiers" => is_rest = part.text().contains("vararg"),
            "parameter" => parameters.push(parameter(part, None).rest_if(std::mem::take(&mut is_rest))),
            _ => {
                let defaulted = parameters.pop().map(|last: Parameter| last.defaulting(Some(part)));
                parameters.extend(defaulted);
            }
        }
    }
    // An override takes the defaults of what it overrides.
    if has_modifier(node, "override") {
        parameters.iter_mut().filter(|parameter| parameter.kind == ParameterKind::Required).for_each(
            |parameter| {
                (parameter.kind, parameter.default) = (ParameterKind::Optional, Some(Form::Unknown));
            },
        );
    }
    let is_expression = written.is_some_and(|body| body.has_token("="));
    let delegation = node.child("constructor_delegation_call").map(|call| {
        let class = if call.has_token("this") { Form::OwnClass } else { Form::BaseClass };
        class.construct(call.parts().next().map(Named::from), arguments(call))
    });
    let body = written
        .map(|body| if is_expression { Form::Children(body).returned() } else { Form::Children(body) });
    Function {
        header: named.map(|named| header(node, named, SymbolKind::Function, written)),
        member: constructs.then_some(CONSTRUCTOR.into()),
        generics: generics(node),
        receiver: node.field("receiver").and_then(written_type),
        parameters,
        result: written_type(node).or((!is_expression).then_some(Form::Null)),
        body: (constructs || body.is_some())
            .then(|| [node.child("modifiers").into()].into_iter().chain(delegation).chain(body).collect()),
        ..Function::default()
    }
}

fn parameter<'t>(node: Node<'t>, default: Option<Node<'t>>) -> Parameter<'t> {
    Parameter::new(node.child("simple_identifier"), written_type(node))
        .defaulting(default)
        .rest_if(has_modifier(node, "vararg"))
}

fn after_equals(node: Node) -> Option<Node> {
    node.parts().skip_while(|part| !part.is("=")).find(|part| part.is_named())
}

fn lambda(node: Node) -> Form {
    let parameters = match node.child("lambda_parameters") {
        Some(list) => list
            .children()
            .filter(|part| part.kind().ends_with("variable_declaration"))
            .map(|part| Parameter { pattern: pattern(part), ..Parameter::new(None, None) })
            .collect(),
        None => vec![Parameter::implicit("it", node.line())],
    };
    Form::Lambda(Box::new(Function {
        parameters,
        body: Some(Form::from(node.child("statements")).returned()),
        ..Function::default()
    }))
}

fn pattern(node: Node) -> Pattern {
    let named = node.child("simple_identifier").map_or(Pattern::Ignored, |named| Pattern::Name(name(named)));
    match written_type(node) {
        _ if node.is("multi_variable_declaration") => Pattern::Tuple(node.children().map(pattern).collect()),
        Some(declared) => Pattern::Typed(Box::new(named), Box::new(declared)),
        None => named,
    }
}

fn property<'t>(node: Node<'t>) -> Form<'t> {
    let delegate =
        node.child("property_delegate").map(|delegate| Form::Children(delegate).via("__delegated"));
    let mut value = after_equals(node).map(Form::from).or(delegate);
    let Some((declaration, named)) = node
        .child("variable_declaration")
        .and_then(|declaration| Some((declaration, declaration.child("simple_identifier")?)))
    else {
        return Variable::local(
            node.child("multi_variable_declaration").map(pattern).unwrap_or_default(),
            None,
            value,
        );
    };
    let is_accessor = |part: &Node| matches!(part.kind(), "getter" | "setter");
    let mut accessors = vec![node.child("modifiers").into()];
    for accessor in node
        .children()
        .filter(is_accessor)
        .chain(node.following().filter(|part| part.is_named()).take_while(is_accessor))
    {
        let body = accessor.child("function_body").map_or(Form::Unknown, Form::Children);
        match accessor.child("parameter_with_optional_type") {
            Some(given) => {
                accessors.push(Form::Remembering(given.first().map_or(name(named), name), Box::new(body)))
            }
            None if value.is_none()
                && accessor.child("function_body").is_some_and(|body| body.has_token("=")) =>
            {
                value = Some(body)
            }
            None => accessors.push(body),
        }
    }
    let kind = if has_modifier(node, "const") { SymbolKind::Constant } else { SymbolKind::Variable };
    let receiver = node.field("receiver").and_then(written_type);
    Variable {
        receiver,
        accessors,
        ..Variable::named(header(node, named, kind, None), written_type(declaration), value)
    }
    .into()
}

fn suffixed<'t>(base: Form<'t>, suffix: Node<'t>) -> Form<'t> {
    match suffix.child("simple_identifier").filter(|_| suffix.is("navigation_suffix")) {
        Some(member) => Form::Property(Box::new(base), name(member)),
        None if suffix.is("indexing_suffix") => Form::Children(suffix).then(base.via("get")),
        None if suffix.has_token("class") => base.wrapped("Class"),
        None => base.then(suffix).then(Form::Unknown),
    }
}

fn arguments<'t>(holder: Node<'t>) -> Vec<Argument<'t>> {
    let argument = |written: Node<'t>| match written.children().last() {
        Some(spread) if spread.is("spread_expression") => Argument::any(spread),
        value => Argument::labelled(written.first().filter(|_| written.has_token("=")), value),
    };
    let trailing = holder
        .child("annotated_lambda")
        .map(|lambda| Argument { label: Label::Trailing, value: lambda.child("lambda_literal").into() });
    holder
        .child("value_arguments")
        .into_iter()
        .flat_map(Node::children)
        .map(argument)
        .chain(trailing)
        .collect()
}

fn call(node: Node) -> Form {
    let (Some(mut callee), Some(suffix)) = (node.first(), node.child("call_suffix")) else {
        return Form::Children(node);
    };
    let lambda = suffix.child("annotated_lambda").and_then(|lambda| lambda.child("lambda_literal"));
    if callee.is("object_literal") {
        return class(callee, lambda.and_then(|lambda| lambda.child("statements")));
    }
    let (mut given, mut typed) = (arguments(suffix), suffix);
    // `f(x) { … }` may be read as a call of what `f(x)` gives.
    if let (true, None, Some(function), Some(inner)) = (
        callee.is("call_expression"),
        suffix.child("value_arguments"),
        callee.first(),
        callee.child("call_suffix"),
    ) {
        given.splice(0..0, arguments(inner));
        (callee, typed) = (function, inner);
    }
    let is_operator = |node: Node| {
        matches!(
            node.kind(),
            "prefix_expression"
                | "additive_expression"
                | "multiplicative_expression"
                | "elvis_expression"
                | "comparison_expression"
        )
    };
    after_operators(callee, is_operator, |callee| {
        let callee = match read(callee) {
            Form::Property(base, member) => base.member(member, Role::Value),
            other => other,
        };
        callee.specialized(type_arguments(typed)).call(given)
    })
}

fn reference(node: Node) -> Form {
    let class = node
        .child("type_identifier")
        .map(|owner| if is_capitalised(owner.text()) { Form::class(owner) } else { Form::value(owner) });
    match node.child("simple_identifier") {
        Some(function) => Form::inside(class, name(function), Role::Callee),
        None => class.unwrap_or_default().instance().wrapped("Class"),
    }
}

/// `value is Type`, after which `value` has that type's members too.
fn tested(node: Node) -> Form {
    let (Some(subject), Some(class)) = (node.first(), written_type(node)) else {
        return Form::yielding(node, builtin("Boolean"));
    };
    let known =
        if subject.is("simple_identifier") { Form::Narrow(name(subject), Box::new(class)) } else { class };
    [subject.into(), known, builtin("Boolean")].into_iter().collect()
}

fn conditional(node: Node) -> Form {
    let (condition, then, otherwise) =
        (node.field("condition"), node.field("consequence"), node.field("alternative"));
    // What `if (value !is Type) return` shows holds from there on.
    if condition.is_some_and(|condition| condition.text().contains("!is ")) {
        return Form::from(condition).then(Form::Branches(vec![then.into(), otherwise.into()]));
    }
    Form::Branches(vec![Form::from(condition).then(then).scoped(), otherwise.into()])
}

fn when<'t>(node: Node<'t>) -> Form<'t> {
    let subject = node.child("when_subject");
    let (declared, value) = (
        subject.and_then(|subject| subject.child("variable_declaration")),
        subject.and_then(|subject| subject.children().last()),
    );
    let named = declared.map_or(value, Node::first).filter(|named| named.is("simple_identifier"));
    let entry = |entry: Node<'t>| {
        let part = |part: Node<'t>| match (named, part.child("type_test").and_then(written_type)) {
            (Some(named), Some(class)) => Form::Narrow(name(named), Box::new(class)),
            _ => part.into(),
        };
        entry.children().map(part).collect::<Form>().scoped()
    };
    let entries = node.children().filter(|part| part.is("when_entry")).map(entry).collect();
    Variable::local(declared.map(pattern).unwrap_or_default(), None, Some(value.into()))
        .then(Form::Branches(entries))
        .scoped()
}

fn generics<'t>(node: Node<'t>) -> Vec<Generic<'t>> {
    let generic = |parameter: Node<'t>| {
        let name = parameter.child("type_identifier").map_or("", Node::text);
        let constraints = node.child("type_constraints").into_iter().flat_map(Node::children);
        let constraints = constraints.filter(|constraint| {
            constraint.child("type_identifier").is_some_and(|subject| subject.text() == name)
        });
        Generic {
            name,
            bounds: [parameter].into_iter().chain(constraints).filter_map(written_type).collect(),
        }
    };
    node.child("type_parameters").into_iter().flat_map(Node::children).map(generic).collect()
}

fn type_arguments(node: Node) -> Vec<Form> {
    let projections = node.child("type_arguments").into_iter().flat_map(Node::children);
    projections.map(|projection| written_type(projection).unwrap_or_default()).collect()
}

fn is_type(node: &Node) -> bool {
    matches!(
        node.kind(),
        "user_type" | "nullable_type" | "not_nullable_type" | "function_type" | "parenthesized_type"
    )
}

/// The last type among a node's children.
fn written_type(node: Node) -> Option<Form> {
    node.children().filter(is_type).last().map(annotation)
}

fn annotation(node: Node) -> Form {
    match node.kind() {
        "user_type" if matches!(node.text(), "Unit" | "Nothing") => Form::Null,
        "user_type" => {
            let names = node.children().filter(|part| part.is("type_identifier"));
            let class = names.fold(None, |outer, part| Some(Form::inside(outer, name(part), Role::Type)));
            class.unwrap_or_default().specialized(type_arguments(node)).instance()
        }
        "function_type" => {
            let written = node.child("function_type_parameters").into_iter().flat_map(Node::children);
            let parameters = written
                .map(|part| {
                    Parameter::new(
                        None,
                        if is_type(&part) { Some(annotation(part)) } else { written_type(part) },
                    )
                })
                .collect();
            let receiver = node.field("receiver").and_then(written_type);
            Form::Lambda(Box::new(Function {
                receiver,
                parameters,
                result: written_type(node),
                ..Function::default()
            }))
        }
        _ => node.children().find(is_type).map_or(Form::Unknown, annotation),
    }
}
