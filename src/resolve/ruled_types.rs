//! The types that rule files give to a library's calls and members, with `returns`.
//!
//! A library's class becomes a `Ty::ExternalValue` with the path that the rule writes. Later
//! patterns find it by that path, so the rules work alike whether or not the library is installed.

use super::arguments::CallExpr;
use super::lookup::NameQuery;
use super::resolver::Resolver;
use super::rule_captures::{Captured, TypeCaptures};
use super::rule_patterns::{CandidatePath, Passed};
use super::types::{Access, ExternalName, Meaning, Member, Ty, Types};
use super::unit::Unit;
use crate::facts::{Expr, ExprId, Facts, Spaces};
use crate::frameworks::{Reach, RulesByName};

/// A call or a read that a rule may give a type to.
#[derive(Clone, Copy)]
struct Candidate<'a, 't> {
    /// The last name of what is called or read.
    name: &'a str,
    /// What stands before the dot.
    receiver: Option<Ty<'a>>,
    /// The expression that names it, unless it is run by an operator.
    written: Option<(&'a Unit, ExprId)>,
    arguments: Passed<'a, 't>,
}

impl<'a> Resolver<'a> {
    /// The type of a call, which is `declared` without the rules.
    pub(super) fn with_call_rules(&mut self, call: CallExpr<'a>, declared: Ty<'a>) -> Ty<'a> {
        let ruled = self.type_of_written_call(&self.rules.typed_calls, call);
        ruled.map_or(declared, |ruled| self.combine(ruled, declared))
    }

    /// What a call passes first to a function, whose type is expected to be `function`.
    pub(super) fn ruled_first_parameter(
        &mut self,
        unit: &'a Unit,
        function: ExprId,
    ) -> Option<Ty<'a>> {
        match *unit.facts.expr(function) {
            Expr::ArgumentOf { call, .. } => {
                self.type_of_written_call(&self.rules.yielding_calls, CallExpr::at(unit, call)?)
            }
            Expr::ArgumentGiving { argument, .. } => self.ruled_first_parameter(unit, argument),
            _ => None,
        }
    }

    /// The type of the expression `base.name`, which is `declared` without the rules.
    pub(super) fn with_read_rules(
        &mut self,
        unit: &'a Unit,
        expr: ExprId,
        declared: Ty<'a>,
    ) -> Ty<'a> {
        let rules = &self.rules.typed_reads;
        let read = self.written_member(rules, unit, expr, Passed::Types(&[]));
        let ruled = read.and_then(|read| self.type_by_rules(rules, read));
        ruled.map_or(declared, |ruled| self.combine(ruled, declared))
    }

    /// What a method returns that the language runs without naming it, as a loop runs `__iter__`.
    pub(super) fn ruled_operator_result(
        &mut self,
        receiver: Ty<'a>,
        name: &'a str,
        arguments: &[Ty<'a>],
    ) -> Option<Ty<'a>> {
        let rules = &self.rules.typed_calls;
        if !rules.lists(name) {
            return None;
        }
        let arguments = Passed::Types(arguments);
        let call = Candidate { name, receiver: Some(receiver), written: None, arguments };
        self.type_by_rules(rules, call)
    }

    /// What reading an `attribute` gives, if a rule says that its type `ty` is a descriptor.
    pub(super) fn ruled_descriptor_value(
        &mut self,
        ty: Ty<'a>,
        attribute: Member<'a>,
    ) -> Option<Ty<'a>> {
        let getter = self.dialect.descriptor_member?;
        let owner = attribute.receiver().filter(|_| attribute.is_reached_through_type())?;
        let instance = if attribute.access == Access::OnClass { Ty::Null } else { owner };
        self.ruled_operator_result(ty, getter, &[instance, self.class_of(owner)])
    }

    fn type_of_written_call(&mut self, rules: &RulesByName, call: CallExpr<'a>) -> Option<Ty<'a>> {
        let unit = call.arguments.unit;
        if rules.is_empty() || unit.is_external() {
            return None;
        }
        let callee = written_callee(&unit.facts, call.callee);
        let arguments = Passed::Written(call);
        let candidate = if matches!(unit.facts.expr(callee), Expr::Member { .. }) {
            self.written_member(rules, unit, callee, arguments)?
        } else {
            let name = self.name_of_bare_callee(unit, callee).filter(|name| rules.lists(name))?;
            Candidate { name, receiver: None, written: Some((unit, callee)), arguments }
        };
        self.type_by_rules(rules, candidate)
    }

    /// The expression `base.name`, unless it is plain that no rule is about it.
    fn written_member<'t>(
        &mut self,
        rules: &RulesByName,
        unit: &'a Unit,
        expr: ExprId,
        arguments: Passed<'a, 't>,
    ) -> Option<Candidate<'a, 't>> {
        let Expr::Member { base, name, .. } = *unit.facts.expr(expr) else { return None };
        let name = unit.facts.names.text(name);
        let is_listed = rules.lists(name);
        if unit.is_external() || !(is_listed || rules.has_wildcards()) {
            return None;
        }
        let receiver = self.type_of(unit, base);
        if !is_listed {
            let classes = self.library_classes_of(receiver);
            classes.iter().find(|class| rules.has_wildcard_in(class.path.name()))?;
        }
        Some(Candidate { name, receiver: Some(receiver), written: Some((unit, expr)), arguments })
    }

    /// An import may have renamed a callee, so its path says best what it is called.
    fn name_of_bare_callee(&mut self, unit: &'a Unit, callee: ExprId) -> Option<&'a str> {
        let facts = &unit.facts;
        let written = match *facts.expr(callee) {
            Expr::Free { name, .. } => name,
            Expr::Local { decl, .. } => facts.decl(decl).name,
            _ => return Some(self.import_path_of(unit, callee)?.name()),
        };
        let imported = self.import_path_of(unit, callee).map(|path| path.name());
        Some(imported.unwrap_or(facts.names.text(written)))
    }

    fn type_by_rules(&mut self, rules: &RulesByName, site: Candidate<'a, '_>) -> Option<Ty<'a>> {
        let unit = site.written.map_or(self.current, |(unit, _)| unit);
        let mut paths = None;
        for (pattern, returns) in rules.candidates(site.name) {
            let mut captures = TypeCaptures::new(unit);
            let is_match = match pattern.reach {
                Reach::Qualified => {
                    let paths = paths.get_or_insert_with(|| self.candidate_paths(site));
                    paths.iter().any(|path| self.capture_path(pattern, path, &mut captures))
                }
                Reach::Bare if site.receiver.is_some() => false,
                _ => self.capture_names(pattern, site.name, &mut captures),
            };
            if !is_match || !self.capture_arguments(pattern, site.arguments, &mut captures) {
                continue;
            }
            if self.is_declared_by_repository(site) {
                return None;
            }
            if let Some(receiver) = site.receiver {
                captures.add("receiver", Captured::Type(receiver));
            }
            if let Some(ty) = self.fill_type(returns, &captures).filter(|ty| ty.is_known()) {
                return Some(ty);
            }
        }
        None
    }

    /// What the repository declares has the type that it declares, whatever it overrides.
    fn is_declared_by_repository(&mut self, site: Candidate<'a, '_>) -> bool {
        let meanings = match (site.written, site.receiver) {
            (Some((unit, expr)), None) if self.import_path_of(unit, expr).is_some() => {
                return false;
            }
            (Some((unit, expr)), _) => self.meanings(unit, expr, Spaces::all()),
            (None, Some(value)) => self.member(value, NameQuery::new(site.name, Spaces::VALUE)),
            (None, None) => return false,
        };
        meanings.iter().flat_map(Meaning::members).any(|member| !member.def.is_external())
    }

    fn candidate_paths(&mut self, site: Candidate<'a, '_>) -> Vec<CandidatePath<'a>> {
        let mut paths = Vec::new();
        let is_in_module = site.receiver.is_none_or(|receiver| match receiver {
            Ty::ExternalName(external) => !external.is_opaque,
            Ty::Class(class) => class.instance_class().is_none_or(|class| class.is_external()),
            _ => matches!(receiver, Ty::Module(..) | Ty::Folder(_) | Ty::Package(..)),
        });
        if is_in_module
            && let Some((unit, expr)) = site.written
            && let Some(path) = self.import_path_of(unit, expr)
        {
            let spellings = self.spellings(path).into_iter();
            paths.extend(spellings.map(|path| CandidatePath { path, owner_arguments: &[] }));
        }
        let Some(receiver) = site.receiver else { return paths };
        for class in self.library_classes_of(receiver) {
            for owner in self.spellings(class.path) {
                let path = format!("{owner}.{}", site.name);
                paths.push(CandidatePath { path, owner_arguments: class.arguments });
            }
        }
        paths
    }

    /// An installed library knows more of its class than a rule does, so both types are kept.
    fn combine(&self, ruled: Ty<'a>, declared: Ty<'a>) -> Ty<'a> {
        let is_installed = |ty: &Ty| ty.instance_class().is_some_and(|class| class.is_in_library());
        let is_library_value =
            |ty: &Ty| matches!(ty, Ty::ExternalValue(ExternalName { path: Some(_), .. }, _));
        if !declared.parts().iter().any(is_installed) || !ruled.parts().iter().any(is_library_value)
        {
            return ruled;
        }
        // Overloads are chosen by exact types where the language is static.
        if self.dialect.is_static && matches!(ruled, Ty::ExternalValue(_, [])) {
            return declared;
        }
        // The repository's own parts come first, since they may override the library's members.
        let (of_library, others): (Types, Types) =
            ruled.parts().iter().copied().partition(is_library_value);
        self.intersection_of_known(&[&others[..], declared.parts(), &of_library[..]].concat())
    }
}

/// A callee without its type arguments, and without the other things that it may turn out to be.
fn written_callee(facts: &Facts, mut callee: ExprId) -> ExprId {
    while let Expr::Specialized { base: inner, .. }
    | Expr::Extended { member: inner, .. }
    | Expr::FirstFound(inner, _) = *facts.expr(callee)
    {
        callee = inner;
    }
    callee
}
