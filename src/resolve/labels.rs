//! The fields that are named without a dot: by an argument's label, or by a key in quotes.
//!
//! Only types tell whether such a word names a field at all. Where it does not, the object that
//! would have the field is `Ty::Null`, which has no members.

use super::arguments::CallExpr;
use super::calls::{CallSyntax, Callable};
use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Def, Meaning, Member, Ty, Types};
use super::unit::Unit;
use crate::facts::{Expr, ExprId, Facts, Flags, Label, Name, NameId, ParameterKind, Spaces};

impl<'a> Resolver<'a> {
    /// Whether `expr` is a label or a key that turns out to have nothing to do with a field.
    pub(super) fn is_plain_label(&mut self, unit: &'a Unit, expr: ExprId) -> bool {
        let Expr::Member { base, .. } = *unit.facts.expr(expr) else { return false };
        matches!(unit.facts.expr(base), Expr::FieldOwner { .. } | Expr::Keyed(_))
            && self.type_of(unit, base) == Ty::Null
    }

    /// The object whose field is set by the argument of `call` that is labelled `name`.
    pub(super) fn field_owner(&mut self, unit: &'a Unit, call: ExprId, name: NameId) -> Ty<'a> {
        let Some(call) = CallExpr::at(unit, call) else { return Ty::Null };
        let field = NameQuery::written_in(unit, name, Spaces::VALUE | Spaces::FIELD);
        let callee = self.type_of(unit, call.callee);
        let callables = self.callables(callee, CallSyntax::of(call.arguments));
        let mut overloads = callables.iter().flat_map(|callable| callable.overloads);
        if let Some(original) = self.copied_value(call)
            && overloads.all(|member| is_generated_or_external(member.def))
        {
            return self.type_of(unit, original);
        }
        let mut owners = Types::new();
        for callable in callables {
            if let Some(instance) = object_filled_by(callable)
                && self.constructor_sets_field(callable, call, instance, field)
            {
                owners.push(instance);
            }
        }
        if owners.is_empty() { Ty::Null } else { self.union(&owners) }
    }

    /// What a call copies, if it is spelled like `replace(value, …)` or `value.copy(…)`.
    fn copied_value(&self, call: CallExpr<'a>) -> Option<ExprId> {
        let facts = &call.arguments.unit.facts;
        let (name, receiver) = name_and_receiver(facts, call.callee)?;
        if self.dialect.copying_method == Some(name) {
            return receiver;
        }
        match call.arguments.list {
            [original, next, ..]
                if self.dialect.copying_functions.contains(&name)
                    && original.label == Label::Positional
                    && next.label != Label::Positional =>
            {
                Some(original.value)
            }
            _ => None,
        }
    }

    /// Whether a constructor takes a label for the name of a field. That holds too if the class
    /// lacks the field, so that a label which a change has left behind is seen to be missing.
    fn constructor_sets_field(
        &mut self,
        callable: Callable<'a>,
        call: CallExpr<'a>,
        instance: Ty<'a>,
        field: NameQuery<'a>,
    ) -> bool {
        let (Ty::Instance(class, _) | Ty::Super(class, _)) = self.upper_bound(instance) else {
            return false;
        };
        if class.is_external() {
            return false;
        }
        let meanings = self.member(instance, field);
        let members: Vec<Member> = meanings.iter().flat_map(Meaning::members).copied().collect();

        let chosen = self.choose_overload(callable.overloads, call.arguments);
        let mut candidates = chosen.iter().chain(callable.overloads).map(|member| member.def);
        if let Some(constructor) = candidates.find(|&def| has_parameter(def, field.name)) {
            return constructor.has_flag(Flags::PROMOTED)
                && members.iter().any(|member| member.def.has_flag(Flags::PROMOTED));
        }
        // The repository's own `**options` become fields only if they can be passed on to a base.
        let collects_labels = |member: &Member<'a>| {
            !is_generated_or_external(member.def) && takes_any_label(member.def)
        };
        if callable.overloads.iter().any(collects_labels) && !self.has_external_base(class) {
            return false;
        }
        // An interface is only ever constructed as an annotation, whose elements are methods.
        members.is_empty()
            || class.has_flag(Flags::INTERFACE)
            || members.iter().any(|&member| is_field_of_class_body(member))
    }

    /// Which of the two readings of an `Expr::FieldOrKey` is meant.
    pub(super) fn field_or_key(&mut self, unit: &'a Unit, field: ExprId, key: ExprId) -> ExprId {
        let (&Expr::Member { base, .. }, Some(index_member)) =
            (unit.facts.expr(field), self.dialect.index_member)
        else {
            return field;
        };
        let literal = self.type_of(unit, base);
        // Of a type that loom cannot see, a variable in sight is the only sign that it is a map.
        let evidence = if literal.is_unknown_or_external() {
            self.meanings(unit, key, Spaces::VALUE)
        } else {
            self.member(literal, NameQuery::new(index_member, Spaces::VALUE))
        };
        let mut members = evidence.iter().flat_map(Meaning::members);
        if members.any(|member| member.def.is_variable()) { key } else { field }
    }

    /// Those options of `ty` whose members are read by key, as a `TypedDict`'s are.
    pub(super) fn keyed_options(&mut self, ty: Ty<'a>) -> Ty<'a> {
        let mut keyed = Types::new();
        for &option in ty.options() {
            let Ty::Instance(class, _) = self.upper_bound(option) else { continue };
            let bases = self.ancestors(class).iter().filter_map(|base| base.instance_class());
            if std::iter::once(class).chain(bases).any(|class| class.has_flag(Flags::KEYED)) {
                keyed.push(option);
            }
        }
        if keyed.is_empty() { Ty::Null } else { self.union(&keyed) }
    }
}

/// The object that a call makes, or the one whose fields are the parameters of a method.
fn object_filled_by(callable: Callable) -> Option<Ty> {
    let method = callable.overloads.iter().find(|member| member.def.has_flag(Flags::PROMOTED));
    callable.new_instance.or_else(|| method?.receiver())
}

/// The last name of a callee, and what stands before its dot.
fn name_and_receiver(facts: &Facts, callee: ExprId) -> Option<(&str, Option<ExprId>)> {
    match *facts.expr(callee) {
        Expr::Extended { member, .. } | Expr::FirstFound(member, _) => {
            name_and_receiver(facts, member)
        }
        Expr::Member { base, name, .. } => Some((facts.names.text(name), Some(base))),
        Expr::Local { decl, .. } => Some((facts.names.text(facts.decl(decl).name), None)),
        _ => None,
    }
}

fn is_generated_or_external(function: Def) -> bool {
    function.has_flag(Flags::PROMOTED) || function.is_external()
}

pub(super) fn has_parameter(function: Def, name: Name) -> bool {
    let parameters = function.function().map_or(&[][..], |function| &function.parameters);
    parameters.iter().any(|parameter| {
        matches!(parameter.kind, ParameterKind::Required | ParameterKind::Optional)
            && function.unit.facts.names.name(parameter.name) == name
    })
}

fn takes_any_label(function: Def) -> bool {
    let parameters = function.function().map_or(&[][..], |function| &function.parameters);
    parameters.iter().any(|parameter| parameter.kind == ParameterKind::RestNamed)
}

/// A generated constructor knows nothing of the fields that only methods assign.
fn is_field_of_class_body(member: Member) -> bool {
    let def = member.def;
    def.has_flag(Flags::GETTER) || (def.is_variable() && !def.has_flag(Flags::SET_BY_METHOD))
}
