//! Types that are computed from other types: `keyof T`, `T[K]`, conditional and mapped types.
//!
//! A computation runs as soon as its operands are known. Until then it is a `Ty::Computed`, which
//! `substitute` runs again. If a value of such a type is used, its apparent type stands in for it.

use super::resolver::Resolver;
use super::types::{Bindings, Closure, Computed, Def, Solution, Ty, Types};
use super::unit::Unit;
use crate::facts::ScopeId;

impl<'a> Resolver<'a> {
    pub(super) fn deferred(&self, computed: Computed<'a>) -> Ty<'a> {
        Ty::Computed(self.alloc(computed))
    }

    /// Runs a computation again, now that more of its type parameters are bound.
    pub(super) fn substitute_in_computed(
        &mut self,
        computed: Computed<'a>,
        bindings: Bindings<'a>,
    ) -> Ty<'a> {
        match computed {
            Computed::KeyOf(object) => {
                let object = self.substitute(object, bindings);
                self.key_of(object)
            }
            Computed::Indexed { object, key } => {
                let object = self.substitute(object, bindings);
                let key = self.substitute(key, bindings);
                self.indexed(object, key)
            }
            Computed::Spread(list) => {
                let list = self.substitute(list, bindings);
                self.deferred(Computed::Spread(list))
            }
            Computed::Conditional(closure) | Computed::FilteredKeys(closure) => {
                let closure = self.rebind(closure, closure.syntax.scope, bindings);
                self.conditional(closure)
            }
            Computed::Mapped(mapped) => {
                let closure = self.rebind(mapped.closure, mapped.closure.syntax.scope, bindings);
                self.mapped(closure)
            }
        }
    }

    fn rebind<T>(
        &mut self,
        closure: Closure<'a, T>,
        scope: ScopeId,
        outer: Bindings<'a>,
    ) -> Closure<'a, T> {
        Closure { bindings: self.capture(closure.bindings, outer, closure.unit, scope), ..closure }
    }

    /// Like `compose_bindings`, for something that is written in `scope`. Where types are computed
    /// they nest deeply, so it keeps only the type parameters that can be named there.
    pub(super) fn capture(
        &mut self,
        inner: Bindings<'a>,
        outer: Bindings<'a>,
        unit: &'a Unit,
        scope: ScopeId,
    ) -> Bindings<'a> {
        if !self.dialect.has_computed_types {
            return self.compose_bindings(inner, outer);
        }
        let mut captured = self.substitute_in_bindings(inner, outer);
        for &(parameter, ty) in outer {
            let is_in_sight = parameter.unit == unit
                && unit.facts.scopes_around(scope).any(|around| around == parameter.decl().scope);
            if is_in_sight && captured.iter().all(|&(bound, _)| bound != parameter) {
                captured.push((parameter, ty));
            }
        }
        self.alloc_slice(&captured)
    }

    /// `bindings`, in which `parameter` stands for `ty` whatever it stood for before.
    pub(super) fn with_binding(
        &self,
        bindings: Bindings<'a>,
        parameter: Def<'a>,
        ty: Ty<'a>,
    ) -> Bindings<'a> {
        let mut changed = Solution::from_slice(bindings);
        changed.retain(|(bound, _)| *bound != parameter);
        changed.push((parameter, ty));
        self.alloc_slice(&changed)
    }

    /// All that is known of a value of a type that has not been computed.
    pub(super) fn apparent_type(&mut self, computed: &'a Computed<'a>) -> Ty<'a> {
        let ty = Ty::Computed(computed);
        if matches!(computed, Computed::Mapped(_)) {
            return ty;
        }
        let apparent = self.compute(|this| {
            let bound = match *computed {
                Computed::KeyOf(_) | Computed::FilteredKeys(_) => this.listed_keys(ty),
                Computed::Indexed { object, key } => {
                    let object = this.constraint(object);
                    let key = this.constraint(key);
                    this.index_now(object, key)
                }
                Computed::Spread(list) => this.element_type(list),
                Computed::Conditional(closure) => this.conditional_of_bounds(closure),
                Computed::Mapped(_) => ty,
            };
            this.apparent_options(bound)
        });
        apparent.unwrap_or(Ty::Unknown)
    }

    /// `ty`, in which each option that has not been computed is replaced by its apparent type.
    pub(super) fn apparent_options(&mut self, ty: Ty<'a>) -> Ty<'a> {
        if !ty.options().iter().any(|option| matches!(option, Ty::Computed(_))) {
            return ty;
        }
        self.map_options(ty, |this, option| match option {
            Ty::Computed(computed) => this.apparent_type(computed),
            _ => option,
        })
    }

    /// The nearest type that is not generic, and that every value of `ty` has.
    pub(super) fn constraint(&mut self, ty: Ty<'a>) -> Ty<'a> {
        if !is_generic(ty) {
            return ty;
        }
        let constraint = self.compute(|this| match ty {
            Ty::Union(_) => this.map_options(ty, Self::constraint),
            Ty::Intersection(parts) => {
                let parts: Types = parts.iter().map(|&part| this.constraint(part)).collect();
                this.intersection(&parts)
            }
            Ty::Computed(Computed::Mapped(_)) | Ty::Tuple(_) => ty,
            _ => {
                let bound = this.upper_bound(ty);
                this.constraint(bound)
            }
        });
        constraint.unwrap_or(Ty::Unknown)
    }

    /// A tuple of `items`, in which each tuple that is spread is replaced by its own items.
    pub(super) fn tuple(&self, items: &[Ty<'a>]) -> Ty<'a> {
        /// A recursive type may double a tuple at each step. A longer one is unknown.
        const MAX_SPREAD_ITEMS: usize = 256;
        let mut flattened = Types::new();
        for &item in items {
            match item {
                Ty::Computed(&Computed::Spread(Ty::Tuple(spread))) => {
                    if flattened.len() + spread.len() > MAX_SPREAD_ITEMS {
                        return Ty::Unknown;
                    }
                    flattened.extend_from_slice(spread);
                }
                _ => flattened.push(item),
            }
        }
        Ty::Tuple(self.alloc_slice(&flattened))
    }

    /// An intersection of `parts`. A union among them moves to the outside, so that a test can
    /// choose among its options: `(A | B) & C` is `(A & C) | (B & C)`.
    pub(super) fn written_intersection(&mut self, parts: &[Ty<'a>]) -> Ty<'a> {
        /// With more combinations than this, the unions stay where they are.
        const MAX_COMBINATIONS: usize = 24;
        let counts = parts.iter().map(|part| part.options().len());
        let has_too_many = counts.fold(1, usize::saturating_mul) > MAX_COMBINATIONS;
        if has_too_many || !self.dialect.has_computed_types {
            return self.intersection(parts);
        }
        let mut combinations = vec![Types::new()];
        for part in parts {
            let mut longer = Vec::new();
            for combination in &combinations {
                for option in part.options() {
                    let mut combination = combination.clone();
                    combination.extend_from_slice(option.parts());
                    longer.push(combination);
                }
            }
            combinations = longer;
        }
        let options: Types =
            combinations.iter().map(|parts| self.reduced_intersection(parts)).collect();
        self.union_or_never(&options)
    }

    /// An intersection without repeated parts, or `never` if no value can have them all.
    fn reduced_intersection(&mut self, parts: &[Ty<'a>]) -> Ty<'a> {
        let mut kept = Types::new();
        for &part in parts {
            let mut is_implied = false;
            for other in &mut kept {
                if part == *other || part == other.widened() {
                    is_implied = true;
                } else if part.widened() == *other {
                    *other = part;
                    is_implied = true;
                } else if self.are_disjoint(part, *other) || self.are_disjoint(*other, part) {
                    return Ty::NEVER;
                }
            }
            if !is_implied {
                kept.push(part);
            }
        }
        self.intersection(&kept)
    }

    fn are_disjoint(&self, left: Ty<'a>, right: Ty<'a>) -> bool {
        match (left, right) {
            (Ty::Null, Ty::Instance(..) | Ty::Literal(..) | Ty::Tuple(_) | Ty::Function(_)) => true,
            (Ty::Literal(..), Ty::Literal(..)) => true,
            _ => {
                let is_listed = |ty| self.is_primitive(ty) && !self.is_unlisted_strings(ty);
                is_listed(left) && is_listed(right)
            }
        }
    }
}

/// Whether a computation on `ty` must wait until a type parameter is bound.
pub(super) fn is_generic(ty: Ty) -> bool {
    match ty {
        Ty::Parameter(_) => true,
        Ty::Union(parts) | Ty::Intersection(parts) => parts.iter().copied().any(is_generic),
        Ty::Tuple(items) => items.iter().any(|&item| spread_list(item).is_some_and(is_generic)),
        Ty::Computed(computed) => match *computed {
            Computed::KeyOf(operand) | Computed::Spread(operand) => is_generic(operand),
            Computed::Mapped(mapped) => mapped.is_generic,
            Computed::FilteredKeys(_) => false,
            Computed::Indexed { .. } | Computed::Conditional(_) => true,
        },
        _ => false,
    }
}

/// The `List` of a tuple's item `...List`.
pub(super) fn spread_list(item: Ty) -> Option<Ty> {
    if let Ty::Computed(&Computed::Spread(list)) = item { Some(list) } else { None }
}
