//! What a test shows of a value's type, and what is left of that where branches meet.
//!
//! Each function takes `holds`, which says whether the test came out true.

use super::arguments::CallExpr;
use super::assignability::Verdict;
use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::types::{Meaning, Ty, Types};
use super::unit::Unit;
use crate::facts::{Expr, ExprId, Flags, Spaces};

impl<'a> Resolver<'a> {
    /// `subject`, after a test of whether it is a `class`.
    pub(super) fn narrow_by_class(
        &mut self,
        subject: Ty<'a>,
        class: Ty<'a>,
        holds: bool,
    ) -> Ty<'a> {
        let subject = self.apparent_options(subject);
        let mut remaining = Types::new();
        for &option in subject.options() {
            let passes = class.options().iter().any(|&class| self.passes_test(option, class));
            if passes == holds {
                remaining.push(option);
            }
        }
        if holds {
            // A class that no option belongs to may still be a subclass of one.
            let mut unmatched = Types::from_slice(class.options());
            unmatched
                .retain(|class| !remaining.iter().any(|&option| self.passes_test(option, *class)));
            remaining.extend(unmatched);
        }
        if remaining.is_empty() { Ty::Null } else { self.union(&remaining) }
    }

    /// Whether every value of `ty` passes a test for `class`.
    fn passes_test(&mut self, ty: Ty<'a>, class: Ty<'a>) -> bool {
        let is_nominal =
            class.instance_class().is_some_and(|class| !class.has_flag(Flags::STRUCTURAL));
        if is_nominal || !self.dialect.has_computed_types {
            return self.is_a(ty, class);
        }
        ty.is_known() && class.is_known() && self.assignability(ty, class) == Verdict::Yes
    }

    /// The type of a value that is tested. In a loop, that depends on the test itself, and then
    /// the declarations that no test has narrowed stand for it.
    pub(super) fn type_of_tested(&mut self, unit: &'a Unit, subject: ExprId) -> Ty<'a> {
        let is_in_progress = matches!(self.memo.types.get(&(unit.id, subject)), Some(None));
        if !is_in_progress || !matches!(unit.facts.expr(subject), Expr::Locals { .. }) {
            return self.type_of(unit, subject);
        }
        let mut meanings = self.meanings(unit, subject, Spaces::all());
        meanings.retain(|meaning| {
            !meaning.members().iter().any(|member| member.def.has_flag(Flags::NARROWED))
        });
        self.type_of_meanings(&meanings)
    }

    /// The options of a union that are left after a test of their `member`. The test compares the
    /// member with `value` if that is a literal, and otherwise asks whether the member exists.
    pub(super) fn narrow_by_member(
        &mut self,
        subject: Ty<'a>,
        member: NameQuery<'a>,
        value: Ty<'a>,
        holds: bool,
    ) -> Ty<'a> {
        let choices =
            if self.dialect.has_computed_types { self.constraint(subject) } else { subject };
        let Ty::Union(options @ [_, ..]) = choices else { return subject };
        let mut remaining = Types::from_slice(options);
        self.prefer(&mut remaining, |this, option| {
            let meanings = this.member(option, member);
            let member_type = this.type_of_meanings(&meanings);
            if !matches!(value, Ty::Literal(..)) {
                let has_member = !meanings.is_empty();
                return !option.is_known() || has_member == holds;
            }
            if holds {
                let may_equal =
                    |&ty: &Ty<'a>| ty == value || !matches!(ty, Ty::Literal(..) | Ty::Null);
                member_type.options().iter().any(may_equal)
            } else {
                member_type != value
            }
        });
        self.union(&remaining)
    }

    /// The argument at `index` of a call, after the call, which may be a type guard, has returned.
    pub(super) fn narrow_by_type_guard(
        &mut self,
        unit: &'a Unit,
        call: ExprId,
        index: usize,
        holds: bool,
    ) -> Ty<'a> {
        let Some(call) = CallExpr::at(unit, call) else { return Ty::Unknown };
        let signatures = self.chosen_signatures(call);
        let subject = match call.arguments.list.get(index) {
            Some(argument) => self.type_of(unit, argument.value),
            None => Ty::Unknown,
        };
        let Some(&signature) = signatures.first() else { return subject };
        let guard = signature.member.def.function().and_then(|function| function.guard);
        let Some((guarded_index, class)) = guard else { return subject };
        if usize::from(guarded_index) != index {
            return subject;
        }
        let class = self.type_of(signature.member.def.unit, class);
        let class = self.with_inferred_arguments(class, signature, call.arguments);
        if class.is_known() { self.narrow_by_class(subject, class, holds) } else { subject }
    }

    /// The type of a name that several branches lead to. What a test showed in one of them is
    /// forgotten if another still has the wider type.
    pub(super) fn join_branches(&mut self, meanings: &[Meaning<'a>]) -> Ty<'a> {
        let meanings = self.without_merged_parts(meanings);
        let branch_types: Types =
            meanings.iter().map(|&meaning| self.type_of_meaning(meaning)).collect();
        let all_options: Types = branch_types.iter().flat_map(Ty::options).copied().collect();
        let mut remaining = Types::new();
        for (meaning, branch_type) in meanings.iter().zip(&branch_types) {
            let is_narrowed = match meaning {
                Meaning::Declared(member) => member.def.has_flag(Flags::NARROWED),
                Meaning::Value(_) => false,
            };
            for &option in branch_type.options() {
                let is_forgotten =
                    is_narrowed && all_options.iter().any(|&other| self.is_wider(other, option));
                if !is_forgotten {
                    remaining.push(option);
                }
            }
        }
        self.union(&remaining)
    }

    fn is_wider(&mut self, wide: Ty<'a>, narrow: Ty<'a>) -> bool {
        if wide == narrow {
            return false;
        }
        wide == Ty::Unknown || (self.is_a(narrow, wide) && !self.is_a(wide, narrow))
    }
}
