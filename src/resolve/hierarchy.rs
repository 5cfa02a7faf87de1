//! Finding a member in a class and in its ancestors.

use super::lookup::{MemberLookup, Miss, SearchResult};
use super::resolver::Resolver;
use super::types::{Access, Bindings, Def, Member, Members, Ty};
use crate::facts::{DeclKind, Flags};
use crate::lang::StaticMembers;

impl<'a> Resolver<'a> {
    /// Searches `class`, and then its ancestors in order.
    /// With `after`, as for `super`, it searches only the ancestors that follow that class.
    pub(super) fn search_hierarchy(
        &mut self,
        class: Def<'a>,
        bindings: Bindings<'a>,
        lookup: MemberLookup<'a>,
        after: Option<Def<'a>>,
    ) -> SearchResult<'a> {
        let mut best = Members::new();
        if after.is_none() {
            best = self.members_in(class, bindings, lookup);
        }
        let mut miss =
            if class.is_external() { self.miss_in_external(class) } else { Miss::Absent };
        let needs_ancestors = best.is_empty() || self.can_bases_add_to(&best, lookup);
        let ancestors = if needs_ancestors { self.ancestors_after(class, after) } else { &[] };
        for &ancestor in ancestors {
            let Ty::Instance(base, base_bindings) = ancestor else {
                let ancestor = self.substitute(ancestor, bindings);
                match self.search_other_ancestor(ancestor, lookup) {
                    Ok(meanings) if best.is_empty() => return Ok(meanings),
                    Ok(_) => {}
                    Err(ancestor_miss) => miss = miss.max(ancestor_miss),
                }
                continue;
            };
            // A library may make members on demand, and its interfaces may have more elsewhere.
            if base.is_in_library() || (base.is_external() && !base.has_flag(Flags::INTERFACE)) {
                miss = miss.max(self.miss_in_external(base));
            }
            // Most bases lack the member, so their bindings are not worth composing.
            if self.members_in(base, &[], lookup).is_empty() {
                continue;
            }
            let base_bindings = self.compose_bindings(base_bindings, bindings);
            let inherited = self.members_in(base, base_bindings, lookup);
            let is_typed_field = inherited.iter().all(|member| member.def.is_variable())
                && has_declared_type(&inherited);
            let gives_type = is_typed_field && !self.dialect.is_static;
            if best.is_empty() || (gives_type && !base.is_in_library()) {
                best = inherited;
            } else if gives_type {
                // A library's field adds its type, but the name stays the repository's.
                best.extend(inherited);
            } else if self.overload_with_bases(&inherited, lookup) {
                best.extend(inherited);
            }
            if !self.can_bases_add_to(&best, lookup) {
                break;
            }
        }
        if self.overload_with_bases(&best, lookup)
            && let Some(Ty::Instance(root, _)) = self.root_instance()
            && root != class
        {
            best.extend(self.members_in(root, &[], lookup));
        }
        if best.is_empty() {
            return Err(miss);
        }
        Ok(self.meanings_of_members(best, lookup.query.spaces))
    }

    /// Where types are computed from the members of others, a library lists all of them.
    fn miss_in_external(&self, class: Def<'a>) -> Miss {
        let lists_all = class.is_in_library() || class.decl().symbol.is_none();
        if self.dialect.has_computed_types && lists_all { Miss::Undeclared } else { Miss::External }
    }

    fn ancestors_after(&mut self, class: Def<'a>, after: Option<Def<'a>>) -> &'a [Ty<'a>] {
        let ancestors = self.ancestors(class);
        let Some(after) = after else { return ancestors };
        match ancestors.iter().position(|ancestor| ancestor.is_instance_of(after)) {
            Some(index) => &ancestors[index + 1..],
            None => ancestors,
        }
    }

    /// Whether the search must go on, though it has found `members`.
    fn can_bases_add_to(&self, members: &[Member<'a>], lookup: MemberLookup<'a>) -> bool {
        // A field that is only assigned here keeps the type that a base declares for it.
        let may_inherit_type = self.dialect.fields_inherit_types && !has_declared_type(members);
        may_inherit_type || self.overload_with_bases(members, lookup)
    }

    /// Whether `members` are functions that compete with a base's functions of the same name.
    fn overload_with_bases(&self, members: &[Member<'a>], lookup: MemberLookup<'a>) -> bool {
        self.dialect.is_static
            && lookup.query.text != self.dialect.constructor
            && members.iter().all(|member| member.def.is_function())
    }

    /// Searches an ancestor that is not an instance of a declared class.
    fn search_other_ancestor(
        &mut self,
        ancestor: Ty<'a>,
        lookup: MemberLookup<'a>,
    ) -> SearchResult<'a> {
        match ancestor {
            // The class itself takes on the methods of this mixin, as with Ruby's `extend`.
            Ty::Class(&mixin) if lookup.access == Access::OnClass => {
                self.search_declared(mixin, MemberLookup { access: Access::OnInstance, ..lookup })
            }
            Ty::Class(_) if self.dialect.static_members == StaticMembers::Separate => {
                Err(Miss::Absent)
            }
            _ => self.search_declared(ancestor, lookup),
        }
    }

    /// The members that a class or an extension itself declares under a name, in any of its parts.
    pub(super) fn members_in(
        &mut self,
        owner: Def<'a>,
        bindings: Bindings<'a>,
        lookup: MemberLookup<'a>,
    ) -> Members<'a> {
        let Some(scope) = owner.member_scope() else { return Members::new() };
        let mut members = self.declared_in(owner.unit, scope, lookup.query);
        self.retain_accessible(&mut members, lookup.access);
        for member in &mut members {
            let mut member_bindings = Vec::with_capacity(bindings.len() + 2);
            member_bindings.push((owner, lookup.receiver));
            member_bindings.extend_from_slice(bindings);
            if member.def.is_type_parameter() {
                let associated = Ty::Projection(self.alloc(lookup.receiver), member.def);
                member_bindings.push((member.def, associated));
            }
            member.bindings = self.alloc_slice(&member_bindings);
            member.access = lookup.access;
        }
        if self.dialect.has_parts && owner.is_class() {
            let instance = Ty::Instance(owner, bindings);
            members.extend(self.members_from_parts(owner.name(), instance, lookup));
        }
        members
    }

    /// Keeps the static members or the instance members, as the dialect and `access` require.
    fn retain_accessible(&mut self, members: &mut Members<'a>, access: Access) {
        let is_static = |member: Member| member.def.has_flag(Flags::STATIC);
        match (access, self.dialect.static_members) {
            (Access::OnClass, StaticMembers::Separate) => {
                members.retain(|member| is_static(*member))
            }
            (Access::OnClass, _) => self.prefer(members, |_, member| is_static(member)),
            (_, StaticMembers::Shared) => {}
            _ => members.retain(|member| !is_static(*member)),
        }
    }
}

/// Whether any of `members` is more than a field that is assigned without a type.
fn has_declared_type(members: &[Member]) -> bool {
    let is_untyped_field = |member: &Member| {
        matches!(member.def.decl().kind, DeclKind::Variable { declared: None, .. })
    };
    !members.iter().all(is_untyped_field)
}
