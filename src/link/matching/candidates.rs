//! Finds the places of a file that rules may match.
//!
//! Nearly every place is ruled out here by the hash of its name, so that a project pays next to
//! nothing for the frameworks that it does not use.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::{Attempt, Candidate};
use super::keys::keys_of;
use super::matcher::Matcher;
use super::patterns::bare_name;
use crate::facts::{
    Annotation, DeclId, DeclKind, Expr, ExprId, Facts, Flags, Name, NameId, ScopeKind, Site,
    SiteKind, SymbolId,
};
use crate::frameworks::{MatcherKind, Rule, RuleFilter, RuleSet};
use crate::lang::{FileClass, classify, template_names};
use crate::link::evaluation::Operand;
use crate::link::matches::Place;
use crate::resolve::{Referent, Unit};

/// The attempts so far, for each framework of a `RuleFilter`.
pub struct Search<'f, 'r, 'a> {
    pub filter: &'f RuleFilter<'r>,
    pub attempts: Vec<Vec<Attempt<'r, 'a>>>,
    /// The last parts of the paths that each variable or import answers to when it is called.
    other_names: FxHashMap<DeclId, Vec<String>>,
}

/// The rules that are in question at one place, each with the position of its framework.
type Wanted<'r> = Vec<(usize, &'r Rule)>;

impl<'f, 'r, 'a> Search<'f, 'r, 'a> {
    pub fn new(filter: &'f RuleFilter<'r>) -> Self {
        let attempts = filter.frameworks().map(|_| Vec::new()).collect();
        Self { filter, attempts, other_names: FxHashMap::default() }
    }

    pub fn add(&mut self, candidate: &Candidate<'a>, mut wanted: Wanted<'r>) {
        wanted.sort_by_key(|(framework, rule)| (*framework, rule.position));
        wanted.dedup_by_key(|(framework, rule)| (*framework, rule.position));
        for group in wanted.chunk_by(|left, right| left.0 == right.0) {
            let rules = group.iter().map(|(_, rule)| *rule).collect();
            self.attempts[group[0].0].push(Attempt { candidate: candidate.clone(), rules });
        }
    }
}

/// The rules that can match in a file.
pub fn filter_for<'r>(rules: &'r RuleSet, unit: &Unit) -> RuleFilter<'r> {
    RuleFilter::new(rules, &languages_of(unit), &unit.path, &unit.facts)
}

/// The names that a rule's `language` can give to a file: its dialect's, and its language's.
fn languages_of(unit: &Unit) -> Vec<&'static str> {
    let Some(dialect) = unit.dialect else { return Vec::new() };
    if unit.facts.is_template {
        return template_names(dialect);
    }
    match classify(&unit.path) {
        FileClass::Source(language) if language.name != dialect.name => {
            vec![dialect.name, language.name]
        }
        _ => vec![dialect.name],
    }
}

impl<'a> Matcher<'_, '_, 'a> {
    /// Finds the candidates among some of the sites, with the annotations that those are.
    pub fn find_candidates_among(&mut self, sites: Range<usize>, search: &mut Search<'_, '_, 'a>) {
        let facts = &self.unit.facts;
        for index in sites.clone() {
            self.consider_site(index, &facts.sites[index], search);
        }
        let exprs: FxHashSet<ExprId> = facts.sites[sites].iter().map(|site| site.expr).collect();
        for annotation in &facts.values.annotations {
            if exprs.contains(&annotation.expr) {
                self.consider_annotation(annotation, search);
            }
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
        if search.filter.has(MatcherKind::Key) {
            self.consider_keys(search);
        }
    }

    fn named<'r>(
        &self,
        kind: MatcherKind,
        name: NameId,
        search: &Search<'_, 'r, 'a>,
    ) -> Wanted<'r> {
        let names = &self.unit.facts.names;
        search.filter.rules_for(kind, names.name(name), names.text(name))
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
            _ => self.named(kind, site.name, search),
        };
        if kind != MatcherKind::Read {
            wanted.extend(self.named_otherwise(kind, site.expr, search));
        }
        // A rule for any element would otherwise be tried on all the markup of every project.
        if kind == MatcherKind::Element {
            wanted.retain(|(_, rule)| {
                let needs_project = rule.patterns.iter().all(|pattern| rule.needs_project(pattern));
                !needs_project || self.root(&rule.when).is_some()
            });
        }
        if wanted.is_empty() {
            return;
        }
        let place = Place { line: site.line, column: site.column };
        let mut candidate = Candidate::new(kind, self.unit.facts.names.text(site.name), place);
        candidate.site = Some(index);
        candidate.expr = Some(site.expr);
        if kind == MatcherKind::Read {
            let mut writes = self.unit.facts.values.writes.iter();
            let write = writes.find(|write| write.target == site.expr);
            candidate.value = write.map(|write| self.operand(write.value));
        }
        self.set_owner(&mut candidate, site.owner);
        search.add(&candidate, wanted);
    }

    /// The rules for what a callee is, where that is an import or a variable and so may have any
    /// name, as after `from django.urls import path as url`.
    fn named_otherwise<'r>(
        &mut self,
        kind: MatcherKind,
        call: ExprId,
        search: &mut Search<'_, 'r, 'a>,
    ) -> Wanted<'r> {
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
        let name = member.or_else(|| bare_name(callee)).unwrap_or_default();
        let mut wanted = search.filter.rules_for(kind, Name::of(name), name);
        wanted.extend(self.named_otherwise(kind, annotation.expr, search));
        let mut candidate = Candidate::new(kind, name, Place::on_line(annotation.line));
        candidate.expr = Some(annotation.expr);
        if !wanted.is_empty() {
            self.set_subject(&mut candidate, annotation.subject);
            search.add(&candidate, wanted);
        }
        let Some(returned) = self.annotation_behind(annotation.expr) else { return };
        let spelling = self.evaluator.spelling(returned);
        let name = spelling.rsplit('.').next().unwrap_or(&spelling);
        candidate.returned = Some(returned);
        self.set_subject(&mut candidate, annotation.subject);
        search.add(&candidate, search.filter.rules_for(kind, Name::of(name), name));
    }

    /// The call that a project's own decorator returns, as in `return app.route("/api" + path)`.
    fn annotation_behind(&mut self, annotation: ExprId) -> Option<Operand<'a>> {
        self.evaluator.start_site();
        let written = self.operand(annotation);
        let returned = self.evaluator.call(written)?.result;
        if returned.frame() == written.frame() { None } else { Some(returned) }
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
            self.named(kind, decl.name, search)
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
        if let Some(symbol) = candidate
            .subject
            .filter(|subject| subject.unit == self.unit)
            .and_then(|subject| subject.decl().symbol)
        {
            candidate.place = Place::on_line(facts.slots[symbol.index()].line);
        } else if let DeclKind::Link(target) = decl.kind
            && let Some(site) = facts.sites.iter().find(|site| site.expr == target)
        {
            // A re-export has no symbol, and is where it mentions its source.
            candidate.place = Place::on_line(site.line);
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
                let wanted = self.named(MatcherKind::Parameter, name, search);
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

    /// What is written on a definition counts as being inside it. A parameter has no symbol, so
    /// its function stands in.
    fn set_subject(&mut self, candidate: &mut Candidate<'a>, id: DeclId) {
        let facts = &self.unit.facts;
        let decl = facts.decl(id);
        candidate.subject = Some(self.definition(id));
        if let DeclKind::Variable { value, .. } | DeclKind::Link(value) = decl.kind
            && value != ExprId::UNKNOWN
        {
            candidate.value = Some(self.operand(value));
        }
        let function = self.surroundings.function_of_parameter(id);
        let owner = function.and_then(|function| facts.decl(function).symbol);
        self.set_owner(candidate, owner.or(decl.symbol));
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
