//! What a piece of syntax is, in terms that every language of classes and packages shares.

use std::borrow::Cow;

use crate::facts::{Flags, ParameterKind, SymbolKind};
use crate::lang::Node;
pub use crate::lang::symbols::Named;

/// A declaration, statement, expression or type. A type stands for a value of that type.
#[derive(Clone, Default)]
pub enum Form<'t> {
    #[default]
    Unknown,
    /// Syntax that the language is asked about when it is reached.
    Syntax(Node<'t>),
    /// The children of a node, in order. The value is that of the last.
    Children(Node<'t>),
    /// The value is that of the last.
    Sequence(Vec<Form<'t>>),
    /// What it declares is seen only inside it.
    Scoped(Box<Form<'t>>),
    /// Code outside any function, whose variables are no symbols.
    Local(Box<Form<'t>>),
    /// One of them runs, and gives the value.
    Branches(Vec<Form<'t>>),
    /// The first inside a function, the second elsewhere.
    ByPlace(Box<[Form<'t>; 2]>),

    /// Without a body it lasts until the next one. The name has dots, and is relative to the package around it.
    Package(String, Option<Box<Form<'t>>>),
    Import(Box<Import<'t>>),
    Class(Box<Class<'t>>),
    Extension(Box<Extension<'t>>),
    /// Members that belong to the class itself.
    Statics(Box<Form<'t>>),
    /// One more base for the class around it.
    Mixin(Box<Form<'t>>),
    Function(Box<Function<'t>>),
    Variable(Box<Variable<'t>>),
    Alias(Header<'t>, Vec<Generic<'t>>, Box<Form<'t>>),
    Macro(Box<Macro<'t>>),
    /// Gives a variable a value, declaring it in its function if need be.
    Assign(Pattern<'t>, Box<Form<'t>>),
    /// Gives a field of the class around it a value, declaring it if need be.
    AssignField(Named<'t>, Node<'t>, Box<Form<'t>>),
    /// From here on in this scope, the name is also known to have this type.
    Narrow(Named<'t>, Box<Form<'t>>),
    Return(Box<Form<'t>>),

    Name(Named<'t>, Role),
    Member(Box<Form<'t>>, Named<'t>, Role),
    /// A member that may also be read through a method such as `getName`.
    Property(Box<Form<'t>>, Named<'t>),
    /// The method that assigning to a member calls.
    Setter(Box<Form<'t>>, Named<'t>),
    /// The local variable with this name if there is one, or else the form.
    LocalOr(Named<'t>, Box<Form<'t>>),
    /// What the first names, or the second where that is nothing.
    Otherwise(Box<[Form<'t>; 2]>),
    /// A package by its full name, with dots.
    PackageNamed(Cow<'t, str>),
    /// A package by a name that is tried inside each package around this place.
    PackageNear(String),
    /// A module by the text that the dialect locates.
    Module(Cow<'t, str>),
    This,
    Super,
    /// The class around this place, and its first base, as names of types.
    OwnClass,
    BaseClass,
    /// The base's method of the same name as the one around this place.
    Overridden,
    /// A value of the type that this place asks for.
    Expected,
    /// The second, in a place that asks for the type of the first. The value is the first.
    Expecting(Box<[Form<'t>; 2]>),
    /// A form inside which the name stands for the value that this place asks for.
    Remembering(Named<'t>, Box<Form<'t>>),
    Null,
    Call(Box<Call<'t>>),
    /// A lambda or, without a body, a function type.
    Lambda(Box<Function<'t>>),
    Specialized(Box<Form<'t>>, Vec<Form<'t>>),
    Instance(Box<Form<'t>>),
    /// A type that the source does not mention here, so that it is no reference.
    Unmentioned(Box<Form<'t>>),
    TypeOf(Box<Form<'t>>),
    Builtin(&'static str, Vec<Form<'t>>),
    Tuple(Vec<Form<'t>>),
    /// A list of the dialect's own kind, whose items are expected to fit the list that this place asks for.
    Items(Vec<Form<'t>>),
    Union(Vec<Form<'t>>),
    Intersection(Vec<Form<'t>>),
    /// The first of two whose type is known.
    Either(Box<[Form<'t>; 2]>),
    /// What a member yields.
    Via(Box<Form<'t>>, Cow<'t, str>),
    /// What a member yields, or the value itself if it has no such member.
    ViaOrSelf(Box<Form<'t>>, &'static str),
    Position(Box<Form<'t>>, usize),
}

/// What a name is used as, which decides the namespaces that it is sought in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Value,
    Callee,
    Type,
    Any,
}

/// What makes a declaration a symbol.
#[derive(Clone, Copy)]
pub struct Header<'t> {
    pub name: Named<'t>,
    /// A function becomes a method, and a variable a field, by where it stands.
    pub kind: SymbolKind,
    /// All of it. Its documentation stands before this node.
    pub whole: Node<'t>,
    /// Where its signature ends.
    pub body: Option<Node<'t>>,
    pub flags: Flags,
}

#[derive(Clone)]
pub struct Import<'t> {
    pub line: u32,
    /// As written. Empty where nothing is imported, and only a name is made.
    pub text: Cow<'t, str>,
    pub target: Form<'t>,
    pub brings: Brings<'t>,
    /// Whether other files that look in this package get it too.
    pub is_shared: bool,
}

#[derive(Clone, Copy)]
pub enum Brings<'t> {
    Nothing,
    Name(&'t str, Role),
    Everything,
}

#[derive(Clone, Default)]
pub struct Class<'t> {
    /// `None` for an anonymous class, whose value is an instance of it.
    pub header: Option<Header<'t>>,
    pub generics: Vec<Generic<'t>>,
    pub bases: Vec<Form<'t>>,
    pub body: Vec<Form<'t>>,
}

/// The member that constructors are filed under, where they bear their class's name. No method can have this name.
pub const CONSTRUCTOR: &str = "new()";

impl<'t> Class<'t> {
    /// The constructor that a class's own heading declares.
    pub fn add_primary_constructor(&mut self, parameters: Vec<Parameter<'t>>) {
        let member = Some(CONSTRUCTOR.into());
        self.body
            .push(Function { member, parameters, body: Some(Form::Unknown), ..Function::default() }.into());
    }
}

/// Members for a type that is declared elsewhere.
#[derive(Clone)]
pub struct Extension<'t> {
    /// The names of the type and of what holds it, as written, outermost first.
    pub path: Vec<Named<'t>>,
    pub generics: Vec<Generic<'t>>,
    pub target: Form<'t>,
    pub bases: Vec<Form<'t>>,
    pub body: Vec<Form<'t>>,
}

#[derive(Clone)]
pub struct Generic<'t> {
    pub name: &'t str,
    pub bounds: Vec<Form<'t>>,
}

#[derive(Clone, Default)]
pub struct Function<'t> {
    /// `None` for a lambda, and for a member that is no symbol.
    pub header: Option<Header<'t>>,
    /// The member that it is, if not that of its own name.
    pub member: Option<Cow<'t, str>>,
    pub generics: Vec<Generic<'t>>,
    /// The type that an extension function extends.
    pub receiver: Option<Form<'t>>,
    pub parameters: Vec<Parameter<'t>>,
    /// `None` if what it returns must tell.
    pub result: Option<Form<'t>>,
    pub body: Option<Form<'t>>,
    /// What else tells it from an overload with the same types, such as C++'s `const`.
    pub qualifiers: u32,
    /// Whether assigning to its name calls it too.
    pub is_also_setter: bool,
}

#[derive(Clone)]
pub struct Parameter<'t> {
    pub pattern: Pattern<'t>,
    /// What a caller names it.
    pub label: &'t str,
    /// For a `Rest`, the type of one argument.
    pub declared: Option<Form<'t>>,
    pub default: Option<Form<'t>>,
    pub kind: ParameterKind,
}

#[derive(Clone, Default)]
pub struct Variable<'t> {
    pub pattern: Pattern<'t>,
    /// `None` if it is no symbol, even outside a function.
    pub header: Option<Header<'t>>,
    /// The type that an extension property extends.
    pub receiver: Option<Form<'t>>,
    pub declared: Option<Form<'t>>,
    pub value: Option<Form<'t>>,
    /// Code that runs when it is read or written.
    pub accessors: Vec<Form<'t>>,
}

#[derive(Clone, Default)]
pub enum Pattern<'t> {
    #[default]
    Ignored,
    Name(Named<'t>),
    Typed(Box<Pattern<'t>>, Box<Form<'t>>),
    Tuple(Vec<Pattern<'t>>),
    /// The payload of the variant with this name.
    Variant(Named<'t>, Vec<Pattern<'t>>),
}

#[derive(Clone)]
pub struct Macro<'t> {
    pub name: Named<'t>,
    pub signature: &'t str,
    pub end_line: u32,
    pub comments: Vec<&'t str>,
    pub flags: Flags,
    pub body: Vec<Form<'t>>,
}

#[derive(Clone)]
pub struct Call<'t> {
    pub callee: Form<'t>,
    /// The name that the call is listed under, if not the callee's own.
    pub shown: Option<Named<'t>>,
    pub arguments: Vec<Argument<'t>>,
    pub constructs: bool,
}

#[derive(Clone)]
pub struct Argument<'t> {
    pub label: Label<'t>,
    pub value: Form<'t>,
}

#[derive(Clone, Copy)]
pub enum Label<'t> {
    Positional,
    Named(&'t str),
    Spread,
    Trailing,
}

impl<'t> From<Node<'t>> for Form<'t> {
    fn from(node: Node<'t>) -> Self {
        Self::Syntax(node)
    }
}

impl<'t> From<Option<Node<'t>>> for Form<'t> {
    fn from(node: Option<Node<'t>>) -> Self {
        node.map_or(Self::Unknown, Self::Syntax)
    }
}

impl<'t, T: Into<Form<'t>>> FromIterator<T> for Form<'t> {
    fn from_iter<I: IntoIterator<Item = T>>(forms: I) -> Self {
        Self::Sequence(all(forms))
    }
}

macro_rules! boxed_forms {
    ($($name:ident),*) => {$(
        impl<'t> From<$name<'t>> for Form<'t> {
            fn from(inner: $name<'t>) -> Self {
                Self::$name(Box::new(inner))
            }
        }
    )*};
}

boxed_forms!(Import, Class, Extension, Function, Variable, Macro, Call);

pub fn all<'t>(forms: impl IntoIterator<Item: Into<Form<'t>>>) -> Vec<Form<'t>> {
    forms.into_iter().map(Into::into).collect()
}

/// Where a grammar reads `a + f(x)` as a call of `a + f`: the call that `make` builds of the true callee.
pub fn after_operators<'t>(
    mut callee: Node<'t>,
    is_operator: fn(Node) -> bool,
    make: impl FnOnce(Node<'t>) -> Form<'t>,
) -> Form<'t> {
    let mut forms = Vec::new();
    while let Some(operand) = callee.children().last().filter(|_| is_operator(callee)) {
        forms.extend(callee.children().filter(|&part| part != operand).map(Form::from));
        callee = operand;
    }
    if forms.is_empty() { make(callee) } else { Form::Sequence(forms).then(make(callee)) }
}

/// A value of a standard type without arguments.
pub fn builtin<'t>(name: &'static str) -> Form<'t> {
    Form::Builtin(name, Vec::new())
}

impl<'t> Form<'t> {
    pub fn value(name: impl Into<Named<'t>>) -> Self {
        Self::Name(name.into(), Role::Value)
    }

    pub fn class(name: impl Into<Named<'t>>) -> Self {
        Self::Name(name.into(), Role::Type)
    }

    /// A node's children in a scope of their own.
    pub fn block(node: Node<'t>) -> Self {
        Self::Children(node).scoped()
    }

    /// A node's children, and then a value that does not depend on them.
    pub fn yielding(node: Node<'t>, value: Self) -> Self {
        Self::Children(node).then(value)
    }

    pub fn member(self, name: impl Into<Named<'t>>, role: Role) -> Self {
        Self::Member(Box::new(self), name.into(), role)
    }

    /// A name inside `self`, or a bare name if there is nothing for it to be in.
    pub fn inside(outer: Option<Self>, name: impl Into<Named<'t>>, role: Role) -> Self {
        match outer {
            Some(outer) => outer.member(name, role),
            None => Self::Name(name.into(), role),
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

    pub fn wrapped(self, class: &'static str) -> Self {
        Self::Builtin(class, vec![self])
    }

    pub fn via(self, member: &'static str) -> Self {
        Self::Via(Box::new(self), member.into())
    }

    pub fn via_or_self(self, member: &'static str) -> Self {
        Self::ViaOrSelf(Box::new(self), member)
    }

    pub fn or(self, other: impl Into<Self>) -> Self {
        Self::Either(Box::new([self, other.into()]))
    }

    pub fn otherwise(self, other: Self) -> Self {
        Self::Otherwise(Box::new([self, other]))
    }

    /// Lowers `value` as one of this type, which is the result.
    pub fn expecting(self, value: impl Into<Self>) -> Self {
        Self::Expecting(Box::new([self, value.into()]))
    }

    pub fn then(self, next: impl Into<Self>) -> Self {
        Self::Sequence(vec![self, next.into()])
    }

    pub fn scoped(self) -> Self {
        Self::Scoped(Box::new(self))
    }

    pub fn returned(self) -> Self {
        Self::Return(Box::new(self))
    }

    pub fn call(self, arguments: Vec<Argument<'t>>) -> Self {
        Call { callee: self, shown: None, arguments, constructs: false }.into()
    }

    pub fn construct(self, shown: Option<Named<'t>>, arguments: Vec<Argument<'t>>) -> Self {
        Call { callee: self, shown, arguments, constructs: true }.into()
    }

    /// The class of a type.
    pub fn into_class(self) -> Self {
        match self {
            Self::Instance(class) => *class,
            other => other.type_of(),
        }
    }

    /// The last name of a path.
    pub fn name(&self) -> Option<Named<'t>> {
        match self {
            Self::Name(name, _) | Self::Member(_, name, _) | Self::LocalOr(name, _) => Some(*name),
            Self::Specialized(inner, _) | Self::Instance(inner) => inner.name(),
            Self::Otherwise(options) => options[0].name(),
            _ => None,
        }
    }
}

impl<'t> Header<'t> {
    pub fn new(
        name: impl Into<Named<'t>>,
        kind: SymbolKind,
        whole: Node<'t>,
        body: Option<Node<'t>>,
    ) -> Self {
        Self { name: name.into(), kind, whole, body, flags: Flags::empty() }
    }

    /// For a node with the fields `name` and `body`.
    pub fn of(whole: Node<'t>, kind: SymbolKind) -> Option<Self> {
        Some(Self::new(whole.field("name")?, kind, whole, whole.field("body")))
    }

    pub fn with(mut self, flags: Flags, holds: bool) -> Self {
        if holds {
            self.flags |= flags;
        }
        self
    }
}

impl<'t> Import<'t> {
    pub fn new(line: u32, text: impl Into<Cow<'t, str>>, target: Form<'t>, brings: Brings<'t>) -> Self {
        Self { line, text: text.into(), target, brings, is_shared: false }
    }
}

impl<'t> Parameter<'t> {
    pub fn new(name: Option<Node<'t>>, declared: Option<Form<'t>>) -> Self {
        let label = name.map_or("", Node::text);
        Self { pattern: name.into(), label, declared, default: None, kind: ParameterKind::Required }
    }

    pub fn defaulting(self, default: Option<Node<'t>>) -> Self {
        let kind = if default.is_some() { ParameterKind::Optional } else { self.kind };
        Self { default: default.map(Form::from), kind, ..self }
    }

    pub fn rest_if(self, is_rest: bool) -> Self {
        Self { kind: if is_rest { ParameterKind::Rest } else { self.kind }, ..self }
    }

    /// One that a lambda has without naming it.
    pub fn implicit(text: &'static str, line: u32) -> Self {
        Self {
            pattern: Pattern::Name(Named { text, line }),
            kind: ParameterKind::Optional,
            ..Self::new(None, None)
        }
    }
}

impl<'t> Variable<'t> {
    /// One that is never a symbol.
    pub fn local(
        pattern: impl Into<Pattern<'t>>,
        declared: Option<Form<'t>>,
        value: Option<Form<'t>>,
    ) -> Form<'t> {
        Self { pattern: pattern.into(), declared, value, ..Self::default() }.into()
    }

    pub fn named(header: Header<'t>, declared: Option<Form<'t>>, value: Option<Form<'t>>) -> Self {
        Self { pattern: Pattern::Name(header.name), header: Some(header), declared, value, ..Self::default() }
    }

    /// A case of the enum around it.
    pub fn variant(name: Node<'t>, whole: Node<'t>, value: Option<Form<'t>>) -> Form<'t> {
        let header =
            Header::new(name, SymbolKind::Variant, whole, whole.field("body")).with(Flags::STATIC, true);
        Self::named(header, Some(Form::OwnClass.instance()), value).into()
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
    pub fn positional(value: impl Into<Form<'t>>) -> Self {
        Self { label: Label::Positional, value: value.into() }
    }

    pub fn labelled(label: Option<Node<'t>>, value: impl Into<Form<'t>>) -> Self {
        Self {
            label: label.map_or(Label::Positional, |label| Label::Named(label.text())),
            value: value.into(),
        }
    }

    /// Any number of arguments, of which nothing is known.
    pub fn any(value: impl Into<Form<'t>>) -> Self {
        Self { label: Label::Spread, value: value.into().then(Form::Unknown) }
    }
}
