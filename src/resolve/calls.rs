//! What calling a value may run, and what the call returns.

use smallvec::SmallVec;

use super::arguments::{Arguments, CallExpr};
use super::generics::may_mention_type_parameters;
use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::signatures::Signature;
use super::types::{Computed, Member, Solution, Ty, Types, binding_of};
use crate::facts::{Argument, ExprId, Function, Name, Parameter, Spaces};

/// How a value is called.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum CallSyntax {
    Plain,
    /// With `new`, or as a struct literal.
    Construct,
}

impl CallSyntax {
    pub fn of(arguments: Arguments) -> Self {
        if arguments.constructs { Self::Construct } else { Self::Plain }
    }
}

/// One thing that calling a value may run.
#[derive(Debug, Clone, Copy)]
pub(super) struct Callable<'a> {
    /// Empty for a class without a constructor.
    pub overloads: &'a [Member<'a>],
    /// The instance that the call makes, if it constructs one.
    pub new_instance: Option<Ty<'a>>,
}

pub(super) type Callables<'a> = SmallVec<[Callable<'a>; 2]>;

impl<'a> Resolver<'a> {
    pub(super) fn is_callable(&mut self, ty: Ty<'a>) -> bool {
        !self.callables(ty, CallSyntax::Plain).is_empty()
    }

    /// All that calling a value of type `callee` may run.
    pub(super) fn callables(&mut self, callee: Ty<'a>, syntax: CallSyntax) -> Callables<'a> {
        self.step(Callables::new(), |this| match callee {
            Ty::Function(overloads @ &[.., last]) => {
                // With `new`, a JavaScript function makes an object with its prototype's members.
                let new_instance = match last.def.function().and_then(|function| function.shape) {
                    Some(shape)
                        if syntax == CallSyntax::Construct
                            && !last.def.is_variant_with_fields() =>
                    {
                        Some(Ty::Instance(last.def.sibling(shape), &[]))
                    }
                    _ => None,
                };
                Callables::from_slice(&[Callable { overloads, new_instance }])
            }
            Ty::Class(&instance) => {
                let overloads = this.constructors(instance);
                Callables::from_slice(&[Callable { overloads, new_instance: Some(instance) }])
            }
            Ty::Alias(_) => {
                let instance = this.instantiate(callee);
                this.callables(this.class_of(instance), syntax)
            }
            Ty::Module(unit, scope) => {
                let module_value = this.type_of_module_value(unit, scope);
                this.callables(module_value, syntax)
            }
            Ty::Union(options) => {
                options.iter().flat_map(|&option| this.callables(option, syntax)).collect()
            }
            Ty::Intersection(parts) => {
                let mut each = parts.iter().map(|&part| this.callables(part, syntax));
                each.find(|callables| !callables.is_empty()).unwrap_or_default()
            }
            Ty::Computed(Computed::Mapped(_)) => Callables::new(),
            Ty::Computed(computed) => {
                let apparent = this.apparent_type(computed);
                this.callables(apparent, syntax)
            }
            Ty::Parameter(parameter) if !parameter.is_class() => {
                let bound = this.upper_bound(callee);
                this.callables(bound, syntax)
            }
            Ty::Instance(..) | Ty::Parameter(_) => this.callables_of_object(callee, syntax),
            _ => Callables::new(),
        })
    }

    /// An object is called through a special member, or else through what it points to.
    fn callables_of_object(&mut self, object: Ty<'a>, syntax: CallSyntax) -> Callables<'a> {
        let name = match (syntax, self.dialect.construct_member) {
            (CallSyntax::Construct, Some(name)) => name,
            _ => self.dialect.call_member,
        };
        let meanings = self.member(object, NameQuery::new(name, Spaces::VALUE));
        let mut target = self.type_of_meanings(&meanings);
        if !matches!(target, Ty::Function(_)) && self.dialect.pointee_member.is_some() {
            target = self.pointee_of(object).unwrap_or(Ty::Unknown);
        }
        if target == object {
            return Callables::new();
        }
        self.callables(target, CallSyntax::Plain)
    }

    /// The constructors that make `instance`, in terms of the class's own type parameters.
    pub(super) fn constructors(&mut self, instance: Ty<'a>) -> &'a [Member<'a>] {
        let Ty::Instance(class, _) = self.upper_bound(instance) else { return &[] };
        let query = NameQuery::new(self.dialect.constructor, Spaces::VALUE);
        let meanings = self.member(Ty::Instance(class, &[]), query);
        match self.type_of_meanings(&meanings) {
            Ty::Function(overloads) => overloads,
            _ => &[],
        }
    }

    /// What a call of a value of type `callee` returns.
    pub(super) fn call(&mut self, callee: Ty<'a>, arguments: Arguments<'a>) -> Ty<'a> {
        self.map_options(callee, |this, callee| match callee {
            Ty::ExternalName(_) | Ty::ExternalValue(..) if this.dialect.is_static => {
                this.result_of_typed_external(callee, arguments)
            }
            Ty::ExternalName(external) => this.result_of_external_name(external, arguments),
            _ => {
                let mut results = Types::new();
                for callable in this.callables(callee, CallSyntax::of(arguments)) {
                    results.push(this.result_of_callable(callable, arguments));
                }
                if callee == Ty::Null { Ty::Null } else { this.union(&results) }
            }
        })
    }

    /// What a function returns when nothing is known of its arguments.
    pub(super) fn result_of(&mut self, function: Ty<'a>) -> Ty<'a> {
        let any_arguments =
            Arguments { unit: self.current, list: &[Argument::ANY], constructs: false };
        self.call(function, any_arguments)
    }

    fn result_of_callable(&mut self, callable: Callable<'a>, arguments: Arguments<'a>) -> Ty<'a> {
        let Callable { overloads, new_instance } = callable;
        let chosen = self.choose_overload(overloads, arguments);
        if chosen.is_none() && new_instance.is_none() && self.dialect.is_static {
            return self.result_common_to_cheapest(overloads, arguments);
        }
        let Some(member) = chosen.or(overloads.first().copied()) else {
            return new_instance.unwrap_or(Ty::Unknown);
        };
        let member = self.wrapper_in_stub(member).unwrap_or(member);
        let signature = Signature { member, new_instance };
        match new_instance {
            // The constructor's arguments decide the type arguments of a generic class.
            Some(Ty::Instance(class, parameters)) if !parameters.is_empty() => {
                let solution = self.infer_from_arguments(signature, arguments, None);
                let mut bindings = Solution::from_slice(parameters);
                for (parameter, ty) in &mut bindings {
                    *ty = binding_of(&solution, *parameter).unwrap_or(Ty::Unknown);
                }
                Ty::Instance(class, self.with_defaults(self.alloc_slice(&bindings)))
            }
            Some(instance) => instance,
            None => {
                let Some(function) = member.def.function() else { return Ty::Unknown };
                let result = self.type_of(member.def.unit, function.result);
                if !may_mention_type_parameters(result) {
                    return result;
                }
                self.with_inferred_arguments(result, signature, arguments)
            }
        }
    }

    /// The stub's form of a library's function, if the dialect prefers that.
    fn wrapper_in_stub(&mut self, function: Member<'a>) -> Option<Member<'a>> {
        let package = function.def.unit.library.as_ref()?.package.name.as_str();
        if !self.dialect.wrappers_in_stub.contains(&(package, function.def.name_text())) {
            return None;
        }
        let modules = self.declared_in_stub(NameQuery::new(package, Spaces::TYPE));
        let module = self.meanings_of_members(modules, Spaces::TYPE);
        let query = NameQuery::name_of(function.def, Spaces::VALUE);
        let def = self.member_of_namespace_among(&module, query)?.first()?.members().first()?.def;
        let written: Types = function.bindings.iter().map(|&(_, argument)| argument).collect();
        if written.is_empty() {
            return Some(def.as_member());
        }
        let bindings = self.bind_type_parameters(def, &written);
        Some(Member { def, bindings: self.alloc_slice(&bindings), ..function })
    }

    /// The signature that a call's arguments select, for each thing that the call may run.
    pub(super) fn chosen_signatures(&mut self, call: CallExpr<'a>) -> SmallVec<[Signature<'a>; 2]> {
        let callee = self.type_of(call.arguments.unit, call.callee);
        let mut signatures = SmallVec::new();
        for callable in self.callables(callee, CallSyntax::of(call.arguments)) {
            if let Some(member) = self.choose_overload(callable.overloads, call.arguments) {
                signatures.push(Signature { member, new_instance: callable.new_instance });
            }
        }
        signatures
    }

    /// The type that `pick` takes from the signature of a value that can be called.
    pub(super) fn type_in_signature(
        &mut self,
        callee: Ty<'a>,
        pick: impl Fn(&Function) -> Option<ExprId>,
    ) -> Ty<'a> {
        let mut types = Types::new();
        for callable in self.callables(callee, CallSyntax::Plain) {
            let Some(member) = callable.overloads.last() else { continue };
            let Some(picked) = member.def.function().and_then(&pick) else { continue };
            let ty = self.type_of(member.def.unit, picked);
            types.push(self.substitute(ty, member.bindings));
        }
        self.union(&types)
    }

    /// The type of the field that a pattern such as `Some(field)` takes out of `subject`.
    pub(super) fn pattern_field(
        &mut self,
        constructor: Ty<'a>,
        subject: Ty<'a>,
        field: Name,
    ) -> Ty<'a> {
        let callables = self.callables(constructor, CallSyntax::Construct);
        let Some(member) = callables.first().and_then(|callable| callable.overloads.first()) else {
            return Ty::Unknown;
        };
        let Some(function) = member.def.function() else { return Ty::Unknown };
        let unit = member.def.unit;
        let is_field = |parameter: &&Parameter| unit.facts.names.name(parameter.name) == field;
        let Some(parameter) = function.parameters.iter().find(is_field) else { return Ty::Unknown };
        let constructed = self.type_of(unit, function.result);
        let field_type = self.type_of(unit, parameter.declared);
        let Ty::Instance(class, _) = constructed else { return field_type };
        let mut solution = self.bind_type_parameters(class, &[]);
        self.infer(constructed, subject, &mut solution);
        self.substitute(field_type, self.alloc_slice(&solution))
    }
}
