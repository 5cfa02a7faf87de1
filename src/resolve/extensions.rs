//! Members that are declared in `impl` blocks, and the interfaces that a type takes on that way.
//!
//! A blanket extension is one that is written for a type parameter: `impl<T: Bound> Trait for T`.

use smallvec::SmallVec;

use super::lookup::{MemberLookup, Miss, NameQuery, SearchResult};
use super::resolver::{ExtendedType, ExtensionCandidate, Resolver};
use super::types::{Bindings, Def, Meaning, Member, Members, Ty, Types, binding_of};
use crate::facts::{DeclKind, Flags, Key, Name, Spaces};

/// External traits that nearly every type implements, mostly by a `derive` that leaves no `impl`.
const UBIQUITOUS_TRAITS: [&str; 2] = ["Debug", "Display"];

/// An extension that applies to a type, with its own type parameters worked out.
#[derive(Debug, Clone, Copy)]
struct AppliedExtension<'a> {
    def: Def<'a>,
    bindings: Bindings<'a>,
}

impl<'a> AppliedExtension<'a> {
    /// The extension with its type parameters left open.
    fn unbound(candidate: ExtensionCandidate<'a>) -> Self {
        Self { def: candidate.def, bindings: &[] }
    }

    /// Whether it implements no interface.
    fn is_inherent(&self) -> bool {
        self.def.extension().is_some_and(|extension| extension.interface.is_none())
    }
}

type AppliedExtensions<'a> = SmallVec<[AppliedExtension<'a>; 8]>;

impl<'a> Resolver<'a> {
    /// Searches inherent extensions, then those that implement an interface, then blanket ones.
    pub(super) fn search_extensions(
        &mut self,
        ty: Ty<'a>,
        lookup: MemberLookup<'a>,
    ) -> SearchResult<'a> {
        let wants_method = lookup.query.spaces == Spaces::VALUE;
        let mut extensions = self.extensions_of(ty);
        // An external type has methods of its own, which only an interface in scope can add to.
        if wants_method && !self.may_be_repository_type(ty) {
            extensions.retain(|extension| self.is_interface_in_scope(*extension));
        }
        let (inherent, mut implementing): (AppliedExtensions, AppliedExtensions) =
            extensions.into_iter().partition(AppliedExtension::is_inherent);
        if wants_method && implementing.len() > 1 {
            self.prefer(&mut implementing, |this, extension| {
                this.search_group(&[extension], lookup).is_ok()
                    && this.is_interface_in_scope(extension)
            });
        }
        let mut miss = Miss::Absent;
        for group in [inherent, implementing] {
            match self.search_group(&group, lookup) {
                Ok(meanings) => return Ok(meanings),
                Err(group_miss) => miss = miss.max(group_miss),
            }
        }
        if !ty.is_known() {
            return Err(miss);
        }
        self.search_blanket_extensions(ty, lookup).or(Err(miss))
    }

    /// What `<Type as Interface>::member` means.
    pub(super) fn search_implementation(
        &mut self,
        ty: Ty<'a>,
        interface: Def<'a>,
        lookup: MemberLookup<'a>,
    ) -> SearchResult<'a> {
        let mut extensions = self.extensions_of(ty);
        extensions.retain(|extension| self.interface_arguments(*extension, interface).is_some());
        self.search_group(&extensions, lookup)
    }

    pub(super) fn search_blanket_extensions(
        &mut self,
        ty: Ty<'a>,
        lookup: MemberLookup<'a>,
    ) -> SearchResult<'a> {
        let wants_method = lookup.query.spaces == Spaces::VALUE;
        let mut extensions = AppliedExtensions::new();
        for &candidate in self.blanket_candidates() {
            // Checking the bounds is costly, so it is left until last.
            let unbound = AppliedExtension::unbound(candidate);
            if self.search_group(&[unbound], lookup).is_ok()
                && (!wants_method || self.is_interface_in_scope(unbound))
                && let Some(extension) = self.apply_blanket(candidate, ty)
            {
                extensions.push(extension);
            }
        }
        self.search_group(&extensions, lookup)
    }

    /// Searches what a group of extensions declare, and then their interfaces' default methods.
    fn search_group(
        &mut self,
        group: &[AppliedExtension<'a>],
        lookup: MemberLookup<'a>,
    ) -> SearchResult<'a> {
        let members = self.members_of_group(group, lookup);
        match members[..] {
            [] => self.search_default_methods(group, lookup),
            [first, _, ..] if first.def.is_function() => {
                Ok(Meaning::Value(Ty::Function(self.alloc_slice(&members))).alone())
            }
            [first, ..] => Ok(Meaning::Declared(first).alone()),
        }
    }

    fn members_of_group(
        &mut self,
        group: &[AppliedExtension<'a>],
        lookup: MemberLookup<'a>,
    ) -> Members<'a> {
        let mut members = Members::new();
        for extension in group {
            members.extend(self.members_in(extension.def, extension.bindings, lookup));
        }
        if members.len() > 1 {
            self.prefer(&mut members, |this, Member { def, .. }| {
                this.is_active(def) && (def.unit == this.current || this.is_module_active(def.unit))
            });
            self.prefer(&mut members, |_, member| !member.def.is_external());
            self.prefer(&mut members, |_, member| {
                member.owner().is_none_or(|extension| !extension.has_flag(Flags::BY_REFERENCE))
            });
        }
        members
    }

    fn search_default_methods(
        &mut self,
        group: &[AppliedExtension<'a>],
        lookup: MemberLookup<'a>,
    ) -> SearchResult<'a> {
        let mut miss = Miss::Absent;
        for &extension in group {
            let Some(interface) = self.interface_of(extension) else { continue };
            let Ty::Instance(interface, bindings) = interface else {
                miss = Miss::External;
                continue;
            };
            // The interface's bases are not searched. Each has an extension of its own, which may
            // override the default.
            let defaults = self.members_in(interface, bindings, lookup);
            if defaults.iter().any(|member| member.def.is_function()) {
                return Ok(self.meanings_of_members(defaults, lookup.query.spaces));
            }
            if interface.is_external() {
                miss = Miss::External;
            }
        }
        Err(miss)
    }

    /// Whether the current file can see the interface that an extension implements, if any.
    fn is_interface_in_scope(&mut self, extension: AppliedExtension<'a>) -> bool {
        let Some(Ty::Instance(interface, _)) = self.interface_of(extension) else { return true };
        let current = self.current;
        let query = NameQuery::name_of(interface, Spaces::TYPE);
        if self.is_in_stub(interface) || current.facts.names.contains(query.name) {
            return true;
        }
        let mut scopes = current.facts.scopes_with_globs();
        scopes.any(|scope| !self.name_through_globs(current, scope, query).is_empty())
    }

    /// The interface that an extension implements. `None` for an inherent one.
    fn interface_of(&mut self, extension: AppliedExtension<'a>) -> Option<Ty<'a>> {
        let written = extension.def.extension()?.interface?;
        let interface = self.type_of(extension.def.unit, written);
        Some(self.substitute(interface, extension.bindings))
    }

    /// The type arguments with which an extension implements `interface`, if it does.
    fn interface_arguments(
        &mut self,
        extension: AppliedExtension<'a>,
        interface: Def<'a>,
    ) -> Option<Bindings<'a>> {
        match self.interface_of(extension)? {
            Ty::Instance(implemented, bindings) if implemented == interface => Some(bindings),
            _ => None,
        }
    }

    /// The type arguments with which an extension makes `ty` an `interface`, if one does.
    pub(super) fn upcast_through_extensions(
        &mut self,
        ty: Ty<'a>,
        interface: Def<'a>,
    ) -> Option<Bindings<'a>> {
        for extension in self.extensions_of(ty) {
            if let Some(bindings) = self.interface_arguments(extension, interface) {
                return Some(bindings);
            }
        }
        for &candidate in self.blanket_candidates() {
            if self.interface_arguments(AppliedExtension::unbound(candidate), interface).is_some()
                && let Some(extension) = self.apply_blanket(candidate, ty)
            {
                return self.interface_arguments(extension, interface);
            }
        }
        None
    }

    /// Blanket extensions are provided under the empty name.
    fn blanket_candidates(&mut self) -> &'a [ExtensionCandidate<'a>] {
        self.extension_candidates(ExtendedType::Named(Name::of("")))
    }

    fn extension_candidates(&mut self, extended: ExtendedType<'a>) -> &'a [ExtensionCandidate<'a>] {
        if let Some(known) = self.memo.extensions.get(&extended) {
            return known;
        }
        // A target that is written as `T::Output` is itself found through extensions.
        self.memo.extensions.insert(extended, &[]);
        let cutoffs_before = self.cutoffs;
        let mut candidates = Vec::new();
        for def in self.extensions_written_for(extended) {
            if let Some(extension) = def.extension() {
                let target = self.type_of(def.unit, extension.target);
                candidates.push(ExtensionCandidate { def, target });
            }
        }
        let candidates = self.alloc_slice(&candidates);
        if cutoffs_before == self.cutoffs {
            self.memo.extensions.insert(extended, candidates);
        } else {
            self.memo.extensions.remove(&extended);
        }
        candidates
    }

    fn extensions_written_for(&mut self, extended: ExtendedType<'a>) -> Vec<Def<'a>> {
        match extended {
            ExtendedType::Named(name) => self.provided(Key::extensions(name)).to_vec(),
            ExtendedType::Installed(class) => {
                let key = Key::extensions(class.name());
                let in_library = self.provided_in_tree_of(class.unit, class.name_text(), key);
                [in_library, self.provided(key)].concat()
            }
        }
    }

    /// The extensions that are written for this very type.
    fn extensions_of(&mut self, ty: Ty<'a>) -> AppliedExtensions<'a> {
        let extended = match ty {
            Ty::Instance(class, _) if class.is_in_library() && self.dialect.declares_modules => {
                ExtendedType::Installed(class)
            }
            Ty::Instance(class, _) => ExtendedType::Named(class.name()),
            Ty::ExternalValue(class, _) => ExtendedType::Named(Name::of(class.name)),
            Ty::Tuple(_) => ExtendedType::Named(Name::of(self.dialect.tuple_class)),
            Ty::Intersection(&[first, ..]) => return self.extensions_of(first),
            _ => return AppliedExtensions::new(),
        };
        let mut extensions = AppliedExtensions::new();
        for &ExtensionCandidate { def, target } in self.extension_candidates(extended) {
            if self.could_be_same(target, ty) {
                let mut solution = self.bind_type_parameters(def, &[]);
                self.infer_from_shapes(target, ty, &mut solution);
                extensions.push(AppliedExtension { def, bindings: self.alloc_slice(&solution) });
            }
        }
        // `impl<T: Shape> Shape for Arc<T>` must not answer for every `Arc`.
        if !self.may_be_repository_type(ty) {
            extensions.retain(|extension| self.may_meet_bounds(extension.bindings));
        }
        extensions
    }

    /// False only if a type of the repository is known to lack an interface of the repository.
    fn may_meet_bounds(&mut self, bindings: Bindings<'a>) -> bool {
        for &(parameter, argument) in bindings {
            for &bound in self.upper_bound(Ty::Parameter(parameter)).parts() {
                if let (Ty::Instance(interface, _), Ty::Instance(class, _)) = (bound, argument)
                    && !interface.is_external()
                    && !class.is_external()
                    && self.upcast(argument, interface).is_none()
                {
                    return false;
                }
            }
        }
        true
    }

    /// Applies a blanket extension to `ty`, if `ty` meets its bounds.
    fn apply_blanket(
        &mut self,
        candidate: ExtensionCandidate<'a>,
        ty: Ty<'a>,
    ) -> Option<AppliedExtension<'a>> {
        let ExtensionCandidate { def, target } = candidate;
        // An extension cannot be the reason why a type meets that extension's own bounds.
        if self.attempts_in_progress.contains(&(def, ty)) {
            return None;
        }
        self.attempts_in_progress.push((def, ty));
        let bounds = self.upper_bound(target);
        let mut applied = None;
        if is_unbounded(target) || bounds.parts().iter().all(|&bound| self.meets_bound(ty, bound)) {
            let mut solution = self.bind_type_parameters(def, &[]);
            self.infer(target, ty, &mut solution);
            applied = Some(AppliedExtension { def, bindings: self.alloc_slice(&solution) });
        }
        self.attempts_in_progress.pop();
        applied
    }

    fn meets_bound(&mut self, ty: Ty<'a>, bound: Ty<'a>) -> bool {
        match bound {
            Ty::Instance(interface, _) if interface.has_flag(Flags::INTERFACE) => {
                self.upcast(ty, interface).is_some()
            }
            Ty::Function(_) => self.is_callable(ty),
            Ty::ExternalValue(interface, _) => {
                self.implements_external_interface(ty, interface.name)
            }
            _ => false,
        }
    }

    /// Only a type's own bounds and extensions can show that it has an external interface.
    fn implements_external_interface(&mut self, ty: Ty<'a>, name: &str) -> bool {
        let mut interfaces = Types::from_slice(self.upper_bound(ty).parts());
        for extension in self.extensions_of(ty) {
            interfaces.extend(self.interface_of(extension));
        }
        let has_name = |interface: &Ty| interface.is_external_named(name);
        UBIQUITOUS_TRAITS.contains(&name) || interfaces.iter().any(has_name)
    }

    /// Whether nothing that is known of two types tells them apart.
    pub(super) fn could_be_same(&mut self, pattern: Ty<'a>, ty: Ty<'a>) -> bool {
        self.step(false, |this| match (pattern.widened(), ty.widened()) {
            (Ty::Instance(wanted, patterns), Ty::Instance(class, arguments)) => {
                wanted == class
                    && patterns.iter().all(|&(parameter, pattern)| {
                        let argument = binding_of(arguments, parameter);
                        argument
                            .is_none_or(|argument| this.could_be_same_argument(pattern, argument))
                    })
            }
            (Ty::ExternalValue(wanted, patterns), Ty::ExternalValue(class, arguments)) => {
                wanted.name == class.name && this.could_be_same_arguments(patterns, arguments)
            }
            (Ty::Tuple(patterns), Ty::Tuple(items)) => {
                patterns.len() == items.len() && this.could_be_same_arguments(patterns, items)
            }
            (Ty::Intersection(&[first, ..]), ty) => this.could_be_same(first, ty),
            (Ty::Union(options), ty) => {
                options.iter().any(|&option| this.could_be_same(option, ty))
            }
            _ => false,
        })
    }

    fn could_be_same_arguments(&mut self, patterns: &[Ty<'a>], arguments: &[Ty<'a>]) -> bool {
        let mut pairs = patterns.iter().zip(arguments);
        pairs.all(|(&pattern, &argument)| self.could_be_same_argument(pattern, argument))
    }

    fn could_be_same_argument(&mut self, pattern: Ty<'a>, argument: Ty<'a>) -> bool {
        !self.is_concrete(pattern)
            || !self.is_concrete(argument)
            || self.could_be_same(pattern, argument)
    }

    fn is_concrete(&self, ty: Ty<'a>) -> bool {
        match ty {
            Ty::Instance(class, _) => {
                !class.has_flag(Flags::INTERFACE) && !self.is_untyped_number(class)
            }
            Ty::ExternalValue(..) | Ty::Tuple(_) => true,
            _ => false,
        }
    }

    /// Whether `class` is that of a literal such as `1`, which takes whichever type is needed.
    pub(super) fn is_untyped_number(&self, class: Def<'a>) -> bool {
        self.dialect.untyped_number_class.is_some_and(|name| self.is_standard_class(class, name))
    }
}

fn is_unbounded(ty: Ty) -> bool {
    let Ty::Parameter(parameter) = ty else { return false };
    matches!(&parameter.decl().kind, DeclKind::Generic { bounds, .. } if bounds.is_empty())
}
