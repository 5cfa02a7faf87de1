//! Takes a lowered expression apart.

use super::implicit_members::SUBSCRIPT_METHOD;
use crate::facts::{DeclId, Expr, ExprId, Facts};

/// The name that an expression ends in, if it is a name or a member.
pub(super) fn last_name(facts: &Facts, expr: ExprId) -> Option<&str> {
    let name = match *facts.expr(expr) {
        Expr::Free { name, .. } | Expr::Member { name, .. } => name,
        Expr::Local { decl, .. } => facts.decl(decl).name,
        Expr::Locals { ref decls, .. } => facts.decl(*decls.first()?).name,
        Expr::Extended { member: inner, .. }
        | Expr::FieldOrKey { field: inner, .. }
        | Expr::FirstFound(inner, _) => {
            return last_name(facts, inner);
        }
        _ => return None,
    };
    Some(facts.names.text(name))
}

/// The expressions that the type of `expr` is worked out from, the most important first.
pub(super) fn operands(facts: &Facts, expr: ExprId) -> Vec<ExprId> {
    match *facts.expr(expr) {
        Expr::Unknown
        | Expr::Null
        | Expr::Free { .. }
        | Expr::Local { .. }
        | Expr::Locals { .. }
        | Expr::Declared(_)
        | Expr::ClassByText { .. }
        | Expr::This(_)
        | Expr::ThisInObject { .. }
        | Expr::Super { .. }
        | Expr::Context(_)
        | Expr::Module(_)
        | Expr::File(_)
        | Expr::Package(_)
        | Expr::Namespace(_)
        | Expr::RootModule => Vec::new(),
        Expr::Member { base: only, .. }
        | Expr::Extended { member: only, .. }
        | Expr::ParentModule(only)
        | Expr::Instance(only)
        | Expr::TypeOf(only)
        | Expr::KeyOf(only)
        | Expr::Spread(only)
        | Expr::Literal { class: only, .. }
        | Expr::ViaMember { base: only, .. }
        | Expr::FieldOwner { call: only, .. }
        | Expr::Keyed(only)
        | Expr::NarrowedByMember { subject: only, .. }
        | Expr::ArgumentOf { call: only, .. }
        | Expr::ArgumentGiving { argument: only, .. }
        | Expr::ExpectedObject { expected: only, .. }
        | Expr::ParameterOf { function: only, .. }
        | Expr::ResultOf(only)
        | Expr::ReceiverOf(only) => vec![only],
        Expr::Conditional(ref test) => vec![test.checked, test.then, test.otherwise],
        Expr::Mapped(ref mapping) => vec![mapping.keys],
        Expr::Guarded { .. } => Vec::from_iter(tested_value(facts, expr)),
        Expr::FirstFound(first, second)
        | Expr::FieldOrKey { field: first, key: second }
        | Expr::FirstKnown(first, second)
        | Expr::Indexed { object: first, key: second }
        | Expr::TupleElement { base: first, otherwise: second, .. }
        | Expr::Payload { subject: first, constructor: second, .. }
        | Expr::Narrowed { subject: first, class: second, .. }
        | Expr::Expanded { name: first, unwrapped: second } => vec![first, second],
        Expr::Call { callee: first, ref arguments, .. }
        | Expr::Specialized { base: first, ref arguments } => {
            std::iter::once(first).chain(arguments.iter().map(|argument| argument.value)).collect()
        }
        Expr::Builtin { arguments: ref parts, .. }
        | Expr::LibraryValue { arguments: ref parts, .. }
        | Expr::Tuple(ref parts)
        | Expr::Union(ref parts)
        | Expr::Intersection(ref parts) => parts.to_vec(),
    }
}

/// The value before the last dot, if the expression is a member.
pub(super) fn base_of_member(facts: &Facts, expr: ExprId) -> Option<ExprId> {
    match *facts.expr(expr) {
        Expr::Member { base, .. } => Some(base),
        Expr::Extended { member: inner, .. }
        | Expr::FieldOrKey { field: inner, .. }
        | Expr::FirstFound(inner, _) => base_of_member(facts, inner),
        _ => None,
    }
}

/// Whether an expression is the field that a string may name, as in `order["total"]`.
pub(super) fn is_keyed_field(facts: &Facts, expr: ExprId) -> bool {
    base_of_member(facts, expr).is_some_and(|base| matches!(facts.expr(base), Expr::Keyed(_)))
}

/// The declarations that the file itself has bound a name to.
pub(super) fn bound_decls(facts: &Facts, expr: ExprId) -> &[DeclId] {
    match facts.expr(expr) {
        Expr::Local { decl, .. } => std::slice::from_ref(decl),
        Expr::Locals { decls, .. } => decls,
        _ => &[],
    }
}

/// The value that a condition has tested, if the expression is that value after the test.
pub(super) fn tested_value(facts: &Facts, expr: ExprId) -> Option<ExprId> {
    match *facts.expr(expr) {
        Expr::Narrowed { subject, .. } | Expr::NarrowedByMember { subject, .. } => Some(subject),
        Expr::Guarded { call, index, .. } => match facts.expr(call) {
            Expr::Call { arguments, .. } => Some(arguments.get(usize::from(index))?.value),
            _ => None,
        },
        _ => None,
    }
}

/// The call that a function is passed to, if `expected` is the type that the call expects of it.
pub(super) fn receiving_call(facts: &Facts, expected: ExprId) -> Option<ExprId> {
    match *facts.expr(expected) {
        Expr::ArgumentOf { call, .. } => Some(call),
        Expr::ArgumentGiving { argument, .. } => receiving_call(facts, argument),
        _ => None,
    }
}

/// The call that a lambda is passed to, if `value` is what one of its parameters gets from there.
pub(super) fn call_supplying_parameter(facts: &Facts, value: ExprId) -> Option<ExprId> {
    // With a default, the parameter's value is one of two operands.
    let mut candidates = std::iter::once(value).chain(operands(facts, value));
    candidates.find_map(|candidate| match *facts.expr(candidate) {
        Expr::ParameterOf { function, .. } => receiving_call(facts, function),
        _ => None,
    })
}

/// What a call calls. Any other expression is returned as it is.
pub(super) fn callee_of(facts: &Facts, call: ExprId) -> ExprId {
    match *facts.expr(call) {
        Expr::Call { callee, .. } => callee,
        _ => call,
    }
}

/// The value before the brackets, if `callee` is the method that a subscript calls.
pub(super) fn subscripted_value(facts: &Facts, callee: ExprId) -> Option<ExprId> {
    if last_name(facts, callee)? != SUBSCRIPT_METHOD {
        return None;
    }
    base_of_member(facts, callee)
}

/// The parts of a path such as `a.b().c`, from `a` to the whole.
pub(super) fn receiver_chain(facts: &Facts, path: ExprId) -> Vec<ExprId> {
    let mut chain = Vec::new();
    let mut next = Some(path);
    while let Some(expr) = next
        && !chain.contains(&expr)
    {
        chain.push(expr);
        next = match facts.expr(expr) {
            _ if last_name(facts, expr).is_some() => base_of_member(facts, expr),
            Expr::Builtin { .. } | Expr::Literal { .. } | Expr::Tuple(_) | Expr::Union(_) => None,
            Expr::Call { callee, .. } => Some(subscripted_value(facts, *callee).unwrap_or(*callee)),
            // These lead out of a lambda to the call around it, which is not a part of the path.
            Expr::ArgumentOf { .. } | Expr::ParameterOf { .. } | Expr::ReceiverOf(_) => None,
            _ => operands(facts, expr).first().copied(),
        };
    }
    chain.reverse();
    chain
}
