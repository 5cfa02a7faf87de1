//! Finds the places of a file that rules may match.
//!
//! Nearly every place is ruled out here by the hash of its name, so that a project pays next to
//! nothing for the frameworks that it does not use.

use std::ops::Range;

use super::candidate::Candidate;
use super::keys::keys_of;
use super::matcher::Matcher;
use super::search::Search;
use crate::facts::{Annotation, DeclKind, Expr, ExprId, Facts, Name, Site, SiteKind, SymbolId};
use crate::frameworks::{ActiveRule, MatcherKind};
use crate::link::evaluation::Operand;
use crate::link::matches::Place;
use crate::resolve::Referent;

impl<'a> Matcher<'_, '_, 'a> {
    /// Finds the candidates among some of the sites, with the annotations that those are.
    pub fn find_candidates_among(&mut self, sites: Range<usize>, search: &mut Search<'_, '_, 'a>) {
        let facts = &self.unit.facts;
        for index in sites.clone() {
            self.consider_site(index, &facts.sites[index], search);
        }
        for annotation in self.surroundings.annotations_among(sites) {
            self.consider_annotation(annotation, search);
        }
    }

    pub fn find_candidates(&mut self, search: &mut Search<'_, '_, 'a>) {
        let facts = &self.unit.facts;
        for (index, site) in facts.sites.iter().enumerate() {
            self.consider_site(index, site, search);
        }
        if search.filter.has(MatcherKind::Annotation) {
            for annotation in &facts.values.annotations {
                self.consider_annotation(annotation, search);
            }
        }
        self.find_definitions(search);
        if search.filter.has(MatcherKind::Key) {
            self.consider_keys(search);
        }
        self.find_records(search);
    }

    fn consider_site(&mut self, index: usize, site: &Site, search: &mut Search<'_, '_, 'a>) {
        let kind = match site.kind {
            SiteKind::Call | SiteKind::Directive => MatcherKind::Call,
            SiteKind::Markup => MatcherKind::Element,
            SiteKind::Reference | SiteKind::Subscript => MatcherKind::Read,
            _ => return,
        };
        if !search.filter.has(kind) {
            return;
        }
        let mut wanted = match site.kind {
            SiteKind::Subscript => search.filter.rules_for_any_name(kind),
            _ => search.rules_named(kind, &self.unit.facts, site.name),
        };
        if kind != MatcherKind::Read {
            wanted.extend(self.named_otherwise(kind, site.expr, search));
        }
        // A rule for any element would otherwise be tried on all the markup of every project.
        if kind == MatcherKind::Element {
            wanted.retain(|ActiveRule { rule, .. }| {
                let needs_project = rule.patterns.iter().all(|pattern| rule.needs_project(pattern));
                !needs_project || self.root(&rule.when).is_some()
            });
        }
        if wanted.is_empty() || (site.kind == SiteKind::Reference && self.is_variable(site.expr)) {
            return;
        }
        let place = Place { line: site.line, column: site.column };
        let mut candidate = Candidate::new(kind, self.unit.facts.names.text(site.name), place);
        candidate.site = Some(index);
        candidate.expr = Some(site.expr);
        if kind == MatcherKind::Read {
            let assigned = self.surroundings.value_assigned_to(site.expr);
            candidate.value = assigned.map(|value| self.operand(value));
        }
        self.set_owner(&mut candidate, site.owner);
        search.add(&candidate, wanted);
    }

    /// A variable that holds a member is no read of one, and its name is not the member's.
    fn is_variable(&self, expr: ExprId) -> bool {
        let facts = &self.unit.facts;
        let decl = match facts.expr(expr) {
            Expr::Local { decl, .. } => Some(decl),
            Expr::Locals { decls, .. } => decls.first(),
            _ => None,
        };
        decl.is_some_and(|&decl| matches!(facts.decl(decl).kind, DeclKind::Variable { .. }))
    }

    /// The rules for what a callee is, where that is an import or a variable and so may have any
    /// name, as after `from django.urls import path as url`.
    fn named_otherwise<'r>(
        &mut self,
        kind: MatcherKind,
        call: ExprId,
        search: &mut Search<'_, 'r, 'a>,
    ) -> Vec<ActiveRule<'r>> {
        let facts = &self.unit.facts;
        let callee = callee_of(facts, call);
        let decl = match facts.expr(callee) {
            Expr::Local { decl, .. } => *decl,
            Expr::Locals { decls, .. } if !decls.is_empty() => decls[0],
            Expr::Call { .. } => return search.filter.rules_for(kind, Name::of("call"), "call"),
            _ => return Vec::new(),
        };
        if matches!(facts.decl(decl).kind, DeclKind::Function(_)) {
            return Vec::new();
        }
        let names = search.other_names.entry(decl).or_insert_with(|| {
            self.evaluator.start_site();
            if let [Referent::Definition(named)] =
                self.evaluator.inquiry.referents(self.unit, callee)[..]
                && named.is_function()
            {
                return vec![named.written_name().to_owned()];
            }
            let operand = self.evaluator.operand(self.unit, callee);
            let paths = self.evaluator.callee_paths(operand);
            let last_parts = paths.iter().filter_map(|path| path.rsplit('.').next());
            last_parts.map(str::to_owned).collect()
        });
        names.iter().flat_map(|name| search.filter.rules_for(kind, Name::of(name), name)).collect()
    }

    fn consider_annotation(&mut self, annotation: &Annotation, search: &mut Search<'_, '_, 'a>) {
        let facts = &self.unit.facts;
        let kind = MatcherKind::Annotation;
        let callee = self.operand(callee_of(facts, annotation.expr));
        let member = callee.member_access().map(|(_, name)| name);
        let name = member.or_else(|| callee.bare_name()).unwrap_or_default();
        let mut wanted = search.filter.rules_for(kind, Name::of(name), name);
        wanted.extend(self.named_otherwise(kind, annotation.expr, search));
        let mut candidate = Candidate::new(kind, name, Place::on_line(annotation.line));
        candidate.expr = Some(annotation.expr);
        if !wanted.is_empty() {
            self.set_subject(&mut candidate, annotation.subject);
            search.add(&candidate, wanted);
        }
        let Some(returned) = self.annotation_behind(annotation.expr) else { return };
        let name = self.evaluator.last_name(returned);
        candidate.returned = Some(returned);
        self.set_subject(&mut candidate, annotation.subject);
        search.add(&candidate, search.filter.rules_for(kind, Name::of(&name), &name));
    }

    /// The call that a project's own decorator returns, as in `return app.route("/api" + path)`.
    fn annotation_behind(&mut self, annotation: ExprId) -> Option<Operand<'a>> {
        self.evaluator.start_site();
        let written = self.operand(annotation);
        let returned = self.evaluator.call(written)?.result;
        if returned.frame() == written.frame() { None } else { Some(returned) }
    }

    fn consider_keys(&mut self, search: &mut Search<'_, '_, 'a>) {
        let kind = MatcherKind::Key;
        for key in keys_of(self.unit) {
            let wanted = search.filter.rules_for(kind, Name::of(&key.path), &key.path);
            if wanted.is_empty() {
                continue;
            }
            let mut candidate = Candidate::new(kind, &key.path, key.place);
            candidate.written_key = key.written;
            if key.value != ExprId::UNKNOWN {
                candidate.value = Some(self.operand(key.value));
            }
            search.add(&candidate, wanted);
        }
    }

    pub fn set_owner(&self, candidate: &mut Candidate<'a>, owner: Option<SymbolId>) {
        candidate.source = owner.map(|symbol| self.unit.symbol_row(symbol));
        let decl = owner.and_then(|symbol| self.surroundings.decl_of(symbol));
        candidate.owner = decl.map(|id| self.definition(id));
    }
}

/// What a call calls, without its type arguments. Anything else is itself.
fn callee_of(facts: &Facts, call: ExprId) -> ExprId {
    let callee = match *facts.expr(call) {
        Expr::Call { callee, .. } => callee,
        _ => call,
    };
    match *facts.expr(callee) {
        Expr::Specialized { base, .. } => base,
        _ => callee,
    }
}
