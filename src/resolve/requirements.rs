//! The members that an interface or an abstract base requires, and which of them a class lacks.

use super::lookup::{MemberLookup, NameQuery};
use super::resolver::Resolver;
use super::types::{Def, Members, Ty};
use crate::facts::{ExprId, Flags, Spaces};
use crate::lang::Enforcement;

/// What the code does at a place where a type lacks a required member.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Occasion {
    /// The class is declared, and the compiler checks it there.
    Declaration,
    /// The class is declared, and it will fail only where something makes an instance.
    AbstractDeclaration,
    Instantiation,
    /// A value of the type is passed or assigned as the interface.
    Conversion,
    /// A value of the type is made in a function that returns the interface.
    PossibleReturn,
}

/// A required member that a type lacks.
#[derive(Debug)]
pub(super) struct MissingMember<'a> {
    pub occasion: Occasion,
    pub class: Def<'a>,
    pub member: Def<'a>,
    pub required_by: Def<'a>,
    /// Whether nothing that loom cannot see could supply the member.
    pub is_sure: bool,
}

/// The members that a class leaves to its subclasses in every build.
pub(super) fn required_members(class: Def<'_>) -> impl Iterator<Item = Def<'_>> {
    class.own_members().filter(move |&member| {
        let is_unconditional =
            !member.has_flag(Flags::INACTIVE) && member.decl().wrappers.is_none();
        is_abstract_member(member, class) && is_unconditional && !member.is_class()
    })
}

pub(super) fn has_required_members(class: Def) -> bool {
    required_members(class).next().is_some()
}

fn is_abstract_member(member: Def, class: Def) -> bool {
    member.has_flag(Flags::ABSTRACT)
        || (member.has_flag(Flags::BODILESS) && class.has_flag(Flags::INTERFACE))
}

pub(super) fn is_abstract_class(class: Def) -> bool {
    class.decl().flags.intersects(Flags::ABSTRACT | Flags::INTERFACE | Flags::STRUCTURAL)
}

impl<'a> Resolver<'a> {
    /// The class of the repository that the value of an expression in the current file has.
    pub(super) fn repository_class_at(&mut self, value: ExprId) -> Option<Def<'a>> {
        let ty = self.type_of(self.current, value);
        self.repository_class_of(ty)
    }

    /// A class, followed by its ancestors in the repository.
    pub(super) fn lineage(&mut self, class: Def<'a>) -> Vec<Def<'a>> {
        let ancestors = self.ancestors(class).iter();
        let in_repository = ancestors.filter_map(|&ancestor| self.repository_class_of(ancestor));
        std::iter::once(class).chain(in_repository).collect()
    }

    /// What the ancestors of `class` require and neither it nor they supply.
    pub(super) fn missing_from_class(
        &mut self,
        class: Def<'a>,
        occasion: Occasion,
    ) -> Vec<MissingMember<'a>> {
        let lineage = self.lineage(class);
        let is_checked_at_declaration = self.dialect.enforcement == Enforcement::Declaration;
        // Python checks abstract methods only in a class that derives from an abstract one.
        let is_enforced = self.dialect.is_static
            || is_checked_at_declaration
            || lineage.iter().copied().any(is_abstract_class);
        let is_sure = !self.may_have_unseen_members(class) && is_enforced;
        let mut missing: Vec<MissingMember> = Vec::new();
        for &required_by in &lineage {
            // A concrete class's method without a body is implemented in another language.
            if is_checked_at_declaration && !is_abstract_class(required_by) {
                continue;
            }
            for member in required_members(required_by) {
                let is_listed = missing.iter().any(|other| other.member.name() == member.name());
                if !is_listed && !self.is_supplied(member, &lineage) {
                    missing.push(MissingMember { occasion, class, member, required_by, is_sure });
                }
            }
        }
        missing
    }

    /// Whether a base from a library, or generated code, may give the class further members.
    fn may_have_unseen_members(&mut self, class: Def<'a>) -> bool {
        let has_unseen_base = self.ancestors(class).iter().any(|ancestor| match *ancestor {
            Ty::Instance(base, _) => {
                base.is_in_library() || (base.is_external() && !base.has_flag(Flags::INTERFACE))
            }
            _ => true,
        });
        has_unseen_base || class.has_flag(Flags::PARTIAL) || is_merged_with_interface(class)
    }

    fn is_supplied(&mut self, required: Def<'a>, lineage: &[Def<'a>]) -> bool {
        let name = required.name_text();
        if self.dialect.is_static
            && let Some(Ty::Instance(root, _)) = self.root_instance()
            && !self.members_of_any_kind(root, name).is_empty()
        {
            return true;
        }
        // A compiler or its plug-in may generate the accessors of a field.
        let field_name = match field_of_accessor(name) {
            Some(field) if self.dialect.is_static => Some(&*self.arena.alloc_str(&field)),
            _ => None,
        };
        for &class in lineage {
            for member in self.members_of_any_kind(class, name) {
                let is_other_overload =
                    self.dialect.is_static && differ_in_arity(member.def, required);
                if !is_abstract_member(member.def, class) && !is_other_overload {
                    return true;
                }
            }
            if let Some(field_name) = field_name
                && self
                    .members_of_any_kind(class, field_name)
                    .iter()
                    .any(|field| !field.def.is_function())
            {
                return true;
            }
        }
        false
    }

    /// The static and the instance members that any part of a class declares under a name.
    fn members_of_any_kind(&mut self, class: Def<'a>, name: &'a str) -> Members<'a> {
        let query = NameQuery::new(name, Spaces::VALUE | Spaces::FIELD);
        let instance = Ty::Instance(class, &[]);
        let mut members = self.members_in(class, &[], MemberLookup::on_instance(instance, query));
        members.extend(self.members_in(class, &[], MemberLookup::on_class(instance, query)));
        members
    }

    /// What a trait requires and an `impl` block for it does not have.
    pub(super) fn missing_from_impl(&mut self, block: Def<'a>) -> Vec<MissingMember<'a>> {
        if block.has_flag(Flags::ABSTRACT) || !self.is_active(block) {
            return Vec::new();
        }
        let interface = block.extension().and_then(|extension| extension.interface);
        let Some(required_by) = interface.and_then(|interface| self.repository_class_at(interface))
        else {
            return Vec::new();
        };
        required_members(required_by)
            .filter(|required| block.own_members().all(|member| member.name() != required.name()))
            .map(|member| MissingMember {
                occasion: Occasion::Declaration,
                class: block,
                member,
                required_by,
                is_sure: true,
            })
            .collect()
    }
}

/// Whether both are functions, with different numbers of parameters.
pub(super) fn differ_in_arity(first: Def, second: Def) -> bool {
    match (first.function(), second.function()) {
        (Some(first), Some(second)) => first.parameters.len() != second.parameters.len(),
        _ => false,
    }
}

/// Whether an interface of the same name adds to the class, as with TypeScript's mixins.
fn is_merged_with_interface(class: Def) -> bool {
    class.unit.facts.decls.iter().any(|decl| {
        decl.name == class.decl().name
            && decl.scope == class.decl().scope
            && decl.flags.contains(Flags::STRUCTURAL)
    })
}

/// `total` for `getTotal`, `setTotal` and `isTotal`.
fn field_of_accessor(name: &str) -> Option<String> {
    let rest = ["get", "set", "is"].iter().find_map(|verb| name.strip_prefix(verb))?;
    let first = rest.chars().next().filter(char::is_ascii_uppercase)?;
    Some(format!("{}{}", first.to_ascii_lowercase(), &rest[1..]))
}
