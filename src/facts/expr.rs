//! The small expression language that every source language is lowered to.
//!
//! Types are expressions too: an annotation is lowered to "a value of that type", so that one
//! evaluator serves both. An operator that a type implements through a member, such as `await`,
//! iteration or indexing, is lowered to `Expr::ViaMember` with the name of that member.

use serde::{Deserialize, Serialize};

use super::flags::Spaces;
use super::ids::{DeclId, ExprId, NameId, ScopeId};

#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub enum Expr {
    /// A value of which nothing is known.
    Unknown,
    /// The lack of a value: `None`, `null` or `()`.
    Null,

    // Names
    /// A name that this file does not declare, with the scope that it is used in.
    Free {
        name: NameId,
        scope: ScopeId,
        spaces: Spaces,
    },
    /// A name that is bound to one declaration of this file.
    Local {
        decl: DeclId,
        spaces: Spaces,
        /// Whether control reaches this use from that very assignment. If so, the assigned value
        /// may say more than the declared type does.
        flowing: bool,
    },
    /// Like `Local`, for a name that may mean any of several declarations.
    Locals {
        decls: Box<[DeclId]>,
        spaces: Spaces,
        flowing: bool,
    },
    /// `base.name`.
    Member {
        base: ExprId,
        name: NameId,
        spaces: Spaces,
    },
    /// A member access that may also mean an extension function, as in Kotlin and C#.
    Extended {
        /// The `Member` expression.
        member: ExprId,
        /// A use of the member's name, which finds the extension functions that are in scope.
        name: ExprId,
    },
    /// What the first expression names, or what the second names if the first names nothing.
    FirstFound(ExprId, ExprId),
    /// The bare name before a colon in a literal, which is a struct's field or a map's key.
    FieldOrKey {
        /// A `Member` of the literal.
        field: ExprId,
        /// A use of the name.
        key: ExprId,
    },
    /// A class that a framework names by a text, as in `belongs_to :owner`.
    ClassByText {
        text: NameId,
        scope: ScopeId,
    },
    /// A declaration as a value: a lambda, a function type or a class expression.
    Declared(DeclId),
    /// The receiver, such as `self`, inside the given class.
    This(DeclId),
    /// The receiver inside an object literal, to which the type that is `expected` of it may add.
    ThisInObject {
        object: DeclId,
        expected: ExprId,
    },
    /// The receiver inside `class`, with only the members that it inherits.
    Super {
        class: DeclId,
        /// The class after which the search through the bases starts, if that is not `class`.
        after: Option<ExprId>,
    },
    /// What a template is given by those that render it, so that its variables are members of this.
    /// It has the name that the template is defined under, which is empty for a whole file.
    Context(NameId),

    // Modules
    /// A module, by the text that its language imports it with.
    Module(NameId),
    /// The module in the first of these files that exists.
    File(Box<[NameId]>),
    /// A package or a namespace, by its full name with dots. The outermost has the empty name.
    Package(NameId),
    /// A module that is a scope of this file.
    Namespace(ScopeId),
    /// The module that holds the given one, as `super` in Rust.
    ParentModule(ExprId),
    /// The outermost module of this file's package, as `crate` in Rust.
    RootModule,

    // Values and types
    Call {
        callee: ExprId,
        arguments: Box<[Argument]>,
        /// Whether the call is written with `new`, or as a struct literal.
        constructs: bool,
    },
    /// A generic function or type with its type arguments written out.
    Specialized {
        base: ExprId,
        arguments: Box<[Argument]>,
    },
    /// A value of the type that the operand names.
    Instance(ExprId),
    /// The type of the operand, as a value.
    TypeOf(ExprId),
    /// A value of a standard type, which no declaration can shadow.
    Builtin {
        name: NameId,
        arguments: Box<[ExprId]>,
    },
    /// A value of the library's class at a dotted path, which the file need not import.
    LibraryValue {
        path: NameId,
        arguments: Box<[ExprId]>,
    },
    /// One particular constant of `class`, or one member of an enum.
    Literal {
        class: ExprId,
        text: NameId,
    },
    Tuple(Box<[ExprId]>),
    /// With no options, it is the type that has no value.
    Union(Box<[ExprId]>),
    Intersection(Box<[ExprId]>),
    /// The first expression if its type is known, and otherwise the second.
    FirstKnown(ExprId, ExprId),

    // Types that are computed from others
    /// The names of a type's members.
    KeyOf(ExprId),
    /// The type of the members of `object` that `key` names.
    Indexed {
        object: ExprId,
        key: ExprId,
    },
    /// An item of a tuple that stands for all the items of a list.
    Spread(ExprId),
    Conditional(Box<Conditional>),
    Mapped(Box<Mapping>),

    // Parts of other values
    /// What the member `name` of `base` gives. A method is called, and a type is instantiated.
    ViaMember {
        base: ExprId,
        name: NameId,
        /// Whether the result is `base` itself if that has no such member.
        or_self: bool,
    },
    /// One element of a tuple.
    TupleElement {
        base: ExprId,
        /// A negative index counts from the end.
        index: i16,
        /// The result if `base` is not a tuple.
        otherwise: ExprId,
    },
    /// What a pattern takes out of `subject`: the `field` that `constructor` is given.
    Payload {
        constructor: ExprId,
        subject: ExprId,
        field: NameId,
    },
    /// The object whose field is set by the argument of `call` that is labelled `name`.
    /// It is null if the label only names a parameter.
    FieldOwner {
        call: ExprId,
        name: NameId,
    },
    /// The operand if its members are read by key, as a `TypedDict`'s are, and otherwise null.
    Keyed(ExprId),

    // What conditions have shown. `holds` says whether the condition was true or false.
    /// `subject`, after a test of whether it is a `class`.
    Narrowed {
        subject: ExprId,
        class: ExprId,
        holds: bool,
    },
    /// `subject`, after a test of whether it has the member `name`, with the constant `value` if
    /// that is known. This chooses among the options of a union.
    NarrowedByMember {
        subject: ExprId,
        name: NameId,
        value: ExprId,
        holds: bool,
    },
    /// The argument at `index` of `call`, after that call, which may be a type guard.
    Guarded {
        call: ExprId,
        index: u16,
        holds: bool,
    },

    /// The result of calling the macro `name`. It is `unwrapped` if the macro only unwraps its
    /// argument.
    Expanded {
        name: ExprId,
        unwrapped: ExprId,
    },

    // The types that a function expects and gives
    /// The type that `call` expects of its argument at `index`.
    ArgumentOf {
        call: ExprId,
        index: u16,
    },
    /// An `ArgumentOf`, for a call that is itself expected to give the type `result`. That decides
    /// the type parameters which the other arguments leave open.
    ArgumentGiving {
        argument: ExprId,
        result: ExprId,
    },
    /// The options of the type `expected` that an object with these keys can be. The value of a key
    /// is unknown unless it is a constant, and a spread stands for any further keys.
    ExpectedObject {
        expected: ExprId,
        keys: Box<[Argument]>,
    },
    /// The type of the parameter at `index` of `function`.
    ParameterOf {
        function: ExprId,
        index: u16,
    },
    /// The type that a function returns.
    ResultOf(ExprId),
    /// The type that a function declares for its `this`.
    ReceiverOf(ExprId),
}

/// `Checked extends Pattern ? Then : Otherwise`
#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct Conditional {
    /// The scope that it is written in, whose type parameters it may mention.
    pub scope: ScopeId,
    pub checked: ExprId,
    pub pattern: ExprId,
    /// The type parameters that `infer` declares in the pattern.
    pub inferred: Box<[DeclId]>,
    pub then: ExprId,
    pub otherwise: ExprId,
}

/// `{ [Key in Keys as Renamed]: Value }`
#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct Mapping {
    /// The scope that it is written in, whose type parameters it may mention.
    pub scope: ScopeId,
    /// The type parameter that stands for each key in turn.
    pub key: DeclId,
    pub keys: ExprId,
    pub renamed: Option<ExprId>,
    /// A variable that is declared with the type of each member.
    pub value: DeclId,
    pub optionality: Optionality,
}

/// Whether a mapped type makes its members optional.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Optionality {
    Kept,
    Added,
    Removed,
}

#[derive(Debug, Clone, Copy, Hash, Serialize, Deserialize)]
pub struct Argument {
    pub label: Label,
    pub value: ExprId,
}

/// How an argument is matched with a parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Label {
    Positional,
    Named(NameId),
    /// The argument stands for any number of arguments, as `*args` does.
    Spread,
    /// The argument is a lambda after the parentheses.
    Trailing,
}

impl Argument {
    /// Stands for all the arguments of a call whose arguments were not lowered.
    pub const ANY: Self = Self { label: Label::Spread, value: ExprId::UNKNOWN };

    pub fn positional(value: ExprId) -> Self {
        Self { label: Label::Positional, value }
    }
}
