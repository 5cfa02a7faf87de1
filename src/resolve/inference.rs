//! Working out type parameters, by matching a declared type (the pattern) with a value's type.

use super::generics::{may_mention_type_parameters, type_parameters_in};
use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::subtyping::Fit;
use super::types::{Bindings, Computed, Def, Solution, Ty, Types, binding_of, is_unsolved};
use crate::facts::{DeclKind, Flags, ScopeKind, Spaces};

/// How much a match may look at.
#[derive(Clone, Copy, PartialEq)]
enum MatchDepth {
    /// Only the shapes of the two types.
    Shapes,
    /// Also bounds, the results of functions, and what pointers lead to.
    Full,
}

impl<'a> Resolver<'a> {
    /// Works out the open parameters in `pattern`, and in their bounds, from a value's type.
    pub(super) fn infer(&mut self, pattern: Ty<'a>, actual: Ty<'a>, solution: &mut Solution<'a>) {
        // `useState("")` holds any string, but `on<K extends string>("close")` keeps its constant.
        let is_bounded = |option: &Ty| match option {
            Ty::Parameter(parameter) => has_bounds(*parameter),
            _ => false,
        };
        let keeps_constant = pattern.options().iter().any(is_bounded);
        let actual = if keeps_constant { actual } else { self.widened_option(pattern, actual) };
        self.unify(pattern, actual, solution, MatchDepth::Full);
    }

    /// `actual` without its constant, unless the pattern names that very constant.
    fn widened_option(&self, pattern: Ty<'a>, actual: Ty<'a>) -> Ty<'a> {
        if pattern.options().contains(&actual) { actual } else { actual.widened() }
    }

    /// Like `infer`, but a constant keeps its own type.
    pub(super) fn infer_exactly(
        &mut self,
        pattern: Ty<'a>,
        actual: Ty<'a>,
        solution: &mut Solution<'a>,
    ) {
        self.unify(pattern, actual, solution, MatchDepth::Full);
    }

    /// Matches the arguments that two uses of one generic type give it.
    pub(super) fn unify_bindings(
        &mut self,
        patterns: Bindings<'a>,
        arguments: Bindings<'a>,
        solution: &mut Solution<'a>,
    ) {
        for &(parameter, pattern) in patterns {
            let argument = binding_of(arguments, parameter).unwrap_or(Ty::Unknown);
            self.infer_exactly(pattern, argument, solution);
        }
    }

    /// Like `infer`, but from the shapes of the two types alone.
    pub(super) fn infer_from_shapes(
        &mut self,
        pattern: Ty<'a>,
        actual: Ty<'a>,
        solution: &mut Solution<'a>,
    ) {
        self.unify(pattern, actual, solution, MatchDepth::Shapes);
    }

    fn unify(
        &mut self,
        pattern: Ty<'a>,
        actual: Ty<'a>,
        solution: &mut Solution<'a>,
        depth: MatchDepth,
    ) {
        let is_structural = self.dialect.has_computed_types && depth == MatchDepth::Full;
        if !actual.is_known() || !may_mention_type_parameters(pattern) {
            return;
        }
        self.step((), |this| match (pattern, actual) {
            (Ty::Parameter(parameter), _) => {
                this.unify_parameter(parameter, actual, solution, depth)
            }
            (Ty::Union(options), _) => this.unify_union(options, actual, solution, depth),
            (Ty::Intersection(parts), _) => {
                for &part in parts {
                    this.unify(part, actual, solution, depth);
                }
            }
            (Ty::Computed(&computed), _) if is_structural => {
                this.unify_computed(computed, actual, solution);
            }
            (_, Ty::Union(options)) => {
                for &option in options {
                    this.unify(pattern, option, solution, depth);
                }
            }
            (_, Ty::Computed(computed)) if !matches!(computed, Computed::Mapped(_)) => {
                let apparent = this.apparent_type(computed);
                this.unify(pattern, apparent, solution, depth);
            }
            (Ty::Tuple(patterns), Ty::Tuple(items)) if is_structural => {
                this.unify_tuples(patterns, items, solution);
            }
            (Ty::Function(_), _) if is_structural => this.unify_shapes(pattern, actual, solution),
            (Ty::Instance(class, _), _) if is_structural && class.decl().symbol.is_none() => {
                this.unify_shapes(pattern, actual, solution);
            }
            (Ty::Class(&instance_pattern), _) => {
                let instance = this.instantiate(actual);
                this.unify(instance_pattern, instance, solution, depth);
            }
            (Ty::Tuple(patterns), Ty::Tuple(items))
            | (Ty::ExternalValue(_, patterns), Ty::ExternalValue(_, items)) => {
                for (&item_pattern, &item) in patterns.iter().zip(items) {
                    this.unify(item_pattern, item, solution, depth);
                }
            }
            (Ty::Instance(class, patterns), _) => {
                this.unify_instance(class, patterns, actual, solution, depth);
            }
            (Ty::Function(_), _) if depth == MatchDepth::Full => {
                this.unify_results(pattern, actual, solution);
            }
            _ => {}
        });
    }

    /// The first value that is matched with a parameter decides it.
    fn unify_parameter(
        &mut self,
        parameter: Def<'a>,
        actual: Ty<'a>,
        solution: &mut Solution<'a>,
        depth: MatchDepth,
    ) {
        let argument = if self.dialect.has_computed_types { actual } else { actual.widened() };
        match solution.iter_mut().find(|(def, _)| *def == parameter) {
            Some((_, open @ Ty::Unknown)) => *open = argument,
            Some(_) => return,
            None => solution.push((parameter, argument)),
        }
        if depth == MatchDepth::Full && !parameter.is_class() {
            let bound = self.upper_bound(Ty::Parameter(parameter));
            self.unify(bound, actual, solution, depth);
        }
    }

    /// In `T | Promise<T>`, the bare `T` gets only what no other option accounts for.
    fn unify_union(
        &mut self,
        patterns: &[Ty<'a>],
        actual: Ty<'a>,
        solution: &mut Solution<'a>,
        depth: MatchDepth,
    ) {
        let is_bare = |pattern: &Ty| matches!(pattern, Ty::Parameter(_));
        let mut unmatched = Types::new();
        for &option in actual.options() {
            let mut shaped = patterns.iter().copied().filter(|pattern| !is_bare(pattern));
            let matching = shaped.find(|&pattern| self.accounts_for(pattern, option));
            match matching {
                Some(pattern) => self.unify(pattern, option, solution, depth),
                None => unmatched.push(option),
            }
        }
        if let Some(bare) = patterns.iter().copied().find(is_bare) {
            self.unify(bare, self.union(&unmatched), solution, depth);
        } else if !self.dialect.is_static {
            for &option in &unmatched {
                for &pattern in patterns {
                    if self.fit(pattern, option).is_some() {
                        self.unify(pattern, option, solution, depth);
                    }
                }
            }
        }
    }

    /// Whether a value surely belongs to one option of a union.
    fn accounts_for(&mut self, pattern: Ty<'a>, actual: Ty<'a>) -> bool {
        let are_classes = matches!((pattern, actual), (Ty::Class(_), Ty::Class(_)));
        self.fit(pattern, actual).is_some_and(|fit| fit > Fit::Possible || are_classes)
    }

    fn unify_instance(
        &mut self,
        class: Def<'a>,
        patterns: Bindings<'a>,
        actual: Ty<'a>,
        solution: &mut Solution<'a>,
        depth: MatchDepth,
    ) {
        let arguments = self.upcast(actual, class);
        for &(parameter, pattern) in patterns {
            let argument = match arguments.and_then(|arguments| binding_of(arguments, parameter)) {
                Some(argument) => argument,
                None if is_associated_type(parameter) => self.associated_type(actual, parameter),
                None => Ty::Unknown,
            };
            self.unify(pattern, argument, solution, depth);
        }
        if arguments.is_none() && depth == MatchDepth::Full {
            self.unify_unrelated(class, patterns, actual, solution);
        }
    }

    /// Matches a value that is no instance of `class`, but may fit it by its shape or its pointee.
    fn unify_unrelated(
        &mut self,
        class: Def<'a>,
        patterns: Bindings<'a>,
        actual: Ty<'a>,
        solution: &mut Solution<'a>,
    ) {
        let pattern = Ty::Instance(class, patterns);
        let is_structural = class.has_flag(Flags::STRUCTURAL);
        if self.dialect.has_computed_types {
            // The type that is expected of a result is often a base of that result.
            if let Ty::Instance(base, arguments) = actual
                && let Some(inherited) = self.upcast(pattern, base)
            {
                self.unify_bindings(inherited, arguments, solution);
            } else if is_structural || self.is_in_stub(class) {
                self.unify_shapes(pattern, actual, solution);
            }
        } else if is_structural && self.is_callable(pattern) {
            self.unify_results(pattern, actual, solution);
        } else if let Some(pointee) = self.pointee_of(actual) {
            self.infer(pattern, pointee, solution);
        } else if is_structural && !self.dialect.is_static {
            self.step((), |this| this.unify_protocol(pattern, class, actual, solution));
        }
    }

    /// Matches what each member of a protocol gives with what the value's member of that name does.
    fn unify_protocol(
        &mut self,
        pattern: Ty<'a>,
        protocol: Def<'a>,
        actual: Ty<'a>,
        solution: &mut Solution<'a>,
    ) {
        // A member may give the protocol again, as an iterator's `__iter__` does.
        if self.attempts_in_progress.iter().any(|&(attempted, _)| attempted == protocol) {
            return;
        }
        self.attempts_in_progress.push((protocol, actual));
        for member in protocol.own_members() {
            let query = NameQuery::name_of(member, Spaces::VALUE);
            if let Some(offered) = self.yielded_by_member(actual, query)
                && let Some(wanted) = self.yielded_by_member(pattern, query)
            {
                self.infer(wanted, offered, solution);
            }
        }
        self.attempts_in_progress.pop();
    }

    /// Matches the results of two functions, if that can decide a parameter that is still open.
    fn unify_results(&mut self, pattern: Ty<'a>, actual: Ty<'a>, solution: &mut Solution<'a>) {
        let result_pattern = self.result_of(pattern);
        let parameters = type_parameters_in(result_pattern);
        if parameters.iter().any(|&parameter| is_unsolved(solution, parameter)) {
            let result = self.result_of(actual);
            self.infer(result_pattern, result, solution);
        }
    }
}

/// Whether a type parameter is declared among the members of a trait.
fn is_associated_type(parameter: Def) -> bool {
    parameter.unit.facts.scope(parameter.decl().scope).kind == ScopeKind::Members
}

fn has_bounds(parameter: Def) -> bool {
    matches!(&parameter.decl().kind, DeclKind::Generic { bounds, .. } if !bounds.is_empty())
}
