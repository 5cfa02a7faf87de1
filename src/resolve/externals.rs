//! What can be said of code outside the repository, which loom does not read.
//!
//! The question that matters is whether an external value can lead back into the repository. If it
//! cannot, calls on it are `external`. If it can, they are `unknown`.

use super::arguments::Arguments;
use super::import_path::ImportPath;
use super::lookup::{MemberLookup, NameQuery};
use super::resolver::Resolver;
use super::types::{Access, Def, ExternalName, Meaning, Meanings, Member, Ty, Types};
use crate::facts::Spaces;

/// Types share their parts, so a small one may have very many. A larger one counts as not external.
const MAX_INSPECTED_PARTS: usize = 1000;

impl<'a> Resolver<'a> {
    /// A name inside the external module or type `owner`.
    /// The stub describes the names that it has, whichever package they are in.
    pub(super) fn name_in_external(
        &mut self,
        owner: &ExternalName<'a>,
        query: NameQuery<'a>,
    ) -> Meanings<'a> {
        if let Some(package) = self.package_spelled_by(owner) {
            let installed = self.declaration_or_subpackage(self.current, package, query);
            if installed.iter().flat_map(Meaning::members).any(|member| member.def.is_in_library())
            {
                return installed;
            }
        }
        let is_member_of_type =
            query.spaces != Spaces::TYPE && owner.name.starts_with(char::is_uppercase);
        if self.dialect.is_static && !is_member_of_type {
            let standard = self.declared_in_stub(query);
            if !standard.is_empty() {
                return self.meanings_of_members(standard, query.spaces);
            }
        }
        Meaning::Value(self.external_inside(owner, query.text)).alone()
    }

    fn external_inside(&self, owner: &ExternalName<'a>, name: &'a str) -> Ty<'a> {
        let path = owner.path.map(|owner| self.path_inside(owner, name));
        let inner = ExternalName { name, owner: owner.name, is_opaque: false, path };
        Ty::ExternalName(self.alloc(inner))
    }

    /// A member that `ty` must have from a part outside the repository.
    pub(super) fn external_member(&mut self, ty: Ty<'a>, lookup: MemberLookup<'a>) -> Ty<'a> {
        if let Ty::ExternalValue(owner, _) = ty
            && lookup.access == Access::OnClass
            && !owner.name.is_empty()
        {
            return self.external_inside(owner, lookup.query.text);
        }
        if self.dialect.is_static && self.external_members_stay_external(ty) {
            return Ty::ANY_EXTERNAL;
        }
        self.opaque_external_name(lookup.query.text)
    }

    /// A name that a library offers, and whose type could not be worked out, is as external as it
    /// would be if the library were not installed. Its locals and its objects' fields are unknown.
    pub(super) fn untyped_library_variable(&mut self, variable: Member<'a>) -> Ty<'a> {
        let def = variable.def;
        if variable.access == Access::OnInstance || def.decl().symbol.is_none() {
            return Ty::Unknown;
        }
        let path = self.path_of_library_def(def);
        let name = ExternalName { name: def.name_text(), path, ..ExternalName::ANONYMOUS };
        Ty::ExternalName(self.alloc(name))
    }

    /// What a call of something external returns, where the dialect is not static.
    pub(super) fn result_of_external_name(
        &mut self,
        callee: &'a ExternalName<'a>,
        arguments: Arguments<'a>,
    ) -> Ty<'a> {
        let Some(class) = self.external_class_made_by(callee, arguments) else {
            return Ty::Unknown;
        };
        // The new value may wrap its first argument.
        if self.dialect.has_forwarding_wrappers
            && let Some(first) = arguments.list.first()
        {
            let held = self.type_of(arguments.unit, first.value);
            return Ty::ExternalValue(class, self.alloc_slice(&[held]));
        }
        Ty::ExternalValue(class, &[])
    }

    /// What a call of something external returns, where the dialect is static.
    /// It can be a type of the repository only if the call was given one.
    pub(super) fn result_of_typed_external(
        &mut self,
        callee: Ty<'a>,
        arguments: Arguments<'a>,
    ) -> Ty<'a> {
        let stays_external = self.is_wholly_external(callee)
            && arguments.list.iter().all(|argument| {
                let value = self.type_of(arguments.unit, argument.value);
                self.is_wholly_external(value)
            });
        let class = match callee {
            Ty::ExternalName(external) => self.external_class_made_by(external, arguments),
            _ => None,
        };
        match class {
            Some(class) if stays_external => Ty::ExternalValue(class, &[]),
            Some(class) => Ty::ExternalValue(class, &[Ty::Unknown]),
            None if stays_external => Ty::ANY_EXTERNAL,
            None => Ty::Unknown,
        }
    }

    /// The class that a call of something external makes, where that can be told.
    fn external_class_made_by(
        &self,
        callee: &'a ExternalName<'a>,
        arguments: Arguments,
    ) -> Option<&'a ExternalName<'a>> {
        if callee.is_opaque {
            return None;
        }
        if arguments.constructs {
            return Some(callee);
        }
        let name = (self.dialect.constructed_by)(callee.owner, callee.name)?;
        if name == callee.name {
            return Some(callee);
        }
        let path = callee.path.and_then(ImportPath::owner);
        Some(self.alloc(ExternalName { name, path, ..ExternalName::ANONYMOUS }))
    }

    pub(super) fn may_be_repository_type(&self, ty: Ty<'a>) -> bool {
        match ty {
            Ty::Instance(class, _) => !class.is_external(),
            Ty::ExternalValue(..) | Ty::Null => false,
            _ => true,
        }
    }

    /// The class of the repository that `ty` is an instance of.
    pub(super) fn repository_class_of(&self, ty: Ty<'a>) -> Option<Def<'a>> {
        ty.instance_class().filter(|&class| !class.is_external() && class.is_class())
    }

    /// Whether `class` inherits from anything that the repository does not declare.
    pub(super) fn has_external_base(&mut self, class: Def<'a>) -> bool {
        let ancestors = self.ancestors(class);
        ancestors.iter().any(|base| base.instance_class().is_none_or(|base| base.is_external()))
    }

    /// Whether none of a value's external members can give a type of the repository.
    pub(super) fn external_members_stay_external(&mut self, ty: Ty<'a>) -> bool {
        match self.upper_bound(ty) {
            Ty::Instance(class, _) | Ty::Super(class, _) if !class.is_external() => {
                let ancestors = self.ancestors(class);
                let may_hold_repository_type = |ancestor: &Ty<'a>| match ancestor {
                    Ty::Instance(base, bindings) => base.is_external() && !bindings.is_empty(),
                    Ty::ExternalValue(_, arguments) => !arguments.is_empty(),
                    _ => true,
                };
                !ancestors.iter().any(may_hold_repository_type)
            }
            other => self.is_wholly_external(other),
        }
    }

    /// Whether a type and all of its arguments are known to be external or standard.
    fn is_wholly_external(&self, ty: Ty<'a>) -> bool {
        let mut pending = Types::from_slice(&[ty]);
        for _ in 0..MAX_INSPECTED_PARTS {
            let Some(part) = pending.pop() else { return true };
            match part.widened() {
                Ty::Instance(class, bindings) if class.is_external() => {
                    pending.extend(bindings.iter().map(|&(_, argument)| argument));
                }
                Ty::ExternalValue(_, parts) | Ty::Tuple(parts) | Ty::Union(parts) => {
                    pending.extend_from_slice(parts);
                }
                Ty::Class(&instance) => pending.push(instance),
                Ty::ExternalName(ExternalName { is_opaque: false, .. }) | Ty::Null => {}
                _ => return false,
            }
        }
        false
    }
}
