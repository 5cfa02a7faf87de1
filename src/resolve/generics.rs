//! Putting types in for type parameters. `inference` works out which types those are.

use super::lookup::{MemberLookup, NameQuery};
use super::resolver::Resolver;
use super::types::{
    Bindings, Computed, Def, Mapped, Meaning, Member, Members, Solution, Ty, Types, binding_of,
};
use crate::facts::{DeclKind, Spaces};

/// How deep a type is searched for the parameters in it.
const MAX_NESTING: u32 = 6;

impl<'a> Resolver<'a> {
    /// Pairs the type parameters of `owner` with `arguments`, and the rest of them with `Unknown`.
    pub(super) fn bind_type_parameters(
        &mut self,
        owner: Def<'a>,
        arguments: &[Ty<'a>],
    ) -> Solution<'a> {
        let declared = match &owner.decl().kind {
            DeclKind::Class(class) => &class.generics,
            DeclKind::Function(function) => &function.generics,
            DeclKind::Extension(extension) => &extension.generics,
            DeclKind::Alias { generics, .. } => generics,
            _ => return Solution::new(),
        };
        let parameters = declared.iter().filter_map(|&id| self.type_parameter(owner.sibling(id)));
        let arguments = arguments.iter().copied().chain(std::iter::repeat(Ty::Unknown));
        parameters.zip(arguments).collect()
    }

    /// A list of type parameters may hold links, since Python declares its `TypeVar`s elsewhere.
    fn type_parameter(&mut self, listed: Def<'a>) -> Option<Def<'a>> {
        if !matches!(listed.decl().kind, DeclKind::Link(_)) {
            return Some(listed);
        }
        match self.meanings_of_def(listed, Spaces::TYPE)[..] {
            [Meaning::Declared(target)] if target.def.is_type_parameter() => Some(target.def),
            _ => None,
        }
    }

    /// The bindings, with each unknown parameter set to its default if it has one.
    pub(super) fn with_defaults(&mut self, bindings: Bindings<'a>) -> Bindings<'a> {
        self.with_defaults_after(bindings, 0)
    }

    /// Like `with_defaults`, but the first `given` arguments were written out, if only as `any`.
    pub(super) fn with_defaults_after(
        &mut self,
        bindings: Bindings<'a>,
        given: usize,
    ) -> Bindings<'a> {
        let needed_default = |parameter: Def<'a>, ty: Ty<'a>| match parameter.decl().kind {
            DeclKind::Generic { default, .. } if ty == Ty::Unknown => default,
            _ => None,
        };
        if bindings.iter().all(|&(parameter, ty)| needed_default(parameter, ty).is_none()) {
            return bindings;
        }
        let mut filled = Solution::from_slice(bindings);
        for (index, &(parameter, ty)) in bindings.iter().enumerate().skip(given) {
            if let Some(default) = needed_default(parameter, ty) {
                // A default may mention the parameters before it.
                let default = self.type_of(parameter.unit, default);
                filled[index].1 = self.substitute(default, self.alloc_slice(&filled));
            }
        }
        self.alloc_slice(&filled)
    }

    /// What an alias stands for, given its type arguments.
    pub(super) fn expand_alias(&mut self, alias: Member<'a>, arguments: &[Ty<'a>]) -> Ty<'a> {
        let DeclKind::Alias { target, .. } = alias.def.decl().kind else { return Ty::Unknown };
        let target = self.type_of(alias.def.unit, target);
        let mut bindings = self.bind_type_parameters(alias.def, arguments);
        if bindings.is_empty() && !arguments.is_empty() {
            // Python's `Pair = tuple[T, T]` is generic in whatever variables it mentions.
            let parameters = type_parameters_in(target).into_iter();
            bindings = parameters.zip(arguments.iter().copied()).collect();
        }
        bindings.extend_from_slice(alias.bindings);
        let given = if self.dialect.has_computed_types { arguments.len() } else { 0 };
        let bindings = self.with_defaults_after(self.alloc_slice(&bindings), given);
        self.substitute(target, bindings)
    }

    /// `ty`, with each type parameter replaced by what `bindings` has for it.
    pub(super) fn substitute(&mut self, ty: Ty<'a>, bindings: Bindings<'a>) -> Ty<'a> {
        if bindings.is_empty() {
            return ty;
        }
        let Some(identity) = ty.identity().filter(|_| self.dialect.has_computed_types) else {
            return self.substitute_in_parts(ty, bindings);
        };
        // Computed types repeat their parts many times over, so each part is visited only once.
        let key = (identity, bindings.as_ptr_range());
        if let Some(&known) = self.memo.substitutions.get(&key) {
            return known;
        }
        let cutoffs_before = self.cutoffs;
        let substituted = self.substitute_in_parts(ty, bindings);
        let substituted = if substituted.has_same_parts(ty) { ty } else { substituted };
        if cutoffs_before == self.cutoffs {
            self.memo.substitutions.insert(key, substituted);
        }
        substituted
    }

    fn substitute_in_parts(&mut self, ty: Ty<'a>, bindings: Bindings<'a>) -> Ty<'a> {
        self.step(Ty::Unknown, |this| match ty {
            Ty::Parameter(parameter) => binding_of(bindings, parameter).unwrap_or(ty),
            // The members of an anonymous type can mention any parameter around it.
            Ty::Instance(class, arguments) if class.decl().symbol.is_none() => Ty::Instance(
                class,
                this.capture(arguments, bindings, class.unit, class.decl().scope),
            ),
            Ty::Instance(_, []) => ty,
            Ty::Instance(class, arguments) => {
                let arguments = this.substitute_in_bindings(arguments, bindings);
                Ty::Instance(class, this.alloc_slice(&arguments))
            }
            Ty::Function(overloads) => {
                let mut overloads = Members::from_slice(overloads);
                for overload in &mut overloads {
                    let def = overload.def;
                    overload.bindings =
                        this.capture(overload.bindings, bindings, def.unit, def.decl().scope);
                }
                Ty::Function(this.alloc_slice(&overloads))
            }
            Ty::Projection(&base, associated) => {
                let new_base = this.substitute(base, bindings);
                if new_base == base {
                    binding_of(bindings, associated).unwrap_or(ty)
                } else {
                    this.associated_type(new_base, associated)
                }
            }
            Ty::Class(&instance) => {
                let instance = this.substitute(instance, bindings);
                this.map_options(instance, |this, option| this.class_of(option))
            }
            Ty::ExternalValue(class, arguments) => {
                let arguments = this.substitute_in_each(arguments, bindings);
                Ty::ExternalValue(class, this.alloc_slice(&arguments))
            }
            Ty::Tuple(items) => {
                let items = this.substitute_in_each(items, bindings);
                this.tuple(&items)
            }
            Ty::Union(options)
                if options.iter().all(|option| matches!(option, Ty::Literal(..))) =>
            {
                ty
            }
            Ty::Computed(&computed) => {
                this.substitute_in_computed(computed, bindings).unwrap_or(ty)
            }
            Ty::Union(options) => {
                let options = this.substitute_in_each(options, bindings);
                this.union(&options)
            }
            Ty::Intersection(parts) => {
                let parts = this.substitute_in_each(parts, bindings);
                this.written_intersection(&parts)
            }
            _ => ty,
        })
    }

    fn substitute_in_each(&mut self, types: &[Ty<'a>], bindings: Bindings<'a>) -> Types<'a> {
        types.iter().map(|&ty| self.substitute(ty, bindings)).collect()
    }

    pub(super) fn substitute_in_bindings(
        &mut self,
        inner: Bindings<'a>,
        outer: Bindings<'a>,
    ) -> Solution<'a> {
        inner.iter().map(|&(parameter, ty)| (parameter, self.substitute(ty, outer))).collect()
    }

    /// `inner` with `outer` substituted into it, followed by whatever else `outer` binds.
    pub(super) fn compose_bindings(
        &mut self,
        inner: Bindings<'a>,
        outer: Bindings<'a>,
    ) -> Bindings<'a> {
        if inner.is_empty() {
            return outer;
        }
        let mut composed = self.substitute_in_bindings(inner, outer);
        for &(parameter, ty) in outer {
            if binding_of(inner, parameter).is_none() {
                composed.push((parameter, ty));
            }
        }
        self.alloc_slice(&composed)
    }

    /// The associated type of `base` that has the name of `associated`.
    pub(super) fn associated_type(&mut self, base: Ty<'a>, associated: Def<'a>) -> Ty<'a> {
        let lookup = MemberLookup::on_class(base, NameQuery::name_of(associated, Spaces::TYPE));
        let class = match self.search(base, lookup) {
            Ok(meanings) => self.type_of_meanings(&meanings),
            Err(_) => Ty::Unknown,
        };
        match self.instantiate(class) {
            // Its bounds hold, whatever it turns out to be.
            Ty::Unknown if base.is_known() => Ty::Projection(self.alloc(base), associated),
            instance => instance,
        }
    }
}

/// Whether substituting could change a type.
pub(super) fn may_mention_type_parameters(ty: Ty) -> bool {
    let mut search = ParameterSearch::default();
    search.visit(ty, MAX_NESTING);
    search.may_hide_more || !search.parameters.is_empty()
}

/// The type parameters that a type is seen to mention, in order.
pub(super) fn type_parameters_in(ty: Ty) -> Vec<Def> {
    let mut search = ParameterSearch::default();
    search.visit(ty, MAX_NESTING);
    search.parameters
}

#[derive(Default)]
struct ParameterSearch<'a> {
    parameters: Vec<Def<'a>>,
    /// Whether the type has parts that were not looked into, such as a function's signature.
    may_hide_more: bool,
}

impl<'a> ParameterSearch<'a> {
    fn visit(&mut self, ty: Ty<'a>, depth_left: u32) {
        if depth_left == 0 {
            self.may_hide_more = true;
            return;
        }
        match ty {
            Ty::Parameter(parameter) if !self.parameters.contains(&parameter) => {
                self.parameters.push(parameter);
            }
            Ty::Instance(class, bindings) => {
                // The members of an anonymous type can mention any parameter around it.
                self.may_hide_more |= class.decl().symbol.is_none();
                for &(_, argument) in bindings {
                    self.visit(argument, depth_left - 1);
                }
            }
            Ty::Class(&inner) | Ty::Projection(&inner, _) => self.visit(inner, depth_left - 1),
            Ty::ExternalValue(_, parts)
            | Ty::Tuple(parts)
            | Ty::Union(parts)
            | Ty::Intersection(parts) => {
                for &part in parts {
                    self.visit(part, depth_left - 1);
                }
            }
            Ty::Function(_) => self.may_hide_more = true,
            Ty::Computed(&computed) => self.visit_computed(computed, depth_left - 1),
            _ => {}
        }
    }

    fn visit_computed(&mut self, computed: Computed<'a>, depth_left: u32) {
        let bindings = match computed {
            Computed::KeyOf(operand) | Computed::Spread(operand) => {
                return self.visit(operand, depth_left);
            }
            Computed::Indexed { object, key } => {
                self.visit(object, depth_left);
                return self.visit(key, depth_left);
            }
            Computed::Conditional(test) | Computed::FilteredKeys(test) => test.bindings,
            Computed::Mapped(Mapped { inverse_of: Some(&result), .. }) => {
                return self.visit(result, depth_left);
            }
            Computed::Mapped(mapped) => mapped.closure.bindings,
        };
        self.may_hide_more = true;
        for &(_, argument) in bindings {
            self.visit(argument, depth_left);
        }
    }
}
