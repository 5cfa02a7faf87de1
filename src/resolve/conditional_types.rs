//! Conditional types: `Checked extends Pattern ? Then : Otherwise`.
//!
//! Only the branch that the test chooses is evaluated, so a type may refer to itself. Where the
//! test cannot be decided, the type is the union of both.

use super::assignability::Verdict;
use super::computed::is_generic;
use super::keys::is_lazy_keys;
use super::resolver::Resolver;
use super::types::{Closure, Computed, Def, Solution, Ty, Types, binding_of};
use super::unit::Unit;
use crate::facts::{Conditional, Expr, ExprId};

type Test<'a> = Closure<'a, Conditional>;

impl<'a> Resolver<'a> {
    pub(super) fn conditional(&mut self, test: Test<'a>) -> Ty<'a> {
        let computed = self.compute(|this| {
            let checked = this.type_in(test, test.syntax.checked);
            if is_generic(checked) {
                return this.deferred(Computed::Conditional(test));
            }
            if is_lazy_keys(checked) && this.is_filter(test) {
                return this.deferred(Computed::FilteredKeys(test));
            }
            this.distribute(test, checked, Self::choose_branch)
        });
        computed.unwrap_or_else(|| self.deferred(Computed::Conditional(test)))
    }

    /// What a test that waits for a type parameter gives, judging by that parameter's bound.
    pub(super) fn conditional_of_bounds(&mut self, test: Test<'a>) -> Ty<'a> {
        let checked = self.type_in(test, test.syntax.checked);
        let bound = self.constraint(checked);
        self.distribute(test, bound, |this, test, checked| {
            let (verdict, inferred) = this.run_test(test, checked);
            // A value of a narrower type may pass a test that its bound fails.
            let is_sure = verdict == Verdict::Yes || this.is_primitive(checked);
            this.branch_for(if is_sure { verdict } else { Verdict::Unsure }, inferred)
        })
    }

    /// The type parameter whose options are tested one by one, as `T` is in `T extends U ? … : …`.
    fn distributed_parameter(&mut self, test: Test<'a>) -> Option<Def<'a>> {
        match self.type_of(test.unit, test.syntax.checked) {
            Ty::Parameter(parameter) if parameter.is_type_parameter() => Some(parameter),
            _ => None,
        }
    }

    fn distribute(
        &mut self,
        test: Test<'a>,
        checked: Ty<'a>,
        decide: impl Fn(&mut Self, Test<'a>, Ty<'a>) -> Ty<'a>,
    ) -> Ty<'a> {
        let Some(parameter) = self.distributed_parameter(test) else {
            return decide(self, test, checked);
        };
        let mut results = Types::new();
        for option in self.list_keys(checked) {
            if !self.can_compute() {
                return Ty::Unknown;
            }
            let bindings = self.with_binding(test.bindings, parameter, option);
            results.push(decide(self, Closure { bindings, ..test }, option));
        }
        self.union_or_never(&results)
    }

    fn choose_branch(&mut self, test: Test<'a>, checked: Ty<'a>) -> Ty<'a> {
        match self.run_test(test, checked) {
            (Verdict::Open, _) => self.deferred(Computed::Conditional(test)),
            (verdict, inferred) => self.branch_for(verdict, inferred),
        }
    }

    /// Whether `checked` matches the pattern, and the test with what its `infer`s matched.
    fn run_test(&mut self, test: Test<'a>, checked: Ty<'a>) -> (Verdict, Test<'a>) {
        let syntax = test.syntax;
        let pattern = self.type_in(test, syntax.pattern);
        let parameters = syntax.inferred.iter().map(|&id| Def { unit: test.unit, id });
        let mut solution = Solution::new();
        if !syntax.inferred.is_empty() {
            self.infer_exactly(pattern, checked, &mut solution);
        }
        let mut verdict = Verdict::Yes;
        let mut inferred = Solution::new();
        for parameter in parameters {
            let bound = self.upper_bound(Ty::Parameter(parameter));
            let bound = self.substitute(bound, test.bindings);
            let ty = binding_of(&solution, parameter).unwrap_or(bound);
            verdict = verdict.and(self.assignability(ty, bound));
            inferred.push((parameter, ty));
        }
        let pattern = self.substitute(pattern, self.alloc_slice(&inferred));
        let accepts_anything = syntax.pattern == ExprId::UNKNOWN || !inferred.is_empty();
        verdict = verdict.and(match pattern {
            // `unknown extends T` asks whether nothing is known of `T`.
            _ if syntax.checked == ExprId::UNKNOWN && is_generic(pattern) => Verdict::Open,
            _ if syntax.checked == ExprId::UNKNOWN => Verdict::from(pattern == Ty::Unknown),
            Ty::Unknown if !accepts_anything => Verdict::Unsure,
            _ => self.assignability(checked, pattern),
        });
        inferred.extend_from_slice(test.bindings);
        (verdict, Closure { bindings: self.alloc_slice(&inferred), ..test })
    }

    fn branch_for(&mut self, verdict: Verdict, test: Test<'a>) -> Ty<'a> {
        let syntax = test.syntax;
        match verdict {
            Verdict::Yes => self.type_in(test, syntax.then),
            Verdict::No => self.type_in(test, syntax.otherwise),
            Verdict::Open | Verdict::Unsure => {
                // A recursive type whose test is never decided would not end.
                if self.undecided_tests.iter().any(|&other| std::ptr::eq(other, syntax)) {
                    return Ty::Unknown;
                }
                self.undecided_tests.push(syntax);
                let branches = [syntax.then, syntax.otherwise].map(|expr| self.type_in(test, expr));
                self.undecided_tests.pop();
                self.union(&branches)
            }
        }
    }

    /// Whether a test only keeps or drops each option of its type, as `Exclude` does.
    fn is_filter(&mut self, test: Test<'a>) -> bool {
        let Some(parameter) = self.distributed_parameter(test) else { return false };
        let branches = [test.syntax.then, test.syntax.otherwise];
        branches.iter().all(|&branch| self.is_or_drops(test.unit, branch, Ty::Parameter(parameter)))
    }

    /// Whether the type `expr` can only be `kept` or `never`.
    pub(super) fn is_or_drops(&mut self, unit: &'a Unit, expr: ExprId, kept: Ty<'a>) -> bool {
        if let Expr::Conditional(test) = unit.facts.expr(expr) {
            let branches = [test.then, test.otherwise];
            return branches.iter().all(|&branch| self.is_or_drops(unit, branch, kept));
        }
        let ty = self.type_of(unit, expr);
        ty == kept || ty == Ty::NEVER
    }

    /// The keys that pass a filter.
    pub(super) fn list_filtered_keys(&mut self, filter: Test<'a>) -> Vec<Ty<'a>> {
        let checked = self.type_in(filter, filter.syntax.checked);
        let mut keys = self.list_keys(checked);
        keys.retain(|&key| self.passes_filter(filter, key).is_possible());
        keys
    }

    /// Whether `key` is one of the keys that pass a filter.
    pub(super) fn is_filtered_key(&mut self, key: Ty<'a>, filter: Test<'a>) -> Verdict {
        let checked = self.type_in(filter, filter.syntax.checked);
        match self.assignability(key, checked) {
            Verdict::No => Verdict::No,
            is_key => is_key.and(self.passes_filter(filter, key)),
        }
    }

    fn passes_filter(&mut self, filter: Test<'a>, key: Ty<'a>) -> Verdict {
        let Some(parameter) = self.distributed_parameter(filter) else { return Verdict::Unsure };
        let bindings = self.with_binding(filter.bindings, parameter, key);
        match self.conditional(Closure { bindings, ..filter }) {
            Ty::Union([]) => Verdict::No,
            result if result == key => Verdict::Yes,
            _ => Verdict::Unsure,
        }
    }
}
