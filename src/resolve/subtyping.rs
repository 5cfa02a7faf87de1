//! How types relate: what a class inherits from, and whether a value of one type is of another too.

use super::assignability::signature_fits;
use super::resolver::Resolver;
use super::types::{Bindings, Computed, Def, Ty};
use crate::facts::{DeclKind, Flags};

/// A class's further ancestors are not searched.
const MAX_ANCESTORS: usize = 128;

/// How strongly a value's type speaks for a parameter. The numbers add up to an overload's score.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// Nothing speaks for it or against it.
    Possible = 0,
    /// The value has the right shape, such as a function or a tuple of the right length.
    Shape = 1,
    /// The value is an instance of the parameter's class.
    Class = 2,
    /// The value is the very constant that the parameter asks for.
    Literal = 3,
}

impl<'a> Resolver<'a> {
    /// The type arguments with which `ty` is an instance of `class`, if it is one.
    pub(super) fn upcast(&mut self, ty: Ty<'a>, class: Def<'a>) -> Option<Bindings<'a>> {
        let inherited = self.step(None, |this| this.upcast_through_bases(ty, class));
        let may_implement =
            self.dialect.has_traits() && class.has_flag(Flags::INTERFACE) && ty.is_known();
        if inherited.is_none() && may_implement {
            return self.step(None, |this| this.upcast_through_extensions(ty, class));
        }
        inherited
    }

    fn upcast_through_bases(&mut self, ty: Ty<'a>, class: Def<'a>) -> Option<Bindings<'a>> {
        match ty.widened() {
            Ty::Instance(actual, bindings) if actual == class => Some(bindings),
            Ty::Instance(actual, bindings) => {
                let inherited =
                    self.ancestors(actual).iter().find_map(|&ancestor| match ancestor {
                        Ty::Instance(base, inherited) if base == class => Some(inherited),
                        _ => None,
                    })?;
                Some(self.compose_bindings(inherited, bindings))
            }
            // Inside a class, each of its type parameters stands for itself.
            Ty::Parameter(enclosing) if enclosing == class => {
                let mut identity = self.bind_type_parameters(class, &[]);
                for (parameter, ty) in &mut identity {
                    *ty = Ty::Parameter(*parameter);
                }
                Some(self.alloc_slice(&identity))
            }
            Ty::Computed(Computed::Mapped(_)) => None,
            Ty::Parameter(_) | Ty::Projection(..) | Ty::Computed(_) => {
                let bound = self.upper_bound(ty);
                self.upcast(bound, class)
            }
            Ty::Intersection(parts) => parts.iter().find_map(|&part| self.upcast(part, class)),
            Ty::Tuple(items) => {
                let sequence = self.tuple_as_instance(items);
                self.upcast(sequence, class)
            }
            _ => None,
        }
    }

    /// Whether every value of `ty` is known to be a value of `supertype`.
    pub(super) fn is_a(&mut self, ty: Ty<'a>, supertype: Ty<'a>) -> bool {
        match (ty, supertype) {
            (Ty::Class(&ty), Ty::Class(&supertype)) => self.is_a(ty, supertype),
            (_, Ty::Instance(class, _)) => self.upcast(ty, class).is_some(),
            (Ty::ExternalValue(class, _), Ty::ExternalValue(other, _)) => class.name == other.name,
            (Ty::Instance(class, _) | Ty::Parameter(class), Ty::ExternalValue(wanted, _)) => {
                self.ancestors(class).iter().any(|ancestor| ancestor.is_external_named(wanted.name))
            }
            _ => ty.is_known() && ty == supertype,
        }
    }

    /// How well a value fits a parameter. `None` if it cannot be passed.
    pub(super) fn fit(&mut self, parameter: Ty<'a>, value: Ty<'a>) -> Option<Fit> {
        self.step(Some(Fit::Possible), |this| match (parameter, value) {
            (Ty::Unknown | Ty::Projection(..), _)
            | (_, Ty::Unknown | Ty::Projection(..) | Ty::ExternalName(_) | Ty::Module(..)) => {
                Some(Fit::Possible)
            }
            (Ty::Computed(Computed::KeyOf(_) | Computed::FilteredKeys(_)), _) => {
                this.assignability(value, parameter).is_possible().then_some(Fit::Possible)
            }
            (Ty::Computed(Computed::Mapped(_)), Ty::Function(_)) => None,
            (Ty::Computed(Computed::Mapped(_)), _) if this.is_primitive(value) => None,
            (Ty::Computed(_), _) | (_, Ty::Computed(_) | Ty::Union([])) => Some(Fit::Possible),
            (Ty::Instance(..), _) if this.is_unlisted_strings(parameter) => {
                this.assignability(value, parameter).is_possible().then_some(Fit::Possible)
            }
            (_, Ty::Union(options)) => {
                options.iter().filter_map(|&option| this.fit(parameter, option)).min()
            }
            (Ty::Union(options), _) => {
                options.iter().filter_map(|&option| this.fit(option, value)).max()
            }
            (Ty::Parameter(_), _) => {
                let bound = this.upper_bound(parameter);
                // An `impl` that loom cannot see may make the value meet the bound.
                let may_fit = this.dialect.has_traits() || this.fit(bound, value).is_some();
                may_fit.then_some(Fit::Possible)
            }
            (Ty::Null, Ty::Null) => Some(Fit::Class),
            (Ty::Null, _) | (_, Ty::Null) => None,
            (Ty::Literal(_, wanted), Ty::Literal(_, given)) if wanted == given => {
                Some(Fit::Literal)
            }
            // A number or a member of an enum is seldom known as the constant that it is.
            (Ty::Literal(&class, _), _) if this.dialect.has_computed_types && class == value => {
                let string = this.standard_instance(this.dialect.string_class, &[]);
                (class != string).then_some(Fit::Possible)
            }
            (Ty::Literal(..), _) => None,
            // A function type may be joined with some optional members.
            (Ty::Intersection(parts), Ty::Function(_)) if this.dialect.has_computed_types => {
                parts.iter().filter_map(|&part| this.fit(part, value)).max()
            }
            (Ty::Intersection(parts), _) => {
                parts.iter().map(|&part| this.fit(part, value)).min().flatten()
            }
            (Ty::Class(&wanted), Ty::Class(&given)) => this.fit(wanted, given),
            (Ty::Class(_), Ty::Literal(..)) => None,
            (Ty::Function(_), Ty::ExternalValue(..)) => Some(Fit::Possible),
            (Ty::Function(&[wanted]), Ty::Function(&[given]))
                if this.dialect.has_computed_types && !signature_fits(given.def, wanted.def) =>
            {
                None
            }
            (Ty::Function(_), _) => this.is_callable(value).then_some(Fit::Shape),
            (Ty::Instance(class, _), _) => this.fit_instance(class, parameter, value),
            (_, Ty::Parameter(_) | Ty::Intersection(_)) => Some(Fit::Possible),
            _ if this.dialect.has_traits() => {
                this.could_be_same(parameter, value).then_some(Fit::Class)
            }
            (Ty::Tuple(wanted), Ty::Tuple(given)) => {
                (wanted.len() == given.len()).then_some(Fit::Shape)
            }
            (Ty::ExternalValue(..), Ty::Function(_) | Ty::Literal(..)) => None,
            _ if this.is_a(value, parameter) => Some(Fit::Shape),
            _ => Some(Fit::Possible),
        })
    }

    /// Like `fit`, where the parameter is an instance of `class`.
    fn fit_instance(&mut self, class: Def<'a>, parameter: Ty<'a>, value: Ty<'a>) -> Option<Fit> {
        if self.dialect.has_traits() && !class.has_flag(Flags::INTERFACE) {
            if value.instance_class().is_some_and(|given| self.is_untyped_number(given)) {
                return self.is_in_stub(class).then_some(Fit::Possible);
            }
            return self.could_be_same(parameter, value).then_some(Fit::Class);
        }
        if self.upcast(value, class).is_some() {
            return Some(Fit::Class);
        }
        let fits_by_shape = class.has_flag(Flags::STRUCTURAL) || class.has_flag(Flags::INTERFACE);
        let may_fit = match value.widened() {
            Ty::Function(_) => {
                return (fits_by_shape && self.is_callable(parameter)).then_some(Fit::Shape);
            }
            // The repository may implement a trait of its own for a standard type.
            Ty::Instance(given, _) if self.is_in_stub(given) => {
                fits_by_shape && !self.is_in_stub(class) && self.dialect.has_traits()
            }
            Ty::Instance(given, _) => self.has_opaque_base(given) || fits_by_shape,
            _ => true,
        };
        may_fit.then_some(Fit::Possible)
    }

    /// What `class` inherits from, nearest first, in terms of its own type parameters.
    /// A base that several others share comes after all of them, as in Python's resolution order.
    pub(super) fn ancestors(&mut self, class: Def<'a>) -> &'a [Ty<'a>] {
        let Some(declaration) = class.class() else { return &[] };
        if declaration.bases.is_empty() && !self.dialect.has_parts {
            return &[];
        }
        if let Some(known) = self.memo.ancestors.get(&class) {
            return known;
        }
        // A class that inherits from itself finds no ancestors the second time round.
        self.memo.ancestors.insert(class, &[]);
        let cutoffs_before = self.cutoffs;
        let mut bases = self.types_of(class.unit, &declaration.bases);
        if self.dialect.has_parts {
            bases.extend(self.bases_from_parts(class));
        }
        let mut with_repeats = Vec::new();
        for base in bases {
            // Whatever a library's class inherits from is not the repository's.
            let is_unseen = base == Ty::Unknown && class.is_in_library();
            let base = if is_unseen { Ty::ANY_EXTERNAL } else { base };
            self.push_base_and_its_ancestors(base, &mut with_repeats);
        }
        let ancestors = self.alloc_slice(&last_occurrences(&with_repeats, class));
        if cutoffs_before == self.cutoffs {
            self.memo.ancestors.insert(class, ancestors);
        } else {
            self.memo.ancestors.remove(&class);
        }
        ancestors
    }

    fn push_base_and_its_ancestors(&mut self, mut base: Ty<'a>, ancestors: &mut Vec<Ty<'a>>) {
        // A class may extend the one around it, as an enum's constant with a body does.
        if matches!(base, Ty::Parameter(enclosing) if enclosing.is_class()) {
            base = self.upper_bound(base);
        }
        for &base in base.parts().iter().flat_map(Ty::options) {
            ancestors.push(base);
            let Ty::Instance(base_class, bindings) = base else { continue };
            for &ancestor in self.step(&[][..], |this| this.ancestors(base_class)) {
                ancestors.push(match ancestor {
                    Ty::Instance(class, inherited) => {
                        Ty::Instance(class, self.compose_bindings(inherited, bindings))
                    }
                    other => self.substitute(other, bindings),
                });
            }
        }
    }

    /// Whether `class` inherits from something other than a class that can be looked into.
    pub(super) fn has_opaque_base(&mut self, class: Def<'a>) -> bool {
        self.ancestors(class).iter().any(|ancestor| !matches!(ancestor, Ty::Instance(..)))
    }

    /// All that is known of a value of a type parameter. Any other type is its own bound.
    pub(super) fn upper_bound(&mut self, ty: Ty<'a>) -> Ty<'a> {
        if let Ty::Computed(computed) = ty {
            return self.apparent_type(computed);
        }
        let (Ty::Parameter(def) | Ty::Projection(_, def)) = ty else { return ty };
        let DeclKind::Generic { bounds, .. } = &def.decl().kind else {
            return Ty::Instance(def, &[]);
        };
        let bounds = self.types_of(def.unit, bounds);
        self.intersection(&bounds)
    }
}

/// The last occurrence of each ancestor of `class`, without `class` itself.
fn last_occurrences<'a>(ancestors: &[Ty<'a>], class: Def<'a>) -> Vec<Ty<'a>> {
    let mut unique = Vec::new();
    for (index, &ancestor) in ancestors.iter().enumerate() {
        let later = &ancestors[index + 1..];
        let is_repeated = match ancestor {
            Ty::Instance(base, _) => {
                base == class || later.iter().any(|ty| ty.is_instance_of(base))
            }
            _ => later.contains(&ancestor),
        };
        if !is_repeated {
            unique.push(ancestor);
        }
        if unique.len() == MAX_ANCESTORS {
            break;
        }
    }
    unique
}
