//! What it costs to pass a value to a parameter, by which a static dialect ranks its overloads.
//!
//! Only the order of the costs matters. A cost of `None` says that the value cannot be passed.

use super::arguments::{Arguments, bind_arguments};
use super::calls::CallSyntax;
use super::generics::may_mention_type_parameters;
use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Access, Bindings, Def, ExternalName, Member, Ty, binding_of};
use super::unit::Unit;
use crate::facts::{Expr, ExprId, Flags, Function, NameId, Parameter, ParameterKind, Spaces};

const EXACT: u32 = 0;

// These are less than one step, so they only break ties between functions.
const USES_DEFAULT_ARGUMENTS: u32 = 1;
const STATIC_ON_INSTANCE: u32 = 1;
const EXTENSION_FUNCTION: u32 = 2;
const STANDARD_FUNCTION: u32 = 4;

/// One step up a hierarchy, or from one numeric type to the next.
const STEP: u32 = 8;
const WIDENED_NUMBER: u32 = 10 * STEP;
const NARROWED_NUMBER: u32 = 30 * STEP;
/// The value may fit, since one of the two types is external or unknown.
const PLAUSIBLE: u32 = 60 * STEP;
const AS_TYPE_PARAMETER: u32 = 90 * STEP;
const IMPLICIT_CONVERSION: u32 = 95 * STEP;
const AS_ROOT_CLASS: u32 = 100 * STEP;
const VARIADIC: u32 = 1000 * STEP;

impl<'a> Resolver<'a> {
    /// What it costs to call `member` with these arguments.
    pub(super) fn call_cost(
        &mut self,
        member: Member<'a>,
        arguments: Arguments<'a>,
    ) -> Option<u32> {
        let function = member.def.function()?;
        let rest =
            function.parameters.iter().find(|parameter| parameter.kind == ParameterKind::Rest);
        let mut total = self.callee_cost(member, function)?;
        if rest.is_some() {
            total += VARIADIC;
        } else if function.parameters.len() > arguments.list.len() {
            total += USES_DEFAULT_ARGUMENTS;
        }
        let declared_types = bind_arguments(member, function, arguments).declared_types;
        for (argument, declared) in arguments.list.iter().zip(declared_types) {
            let Some(declared) = declared else { continue };
            let parameter = self.type_of(member.def.unit, declared);
            let parameter = self.substitute(parameter, member.bindings);
            if let Some(name) = implicit_member_name(arguments.unit, argument.value) {
                let query = NameQuery::written_in(arguments.unit, name, Spaces::VALUE);
                total += self.implicit_member_cost(parameter, query)?;
                continue;
            }
            let value = self.type_of(arguments.unit, argument.value);
            // An array that is the only remaining argument is passed as all of them.
            let is_only_rest_argument = rest.is_some_and(|rest| rest.declared == declared)
                && arguments.list.len() == function.parameters.len();
            if is_only_rest_argument
                && total >= VARIADIC
                && let Ty::Instance(class, &[(_, element)]) = value
                && self.is_standard_class(class, self.dialect.array_class)
                && let Some(element_cost) = self.passing_cost(parameter, element)
            {
                total = total - VARIADIC + element_cost / 2;
            } else {
                total += self.passing_cost(parameter, value)?;
            }
        }
        Some(total)
    }

    /// The part of a call's cost that does not depend on its arguments.
    fn callee_cost(&mut self, member: Member<'a>, function: &Function) -> Option<u32> {
        let is_on_instance = member.access == Access::OnInstance;
        let is_extension = is_on_instance && member.def.is_extension_function();
        let mut total = EXACT;
        if is_on_instance && member.def.has_flag(Flags::STATIC) {
            total += STATIC_ON_INSTANCE;
        }
        if self.is_in_stub(member.def) {
            total += STANDARD_FUNCTION;
        } else if is_extension {
            total += EXTENSION_FUNCTION;
        }
        if is_extension
            && let Some(declared) = function.receiver
            && let Some(receiver) = member.receiver()
        {
            let declared = self.type_of(member.def.unit, declared);
            total += self.passing_cost(declared, receiver)?;
        }
        Some(total)
    }

    /// An argument such as `.red` fits a parameter whose type has that member.
    fn implicit_member_cost(&mut self, parameter: Ty<'a>, query: NameQuery<'a>) -> Option<u32> {
        let meanings = self.member(self.class_of(parameter), query);
        Some(if meanings.first()?.is_unknown_or_external() { PLAUSIBLE } else { EXACT })
    }

    /// What it costs to pass `value` as `parameter`.
    pub(super) fn passing_cost(&mut self, parameter: Ty<'a>, value: Ty<'a>) -> Option<u32> {
        self.step(Some(PLAUSIBLE), |this| match (parameter, value.widened()) {
            // For a value that is not known, one parameter is as likely as another.
            (_, Ty::Unknown | Ty::Projection(..)) => Some(PLAUSIBLE),
            (_, Ty::ExternalName(external)) if external.is_opaque => Some(PLAUSIBLE),
            (_, Ty::ExternalName(_)) => this.passing_cost(parameter, Ty::ANY_EXTERNAL),
            (_, Ty::Union(_)) if !value.is_known() => Some(PLAUSIBLE),
            (_, Ty::Union(options)) => {
                let known = options.iter().filter(|option| option.is_known());
                known.filter_map(|&option| this.passing_cost(parameter, option)).max()
            }
            (_, Ty::Intersection(parts)) => {
                parts.iter().rev().filter_map(|&part| this.passing_cost(parameter, part)).min()
            }
            (Ty::Union(options), _) => {
                options.iter().filter_map(|&option| this.passing_cost(option, value)).min()
            }
            // The value must fit every part, and the last part decides the cost.
            (Ty::Intersection(parts), _) => {
                let mut last_cost = None;
                for &part in parts {
                    last_cost = Some(this.passing_cost(part, value)?);
                }
                last_cost
            }
            (Ty::Parameter(wanted), Ty::Parameter(given)) if wanted == given => Some(EXACT),
            (Ty::Parameter(wanted), _) if !wanted.is_class() => {
                this.cost_as_type_parameter(parameter, value)
            }
            (_, Ty::Parameter(_)) => {
                let bound = match this.upper_bound(value) {
                    Ty::Unknown => this.root_instance().unwrap_or(Ty::Unknown),
                    bound => bound,
                };
                this.passing_cost(parameter, bound)
            }
            (Ty::Function(_) | Ty::Instance(..), Ty::Function(_)) => {
                this.cost_of_function(parameter, value)
            }
            (Ty::Instance(class, bindings), value) => this.cost_as_instance(class, bindings, value),
            (Ty::ExternalValue(wanted, _), Ty::ExternalValue(given, _))
                if wanted.name == given.name =>
            {
                Some(EXACT)
            }
            (Ty::ExternalValue(wanted, _), Ty::Instance(given, _)) => {
                this.cost_as_external(wanted.name, given)
            }
            (Ty::Function(_), Ty::Instance(..)) => this.is_callable(value).then_some(PLAUSIBLE),
            _ => Some(PLAUSIBLE),
        })
    }

    fn cost_as_type_parameter(&mut self, parameter: Ty<'a>, value: Ty<'a>) -> Option<u32> {
        let bound = self.upper_bound(parameter);
        // A bound that mentions other parameters cannot be checked before those are known.
        if !may_mention_type_parameters(bound) && self.passing_cost(bound, value).is_none() {
            return None;
        }
        Some(if value == Ty::ANY_EXTERNAL { PLAUSIBLE } else { AS_TYPE_PARAMETER })
    }

    /// What it costs to pass an instance of `given` as the external type `wanted`.
    fn cost_as_external(&mut self, wanted: &str, given: Def<'a>) -> Option<u32> {
        let is_wanted = |ancestor: &Ty| ancestor.is_external_named(wanted);
        if let Some(index) = self.ancestors(given).iter().position(is_wanted) {
            return Some(cost_of_ancestor(index));
        }
        let may_fit = self.is_in_stub(given)
            || self.dialect.converts_implicitly
            || self.has_external_base(given);
        may_fit.then_some(PLAUSIBLE)
    }

    /// What it costs to pass a lambda or a named function.
    fn cost_of_function(&mut self, parameter: Ty<'a>, value: Ty<'a>) -> Option<u32> {
        let Ty::Function(given) = value else { return None };
        let callables = self.callables(parameter, CallSyntax::Plain);
        let wanted =
            callables.first().and_then(|callable| callable.overloads.first()?.def.function());
        let Some(wanted) = wanted else {
            // An interface may get its one method from a base.
            let class = parameter.instance_class()?;
            let may_fit = self.is_root_class(class)
                || class.has_flag(Flags::INTERFACE)
                || self.dialect.converts_implicitly;
            return may_fit.then_some(AS_ROOT_CLASS);
        };
        let may_take_as_many = |function: &Function| {
            let is_optional = |parameter: &Parameter| parameter.kind != ParameterKind::Required;
            function.parameters.len() == wanted.parameters.len()
                || function.parameters.iter().any(is_optional)
        };
        // A method that is named rather than written out may take its receiver first.
        let may_fit = given.iter().any(|member| {
            member.def.decl().symbol.is_some()
                || member.def.function().is_some_and(may_take_as_many)
        });
        may_fit.then_some(STEP)
    }

    /// What it costs to pass `value` as an instance of `class`, directly or through a conversion.
    fn cost_as_instance(
        &mut self,
        class: Def<'a>,
        bindings: Bindings<'a>,
        value: Ty<'a>,
    ) -> Option<u32> {
        if let Some(cost) = self.cost_without_conversion(class, bindings, value) {
            return Some(cost);
        }
        self.converts_implicitly_to(class, value).then_some(IMPLICIT_CONVERSION)
    }

    fn cost_without_conversion(
        &mut self,
        class: Def<'a>,
        bindings: Bindings<'a>,
        value: Ty<'a>,
    ) -> Option<u32> {
        let is_standard = self.is_in_stub(class);
        let is_interface = class.has_flag(Flags::INTERFACE);
        match value {
            Ty::Null if self.numeric_rank(class).is_some() => None,
            Ty::Null if self.dialect.converts_implicitly && !is_standard => {
                Some(IMPLICIT_CONVERSION)
            }
            Ty::Null => Some(PLAUSIBLE),
            Ty::ExternalValue(ExternalName { name: "", .. }, _) => {
                // A part may give any external type an interface of the repository.
                let may_fit = is_standard || (is_interface && self.dialect.has_parts);
                may_fit.then_some(PLAUSIBLE)
            }
            _ if self.is_root_class(class) => Some(AS_ROOT_CLASS),
            Ty::ExternalValue(&ExternalName { name, .. }, _) => {
                if self.dialect.has_parts && self.is_given_interface(name, class) {
                    Some(STEP)
                } else if is_standard && is_interface {
                    Some(PLAUSIBLE)
                } else if is_standard && self.dialect.converts_implicitly {
                    // The external type may be another name for the standard one.
                    Some(IMPLICIT_CONVERSION)
                } else {
                    None
                }
            }
            // A singleton object is named like its class.
            Ty::Class(&instance) => {
                self.cost_as_instance(class, bindings, instance).map(|_| PLAUSIBLE)
            }
            Ty::Instance(given, _) => match self.upcast(value, class) {
                Some(arguments) => self.cost_of_upcast(given, arguments, class, bindings),
                None => self.cost_of_unrelated_class(given, class),
            },
            _ => Some(PLAUSIBLE),
        }
    }

    /// The cost of the steps from `given` up to `class`, and of the costliest type argument.
    fn cost_of_upcast(
        &mut self,
        given: Def<'a>,
        given_arguments: Bindings<'a>,
        class: Def<'a>,
        wanted_arguments: Bindings<'a>,
    ) -> Option<u32> {
        let index =
            self.ancestors(given).iter().position(|ancestor| ancestor.is_instance_of(class));
        let mut argument_cost = EXACT;
        for &(parameter, wanted) in wanted_arguments {
            let argument = binding_of(given_arguments, parameter).unwrap_or(Ty::Unknown);
            argument_cost = argument_cost.max(self.passing_cost(wanted, argument)?);
        }
        Some(index.map_or(EXACT, cost_of_ancestor) + argument_cost.min(PLAUSIBLE) / 2)
    }

    /// What it costs to pass an instance of `given`, which is not known to inherit from `wanted`.
    fn cost_of_unrelated_class(&mut self, given: Def<'a>, wanted: Def<'a>) -> Option<u32> {
        if let (Some(from), Some(to)) = (self.numeric_rank(given), self.numeric_rank(wanted)) {
            let direction = if to > from { WIDENED_NUMBER } else { NARROWED_NUMBER };
            return Some(direction + STEP * from.abs_diff(to));
        }
        let may_inherit_standard_interface = self.has_opaque_base(given)
            && self.is_in_stub(wanted)
            && wanted.has_flag(Flags::INTERFACE);
        let may_fit = may_inherit_standard_interface
            || self.dialect.has_structural_interfaces()
            || self.ancestors(given).contains(&Ty::Unknown);
        may_fit.then_some(PLAUSIBLE)
    }

    /// Whether a constructor of `class` takes `value` alone, without a second conversion.
    fn converts_implicitly_to(&mut self, class: Def<'a>, value: Ty<'a>) -> bool {
        if !self.dialect.converts_implicitly
            || self.attempts_in_progress.iter().any(|&(_, converted)| converted == value)
        {
            return false;
        }
        self.attempts_in_progress.push((class, value));
        let converts = self.constructors(Ty::Instance(class, &[])).iter().any(|constructor| {
            let Some(function) = constructor.def.function() else { return false };
            let Some((first, others)) = function.parameters.split_first() else { return false };
            let declared = self.type_of(constructor.def.unit, first.declared);
            others.iter().all(|parameter| parameter.kind != ParameterKind::Required)
                && self.passing_cost(declared, value).is_some()
        });
        self.attempts_in_progress.pop();
        converts
    }

    /// The position of `class` among the standard numeric classes, narrowest first.
    pub(super) fn numeric_rank(&self, class: Def<'a>) -> Option<u32> {
        let mut names = self.dialect.numeric_classes.iter();
        let rank = names.position(|name| self.is_standard_class(class, name))?;
        Some(rank as u32)
    }
}

/// The cost of passing a value as the ancestor at `index`, where the nearest is at 0.
fn cost_of_ancestor(index: usize) -> u32 {
    STEP * (index as u32 + 1)
}

/// The name in an argument such as `.red` or `.rgb(…)`, whose type is its parameter's.
fn implicit_member_name(unit: &Unit, argument: ExprId) -> Option<NameId> {
    match *unit.facts.expr(argument) {
        Expr::Call { callee, .. } => implicit_member_name(unit, callee),
        Expr::Member { base, name, .. } => {
            let Expr::TypeOf(expected) = *unit.facts.expr(base) else { return None };
            matches!(unit.facts.expr(expected), Expr::ArgumentOf { .. }).then_some(name)
        }
        _ => None,
    }
}
