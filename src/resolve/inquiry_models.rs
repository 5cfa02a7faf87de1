//! The classes that a value is about, as a query is about its model.

use super::inquiry::Inquiry;
use super::lookup::NameQuery;
use super::types::{Def, Meaning, Ty};
use super::unit::Unit;
use crate::facts::{ExprId, Spaces};

/// A class is sought this deep among type arguments, as in `Mapped[list[Order]]`.
const MAX_NESTING: usize = 4;

impl<'a> Inquiry<'a> {
    /// The classes of the repository that a value is, is an instance of, or holds.
    pub fn models_of_value(&mut self, unit: &'a Unit, value: ExprId) -> Vec<Def<'a>> {
        let ty = self.resolver.type_of(unit, value);
        self.models_in(ty, MAX_NESTING)
    }

    /// The same for what a variable holds or a function returns. A class is about itself.
    pub fn models_of_definition(&mut self, def: Def<'a>) -> Vec<Def<'a>> {
        let mut ty = self.resolver.type_of_member(def.as_member());
        if def.is_function() {
            ty = self.resolver.result_of(ty);
        }
        self.models_in(ty, MAX_NESTING)
    }

    /// The nearest of the classes that rule files have registered under a text.
    pub fn models_named(&mut self, text: &str) -> Vec<Def<'a>> {
        let classes = self.resolver.registered_classes(self.current(), text);
        classes.iter().flat_map(Meaning::members).map(|member| member.def).collect()
    }

    /// Like `models_named`, however far away they are.
    pub fn all_models_named(&mut self, text: &str) -> Vec<Def<'a>> {
        let links = self.resolver.registrations(text);
        let classes = self.resolver.meanings_of_members(links, Spaces::VALUE_OR_TYPE);
        classes.iter().flat_map(Meaning::members).map(|member| member.def).collect()
    }

    /// The field or the method of the repository that an instance of `model` has under a name.
    pub fn field_of_model(&mut self, model: Def<'a>, name: &str) -> Option<Def<'a>> {
        let query = NameQuery::new(self.resolver.arena.alloc_str(name), Spaces::VALUE);
        let meanings = self.resolver.member(Ty::Instance(model, &[]), query);
        let mut members = meanings.iter().flat_map(Meaning::members).map(|member| member.def);
        members.find(|&member| self.resolver.row_of(member).is_some())
    }

    /// The classes that such a field leads to, as a foreign key does.
    pub fn models_behind_field(&mut self, model: Def<'a>, name: &str) -> Vec<Def<'a>> {
        let query = NameQuery::new(self.resolver.arena.alloc_str(name), Spaces::VALUE);
        match self.resolver.yielded_by_member(Ty::Instance(model, &[]), query) {
            Some(ty) => self.models_in(ty, MAX_NESTING),
            None => Vec::new(),
        }
    }

    /// What a type holds comes before what it is, since a manager of orders is about orders.
    fn models_in(&mut self, ty: Ty<'a>, depth_left: usize) -> Vec<Def<'a>> {
        let Some(depth_left) = depth_left.checked_sub(1) else { return Vec::new() };
        let mut held = Vec::new();
        let mut own = Vec::new();
        for &part in ty.options().iter().flat_map(Ty::parts) {
            let instance = if let Ty::Class(&instance) = part { instance } else { part };
            match self.resolver.upper_bound(instance) {
                Ty::Instance(class, _) | Ty::Super(class, _) if !class.is_external() => {
                    own.extend(self.resolver.whole_class(class));
                }
                Ty::Instance(_, &[(_, first), ..]) | Ty::ExternalValue(_, &[first, ..]) => {
                    held.extend(self.models_in(first, depth_left));
                }
                _ => {}
            }
        }
        let mut models = if held.is_empty() { own } else { held };
        models.dedup();
        models
    }
}
