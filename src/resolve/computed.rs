//! Types that are computed from other types: `keyof T`, `T[K]`, conditional and mapped types.
//!
//! A computation runs as soon as its operands are known. Until then it is a `Ty::Computed`, which
//! `substitute` runs again. If a value of such a type is used, its apparent type stands in for it.

use super::resolver::Resolver;
use super::type_equality::are_identical;
use super::types::{Bindings, Closure, Computed, Def, Mapped, Solution, Ty, Types};
use super::unit::Unit;
use crate::facts::ScopeId;

impl<'a> Resolver<'a> {
    pub(super) fn deferred(&self, computed: Computed<'a>) -> Ty<'a> {
        Ty::Computed(self.alloc(computed))
    }

    /// Runs a computation again, now that more of its type parameters are bound.
    /// `None` if `bindings` change nothing in it.
    pub(super) fn substitute_in_computed(
        &mut self,
        computed: Computed<'a>,
        bindings: Bindings<'a>,
    ) -> Option<Ty<'a>> {
        Some(match computed {
            Computed::KeyOf(object) => {
                let object = self.changed_by(object, bindings)?;
                self.key_of(object)
            }
            Computed::Indexed { object, key } => {
                match (self.changed_by(object, bindings), self.changed_by(key, bindings)) {
                    (None, None) => return None,
                    (new_object, new_key) => {
                        self.indexed(new_object.unwrap_or(object), new_key.unwrap_or(key))
                    }
                }
            }
            Computed::Spread(list) => {
                let list = self.changed_by(list, bindings)?;
                self.deferred(Computed::Spread(list))
            }
            Computed::Conditional(closure) | Computed::FilteredKeys(closure) => {
                let closure = self.rebind(closure, closure.syntax.scope, bindings)?;
                self.conditional(closure)
            }
            Computed::Mapped(mapped @ Mapped { inverse_of: Some(&result), .. }) => {
                let result = self.changed_by(result, bindings)?;
                self.inverse_of_mapped(mapped, result)
            }
            Computed::Mapped(Mapped { closure, .. }) => {
                let closure = self.rebind(closure, closure.syntax.scope, bindings)?;
                self.mapped(closure)
            }
        })
    }

    /// Like `substitute`, but `None` if that changes nothing.
    fn changed_by(&mut self, ty: Ty<'a>, bindings: Bindings<'a>) -> Option<Ty<'a>> {
        let substituted = self.substitute(ty, bindings);
        if substituted.is_identical(ty) { None } else { Some(substituted) }
    }

    fn rebind<T>(
        &mut self,
        closure: Closure<'a, T>,
        scope: ScopeId,
        outer: Bindings<'a>,
    ) -> Option<Closure<'a, T>> {
        let bindings = self.capture(closure.bindings, outer, closure.unit, scope);
        if are_identical(bindings, closure.bindings) {
            return None;
        }
        Some(Closure { bindings, ..closure })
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
