//! Resolves a template's variables, given what those that render it pass.
//!
//! A template is first resolved like any other file, with nothing given. `link` then asks again
//! with what it has gathered, and makes links of the answers. So no program's edges depend on it.

use super::arguments::CallExpr;
use super::inquiry::Inquiry;
use super::lookup::NameQuery;
use super::portable_types::PortableType;
use super::resolver::{GivenValue, Resolver};
use super::types::{Def, Meaning, Meanings, Ty, Types};
use super::unit::Unit;
use crate::facts::{DeclKind, Expr, ExprId, Site, SiteKind, Spaces};

/// Something that a template is given.
pub struct Given<'g> {
    /// The name of the context that it is a part of. See `Expr::Context`.
    pub context: &'g str,
    /// The name of the variable. Without one, it is an object whose members are variables.
    pub variable: Option<&'g str>,
    pub value: &'g PortableType,
    /// Whether every template is given it.
    pub is_for_all: bool,
}

/// What a name in a template turns out to be.
pub enum TemplateName {
    /// A variable that the template is given.
    Variable,
    /// The rows of the symbols that it may be, and whether a call's arguments fit them.
    Symbols {
        rows: Vec<i64>,
        do_arguments_fit: bool,
    },
    /// A name that is sought in the context, and is not there.
    NotGiven,
    /// A member that a class of the repository does not declare.
    Undeclared,
    Unknown,
}

impl<'a> Inquiry<'a> {
    pub fn portable_type_of(&mut self, unit: &'a Unit, expr: ExprId) -> PortableType {
        let ty = self.resolver.type_of(unit, expr);
        self.resolver.portable_form(ty)
    }

    pub fn portable_instance_of(&mut self, class: Def<'a>) -> PortableType {
        self.resolver.portable_form(Ty::Instance(class, &[]))
    }

    /// Replaces what the current file is given, and forgets the types that may rest on that.
    pub fn give<'g>(&mut self, given: impl Iterator<Item = Given<'g>>) {
        let resolver = &mut self.resolver;
        resolver.given.clear();
        for Given { context, variable, value, is_for_all } in given {
            resolver.reset_budget();
            let ty = resolver.restore_type(value);
            let context = resolver.arena.alloc_str(context);
            let variable = variable.map(|name| &*resolver.arena.alloc_str(name));
            resolver.given.push(GivenValue { context, variable, ty, is_for_all });
        }
        let current = resolver.current.id;
        resolver.memo.types.retain(|&(file, _), _| file != current);
        resolver.memo.chosen_signatures.clear();
    }

    /// The name of the context that an expression of the current file is, if it is one.
    pub fn context_name(&self, expr: ExprId) -> Option<&'a str> {
        context_name(self.current(), expr)
    }

    /// What a call or a reference in the current file leads to.
    pub fn template_name(&mut self, site: &Site) -> TemplateName {
        let unit = self.current();
        let call = if site.kind == SiteKind::Call { CallExpr::at(unit, site.expr) } else { None };
        let named = call.map_or(site.expr, |call| call.callee);
        let Expr::Member { base, .. } = *unit.facts.expr(without_fallback(unit, named)) else {
            return TemplateName::Unknown;
        };
        let resolver = &mut self.resolver;
        resolver.reset_budget();
        if resolver.type_of_given(unit, site.expr).is_some() {
            return TemplateName::Variable;
        }
        let mut rows = Vec::new();
        for meaning in resolver.meanings(unit, named, Spaces::all()) {
            rows.extend(resolver.first_row_among(&[meaning]).filter(|row| !rows.contains(row)));
        }
        if !rows.is_empty() {
            let argument_match = call.and_then(|call| resolver.match_arguments(call));
            let do_arguments_fit = argument_match.is_none_or(|found| found.fits);
            return TemplateName::Symbols { rows, do_arguments_fit };
        }
        if context_name(unit, base).is_some() {
            return TemplateName::NotGiven;
        }
        let has_known_class = !self.classes_of(unit, base).defined.is_empty();
        if has_known_class { TemplateName::Undeclared } else { TemplateName::Unknown }
    }
}

impl<'a> Resolver<'a> {
    /// The type of an expression that is a context, or one of its variables.
    pub(super) fn type_of_given(&mut self, unit: &'a Unit, expr: ExprId) -> Option<Ty<'a>> {
        match *unit.facts.expr(expr) {
            Expr::Context(name) => {
                let objects = self.given_types(unit.facts.names.text(name), None);
                Some(if objects.is_empty() {
                    Ty::Unknown
                } else {
                    Ty::Union(self.alloc_slice(&objects))
                })
            }
            Expr::Member { base, name, .. } | Expr::ViaMember { base, name, .. } => {
                let variable = unit.facts.names.text(name);
                let types = self.given_types(context_name(unit, base)?, Some(variable));
                if types.is_empty() { None } else { Some(self.union(&types)) }
            }
            // In Ruby, a variable that the template does not assign looks like a call.
            Expr::Call { callee, ref arguments, .. } if arguments.is_empty() => {
                let member = without_fallback(unit, callee);
                if member == callee { None } else { self.type_of_given(unit, member) }
            }
            _ => None,
        }
    }

    /// What a member of a context means, if `base` is one. Each object has only some of the names,
    /// so those that lack this one say nothing about it.
    pub(super) fn member_of_context(
        &mut self,
        unit: &'a Unit,
        base: ExprId,
        query: NameQuery<'a>,
    ) -> Option<Meanings<'a>> {
        let context = context_name(unit, base)?;
        // What a template is given for itself hides what all are given.
        for is_for_all in [false, true] {
            let in_context = self.given.iter().filter(|given| given.context == context);
            let objects =
                in_context.filter(|it| it.variable.is_none() && it.is_for_all == is_for_all);
            let objects: Types = objects.map(|given| given.ty).collect();
            let meanings = self.declared_members(&objects, query);
            if !meanings.is_empty() {
                return Some(meanings);
            }
        }
        Some(Meaning::UNKNOWN.alone())
    }

    /// The members with this name that the repository declares for any of the objects, each once.
    fn declared_members(&mut self, objects: &[Ty<'a>], query: NameQuery<'a>) -> Meanings<'a> {
        let mut defs = Vec::new();
        let mut meanings = Meanings::new();
        for &object in objects {
            for meaning in self.member(object, query) {
                let Some(member) = meaning.members().last() else { continue };
                if !member.def.is_external() && !defs.contains(&member.def) {
                    defs.push(member.def);
                    meanings.push(meaning);
                }
            }
        }
        meanings
    }

    fn given_types(&self, context: &str, variable: Option<&str>) -> Types<'a> {
        let is_wanted =
            |given: &&GivenValue| given.variable == variable && given.context == context;
        self.given.iter().filter(is_wanted).map(|given| given.ty).collect()
    }
}

/// The name of the context that `expr` is, directly or as the value of a variable such as Go's dot.
fn context_name(unit: &Unit, expr: ExprId) -> Option<&str> {
    let facts = &unit.facts;
    let value = match *facts.expr(expr) {
        Expr::Local { decl, .. }
            if let DeclKind::Variable { value, .. } = facts.decl(decl).kind =>
        {
            value
        }
        _ => expr,
    };
    if let Expr::Context(name) = *facts.expr(value) { Some(facts.names.text(name)) } else { None }
}

/// The member of `self` that a bare name is first taken for.
fn without_fallback(unit: &Unit, expr: ExprId) -> ExprId {
    if let Expr::FirstFound(first, _) = *unit.facts.expr(expr) { first } else { expr }
}
