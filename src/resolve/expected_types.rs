//! Which type an object literal is written against, and so which members its keys mean.

use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Ty, Types};
use super::unit::Unit;
use crate::facts::{Argument, Flags, Label, Spaces};

impl<'a> Resolver<'a> {
    /// The options of `expected` that an object with these `keys` can be.
    pub(super) fn options_for_object(
        &mut self,
        expected: Ty<'a>,
        unit: &'a Unit,
        keys: &[Argument],
    ) -> Ty<'a> {
        let Ty::Union(options) = expected else { return expected };
        let mut options = Types::from_slice(options);
        self.prefer(&mut options, |this, option| this.can_be_object_literal(option));
        let mut remaining = self.union(&options);

        let mut constants = Vec::new();
        let mut names = Vec::new();
        for key in keys {
            let Label::Named(name) = key.label else { continue };
            let member = NameQuery::written_in(unit, name, Spaces::VALUE);
            names.push((member, Ty::Unknown));
            if let constant @ Ty::Literal(..) = self.type_of(unit, key.value) {
                constants.push((member, constant));
            }
        }
        // A constant such as `kind: "circle"` says more than the presence of a key does.
        for (member, value) in constants.into_iter().chain(names) {
            remaining = self.narrow_by_member(remaining, member, value, true);
        }
        remaining
    }

    fn can_be_object_literal(&self, ty: Ty<'a>) -> bool {
        match ty {
            Ty::Null | Ty::Literal(..) | Ty::Function(_) | Ty::Tuple(_) => false,
            Ty::Instance(class, _) => class.has_flag(Flags::STRUCTURAL) || !self.is_in_stub(class),
            _ => true,
        }
    }
}
