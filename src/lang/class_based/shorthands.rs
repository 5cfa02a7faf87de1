//! Short ways for a language to build its constructs.

use std::borrow::Cow;

use super::construct::{
    Argument, CONSTRUCTOR, Call, Class, Construct, DefinedName, Extension, Function, Import,
    ImportedNames, Label, Macro, NameUse, Parameter, Pattern, SymbolHeader, Variable,
};
use crate::facts::{Flags, ParameterKind, SymbolKind};
use crate::lang::syntax::Node;

impl<'t> From<Node<'t>> for Construct<'t> {
    fn from(node: Node<'t>) -> Self {
        Self::Node(node)
    }
}

impl<'t> From<Option<Node<'t>>> for Construct<'t> {
    fn from(node: Option<Node<'t>>) -> Self {
        node.map_or(Self::Unknown, Self::Node)
    }
}

impl<'t, T: Into<Construct<'t>>> FromIterator<T> for Construct<'t> {
    fn from_iter<I: IntoIterator<Item = T>>(constructs: I) -> Self {
        Self::Sequence(to_constructs(constructs))
    }
}

macro_rules! impl_from_boxed {
    ($($name:ident),*) => {$(
        impl<'t> From<$name<'t>> for Construct<'t> {
            fn from(inner: $name<'t>) -> Self {
                Self::$name(Box::new(inner))
            }
        }
    )*};
}

impl_from_boxed!(Import, Class, Extension, Function, Variable, Macro, Call);

pub fn to_constructs<'t>(
    constructs: impl IntoIterator<Item: Into<Construct<'t>>>,
) -> Vec<Construct<'t>> {
    constructs.into_iter().map(Into::into).collect()
}

/// Repairs `a + f(x)`, where a grammar reads it as a call of `a + f`. `make_call` is given the
/// true callee.
pub fn call_after_operators<'t>(
    mut callee: Node<'t>,
    is_operator: fn(Node) -> bool,
    make_call: impl FnOnce(Node<'t>) -> Construct<'t>,
) -> Construct<'t> {
    let mut other_operands = Vec::new();
    while is_operator(callee)
        && let Some(last_operand) = callee.children().last()
    {
        let others = callee.children().filter(|&operand| operand != last_operand);
        other_operands.extend(others.map(Construct::from));
        callee = last_operand;
    }
    if other_operands.is_empty() {
        return make_call(callee);
    }
    Construct::Sequence(other_operands).followed_by(make_call(callee))
}

/// Repairs `f(x) { … }`, where a grammar reads it as a call of what `f(x)` returns. Returns `f`,
/// and the suffix that holds `(x)`.
pub fn call_before_trailing_lambda<'t>(
    callee: Node<'t>,
    suffix: Node<'t>,
) -> Option<(Node<'t>, Node<'t>)> {
    if !callee.is("call_expression") || suffix.child_of_kind("value_arguments").is_some() {
        return None;
    }
    callee.first_child().zip(callee.child_of_kind("call_suffix"))
}

/// Returns an instance of a class from the language's stub that has no type arguments.
pub fn builtin<'t>(name: &'static str) -> Construct<'t> {
    Construct::Builtin(name, Vec::new())
}

impl<'t> Construct<'t> {
    pub fn value_name(name: impl Into<DefinedName<'t>>) -> Self {
        Self::Name(name.into(), NameUse::Value)
    }

    pub fn type_name(name: impl Into<DefinedName<'t>>) -> Self {
        Self::Name(name.into(), NameUse::Type)
    }

    /// A node's children in a scope of their own.
    pub fn block(node: Node<'t>) -> Self {
        Self::Children(node).scoped()
    }

    /// A node's children, and then a value that does not depend on them.
    pub fn children_then(node: Node<'t>, value: Self) -> Self {
        Self::Children(node).followed_by(value)
    }

    pub fn member(self, name: impl Into<DefinedName<'t>>, name_use: NameUse) -> Self {
        Self::Member(Box::new(self), name.into(), name_use)
    }

    /// A name inside `outer`, or a bare name if `outer` is `None`.
    pub fn qualified_name(
        outer: Option<Self>,
        name: impl Into<DefinedName<'t>>,
        name_use: NameUse,
    ) -> Self {
        match outer {
            Some(outer) => outer.member(name, name_use),
            None => Self::Name(name.into(), name_use),
        }
    }

    pub fn specialized(self, arguments: Vec<Self>) -> Self {
        if arguments.is_empty() { self } else { Self::Specialized(Box::new(self), arguments) }
    }

    pub fn instance(self) -> Self {
        Self::Instance(Box::new(self))
    }

    pub fn type_of(self) -> Self {
        Self::TypeOf(Box::new(self))
    }

    /// An instance of the stub's `class` that holds this type, such as a list of it.
    pub fn wrapped_in(self, class: &'static str) -> Self {
        Self::Builtin(class, vec![self])
    }

    pub fn via_member(self, member: &'static str) -> Self {
        Self::ViaMember(Box::new(self), member.into())
    }

    pub fn via_member_or_self(self, member: &'static str) -> Self {
        Self::ViaMemberOrSelf(Box::new(self), member)
    }

    pub fn or_if_unknown(self, other: impl Into<Self>) -> Self {
        Self::FirstKnown(Box::new([self, other.into()]))
    }

    pub fn or_if_unresolved(self, other: Self) -> Self {
        Self::FirstResolved(Box::new([self, other]))
    }

    /// Lowers `value` as one of this type, which is the result.
    pub fn expecting(self, value: impl Into<Self>) -> Self {
        Self::Expecting(Box::new([self, value.into()]))
    }

    pub fn followed_by(self, next: impl Into<Self>) -> Self {
        Self::Sequence(vec![self, next.into()])
    }

    pub fn scoped(self) -> Self {
        Self::Scoped(Box::new(self))
    }

    pub fn returned(self) -> Self {
        Self::Return(Box::new(self))
    }

    pub fn call(self, arguments: Vec<Argument<'t>>) -> Self {
        Call { callee: self, site_name: None, arguments, is_construction: false }.into()
    }

    /// A call of this class's constructor. It is listed under `site_name`, if that is given.
    pub fn instantiate(
        self,
        site_name: Option<DefinedName<'t>>,
        arguments: Vec<Argument<'t>>,
    ) -> Self {
        Call { callee: self, site_name, arguments, is_construction: true }.into()
    }

    /// Returns the class that this type is an instance of.
    pub fn into_class(self) -> Self {
        match self {
            Self::Instance(class) => *class,
            other => other.type_of(),
        }
    }

    /// Returns the last name of a path, such as `c` for `a.b.c<T>`.
    pub fn last_name(&self) -> Option<DefinedName<'t>> {
        match self {
            Self::Name(name, _) | Self::Member(_, name, _) | Self::LocalOr(name, _) => Some(*name),
            Self::Specialized(inner, _) | Self::Instance(inner) => inner.last_name(),
            Self::FirstResolved(options) => options[0].last_name(),
            _ => None,
        }
    }
}

impl<'t> SymbolHeader<'t> {
    pub fn new(
        name: impl Into<DefinedName<'t>>,
        kind: SymbolKind,
        declaration: Node<'t>,
        body: Option<Node<'t>>,
    ) -> Self {
        Self { name: name.into(), kind, declaration, body, flags: Flags::empty() }
    }

    /// Reads the node's fields `name` and `body`. Returns `None` if it has no name.
    pub fn from_fields(declaration: Node<'t>, kind: SymbolKind) -> Option<Self> {
        Some(Self::new(declaration.field("name")?, kind, declaration, declaration.field("body")))
    }

    pub fn with_flag_if(mut self, flags: Flags, condition: bool) -> Self {
        if condition {
            self.flags |= flags;
        }
        self
    }
}

impl<'t> Import<'t> {
    pub fn new(
        line: u32,
        text: impl Into<Cow<'t, str>>,
        target: Construct<'t>,
        names: ImportedNames<'t>,
    ) -> Self {
        Self { line, text: text.into(), target, names, is_shared: false }
    }
}

impl<'t> Class<'t> {
    /// Adds the constructor that is declared in the heading, as in `class Point(x: Int)`.
    pub fn add_primary_constructor(&mut self, parameters: Vec<Parameter<'t>>) {
        let constructor = Function {
            member: Some(CONSTRUCTOR.into()),
            parameters,
            body: Some(Construct::Unknown),
            sets_fields: true,
            ..Function::default()
        };
        self.body.push(constructor.into());
    }
}

impl<'t> Parameter<'t> {
    pub fn new(name: Option<Node<'t>>, declared: Option<Construct<'t>>) -> Self {
        let label = name.map_or("", Node::text);
        Self {
            pattern: name.into(),
            label,
            declared,
            default: None,
            kind: ParameterKind::Required,
            declaration: None,
        }
    }

    pub fn declared_by(self, declaration: Node<'t>) -> Self {
        Self { declaration: Some(declaration), ..self }
    }

    pub fn with_default(self, default: Option<Node<'t>>) -> Self {
        let kind = if default.is_some() { ParameterKind::Optional } else { self.kind };
        Self { default: default.map(Construct::from), kind, ..self }
    }

    pub fn rest_if(self, is_rest: bool) -> Self {
        Self { kind: if is_rest { ParameterKind::Rest } else { self.kind }, ..self }
    }

    /// A parameter that a lambda has without declaring it, such as `it`.
    pub fn implicit(text: &'static str, line: u32) -> Self {
        Self {
            pattern: Pattern::Name(DefinedName { text, line }),
            kind: ParameterKind::Optional,
            ..Self::new(None, None)
        }
    }
}

impl<'t> Variable<'t> {
    /// A variable that is never a symbol.
    pub fn local(
        pattern: impl Into<Pattern<'t>>,
        declared: Option<Construct<'t>>,
        value: Option<Construct<'t>>,
    ) -> Construct<'t> {
        Self { pattern: pattern.into(), declared, value, ..Self::default() }.into()
    }

    pub fn named(
        header: SymbolHeader<'t>,
        declared: Option<Construct<'t>>,
        value: Option<Construct<'t>>,
    ) -> Self {
        Self {
            pattern: Pattern::Name(header.name),
            header: Some(header),
            declared,
            value,
            ..Self::default()
        }
    }

    /// A case of the enclosing enum.
    pub fn variant(
        name: Node<'t>,
        declaration: Node<'t>,
        value: Option<Construct<'t>>,
    ) -> Construct<'t> {
        let header =
            SymbolHeader::new(name, SymbolKind::Variant, declaration, declaration.field("body"))
                .with_flag_if(Flags::STATIC, true);
        Self::named(header, Some(Construct::EnclosingClass.instance()), value).into()
    }
}

impl<'t> From<Option<Node<'t>>> for Pattern<'t> {
    fn from(name: Option<Node<'t>>) -> Self {
        name.map_or(Self::Ignored, Self::from)
    }
}

impl<'t> From<Node<'t>> for Pattern<'t> {
    fn from(name: Node<'t>) -> Self {
        Self::Name(name.into())
    }
}

impl<'t> Argument<'t> {
    pub fn positional(value: impl Into<Construct<'t>>) -> Self {
        Self { label: Label::Positional, value: value.into() }
    }

    pub fn labelled(label: Option<Node<'t>>, value: impl Into<Construct<'t>>) -> Self {
        Self {
            label: label.map_or(Label::Positional, |label| Label::Named(label.into())),
            value: value.into(),
        }
    }

    /// Lowers `value`, and stands for any number of arguments of unknown types.
    pub fn unknown_spread(value: impl Into<Construct<'t>>) -> Self {
        Self { label: Label::Spread, value: Construct::Untyped(Box::new(value.into())) }
    }
}
