//! Whether two types are the same.
//!
//! Types share their parts, so a small one can unfold into billions. A comparison therefore has a
//! budget, and two types that it cannot settle count as different.

use std::mem::Discriminant;

use super::types::{Bindings, Closure, Computed, Def, Member, Ty};

const MAX_COMPARED_PAIRS: u32 = 500;

impl PartialEq for Ty<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && Comparison { pairs_left: MAX_COMPARED_PAIRS }.same_type(self, other)
    }
}

/// Where the parts of a type are stored. Types with one identity are the same, and telling so does
/// not need a look at their parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TypeIdentity<'a> {
    kind: Discriminant<Ty<'a>>,
    class: Option<Def<'a>>,
    address: usize,
    length: usize,
}

impl<'a> Ty<'a> {
    /// `None` for a type that has no parts worth sharing.
    pub(super) fn identity(self) -> Option<TypeIdentity<'a>> {
        let (address, length) = match self {
            Ty::Instance(_, bindings @ [_, ..]) => (bindings.as_ptr().addr(), bindings.len()),
            Ty::Function(overloads) => (overloads.as_ptr().addr(), overloads.len()),
            Ty::Tuple(parts) | Ty::Union(parts) | Ty::Intersection(parts) => {
                (parts.as_ptr().addr(), parts.len())
            }
            Ty::Computed(computed) => (std::ptr::from_ref(computed).addr(), 1),
            _ => return None,
        };
        let kind = std::mem::discriminant(&self);
        Some(TypeIdentity { kind, class: self.instance_class(), address, length })
    }

    pub(super) fn is_identical(self, other: Self) -> bool {
        match self.identity() {
            Some(identity) => Some(identity) == other.identity(),
            None => self == other,
        }
    }

    /// Whether two types are put together in the same way from identical parts.
    pub(super) fn has_same_parts(self, other: Self) -> bool {
        match (self, other) {
            (Ty::Instance(class, bindings), Ty::Instance(other_class, other_bindings)) => {
                class == other_class && are_identical(bindings, other_bindings)
            }
            (Ty::Function(overloads), Ty::Function(others)) => {
                overloads.len() == others.len()
                    && overloads.iter().zip(others).all(|(overload, other)| {
                        overload.def == other.def
                            && are_identical(overload.bindings, other.bindings)
                    })
            }
            (Ty::Tuple(parts), Ty::Tuple(others))
            | (Ty::Union(parts), Ty::Union(others))
            | (Ty::Intersection(parts), Ty::Intersection(others)) => {
                parts.len() == others.len()
                    && parts.iter().zip(others).all(|(part, &other)| part.is_identical(other))
            }
            _ => false,
        }
    }
}

pub(super) fn are_identical<'a>(left: Bindings<'a>, right: Bindings<'a>) -> bool {
    left.len() == right.len()
        && left
            .iter()
            .zip(right)
            .all(|(left, right)| left.0 == right.0 && left.1.is_identical(right.1))
}

struct Comparison {
    /// How many more pairs of types it may look at.
    pairs_left: u32,
}

impl Comparison {
    fn same_type<'a>(&mut self, left: &Ty<'a>, right: &Ty<'a>) -> bool {
        if self.pairs_left == 0 {
            return false;
        }
        self.pairs_left -= 1;
        match (*left, *right) {
            (Ty::Unknown, Ty::Unknown) | (Ty::Null, Ty::Null) => true,
            (Ty::ExternalName(left), Ty::ExternalName(right)) => left == right,
            (Ty::Module(left, left_scope), Ty::Module(right, right_scope)) => {
                left == right && left_scope == right_scope
            }
            (Ty::Folder(left), Ty::Folder(right)) => left == right,
            (Ty::Package(left_viewer, left), Ty::Package(right_viewer, right)) => {
                left_viewer == right_viewer && left == right
            }
            (Ty::Parameter(left), Ty::Parameter(right)) => left == right,
            (Ty::Super(left, left_after), Ty::Super(right, right_after)) => {
                left == right && left_after == right_after
            }
            (Ty::Class(left), Ty::Class(right)) => self.same_type(left, right),
            (Ty::Literal(left, left_text), Ty::Literal(right, right_text)) => {
                left_text == right_text && self.same_type(left, right)
            }
            (Ty::Projection(left_base, left), Ty::Projection(right_base, right)) => {
                left == right && self.same_type(left_base, right_base)
            }
            (Ty::Computed(left), Ty::Computed(right)) => {
                std::ptr::eq(left, right) || self.same_computed(*left, *right)
            }
            (Ty::Alias(left), Ty::Alias(right)) => self.same_member(left, right),
            (Ty::Instance(left, left_bindings), Ty::Instance(right, right_bindings)) => {
                left == right && self.same_bindings(left_bindings, right_bindings)
            }
            (Ty::Function(left), Ty::Function(right)) => {
                self.same_list(left, right, Self::same_member)
            }
            (Ty::ExternalValue(left, left_held), Ty::ExternalValue(right, right_held)) => {
                left == right && self.same_list(left_held, right_held, Self::same_type)
            }
            (Ty::Tuple(left), Ty::Tuple(right))
            | (Ty::Union(left), Ty::Union(right))
            | (Ty::Intersection(left), Ty::Intersection(right)) => {
                self.same_list(left, right, Self::same_type)
            }
            _ => false,
        }
    }

    fn same_computed<'a>(&mut self, left: Computed<'a>, right: Computed<'a>) -> bool {
        match (left, right) {
            (Computed::KeyOf(left), Computed::KeyOf(right))
            | (Computed::Spread(left), Computed::Spread(right)) => self.same_type(&left, &right),
            (
                Computed::Indexed { object, key },
                Computed::Indexed { object: other_object, key: other_key },
            ) => self.same_type(&key, &other_key) && self.same_type(&object, &other_object),
            (Computed::Conditional(left), Computed::Conditional(right))
            | (Computed::FilteredKeys(left), Computed::FilteredKeys(right)) => {
                self.same_closure(left, right)
            }
            (Computed::Mapped(left), Computed::Mapped(right)) => {
                left.inverse_of.is_some() == right.inverse_of.is_some()
                    && self.same_closure(left.closure, right.closure)
                    && self.same_type(&left.keys, &right.keys)
            }
            _ => false,
        }
    }

    fn same_closure<'a, T>(&mut self, left: Closure<'a, T>, right: Closure<'a, T>) -> bool {
        std::ptr::eq(left.syntax, right.syntax) && self.same_bindings(left.bindings, right.bindings)
    }

    fn same_member<'a>(&mut self, left: &Member<'a>, right: &Member<'a>) -> bool {
        left.def == right.def
            && left.access == right.access
            && self.same_bindings(left.bindings, right.bindings)
    }

    fn same_bindings<'a>(&mut self, left: Bindings<'a>, right: Bindings<'a>) -> bool {
        self.same_list(left, right, |this, (left, left_type), (right, right_type)| {
            left == right && this.same_type(left_type, right_type)
        })
    }

    fn same_list<T>(
        &mut self,
        left: &[T],
        right: &[T],
        same_item: impl Fn(&mut Self, &T, &T) -> bool,
    ) -> bool {
        if std::ptr::eq(left, right) {
            return true;
        }
        left.len() == right.len()
            && left.iter().zip(right).all(|(left, right)| same_item(self, left, right))
    }
}
