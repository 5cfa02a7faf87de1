//! What a piece of syntax is, in terms that every language of classes and packages shares.

use std::borrow::Cow;

use crate::facts::{Flags, ParameterKind, SymbolKind};
pub use crate::lang::symbols::DefinedName;
use crate::lang::syntax::Node;

/// The member that yields the items of a value that is iterated over.
pub const ELEMENT: &str = "__element";
/// The member that yields the result of indexing a value.
pub const INDEX: &str = "__index";
/// The members that give the parts of a value that is destructured but is not a tuple.
pub const COMPONENTS: [&str; 6] =
    ["component1", "component2", "component3", "component4", "component5", "component6"];
/// The member that stands for constructors, where they are named after their class. No method can
/// have this name.
pub const CONSTRUCTOR: &str = "new()";

/// A declaration, statement, expression or type. A type stands for a value of that type.
#[derive(Clone, Default)]
pub enum Construct<'t> {
    /// A value of which nothing is known.
    #[default]
    Unknown,
    /// A node that the language is asked to read when the walk reaches it.
    Node(Node<'t>),
    /// The children of a node, in order. The value is that of the last.
    Children(Node<'t>),
    /// Several constructs, in order. The value is that of the last.
    Sequence(Vec<Construct<'t>>),
    /// A block, whose declarations are visible only inside it.
    Scoped(Box<Construct<'t>>),
    /// Code whose variables are not symbols, even outside any function. It opens no scope.
    LocalCode(Box<Construct<'t>>),
    /// Alternatives, of which one runs and gives the value.
    Branches(Vec<Construct<'t>>),
    /// The parts of an initializer or a pattern, each of which gets the expected type. It has no
    /// value.
    Entries(Vec<Construct<'t>>),
    /// Syntax that means the first construct inside a function, and the second elsewhere.
    IfInFunction(Box<[Construct<'t>; 2]>),

    /// A package and its body. The name has dots, and is relative to the enclosing package.
    /// Without a body, the package lasts until the next one.
    Package(String, Option<Box<Construct<'t>>>),
    /// The name that importers get for the enclosing package, where that is not its full name.
    PackageClause(DefinedName<'t>),
    Import(Box<Import<'t>>),
    Class(Box<Class<'t>>),
    Extension(Box<Extension<'t>>),
    /// Members that belong to the class itself, and not to its instances.
    StaticMembers(Box<Construct<'t>>),
    /// Another base for the enclosing class.
    Mixin(Box<Construct<'t>>),
    Function(Box<Function<'t>>),
    Variable(Box<Variable<'t>>),
    /// A type alias, with its type parameters and the type that it stands for.
    Alias(SymbolHeader<'t>, Vec<TypeParameter<'t>>, Box<Construct<'t>>),
    Macro(Box<Macro<'t>>),
    /// An assignment to a variable, which declares it in its function if it is new.
    Assign(Pattern<'t>, Box<Construct<'t>>),
    /// An assignment to a field of the enclosing class, which may declare it. The node is the
    /// whole assignment.
    AssignField(DefinedName<'t>, Node<'t>, Box<Construct<'t>>),
    /// A type that a variable is also known to have, for the rest of the scope.
    Narrow(DefinedName<'t>, Box<Construct<'t>>),
    Return(Box<Construct<'t>>),

    Name(DefinedName<'t>, NameUse),
    /// `object.name`
    Member(Box<Construct<'t>>, DefinedName<'t>, NameUse),
    /// A member that may also be read through a method such as `getName`.
    Property(Box<Construct<'t>>, DefinedName<'t>),
    /// The method that assigning to a member calls.
    Setter(Box<Construct<'t>>, DefinedName<'t>),
    /// The bare name before a colon in a literal, which is a field of it unless it is a map.
    FieldOrKey(Box<Construct<'t>>, DefinedName<'t>),
    /// A path whose last name has an ending that is not written, as C#'s `Attribute`.
    Suffixed(Box<Construct<'t>>, &'static str),
    /// The local variable with this name if there is one, or else the construct.
    LocalOr(DefinedName<'t>, Box<Construct<'t>>),
    /// What the first path names or, if that is nothing, what the second names.
    FirstResolved(Box<[Construct<'t>; 2]>),
    /// A package by its full name, with dots.
    AbsolutePackage(Cow<'t, str>),
    /// A package by a name that is tried inside each enclosing package.
    RelativePackage(String),
    /// A module, by the text that the dialect's `locate` is given.
    Module(Cow<'t, str>),
    This,
    Super,
    /// The enclosing class itself, and not an instance of it.
    EnclosingClass,
    /// The first base of the enclosing class.
    BaseClass,
    /// The base's method that has the same name as the enclosing method.
    OverriddenMethod,
    /// A value of the type that is expected here.
    Expected,
    /// A type, and a value that is expected to have it, as in a cast. The result is the type.
    Expecting(Box<[Construct<'t>; 2]>),
    /// A construct inside which the name stands for a value of the type that is expected here.
    BindExpected(DefinedName<'t>, Box<Construct<'t>>),
    Null,
    Call(Box<Call<'t>>),
    /// A call, and a block after it that is none of its arguments.
    WithBlock(Box<Construct<'t>>, Node<'t>),
    /// A value whose type is left unknown.
    Untyped(Box<Construct<'t>>),
    /// A lambda or, without a body, a function type.
    Lambda(Box<Function<'t>>),
    /// A generic type or function, with its type arguments.
    Specialized(Box<Construct<'t>>, Vec<Construct<'t>>),
    /// An instance of a class.
    Instance(Box<Construct<'t>>),
    /// A type that the source does not mention here, so that no reference is recorded.
    Unreferenced(Box<Construct<'t>>),
    /// The class of a value.
    TypeOf(Box<Construct<'t>>),
    /// An instance of a class from the language's stub, with its type arguments.
    Builtin(&'static str, Vec<Construct<'t>>),
    Tuple(Vec<Construct<'t>>),
    /// An instance of the dialect's `array_class`. Its items are expected to fit the expected list.
    ListLiteral(Vec<Construct<'t>>),
    Union(Vec<Construct<'t>>),
    Intersection(Vec<Construct<'t>>),
    /// The first of two values whose type is known.
    FirstKnown(Box<[Construct<'t>; 2]>),
    /// What a member of a value yields. No site is recorded for the member.
    ViaMember(Box<Construct<'t>>, Cow<'t, str>),
    /// What a member yields, or the value itself if it has no such member.
    ViaMemberOrSelf(Box<Construct<'t>>, &'static str),
    TupleElement(Box<Construct<'t>>, usize),
}

/// What a name is used as, which decides the namespaces that it is looked up in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameUse {
    Value,
    Callee,
    Type,
    Any,
}

/// What a declaration needs in order to become a symbol.
#[derive(Clone, Copy)]
pub struct SymbolHeader<'t> {
    pub name: DefinedName<'t>,
    /// In a class, the lowering turns a function into a method and a variable into a field.
    pub kind: SymbolKind,
    /// The whole declaration. Its documentation stands before this node.
    pub declaration: Node<'t>,
    /// The node before which its signature ends.
    pub body: Option<Node<'t>>,
    pub flags: Flags,
}

#[derive(Clone)]
pub struct Import<'t> {
    pub line: u32,
    /// The import as it is written. It is empty if only a name is made, and nothing is imported.
    pub text: Cow<'t, str>,
    pub target: Construct<'t>,
    pub names: ImportedNames<'t>,
    /// Whether other files that look in this package get it too.
    pub is_shared: bool,
}

/// The names that an import makes visible.
#[derive(Clone, Copy)]
pub enum ImportedNames<'t> {
    Nothing,
    Name(&'t str, NameUse),
    /// The name in the package's own clause. The one given here is assumed for a package that is
    /// not in the repository.
    PackageName(&'t str),
    Everything,
}

#[derive(Clone, Default)]
pub struct Class<'t> {
    /// This is `None` for an anonymous class, whose value is an instance of it.
    pub header: Option<SymbolHeader<'t>>,
    pub generics: Vec<TypeParameter<'t>>,
    pub bases: Vec<Construct<'t>>,
    pub body: Vec<Construct<'t>>,
}

/// Members for a type that is declared elsewhere.
#[derive(Clone)]
pub struct Extension<'t> {
    /// The names of the type and of what holds it, as written, outermost first.
    pub path: Vec<DefinedName<'t>>,
    pub generics: Vec<TypeParameter<'t>>,
    pub target: Construct<'t>,
    pub bases: Vec<Construct<'t>>,
    pub body: Vec<Construct<'t>>,
}

#[derive(Clone)]
pub struct TypeParameter<'t> {
    pub name: &'t str,
    pub bounds: Vec<Construct<'t>>,
}

#[derive(Clone, Default)]
pub struct Function<'t> {
    /// This is `None` for a lambda, and for a member that is not a symbol.
    pub header: Option<SymbolHeader<'t>>,
    /// The name that it is looked up under, if that differs from the name of its symbol.
    pub member: Option<Cow<'t, str>>,
    pub generics: Vec<TypeParameter<'t>>,
    /// The type that an extension function extends.
    pub receiver: Option<Construct<'t>>,
    pub parameters: Vec<Parameter<'t>>,
    /// The declared result. Without one, it is inferred from the values that are returned.
    pub result: Option<Construct<'t>>,
    pub body: Option<Construct<'t>>,
    /// A number that tells it from an overload with the same types, as C++'s `const` does.
    pub qualifiers: u32,
    /// Whether assigning to its name calls it too.
    pub is_also_setter: bool,
    /// Whether its name is also a field with the type of its result, as in a Java record.
    pub is_also_field: bool,
    /// Whether its parameters stand for the fields of the same names that are `Flags::PROMOTED`.
    pub sets_fields: bool,
}

#[derive(Clone)]
pub struct Parameter<'t> {
    pub pattern: Pattern<'t>,
    /// The name that a caller uses for it.
    pub label: &'t str,
    /// The declared type. For a `Rest` parameter, this is the type of one argument.
    pub declared: Option<Construct<'t>>,
    pub default: Option<Construct<'t>>,
    pub kind: ParameterKind,
    /// The node that may have annotations.
    pub declaration: Option<Node<'t>>,
}

#[derive(Clone, Default)]
pub struct Variable<'t> {
    pub pattern: Pattern<'t>,
    /// This is `None` if it is not a symbol, even outside a function.
    pub header: Option<SymbolHeader<'t>>,
    /// The type that an extension property extends.
    pub receiver: Option<Construct<'t>>,
    /// The declared type.
    pub declared: Option<Construct<'t>>,
    pub value: Option<Construct<'t>>,
    /// Code that runs when it is read or written.
    pub accessors: Vec<Construct<'t>>,
}

#[derive(Clone, Default)]
pub enum Pattern<'t> {
    #[default]
    Ignored,
    Name(DefinedName<'t>),
    Typed(Box<Pattern<'t>>, Box<Construct<'t>>),
    Tuple(Vec<Pattern<'t>>),
    /// The payload of the variant with this name.
    Variant(DefinedName<'t>, Vec<Pattern<'t>>),
}

#[derive(Clone)]
pub struct Macro<'t> {
    pub name: DefinedName<'t>,
    pub signature: &'t str,
    pub end_line: u32,
    pub comments: Vec<&'t str>,
    pub flags: Flags,
    /// The name that is its whole body, if it takes no arguments.
    pub alias_of: Option<&'t str>,
    pub body: Vec<Construct<'t>>,
}

#[derive(Clone)]
pub struct Call<'t> {
    pub callee: Construct<'t>,
    /// The name that the call is listed under, if not the callee's own.
    pub site_name: Option<DefinedName<'t>>,
    pub arguments: Vec<Argument<'t>>,
    pub is_construction: bool,
}

#[derive(Clone)]
pub struct Argument<'t> {
    pub label: Label<'t>,
    pub value: Construct<'t>,
}

#[derive(Clone, Copy)]
pub enum Label<'t> {
    Positional,
    Named(DefinedName<'t>),
    Spread,
    Trailing,
}
