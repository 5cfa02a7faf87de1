//! The entry point: from a file's sites to the rows that are stored for it.

use std::ops::Range;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::call_targets::ResolvedCall;
use super::edge::{CallForm, Edge, EdgeKind, ImportEdge, LibrarySymbol, Outcome};
use super::inquiry::Inquiry;
use super::resolver::Resolver;
use super::types::Meaning;
use super::unit::Unit;
use super::world::World;
use crate::facts::{DeclKind, Expr, Key, Site, SiteKind, Spaces};

/// What resolving one file gave.
#[derive(Debug, Default)]
pub struct Resolved<'u> {
    pub edges: Vec<Edge<'u>>,
    /// The reads and writes of members whose owner is unknown. Each may be a use of any member
    /// with its name.
    pub unknown_references: Vec<Edge<'u>>,
    pub imports: Vec<ImportEdge<'u>>,
    /// The name of the file's dialect.
    pub dialect: &'static str,
    /// What the ids of library symbols in the edges and imports stand for.
    pub library_symbols: Vec<LibrarySymbol>,
    /// Every key that was asked about, misses included, sorted.
    pub reads: Vec<Key>,
    /// The manifest of the project that compiles the file, if exactly one does.
    pub project: Option<&'u str>,
}

/// Resolves every call, reference and import of a file. It needs a stack of `STACK_BYTES`.
pub fn resolve<'u>(world: &'u dyn World, unit: &'u Unit) -> Resolved<'u> {
    resolve_then(world, unit, |_, _| ()).0
}

/// Resolves a file, and then lets `inquire` ask the same resolver more. What that reads counts
/// among the file's reads. It is not called for a file that was not parsed.
pub fn resolve_then<'u, T>(
    world: &'u dyn World,
    unit: &'u Unit,
    inquire: impl FnOnce(&mut Inquiry<'_>, &[Edge<'u>]) -> T,
) -> (Resolved<'u>, Option<T>) {
    let arena = Bump::new();
    let Some(mut resolver) = Resolver::new(world, unit, &arena) else {
        return (Resolved::default(), None);
    };
    let mut edges = resolver.edges_of_sites(unit);
    let is_unknown_reference =
        |edge: &mut Edge| edge.kind == EdgeKind::Reference && edge.outcome == Outcome::Unknown;
    let unknown_references = edges.extract_if(.., is_unknown_reference).collect();
    remove_qualifiers(&mut edges, &resolver.library_symbols);
    resolver.add_configured_out_edges(unit, &mut edges);
    let imports = resolver.import_edges(unit);
    let project = match resolver.projects_of(unit.id) {
        &[only] => Some(world.projects().get(only).manifest.as_str()),
        _ => None,
    };
    let dialect = resolver.dialect;
    let library_symbols = std::mem::take(&mut resolver.library_symbols);
    let mut inquiry = Inquiry { resolver };
    let answer = inquire(&mut inquiry, &edges);
    let mut reads: Vec<Key> = inquiry.resolver.reads.into_iter().collect();
    reads.sort_unstable();
    let resolved = Resolved {
        edges,
        unknown_references,
        imports,
        dialect: dialect.name,
        library_symbols,
        reads,
        project,
    };
    (resolved, Some(answer))
}

/// Removes each reference to a library symbol that only qualifies the next, as `os.path` does in
/// `os.path.join`. A question about a module or a class covers its members, and so still finds it.
fn remove_qualifiers(edges: &mut Vec<Edge>, symbols: &[LibrarySymbol]) {
    let mut by_position = FxHashMap::default();
    for edge in edges.iter() {
        if let Some((symbol, column)) = edge.outcome.library_symbol().zip(edge.column) {
            by_position.insert((edge.line, column as usize), &symbols[symbol.index()]);
        }
    }
    let is_qualifier = |edge: &Edge| {
        let Some((owner, column)) = edge.outcome.library_symbol().zip(edge.column) else {
            return false;
        };
        // A dot or two colons stand between the two names.
        let end = column as usize + edge.name.chars().count();
        let mut followers = (1..=2).filter_map(|gap| by_position.get(&(edge.line, end + gap)));
        followers.any(|member| symbols[owner.index()].is_owner_of(member))
    };
    edges.retain(|edge| edge.kind != EdgeKind::Reference || !is_qualifier(edge));
}

/// Whether a site is `value.name`, and neither an imported name nor a template's variable.
fn is_member_of_value(unit: &Unit, site: &Site) -> bool {
    let Expr::Member { base, .. } = *unit.facts.expr(site.expr) else { return false };
    !matches!(unit.facts.expr(base), Expr::Module(_) | Expr::Context(_))
}

// Each method takes the current file as `unit`, because its edges outlive the resolver.
impl<'a> Resolver<'a> {
    fn edges_of_sites<'u: 'a>(&mut self, unit: &'u Unit) -> Vec<Edge<'u>> {
        let mut edges: Vec<Edge> = Vec::with_capacity(unit.facts.sites.len());
        // Many sites may share one expression, and then repeat the edges in this range.
        let mut edges_by_expr: Vec<Option<Range<u32>>> = vec![None; unit.facts.exprs.len()];
        for site in unit.facts.code_sites() {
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
                    let ResolvedCall { targets, form, identities } =
                        self.resolve_call(site.expr, source);
                    let outcome = match targets.outcome() {
                        Outcome::External(_) => Outcome::External(identities.first().copied()),
                        other => other,
                    };
                    edges.push(edge(EdgeKind::Call, outcome, form));
                    if let Some(field) = targets.read_field() {
                        let field = Outcome::Resolved(field);
                        edges.push(edge(EdgeKind::Reference, field, CallForm::Bare));
                    }
                    let resolved = targets.rows.into_iter().map(Outcome::Resolved);
                    let external = identities.into_iter().map(Some).map(Outcome::External);
                    for also in resolved.chain(external) {
                        if also != outcome {
                            edges.push(edge(EdgeKind::AlsoCall, also, form));
                        }
                    }
                }
                SiteKind::Reference => {
                    let reference = |outcome| edge(EdgeKind::Reference, outcome, CallForm::Bare);
                    let meanings = self.meanings(unit, site.expr, Spaces::all());
                    if let Some(row) = self.first_row_among(&meanings) {
                        edges.push(reference(Outcome::Resolved(row)));
                    } else if let Some(symbol) = self.identity_of_reference(site.expr, &meanings) {
                        edges.push(reference(Outcome::External(Some(symbol))));
                    } else if meanings.contains(&Meaning::UNKNOWN) && is_member_of_value(unit, site)
                    {
                        edges.push(reference(Outcome::Unknown));
                    }
                }
                SiteKind::Inheritance => self.add_inheritance_edges(unit, site, &mut edges),
                SiteKind::Element
                | SiteKind::Directive
                | SiteKind::Markup
                | SiteKind::Subscript
                | SiteKind::Label => {}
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
                outcome: Outcome::External(None),
                form: CallForm::Bare,
            });
        }
    }
}
