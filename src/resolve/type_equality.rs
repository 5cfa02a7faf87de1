//! Whether two types are the same.
//!
//! Types share their parts, so a small one can unfold into billions. A comparison therefore has a
//! budget, and two types that it cannot settle count as different.

use super::types::{Bindings, Closure, Computed, Member, Ty};

const MAX_COMPARED_PAIRS: u32 = 500;

impl PartialEq for Ty<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && Comparison { pairs_left: MAX_COMPARED_PAIRS }.same_type(self, other)
    }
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
                self.same_closure(left.closure, right.closure)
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
