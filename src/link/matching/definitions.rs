//! Finds the definitions, exports and parameters of a file that rules may match.

use super::candidate::Candidate;
use super::matcher::Matcher;
use super::search::Search;
use crate::facts::{DeclId, DeclKind, ExprId, Flags, ScopeKind};
use crate::frameworks::MatcherKind;
use crate::link::matches::Place;

impl<'a> Matcher<'_, '_, 'a> {
    pub fn find_definitions(&mut self, search: &mut Search<'_, '_, 'a>) {
        let facts = &self.unit.facts;
        for id in facts.decl_ids() {
            if let Some(kind) = self.kind_of_definition(id) {
                self.consider_definition(kind, id, search);
            }
        }
        if search.filter.has(MatcherKind::Export) {
            let mut exports: Vec<DeclId> =
                facts.scope(facts.exports).members.iter().map(|member| member.1).collect();
            exports.sort_unstable();
            for id in exports {
                self.consider_definition(MatcherKind::Export, id, search);
            }
        }
        if search.filter.has(MatcherKind::Parameter) {
            self.consider_parameters(search);
        }
    }

    /// Only a declaration with a symbol counts, which leaves out imports and locals.
    fn kind_of_definition(&self, id: DeclId) -> Option<MatcherKind> {
        let decl = self.unit.facts.decl(id);
        decl.symbol?;
        if decl.flags.intersects(Flags::NARROWED | Flags::OVERLOAD) {
            return None;
        }
        let is_member = self.unit.facts.scope(decl.scope).kind == ScopeKind::Members;
        match decl.kind {
            DeclKind::Class(_) => Some(MatcherKind::Class),
            DeclKind::Function(_) if is_member => Some(MatcherKind::Method),
            DeclKind::Variable { .. } | DeclKind::Link(_) if is_member => Some(MatcherKind::Field),
            DeclKind::Function(_) | DeclKind::Variable { .. } | DeclKind::Link(_) => {
                Some(MatcherKind::Definition)
            }
            _ => None,
        }
    }

    fn consider_definition(
        &mut self,
        kind: MatcherKind,
        id: DeclId,
        search: &mut Search<'_, '_, 'a>,
    ) {
        let facts = &self.unit.facts;
        let decl = facts.decl(id);
        let wanted = if kind == MatcherKind::Class {
            if facts.scope(decl.scope).kind != ScopeKind::Members {
                self.consider_definition(MatcherKind::Definition, id, search);
            }
            search.filter.rules_for_any_name(kind)
        } else {
            search.rules_named(kind, facts, decl.name)
        };
        if wanted.is_empty() {
            return;
        }
        let mut candidate = Candidate::new(kind, facts.names.text(decl.name), Place::on_line(1));
        self.set_subject(&mut candidate, id);
        if kind == MatcherKind::Export
            && let Some(exported) = self.evaluator.symbol(self.definition(id).into())
        {
            if exported.unit == self.unit {
                self.set_subject(&mut candidate, exported.id);
            }
            candidate.subject = Some(exported);
        }
        if let Some(subject) = candidate.subject
            && subject.unit == self.unit
            && let Some(symbol) = subject.decl().symbol
        {
            candidate.place = Place::on_line(facts.slots[symbol.index()].line);
        } else if let DeclKind::Link(target) = decl.kind
            && let Some(site) = self.surroundings.site_of(target)
        {
            // A re-export has no symbol, and is where it mentions its source.
            candidate.place = Place::on_line(facts.sites[site].line);
        }
        search.add(&candidate, wanted);
    }

    fn consider_parameters(&mut self, search: &mut Search<'_, '_, 'a>) {
        let facts = &self.unit.facts;
        for body in &facts.values.bodies {
            let Some(symbol) = facts.decl(body.function).symbol else { continue };
            for parameter in &body.parameters {
                let Some(id) = parameter.decl else { continue };
                let name = facts.decl(id).name;
                let wanted = search.rules_named(MatcherKind::Parameter, facts, name);
                if wanted.is_empty() {
                    continue;
                }
                let place = Place::on_line(facts.slots[symbol.index()].line);
                let mut candidate =
                    Candidate::new(MatcherKind::Parameter, facts.names.text(name), place);
                self.set_owner(&mut candidate, Some(symbol));
                candidate.subject = Some(self.definition(id));
                candidate.value = parameter.default.map(|default| self.operand(default));
                search.add(&candidate, wanted);
            }
        }
    }

    /// What is written on a definition counts as being inside it. A parameter has no symbol, so
    /// its function stands in.
    pub fn set_subject(&mut self, candidate: &mut Candidate<'a>, id: DeclId) {
        let facts = &self.unit.facts;
        let decl = facts.decl(id);
        candidate.subject = Some(self.definition(id));
        if let DeclKind::Variable { value, .. } | DeclKind::Link(value) = decl.kind
            && value != ExprId::UNKNOWN
        {
            candidate.value = Some(self.operand(value));
        }
        let function = self.unit.facts.function_of_parameter(id);
        let owner = function.and_then(|function| facts.decl(function).symbol);
        self.set_owner(candidate, owner.or(decl.symbol));
    }
}
