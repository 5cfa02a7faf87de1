//! Values that stand between a name and what it gives: Python's descriptors and decorators.

use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Access, Member, Members, Solution, Ty};
use crate::facts::{ExprId, Spaces};

impl<'a> Resolver<'a> {
    /// What reading an `attribute` of type `ty` gives. That is `ty`, unless it is a descriptor.
    pub(super) fn read_through_descriptor(&mut self, ty: Ty<'a>, attribute: Member<'a>) -> Ty<'a> {
        let Some(getter_name) = self.dialect.descriptor_member else { return ty };
        if let Some(value) = self.ruled_descriptor_value(ty, attribute) {
            return value;
        }
        if !attribute.is_reached_through_type()
            || ty.instance_class().is_none_or(|class| self.is_in_stub(class))
        {
            return ty;
        }
        let getters = self.member(ty, NameQuery::new(getter_name, Spaces::VALUE));
        let Ty::Function(overloads) = self.type_of_meanings(&getters) else { return ty };

        // The getter takes the instance, or null when it is read on the class, and then the class.
        let receiver = attribute.receiver().unwrap_or(Ty::Unknown);
        let instance = if attribute.access == Access::OnClass { Ty::Null } else { receiver };
        let Some(getter) = self.getter_for(overloads, instance) else { return Ty::Unknown };
        self.result_for_types(getter, &[instance, self.class_of(receiver)])
    }

    /// The first of a descriptor's getters that accepts `instance`.
    fn getter_for(&mut self, overloads: &[Member<'a>], instance: Ty<'a>) -> Option<Member<'a>> {
        let first_parameter = |getter: Member| {
            let first = getter.def.function().and_then(|function| function.parameters.first());
            first.map_or(ExprId::UNKNOWN, |first| first.declared)
        };
        let mut getters = Members::from_slice(overloads);
        self.prefer(&mut getters, |_, getter| {
            (first_parameter(getter) == ExprId::NULL) == (instance == Ty::Null)
        });
        self.prefer(&mut getters, |this, getter| {
            let parameter = this.type_of(getter.def.unit, first_parameter(getter));
            this.fit(parameter, instance).is_some()
        });
        getters.first().copied()
    }

    /// What a method returns when it is passed values of these types.
    fn result_for_types(&mut self, method: Member<'a>, arguments: &[Ty<'a>]) -> Ty<'a> {
        let Some(function) = method.def.function() else { return Ty::Unknown };
        let unit = method.def.unit;
        let mut solution = Solution::from_slice(method.bindings);
        self.infer_from_declared_receiver(method, function, &mut solution);
        for (parameter, &argument) in function.parameters.iter().zip(arguments) {
            let pattern = self.type_of(unit, parameter.declared);
            self.infer(pattern, argument, &mut solution);
        }
        let result = self.type_of(unit, function.result);
        self.substitute(result, self.alloc_slice(&solution))
    }

    /// The object that decorators have made of a function, such as a task with a method `delay`.
    ///
    /// It is asked for only to find a member. A call of the name is still a call of the function,
    /// whatever wraps it.
    pub(super) fn decorated_object(&mut self, function: Member<'a>) -> Option<Ty<'a>> {
        let decorated = function.def.function()?.decorated?;
        let object = self.type_of(function.def.unit, decorated);
        let object = self.substitute(object, function.bindings);
        let object = self.read_through_descriptor(object, function);
        let is_object = object.options().iter().any(|option| option.instance_class().is_some());
        is_object.then_some(object)
    }
}
