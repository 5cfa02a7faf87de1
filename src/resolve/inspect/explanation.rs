//! The steps by which each call and reference on a line is resolved.

use serde::Serialize;

use bumpalo::Bump;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::causes::TypeLoss;
use super::declarations::{Describer, ReadSource};
use super::expr_parts::{base_of_member, bound_decls, last_name, receiver_chain};
use super::expr_text::expr_text;
use super::inspector::Inspector;
use super::listing::SiteLabel;
use crate::facts::{ExprId, Site, SiteKind};
use crate::resolve::arguments::CallExpr;
use crate::resolve::edge::Outcome;
use crate::resolve::resolver::Resolver;
use crate::resolve::types::{Def, Meaning, Member};
use crate::resolve::unit::Unit;
use crate::resolve::world::World;

/// How one call or reference is resolved.
#[derive(Debug, Serialize)]
pub struct SiteExplanation {
    pub kind: SiteLabel,
    /// The name that is called or mentioned.
    pub name: String,
    pub resolution: Resolution,
    /// The symbols that it leads to. The first is the main one.
    pub targets: Vec<String>,
    /// The parts of the expression, from its first name to its last.
    pub steps: Vec<NameStep>,
    /// A call's arguments, which may choose among overloads.
    pub arguments: Vec<NameStep>,
    /// For a call, the type of its result.
    pub returns: Option<String>,
    /// Why it is unknown, if it is.
    pub loss: Option<TypeLoss>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Resolution {
    Resolved,
    /// It names something of the repository that has no symbol, such as a module or a local.
    Unlisted,
    External,
    Unknown,
}

/// What the resolver makes of one part of an expression.
#[derive(Debug, PartialEq, Serialize)]
pub struct NameStep {
    pub expression: String,
    /// The name that the expression ends in, if it is a name or a member.
    pub name: Option<String>,
    /// For a member, the types that it is sought in, in order.
    pub sought_in: Vec<String>,
    /// The imports that the name goes through, and the declarations that it means.
    pub bound_to: Vec<String>,
    #[serde(skip)]
    is_unknown: bool,
    #[serde(rename = "type")]
    pub type_text: String,
}

impl NameStep {
    /// Whether the step shows nothing that the step before it has not shown.
    pub fn adds_nothing_to(&self, previous: &Self) -> bool {
        let has_details = !self.sought_in.is_empty() || !self.bound_to.is_empty();
        let is_repeat = self.expression == previous.expression;
        !has_details && self.type_text == previous.type_text && (is_repeat || self.is_unknown)
    }
}

/// Explains each call and reference on a line. It needs a stack of `STACK_BYTES`.
pub fn explain_line(
    world: &dyn World,
    unit: &Unit,
    line: u32,
    read_source: ReadSource,
) -> Vec<SiteExplanation> {
    let arena = Bump::new();
    let Some(resolver) = Resolver::new(world, unit, &arena) else { return Vec::new() };
    let mut inspector = Inspector::new(resolver, Describer::new(read_source));
    let mut explanations = Vec::new();
    let mut explained = FxHashSet::default();
    for site in unit.facts.code_sites() {
        // Where types depend on each other, the first question decides the answers. So the other
        // lines are resolved too, in the order in which the index resolves them.
        let answer = inspector.resolve_site(site);
        if site.line == line
            && !inspector.resolver.is_plain_label(unit, site.expr)
            && matches!(site.kind, SiteKind::Call | SiteKind::Reference)
            && explained.insert(site.expr)
        {
            explanations.push((site, answer));
        }
    }
    explanations.into_iter().map(|(site, answer)| inspector.explain_site(site, answer)).collect()
}

/// What the resolver made of a site.
struct SiteAnswer {
    outcome: Outcome,
    rows: Vec<i64>,
    was_cut_short: bool,
}

impl<'a> Inspector<'a> {
    fn resolve_site(&mut self, site: &Site) -> SiteAnswer {
        let resolver = &mut self.resolver;
        let unit = resolver.current;
        let cutoffs_before = resolver.cutoffs;
        resolver.reset_budget();
        let mut outcome = Outcome::Unknown;
        let mut rows = Vec::new();
        match site.kind {
            SiteKind::Call => {
                let caller = site.owner.map(|owner| unit.symbol_row(owner));
                let targets = resolver.resolve_call(site.expr, caller).targets;
                outcome = targets.outcome();
                rows = targets.rows.into_vec();
            }
            SiteKind::Reference => {
                if let Some(row) = resolver.resolve_reference(site.expr) {
                    outcome = Outcome::Resolved(row);
                    rows.push(row);
                }
            }
            SiteKind::Inheritance => resolver.add_inheritance_edges(unit, site, &mut Vec::new()),
            SiteKind::Element
            | SiteKind::Directive
            | SiteKind::Markup
            | SiteKind::Subscript
            | SiteKind::Label => {}
        }
        SiteAnswer { outcome, rows, was_cut_short: resolver.cutoffs != cutoffs_before }
    }

    fn explain_site(&mut self, site: &Site, answer: SiteAnswer) -> SiteExplanation {
        let unit = self.resolver.current;
        let world = self.resolver.world;
        let call = CallExpr::at(unit, site.expr);
        let path = call.map_or(site.expr, |call| call.callee);
        let resolution = match answer.outcome {
            Outcome::Resolved(_) => Resolution::Resolved,
            Outcome::External(_) => Resolution::External,
            Outcome::Unknown if call.is_some() => Resolution::Unknown,
            Outcome::Unknown => self.resolution_without_symbol(path),
        };
        let chain = receiver_chain(&unit.facts, path);
        let mut explanation = SiteExplanation {
            kind: SiteLabel::of(site.kind),
            name: unit.facts.names.text(site.name).to_owned(),
            resolution,
            targets: answer
                .rows
                .iter()
                .filter_map(|&row| self.describer.describe_row(world, row))
                .collect(),
            steps: chain.iter().map(|&expr| self.step_at(expr)).collect(),
            arguments: Vec::new(),
            returns: None,
            loss: None,
        };
        if let Some(call) = call {
            let arguments = call.arguments.list.iter();
            explanation.arguments =
                arguments.map(|argument| self.step_at(argument.value)).collect();
            let result = self.type_of(unit, site.expr);
            explanation.returns = Some(self.text_of(result));
        }
        if resolution == Resolution::Unknown {
            explanation.loss = Some(if answer.was_cut_short {
                TypeLoss::over_budget(unit, site.expr)
            } else {
                self.find_loss(&chain, site.expr)
            });
        }
        explanation
    }

    /// What a reference is that leads to no symbol. The index stores no row for such a reference.
    fn resolution_without_symbol(&mut self, name: ExprId) -> Resolution {
        let meanings = self.meanings(self.resolver.current, name);
        let is_standard = |member: &Member<'a>| member.def.is_external();
        match meanings.iter().find(|&&meaning| meaning != Meaning::UNKNOWN) {
            None => Resolution::Unknown,
            Some(meaning) if meaning.is_unknown_or_external() => Resolution::External,
            Some(meaning) if meaning.members().iter().any(is_standard) => Resolution::External,
            Some(_) => Resolution::Unlisted,
        }
    }

    fn step_at(&mut self, expr: ExprId) -> NameStep {
        let unit = self.resolver.current;
        let name = last_name(&unit.facts, expr);
        let ty = self.type_of(unit, expr);
        let mut sought_in = Vec::new();
        if let Some(base) = base_of_member(&unit.facts, expr) {
            let base = self.type_of(unit, base);
            let searched = self.searched_types(base);
            sought_in = searched.into_iter().map(|ty| self.text_of(ty)).unique().collect();
        }
        NameStep {
            expression: expr_text(unit, expr),
            name: name.map(str::to_owned),
            sought_in,
            bound_to: if name.is_some() { self.bindings_of(expr) } else { Vec::new() },
            is_unknown: !ty.is_known(),
            type_text: self.text_of(ty),
        }
    }

    fn bindings_of(&mut self, name: ExprId) -> Vec<String> {
        let unit = self.resolver.current;
        let mut defs: Vec<Def> =
            bound_decls(&unit.facts, name).iter().map(|&id| Def { unit, id }).collect();
        let meanings = self.meanings(unit, name);
        defs.extend(meanings.iter().flat_map(Meaning::members).map(|member| member.def));
        defs.into_iter().map(|def| self.describe(def)).unique().collect()
    }
}
