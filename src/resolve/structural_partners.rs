//! The members that belong together because a value of one type is used as another type, which it
//! fits only by its shape. No declaration says so: only the place where the value is passed on.

use bumpalo::Bump;

use super::lookup::NameQuery;
use super::occurrence::{Occurrence, Outside, Role, Side, is_structural};
use super::resolver::Resolver;
use super::types::{Meaning, Ty, binding_of};
use super::unit::Unit;
use super::world::World;
use crate::facts::{Assignment, DeclKind, Expr, ExprId, Spaces, UnstoredNames};

/// How deep the type arguments of two types are compared, as in `Promise<Item[]>`.
const MAX_ARGUMENT_DEPTH: usize = 2;

/// For each value that a file passes or assigns to a structural type, an occurrence without a
/// position that binds the two types' members called `name`.
pub fn structural_partners(
    world: &dyn World,
    unit: &Unit,
    unstored: &UnstoredNames,
    name: &str,
) -> Vec<Occurrence> {
    let arena = Bump::new();
    let Some(mut resolver) = Resolver::new(world, unit, &arena) else { return Vec::new() };
    let mut found = Vec::new();
    let dialect = resolver.dialect;
    if (dialect.is_static || dialect.has_traits()) && !dialect.has_structural_interfaces() {
        return found;
    }
    let query = NameQuery::new(name, Spaces::VALUE);
    let initial_values = unit.facts.decls.iter().filter_map(|decl| match decl.kind {
        DeclKind::Variable { declared: Some(target), value } => Some(Assignment { target, value }),
        _ => None,
    });
    for Assignment { target, value } in initial_values.chain(unstored.assignments.iter().copied()) {
        resolver.reset_budget();
        let value = resolver.type_of(unit, value);
        let expected = resolver.type_of(unit, target);
        resolver.add_partners(value, expected, query, MAX_ARGUMENT_DEPTH, &mut found);
    }
    for call in unit.facts.expr_ids() {
        let Expr::Call { arguments, .. } = unit.facts.expr(call) else { continue };
        for (index, argument) in arguments.iter().enumerate() {
            resolver.reset_budget();
            let value = resolver.type_of(unit, argument.value);
            if value.is_known() {
                let expected = resolver.expected_argument_type(unit, call, index, ExprId::UNKNOWN);
                resolver.add_partners(value, expected, query, MAX_ARGUMENT_DEPTH, &mut found);
            }
        }
    }
    found
}

impl<'a> Resolver<'a> {
    fn add_partners(
        &mut self,
        value: Ty<'a>,
        expected: Ty<'a>,
        query: NameQuery<'a>,
        depth: usize,
        found: &mut Vec<Occurrence>,
    ) {
        if value == expected {
            return;
        }
        if let Ty::Instance(value_class, value_arguments) = value
            && let Ty::Instance(expected_class, expected_arguments) = expected
            && value_class == expected_class
        {
            for &(parameter, value) in value_arguments.iter().filter(|_| depth > 0) {
                if let Some(expected) = binding_of(expected_arguments, parameter) {
                    self.add_partners(value, expected, query, depth - 1, found);
                }
            }
            return;
        }

        let mut required = self.member(expected, query);
        required.retain(|meaning| is_structural_member(meaning, query));
        if required.is_empty() {
            return;
        }
        let mut offered = self.member(value, query);
        offered.retain(|meaning| is_named(meaning, query));
        if offered.is_empty() {
            return;
        }
        let mut occurrence = Occurrence::new(query.text, Role::Declaration, Side::Member);
        self.add_meanings(&required, &mut occurrence);
        self.add_meanings(&offered, &mut occurrence);
        // A library's type may be only one option of a union, so it is a doubt and no refusal.
        occurrence.outside = occurrence.outside.and(Some(Outside::External));
        found.push(occurrence);
    }
}

/// Whether a meaning is a declaration of the name itself, which an index signature is not.
fn is_named(meaning: &Meaning, query: NameQuery) -> bool {
    meaning.members().iter().any(|member| member.def.name() == query.name)
}

fn is_structural_member(meaning: &Meaning, query: NameQuery) -> bool {
    let mut owners = meaning.members().iter().filter_map(|member| member.owner());
    is_named(meaning, query) && owners.any(|owner| is_structural(owner))
}
