//! Working out type parameters from the parts of a value: its members, parameters and items.
//!
//! `inference` comes here for the dialects whose types fit by their shape.

use super::calls::CallSyntax;
use super::computed::{is_generic, spread_list};
use super::generics::{may_mention_type_parameters, type_parameters_in};
use super::mapped_types::{key_parameter, value_expr};
use super::resolver::Resolver;
use super::types::{
    Bindings, Computed, Def, Mapped, Member, Solution, Ty, Types, binding_of, is_unsolved,
};
use crate::facts::{Expr, ExprId, Parameter, ParameterKind};

/// Members and signatures that are nested more deeply than this decide nothing.
const MAX_MATCHED_DEPTH: u32 = 4;

impl<'a> Resolver<'a> {
    /// Matches the members and the signatures of two types that are not instances of one class.
    pub(super) fn unify_shapes(
        &mut self,
        pattern: Ty<'a>,
        actual: Ty<'a>,
        solution: &mut Solution<'a>,
    ) {
        if self.matched_depth == MAX_MATCHED_DEPTH || !may_decide_more(pattern, solution) {
            return;
        }
        // Two uses of one alias differ only in their arguments.
        if let Some((def, patterns)) = aliased_declaration(pattern) {
            let mut parts = actual.parts().iter().filter_map(|&part| aliased_declaration(part));
            if let Some((_, arguments)) = parts.find(|&(other, _)| other == def) {
                return self.unify_bindings(patterns, arguments, solution);
            }
        }
        self.matched_depth += 1;
        self.unify_signatures(pattern, actual, CallSyntax::Plain, solution);
        if !matches!(pattern, Ty::Function(_)) {
            self.unify_signatures(pattern, actual, CallSyntax::Construct, solution);
            self.unify_members(pattern, actual, solution);
        }
        self.matched_depth -= 1;
    }

    fn unify_members(&mut self, pattern: Ty<'a>, actual: Ty<'a>, solution: &mut Solution<'a>) {
        if matches!(actual, Ty::Function(_)) || actual.is_unknown_or_external() {
            return;
        }
        // An object literal has few of the members that it may have, and their order counts.
        for key in self.keys_of(if actual.is_plain_object() { actual } else { pattern }) {
            if !self.can_compute() || !may_decide_more(pattern, solution) {
                return;
            }
            if let Ty::Literal(_, name) = key {
                self.unify_member(pattern, actual, name, solution);
            }
        }
        let element_pattern = self.element_type(pattern);
        if may_decide_more(element_pattern, solution) {
            let elements = self.type_of_all_members(actual);
            self.infer_exactly(element_pattern, elements, solution);
        }
    }

    /// Matches the members `name` of two types, if both have one.
    pub(super) fn unify_member(
        &mut self,
        pattern: Ty<'a>,
        actual: Ty<'a>,
        name: &'a str,
        solution: &mut Solution<'a>,
    ) {
        let Ok(given) = self.property(actual, name) else { return };
        let Ok(wanted) = self.property(pattern, name) else { return };
        let member_pattern = self.type_of_meanings(&wanted);
        if may_decide_more(member_pattern, solution) {
            let member_type = self.type_of_meanings(&given);
            self.infer_exactly(member_pattern, member_type, solution);
        }
    }

    /// `T[keyof T]`
    fn type_of_all_members(&mut self, object: Ty<'a>) -> Ty<'a> {
        let object = self.constraint(object);
        match self.element_type(object) {
            Ty::Unknown => {
                let keys = self.key_of(object);
                self.indexed(object, keys)
            }
            element => element,
        }
    }

    fn unify_signatures(
        &mut self,
        pattern: Ty<'a>,
        actual: Ty<'a>,
        syntax: CallSyntax,
        solution: &mut Solution<'a>,
    ) {
        let Some(wanted) = self.last_signature(pattern, syntax) else { return };
        let given = self.last_signature(actual, syntax);
        if let Some(given) = given {
            self.unify_guards(wanted, given, solution);
        }
        let Some(function) = wanted.def.function() else { return };
        let result_pattern = self.type_in_member(wanted, function.result);
        if may_decide_more(result_pattern, solution) {
            let result = match (syntax, given) {
                (CallSyntax::Construct, _) => self.instantiate(actual),
                (_, Some(given)) => self.result_of(Ty::Function(self.alloc_slice(&[given]))),
                _ => Ty::Unknown,
            };
            self.infer_exactly(result_pattern, result, solution);
        }
        if let Some(given) = given {
            let wanted_parameters = self.parameter_list(wanted);
            if may_decide_more(wanted_parameters, solution) {
                let given_parameters = self.parameter_list(given);
                self.infer_exactly(wanted_parameters, given_parameters, solution);
            }
        }
    }

    fn unify_guards(&mut self, wanted: Member<'a>, given: Member<'a>, solution: &mut Solution<'a>) {
        let Some((_, pattern)) = wanted.def.function().and_then(|function| function.guard) else {
            return;
        };
        let Some((_, guarded)) = given.def.function().and_then(|function| function.guard) else {
            return;
        };
        let pattern = self.type_in_member(wanted, pattern);
        let guarded = self.type_in_member(given, guarded);
        self.infer_exactly(pattern, guarded, solution);
    }

    /// The signature that stands for all of a value's overloads where no arguments choose one.
    pub(super) fn last_signature(&mut self, ty: Ty<'a>, syntax: CallSyntax) -> Option<Member<'a>> {
        if syntax == CallSyntax::Construct && matches!(ty, Ty::Function(_)) {
            return None;
        }
        let callables = self.callables(ty, syntax);
        let overloads = callables.first()?.overloads;
        // The body that follows the signatures of a function is not one of them.
        let mut signatures = overloads.iter().copied().filter(|member| member.is_signature());
        signatures.next_back().or(overloads.last().copied())
    }

    /// The type of an expression in the declaration of `member`.
    fn type_in_member(&mut self, member: Member<'a>, expr: ExprId) -> Ty<'a> {
        let written = self.type_of(member.def.unit, expr);
        self.substitute(written, member.bindings)
    }

    /// The declared types of a function's parameters, as a tuple.
    fn parameter_list(&mut self, member: Member<'a>) -> Ty<'a> {
        let Some(function) = member.def.function() else { return Ty::Unknown };
        let mut items = Types::new();
        for &parameter in &function.parameters {
            items.push(match list_of_rest_parameter(member, parameter) {
                Some(list) => {
                    let list = self.type_in_member(member, list);
                    self.deferred(Computed::Spread(list))
                }
                None => self.type_in_member(member, parameter.declared),
            });
        }
        let list = self.tuple(&items);
        // The function's own type parameters mean nothing outside it.
        let mut bounds = self.bind_type_parameters(member.def, &[]);
        for (parameter, ty) in &mut bounds {
            *ty = self.constraint(Ty::Parameter(*parameter));
        }
        self.substitute(list, self.alloc_slice(&bounds))
    }

    /// The type of the parameter that takes the argument at `index` of a call of `callee`.
    pub(super) fn parameter_type_at(&mut self, callee: Ty<'a>, index: usize) -> Ty<'a> {
        let mut types = Types::new();
        for callable in self.callables(callee, CallSyntax::Plain) {
            let Some(&member) = callable.overloads.last() else { continue };
            let Some(function) = member.def.function() else { continue };
            let rest = function.parameters.last().filter(|last| last.kind == ParameterKind::Rest);
            let Some(&parameter) = function.parameters.get(index).or(rest) else { continue };
            let list = list_of_rest_parameter(member, parameter);
            let list = list.map(|list| self.type_in_member(member, list));
            let position = index.saturating_sub(function.parameters.len() - 1);
            types.push(match list {
                Some(Ty::Tuple(items)) if position < items.len() => self.item_type(items[position]),
                _ => self.type_in_member(member, parameter.declared),
            });
        }
        self.union(&types)
    }

    /// Matches two tuples, of which the pattern may have an item such as `...Rest`.
    pub(super) fn unify_tuples(
        &mut self,
        patterns: &[Ty<'a>],
        items: &[Ty<'a>],
        solution: &mut Solution<'a>,
    ) {
        let rest_index = patterns.iter().position(|&pattern| spread_list(pattern).is_some());
        let leading = rest_index.unwrap_or(patterns.len());
        for (&pattern, &item) in patterns[..leading].iter().zip(items) {
            let item = self.item_type(item);
            self.infer_exactly(pattern, item, solution);
        }
        let Some(rest_pattern) = patterns.get(leading).copied().and_then(spread_list) else {
            return;
        };
        let trailing = &patterns[leading + 1..];
        let remaining = items.get(leading..).unwrap_or_default();
        let (middle, last) = remaining.split_at(remaining.len().saturating_sub(trailing.len()));
        let rest = match *middle {
            [only] if let Some(list) = spread_list(only) => list,
            _ => self.tuple(middle),
        };
        self.infer_exactly(rest_pattern, rest, solution);
        for (&pattern, &item) in trailing.iter().zip(last) {
            self.infer_exactly(pattern, item, solution);
        }
    }

    pub(super) fn unify_computed(
        &mut self,
        pattern: Computed<'a>,
        actual: Ty<'a>,
        solution: &mut Solution<'a>,
    ) {
        match (pattern, actual) {
            (Computed::Mapped(mapped), _) => self.unify_mapped(mapped, actual, solution),
            (Computed::KeyOf(object), Ty::Computed(&Computed::KeyOf(given))) => {
                self.infer_exactly(object, given, solution);
            }
            // Only `inverse_value` lists a key as open, and there it stands for all of `T[Key]`.
            (Computed::Indexed { object: Ty::Parameter(_), key: Ty::Parameter(key) }, _) => {
                if let Some(entry) = solution.first_mut()
                    && *entry == (key, Ty::Unknown)
                {
                    entry.1 = actual;
                }
            }
            // One argument of `...values: List` shows what the list holds.
            (Computed::Indexed { object: list @ Ty::Parameter(_), key }, _)
                if key == self.standard_instance(self.dialect.number_class, &[]) =>
            {
                let array = self.standard_instance(self.dialect.array_class, &[actual]);
                self.infer_exactly(list, array, solution);
            }
            (Computed::Conditional(test), _) if self.matched_depth < MAX_MATCHED_DEPTH => {
                self.matched_depth += 1;
                let branches = [test.syntax.then, test.syntax.otherwise];
                let branches = branches.map(|branch| self.type_in(test, branch));
                self.infer_exactly(self.union(&branches), actual, solution);
                self.matched_depth -= 1;
            }
            _ => {}
        }
    }

    /// The `T` for which `{ [Key in keyof T]: Box<T[Key]> }` is `result`.
    pub(super) fn inverse_of_mapped(&mut self, mapped: Mapped<'a>, result: Ty<'a>) -> Ty<'a> {
        let keys = self.key_of(result);
        let inverse_of = Some(self.alloc(result));
        let inverse = Mapped { keys, is_generic: is_generic(keys), inverse_of, ..mapped };
        self.deferred(Computed::Mapped(inverse))
    }

    /// One member of such an inverse: what `T[Key]` matches in the member of `result`.
    pub(super) fn inverse_value(
        &mut self,
        mapped: Mapped<'a>,
        result: Ty<'a>,
        key: Ty<'a>,
    ) -> Ty<'a> {
        let pattern = self.type_in(mapped.closure, value_expr(mapped));
        let member = self.indexed(result, key);
        let placeholder = key_parameter(mapped);
        let mut solution = Solution::from_slice(&[(placeholder, Ty::Unknown)]);
        self.infer_exactly(pattern, member, &mut solution);
        binding_of(&solution, placeholder).unwrap_or(Ty::Unknown)
    }

    fn unify_mapped(&mut self, mapped: Mapped<'a>, actual: Ty<'a>, solution: &mut Solution<'a>) {
        let closure = mapped.closure;
        if let Ty::Computed(&Computed::Mapped(given)) = actual
            && std::ptr::eq(given.closure.syntax, closure.syntax)
            && given.inverse_of.is_none()
        {
            self.unify_bindings(closure.bindings, given.closure.bindings, solution);
            return;
        }
        match self.source_of(mapped) {
            Some(source) if self.keeps_types(mapped) => {
                self.infer_exactly(source, actual, solution)
            }
            Some(source @ Ty::Parameter(_)) if closure.syntax.renamed.is_none() => {
                let is_object = matches!(actual, Ty::Computed(_) | Ty::Intersection(_))
                    || actual.instance_class().is_some_and(|class| !self.is_in_stub(class));
                if is_object {
                    let inverse = self.inverse_of_mapped(mapped, actual);
                    self.infer_exactly(source, inverse, solution);
                }
            }
            Some(_) => {}
            None => {
                let keys = self.key_of(actual);
                self.infer_exactly(mapped.keys, keys, solution);
                let value_pattern = self.type_in(closure, value_expr(mapped));
                if may_decide_more(value_pattern, solution) {
                    let values = self.type_of_all_members(actual);
                    self.infer_exactly(value_pattern, values, solution);
                }
            }
        }
    }
}

/// The function type or object type that `ty` is, with the arguments that an alias has given it.
fn aliased_declaration(ty: Ty) -> Option<(Def, Bindings)> {
    let (def, bindings) = match ty {
        Ty::Function(&[only]) => (only.def, only.bindings),
        Ty::Instance(class, bindings) => (class, bindings),
        _ => return None,
    };
    let are_arguments = bindings.iter().all(|(parameter, _)| parameter.is_type_parameter());
    if are_arguments && !bindings.is_empty() { Some((def, bindings)) } else { None }
}

/// The `List` of the parameter `...values: List`.
fn list_of_rest_parameter(function: Member, parameter: Parameter) -> Option<ExprId> {
    match *function.def.unit.facts.expr(parameter.declared) {
        Expr::Indexed { object, .. } if parameter.kind == ParameterKind::Rest => Some(object),
        _ => None,
    }
}

/// Whether matching `pattern` could decide a type parameter that is still open.
pub(super) fn may_decide_more<'a>(pattern: Ty<'a>, solution: &Solution<'a>) -> bool {
    let is_named = pattern.instance_class().is_some_and(|class| class.decl().symbol.is_some());
    let parameters = type_parameters_in(pattern);
    if (is_named || matches!(pattern, Ty::Parameter(_))) && !parameters.is_empty() {
        return parameters.iter().any(|&parameter| is_unsolved(solution, parameter));
    }
    may_mention_type_parameters(pattern)
}
