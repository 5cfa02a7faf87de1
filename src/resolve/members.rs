//! What `base.name` means, for every kind of base.
//!
//! A value's member is sought in its class and that class's ancestors (`hierarchy`), then in `impl`
//! blocks (`extensions`), then in what the value points to, and last in the root class.

use super::lookup::{MemberLookup, Miss, NameQuery, SearchResult, found_or};
use super::resolver::Resolver;
use super::types::{Access, Computed, Def, ExternalName, Meaning, Meanings, Ty};
use crate::facts::{Flags, Name, Spaces};

/// A longer chain of pointers is not followed to its end.
pub(super) const MAX_POINTER_DEPTH: usize = 8;

impl<'a> Resolver<'a> {
    /// Everything that `base.name` can mean. Empty if `base` is known to have no such member.
    pub(super) fn member(&mut self, base: Ty<'a>, query: NameQuery<'a>) -> Meanings<'a> {
        self.step(Meanings::new(), |this| match base {
            Ty::Null => Meanings::new(),
            Ty::Unknown | Ty::ExternalName(ExternalName { is_opaque: true, .. }) => {
                Meaning::UNKNOWN.alone()
            }
            Ty::ExternalName(external) => match this.class_in_implied_module(external, query) {
                Some(class) => Meaning::Declared(class).alone(),
                None => this.name_in_external(external, query),
            },
            Ty::Package(from, package) => this.package_member(from, package, query),
            Ty::Module(unit, scope) => this.module_member(unit, scope, query),
            Ty::Folder(path) => this.child_module(path, query),
            Ty::Union(options) => {
                options.iter().flat_map(|&option| this.member(option, query)).collect()
            }
            Ty::Computed(computed) if !matches!(computed, Computed::Mapped(_)) => {
                let apparent = this.apparent_type(computed);
                this.member(apparent, query)
            }
            Ty::Alias(_) => {
                let instance = this.instantiate(base);
                let class = this.map_options(instance, |this, option| this.class_of(option));
                this.member(class, query)
            }
            Ty::Class(&instance) => {
                this.member_of_value(instance, MemberLookup::on_class(instance, query))
            }
            Ty::Super(class, _) => {
                this.member_of_value(base, MemberLookup::on_instance(Ty::Parameter(class), query))
            }
            _ => this.member_of_value(base, MemberLookup::on_instance(base.widened(), query)),
        })
    }

    fn member_of_value(&mut self, ty: Ty<'a>, lookup: MemberLookup<'a>) -> Meanings<'a> {
        let miss = match self.search_with_pointees(ty, lookup) {
            // What a framework generates for a class hides what it inherits from the library.
            Ok(meanings) if are_all_installed(&meanings) => {
                return self.search_distant_members(ty, lookup).unwrap_or(meanings);
            }
            Ok(meanings) => return meanings,
            Err(miss) => miss,
        };
        if miss != Miss::Absent
            && let Ok(meanings) = self.search_distant_members(ty, lookup)
        {
            return meanings;
        }
        // A mixin's `super()` may lead to any class, and an unknown base may override the root's.
        let can_use_root = miss != Miss::Unsure || self.dialect.trusts_root_class;
        if let Some(root) = self.root_instance()
            && let Ok(meanings) = self.search(root, lookup)
            && can_use_root
        {
            return meanings;
        }
        if miss <= Miss::Undeclared
            && let Ok(meanings) = self.index_signature_for(ty, lookup)
        {
            return meanings;
        }
        match miss {
            Miss::Absent => Meanings::new(),
            Miss::Undeclared | Miss::External => {
                Meaning::Value(self.external_member(ty, lookup)).alone()
            }
            Miss::Unsure => Meaning::UNKNOWN.alone(),
        }
    }

    /// The index signature that stands for a member which `ty` does not declare, if it has one.
    fn index_signature_for(&mut self, ty: Ty<'a>, lookup: MemberLookup<'a>) -> SearchResult<'a> {
        let is_written_name = lookup.query.spaces == Spaces::VALUE
            && lookup.query.text != self.dialect.call_member
            && lookup.query.text != self.dialect.constructor
            && Some(lookup.query.text) != self.dialect.construct_member;
        if !self.dialect.has_computed_types || !is_written_name {
            return Err(Miss::Absent);
        }
        let query = NameQuery::new(self.dialect.index_signature, Spaces::VALUE);
        self.search(ty, MemberLookup { query, ..lookup })
    }

    /// What a pointer leads to. `None` if `ty` is not known to be a pointer.
    pub(super) fn pointee_of(&mut self, ty: Ty<'a>) -> Option<Ty<'a>> {
        let name = self.dialect.pointee_member?;
        self.yielded_by_member(ty, NameQuery::new(name, Spaces::TYPE))
    }

    /// Searches `ty`, then what it points to, and so on.
    fn search_with_pointees(
        &mut self,
        mut ty: Ty<'a>,
        mut lookup: MemberLookup<'a>,
    ) -> SearchResult<'a> {
        let pointee_query = match self.dialect.pointee_member {
            Some(name) if lookup.access == Access::OnInstance && name != lookup.query.text => {
                NameQuery::new(name, Spaces::TYPE)
            }
            _ => return self.search(ty, lookup),
        };
        let mut last_resort = Err(Miss::Unsure);
        for depth in 0..MAX_POINTER_DEPTH {
            let is_outermost = depth == 0;
            let pointee = self.search_for_type(ty, MemberLookup { query: pointee_query, ..lookup });
            // A method that takes `self: Pin<&mut Self>` is the first choice on a `Pin`, and the
            // last choice without one.
            if is_outermost
                && let Some(pointee) = pointee
                && let Ok(meanings) =
                    self.search(pointee, MemberLookup { receiver: pointee, ..lookup })
                && all_take_wrapped_receiver(&meanings)
            {
                return Ok(meanings);
            }
            match self.search(ty, lookup) {
                Ok(meanings) if is_outermost && all_take_wrapped_receiver(&meanings) => {
                    // A type parameter may be a pinned field, whose `Pin` a macro adds.
                    last_resort = if matches!(ty, Ty::Instance(..)) {
                        self.search_blanket_extensions(ty, lookup).or(Ok(meanings))
                    } else {
                        Ok(meanings)
                    };
                }
                Ok(meanings) => return Ok(meanings),
                Err(miss) => last_resort = last_resort.or(Err(miss)),
            }
            let Some(pointee) = pointee else { break };
            if !pointee.is_known() {
                return Err(Miss::Unsure);
            }
            ty = pointee;
            lookup.receiver = pointee;
        }
        last_resort
    }

    /// A value of the type that a member of `ty` names.
    fn search_for_type(&mut self, ty: Ty<'a>, lookup: MemberLookup<'a>) -> Option<Ty<'a>> {
        let meanings = self.search(ty, lookup).ok()?;
        let class = self.type_of_meanings(&meanings);
        Some(self.instantiate(class))
    }

    /// Searches what a type declares or inherits, and then its `impl` blocks.
    pub(super) fn search(&mut self, ty: Ty<'a>, lookup: MemberLookup<'a>) -> SearchResult<'a> {
        let miss = match self.search_declared(ty, lookup) {
            Ok(meanings) => return Ok(meanings),
            Err(miss) => miss,
        };
        if self.dialect.has_traits() && !lookup.query.spaces.contains(Spaces::FIELD) {
            self.search_extensions(ty, lookup).map_err(|extension_miss| extension_miss.max(miss))
        } else {
            Err(miss)
        }
    }

    /// Searches the definitions of a type, of its bases and of its bounds.
    pub(super) fn search_declared(
        &mut self,
        ty: Ty<'a>,
        lookup: MemberLookup<'a>,
    ) -> SearchResult<'a> {
        self.step(Err(Miss::Unsure), |this| match ty {
            Ty::Instance(class, bindings) => this.search_with_merged_parts(class, bindings, lookup),
            Ty::Super(class, after) => this.search_hierarchy(class, &[], lookup, Some(after)),
            Ty::Computed(Computed::Mapped(mapped)) => this.search_mapped(mapped, lookup.query),
            Ty::Parameter(_) | Ty::Projection(..) | Ty::Computed(_) => {
                let bound = this.upper_bound(ty);
                this.search_component(bound, lookup)
            }
            Ty::Literal(class, _) => this.search_declared(*class, lookup),
            Ty::Tuple(items) => {
                let sequence = this.tuple_as_instance(items);
                this.search_declared(sequence, lookup)
            }
            Ty::Intersection(parts) => this.search_intersection(parts, lookup),
            Ty::Union(options) => {
                let mut found = Meanings::new();
                let mut miss =
                    if this.dialect.has_computed_types { Miss::Absent } else { Miss::Unsure };
                for &option in options {
                    match this.search_component(option, lookup) {
                        Ok(meanings) => found.extend(meanings),
                        Err(option_miss) => miss = miss.max(option_miss),
                    }
                }
                found_or(found, miss)
            }
            Ty::Function(&[.., last]) if let Some(object) = this.decorated_object(last) => {
                this.search_declared(object, MemberLookup { receiver: object, ..lookup })
            }
            Ty::Function(&[.., last]) => this.search_function_properties(last.def, lookup),
            Ty::Class(_) | Ty::Module(..) => found_or(this.member(ty, lookup.query), Miss::Absent),
            // An external wrapper may pass its calls on to what it holds.
            Ty::ExternalValue(_, held)
                if this.dialect.has_forwarding_wrappers
                    && held.iter().any(|&held| this.may_be_repository_type(held)) =>
            {
                Err(Miss::Unsure)
            }
            Ty::ExternalValue(class, _) if this.dialect.has_parts => {
                let members = this.members_from_parts(Name::of(class.name), ty, lookup);
                if members.is_empty() {
                    return Err(Miss::External);
                }
                Ok(this.meanings_of_members(members, lookup.query.spaces))
            }
            Ty::ExternalValue(..) => Err(Miss::External),
            Ty::Null => Err(Miss::Absent),
            _ => Err(Miss::Unsure),
        })
    }

    /// Searches a bound, or a part of a union or an intersection.
    /// Only a concrete type brings its `impl` blocks along.
    fn search_component(&mut self, ty: Ty<'a>, lookup: MemberLookup<'a>) -> SearchResult<'a> {
        match ty {
            Ty::Instance(class, _) if !class.has_flag(Flags::INTERFACE) => self.search(ty, lookup),
            _ => self.search_declared(ty, lookup),
        }
    }

    fn search_intersection(
        &mut self,
        parts: &[Ty<'a>],
        lookup: MemberLookup<'a>,
    ) -> SearchResult<'a> {
        // `<Type as Interface>` is lowered to the intersection of the two.
        if let &[ty, Ty::Instance(interface, _)] = parts
            && interface.has_flag(Flags::INTERFACE)
            && let Ok(meanings) = self.search_implementation(ty, interface, lookup)
        {
            return Ok(meanings);
        }
        let mut miss = Miss::Absent;
        for (index, &part) in parts.iter().enumerate() {
            match self.search_component(part, lookup) {
                Ok(meanings) if self.dialect.has_computed_types => {
                    return Ok(self.intersect_member(meanings, &parts[index + 1..], lookup));
                }
                Ok(meanings) => return Ok(meanings),
                Err(part_miss) => miss = miss.max(part_miss),
            }
        }
        Err(miss)
    }

    /// Searches the properties that have been assigned to a JavaScript function.
    fn search_function_properties(
        &mut self,
        def: Def<'a>,
        lookup: MemberLookup<'a>,
    ) -> SearchResult<'a> {
        match def.function().and_then(|function| function.shape) {
            Some(shape) => {
                let lookup = MemberLookup { access: Access::OnClass, ..lookup };
                self.search_hierarchy(def.sibling(shape), &[], lookup, None)
            }
            None if def.is_external() => Err(Miss::External),
            None => Err(Miss::Absent),
        }
    }
}

fn are_all_installed(meanings: &[Meaning]) -> bool {
    let is_installed =
        |meaning: &Meaning| meaning.members().first().is_some_and(|it| it.def.is_in_library());
    meanings.iter().all(is_installed)
}

fn all_take_wrapped_receiver(meanings: &[Meaning]) -> bool {
    meanings.iter().all(|meaning| match meaning {
        Meaning::Declared(member) => member.def.has_flag(Flags::WRAPPED_RECEIVER),
        Meaning::Value(_) => false,
    })
}
