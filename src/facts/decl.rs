//! Declarations: everything that a name can be bound to.

use serde::{Deserialize, Serialize};

use super::flags::{Flags, Spaces};
use super::ids::{DeclId, ExprId, NameId, ScopeId, SymbolId};

#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct Decl {
    pub name: NameId,
    pub scope: ScopeId,
    pub spaces: Spaces,
    pub flags: Flags,
    /// Its symbol in the file's outline. Locals, parameters and imports have none.
    pub symbol: Option<SymbolId>,
    /// A tuple of the names of the macros around the declaration.
    /// Any of them may leave it out of the build.
    pub wrappers: Option<ExprId>,
    pub kind: DeclKind,
}

#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub enum DeclKind {
    /// A local, a parameter, a field or a constant.
    Variable {
        /// Its type, if that is written out.
        declared: Option<ExprId>,
        value: ExprId,
    },
    Function(Box<Function>),
    /// A class, struct, enum, interface, trait or object literal.
    Class(Box<Class>),
    /// Members that are declared apart from their type, as in a Rust `impl`.
    Extension(Box<Extension>),
    /// A type alias.
    Alias {
        generics: Box<[DeclId]>,
        target: ExprId,
    },
    /// A type parameter, or a trait's associated type.
    Generic {
        bounds: Vec<ExprId>,
        default: Option<ExprId>,
    },
    /// An import or a re-export, which is another name for whatever a path means.
    Link(ExprId),
    Macro {
        /// Whether the macro puts a false condition on the items that it wraps.
        disables: bool,
        /// Whether the macro gives the value inside its argument, as `?` does.
        unwraps: bool,
        /// The other name that is the macro's whole body, if it has such a body.
        renames: Option<NameId>,
    },
}

#[derive(Debug, Clone, Default, Hash, Serialize, Deserialize)]
pub struct Function {
    pub generics: Box<[DeclId]>,
    /// The parameters, without the receiver.
    pub parameters: Box<[Parameter]>,
    /// The declared return type, or else the union of the returned expressions.
    pub result: ExprId,
    /// The receiver's type, where it is written out and may hold generics.
    pub receiver: Option<ExprId>,
    /// For a type guard: the index of a parameter, and the type that it has if the result is true.
    pub guard: Option<(u16, ExprId)>,
    /// The class that holds a JavaScript function's properties and prototype, or the fields of a
    /// Rust variant.
    pub shape: Option<DeclId>,
    /// What its decorators make of it, if it has any whose effect is not known.
    pub decorated: Option<ExprId>,
    /// The hash of how its parameters are spelled. A prototype and its definition share it.
    pub spelling: u32,
}

#[derive(Debug, Clone, Copy, Hash, Serialize, Deserialize)]
pub struct Parameter {
    pub name: NameId,
    /// Its type, which is `ExprId::UNKNOWN` if none is written.
    pub declared: ExprId,
    pub kind: ParameterKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ParameterKind {
    Required,
    Optional,
    /// The parameter takes the remaining positional arguments. Its type is that of one of them.
    Rest,
    /// The parameter takes the remaining named arguments.
    RestNamed,
}

#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct Class {
    pub generics: Box<[DeclId]>,
    pub bases: Vec<ExprId>,
    pub members: ScopeId,
}

#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct Extension {
    pub generics: Box<[DeclId]>,
    /// The type that gets the members.
    pub target: ExprId,
    /// The interface that the members implement, as `Trait` in `impl Trait for Type`.
    pub interface: Option<ExprId>,
    pub members: ScopeId,
}
