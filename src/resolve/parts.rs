//! What a class gets from elsewhere: the members and bases of its other parts, and
//! extension functions.
//!
//! A part is a Swift extension, a reopened Ruby class, a Go or C++ method that is defined outside
//! its type, or a further declaration of a partial class.

use super::lookup::{MemberLookup, NameQuery};
use super::resolver::Resolver;
use super::types::{
    Access, Bindings, Def, ExternalName, Meaning, Meanings, Member, Members, Solution, Ty, Types,
    binding_of,
};
use super::unit::Unit;
use crate::facts::{Expr, ExprId, Flags, Key, Name, Spaces};
use crate::lang::is_capitalised;

impl<'a> Resolver<'a> {
    /// The class that `def` is, or is a part of.
    pub(super) fn whole_class(&mut self, def: Def<'a>) -> Option<Def<'a>> {
        let Some(extension) = def.extension() else { return Some(def) };
        self.type_of(def.unit, extension.target).instance_class()
    }

    /// The class that a member belongs to, whichever part declares it.
    pub(super) fn owning_class(&mut self, member: Member<'a>) -> Option<Def<'a>> {
        self.whole_class(member.owner()?)
    }

    /// The members that parts add to `whole`: the class, external type or namespace `name`.
    pub(super) fn members_from_parts(
        &mut self,
        name: Name,
        whole: Ty<'a>,
        lookup: MemberLookup<'a>,
    ) -> Members<'a> {
        let mut members = Members::new();
        let key = Key::extension_member(name, lookup.query.name);
        let parts = match whole {
            Ty::Instance(class, _) if class.is_in_library() => {
                let package = class.unit.facts.package_of_scope(class.decl().scope);
                self.provided_by_libraries(package.unwrap_or(""), class.name_text(), key)
            }
            _ => self.provided(key),
        };
        for &part in parts {
            if let Some(bindings) = self.bindings_in_part(part, whole) {
                members.extend(self.members_in(part, bindings, lookup));
            }
        }
        members
    }

    /// The class that `class Admin::Users` declares, where nothing declares `Admin` itself.
    pub(super) fn class_in_implied_module(
        &mut self,
        module: &'a ExternalName<'a>,
        query: NameQuery<'a>,
    ) -> Option<Member<'a>> {
        if !self.dialect.has_implied_modules || !is_capitalised(query.text) {
            return None;
        }
        let whole = Ty::ExternalValue(module, &[]);
        let lookup = MemberLookup::on_class(whole, query);
        let members = self.members_from_parts(Name::of(module.name), whole, lookup);
        members.into_iter().find(|member| member.def.is_class())
    }

    pub(super) fn bases_from_parts(&mut self, class: Def<'a>) -> Types<'a> {
        let identity = self.upcast(Ty::Parameter(class), class).unwrap_or(&[]);
        let mut bases = Types::new();
        for &part in self.provided(Key::extensions(class.name())) {
            if let Some(base) = part.extension().and_then(|extension| extension.interface)
                && let Some(bindings) = self.bindings_in_part(part, Ty::Instance(class, identity))
            {
                let base = self.type_of(part.unit, base);
                bases.push(self.substitute(base, bindings));
            }
        }
        bases
    }

    /// Whether a part gives the external type `name` this interface.
    pub(super) fn is_given_interface(&mut self, name: &str, interface: Def<'a>) -> bool {
        self.provided(Key::extensions(Name::of(name))).iter().any(|&part| {
            let base = part.extension().and_then(|extension| extension.interface);
            let base = self.type_of(part.unit, base.unwrap_or(ExprId::UNKNOWN));
            self.upcast(base, interface).is_some()
        })
    }

    /// What the type parameters mean inside `part`. `None` if it is not a part of `whole`.
    fn bindings_in_part(&mut self, part: Def<'a>, whole: Ty<'a>) -> Option<Bindings<'a>> {
        let target = self.type_of(part.unit, part.extension()?.target);
        match (target, whole) {
            (Ty::Instance(target, written), Ty::Instance(class, arguments)) if target == class => {
                // A part may have names of its own for the class's type parameters.
                let mut bindings = Solution::new();
                for &(original, written) in written {
                    if let Ty::Parameter(renamed) = written {
                        let argument = binding_of(arguments, original);
                        bindings.push((renamed, argument.unwrap_or(Ty::Parameter(original))));
                    }
                }
                bindings.extend_from_slice(arguments);
                Some(self.alloc_slice(&bindings))
            }
            (Ty::ExternalValue(target, _), Ty::ExternalValue(class, _))
                if target.name == class.name
                    && (target.owner == class.owner || !self.dialect.has_implied_modules) =>
            {
                Some(&[])
            }
            (Ty::Package(_, target), Ty::Package(_, name)) if target == name => Some(&[]),
            _ => None,
        }
    }

    /// What the expression `member`, which is `base.name`, means where `name` may also be an
    /// extension function in sight.
    pub(super) fn member_or_extension(
        &mut self,
        unit: &'a Unit,
        member: ExprId,
        name: ExprId,
    ) -> Meanings<'a> {
        let as_member = self.meanings(unit, member, Spaces::all());
        let Expr::Member { base, spaces, .. } = *unit.facts.expr(member) else { return as_member };
        let receiver = self.type_of(unit, base).widened();
        let mut extensions = declarations_in(&self.meanings(unit, name, Spaces::EXTENSION));
        extensions.retain(|extension| {
            extension.def.decl().spaces.intersects(spaces)
                && self.accepts_receiver(extension.def, receiver)
        });
        let mut candidates = declarations_in(&as_member);
        let is_field =
            |member: &Member<'a>| !member.def.is_function() && !self.is_in_stub(member.def);
        if extensions.is_empty() || candidates.iter().any(is_field) {
            return as_member;
        }
        candidates.retain(|member| member.def.is_function());
        candidates
            .extend(extensions.iter().map(|extension| self.with_receiver(extension.def, receiver)));
        self.meanings_of_members(candidates, spaces)
    }

    /// Gives the extension functions among a bare name's `meanings` their receiver, which is the
    /// first of `receivers` that any of them accepts.
    pub(super) fn apply_to_implicit_receiver(
        &mut self,
        meanings: Meanings<'a>,
        receivers: &[Ty<'a>],
        spaces: Spaces,
    ) -> Meanings<'a> {
        let (extensions, others): (Members, Members) =
            declarations_in(&meanings).into_iter().partition(|member| {
                member.def.is_extension_function() && !member.def.has_flag(Flags::TAKES_RECEIVER)
            });
        for &receiver in receivers {
            let mut candidates = Members::new();
            for extension in &extensions {
                if self.accepts_receiver(extension.def, receiver) {
                    candidates.push(self.with_receiver(extension.def, receiver));
                }
            }
            if !candidates.is_empty() {
                candidates.extend(others);
                return self.meanings_of_members(candidates, spaces);
            }
        }
        meanings
    }

    fn with_receiver(&self, extension: Def<'a>, receiver: Ty<'a>) -> Member<'a> {
        let bindings = self.alloc_slice(&[(extension, receiver)]);
        Member { def: extension, bindings, access: Access::OnInstance }
    }

    /// Whether an extension function can be called on `receiver`, as far as can be told.
    fn accepts_receiver(&mut self, extension: Def<'a>, receiver: Ty<'a>) -> bool {
        let Some(declared) = extension.function().and_then(|function| function.receiver) else {
            return false;
        };
        let declared = self.type_of(extension.unit, declared);
        let is_standard = self.is_in_stub(extension);
        match receiver {
            Ty::Package(..) => false,
            Ty::Class(_) if extension.has_flag(Flags::TAKES_RECEIVER) => false,
            // The receiver may have a member of this name, which would win.
            Ty::Unknown | Ty::ExternalName(ExternalName { is_opaque: true, .. }) => {
                is_standard && matches!(declared, Ty::Parameter(_))
            }
            Ty::ExternalValue(ExternalName { name: "", .. }, _)
                if !is_standard && self.stub.facts.names.contains(extension.name()) =>
            {
                false
            }
            // One kind of number does not become another to find an extension.
            Ty::Instance(given, _)
                if let Ty::Instance(wanted, _) = declared
                    && self.numeric_rank(wanted).is_some() =>
            {
                given == wanted
            }
            _ => self.passing_cost(declared, receiver).is_some(),
        }
    }
}

fn declarations_in<'a>(meanings: &[Meaning<'a>]) -> Members<'a> {
    meanings.iter().flat_map(Meaning::members).copied().collect()
}
