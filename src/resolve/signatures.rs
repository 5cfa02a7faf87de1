//! The type arguments of one call of a generic function, and what it expects of its lambdas.

use super::arguments::{Arguments, CallExpr, bind_arguments};
use super::generics::may_mention_type_parameters;
use super::resolver::Resolver;
use super::types::{Access, Bindings, Def, Member, Solution, Ty, Types, is_unsolved};
use super::unit::Unit;
use crate::facts::{DeclKind, Expr, ExprId, Flags, Function};

/// The one function or constructor that a call has chosen.
#[derive(Debug, Clone, Copy)]
pub(super) struct Signature<'a> {
    pub member: Member<'a>,
    /// The instance that the call makes, if it constructs one.
    pub new_instance: Option<Ty<'a>>,
}

impl<'a> Resolver<'a> {
    /// `ty`, which is written in a signature, with the type arguments that a call gives it.
    pub(super) fn with_inferred_arguments(
        &mut self,
        ty: Ty<'a>,
        signature: Signature<'a>,
        arguments: Arguments<'a>,
    ) -> Ty<'a> {
        let solution = self.infer_from_arguments(signature, arguments, None);
        let bindings = self.complete_solution(signature.member, solution);
        self.substitute(ty, bindings)
    }

    /// The type that a call expects of its argument at `index`, such as a lambda or an object.
    /// `expected_result` is the type that the call itself should have.
    pub(super) fn expected_argument_type(
        &mut self,
        unit: &'a Unit,
        call: ExprId,
        index: usize,
        expected_result: ExprId,
    ) -> Ty<'a> {
        let Some(call) = CallExpr::at(unit, call) else { return Ty::Unknown };
        let mut expected = Types::new();
        for signature in self.chosen_signatures(call) {
            let Some(function) = signature.member.def.function() else { continue };
            let bound = bind_arguments(signature.member, function, call.arguments);
            let Some(&Some(declared)) = bound.declared_types.get(index) else { continue };
            let mut pattern = self.parameter_type(signature, declared);
            if !may_mention_type_parameters(pattern) {
                expected.push(pattern);
                continue;
            }
            let mut solution = self.infer_from_arguments(signature, call.arguments, Some(index));
            self.infer_from_expected_result(signature, unit, expected_result, &mut solution);
            // A bound such as `F: FnOnce(Item)` says what the lambda takes.
            if let Ty::Parameter(parameter) = pattern
                && is_unsolved(&solution, parameter)
            {
                pattern = self.upper_bound(pattern);
            }
            let bindings = self.complete_solution(signature.member, solution);
            expected.push(self.substitute(pattern, bindings));
        }
        self.union(&expected)
    }

    /// Works out the type parameters that are still open from the type that a call should have.
    pub(super) fn infer_from_expected_result(
        &mut self,
        signature: Signature<'a>,
        unit: &'a Unit,
        expected_result: ExprId,
        solution: &mut Solution<'a>,
    ) {
        let Some(function) = signature.member.def.function() else { return };
        if expected_result != ExprId::UNKNOWN {
            let result = self.type_of(signature.member.def.unit, function.result);
            let expected_result = self.type_of(unit, expected_result);
            self.infer(result, expected_result, solution);
        }
    }

    /// Works out type parameters from a call's receiver and arguments.
    ///
    /// `asking` is the argument whose expected type is being worked out. It does not count, and
    /// nor do the lambdas after it, since they may need the answer for their own parameters.
    pub(super) fn infer_from_arguments(
        &mut self,
        signature: Signature<'a>,
        arguments: Arguments<'a>,
        asking: Option<usize>,
    ) -> Solution<'a> {
        let Some(function) = signature.member.def.function() else { return Solution::new() };
        let mut solution = self.infer_from_receiver(signature, function);
        let declared_types = bind_arguments(signature.member, function, arguments).declared_types;
        let is_lambda = |&index: &usize| {
            matches!(arguments.unit.facts.expr(arguments.list[index].value), Expr::Declared(_))
        };
        let count = arguments.list.len();
        let values = (0..count).filter(|index| !is_lambda(index) && Some(*index) != asking);
        let lambdas = (0..asking.unwrap_or(count)).filter(is_lambda);
        // The lambdas come last, since the other arguments decide what they take.
        for index in values.chain(lambdas) {
            let Some(declared) = declared_types[index] else { continue };
            let pattern = self.parameter_type(signature, declared);
            if may_mention_type_parameters(pattern) {
                let actual = self.type_of(arguments.unit, arguments.list[index].value);
                self.infer(pattern, actual, &mut solution);
            }
        }
        solution
    }

    /// What is known of the type parameters before any argument is looked at.
    fn infer_from_receiver(
        &mut self,
        signature: Signature<'a>,
        function: &Function,
    ) -> Solution<'a> {
        let member = signature.member;
        let mut solution = Solution::from_slice(match signature.new_instance {
            Some(Ty::Instance(_, written)) => written,
            _ => member.bindings,
        });
        if member.access == Access::OnClass {
            // In `Trait::method(value)`, the value decides what `Self` is.
            solution.retain(|&mut (def, ty)| {
                !(def.has_flag(Flags::INTERFACE) && ty.is_instance_of(def))
            });
        }
        match signature.new_instance {
            Some(Ty::Instance(class, _)) => {
                self.take_constructed_arguments(class, member, function, &mut solution);
            }
            _ => self.infer_from_declared_receiver(member, function, &mut solution),
        }
        solution
    }

    /// Matches a method's receiver with the type that the method declares for it.
    pub(super) fn infer_from_declared_receiver(
        &mut self,
        method: Member<'a>,
        function: &Function,
        solution: &mut Solution<'a>,
    ) {
        let (Some(declared), Some(receiver)) = (function.receiver, method.receiver()) else {
            return;
        };
        match self.type_of(method.def.unit, declared) {
            // A class method receives the class, however it was reached.
            Ty::Class(&pattern) => self.infer_from_shapes(pattern, receiver, solution),
            pattern if method.access == Access::OnInstance => {
                self.infer_from_shapes(pattern, receiver, solution);
            }
            _ => {}
        }
    }

    /// A constructor that declares its receiver, as in `self: Pool[Session]`, says what it makes.
    fn take_constructed_arguments(
        &mut self,
        class: Def<'a>,
        constructor: Member<'a>,
        function: &Function,
        solution: &mut Solution<'a>,
    ) {
        let Some(declared) = function.receiver else { return };
        let made = self.type_of(constructor.def.unit, declared);
        for &(parameter, argument) in self.upcast(made, class).unwrap_or_default() {
            if !may_mention_type_parameters(argument) {
                self.infer_from_shapes(Ty::Parameter(parameter), argument, solution);
            }
        }
    }

    pub(super) fn parameter_type(&mut self, signature: Signature<'a>, declared: ExprId) -> Ty<'a> {
        let ty = self.type_of(signature.member.def.unit, declared);
        // An inherited constructor must be put in terms of the constructed class's parameters.
        if signature.new_instance.is_some() {
            self.substitute(ty, signature.member.bindings)
        } else {
            ty
        }
    }

    /// Gives each of a function's type parameters that nothing decided its default or its bound.
    pub(super) fn complete_solution(
        &mut self,
        function: Member<'a>,
        mut solution: Solution<'a>,
    ) -> Bindings<'a> {
        for (parameter, _) in self.bind_type_parameters(function.def, &[]) {
            if !is_unsolved(&solution, parameter) {
                continue;
            }
            let has_default =
                matches!(parameter.decl().kind, DeclKind::Generic { default: Some(_), .. });
            // With traits, a call on the bound would reach the trait's method and not the type's.
            let mut fallback = if has_default || self.dialect.has_traits() {
                Ty::Unknown
            } else {
                self.upper_bound(Ty::Parameter(parameter))
            };
            solution.retain(|(other, _)| *other != parameter);
            // A bound may mention the other type parameters.
            if self.dialect.has_computed_types {
                let known = self.with_binding(self.alloc_slice(&solution), parameter, Ty::Unknown);
                let known = self.with_defaults(known);
                fallback = self.substitute(fallback, known);
            }
            solution.push((parameter, fallback));
        }
        self.with_defaults(self.alloc_slice(&solution))
    }
}
