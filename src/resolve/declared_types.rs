//! What type a declaration has where it is used: a variable, a getter, a function or a class.

use super::resolver::Resolver;
use super::types::{Access, Meaning, Member, Ty, Types, binding_of};
use crate::facts::{DeclKind, ExprId, Flags};

impl<'a> Resolver<'a> {
    /// The union of the types of all that a name can mean.
    pub(super) fn type_of_meanings(&mut self, meanings: &[Meaning<'a>]) -> Ty<'a> {
        if let [only] = meanings {
            return self.type_of_meaning(*only);
        }
        let meanings = self.without_merged_parts(meanings);
        let types: Types = meanings.iter().map(|&meaning| self.type_of_meaning(meaning)).collect();
        self.union(&types)
    }

    pub(super) fn type_of_meaning(&mut self, meaning: Meaning<'a>) -> Ty<'a> {
        match meaning {
            Meaning::Value(ty) => ty,
            Meaning::Declared(member) => self.type_of_member(member),
        }
    }

    pub(super) fn type_of_member(&mut self, member: Member<'a>) -> Ty<'a> {
        if let Some(mapped) = member.mapped_type() {
            return mapped;
        }
        let def = member.def;
        match def.decl().kind {
            DeclKind::Variable { declared, value } => {
                let ty = self.type_of_variable(member, declared, value);
                if ty == Ty::Unknown && declared.is_none() && def.is_in_library() {
                    return self.untyped_library_variable(member);
                }
                let ty = self.substitute(ty, member.bindings);
                self.read_through_descriptor(ty, member)
            }
            DeclKind::Function(ref getter)
                if def.has_flag(Flags::GETTER) && member.access != Access::Plain =>
            {
                let result = self.type_of(def.unit, getter.result);
                self.substitute(result, member.bindings)
            }
            DeclKind::Function(_) => Ty::Function(self.alloc_slice(&[member])),
            DeclKind::Class(_) => {
                let instance = self.instance_of(def, &[]);
                self.class_of(instance)
            }
            DeclKind::Alias { .. } => Ty::Alias(self.alloc(member)),
            DeclKind::Generic { .. } => {
                let argument = match binding_of(member.bindings, def) {
                    // Inside a part of a class, a parameter that the part does not name is open.
                    Some(Ty::Unknown) if self.dialect.has_parts => Ty::Parameter(def),
                    Some(argument) => argument,
                    None => Ty::Parameter(def),
                };
                self.class_of(argument)
            }
            DeclKind::Link(_) | DeclKind::Extension(_) | DeclKind::Macro { .. } => Ty::Unknown,
        }
    }

    /// A variable has its declared type, which a value that was just assigned may narrow.
    fn type_of_variable(
        &mut self,
        variable: Member<'a>,
        declared: Option<ExprId>,
        value: ExprId,
    ) -> Ty<'a> {
        let unit = variable.def.unit;
        if self.dialect.libraries_add_to_packages && variable.def.has_flag(Flags::NARROWED) {
            let narrowed = self.type_of(unit, value);
            return self.with_libraries_last(narrowed);
        }
        let Some(declared) = declared else { return self.type_of(unit, value) };
        let declared = self.type_of(unit, declared);
        let choice_count = declared.options().iter().filter(|&&option| option != Ty::Null).count();
        let can_narrow = choice_count > 1 || self.dialect.assignment_narrows;
        if variable.access != Access::JustAssigned || !can_narrow {
            return declared;
        }
        let assigned = self.type_of(unit, value);
        let narrowed =
            self.map_options(assigned, |this, option| this.narrow_by_assignment(declared, option));
        if narrowed.is_known() { narrowed } else { declared }
    }

    fn narrow_by_assignment(&mut self, declared: Ty<'a>, assigned: Ty<'a>) -> Ty<'a> {
        let fitting =
            declared.options().iter().copied().find(|&option| self.is_a(assigned, option));
        let Some(fitting) = fitting else {
            return if assigned == Ty::Null { Ty::Null } else { declared };
        };
        let is_more_specific = match (fitting, assigned) {
            (Ty::Instance(class, _), Ty::Instance(subclass, _)) => {
                subclass != class && !self.is_in_stub(subclass)
            }
            (Ty::Instance(..), Ty::Parameter(parameter)) => !self.is_in_stub(parameter),
            _ => false,
        };
        if self.dialect.assignment_narrows && is_more_specific { assigned } else { fitting }
    }
}
