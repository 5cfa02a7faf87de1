//! The entry point: from a file's sites to the rows that are stored for it.

use std::ops::Range;

use bumpalo::Bump;

use super::call_targets::ResolvedCall;
use super::edge::{CallForm, Edge, EdgeKind, ImportEdge, Outcome};
use super::resolver::Resolver;
use super::unit::Unit;
use super::world::World;
use crate::facts::{DeclKind, Key, Site, SiteKind};

/// What resolving one file gave.
#[derive(Debug, Default)]
pub struct Resolved<'u> {
    pub edges: Vec<Edge<'u>>,
    pub imports: Vec<ImportEdge<'u>>,
    /// Every key that was asked about, misses included, sorted.
    pub reads: Vec<Key>,
    /// The manifest of the project that compiles the file, if exactly one does.
    pub project: Option<&'u str>,
}

/// Resolves every call, reference and import of a file. It needs a stack of `STACK_BYTES`.
pub fn resolve<'u>(world: &'u dyn World, unit: &'u Unit) -> Resolved<'u> {
    let arena = Bump::new();
    let Some(mut resolver) = Resolver::new(world, unit, &arena) else { return Resolved::default() };
    let mut edges = resolver.edges_of_sites(unit);
    resolver.add_configured_out_edges(unit, &mut edges);
    let imports = resolver.import_edges(unit);
    let project = match resolver.projects_of(unit.id) {
        &[only] => Some(world.projects().get(only).manifest.as_str()),
        _ => None,
    };
    let mut reads: Vec<Key> = resolver.reads.into_iter().collect();
    reads.sort_unstable();
    Resolved { edges, imports, reads, project }
}

// Each method takes the current file as `unit`, because its edges outlive the resolver.
impl<'a> Resolver<'a> {
    fn edges_of_sites<'u: 'a>(&mut self, unit: &'u Unit) -> Vec<Edge<'u>> {
        let mut edges: Vec<Edge> = Vec::with_capacity(unit.facts.sites.len());
        // Many sites may share one expression, and then repeat the edges in this range.
        let mut edges_by_expr: Vec<Option<Range<u32>>> = vec![None; unit.facts.exprs.len()];
        for site in &unit.facts.sites {
            self.reset_budget();
            let Site { line, column, .. } = *site;
            let name = unit.facts.names.text(site.name);
            let source = site.owner.map(|owner| unit.symbol_row(owner));
            let edge =
                |kind, outcome, form| Edge { kind, line, column, name, source, outcome, form };
            if site.kind != SiteKind::Inheritance
                && let Some(known) = edges_by_expr[site.expr.index()].clone()
            {
                for index in known {
                    edges.push(Edge { line, column, name, source, ..edges[index as usize] });
                }
                continue;
            }
            let start = edges.len() as u32;
            match site.kind {
                SiteKind::Call => {
                    let ResolvedCall { targets, form } = self.resolve_call(site.expr, source);
                    let outcome = targets.outcome();
                    edges.push(edge(EdgeKind::Call, outcome, form));
                    if let Some(field) = targets.read_field() {
                        let field = Outcome::Resolved(field);
                        edges.push(edge(EdgeKind::Reference, field, CallForm::Bare));
                    }
                    for also in targets.rows.into_iter().map(Outcome::Resolved) {
                        if also != outcome {
                            edges.push(edge(EdgeKind::AlsoCall, also, form));
                        }
                    }
                }
                SiteKind::Reference => {
                    if let Some(row) = self.resolve_reference(site.expr) {
                        edges.push(edge(
                            EdgeKind::Reference,
                            Outcome::Resolved(row),
                            CallForm::Bare,
                        ));
                    }
                }
                SiteKind::Inheritance => self.add_inheritance_edges(unit, site, &mut edges),
            }
            edges_by_expr[site.expr.index()] = Some(start..edges.len() as u32);
        }
        edges
    }

    /// Marks the functions and classes that are not part of the default build.
    /// Calls go to their platform variants that are.
    fn add_configured_out_edges<'u: 'a>(&mut self, unit: &'u Unit, edges: &mut Vec<Edge<'u>>) {
        self.reset_budget();
        let is_file_active = !self.dialect.declares_modules || self.is_module_active(unit);
        for decl in &unit.facts.decls {
            let Some(symbol) = decl.symbol else { continue };
            if !matches!(decl.kind, DeclKind::Function(_) | DeclKind::Class(_)) {
                continue;
            }
            self.reset_budget();
            if is_file_active && self.is_enabled(unit, decl.flags, decl.wrappers) {
                continue;
            }
            edges.push(Edge {
                kind: EdgeKind::ConfiguredOut,
                line: 0,
                column: None,
                name: unit.facts.names.text(decl.name),
                source: Some(unit.symbol_row(symbol)),
                outcome: Outcome::External,
                form: CallForm::Bare,
            });
        }
    }
}
