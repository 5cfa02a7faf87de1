//! What a generic call expects of one member of an object that is passed to it.
//!
//! In `query({ load: () => cart, select: (data) => data.total })`, the first member decides what
//! the second one takes. The compiler reads such an object in order, and so does loom.

use super::arguments::{CallExpr, bind_arguments};
use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::structural_inference::may_decide_more;
use super::types::{Def, Solution, Ty, Types, is_unsolved};
use super::unit::Unit;
use crate::facts::{Argument, DeclId, DeclKind, Expr, ExprId, Facts, Label, NameId, Spaces};

/// Objects that are nested more deeply than this are assumed to hold a lambda.
const MAX_NESTING: u32 = 4;

impl<'a> Resolver<'a> {
    /// The type that is expected of the member `name`, where `object` is what is expected of the
    /// whole. `None` unless the object is an argument, and its other members could matter.
    pub(super) fn expected_beside_siblings(
        &mut self,
        unit: &'a Unit,
        object: ExprId,
        name: NameId,
    ) -> Option<Ty<'a>> {
        let Expr::ExpectedObject { expected, ref keys } = *unit.facts.expr(object) else {
            return None;
        };
        let (argument, expected_result) = match *unit.facts.expr(expected) {
            Expr::ArgumentGiving { argument, result } => (argument, result),
            // A tag may also name a class, whose props are a field.
            Expr::FirstKnown(argument, _) => (argument, ExprId::UNKNOWN),
            _ => (expected, ExprId::UNKNOWN),
        };
        let Expr::ArgumentOf { call, index } = *unit.facts.expr(argument) else { return None };
        let call = CallExpr::at(unit, call)?;
        let index = usize::from(index);
        let signature = *self.chosen_signatures(call).first()?;
        let function = signature.member.def.function()?;
        if function.generics.is_empty() && signature.new_instance.is_none() {
            return None;
        }
        let declared = bind_arguments(signature.member, function, call.arguments).declared_types;
        let pattern = self.parameter_type(signature, (*declared.get(index)?)?);
        let mut solution = self.infer_from_arguments(signature, call.arguments, Some(index));
        let is_bare = matches!(pattern, Ty::Parameter(bare) if is_unsolved(&solution, bare));
        if is_bare || !may_decide_more(pattern, &solution) {
            return None;
        }
        match literal_class(&unit.facts, call.arguments.list.get(index)?.value) {
            Some(id) => self.infer_from_siblings(pattern, Def { unit, id }, name, &mut solution),
            None => self.infer_from_keys(pattern, unit, keys, &mut solution),
        }
        self.infer_from_expected_result(signature, unit, expected_result, &mut solution);

        let bindings = self.complete_solution(signature.member, solution);
        let whole = self.substitute(pattern, bindings);
        let whole = self.options_for_object(whole, unit, keys);
        let meanings = self.member(whole, NameQuery::written_in(unit, name, Spaces::VALUE));
        Some(self.type_of_meanings(&meanings))
    }

    /// The type of `this` in the methods of `object`, of which the type `expected` is expected.
    pub(super) fn this_in_object(&mut self, object: Def<'a>, expected: ExprId) -> Ty<'a> {
        let own = Ty::Parameter(object);
        let expected = self.type_of(object.unit, expected);
        match self.property(expected, self.dialect.this_marker) {
            Ok(marker) => {
                let added = self.type_of_meanings(&marker);
                self.intersection(&[own, added])
            }
            Err(_) => own,
        }
    }

    /// Infers from the values that are known without their context, such as a tag's attributes.
    fn infer_from_keys(
        &mut self,
        pattern: Ty<'a>,
        unit: &'a Unit,
        keys: &[Argument],
        solution: &mut Solution<'a>,
    ) {
        for key in keys.iter().filter(|key| key.value != ExprId::UNKNOWN) {
            let Label::Named(name) = key.label else { continue };
            let Ok(wanted) = self.property(pattern, unit.facts.names.text(name)) else { continue };
            let member_pattern = self.type_of_meanings(&wanted);
            if may_decide_more(member_pattern, solution) {
                let value = self.type_of(unit, key.value);
                self.infer(member_pattern, value, solution);
            }
        }
    }

    /// Infers from the members of `literal` that cannot depend on what is expected of `asking`.
    fn infer_from_siblings(
        &mut self,
        pattern: Ty<'a>,
        literal: Def<'a>,
        asking: NameId,
        solution: &mut Solution<'a>,
    ) {
        let mut members: Vec<Def> = literal.own_members().collect();
        members.sort_by_key(|member| member.id);
        let position = members.iter().position(|member| member.decl().name == asking);
        let (earlier, later) = members.split_at(position.unwrap_or(0));
        let independent =
            later.iter().skip(1).filter(|&&member| !needs_context(member, MAX_NESTING));
        let object = Ty::Instance(literal, &[]);
        for member in earlier.iter().chain(independent) {
            for &option in pattern.options() {
                self.unify_member(option, object, member.name_text(), solution);
            }
        }
        let spread = literal.class().map_or(&[][..], |class| &class.bases);
        let sources: Types = self.types_of(literal.unit, spread);
        for source in sources {
            self.infer(pattern, source, solution);
        }
    }
}

/// The class of an expression that is an object literal.
fn literal_class(facts: &Facts, expr: ExprId) -> Option<DeclId> {
    let Expr::Instance(class) = *facts.expr(expr) else { return None };
    let Expr::Declared(id) = *facts.expr(class) else { return None };
    Some(id)
}

/// Whether a member is, or holds, a function with a parameter whose type is not written.
fn needs_context(member: Def, depth_left: u32) -> bool {
    match &member.decl().kind {
        DeclKind::Function(function) => {
            function.parameters.iter().any(|parameter| parameter.declared == ExprId::UNKNOWN)
        }
        &DeclKind::Variable { value, .. } => match literal_class(&member.unit.facts, value) {
            Some(_) if depth_left == 0 => true,
            Some(id) => {
                member.sibling(id).own_members().any(|inner| needs_context(inner, depth_left - 1))
            }
            None => false,
        },
        _ => false,
    }
}
