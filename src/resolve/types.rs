//! The resolver's types. All are `Copy`, with their parts in an arena that lasts for one file.

use std::fmt;
use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::import_path::ImportPath;
use super::unit::Unit;
use crate::facts::{
    Class, Conditional, Decl, DeclId, DeclKind, Expr, ExprId, Extension, Flags, Function, Mapping,
    Name, ScopeId, Spaces,
};

/// What an expression evaluates to: the type of a value, or the module or class that it names.
#[derive(Debug, Clone, Copy)]
pub(super) enum Ty<'a> {
    Unknown,
    /// No value: `None`, `null`, `()`.
    Null,
    /// A module, type or function outside the repository.
    ExternalName(&'a ExternalName<'a>),
    /// A value of an external type that no stub describes: the type, and its arguments.
    ExternalValue(&'a ExternalName<'a>, &'a [Ty<'a>]),
    Module(&'a Unit, ScopeId),
    /// A package that is only a folder.
    Folder(&'a str),
    /// A package that many files add to: the file that looks into it, and its full name.
    Package(&'a Unit, &'a str),
    /// A type as a value, which is what a class's name means. It holds the type of an instance.
    Class(&'a Ty<'a>),
    /// What an alias's name means, before its arguments are known.
    Alias(&'a Member<'a>),
    /// A value of a class, with the class's type arguments.
    Instance(Def<'a>, Bindings<'a>),
    /// A value of a type parameter. If the declaration is a class, it is that class's `Self`.
    Parameter(Def<'a>),
    /// An associated type of a type that is not known yet, such as `T::Item`.
    Projection(&'a Ty<'a>, Def<'a>),
    /// A function, or the overloads that a call must choose from.
    Function(&'a [Member<'a>]),
    Tuple(&'a [Ty<'a>]),
    Union(&'a [Ty<'a>]),
    Intersection(&'a [Ty<'a>]),
    /// One particular constant: its type, and its text. A member of an enum has its name.
    Literal(&'a Ty<'a>, &'a str),
    Computed(&'a Computed<'a>),
    /// The receiver inside the first class, seen from the bases that follow the second.
    Super(Def<'a>, Def<'a>),
}

/// A type that is computed from others, and that waits for them or for a question about it.
#[derive(Debug, Clone, Copy)]
pub(super) enum Computed<'a> {
    KeyOf(Ty<'a>),
    Indexed {
        object: Ty<'a>,
        key: Ty<'a>,
    },
    /// An item of a tuple that stands for all the items of a list.
    Spread(Ty<'a>),
    Conditional(Closure<'a, Conditional>),
    /// Those keys of a type that a conditional type keeps, as in `Exclude<keyof Cart, "id">`.
    FilteredKeys(Closure<'a, Conditional>),
    Mapped(Mapped<'a>),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Mapped<'a> {
    pub closure: Closure<'a, Mapping>,
    pub keys: Ty<'a>,
    /// Whether the keys wait for a type parameter.
    pub is_generic: bool,
    /// If set, this is the type from which the mapping would make the given one.
    pub inverse_of: Option<&'a Ty<'a>>,
}

/// A type as it is written, with what the type parameters around it stand for.
#[derive(Debug)]
pub(super) struct Closure<'a, T> {
    pub unit: &'a Unit,
    pub syntax: &'a T,
    pub bindings: Bindings<'a>,
}

// Deriving these two would require them of the syntax.
impl<T> Copy for Closure<'_, T> {}

impl<T> Clone for Closure<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct ExternalName<'a> {
    pub name: &'a str,
    /// The module or type that the name was found in. Empty if there is none, or it is not known.
    pub owner: &'a str,
    /// Whether it is a member of a value, which may hold an object of the repository.
    pub is_opaque: bool,
    /// How it was imported, if that is known. Several paths may lead to one type, so types are
    /// compared by `name` wherever a mismatch would rule something out.
    pub path: Option<&'a ImportPath<'a>>,
}

impl ExternalName<'_> {
    /// A type of which it is only known that it is external.
    pub const ANONYMOUS: Self = Self { name: "", owner: "", is_opaque: false, path: None };
}

/// What each type parameter stands for. If one has several entries, the first counts.
pub(super) type Bindings<'a> = &'a [(Def<'a>, Ty<'a>)];

/// Bindings that are being worked out. A parameter that is absent or `Unknown` is still open.
pub(super) type Solution<'a> = SmallVec<[(Def<'a>, Ty<'a>); 4]>;

/// A declaration in some file.
#[derive(Clone, Copy, PartialEq)]
pub struct Def<'a> {
    pub unit: &'a Unit,
    pub id: DeclId,
}

/// A declaration, as it is seen from where it was looked up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Member<'a> {
    pub def: Def<'a>,
    /// For a member of a type, the first entry binds the member's owner to the receiver.
    pub bindings: Bindings<'a>,
    pub access: Access,
}

/// An interface that merges with a class, or with one of the class's ancestors.
#[derive(Debug, Clone, Copy)]
pub(super) struct MergedPart<'a> {
    pub part: Def<'a>,
    /// For a part of an ancestor, the type arguments that the class gives to that ancestor.
    pub inherited: Option<Bindings<'a>>,
}

/// Where such parts are looked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum PartSearch {
    SameScope,
    Everywhere,
}

/// How a declaration was reached.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Access {
    /// By its bare name, or through a module.
    Plain,
    /// By its bare name, where control comes straight from its assignment.
    JustAssigned,
    OnInstance,
    OnClass,
}

/// One thing that a name can mean.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Meaning<'a> {
    Declared(Member<'a>),
    /// Something without a single declaration: a module, a set of overloads, an external name.
    Value(Ty<'a>),
}

pub(super) type Meanings<'a> = SmallVec<[Meaning<'a>; 2]>;
pub(super) type Members<'a> = SmallVec<[Member<'a>; 2]>;
pub(super) type Types<'a> = SmallVec<[Ty<'a>; 4]>;

impl<'a> Ty<'a> {
    /// A value of some external type, of which nothing more is known.
    pub const ANY_EXTERNAL: Self = Self::ExternalValue(&ExternalName::ANONYMOUS, &[]);

    /// The type that has no value.
    pub const NEVER: Self = Self::Union(&[]);

    /// The options of a union, or the type alone.
    pub fn options(&self) -> &[Ty<'a>] {
        match self {
            Self::Union(options) => options,
            only => std::slice::from_ref(only),
        }
    }

    /// The parts of an intersection, or the type alone.
    pub fn parts(&self) -> &[Ty<'a>] {
        match self {
            Self::Intersection(parts) => parts,
            only => std::slice::from_ref(only),
        }
    }

    /// Whether any of its options is neither unknown nor null.
    pub fn is_known(self) -> bool {
        self.options().iter().any(|option| !matches!(option, Self::Unknown | Self::Null))
    }

    /// The type without the particular constant, if it is a literal.
    pub fn widened(self) -> Self {
        if let Self::Literal(class, _) = self { *class } else { self }
    }

    /// The class that it is an instance of.
    pub fn instance_class(self) -> Option<Def<'a>> {
        if let Self::Instance(class, _) = self { Some(class) } else { None }
    }

    /// Whether it is an anonymous object that declares all of its members itself.
    pub fn is_plain_object(self) -> bool {
        let Self::Instance(def, _) = self else { return false };
        def.decl().symbol.is_none() && def.class().is_some_and(|class| class.bases.is_empty())
    }

    pub fn is_instance_of(self, class: Def<'a>) -> bool {
        self.instance_class() == Some(class)
    }

    /// Whether it is a value of an external type with this name, however that was imported.
    pub fn is_external_named(self, name: &str) -> bool {
        matches!(self, Self::ExternalValue(class, _) if class.name == name)
    }

    /// Whether it says no more than that something is unknown or external.
    pub fn is_unknown_or_external(self) -> bool {
        matches!(self, Self::Unknown | Self::ExternalName(_) | Self::ExternalValue(..))
    }
}

/// What a type parameter stands for, if it is bound.
pub(super) fn binding_of<'a>(bindings: &[(Def<'a>, Ty<'a>)], parameter: Def<'a>) -> Option<Ty<'a>> {
    bindings.iter().find(|(def, _)| *def == parameter).map(|&(_, ty)| ty)
}

/// Whether a type parameter has yet to be worked out.
pub(super) fn is_unsolved<'a>(solution: &[(Def<'a>, Ty<'a>)], parameter: Def<'a>) -> bool {
    binding_of(solution, parameter).is_none_or(|ty| ty == Ty::Unknown)
}

impl<'a> Def<'a> {
    pub fn decl(self) -> &'a Decl {
        self.unit.facts.decl(self.id)
    }

    /// Another declaration of the same file.
    pub fn sibling(self, id: DeclId) -> Self {
        Self { id, ..self }
    }

    pub fn name(self) -> Name {
        self.unit.facts.names.name(self.decl().name)
    }

    pub fn name_text(self) -> &'a str {
        self.unit.facts.names.text(self.decl().name)
    }

    /// The name without the number of type parameters, which a generic type of C# carries.
    pub fn written_name(self) -> &'a str {
        let name = self.name_text();
        name.split_once('`').map_or(name, |(written, _)| written)
    }

    /// Whether it is not the repository's, but a library's or the stub's.
    pub fn is_external(self) -> bool {
        self.unit.is_external()
    }

    pub fn is_in_library(self) -> bool {
        self.unit.id.is_library()
    }

    pub fn has_flag(self, flag: Flags) -> bool {
        self.decl().flags.contains(flag)
    }

    pub fn function(self) -> Option<&'a Function> {
        match &self.decl().kind {
            DeclKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn class(self) -> Option<&'a Class> {
        match &self.decl().kind {
            DeclKind::Class(class) => Some(class),
            _ => None,
        }
    }

    pub fn extension(self) -> Option<&'a Extension> {
        match &self.decl().kind {
            DeclKind::Extension(extension) => Some(extension),
            _ => None,
        }
    }

    /// What an import or another such link leads to.
    pub fn link_target(self) -> Option<ExprId> {
        match self.decl().kind {
            DeclKind::Link(target) => Some(target),
            _ => None,
        }
    }

    pub fn is_function(self) -> bool {
        self.function().is_some()
    }

    pub fn is_class(self) -> bool {
        self.class().is_some()
    }

    pub fn is_parameter(self) -> bool {
        self.has_flag(Flags::PARAMETER)
    }

    /// The type that is written for a variable. Some languages lower a parameter's as its value.
    pub fn written_type(self) -> Option<ExprId> {
        let DeclKind::Variable { declared, value } = self.decl().kind else { return None };
        let is_type =
            self.is_parameter() && matches!(self.unit.facts.expr(value), Expr::Instance(_));
        if is_type { declared.or(Some(value)) } else { declared }
    }

    /// The row that stores it. Locals and external declarations have none.
    pub fn row(self) -> Option<i64> {
        if self.is_external() {
            return None;
        }
        Some(self.unit.symbol_row(self.decl().symbol?))
    }

    pub fn is_variable(self) -> bool {
        matches!(self.decl().kind, DeclKind::Variable { .. })
    }

    /// Whether it is an enum's variant whose fields have names.
    pub fn is_variant_with_fields(self) -> bool {
        let shape = self.function().and_then(|function| function.shape);
        shape.is_some_and(|shape| self.sibling(shape).has_flag(Flags::VARIANT_FIELDS))
    }

    pub fn is_type_parameter(self) -> bool {
        matches!(self.decl().kind, DeclKind::Generic { .. })
    }

    /// Whether it is a function that is called as a member of a type that does not declare it.
    pub fn is_extension_function(self) -> bool {
        self.decl().spaces.contains(Spaces::EXTENSION)
    }

    /// The scope that holds the members of a class or an extension.
    pub fn member_scope(self) -> Option<ScopeId> {
        match &self.decl().kind {
            DeclKind::Class(class) => Some(class.members),
            DeclKind::Extension(extension) => Some(extension.members),
            _ => None,
        }
    }

    /// The members in the body of a class or an extension.
    pub fn own_members(self) -> impl Iterator<Item = Def<'a>> {
        let members = match self.member_scope() {
            Some(scope) => &self.unit.facts.scope(scope).members[..],
            None => &[],
        };
        members.iter().map(move |&(_, id)| self.sibling(id))
    }

    /// The declaration as its bare name finds it.
    pub(super) fn as_member(self) -> Member<'a> {
        Member { def: self, bindings: &[], access: Access::Plain }
    }
}

impl Eq for Def<'_> {}

impl Hash for Def<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.unit.id, self.id).hash(state);
    }
}

impl fmt::Debug for Def<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}::{}#{}", self.unit, self.name_text(), self.id.index())
    }
}

impl<'a> Member<'a> {
    /// The class or extension that it was found in, if it is a member of a type.
    pub fn owner(self) -> Option<Def<'a>> {
        self.bindings.first().map(|&(owner, _)| owner)
    }

    /// The value that it was looked up on, if it is a member of a type.
    pub fn receiver(self) -> Option<Ty<'a>> {
        self.bindings.first().map(|&(_, receiver)| receiver)
    }

    /// The type that a mapped type gives it in place of its own, which is bound to its declaration.
    pub fn mapped_type(self) -> Option<Ty<'a>> {
        let &(def, ty) = self.bindings.last()?;
        // An extension is its own owner, so it is bound to its receiver.
        let has_type = !def.is_extension_function() && (def.is_variable() || def.is_function());
        if def == self.def && has_type { Some(ty) } else { None }
    }

    /// Whether it is one of several signatures under one name, rather than their body.
    pub fn is_signature(self) -> bool {
        self.def.has_flag(Flags::OVERLOAD)
    }

    /// Whether a call passes the receiver as its first argument, as `Cart.total(cart)` does.
    pub fn takes_receiver_as_argument(self) -> bool {
        self.access == Access::OnClass && self.def.has_flag(Flags::TAKES_RECEIVER)
    }

    /// Whether it was reached through a value or a type, rather than by its bare name.
    pub fn is_reached_through_type(self) -> bool {
        matches!(self.access, Access::OnInstance | Access::OnClass)
    }
}

impl<'a> Meaning<'a> {
    pub const UNKNOWN: Self = Self::Value(Ty::Unknown);

    /// A list that holds only this meaning.
    pub fn alone(self) -> Meanings<'a> {
        Meanings::from_slice(&[self])
    }

    /// The declaration that it is, or its overloads.
    pub fn members(&self) -> &[Member<'a>] {
        match self {
            Self::Declared(member) => std::slice::from_ref(member),
            Self::Value(Ty::Function(overloads)) => overloads,
            Self::Value(_) => &[],
        }
    }

    pub fn is_unknown_or_external(self) -> bool {
        matches!(self, Self::Value(ty) if ty.is_unknown_or_external())
    }
}
